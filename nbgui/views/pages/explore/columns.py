"""The Explore page's tab of the classes, the ranked columns, and one column's profile."""

from PySide6.QtWidgets import QWidget

from nbgui.core.data.column_types import COLUMN_TYPES
from nbgui.presentation.explore.columns import BARS, DATE_PARTS, Profile
from nbgui.presentation.language import _
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.theme import MARGIN, SMALL_GAP, WIDE_GAP
from nbgui.views.widgets.basics import STRETCH, Card, Text, Title, column, panel, row, split
from nbgui.views.widgets.fields import Choice
from nbgui.views.widgets.grid_view import GridView

_MOST_CLASSES_SHOWN, _MOST_FACTS = 6, 7
_WIDEST_CLASS = 180  # pixels; the chart's title has the whole name


class ColumnsTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.balance, self.ranking, self.counts = GridView(), GridView(whole_rows=True), GridView()
        self.measure = Choice(_("What the bars show"), BARS, characters=15)
        self.date_part = Choice(_("Part of the date"), DATE_PARTS, characters=10)
        self.rated = Choice(_("Class"), characters=9)
        self.rated.setMaximumWidth(_WIDEST_CLASS)
        self.name, self.chart = Title("title"), ChartView()
        self.facts = [(Text(role="heading"), Text(role="small")) for _index in range(_MOST_FACTS)]
        self._balance_card = Card(self.balance)
        heading = row((self.name, 1), self.date_part, self.measure, self.rated)
        facts = row(*(column(value, name, gap=0) for value, name in self.facts), STRETCH, gap=MARGIN + SMALL_GAP)
        lists = panel(column(self._balance_card, (Card(self.ranking), 1), gap=WIDE_GAP))
        detail = split("profile", (self.chart, 5), (self.counts, 3), across=False)
        profile = Card(column(heading, facts, gap=SMALL_GAP), (detail, 1))
        self.setLayout(column(split("explore", (lists, 1), (profile, 2))))

    def fit_balance(self) -> None:
        self._balance_card.setVisible(bool(self.balance.grid.fields))
        self.balance.fit_rows(_MOST_CLASSES_SHOWN)

    def show_profile(self, profile: Profile | None) -> None:
        """Show all of a profile but its chart and table."""
        facts = profile.facts if profile else []
        self.name.setText(profile.name if profile else "")
        for index, (value, name) in enumerate(self.facts):
            for text, said in zip((name, value), facts[index] if index < len(facts) else ("", ""), strict=True):
                text.say(said)
        self.counts.setVisible(profile is not None and profile.exhibit.figure is not None)
        self.measure.setVisible(profile is not None and bool(profile.classes))
        self.date_part.setVisible(profile is not None and bool(COLUMN_TYPES[profile.kind].cycles))
        self.rated.setVisible(profile is not None and profile.rated is not None)
        if profile is not None and profile.rated is not None:
            self.rated.offer_names(profile.classes)
            self.rated.show_value(profile.rated)
