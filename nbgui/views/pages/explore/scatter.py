"""The Explore page's scatter."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from nbgui.presentation.explore.scatter import Look
from nbgui.presentation.language import N_, _
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.widgets.basics import STRETCH, Button, Card, Text, allow, column, panel, row, split
from nbgui.views.widgets.fields import Choice, check_box, labelled
from nbgui.views.widgets.grid_view import GridView

_PLANES = {True: N_("Principal components"), False: N_("Two columns")}
_COLOURINGS = {False: N_("True class"), True: N_("Answer")}


class ScatterTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plane, self.colouring = Choice(_("Axes"), _PLANES, 18), Choice(_("Colour"), _COLOURINGS, 13)
        self.across, self.up = Choice(_("Across"), characters=12), Choice(_("Up"), characters=12)
        self.only, self.mistakes = Choice(_("Pick out"), characters=12), check_box(_("Mark mistakes"))
        self.mistakes.setChecked(True)
        self.chart, self.note, self.points = ChartView(), Text(role="small", wrap=True), GridView(whole_rows=True)
        self.to_row = Button(_("Show the row"), "table", tip=_("A click on a point also leads to its row."))
        self._columns = panel(row(labelled(self.across), labelled(self.up)))
        axes = row(labelled(self.plane), self._columns, STRETCH)
        looks = row(labelled(self.colouring), labelled(self.only), self.mistakes, STRETCH)
        plot = Card(axes, looks, (self.chart, 1), self.note)
        self.setLayout(column(split("scatter", (plot, 7), (Card((self.points, 1), self.to_row), 3))))

    @property
    def look(self) -> Look:
        return Look(self.colouring.value and self.colouring.isEnabled(), self.mistakes.isChecked(), self.only.value)

    def show_controls(self, columns: Sequence[str], why_no_answers: str) -> None:
        if list(columns) != self.across.values:
            kept = self.up.value in columns
            self.across.offer_names(columns)
            self.up.offer_names(columns)
            if not kept:
                self.up.setCurrentIndex(min(len(columns) - 1, 1))
        self._columns.setHidden(self.plane.value)
        for control in (self.colouring, self.mistakes):
            allow(control, why_no_answers)
        if why_no_answers:
            self.colouring.show_value(False)
