"""The Model page: settings at the left, what was learned at the right."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from nbgui.presentation.figures import Figure
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.presentation.language import _
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.pages.base import WorkPage
from nbgui.views.pages.model.settings import SettingsPanel
from nbgui.views.theme import WIDE_GAP
from nbgui.views.widgets.basics import STRETCH, Button, Card, Tabs, Text, column, panel, row, split
from nbgui.views.widgets.fields import Choice
from nbgui.views.widgets.grid_view import GridView
from nbgui.views.widgets.headline import Headline
from nbgui.views.widgets.notices import EmptyState, NoticeList, OrEmpty

_MOST_PRIORS_SHOWN = 5


class ModelPage(WorkPage):
    def __init__(self) -> None:
        super().__init__("model")
        self.settings, self.headline, self.notices = SettingsPanel(), Headline(), NoticeList(most_height=72)
        self.train = Button(_("Train"), "play", "primary")
        self.train.clicked.connect(self.train_requested)
        self.tree = ChartView()
        self.tables_tab, self.nomogram_tab = self._tables_tab(), self._nomogram_tab()
        self.tree_tab, self.search_tab = Card(self.tree), self._search_tab()
        self.tabs = Tabs(
            (_("Priors and likelihoods"), self.tables_tab),
            (_("Nomogram"), self.nomogram_tab),
            (_("Dependency tree"), self.tree_tab),
            (_("Search"), self.search_tab),
        )
        advice = _("The defaults suit most tables. Training shows what the model learned, and how often it is right.")
        untrained = Card(EmptyState("model", _("Ready to train"), advice, self.train))
        self.choices = Text(role="small", wrap=True)
        self.results = OrEmpty(
            panel(column(Card(self.headline, self.choices), self.notices, (self.tabs, 1), gap=6)), untrained
        )
        self.set_content(row(self.settings, (self.results, 1), gap=WIDE_GAP))

    def show_priors(self, grid: Grid) -> None:
        self.priors.show_grid(grid, same_rows=True)
        self.priors.fit_rows(_MOST_PRIORS_SHOWN)

    def show_likelihoods(self, grid: Grid, figure: Figure | None, sentence: str, *, same_rows: bool) -> None:
        """A short table leaves its room to the chart."""
        self.sentence.say(sentence)
        self.likelihoods.show_grid(grid, same_rows=same_rows)
        self.chart.show_figure(figure, _("This column gives no evidence."))
        if not same_rows:
            self.show_examples(None)
            room = sum(self._detail.sizes())
            height = min(self.likelihoods.wanted_height(), round(0.5 * room))
            self._detail.setSizes([height, room - height])

    def show_examples(self, grid: Grid | None) -> None:
        """Show the rows that hold a word in place of the chart, or with None the chart again."""
        self.examples.show_grid(NO_GRID if grid is None else grid)
        self._below.setCurrentWidget(self.chart if grid is None else self.examples)

    def _tables_tab(self) -> QWidget:
        self.priors, self.table_list = GridView(), GridView(whole_rows=True)
        self.likelihoods, self.chart = GridView(search=True), ChartView()
        lists = panel(column(Card(self.priors), (Card(self.table_list), 1), gap=WIDE_GAP))
        self.sentence, self.back = Text(wrap=True), Button(_("Back to the chart"), role="link")
        self.examples, self._below = GridView(self.back, whole_rows=True), QStackedWidget()
        self.back.clicked.connect(lambda: self.show_examples(None))
        for widget in (self.chart, self.examples):
            self._below.addWidget(widget)
        self._detail = split("", (self.likelihoods, 1), (self._below, 1), across=False)
        return split("model", (lists, 7), (Card(self.sentence, (self._detail, 1)), 13))

    def _nomogram_tab(self) -> QWidget:
        self.favoured, self.rival = (
            Choice(_("For the class"), characters=10),
            Choice(_("Against the class"), characters=10),
        )
        self.nomogram, self.nomogram_note = ChartView(), Text(role="small", wrap=True)
        return Card(
            row(Text(_("For"), "muted"), self.favoured, Text(_("against"), "muted"), self.rival, STRETCH),
            (self.nomogram, 1),
            self.nomogram_note,
        )

    def _search_tab(self) -> QWidget:
        self.stop = Button(_("Stop and keep the best so far"), "stop")
        self.use = Button(_("Use this model"), "check")
        self.leaderboard, self.outcome = GridView(self.stop, self.use, whole_rows=True), Text(wrap=True)
        return Card(self.outcome, (self.leaderboard, 1))
