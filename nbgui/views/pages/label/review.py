"""The window in which a classified file's doubtful answers are confirmed or corrected."""

from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QWidget

from nbgui.presentation.language import _
from nbgui.views.pages.label.card import RowCardView
from nbgui.views.theme import MARGIN
from nbgui.views.widgets.basics import Button, Card, Text, column, row


class ReviewWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Review the doubtful answers"))
        self.setModal(True)
        self.status, self.card = Text(role="heading", wrap=True), RowCardView()
        self.add = Button(role="primary")
        note = Text(
            _("Only the rows that you answer here are added. The others never become labels."), "small", wrap=True
        )
        self.setLayout(column(Card(self.status, (self.card, 1)), row((note, 1), self.add), margin=MARGIN))
        self.resize(760, 420)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.card.handle_key(event):
            super().keyPressEvent(event)
