"""The Evaluate page's tab for how probabilities become answers: the cut-off, the costs and the sure level."""

from collections.abc import Sequence

from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from nbgui.presentation.evaluate.cut_off import Tile
from nbgui.presentation.language import _
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.theme import MARGIN, SMALL_GAP, WIDE_GAP
from nbgui.views.widgets.basics import STRETCH, Button, Card, OneLine, Text, column, panel, row, scrolled, split
from nbgui.views.widgets.fields import Choice, FoldingSection, NumberField, Slider, check_box, labelled
from nbgui.views.widgets.number_table import NumberTable

STEPS = 1000
_TILES, _TILES_ACROSS = 6, 3


class DecisionTab(QWidget):
    """What the user decides is at the left, and what follows from it at the right."""

    def __init__(self) -> None:
        super().__init__()
        parts = column(self._cut_off_part(), self._sure_part(), self._costs_part(), STRETCH, gap=WIDE_GAP)
        self.setLayout(column(split("decision", (Card(scrolled(panel(parts))), 7), (self._effect_card(), 13))))

    def show_tiles(self, tiles: Sequence[Tile]) -> None:
        self.effect.setVisible(bool(tiles))
        for (name, value, detail), tile in zip(self.tiles, tiles, strict=False):
            name.setText(tile.name)
            value.setText(tile.value)
            detail.setText(tile.detail)

    def _cut_off_part(self) -> QLayout:
        self.flagged_class, self.slider = Choice(_("Class to flag")), Slider(_("Cut-off"), STEPS)
        self.slider.setRange(1, STEPS - 1)
        self.slider.setSingleStep(STEPS // 100)
        self.rule, self.remove_cut_off = Text(wrap=True), Button(_("Remove the cut-off"), role="link")
        heading = row(Text(_("Cut-off"), "heading"), STRETCH, self.remove_cut_off)
        return column(heading, row(labelled(self.flagged_class), STRETCH), self.slider, self.rule, gap=SMALL_GAP)

    def _sure_part(self) -> QLayout:
        self.right_at_least, self.sure_effect = Choice(_("Must be right")), Text(wrap=True)
        self.marks_unsure = check_box(_("Say “unsure” below"), _("The saved model and the scoring workbook do so too."))
        self.unsure_below = NumberField(_("Unsure below this confidence"), 0, 100, width=60)
        return column(
            Text(_("Sure answers"), "heading"),
            row(labelled(self.right_at_least), STRETCH),
            self.sure_effect,
            row(self.marks_unsure, self.unsure_below, Text("%"), STRETCH, gap=SMALL_GAP),
            gap=SMALL_GAP,
        )

    def _costs_part(self) -> QWidget:
        self.costs = NumberTable(_("Costs of mistakes"))
        self.equal_costs = Button(_("Make all mistakes equal"), role="link")
        self.costs_use = Text(role="muted", wrap=True)
        content = column(self.costs_use, self.costs, row(self.equal_costs, STRETCH), gap=SMALL_GAP)
        self.costs_section = FoldingSection(_("Costs of mistakes"), panel(content))
        return self.costs_section

    def _effect_card(self) -> Card:
        self.tiles = [(OneLine(role="small"), Text(role="title"), OneLine(role="small")) for _tile in range(_TILES)]
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        for place, (name, value, detail) in enumerate(self.tiles):
            grid.addLayout(column(name, row(value, (detail, 1)), gap=0), *divmod(place, _TILES_ACROSS))
            grid.setColumnStretch(place % _TILES_ACROSS, 1)
        self.effect, self.sentence = panel(grid), Text(role="small", wrap=True)
        self.gains, self.lift = ChartView(), ChartView()
        return Card(self.effect, (row((self.gains, 1), (self.lift, 1), gap=MARGIN), 1), self.sentence, margin=10)
