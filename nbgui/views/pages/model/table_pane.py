"""One of the model's tables, with its chart or the rows that hold a word below it."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from nbgui.presentation.figures import Figure
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.presentation.language import _
from nbgui.presentation.model.score_tables import TableAspect
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.theme import SMALL_GAP
from nbgui.views.widgets.basics import Button, Text, column, split
from nbgui.views.widgets.fields import Switch
from nbgui.views.widgets.grid_view import GridView

_MOST_ROWS_OVER_A_CHART = 5


class TablePane(QWidget):
    """The table comes first: its chart is shown unasked only where a short table leaves the room."""

    def __init__(self) -> None:
        super().__init__()
        self.aspect = Switch(
            {
                TableAspect.TYPICAL_WORDS: _("Typical words"),
                TableAspect.LIKELIHOODS: _("Likelihoods"),
                TableAspect.COUNTS: _("Counts"),
                TableAspect.POINTS: _("Points"),
            }
        )
        self.with_chart, self.back = Button(_("Chart"), "evaluate", "switch"), Button(_("Close"), role="link")
        self.with_chart.setCheckable(True)
        self.cells, self.chart = GridView(self.aspect, self.with_chart, search=True), ChartView()
        self.examples, self.sentence = GridView(self.back, whole_rows=True), Text(wrap=True)
        self._below = QStackedWidget()
        for widget in (self.chart, self.examples):
            self._below.addWidget(widget)
        self._halves = split("", (self.cells, 1), (self._below, 1), across=False)
        self.setLayout(column((self._halves, 1), self.sentence, gap=SMALL_GAP))
        self._wants_chart: bool | None = None
        """None until the user has said."""
        self.with_chart.clicked.connect(self._switch_chart)
        self.back.clicked.connect(lambda: self.show_examples(None))

    def show_table(self, grid: Grid, figure: Figure | None, sentence: str, *, same_rows: bool) -> None:
        self.sentence.say(sentence)
        self.cells.show_grid(grid, same_rows=same_rows)
        self.chart.show_figure(figure, _("This column gives no evidence."))
        if not same_rows:
            is_short = len(grid) <= _MOST_ROWS_OVER_A_CHART
            self.with_chart.setChecked(is_short if self._wants_chart is None else self._wants_chart)
            self.show_examples(None)

    def show_examples(self, grid: Grid | None) -> None:
        """Show the rows that hold a word in place of the chart. None closes them."""
        self.examples.show_grid(NO_GRID if grid is None else grid)
        self._below.setCurrentWidget(self.chart if grid is None else self.examples)
        self._below.setVisible(grid is not None or self.with_chart.isChecked())
        if (layout := self.cells.layout()) is not None:
            layout.activate()  # its note may just have come or gone
        room = self._halves.height()
        height = min(self.cells.wanted_height(), room // 2)
        self._halves.setSizes([height, room - height])

    def _switch_chart(self) -> None:
        self._wants_chart = self.with_chart.isChecked()
        self.show_examples(None)
