import csv

import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QInputMethodEvent

from nbgui.core.contract.settings import Family, Prior, Variant
from nbgui.core.storage.model_file import load_model
from nbgui.locations import RESOURCES
from nbgui.models.state import Page
from nbgui.self_test.driver import shown_cells

TEXTBOOK = RESOURCES / "samples" / "two_features.csv"
REVIEWS = (
    "内容,评价 / 物流很快，质量很好,好评 / 这本书很好，值得推荐,好评 / 质量很差，准备退货,差评 / 太差了，不建议买,差评"
)


def read_table(driver, column):
    page = driver.pages.model
    driver.select(page.table_list, [row[0] for row in shown_cells(page.table_list)].index(column))
    return {row[0]: row[1:] for row in shown_cells(page.likelihoods)}


def classify(driver, **cells):
    driver.go(Page.CLASSIFY)
    tab = driver.pages.classify.case
    driver.show_tab(driver.pages.classify.tabs, tab)
    for name, cell in cells.items():
        driver.choose(tab.form.editors[name], cell)
    return tab.verdict.answer.text()


def test_open_train_read_classify_export_save_and_reopen(driver, write, tmp_path):
    driver.command("open", TEXTBOOK)
    assert driver.pages.data.target.value == "Y"
    driver.go(Page.MODEL)
    settings = driver.pages.model.settings
    driver.choose(settings.variant, Variant.CATEGORICAL)
    driver.enter(settings.smoothing, "0")
    driver.click(driver.studio.window.train)

    assert shown_cells(driver.pages.model.priors) == [["-1", "6", "40.0%"], ["1", "9", "60.0%"]]
    assert read_table(driver, "X2")["S"] == ["0.5000", "0.1111"]
    assert classify(driver, X1="2", X2="S") == "-1 · 75.0%"

    batch = driver.pages.classify.batch
    driver.show_tab(driver.pages.classify.tabs, batch)
    driver.click(batch.open, write("X2,remark,X1 / S,=1+1,2 / L,007,3"))
    assert [row[1:3] for row in shown_cells(batch.results)] == [["-1", "75.0%"], ["1", "91.4%"]]
    assert batch.counts.text() == "-1: 1 · 1: 1"
    driver.click(batch.probabilities)
    driver.click(batch.export, results := tmp_path / "results.csv")
    first = next(csv.DictReader(results.read_text("utf-8-sig").splitlines()))
    assert (first["remark"], first["predicted"], float(first["P(-1)"])) == ("'=1+1", "-1", pytest.approx(0.75))
    driver.click(batch.export, workbook := tmp_path / "results.xlsx")
    remarks = [(row[1].value, row[1].data_type) for row in openpyxl.load_workbook(workbook).active.iter_rows(min_row=2)]
    assert remarks == [("=1+1", "s"), ("007", "s")]

    driver.command("export_model", model := tmp_path / "book.nbmodel")
    driver.command("close")
    driver.click(driver.studio.welcome.recent[0])
    assert (driver.state.dataset, driver.state.model_path, driver.times_asked_to_save) == (None, model, 0)
    assert read_table(driver, "X2")["S"] == ["0.5000", "0.1111"]
    assert "Right" in driver.pages.model.headline.sentence.text()
    assert classify(driver, X1="2", X2="S") == "-1 · 75.0%"


def test_smoothing_redraws_without_training_and_other_settings_outdate(driver):
    driver.open_sample("two_features.csv")
    driver.command("train")
    page, counts = driver.pages.model, driver.state.classifier.statistics
    assert read_table(driver, "X2")["S"][1] == "0.1667"
    assert "(1 + 1) / (9 + 3×1)" in page.likelihoods.model.index(2, 2).data(Qt.ItemDataRole.ToolTipRole)

    page.settings.smoothing.selectAll()
    page.settings.smoothing.insert("0,001")
    page.settings.smoothing.editingFinished.emit()
    assert driver.state.classifier.statistics is counts and driver.state.classifier.settings.smoothing == 0.001
    driver.settle()
    assert read_table(driver, "X2")["S"][1] == "0.1112" and driver.state.model_is_current

    driver.choose(page.settings.variant, Variant.GAUSSIAN)
    assert page.headline.sentence.text() == "Out of date"
    driver.go(Page.CLASSIFY)
    assert driver.pages.classify.outdated.isVisible()
    driver.go(Page.MODEL)
    driver.choose(page.settings.variant, Variant.AUTO)
    assert page.headline.sentence.text().startswith("Right")


