"""The Explore page's tab of all the pairs of columns, beside any one pair."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from nbgui.presentation.explore.two_columns import CELLS, PairView
from nbgui.presentation.language import N_, _
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.theme import SMALL_GAP
from nbgui.views.widgets.basics import Card, Text, column, row, split
from nbgui.views.widgets.fields import Choice
from nbgui.views.widgets.grid_view import GridView

_FORMS = {False: N_("Heat map"), True: N_("List of pairs")}


class RelationshipsTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.forms = [Choice(_("How the pairs are shown"), _FORMS, characters=10) for _view in range(2)]
        """One stands over the heat map and one over the list."""
        self.heat_map, self.pairs = ChartView(self.forms[0]), GridView(self.forms[1], whole_rows=True)
        self.note = Text(role="small", wrap=True)
        self.first, self.second = Choice(_("Column"), characters=8), Choice(_("Other column"), characters=8)
        self.cells = Choice(_("What the cells show"), CELLS, characters=14)
        self.verdict, self.test = Text(wrap=True), Text(role="small", wrap=True)
        self.chart, self.table = ChartView(), GridView(self.cells)
        every_pair = Card((self.heat_map, 1), (self.pairs, 1), self.note)
        choices = row((self.first, 1), Text("×", "muted"), (self.second, 1))
        detail = split("pair", (self.chart, 1), (self.table, 1), across=False)
        one_pair = Card(choices, column(self.verdict, self.test, gap=SMALL_GAP), (detail, 1))
        self.setLayout(column(split("relationships", (every_pair, 1), (one_pair, 1))))
        for form in self.forms:
            form.chosen.connect(self.show_form)
        self.show_form(False)

    def show_form(self, is_list: bool) -> None:
        had_focus = any(form.hasFocus() for form in self.forms)
        self.heat_map.setHidden(is_list)
        self.pairs.setVisible(is_list)
        for form in self.forms:
            form.show_value(is_list)
        if had_focus:
            self.forms[is_list].setFocus()

    def show_columns(self, columns: Sequence[tuple[str, str]], first: str, second: str) -> None:
        """Offer (name, label) pairs."""
        for choice, name in ((self.first, first), (self.second, second)):
            choice.offer(columns)
            choice.show_value(name)

    def show_pair(self, view: PairView | None) -> None:
        """Show all of a pair but its chart and table."""
        self.verdict.say(view.verdict if view else "")
        self.test.say(view.note if view else "")
        self.table.setVisible(view is not None and bool(view.exhibit.grid.fields))
        self.cells.setVisible(view is not None and view.is_cross_table)
