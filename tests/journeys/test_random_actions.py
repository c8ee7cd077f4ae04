"""Works whatever control is on screen, at random and without waiting, and checks the laws between the steps.

NBGUI_ACTIONS sets how many steps there are, and NBGUI_SEED which.
"""

import os
import random
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QPlainTextEdit, QSlider, QTabWidget, QWidget

from nbgui.core.contract.choices import ReadOptions
from nbgui.core.contract.edits import AddedColumn, Derivation, Operation
from nbgui.models.state import Page
from nbgui.presentation import formats
from nbgui.presentation.samples import SAMPLES
from nbgui.self_test.driver import shown_cells
from nbgui.views.widgets.fields import Choice
from nbgui.views.widgets.grid_view import GridView
from nbgui.views.widgets.number_table import NumberTable
from tests.journeys.laws import LAWS

ACTIONS = int(os.environ.get("NBGUI_ACTIONS", "400"))
TYPED = ("", "0", "1", "2", "3", "0.001", "7.5", "-4", "1e300", "yes", ">3", "=", "很好 good", "<b>x", "2024-02-03")
COMMANDS = (
    *("train",) * 8,
    *("open", "cancel", "undo") * 3,
    *("redo", "close", "export_model", "paste", "add_data", "find_best", "export_tables", "export_data", "report"),
    *("new_table", "refresh", "save_project", "test_model"),
)
AWKWARD = {
    "mixed.csv": "id,day,note,size,w,label / "
    + " / ".join(
        f"{row},2024-{row % 12 + 1:02}-{row % 15 + 13},{'a very good 东西' if row % 3 else 'not fine at all'} no {row},"
        f"{row % 7 * 1.5 if row % 5 else ''},{row % 3},{'ABC'[row % 3] if row != 7 else ''}"
        for row in range(1, 40)
    ),
    "tags.csv": "size,topic / " + " / ".join(["1,a", '2,"a, b"', "3,b", '4,"b, c"', "5,c"] * 12),
    "tiny.csv": "x,y / 1,A / 2,B",
    "one class.csv": "x,label / a,A / b,A / a,A",
    "ragged.csv": "x,y,label / a,b,A / a,b,c,B / a,c,B / b,b,A",
    "empty.csv": "",
}


class Player:
    def __init__(self, start_window, files, folder, seed):
        self.start_window, self.files, self.folder = start_window, files, folder
        self.driver, self.random = start_window(), random.Random(seed)

    def act(self):
        driver, chance, window = self.driver, self.random.random(), self.driver.studio.window
        driver.saves_when_asked = self.random.choice([None, True, False, False, False])
        driver.answers = [self._answer() for _dialog in range(2)]
        if (dialog := QApplication.activeModalWidget()) is not None:  # nothing behind it can be reached
            self._work(self.random.choice([one for one in dialog.findChildren(QWidget) if self._is_workable(one)]))
        elif chance < 0.01:
            self._prefer(
                *self.random.choice(
                    [("themes", "dark"), ("themes", "light"), ("languages", "zh_CN"), ("languages", "en")]
                )
            )
        elif chance < 0.16:
            self._command(self.random.choice(COMMANDS))
        elif chance < 0.28 and driver.state.dataset is not None:
            self.edit()
        elif chance < 0.38:
            window.sidebar.places[self.random.choice(list(Page))].click()
        else:
            controls = [one for one in window.findChildren(QWidget) if self._is_workable(one)]
            self._work(self.random.choice(controls))

    def _prefer(self, group, value):
        """Close any dialog that a running job opens, since a new theme or language waits for it."""
        closer = QTimer(interval=100)
        closer.timeout.connect(lambda: (dialog := QApplication.activeModalWidget()) and dialog.reject())
        closer.start()
        self.driver.prefer(group, value)
        closer.stop()

    def edit(self):
        driver, page, pick = self.driver, self.driver.pages.data, self.random.randrange
        driver.studio.window.sidebar.places[Page.DATA].click()
        model, typed = page.rows.model, self.random.choice(TYPED)
        if not (model.rowCount() and driver.state.dataset.table.columns):
            return
        page.rows.table.setCurrentIndex(index := model.index(pick(model.rowCount()), pick(model.columnCount())))
        names = list(driver.state.dataset.table.columns)
        derivation = Derivation(
            self.random.choice([Operation.SUM, Operation.RATIO]), tuple(self.random.choices(names, k=2))
        )
        actions = {
            page.edit_menu.derive_column: AddedColumn(typed, derivation),
            page.edit_menu.name_values: {"A": typed, "yes": "no", "1": "one"},
        }
        action = self.random.choice([None] * 6 + page.edit_menu.actions()[1:])
        if action is not None:
            driver.answers = [actions.get(action, typed)]
            action.trigger()
        elif index.column() in model.editable:
            model.setData(index, typed)

    def _command(self, name):
        endings = {
            "export_model": ".nbmodel",
            "export_tables": ".xlsx",
            "export_data": ".csv",
            "report": ".html",
            "save_project": ".nbproject",
        }
        if name in endings:
            self.driver.answers = [self.folder / f"out{endings[name]}"]
        elif name in ("open", "add_data", "test_model"):
            self.driver.answers = [
                self.random.choice([*self.files, self.folder / "out.nbmodel", self.folder / "out.nbproject"]),
                self.folder / "out.nbmodel",
            ]
        self.driver.answers[:0] = [True] * (name in ("paste", "close"))
        QGuiApplication.clipboard().setText(self.random.choice(list(AWKWARD.values())).replace(" / ", "\n"))
        getattr(self.driver.studio.window.commands, name).trigger()

    def _answer(self):
        outputs = [self.folder / f"out.{ending}" for ending in ("csv", "png", "nbmodel")]
        return self.random.choice(
            [*outputs, *outputs, self.folder / "mixed.csv", "good\nnot", ReadOptions(header_row=0), None]
        )

    def _is_workable(self, widget):
        kinds = (QAbstractButton, Choice, QLineEdit, QPlainTextEdit, QSlider, QTabWidget, GridView, NumberTable)
        has_menu = hasattr(widget, "showMenu") and widget.menu() is not None
        is_sidebar = widget.parent() is self.driver.studio.window.sidebar
        return (
            isinstance(widget, kinds) and widget.isVisible() and widget.isEnabled() and not has_menu and not is_sidebar
        )

    def _work(self, control):
        pick, typed = self.random.randrange, self.random.choice(TYPED)
        if isinstance(control, QAbstractButton):
            control.click()
        elif isinstance(control, Choice) and control.count():
            control.setCurrentIndex(place := pick(min(control.count(), 12)))
            control.activated.emit(place)
        elif isinstance(control, QLineEdit):
            control.selectAll()
            control.insert(typed)
            control.editingFinished.emit()
        elif isinstance(control, QPlainTextEdit) and not control.isReadOnly():
            control.insertPlainText(typed)
        elif isinstance(control, QSlider):
            control.setValue(pick(control.maximum() + 1))
        elif isinstance(control, QTabWidget):
            control.setCurrentIndex(
                self.random.choice([at for at in range(control.count()) if control.isTabVisible(at)] or [0])
            )
        elif isinstance(control, NumberTable) and control.numbers.rowCount():
            numbers = control.numbers
            numbers.setData(numbers.index(pick(numbers.rowCount()), pick(numbers.columnCount())), typed)
        elif isinstance(control, GridView) and control.model.rowCount():
            field = pick(control.model.columnCount())
            select = lambda: control.table.setCurrentIndex(control.model.index(pick(control.model.rowCount()), field))  # noqa: E731
            sort = lambda: control.headings.sectionClicked.emit(field)  # noqa: E731
            self.random.choice([select, select, select, sort, control.table.selectAll, control.copy_action.trigger])()


