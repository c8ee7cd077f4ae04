"""From a trained model to a cut-off, a call list and a summary, in the real window."""

import csv

import openpyxl
import pytest

from nbgui.core.contract.settings import CutOff, Method, Variant
from nbgui.core.model.sure_rule import SureRule
from nbgui.models.state import Page
from nbgui.self_test.driver import shown_cells
from tests.building import csv_file, rows_in
from tests.presentation.test_answers_file import customers


@pytest.fixture
def trained(driver, tmp_path):
    driver.command("open", csv_file(tmp_path / "known.csv", customers(600, 0)))
    driver.command("train")
    return driver


def classified(driver, path, table):
    driver.go(Page.CLASSIFY)
    page = driver.pages.classify
    driver.show_tab(page.tabs, page.batch)
    driver.click(page.batch.open, csv_file(path, table))
    return page


def test_the_cut_off_moves_the_figures_and_is_stated_on_each_page(trained, tmp_path):
    trained.go(Page.EVALUATE)
    page = trained.pages.evaluate
    tab = page.decision
    trained.show_tab(page.tabs, tab)
    assert tab.flagged_class.value == "leaves" and "top 10%" in tab.sentence.text()
    tab.gains.point_chosen.emit(50)
    trained.settle()
    assert float(tab.tiles[0][1].text().rstrip("%")) == pytest.approx(50, abs=2)
    tab.slider.setValue(200)
    trained.settle()
    decision = trained.state.classifier.settings.decision
    assert (decision.cut_off, decision.costs) == (CutOff("leaves", 0.2), {})
    assert "over 20% probable" in page.headline.detail.text()
    assert "over 20% probable" in classified(trained, tmp_path / "new.csv", customers(50, 1)).batch.counts.text()


def test_the_sure_level_is_one_setting_on_evaluate_and_classify(trained, tmp_path):
    trained.go(Page.EVALUATE)
    tab = trained.pages.evaluate.decision
    trained.show_tab(trained.pages.evaluate.tabs, tab)
    trained.click(tab.marks_unsure)
    trained.choose(tab.right_at_least, 0.8)
    level = SureRule.of(trained.state.model.whole, 0.8).level
    assert trained.state.classifier.settings.decision.unsure_below == pytest.approx(level, abs=1e-4)
    trained.click(tab.marks_unsure)
    assert trained.state.classifier.settings.decision.unsure_below == 0
    assert classified(trained, tmp_path / "new.csv", customers(50, 1)).batch.right_at_least.value == 0.8


def test_a_searched_model_has_one_accuracy_on_the_same_rows_at_any_cut_off(trained):
    trained.choose(trained.pages.model.settings.variant, Variant.BERNOULLI)  # which the search beats
    trained.command("train")
    trained.command("find_best")
    searched = trained.state.classifier.record
    trained.go(Page.EVALUATE)
    page = trained.pages.evaluate
    assert page.method.method.value is Method.SET_ASIDE and trained.state.evaluation.record == searched
    positions = trained.state.evaluation.positions
    trained.show_tab(page.tabs, page.decision)
    page.decision.slider.setValue(100)
    trained.settle()
    assert (trained.state.evaluation.positions == positions).all() and trained.state.classifier.record != searched
    trained.go(Page.MODEL)
    assert trained.pages.model.headline.sentence.text() == page.headline.sentence.text()


def test_the_call_list_on_screen_is_the_one_exported(trained, tmp_path):
    tab = classified(trained, tmp_path / "new.csv", customers(200, 1)).batch
    trained.choose(tab.rank, "leaves")
    trained.enter(tab.top, "20")
    trained.click(tab.export, tmp_path / "list.csv")
    exported = list(csv.DictReader((tmp_path / "list.csv").read_text("utf-8-sig").splitlines()))
    assert [row[5:8] for row in shown_cells(tab.results)] == [[row[f"reason {n}"] for n in "123"] for row in exported]
    assert len(exported) == 20
    monthly = sum(row["plan"] == "monthly" for row in exported)
    assert f"plan is monthly ({monthly} rows)" in tab.results.note.text()
    assert sum("plan is monthly" in row["shared reasons"] for row in exported) == monthly
    assert not [row for row in exported for n in "123" if row[f"reason {n}"] == "plan is monthly"]
    trained.click(tab.export, tmp_path / "list.xlsx")
    assert tab.results.note.text() in [
        line[0] for line in openpyxl.load_workbook(tmp_path / "list.xlsx")["Summary"].values
    ]


def test_the_explanation_follows_the_selected_row_through_sorting_and_searching(trained, tmp_path):
    tab = classified(trained, tmp_path / "new.csv", customers(60, 1)).batch
    results = tab.results
    trained.select(results, 7)
    results.headings.sectionClicked.emit(2)
    trained.settle()
    assert results.current_row == 7 and tab.explained.text() == "Row 8"
    trained.enter(results.search, "stays" if shown_cells(results)[0][1] == "leaves" else "leaves")
    row = results.current_row
    assert tab.explained.text() == f"Row {row + 1}"
    assert tab.verdict.answer.text().startswith(results.grid.fields[1].text(row))
    trained.enter(results.search, "no such cell")
    assert tab.explained.text() == "" and tab.verdict.verdict is None


