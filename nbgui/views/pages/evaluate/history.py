"""The Evaluate page's history of runs."""

from PySide6.QtWidgets import QWidget

from nbgui.presentation.language import _
from nbgui.views.widgets.basics import Button, Card, column, split
from nbgui.views.widgets.grid_view import GridView


class HistoryTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        tip = _("Go back to the selected run's model and settings. Your edits to the rows stay.")
        self.restore = Button(_("Restore"), "undo", "link", tip=tip)
        self.rename, self.delete = Button(_("Name…"), role="link"), Button(_("Delete…"), role="link")
        self.runs, self.comparison = GridView(self.restore, self.rename, self.delete, whole_rows=True), GridView()
        self.setLayout(column(split("history", (Card(self.runs), 1), (Card(self.comparison), 1))))
