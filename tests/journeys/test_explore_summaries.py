import json
import subprocess
import sys

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from nbgui.locations import RESOURCES
from nbgui.models.state import Page
from nbgui.presentation.explore.findings import FindingKind
from nbgui.presentation.explore.two_columns import CrossTabCells
from nbgui.self_test.driver import shown_cells
from nbgui.views.pages.explore.overview import SummaryKind
from tests.journeys.test_explore import click_cell, click_mark, explore, picked, revise

RUN = "import sys; from nbgui.launch import main; sys.exit(main())"


def line_of(view, name):
    cells = next(cells for cells in shown_cells(view) if cells[0] == name)
    return dict(zip((field.heading for field in view.grid.fields), cells, strict=True))


def test_the_page_opens_on_findings_that_lead_to_their_views(driver):
    driver.open_sample("penguins.csv")
    driver.go(Page.EXPLORE)
    page = driver.pages.explore
    assert "The largest is “Adelie”, with 44% of 344 rows" in page.overview.lines[0].text.text()
    mass = line_of(page.overview.table, "body_mass_g")
    assert [mass[key] for key in ("Blank", "Mean", "SD", "Q1", "Median")] == ["2", "4202", "802", "3550", "4050"]
    links = {line.finding.topic: line for line in page.overview.lines}
    driver.click(links[FindingKind.COLUMN].link)
    assert page.columns.isVisible() and page.columns.name.text() == links[FindingKind.COLUMN].finding.columns[0]
    explore(driver, "overview")
    driver.click(links[FindingKind.PAIR].link)
    assert page.relationships.verdict.text() == links[FindingKind.PAIR].text.text()
    explore(driver, "overview")
    driver.click(links[FindingKind.BLANKS].link)
    assert [cells[1] for cells in shown_cells(page.overview.table)] == ["333", "9", "2"]
    click_cell(driver, page.overview.table, 2)
    assert picked(driver) == [4, 272]
    explore(driver, "overview")
    driver.click(links[FindingKind.SEGMENTS].link)
    click_cell(driver, page.overview.table, 0)
    assert len(picked(driver)) == int(shown_cells(page.overview.table)[0][2])


def test_the_summary_by_class_and_another_split(driver):
    driver.open_sample("penguins.csv")
    tab = explore(driver, "overview")
    driver.choose(tab.summary, SummaryKind.BY_CLASS)
    assert line_of(tab.table, "body_mass_g")["Gentoo"] == "5,076 (504)"
    assert line_of(tab.table, "island")["Gentoo"] == "124 (100%)" and line_of(tab.table, "sex")["p"] == "0.976"
    driver.choose(driver.pages.explore.split_by, "sex")
    assert line_of(tab.table, "Rows")["female"] == "165" and "11 rows without a class" in tab.table.note.text()
    driver.choose(driver.pages.explore.split_by, "")
    assert SummaryKind.BY_CLASS not in tab.summary.values and "no classes" in tab.lines[0].text.text()
    assert driver.state.dataset.schema.target == "species"


def test_a_cell_of_the_heat_map_opens_its_pair_and_a_bar_or_cell_shows_its_rows(driver):
    driver.open_sample("tennis.csv")
    tab = explore(driver, "relationships")
    click_mark(driver, tab.heat_map, 0, 3)
    assert shown_cells(tab.table) == [
        ["overcast", "0", "4", "4"],
        ["rainy", "2", "3", "5"],
        ["sunny", "3", "2", "5"],
        ["Total", "5", "9", "14"],
    ]
    assert "χ²(2) = 3.55, p = 0.170" in tab.test.text() and "rough" in tab.test.text()
    for cells, expected in (
        (CrossTabCells.OF_ROW, "40.0%"),
        (CrossTabCells.OF_COLUMN, "22.2%"),
        (CrossTabCells.OF_TOTAL, "14.3%"),
    ):
        driver.choose(tab.cells, cells)
        assert shown_cells(tab.table)[2][2] == expected
    click_cell(driver, tab.table, 0, 2)
    assert picked(driver) == [3, 7, 12, 13]
    click_mark(driver, tab.chart, 0.3, 2)
    assert picked(driver) == [1, 2, 8]
    driver.select(driver.pages.explore.rows, 7)
    QTest.keyClick(driver.pages.explore.rows.table, Qt.Key.Key_Return)
    driver.settle()
    assert driver.state.page is Page.DATA and driver.pages.data.rows.current_row == 7


def test_the_data_pages_filter_and_the_weights_apply_here_and_in_the_report(driver, write, tmp_path):
    rows = "north,1.5,3,a / north,5.5,1,b / south,2.5,2,a / south,9.5,7,b"
    driver.command("open", write(f"region,x,n,label / {rows}"))
    revise(driver, weight="n")
    driver.enter(driver.pages.data.rows.search, "north")
    page, tab = driver.pages.explore, explore(driver, "overview")
    assert "unweighted n = 2, effective size 2" in tab.table.grid.note
    driver.click(page.counts)
    assert line_of(tab.table, "x")["Mean"] == "2.5" and "“north”" in page.filter_text.text()
    assert [cells[1] for cells in shown_cells(explore(driver).balance)] == ["3", "1"]
    click_cell(driver, page.columns.balance, 0)
    assert picked(driver) == [1]
    driver.command("report", frozenset({"columns"}), report := tmp_path / "report.html")
    assert all(
        part in report.read_text("utf-8")
        for part in ("match “north”", "25% of the rows are “label = b”", "data:image/png")
    )
    driver.click(page.clear_filter)
    assert [cells[1] for cells in shown_cells(page.columns.balance)] == ["5", "8"] and not page.rows.isVisible()


def test_the_command_gives_the_pages_figures(driver):
    command = [sys.executable, "-c", RUN, "describe", RESOURCES / "samples" / "penguins.csv", "--json"]
    plain, split = (json.loads(subprocess.check_output([*command, *more])) for more in ([], ["--target", "species"]))
    assert plain["segments"] == [] and plain["columns"] == split["columns"]
    driver.open_sample("penguins.csv")
    assert line_of(explore(driver, "overview").table, "bill_length_mm")["Mean"] == "43.92"
    assert round(split["columns"]["bill_length_mm"]["mean"], 2) == 43.92
    tab = explore(driver, "overview")
    driver.choose(tab.summary, SummaryKind.SEGMENTS)
    shown = [cells[:3] for cells in shown_cells(tab.table)]
    assert shown and shown == [[one["class"], one["description"], str(one["rows"])] for one in split["segments"]]
    shown = [cells[:3] for cells in shown_cells(explore(driver, "relationships").pairs)]
    assert shown == [[*one["columns"], f"{one['value']:.2f}".replace("-", "−")] for one in split["pairs"]]
