"""The Evaluate page's tab for choosing a cut-off."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from nbgui.presentation.evaluate.cut_off import Tile
from nbgui.presentation.language import _
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.theme import MARGIN, WIDE_GAP
from nbgui.views.widgets.basics import Button, Card, OneLine, Text, column, panel, row
from nbgui.views.widgets.fields import Choice, Slider, labelled

STEPS = 1000
_TILES = 6


class CutOffTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.flagged_class = Choice(_("Class to flag"), characters=10)
        self.slider = Slider(_("Cut-off"), STEPS)
        self.slider.setRange(1, STEPS - 1)
        self.slider.setSingleStep(STEPS // 100)
        self.rule = OneLine()
        self.reset = Button(_("Remove the cut-off"), role="link")
        self.tiles = [(OneLine(role="small"), Text(role="title"), OneLine(role="small")) for _tile in range(_TILES)]
        self.effect = panel(row(*(column(*tile, gap=0) for tile in self.tiles), gap=MARGIN))
        self.sentence = Text(wrap=True)
        self.gains = ChartView()
        self.lift = ChartView()
        self.charts = Card(self.sentence, (row((self.gains, 1), (self.lift, 1), gap=MARGIN), 1), margin=10)
        controls = row(labelled(self.flagged_class), (self.slider, 2), (self.rule, 3), self.reset, gap=WIDE_GAP)
        self.setLayout(column(Card(controls, self.effect, margin=10), (self.charts, 1), gap=6))

    def show_tiles(self, tiles: Sequence[Tile]) -> None:
        self.effect.setVisible(bool(tiles))
        for (name, value, detail), tile in zip(self.tiles, tiles, strict=False):
            name.setText(tile.name)
            value.setText(tile.value)
            detail.setText(tile.detail)
