"""The parts of Many rows in which a person gives answers: the grid's class cells, the panel beside it, and Check."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QItemSelectionModel, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QWidget

from nbgui.presentation.classify.results_grid import CLASS_FIELD
from nbgui.presentation.language import _
from nbgui.views.pages.classify.pinned_grid import PinnedGridView
from nbgui.views.pages.label.card import RowCardView
from nbgui.views.theme import SMALL_GAP
from nbgui.views.widgets.basics import STRETCH, Button, Card, OneLine, Text, column, row
from nbgui.views.widgets.class_field import ClassField
from nbgui.views.widgets.fields import check_box

_PINNED_FIELDS = 3  # the row's number, its class and a probability
_NUMBER_KEYS = 10
_TALLEST_CARD = 340  # pixels; the classes stay near the row


class AnswerGridView(PinnedGridView):
    """Typing anywhere in a row changes its class."""

    class_typed = Signal(int, str)
    """The row that was typed in, and the text."""

    def __init__(self) -> None:
        super().__init__(_PINNED_FIELDS)
        self._classes: Sequence[str] = ()
        self._has_tags = False
        self.allow_typing()
        self.model.editable = frozenset([CLASS_FIELD])
        self.model.cell_edited.connect(lambda grid_row, _field, text: self.class_typed.emit(grid_row, text))
        self._cells.make_editor = self._make_editor
        self.pinned.setEditTriggers(self.pinned.EditTrigger.NoEditTriggers)
        self.pinned.doubleClicked.connect(self._edit_class)
        self.table.installEventFilter(self)

    def offer_classes(self, classes: Sequence[str], *, has_tags: bool) -> None:
        self._classes, self._has_tags = classes, has_tags

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_typing = event.type() == QEvent.Type.InputMethod
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() == Qt.Key.Key_Delete and self.current_row is not None:
                self.class_typed.emit(self.current_row, "")
                return True
            is_typing = event.key() == Qt.Key.Key_F2 or (bool(event.text()) and event.text().isprintable())
        if is_typing:
            self._go_to_class()
        return False

    def _go_to_class(self) -> None:
        cell = self.table.currentIndex().siblingAtColumn(CLASS_FIELD)
        self.table.selectionModel().setCurrentIndex(cell, QItemSelectionModel.SelectionFlag.NoUpdate)

    def _edit_class(self) -> None:
        self._go_to_class()
        self.edit_current_cell()

    def _make_editor(self, parent: QWidget) -> QWidget:
        editor = ClassField(_("Type a class"), parent)
        editor.offer(self._classes, has_tags=self._has_tags)

        def finish(text: str) -> None:
            """Picking the class that a row has confirms it, which the table would take for no change."""
            if self.current_row is not None:
                self.class_typed.emit(self.current_row, text)
            self._cells.closeEditor.emit(editor, QAbstractItemDelegate.EndEditHint.SubmitModelCache)

        editor.picked.connect(finish)
        return editor


class AnswerPanel(QWidget):
    """Says who gave the current row its class, and takes an answer for the selected rows."""

    def __init__(self) -> None:
        super().__init__()
        self.given = OneLine(role="heading")
        self.model_said = OneLine(role="muted")
        self.field = ClassField(_("Type a class"))
        self.confirm = Button(_("Confirm"), "check", tip=_("Makes the selected rows' classes your own answers."))
        self.same = Text(role="small", wrap=True)
        self.give_same = Button(_("Give them this class too"), role="link")
        offer = row((self.same, 1), self.give_same)
        self.setLayout(column(self.given, self.model_said, row((self.field, 1), self.confirm), offer, gap=SMALL_GAP))


class CheckView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.status = Text(role="heading", wrap=True)
        self.done = Button(_("Back to the rows"))
        self.card = RowCardView(most_keys=_NUMBER_KEYS, takes_new_classes=True)
        self.card.typing_ended.connect(self.setFocus)
        self.with_same = check_box("", _("They have the same words, or the same cells, and got the same answer."))
        self.with_same.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # or a click would take the keys from the row
        self.card.setMaximumHeight(_TALLEST_CARD)
        self.setLayout(column((Card(row((self.status, 1), self.with_same, self.done), (self.card, 100), STRETCH), 1)))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.done.click()
        elif not self.card.handle_key(event):
            super().keyPressEvent(event)
