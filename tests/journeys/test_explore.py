import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from nbgui.core.contract.settings import Method, Validation
from nbgui.models.state import Page
from nbgui.presentation.explore.columns import Bars
from nbgui.presentation.figures import Dots
from nbgui.self_test.driver import shown_cells
from nbgui.views.pages.explore.overview import SummaryKind

REVIEWS = "note,label / " + " / ".join(
    f"{text} on day {row} of the trip,{label}"
    for row, (text, label) in enumerate([("good good food", "happy"), ("送餐太慢 bad", "sad")] * 6)
)
ODD_TABLES = {
    "one column": "note / " + " / ".join(f"some words of text number {row} here" for row in range(9)),
    "only numbers": "x,y / " + " / ".join(f"{row * 1.37:.2f},{row**2 * 0.71:.2f}" for row in range(60)),
    "one class": "x,label / 1.5,a / 2.5,a / 3.5,a",
    "one row": "x,label / 1.5,a",
    "constant and blank": "x,y,z,label / 0.5,,k,a / 0.5,,k,b / 0.5,,k,a / 0.5,,k,",
    "extremes": "x,y,label / 1e99,1e-99,a / -1e99,2e-99,b / 0.5,3e-99,a / 1.5,0,b",
    "dates and markup": "day,<b>x</b>,label / 2024-01-05,<i>,<a> / 2024-06-20,a&b,b / ,<i>,b / 2023-02-21,,<a>",
}


def explore(driver, tab="columns"):
    page = driver.pages.explore
    driver.go(Page.EXPLORE)
    driver.show_tab(page.tabs, getattr(page, tab))
    return getattr(page, tab)


def revise(driver, **changes):
    driver.studio.services.data.revise(replace(driver.state.dataset.choices, **changes))
    driver.settle()


def click_mark(driver, chart, x, y):
    QTest.mouseClick(chart.canvas.viewport(), Qt.MouseButton.LeftButton, pos=chart.canvas.pixel_at(x, y))
    driver.settle()


def click_cell(driver, view, row, field=0):
    at = view.table.visualRect(view.model.index(row, field)).center()
    QTest.mouseClick(view.table.viewport(), Qt.MouseButton.LeftButton, pos=at)
    driver.settle()


def picked(driver):
    """The numbers of the rows in the panel under the tabs."""
    rows = driver.pages.explore.rows
    assert rows.isVisible()
    return [int(cells[0].replace(",", "")) for cells in shown_cells(rows, 1000)]


def drawn(tab):
    """The source positions of the points, by colour; those of mistakes under "text"."""
    marks = [mark for mark in tab.chart.figure.marks if isinstance(mark, Dots) and mark.keys is not None]
    return {mark.colour: set(mark.keys.tolist()) for mark in marks}


def test_balance_ranking_and_profile_need_no_model(driver):
    driver.open_sample("tennis.csv")
    tab = explore(driver)
    assert shown_cells(tab.balance) == [["no", "5", "35.7%"], ["yes", "9", "64.3%"]]
    ranked = [row[0] for row in shown_cells(tab.ranking)]
    assert set(ranked[:2]) == {"outlook", "humidity"}
    driver.select(tab.ranking, ranked.index("outlook"))
    assert shown_cells(tab.counts)[1:] == [
        ["rainy", "5", "40.0%", "11.8%", "76.9%", "60.0%"],
        ["sunny", "5", "60.0%", "23.1%", "88.2%", "40.0%"],
        ["All rows", "14", "35.7%", "16.3%", "61.2%", "64.3%"],
    ]
    driver.choose(tab.rated, "yes")
    assert shown_cells(tab.counts)[0][:3] == ["overcast", "4", "100%"]
    driver.choose(tab.measure, Bars.ROWS)
    assert shown_cells(tab.counts) == [["overcast", "4", "0", "4"], ["rainy", "5", "2", "3"], ["sunny", "5", "3", "2"]]
    driver.choose(tab.measure, Bars.SHARES)
    assert tab.chart.figure.marks[0].right.tolist() == pytest.approx([0, 0.4, 0.6])


def test_exclusions_and_corrections_count_and_colours_follow_the_model(driver, write):
    driver.command("open", write("x,y,label / 1.5,2.5,a / 2.5,1.5,b / 3.5,7.5,b / 4.5,3.5,c / 5.5,9.5,c"))
    explore(driver)
    revise(driver, excluded_rows=frozenset({0}), target="label", edited_cells={"label": {2: "c"}})
    tab = explore(driver)
    assert [row[:2] for row in shown_cells(tab.balance)] == [["b", "1"], ["c", "3"]]
    assert "1 excluded row" in tab.balance.note.text()
    assert drawn(explore(driver, "scatter")) == {0: {1}, 1: {2, 3, 4}}


def test_scatter_marks_the_validations_mistakes_and_never_stale_ones(driver):
    driver.open_sample("penguins.csv")
    tab = explore(driver, "scatter")
    assert not tab.colouring.isEnabled() and "of the variance" in tab.chart.figure.x.title
    driver.command("train")
    explore(driver, "scatter")
    evaluation = driver.state.evaluation
    assert drawn(tab)["text"] == set(evaluation.positions[~evaluation.results.right].tolist())
    driver.choose(tab.colouring, True)
    assert drawn(tab)[0] == set(evaluation.positions[evaluation.results.answers.chosen == 0].tolist())
    assert "in the order of “year”" in tab.note.text()

    driver.studio.workspace.change_validation(Validation(Method.RANDOM))
    driver.settle()
    assert len(drawn(tab)["faint"]) == 344 - len(driver.state.evaluation.positions)
    driver.studio.workspace.change_validation(Validation(Method.TEST_FILE))
    driver.settle()
    assert "optimistic" in tab.note.text()
    revise(driver, excluded_rows=frozenset({5}))
    assert "text" not in drawn(tab) and not tab.colouring.isEnabled()