def test_typed_priors_and_a_family_for_one_column(driver):
    driver.open_sample("two_features.csv")
    driver.command("train")
    settings = driver.pages.model.settings
    driver.click(settings.more)
    driver.choose(settings.prior, Prior.TYPED)
    numbers = settings.typed_priors.numbers
    assert numbers.setData(numbers.index(0, 0), "1.5") and not numbers.setData(numbers.index(0, 0), "-1")
    driver.settle()
    assert [row[2] for row in shown_cells(driver.pages.model.priors)] == ["75.0%", "25.0%"]

    driver.click(settings.more_options.heading)
    driver.choose(settings.family, Family.GAUSSIAN)
    driver.command("train")
    assert read_table(driver, "X1")["-1"][:2] == ["6", "1.66667"]


def test_a_refused_setting_is_explained_and_loses_nothing(driver):
    driver.open_sample("posts_en.csv")
    driver.go(Page.MODEL)
    settings = driver.pages.model.settings
    driver.choose(settings.variant, Variant.COMPLEMENT)
    driver.command("train")
    assert not settings.prior.isEnabled() and "no prior" in settings.prior.toolTip()
    driver.enter(settings.smoothing, "0")
    assert "λ above 0" in driver.problem and not driver.state.model_is_current
    driver.enter(settings.smoothing, "2")
    assert not driver.problem and driver.state.model_is_current


def test_chinese_from_a_gbk_file_typed_through_an_input_method(driver, write):
    driver.command("open", write(REVIEWS, encoding="gbk"))
    driver.command("train")
    driver.go(Page.CLASSIFY)
    tab = driver.pages.classify.case
    box = tab.form.editors["内容"]

    def send(composing, committed=""):
        event = QInputMethodEvent(composing, [])
        event.setCommitString(committed)
        QGuiApplication.sendEvent(box, event)
        driver.settle()

    send("", "很差，")
    send("tui huo")
    assert box.textCursor().block().layout().preeditAreaText() == "tui huo"
    send("", "退货")
    assert box.toPlainText() == "很差，退货" and tab.verdict.answer.text().startswith("差评")
    assert any(piece.text == "退货" and piece.favours == 1 for piece in tab.verdict.verdict.pieces)


def test_stop_words_and_own_words(driver, write):
    driver.command("open", write("text,label / the C++ book is good,A / the java book is not good,B"))
    driver.go(Page.MODEL)
    settings = driver.pages.model.settings
    driver.click(settings.more)
    driver.click(settings.text_options.heading)
    driver.click(settings.use_stop_words)
    driver.click(settings.user_words, "C++")
    driver.command("train")
    assert set(read_table(driver, "text")) == {"c++", "java", "book", "good", "not"}


def open_model_and_change_it(driver, path):
    driver.open_sample("tennis.csv")
    driver.command("train")
    driver.command("export_model", path)
    driver.command("open", path)
    driver.enter(driver.pages.model.settings.smoothing, "0.5")


@pytest.mark.parametrize(
    ("answer", "is_open", "is_saved"), [(None, True, False), (False, False, False), (True, False, True)]
)
def test_an_unsaved_model_is_asked_about(driver, tmp_path, answer, is_open, is_saved):
    open_model_and_change_it(driver, model := tmp_path / "kept.nbmodel")
    driver.saves_when_asked = answer
    driver.command("quit", model)
    assert (driver.times_asked_to_save, not driver.studio.is_closed) == (1, is_open)
    assert (load_model(model).classifier.settings.smoothing == 0.5) == is_saved


def test_a_failed_save_keeps_the_window_and_the_model(driver, tmp_path):
    (folder := tmp_path / "stick").mkdir()
    open_model_and_change_it(driver, folder / "m.nbmodel")
    folder.rename(tmp_path / "pulled out")
    driver.saves_when_asked = True
    driver.command("quit", folder / "m.nbmodel")
    assert not driver.studio.is_closed and driver.state.has_unsaved_model and "cannot be written" in driver.problem


def test_dropping_opens_data_or_classifies_it(driver, write):
    def drop(path):
        content = QMimeData()
        content.setUrls([QUrl.fromLocalFile(str(path))])
        action, button, keys = Qt.DropAction.CopyAction, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        driver.studio.window.dropEvent(QDropEvent(QPointF(5, 5), action, content, button, keys))
        driver.settle()

    drop(TEXTBOOK)
    driver.command("train")
    driver.go(Page.CLASSIFY)
    drop(write("X1,X2 / 2,S"))
    assert driver.state.dataset.row_count == 15
    assert shown_cells(driver.pages.classify.batch.results)[0][1] == "-1"


def test_pasted_rows_are_classified_and_the_data_stays(driver):
    driver.open_sample("two_features.csv")
    driver.command("train")
    driver.go(Page.CLASSIFY)
    batch = driver.pages.classify.batch
    driver.show_tab(driver.pages.classify.tabs, batch)
    QGuiApplication.clipboard().setText("X1\tX2\n2\tS")
    driver.click(batch.paste)
    assert shown_cells(batch.results)[0][1:3] == ["-1", "65.1%"] and driver.state.dataset.row_count == 15


