import xml.etree.ElementTree as ET

import numpy as np
import openpyxl
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage

from nbgui.core.contract.settings import Method, Variant
from nbgui.core.storage.model_file import load_model
from nbgui.models.state import Page
from nbgui.self_test.driver import shown_cells
from tests.building import csv_file
from tests.core.evaluation.test_splits import dated

# Row 12 is mislabelled.
LINE = "x,label / " + " / ".join(f"{row + 20 * (row >= 20) + 0.5},{'AB'[row >= 20 or row == 11]}" for row in range(40))


@pytest.fixture
def page(driver, write):
    driver.command("open", write(LINE))
    driver.command("train")
    driver.go(Page.EVALUATE)
    return driver.pages.evaluate


def test_training_validates_in_the_background(driver, page):
    assert page.headline.sentence.text() == "Right 97.5% of the time on rows it had not seen"
    assert "“B” would be right 52.5%" in page.headline.detail.text()
    driver.go(Page.MODEL)
    assert driver.pages.model.headline.sentence.text() == page.headline.sentence.text()


def test_a_cell_lists_its_rows_and_each_is_explained_by_its_own_fold(driver, page):
    assert shown_cells(page.mistakes.matrix) == [["A", "19", "·"], ["B", "1", "20"]]
    driver.select(page.mistakes.matrix, 0, 1)
    assert len(page.mistakes.rows.grid.grid) == 19
    driver.select(page.mistakes.matrix, 1, 1)
    ((row, truth, answer, confidence, _x),) = shown_cells(page.mistakes.rows.grid)
    assert (row, truth, answer) == ("12", "B", "A")
    driver.select(page.mistakes.rows.grid, 0)
    driver.click(page.mistakes.rows.why)
    assert driver.pages.why.verdict.answer.text() == f"A · {confidence}"


def test_correct_and_retrain_then_compare_and_restore(driver, page):
    rows = page.mistakes.rows
    assert page.tabs.count() == 5 and not rows.accept.isVisible()
    driver.click(rows.suspects)
    assert [row[:3] for row in shown_cells(rows.grid)] == [["12", "B", "A"]]
    driver.click(rows.accept)
    assert driver.state.page is Page.EVALUATE and page.figures[0][0].text() == "100%"

    driver.show_tab(page.tabs, page.history)
    compared = {row[0]: row[1:] for row in shown_cells(page.history.comparison)}
    assert compared["Accuracy"] == ["100%", "97.5%"] and compared["Cells edited"] == ["1", "0"]
    driver.select(page.history.runs, 1)
    driver.click(page.history.restore)
    assert driver.state.classifier.record.accuracy == 0.975 and not driver.state.model_is_current


@pytest.mark.parametrize(
    ("method", "rows"),
    [(Method.LEAVE_ONE_OUT, 40), (Method.RANDOM, 12), (Method.FIRST_ROWS, 12), (Method.TRAINING, 40)],
)
def test_each_method(driver, page, method, rows):
    driver.choose(page.method.method, method)
    assert driver.state.evaluation_is_current and driver.state.evaluation.results.record.rows == rows
    assert ("optimistic" in page.headline.sentence.text()) == (method is Method.TRAINING)


def test_a_test_file_with_other_labels_is_mapped(driver, page, write):
    driver.choose(page.method.method, Method.TEST_FILE)
    assert page.headline.sentence.text() == "Choose a test file"
    driver.click(page.method.test_file, write("x,label / 3.5,A / 55.5,second", "test.csv"))
    assert page.figures[0][0].text() == "50.0%" and "second" in page.notices.banners[0].text.text()
    driver.choose(page.method.known_label, "B")
    assert page.figures[0][0].text() == "100%"