def test_a_point_leads_to_its_row_by_mouse_and_by_keyboard(driver, write):
    driver.command("open", write("x,y,label / 1.5,2.5,a / 2.5,1.5,b / 3.5,7.5,b / 4.5,3.5,a / 5.5,9.5,a"))
    revise(driver, excluded_rows=frozenset({0}))
    tab = explore(driver, "scatter")
    driver.choose(tab.plane, False)
    click_mark(driver, tab.chart, 4.5, 3.5)
    assert driver.state.page is Page.DATA and driver.pages.data.rows.current_row == 3
    explore(driver, "scatter")
    driver.select(tab.points, 1)
    QTest.keyClick(tab.points.table, Qt.Key.Key_Return)
    driver.settle()
    assert driver.state.page is Page.DATA and driver.pages.data.rows.current_row == 2


def test_words_follow_the_splitting(driver, write):
    driver.command("open", write(REVIEWS))
    text = explore(driver, "text")
    telling, tab = text.telling, text.words
    assert shown_cells(telling.overview)[0][1].startswith("good · food")
    driver.select(telling.overview, 1)
    click_cell(driver, telling.words, shown_cells(telling.words).index(["bad", "100%", "0%", "100%"]))
    assert picked(driver) == [2, 4, 6, 8, 10, 12]
    driver.choose(text.view, False)
    driver.enter(tab.search, "good bad")
    assert [row[3:] for row in shown_cells(tab.table)[:2]] == [["2", "·"], ["·", "1"]]
    driver.enter(tab.row, "2")
    assert tab.split.toPlainText().startswith("送餐  |  太慢  |  bad")
    settings = driver.state.settings
    driver.studio.workspace.change_settings(
        replace(settings, tokenizing=replace(settings.tokenizing, stop_words=("bad",)))
    )
    driver.settle()
    assert "bad" not in tab.split.toPlainText() and shown_cells(tab.table)[0][3:] == ["2"]


def test_a_large_table_says_it_is_sampled_and_a_cancelled_job_can_go_on(driver, write):
    lines = (f"{row % 97}.5,{row % 89}.5,{row % 7}.5,c{row % 200}" for row in range(60_000))
    driver.command("open", write("x,y,z,label / " + " / ".join(lines)))
    page = driver.pages.explore
    driver.studio.workspace.show_page(Page.EXPLORE)
    driver.studio.runner.cancel_all()
    driver.click(page.resume)
    assert len(page.overview.table.grid) == 4 and "200 classes" in page.overview.lines[0].text.text()
    explore(driver)
    assert len(page.columns.balance.grid) == 200 and "sample of 50,000" in page.columns.ranking.note.text()
    assert not page.stopped.isVisible()
    tab = explore(driver, "scatter")
    assert "2,000 of 60,000" in tab.note.text()
    driver.choose(tab.only, "c199")
    assert set(drawn(tab)) == {199, "faint"}


def test_odd_tables_show_every_tab_and_column(driver, write, tmp_path):
    page = driver.pages.explore
    assert page.tabs.count() <= 5
    for name, text in ODD_TABLES.items():
        driver.command("open", write(text, f"{name}.csv"))
        for excluded in (frozenset(), frozenset(range(60))):
            revise(driver, excluded_rows=excluded)
            overview = explore(driver, "overview")
            assert overview.lines, name
            for summary in overview.summary.values:
                driver.choose(overview.summary, summary)
            driver.choose(overview.summary, SummaryKind.SEGMENTS)
            assert overview.table.title.text().startswith(("No group differs", "Segments compare")), name
            if page.tabs.isTabVisible(page.tabs.indexOf(page.relationships)):
                pairs = explore(driver, "relationships")
                assert pairs.first.values, name
                for column in pairs.first.values:
                    driver.choose(pairs.first, column)
            driver.command("report", tmp_path / "report.html")
            tab = explore(driver)
            assert len(tab.ranking.grid), name
            for row in range(len(tab.ranking.grid)):
                driver.select(tab.ranking, row)
                assert tab.name.text() == tab.ranking.grid.fields[0].text(row)
                for bars in Bars if tab.measure.isVisible() else ():
                    driver.choose(tab.measure, bars)
            scatter = explore(driver, "scatter")
            driver.choose(scatter.plane, False)
            assert scatter.across.values, name
            for column in scatter.across.values:
                driver.choose(scatter.across, column)
            driver.choose(scatter.plane, True)
            if page.tabs.isTabVisible(page.tabs.indexOf(page.text)):
                for view in explore(driver, "text").view.values:
                    driver.choose(page.text.view, view)
            assert not driver.errors and not driver.problem, name


def test_years_have_no_thousands_separator(driver, tmp_path):
    rows = [f"{1978 + row % 21},{'ab'[row % 2]}" for row in range(210)]
    (path := tmp_path / "years.csv").write_text("\n".join(["year,label", *rows]))
    driver.command("open", path)
    tab = explore(driver, "overview")
    year = shown_cells(tab.table)[0]
    assert "1978 to 1998" in year and year[-3:] == ["1983", "1988", "1993"]