def test_the_answer_stays_in_view_beside_wide_data(trained, tmp_path):
    extras = {f"extra column {number}": ["some words"] * 60 for number in range(20)}
    results = classified(trained, tmp_path / "new.csv", customers(60, 1) | extras).batch.results
    results.table.horizontalScrollBar().setValue(900)
    results.table.verticalScrollBar().setValue(30)
    trained.settle()
    pinned = results.pinned
    assert pinned.isVisible() and pinned.columnAt(pinned.viewport().width() - 2) == 2
    assert pinned.rowAt(1) == results.table.rowAt(1) == 30


def test_differences_appear_only_for_a_file_that_differs(trained, tmp_path):
    table = customers(300, 1)
    page = classified(trained, tmp_path / "same.csv", table)
    assert not page.batch.notices.banners and not page.tabs.isTabVisible(page.tabs.indexOf(page.differences))
    trained.show_tab(page.tabs, page.summary)
    trained.choose(page.summary.split_by, "town")
    assert [row[0] for row in shown_cells(page.summary.table)][::2] == ["Ayr", "Bath", "Cork"]
    trained.click(page.summary.model_only)
    assert "are expected to be “leaves”" in page.summary.findings.text()
    classified(trained, tmp_path / "dear.csv", table | {"price": [price + 20 for price in table["price"]]})
    trained.show_tab(page.tabs, page.differences)
    assert (
        "price" in page.batch.notices.banners[0].text.text() and shown_cells(page.differences.columns)[0][0] == "price"
    )


def test_the_scoring_workbook_is_a_click_away_or_says_why_not(trained, tmp_path):
    trained.go(Page.CLASSIFY)
    trained.click(trained.pages.classify.scorer, path := tmp_path / "scorer.xlsx")
    headings = [cell.value for cell in openpyxl.load_workbook(path).worksheets[0][1] if cell.value]
    assert headings[: headings.index("predicted")] == list(trained.state.dataset.table.columns)
    trained.open_sample("messages_en.csv")
    trained.command("train")
    trained.command("export_scorer")
    assert "cannot split the text" in trained.problem


def test_a_call_list_from_the_training_table_skips_those_who_have_left(trained, tmp_path):
    trained.go(Page.CLASSIFY)
    tab, target = trained.pages.classify.batch, trained.state.dataset.schema.target
    trained.show_tab(trained.pages.classify.tabs, tab)
    trained.choose(tab.files, ())
    trained.choose(tab.rank, "leaves")
    trained.enter(tab.top, "20")
    trained.click(tab.export, tmp_path / "list.csv")
    assert [row[1] for row in shown_cells(tab.results)] == ["stays"] * 20
    assert [row[target] for row in rows_in(tmp_path / "list.csv")] == ["stays"] * 20
    trained.click(tab.skips_known)
    assert "leaves" in [row[1] for row in shown_cells(tab.results)]


def test_the_ranked_class_follows_a_new_name_through_training(trained, tmp_path):
    tab = classified(trained, tmp_path / "new.csv", customers(60, 1)).batch
    trained.choose(tab.rank, "leaves")
    trained.go(Page.DATA)
    trained.studio.services.data.name_values(trained.state.dataset.schema.target, {"leaves": "gone"})
    trained.settle()
    trained.command("train")
    trained.go(Page.CLASSIFY)
    assert tab.rank.currentText() == "gone first" and tab.results.grid.fields[2].heading == "P(gone)"


def test_a_list_that_skips_every_row_is_empty(trained, tmp_path):
    table = customers(30, 1) | {trained.state.dataset.schema.target: ["leaves"] * 30}
    tab = classified(trained, tmp_path / "gone.csv", table).batch
    trained.choose(tab.rank, "leaves")
    trained.click(tab.skips_known)
    trained.click(tab.export, tmp_path / "list.csv")
    assert shown_cells(tab.results) == rows_in(tmp_path / "list.csv") == [] and not trained.problem


def test_a_call_list_exported_in_chinese_has_chinese_headings(trained, tmp_path):
    trained.prefer("languages", "zh_CN")
    tab = classified(trained, tmp_path / "new.csv", customers(200, 1)).batch
    trained.choose(tab.rank, "leaves")
    trained.enter(tab.top, "20")
    trained.click(tab.export, tmp_path / "list.csv")
    headings = next(csv.reader((tmp_path / "list.csv").read_text("utf-8-sig").splitlines()))
    assert headings[-5:] == ["备注", "原因 1", "原因 2", "原因 3", "共同原因"]