def test_costs_and_doubt_change_answers_live_and_are_saved(driver, page, tmp_path):
    fitted_folds = driver.state.evaluation.fitted_folds
    driver.show_tab(page.tabs, tab := page.decision)
    driver.click(tab.costs_section.heading)
    tab.costs.numbers.setData(tab.costs.numbers.index(1, 0), "99")
    driver.click(tab.marks_unsure)
    driver.enter(tab.unsure_below, "95")
    assert driver.state.evaluation.fitted_folds is fitted_folds and len(driver.state.runs) == 1
    assert int(shown_cells(page.mistakes.matrix)[0][2]) > 0
    assert 0 < driver.state.evaluation.metrics.sure_share < 1 and "are unsure" in tab.sure_effect.text()
    driver.command("export_model", path := tmp_path / "m.nbmodel")
    decision = load_model(path).classifier.settings.decision
    assert (decision.costs, decision.unsure_below) == ({"B": {"A": pytest.approx(99)}}, 0.95)
    driver.command("open", path)
    driver.go(Page.EVALUATE)
    driver.click(tab.equal_costs)
    assert not driver.state.classifier.settings.decision.costs


def test_clicking_the_smoothing_chart_sets_it(driver, page, qtbot):
    driver.show_tab(page.tabs, page.curves)
    driver.click(page.curves.by_smoothing)
    canvas = page.curves.smoothing_chart.canvas
    points = canvas.figure.marks[1]
    at = canvas.getItem(1, 0).getViewBox().mapViewToScene(QPointF(points.x[2], points.y[2]))
    qtbot.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=canvas.mapFromScene(at))
    driver.settle()
    assert driver.state.classifier.settings.smoothing == 0.01 and driver.state.evaluation_is_current


def test_changed_settings_never_pass_for_evaluated(driver, page):
    driver.go(Page.MODEL)
    driver.choose(driver.pages.model.settings.variant, Variant.BINNED)
    driver.go(Page.EVALUATE)
    assert "Out of date" in page.headline.detail.text() and page.figures[0][0].text() == ""
    driver.click(page.headline.action)
    assert driver.state.evaluation_is_current and len(driver.state.runs) == 2


def test_charts_save_and_tables_export(driver, page, tmp_path):
    driver.show_tab(page.tabs, page.curves)
    driver.click(page.curves.charts[0].save, png := tmp_path / "roc.png")
    driver.click(page.curves.charts[2].save, svg := tmp_path / "calibration.svg")
    assert QImage(str(png)).width() >= 720
    assert "Stated probability" in "".join(ET.parse(svg).getroot().itertext())
    driver.command("export_tables", workbook := tmp_path / "tables.xlsx")
    assert openpyxl.load_workbook(workbook).sheetnames == ["Priors", "x"]


def test_dated_rows_are_tested_in_time_order_and_one_click_changes_that(driver, tmp_path):
    days = np.arange(500)
    driver.command(
        "open", csv_file(tmp_path / "days.csv", dated(500, np.where((days % 2 == 0) ^ (days >= 400), "a", "b")))
    )
    driver.command("train")
    assert driver.pages.model.headline.sentence.text() == "Right 60.0% of the time on later rows"
    driver.go(Page.EVALUATE)
    page = driver.pages.evaluate
    assert (page.method.method.value, page.method.by.value) == (Method.TIME_ORDER, "when")
    driver.click(page.headline.action)
    assert page.method.method.value is Method.FOLDS and "drifts with “when”" in page.headline.detail.text()
    driver.click(page.headline.action)
    assert page.headline.sentence.text().endswith("on later rows")
    assert {run.validation.method for run in driver.state.runs} == {Method.TIME_ORDER, Method.FOLDS}
    driver.choose(page.method.method, Method.LATEST)
    assert "worse than guessing" in page.headline.detail.text() and page.headline.action.isHidden()


def test_a_table_of_counts_can_ask_for_repeats(driver, write):
    driver.command("open", write("x,n,label / a,30,A / a,10,B / b,10,A / b,30,B"))
    driver.studio.services.data.revise(replace(driver.state.dataset.choices, weight="n"))
    driver.settle()
    driver.command("train")
    driver.go(Page.EVALUATE)
    page = driver.pages.evaluate
    assert "effective sample size" in page.headline.detail.text()
    assert any("Weights are counts" in banner.text.text() for banner in page.notices.banners)
    driver.click(page.method.counts)
    assert page.figures[0][0].text() == "75.0%" and "judging by 80 rows" in page.headline.detail.text()
