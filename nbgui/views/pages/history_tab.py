"""The Evaluate page's history of runs."""

from PySide6.QtWidgets import QWidget

from nbgui.presentation.language import _
from nbgui.views.widgets.basics import Button, Card, column, split
from nbgui.views.widgets.grid_view import GridView


class HistoryTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.restore = Button(
            _("Restore"), "undo", "link", tip=_("Go back to the selected run's data choices and settings.")
        )
        self.runs, self.comparison = GridView(self.restore, whole_rows=True), GridView()
        self.setLayout(column(split("history", (Card(self.runs), 1), (Card(self.comparison), 1))))
