"""Works the real window as a user would. The self-test, the tests, the benchmark and the screenshots all use it."""

import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QAbstractItemDelegate, QApplication, QLineEdit, QTabWidget, QWidget

from nbgui.app.studio import Studio
from nbgui.core.contract.choices import ReadOptions
from nbgui.core.contract.edits import AddedColumn, Operation
from nbgui.models.state import Page, State
from nbgui.views.dialogs import Dialogs, FileType
from nbgui.views.edit_forms import NamedValue
from nbgui.views.widgets.fields import Choice

if TYPE_CHECKING:
    from nbgui.app.pages import Pages
    from nbgui.views.widgets.grid_view import GridView

Answer = TypeVar("Answer")
Widget = TypeVar("Widget", bound=QWidget)

_LONGEST_WAIT = 120  # seconds


class ScriptedDialogs(Dialogs):
    """Takes each answer from a list, as a native file dialog cannot be worked from inside."""

    def __init__(self, parent: QWidget, folder: Path, driver: "Driver") -> None:
        super().__init__(parent, folder)
        self._driver = driver

    def file_to_open(self, title: str, kind: FileType) -> Path | None:
        return self._next(Path)

    def files_to_open(self, title: str, kind: FileType) -> list[Path] | None:
        answer = self._next(object)
        if isinstance(answer, Path):
            return [answer]
        return answer if isinstance(answer, list) else None

    def column_pair(self, names: Sequence[str]) -> tuple[str, str] | None:
        return self._next(tuple)

    def folder_to_open(self, title: str) -> Path | None:
        return self._next(Path)

    def file_to_save(self, title: str, stem: str, kinds: Sequence[FileType]) -> Path | None:
        return self._next(Path)

    def save_first(self) -> bool | None:
        self._driver.times_asked_to_save += 1
        return self._driver.saves_when_asked

    def save_project_first(self) -> bool | None:
        return self.save_first()

    def typed_line(self, title: str, advice: str, text: str = "") -> str | None:
        return self._next(str)

    def ticked(
        self, title: str, advice: str, options: Mapping[str, str], chosen: frozenset[str]
    ) -> frozenset[str] | None:
        is_answered = bool(self._driver.answers) and isinstance(self._driver.answers[0], frozenset)
        return self._next(frozenset) if is_answered else chosen

    def value_names(self, column_name: str, values: Sequence[NamedValue]) -> dict[str, str] | None:
        return self._next(dict)

    def derived_column(self, operands: Mapping[Operation, Sequence[str]]) -> AddedColumn | None:
        return self._next(AddedColumn)

    def confirm(self, question: str, consequence: str) -> bool:
        return bool(self._next(bool))

    def typed_lines(self, title: str, advice: str, text: str = "") -> str | None:
        return self._next(str)

    def reading(self, options: ReadOptions, found: ReadOptions, sheets: Sequence[str]) -> ReadOptions | None:
        return self._next(ReadOptions)

    def unexpected_error(self, details: str) -> None:
        self._driver.errors.append(details)

    def _next(self, kind: type[Answer]) -> Answer | None:
        answer = self._driver.answers.pop(0) if self._driver.answers else None
        return answer if isinstance(answer, kind) else None


