"""The Evaluate page's tab for the costs of mistakes and the "unsure" level."""

from PySide6.QtWidgets import QWidget

from nbgui.presentation.language import _
from nbgui.views.theme import WIDE_GAP
from nbgui.views.widgets.basics import STRETCH, Button, Card, Text, column, row
from nbgui.views.widgets.fields import Slider
from nbgui.views.widgets.grid_view import GridView
from nbgui.views.widgets.number_table import NumberTable


class CostsTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.matrix, self.reset = NumberTable(_("Costs of mistakes")), Button(_("Make all mistakes equal"), role="link")
        self.unsure, self.unsure_text = Slider(_("Unsure below this confidence"), 99), Text(wrap=True)
        self.cost_effect, self.unsure_effect = Text(role="heading", wrap=True), Text(role="heading", wrap=True)
        self.cut_off = Text(wrap=True)
        costs = Card(
            row(Text(_("Costs of mistakes"), "heading"), STRETCH, self.reset),
            Text(
                _("Rows are true classes and columns are answers. The answer of least expected cost is given."),
                "muted",
                wrap=True,
            ),
            self.matrix,
            self.cut_off,
            self.cost_effect,
            STRETCH,
        )
        doubt = Card(
            Text(_("Say “unsure” when in doubt"), "heading"),
            Text(_("Such rows can then go to a person. Both settings are saved with the model."), "muted", wrap=True),
            self.unsure_text,
            self.unsure,
            self.unsure_effect,
        )
        self.outcome = GridView()
        self.outcome_card = Card(self.outcome)
        self.setLayout(
            row((costs, 1), (column(doubt, (self.outcome_card, 100), STRETCH, gap=WIDE_GAP), 1), gap=WIDE_GAP)
        )
