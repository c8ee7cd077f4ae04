"""The window's latencies, with a million rows and with a vocabulary of over 200,000 words."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QTabWidget

from nbgui.app import start_application
from nbgui.models.state import Lane, Page
from nbgui.self_test.driver import Driver
from tools.benchmarking.latencies import LONGEST_GAP

Figure = tuple[str, float, float]

_LIVE, _CANCEL, _FIRST_ROWS, _FIRST_WINDOW = 50, 300, 500, 700
_ROWS_LEFT_TO_THE_MODEL = 2000
_START = """
import os, sys
from pathlib import Path
from nbgui.app import Studio, start_application
import nbgui.launch
assert Studio(start_application(), Path(sys.argv[1])).window.isVisible()
os._exit(0)
"""


class Gaps:
    """The longest time that the event loop was away while something was done."""

    def __init__(self, driver: Driver) -> None:
        self._driver, self._last, self._longest = driver, 0.0, 0.0
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def during(self, name: str, *actions: Callable[[], object]) -> Figure:
        self._last, self._longest = time.perf_counter(), 0.0
        for action in actions:
            action()
            self._tick()
            self._driver.settle()
        return f"Longest gap: {name}", self._longest * 1000, LONGEST_GAP

    def _tick(self) -> None:
        now = time.perf_counter()
        self._last, self._longest = now, max(self._longest, now - self._last)


def run(table: Path, texts: Path) -> list[Figure]:
    """Each figure's name, its milliseconds and their limit."""
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        start = partial(subprocess.run, [sys.executable, "-c", _START, str(scratch / "start")], check=True)
        figures = [("First window", median(_milliseconds(start) for _run in range(3)), _FIRST_WINDOW)]
        driver = Driver(start_application(), scratch / "settings")
        for name, path in (("million rows", table), ("large vocabulary", texts)):
            figures += [(f"{what} ({name})", *rest) for what, *rest in _with_file(driver, path, scratch)]
        driver.close()
    return figures


def _with_file(driver: Driver, path: Path, scratch: Path) -> Iterator[Figure]:
    gaps, pages, rows = Gaps(driver), driver.pages, driver.pages.data.rows
    if driver.state.dataset is not None:
        driver.command("close")
    first_rows = partial(_until, driver, partial(driver.studio.files.open, path), lambda: len(rows.grid))
    timings: list[float] = []
    yield gaps.during("opening", lambda: timings.append(first_rows()))
    yield "First rows", timings[0], _FIRST_ROWS
    bar = rows.table.verticalScrollBar()
    yield gaps.during("scrolling", *(partial(bar.setValue, bar.maximum() * step // 9) for step in range(10)))
    yield gaps.during("sorting", *(partial(rows.headings.sectionClicked.emit, field) for field in (1, 2, 0)))
    yield gaps.during("filtering", partial(rows.search.setText, "a"), rows.search.clear)
    yield gaps.during("select all and copy", rows.table.selectAll, rows.copy_action.trigger, rows.table.clearSelection)
    yield "Cancel", _cancelling(driver), _CANCEL
    yield gaps.during("training and validating", partial(driver.command, "train"))
    yield "λ to redrawn tables", _smoothing(driver), _LIVE
    for page in list(Page)[1:]:
        yield gaps.during(f"{page} page and its charts", partial(driver.go, page), partial(_every_tab, driver))
    yield "Keystroke to answer", _typing(driver), _LIVE
    batch = pages.classify.batch
    driver.show_tab(pages.classify.tabs, batch)
    yield gaps.during("classifying a file", partial(driver.click, batch.open, path))
    yield "Answer to redrawn rows", _answering(driver), _LIVE
    erase = partial(driver.studio.services.data.label, dict.fromkeys(range(_ROWS_LEFT_TO_THE_MODEL), ""))
    yield gaps.during("finding the rows to check", erase, partial(driver.choose, batch.right_at_least, 0.99))
    if batch.check.isEnabled():
        yield "Key to the next row to check", _checking(driver), _LIVE
    yield gaps.during("exporting", partial(driver.click, batch.export, scratch / "results.csv"))
    driver.show_tab(pages.classify.tabs, pages.classify.case)
    yield gaps.during("saving", partial(driver.command, "export_model", scratch / "model.nbmodel"))
    yield gaps.during("report", partial(driver.command, "report", scratch / "report.pdf"))
    yield gaps.during("search", partial(driver.command, "find_best"))


def _every_tab(driver: Driver) -> None:
    for tabs in [tabs for tabs in driver.studio.window.findChildren(QTabWidget) if tabs.isVisible()]:
        for place in reversed(range(tabs.count())):
            if tabs.isTabVisible(place):
                driver.show_tab(tabs, tabs.widget(place))


def _cancelling(driver: Driver) -> float:
    """Until the worker has really stopped, which is when the next job of its lane can start."""
    runner, timings = driver.studio.runner, []
    for delay in (0.05, 0.3, 0.6):
        driver.studio.window.commands.find_best.trigger()
        started = time.perf_counter()
        driver.wait_until(lambda started=started, delay=delay: time.perf_counter() - started > delay)
        driver.studio.window.commands.cancel.trigger()
        following = partial(runner.start, Lane.TRAINING, lambda _progress: None, lambda _result: None)
        timings.append(_until(driver, following, lambda: not runner.is_running(Lane.TRAINING)))
    return max(timings)


def _smoothing(driver: Driver) -> float:
    page, timings = driver.pages.model, []
    counted = next(
        row for row, table_ref in enumerate(driver.state.classifier.table_refs) if _has_counts(driver, table_ref)
    )
    driver.select(page.table_list, counted)
    for step in range(4, 11):
        shown = page.likelihoods.grid
        move = partial(page.settings.slider.setValue, step)
        timings.append(_until(driver, move, lambda shown=shown: page.likelihoods.grid is not shown))
    driver.settle()
    return median(timings)


def _has_counts(driver: Driver, table_ref: object) -> bool:
    return hasattr(driver.state.classifier.table(table_ref), "ratio")


def _typing(driver: Driver) -> float:
    tab, timings = driver.pages.classify.case, []
    driver.click(tab.fill)
    editor = next(iter(tab.form.editors.values()))
    type_in = getattr(editor, "insertPlainText", None) or editor.insert
    for key in "1234567":
        shown = tab.verdict.verdict
        timings.append(_until(driver, partial(type_in, key), lambda shown=shown: tab.verdict.verdict is not shown))
        driver.settle()
    return median(timings)


def _answering(driver: Driver) -> float:
    """Leave rows to the model, and give them a class."""
    view, timings = driver.pages.classify.batch.results, []
    for row in range(7):
        for name in ("", driver.state.model.whole.classes[0]):
            shown = view.grid
            answer = partial(view.class_typed.emit, row, name)
            timings.append(_until(driver, answer, lambda shown=shown: view.grid is not shown))
            driver.settle()
    return median(timings)


def _checking(driver: Driver) -> float:
    tab, timings = driver.pages.classify.batch, []
    card = tab.checking.card
    driver.click(tab.check)
    while (shown := card.card) is not None and len(timings) < 7:
        timings.append(
            _until(driver, next(iter(card.buttons.values())).click, lambda shown=shown: card.card is not shown)
        )
        driver.settle()
    driver.click(tab.checking.done)
    return median(timings)


def _until(driver: Driver, action: Callable[[], object], is_done: Callable[[], object]) -> float:
    """Including the painting of what changed."""
    return _milliseconds(lambda: (action(), driver.wait_until(is_done), driver.paint()))


def _milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return (time.perf_counter() - started) * 1000
