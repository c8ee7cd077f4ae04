"""A tour of the real window: every sample and page, both tokenizers, file formats, the search, the report, saving."""

from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QTabWidget

from nbgui.core.contract.settings import Tokenizer
from nbgui.models.state import Page
from nbgui.presentation.samples import SAMPLES
from nbgui.self_test.driver import Driver, shown_cells
from nbgui.self_test.specimens import CLASSES, class_cells, specimens

Look = Callable[[str], None]

_LABELLED_ROWS = 20


class Failure(Exception):
    pass


def tour(driver: Driver, scratch: Path, look: Look) -> Iterator[str]:
    """Yields the name of each stage that has passed. `look` is called at each sight worth a screenshot."""
    look("welcome")
    for sample in SAMPLES:
        driver.open_sample(sample.file)
        if sample.is_unlabelled:
            _label_rows(driver)
        _train(driver)
        _visit_every_page(driver, Path(sample.file).stem, look)
        yield sample.file
    stages = {
        "textbook answer": _textbook,
        "tokenizers": _tokenizers,
        "search": _search,
        "files": _files,
        "formats": _formats,
        "looks": _looks,
    }
    for name, stage in stages.items():
        stage(driver, scratch, look)
        yield name


def _expect(holds: object, what: str) -> None:
    if not holds:
        raise Failure(f"expected {what}")


def _train(driver: Driver, command: str = "train") -> None:
    driver.command(command)
    _expect(driver.state.model_is_current and not driver.problem, f"a trained model {driver.problem}")


def _label_rows(driver: Driver) -> None:
    """Give some rows two classes in turn, and let the model answer the rest."""
    work = driver.pages.label.work
    for name in ("A", "B"):
        work.classes.new.setText(name)
        work.classes.new.returnPressed.emit()
        driver.settle()
    for turn in range(_LABELLED_ROWS):
        driver.click(work.card.buttons["A" if turn % 2 else "B"])
    _expect(work.chart.figure, "an accuracy on the checked rows")
    driver.click(work.fill)
    _expect(len(driver.pages.classify.batch.results.grid), "the model's answers")
    driver.go(Page.LABEL)


def _visit_every_page(driver: Driver, name: str, look: Look) -> None:
    for page in list(Page)[1:]:
        driver.go(page)
        if page is Page.CLASSIFY:
            driver.show_tab(driver.pages.classify.tabs, driver.pages.classify.case)
            driver.click(driver.pages.classify.case.fill)
        look(f"{name}-{page}")
        for tabs in [tabs for tabs in driver.studio.window.findChildren(QTabWidget) if tabs.isVisible()]:
            first = tabs.currentIndex()
            for place in [place for place in range(tabs.count()) if tabs.isTabVisible(place) and place != first]:
                tabs.setCurrentIndex(place)
                driver.settle()
                look(f"{name}-{page}-{place + 1}")
            tabs.setCurrentIndex(first)
        _expect(not driver.problem, f"no problem on the {page} page: {driver.problem}")
    _expect(driver.state.evaluation_is_current, "a validation")
    _expect(driver.pages.classify.case.verdict.verdict, "an answer")


def _textbook(driver: Driver, _scratch: Path, _look: Look) -> None:
    driver.open_sample("two_features.csv")
    _train(driver)
    driver.enter(driver.pages.model.settings.smoothing, "0")
    driver.go(Page.CLASSIFY)
    driver.enter(driver.pages.classify.case.row, "6")
    worked = driver.pages.classify.case.verdict.calculation.toPlainText()
    _expect("9/15 × 3/9 × 1/9 = 1/45" in worked and "6/15 × 2/6 × 3/6 = 1/15" in worked, "the textbook's fractions")


def _tokenizers(driver: Driver, _scratch: Path, _look: Look) -> None:
    driver.open_sample("mail_zh.csv")
    for tokenizer in (Tokenizer.AUTO, Tokenizer.JIEBA):
        driver.go(Page.MODEL)
        driver.pages.model.settings.more.setChecked(True)
        driver.pages.model.settings.text_options.unfold(True)
        driver.choose(driver.pages.model.settings.tokenizer, tokenizer)
        _train(driver)
        driver.go(Page.CLASSIFY)
        box = driver.pages.classify.case.form.editors["text"]
        assert isinstance(box, QPlainTextEdit)
        box.setPlainText("公司保险金融")
        driver.settle()
        _expect(driver.pages.classify.case.verdict.answer.text().startswith("广告"), f"广告 from {tokenizer}")


def _search(driver: Driver, _scratch: Path, look: Look) -> None:
    driver.open_sample("penguins.csv")
    _train(driver, "find_best")
    _expect(len(shown_cells(driver.pages.model.leaderboard)) > 1, "a leaderboard")
    look("search")


def _files(driver: Driver, scratch: Path, look: Look) -> None:
    driver.open_sample("reviews_zh.csv")
    driver.command("export_data", workbook := scratch / "评论.xlsx")
    driver.command("open", workbook)
    _train(driver)
    for ending, start in ((".html", b"<!DOCTYPE html"), (".pdf", b"%PDF"), (".docx", b"PK")):
        driver.command("report", report := scratch / f"report{ending}")
        _expect(report.read_bytes().startswith(start), f"a {ending} report")
    driver.command("export_model", model := scratch / "模型 1.nbmodel")
    answers = []
    for reopened in (False, True):
        if reopened:
            driver.command("open", model)
        driver.go(Page.CLASSIFY)
        batch = driver.pages.classify.batch
        driver.show_tab(driver.pages.classify.tabs, batch)
        driver.click(batch.open, workbook)
        driver.click(batch.export, results := scratch / f"results {reopened}.csv")
        answers.append(results.read_bytes())
    look("many-rows")
    _expect(driver.state.dataset is None and answers[0] == answers[1], "the same answers from the saved model")


def _formats(driver: Driver, scratch: Path, _look: Look) -> None:
    for name, content in specimens().items():
        (path := scratch / name).write_bytes(content)
        driver.command("open", path)
        dataset = driver.state.dataset
        _expect(dataset and dataset.source.path == str(path) and class_cells(dataset) == CLASSES, f"the rows of {name}")


def _looks(driver: Driver, _scratch: Path, look: Look) -> None:
    driver.go(Page.MODEL)
    driver.prefer("languages", "zh_CN")
    driver.prefer("themes", "dark")
    _expect(driver.studio.window.train.text().strip() == "训练", "the Chinese interface")
    _expect(driver.studio.window.fontMetrics().inFontUcs4(ord("贝")), "a font with Chinese characters")
    look("chinese-dark")