def assert_nothing_is_stale(driver):
    state, pages = driver.state, driver.pages
    assert not state.busy and state.preview is None
    if state.page is Page.DATA and state.dataset is not None:
        assert pages.data.rows.grid.size == len(state.dataset.table)
        assert pages.data.target.value == state.dataset.schema.target
    if state.page is Page.MODEL and state.model is not None:
        assert sorted(row[2] for row in shown_cells(pages.model.priors, 999)) == sorted(
            map(formats.percent, state.classifier.priors)
        )
        assert pages.model.settings.variant.value is state.settings.variant
    if state.page is Page.EVALUATE and state.model is not None:
        shown = formats.percent(state.evaluation.metrics.accuracy) if state.evaluation_is_current else ""
        assert not shown or state.evaluation.results.answers.decision == state.settings.decision
        assert pages.evaluate.figures[0][0].text() == shown
    if state.page is Page.CLASSIFY and state.model is not None:
        assert pages.classify.case.verdict.verdict.bars.fields[0].arrow().to_pylist() == list(state.classifier.classes)
        assert pages.classify.outdated.isHidden() == state.model_is_current
    if state.model_is_current and state.dataset is not None and not state.model.is_guest:
        assert state.classifier.schema.target == state.dataset.schema.target


@pytest.mark.parametrize("seed", [int(os.environ.get("NBGUI_SEED", "0"))])
def test_random_actions(start_window, write, tmp_path, qtbot, seed):
    files = [*(write(text, name) for name, text in AWKWARD.items()), tmp_path / "mixed.csv", tmp_path / "mixed.csv"]
    for sample in SAMPLES:
        files.append(write(Path(sample.source.path).read_text("utf-8").strip(), sample.file))
    player, checked = Player(start_window, files, tmp_path, seed), dict.fromkeys(LAWS, 0)
    for _action in range(ACTIONS):
        player.act()
        if player.random.random() < 0.6:
            player.driver.settle()
            assert_nothing_is_stale(player.driver)
            if player.random.random() < 0.15:
                law = min(LAWS, key=lambda one: checked[one] + 2 * player.random.random())  # they take turns
                checked[law] += law(player)
        else:
            player.driver.paint()
    player.driver.close()
    assert all(checked.values()) and not player.driver.errors
    qtbot.waitUntil(lambda: threading.active_count() == 1)
