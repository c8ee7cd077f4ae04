"""The Evaluate page's larger tabs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from nbgui.presentation.grid import Grid
from nbgui.presentation.language import _
from nbgui.views.pages.classify.verdict_view import VerdictView
from nbgui.views.theme import MARGIN
from nbgui.views.widgets.basics import Button, Card, Text, column, row, split
from nbgui.views.widgets.fields import Choice
from nbgui.views.widgets.grid_view import GridView

_MOST_CLASSES_ABOVE = 4
_MOST_CLASSES_ROOMY = 10


class TestedRows(QWidget):
    """A list of tested rows, any of which can be explained."""

    def __init__(self) -> None:
        super().__init__()
        self.why = Button(_("Why?"), "help", "link", tip=_("Explain the selected row's answer."))
        self.grid = GridView(self.why, whole_rows=True)
        self.grid.table.activated.connect(self.why.click)
        self.grid.selection_changed.connect(self._enable)
        self.setLayout(column(self.grid))
        self._enable()

    def _enable(self) -> None:
        self.why.allow("" if self.grid.has_selection else _("Select a row first."))


class MistakesTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.matrix, self.rows = GridView(), TestedRows()
        self._parts = split("", (Card(self.matrix, margin=10), 1), (Card(self.rows, margin=10), 1))
        self._classes = 0
        self.setLayout(column(self._parts))

    def show_matrix(self, grid: Grid) -> None:
        """A small matrix stands above its rows; a large one needs the full height."""
        if len(grid) != self._classes:
            self._classes, above = len(grid), len(grid) <= _MOST_CLASSES_ABOVE
            self.matrix.set_compact(len(grid) > _MOST_CLASSES_ROOMY)
            self._parts.setOrientation(Qt.Orientation.Vertical if above else Qt.Orientation.Horizontal)
            self._parts.setStretchFactor(1, int(above))
            height = self.matrix.height_for(len(grid)) + 56
            self._parts.setSizes(
                [height, max(self.window().height() // 2, self.height() - height)]
                if above
                else [7000, 3300 if len(grid) > _MOST_CLASSES_ROOMY else 5000]
            )
        self.matrix.show_grid(grid, same_rows=True)


class SuspectsTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rows = TestedRows()
        self.accept = Button(_("Take the model's answer and retrain"), "check")
        self.relabel = Choice(_("Or set the class and retrain"), characters=22)
        self.relabel.setPlaceholderText(_("Or set the class and retrain"))
        advice = Text(_("Your file is never changed, and the Data page can undo a correction."), "small", wrap=True)
        self.setLayout(column(Card((self.rows, 1), row(self.accept, self.relabel, (advice, 1)))))


class WhyWindow(QDialog):
    """Follows the selected row while it is open."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.verdict = VerdictView(_("Select a row to see why it got its answer."))
        self.setLayout(column(Card(self.verdict), margin=MARGIN))
        self.resize(640, 620)
