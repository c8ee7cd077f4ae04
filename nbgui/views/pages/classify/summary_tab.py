"""The Classify page's summary of a file by class."""

from PySide6.QtWidgets import QWidget

from nbgui.presentation.language import _
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.theme import GAP, MARGIN
from nbgui.views.widgets.basics import STRETCH, Button, Card, Tabs, Text, column, row, split
from nbgui.views.widgets.fields import Choice, check_box, labelled
from nbgui.views.widgets.grid_view import GridView


class SummaryTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.file = Choice(_("File"), characters=14)
        self.total_of = Choice(_("Add up"), characters=10)
        self.split_by = Choice(_("Split by"), characters=10)
        self.file_box, self.total_box = labelled(self.file), labelled(self.total_of)
        self.model_only = check_box(
            _("Only the model's answers"), _("Count what the model answers, also where a person gave the class.")
        )
        self.findings = Text(wrap=True)
        choices = row(self.file_box, self.total_box, labelled(self.split_by), self.model_only, STRETCH, gap=MARGIN)

        self.table, self.typical, self.rounds = (GridView(whole_rows=True) for _table in range(3))
        self.typical_card, self.rounds_card = Card(self.typical), Card(self.rounds)
        self.tabs = Tabs(
            (_("Sizes"), Card(self.table)), (_("Examples"), self.typical_card), (_("Rounds"), self.rounds_card)
        )
        self.chart = ChartView()
        self.close_rows = Button(icon="close", role="quiet", tip=_("Hide these rows"))
        self.rows = GridView(self.close_rows, whole_rows=True, search=True)
        self.rows_card = Card(self.rows, margin=GAP)
        self.rows_card.hide()
        classes = split("summary by class", (self.tabs, 2), (Card(self.chart), 1))
        body = split("rows of a class", (classes, 1), (self.rows_card, 1), across=False)
        self.setLayout(column(Card(choices, self.findings, margin=10), (body, 1)))