def test_results_follow_the_model(driver):
    driver.open_sample("posts_en.csv")
    driver.command("train")
    driver.go(Page.CLASSIFY)
    batch = driver.pages.classify.batch
    driver.show_tab(driver.pages.classify.tabs, batch)
    driver.click(batch.type, "Love my dalmation, yes!\nSTUPID garbage")
    assert [row[1:3] for row in shown_cells(batch.results)] == [["normal", "92.4%"], ["abusive", "90.6%"]]
    driver.go(Page.MODEL)
    driver.choose(driver.pages.model.settings.variant, Variant.BERNOULLI)
    driver.command("train")
    driver.go(Page.CLASSIFY)
    assert [row[2] for row in shown_cells(batch.results)] == ["96.8%", "99.4%"]
    driver.select(batch.results, 1)
    assert batch.verdict.answer.text() == "abusive · 99.4%"


def test_teaching_a_case_and_adding_a_file(driver, write, tmp_path):
    driver.open_sample("two_features.csv")
    driver.command("train")
    assert classify(driver, X1="2", X2="S").startswith("-1")
    tab = driver.pages.classify.case
    for _time in range(2):
        driver.choose(tab.label, "1")
        driver.click(tab.teach)
    assert tab.verdict.answer.text().startswith("1 ") and driver.state.dataset.row_count == 17
    driver.choose(tab.label, "-1")
    driver.click(tab.teach)
    driver.command("undo")
    driver.command("add_data", write("X1,X2,Y / 4,XL,0"))
    assert [row[:2] for row in shown_cells(driver.pages.model.priors)] == [["-1", "6"], ["0", "1"], ["1", "11"]]
    driver.command("train")
    assert driver.state.classifier.statistics.rows == 18 and not driver.times_asked_to_save

    driver.command("export_model", alone := tmp_path / "alone.nbmodel")
    driver.command("open", alone)
    driver.command("add_data", write("X1,X2,Y / 5,XL,0", "more.csv"))
    classify(driver, X1="2", X2="S")
    for _time in range(2):
        driver.choose(tab.label, "1")
        driver.click(tab.teach)
    driver.click(tab.unteach)
    assert driver.state.dataset is None and driver.state.classifier.statistics.rows == 20


def test_find_best_shows_its_leaderboard_and_can_be_stopped(driver):
    driver.open_sample("penguins.csv")
    driver.command("find_best")
    page = driver.pages.model
    tried = len(shown_cells(page.leaderboard))
    assert tried > 5 and "chose" in page.outcome.text() and driver.state.model_is_current
    assert driver.state.classifier.record.rows == 120  # those of the last year

    driver.studio.window.commands.find_best.trigger()
    page.stop.click()
    driver.settle()
    assert 0 < len(shown_cells(page.leaderboard)) < tried and driver.state.model_is_current


def test_a_model_picked_from_the_leaderboard_is_trained_and_tested(driver):
    driver.open_sample("penguins.csv")
    driver.command("find_best")
    page, ranked = driver.pages.model, driver.state.model.leaderboard.ranked
    row = next(row for row, entry in enumerate(ranked) if row and entry.settings.variant is Variant.ADDITIVE)
    driver.show_tab(page.tabs, page.search_tab)
    driver.select(page.leaderboard, row)
    driver.click(page.use)
    assert driver.state.classifier.settings == ranked[row].settings
    assert driver.state.page is Page.MODEL and driver.state.classifier.record.accuracy > 0.9


@pytest.mark.parametrize("variant", [variant for variant in Variant if variant not in (Variant.BEST, Variant.ADDITIVE)])
def test_every_variant_has_its_tables_charts_and_explanation(driver, variant):
    driver.open_sample("penguins.csv")
    driver.go(Page.MODEL)
    page = driver.pages.model
    driver.choose(page.settings.variant, variant)
    driver.command("train")
    for row in range(min(len(page.table_list.grid), 9)):
        driver.select(page.table_list, row)
        assert shown_cells(page.likelihoods) and page.chart.figure.marks
    for tab, chart, offered in (
        (page.nomogram_tab, page.nomogram, variant is not Variant.AODE),
        (page.tree_tab, page.tree, variant is Variant.TAN),
    ):
        assert page.tabs.isTabVisible(page.tabs.indexOf(tab)) == offered
        if offered:
            driver.show_tab(page.tabs, tab)
            assert chart.canvas.figure.marks
    driver.go(Page.CLASSIFY)
    driver.click(driver.pages.classify.case.fill)
    assert driver.pages.classify.case.verdict.answer.text().startswith("Adelie")
    assert "P(Adelie | x)" in driver.pages.classify.case.verdict.calculation.toPlainText()
