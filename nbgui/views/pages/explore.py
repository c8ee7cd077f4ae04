"""The Explore page: what the data says before, and beside, any model."""

from collections.abc import Sequence

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from nbgui.core.choices import Kind
from nbgui.presentation.explore.columns import DATE_PARTS, MEASURES, Profile
from nbgui.presentation.explore.scatter import Look
from nbgui.presentation.explore.words import RowWords
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.presentation.language import N_, _
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.pages.base import WorkPage
from nbgui.views.theme import MARGIN, SMALL_GAP, WIDE_GAP
from nbgui.views.widgets.basics import STRETCH, Button, Card, OneLine, Tabs, Text, allow, column, panel, row, split
from nbgui.views.widgets.fields import Choice, NumberField, SearchField, check_box, labelled
from nbgui.views.widgets.grid_view import GridView

_MOST_CLASSES_SHOWN, _MOST_WORD_LINES_SHOWN, _MOST_FACTS = 5, 8, 6
_PLANES = {True: N_("Principal components"), False: N_("Two columns")}
_COLOURINGS = {False: N_("True class"), True: N_("Predicted class")}


class ExplorePage(WorkPage):
    def __init__(self) -> None:
        super().__init__("explore")
        self.columns, self.scatter, self.telling, self.words = ColumnsTab(), ScatterTab(), TellingTab(), WordsTab()
        self.tabs = Tabs(
            (_("Classes and columns"), self.columns),
            (_("Scatter"), self.scatter),
            (_("Telling words"), self.telling),
            (_("Words of each row"), self.words),
        )
        self.resume = Button(_("Continue"), "play")
        self.stopped = Card(
            row((Text(_("This was stopped before it had finished."), "muted"), 1), self.resume), margin=6
        )
        self.stopped.hide()
        self.set_content(column(self.stopped, (self.tabs, 1), gap=6))


class ColumnsTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.balance, self.ranking, self.counts = GridView(), GridView(whole_rows=True), GridView()
        self.measure = Choice(_("What the bars show"), MEASURES, characters=15)
        self.date_part = Choice(_("Part of the date"), DATE_PARTS, characters=10)
        self.name, self.chart = OneLine(role="title"), ChartView(self.date_part, self.measure)
        self.facts = [(Text(role="heading"), Text(role="small")) for _place in range(_MOST_FACTS)]
        facts = row(*(column(value, name, gap=0) for value, name in self.facts), STRETCH, gap=MARGIN + WIDE_GAP)
        lists = panel(column(Card(self.balance), (Card(self.ranking), 1), gap=WIDE_GAP))
        detail = split("profile", (self.chart, 5), (self.counts, 2), across=False)
        profile = Card(column(self.name, facts, gap=SMALL_GAP), (detail, 1))
        self.setLayout(column(split("explore", (lists, 4), (profile, 7))))

    def show_balance(self, grid: Grid | None) -> None:
        _show_few(self.balance, NO_GRID if grid is None else grid, _MOST_CLASSES_SHOWN)

    def show_profile(self, profile: Profile | None) -> None:
        facts, figure = profile.facts if profile else [], profile.figure if profile else None
        self.name.setText(profile.name if profile else "")
        for place, (value, name) in enumerate(self.facts):
            for text, said in zip((name, value), facts[place] if place < len(facts) else ("", ""), strict=True):
                text.say(said)
        self.chart.show_figure(figure, profile.excuse if profile else "")
        self.counts.show_grid(profile.grid if profile else NO_GRID)
        self.counts.setHidden(figure is None)
        self.measure.setVisible(figure is not None and len(figure.legend) > 1)
        self.date_part.setVisible(profile is not None and profile.kind is Kind.DATE)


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
        self.setLayout(column(split("scatter", (plot, 8), (Card((self.points, 1), self.to_row), 3))))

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


class TextTab(QWidget):
    """A tab about one text column, which the user chooses if there are several."""

    def __init__(self) -> None:
        super().__init__()
        self.column = Choice(_("Text column"), characters=10)

    def offer_columns(self, names: Sequence[str]) -> None:
        self.column.offer_names(names)
        self.column.setVisible(len(names) > 1)


class TellingTab(TextTab):
    def __init__(self) -> None:
        super().__init__()
        self.overview, self.words = GridView(self.column, whole_rows=True), GridView(search=True)
        self.setLayout(column(Card(self.overview), (Card(self.words), 1), gap=WIDE_GAP))

    def show_overview(self, grid: Grid) -> None:
        _show_few(self.overview, grid, _MOST_WORD_LINES_SHOWN)
        self.overview.select(self.overview.current_row or 0)


class WordsTab(TextTab):
    def __init__(self) -> None:
        super().__init__()
        self.search = SearchField(_("Find words"))
        self.search.setFixedWidth(170)
        self.commoner, self.rarer = Button(_("Commoner words")), Button(_("Rarer words"))
        self.table = GridView(self.column, self.search, self.commoner, self.rarer, whole_rows=True)
        self.row, self.summary = NumberField(_("Row"), 1, 10**12, whole=True, width=84), Text(role="muted")
        self.to_row = Button(_("Show the row"), "table")
        self.text, self.split = _reader(_("The text")), _reader(_("Its words"))
        texts = row(*(column(Text(box.accessibleName(), "small"), box, gap=2) for box in (self.text, self.split)))
        one_row = Card(row(labelled(self.row), (self.summary, 1), self.to_row), (texts, 1))
        self.setLayout(column(split("words", (Card(self.table), 5), (one_row, 2), across=False)))

    def show_row(self, words: RowWords | None) -> None:
        self.text.setPlainText(words.text if words else "")
        self.split.setPlainText(words.words if words else "")
        self.summary.setText(words.summary if words else "")
        self.to_row.setEnabled(words is not None)


def _show_few(view: GridView, grid: Grid, most: int) -> None:
    """The table is as high as its rows, and scrolls past `most`."""
    view.show_grid(grid)
    view.table.setHidden(not grid.fields)
    view.table.setFixedHeight(view.height_for(min(len(grid), most)))


def _reader(name: str) -> QPlainTextEdit:
    box = QPlainTextEdit()
    box.setReadOnly(True)
    box.setTabChangesFocus(True)
    box.setAccessibleName(name)
    box.setMinimumHeight(40)
    return box
