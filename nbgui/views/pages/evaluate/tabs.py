"""The Evaluate page's larger tabs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QStackedWidget, QWidget

from nbgui.presentation.evaluate.evaluation_tables import MOST_CLASSES_AT_FULL_WIDTH
from nbgui.presentation.grid import Grid
from nbgui.presentation.language import _
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.pages.classify.verdict_view import VerdictView
from nbgui.views.theme import GAP, MARGIN, SMALL_GAP
from nbgui.views.widgets.basics import STRETCH, Button, Card, Text, column, panel, row, split
from nbgui.views.widgets.fields import Choice, labelled
from nbgui.views.widgets.flow_layout import Flow
from nbgui.views.widgets.grid_view import GridView

_MOST_CLASSES_ROOMY = 10


class TestedRows(QWidget):
    """The tested rows of a cell of the matrix, or those that are likely mislabelled. Any can be explained."""

    def __init__(self) -> None:
        super().__init__()
        self.why = Button(_("Why?"), "help", "link", tip=_("Explain the selected row's answer."))
        self.suspects = Button(_("Likely mislabelled"), "warning", "switch")
        self.suspects.setCheckable(True)
        self.grid = GridView(self.suspects, self.why, whole_rows=True)
        tip = _("Your file is never changed, and the Data page can undo a correction.")
        self.accept = Button(_("Take the model's answer and retrain"), "check", tip=tip)
        self.relabel = Choice(_("Or set the class and retrain"))
        self.relabel.setPlaceholderText(_("Or set the class and retrain"))
        corrections = Flow(GAP)
        for control in (self.accept, self.relabel):
            corrections.addWidget(control)
        self._corrections = panel(corrections)
        self._corrections.hide()
        self.suspects.toggled.connect(self._corrections.setVisible)
        self.grid.table.activated.connect(self.why.click)
        self.grid.selection_changed.connect(self._enable)
        self.setLayout(column((self.grid, 1), self._corrections, gap=SMALL_GAP))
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
            self._classes, above = len(grid), len(grid) <= MOST_CLASSES_AT_FULL_WIDTH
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


class CurvesTab(Card):
    """A class's curves or, at a switch, the accuracy at each λ."""

    def __init__(self) -> None:
        self.shown_class, self.charts = Choice(_("Class"), characters=12), [ChartView() for _kind in range(3)]
        self.by_smoothing = Button(_("Accuracy at each λ"), role="switch")
        self.by_smoothing.setCheckable(True)
        self.smoothing_chart, self.best_smoothing = ChartView(), Button(role="link")
        self.smoothing_note = Text(role="small", wrap=True)
        stack = QStackedWidget()
        stack.addWidget(panel(row(*((chart, 1) for chart in self.charts), gap=MARGIN)))
        stack.addWidget(panel(column((self.smoothing_chart, 1), row((self.smoothing_note, 1), self.best_smoothing))))
        super().__init__(row(labelled(self.shown_class), STRETCH, self.by_smoothing), (stack, 1))
        self.by_smoothing.toggled.connect(stack.setCurrentIndex)
        self.by_smoothing.toggled.connect(self.shown_class.setDisabled)


class WhyWindow(QDialog):
    """Follows the selected row while it is open."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.verdict = VerdictView(_("Select a row to see why it got its answer."))
        self.setLayout(column(Card(self.verdict), margin=MARGIN))
        self.resize(640, 620)