class Driver:
    """Each action waits until the window has finished with it."""

    def __init__(self, application: QApplication, folder: Path, size: tuple[int, int] = (1280, 720)) -> None:
        self.answers: list[object] = []
        self.errors: list[str] = []
        self.saves_when_asked: bool | None = False
        self.times_asked_to_save = 0
        self.studio = Studio(application, folder, lambda parent, start: ScriptedDialogs(parent, start, self))
        self.studio.runner.crashed.connect(self._note_crash)
        self.studio.window.resize(*size)
        self._crash: BaseException | None = None
        self.settle()

    @property
    def state(self) -> State:
        return self.studio.workspace.state

    @property
    def pages(self) -> "Pages":
        assert self.studio.pages is not None
        return self.studio.pages

    @property
    def problem(self) -> str:
        banner = self.studio.window.problem
        return "" if banner is None else banner.text.text()

    def wait_until(self, holds: Callable[[], object]) -> None:
        deadline, ticker = time.monotonic() + _LONGEST_WAIT, QTimer()
        ticker.start(5)
        while not holds():
            if time.monotonic() > deadline:
                raise TimeoutError("the window did not finish")
            self._turn(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def settle(self) -> None:
        for _turn in range(3):  # a job's result may set off a timer, a layout or a paint
            self.paint()
            self.wait_until(lambda: self.studio.runner.is_idle and (self.studio.is_ready or self.studio.is_closed))

    def paint(self) -> None:
        self._turn(QEventLoop.ProcessEventsFlag.AllEvents)

    def command(self, name: str, *answers: object) -> None:
        """A menu command, with the answers to its dialogs."""
        self.trigger(getattr(self.studio.window.commands, name), *answers)

    def trigger(self, action: QAction, *answers: object) -> None:
        self.answers = list(answers)
        assert action.isEnabled(), f"{action.text()} is disabled"
        action.trigger()
        self.settle()

    def click(self, button: QAbstractButton, *answers: object) -> None:
        banners = self.studio.window.banners
        if banners.is_behind(button):
            self.click(banners.more)
        self.answers = list(answers)
        _usable(button).click()
        self.settle()

    def choose(self, choice: Choice, value: object) -> None:
        _usable(choice).show_value(value)
        choice.activated.emit(choice.values.index(value))
        self.settle()

    def enter(self, field: QLineEdit, text: str) -> None:
        _usable(field).selectAll()
        field.insert(text)
        field.editingFinished.emit()
        self.settle()

    def go(self, page: Page) -> None:
        self.click(self.studio.window.sidebar.places[page])

    def show_tab(self, tabs: QTabWidget, tab: QWidget) -> None:
        assert tabs.isTabVisible(tabs.indexOf(tab)), "the tab is not on offer"
        tabs.setCurrentWidget(tab)
        self.settle()

    def select(self, view: "GridView", row: int, field: int = 0) -> None:
        _usable(view).select(row, field)
        self.settle()

    def type_in_cell(self, view: "GridView", row: int, field: int, text: str) -> None:
        _usable(view).select(row, field)
        view.table.edit(view.table.currentIndex())
        editor = view.table.indexWidget(view.table.currentIndex())
        assert isinstance(editor, QLineEdit), "the cell cannot be edited"
        editor.setText(text)
        view.table.commitData(editor)
        view.table.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)
        self.settle()

    def open_sample(self, file: str) -> None:
        self.go(Page.WELCOME)
        self.click(next(tile for tile in self.studio.welcome.tiles if tile.sample.file == file))

    def prefer(self, group: str, value: str) -> None:
        """One of the "themes" or "languages" of the View menu."""
        next(one for one in getattr(self.studio.window.commands, group).actions() if one.data() == value).trigger()
        self.wait_until(lambda: self.studio.looks_as_preferred)
        self.settle()

    def screenshot(self, path: Path) -> None:
        self.settle()
        if not self.studio.window.grab().save(str(path)):
            raise OSError(f"cannot write {path}")

    def close(self) -> None:
        if not self.studio.is_closed:
            self.studio.shut_down()
        self.paint()

    def _note_crash(self, error: BaseException) -> None:
        self._crash = error

    def _turn(self, flags: QEventLoop.ProcessEventsFlag) -> None:
        QCoreApplication.processEvents(flags)
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if (crash := self._crash) is not None:
            self._crash = None
            raise crash


def shown_cells(view: "GridView", most: int = 50) -> list[list[str]]:
    """As on screen, from the top."""
    model = view.model
    rows, fields = range(min(model.rowCount(), most)), range(model.columnCount())
    return [[model.index(row, field).data() for field in fields] for row in rows]


def _usable(widget: Widget) -> Widget:
    assert widget.isVisible(), f"{widget.accessibleName()} is hidden"
    assert widget.isEnabled(), f"{widget.accessibleName()} is disabled"
    return widget
