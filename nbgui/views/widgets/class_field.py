"""A field that finds a class by any part of its name."""

from collections.abc import Sequence

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from nbgui.presentation.label.class_search import completions


class ClassField(QLineEdit):
    """Enter takes the marked class of those that it lists, and the Down key lists them all.

    With the list closed, Enter takes what was typed.
    """

    picked = Signal(str)

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setPlaceholderText(name)
        self._classes: Sequence[str] = ()
        self._has_tags = False
        self._found = QStringListModel(self)
        self.finder = QCompleter(self._found, self)
        self.finder.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.finder.setWidget(self)
        self.finder.activated.connect(self._pick)
        self.textEdited.connect(self.list_matches)

    def offer(self, classes: Sequence[str], *, has_tags: bool = False) -> None:
        self._classes, self._has_tags = classes, has_tags

    def list_matches(self, typed: str) -> None:
        found = completions(typed, self._classes, has_tags=self._has_tags)
        self._found.setStringList(found)
        if (popup := self.finder.popup()) is None:
            return
        if found:
            box = self.rect()
            box.setWidth(max(box.width(), popup.sizeHintForColumn(0) + box.height()))
            self.finder.complete(box)
            # Nothing is marked for an emptied field, since Enter then erases the answer.
            popup.setCurrentIndex(self.finder.completionModel().index(0 if typed.strip() else -1, 0))
        else:
            popup.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.finder.popup()
        is_listing = popup is not None and popup.isVisible()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            marked = popup.currentIndex().data() if popup is not None and is_listing else None
            self._pick(marked or self.text())
        elif event.key() == Qt.Key.Key_Down and not is_listing:
            self.list_matches("")
        else:
            super().keyPressEvent(event)

    def _pick(self, text: str) -> None:
        if (popup := self.finder.popup()) is not None:
            popup.hide()
        self.setText(text)
        self.picked.emit(text)
