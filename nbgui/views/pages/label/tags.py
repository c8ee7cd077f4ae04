"""The header's tag picker, and the window that compares all the tags."""

from PySide6.QtWidgets import QDialog, QWidget

from nbgui.presentation.language import _
from nbgui.views.theme import MARGIN
from nbgui.views.widgets.basics import Button, Card, Text, column, row
from nbgui.views.widgets.fields import Choice, labelled
from nbgui.views.widgets.grid_view import GridView


class TagPicker(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tag = Choice(_("Tag"), characters=8)
        self.all = Button(_("All tags…"), role="link")
        self.setLayout(row(labelled(self.tag), self.all, gap=0))
        self.hide()


class TagsWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("All tags"))
        self.table, self.remark = GridView(whole_rows=True), Text(role="muted", wrap=True)
        self.setLayout(column(Card((self.table, 1), self.remark), margin=MARGIN))
        self.resize(820, 380)
