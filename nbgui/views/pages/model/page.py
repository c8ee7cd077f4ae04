"""The Model page: a bar of settings, over what was learned."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLayout, QWidget

from nbgui.presentation.grid import Grid
from nbgui.presentation.language import _
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.pages.base import WorkPage
from nbgui.views.pages.model.settings import SettingsPanel
from nbgui.views.pages.model.table_pane import TablePane
from nbgui.views.theme import GAP, WIDE_GAP
from nbgui.views.widgets.basics import STRETCH, Button, Card, OneLine, Tabs, Text, column, panel, row, split
from nbgui.views.widgets.fields import Choice
from nbgui.views.widgets.grid_view import GridView
from nbgui.views.widgets.headline import Headline
from nbgui.views.widgets.notices import EmptyState, NoticeList, OrEmpty

_MOST_PRIORS_SHOWN = 5
_HEADLINE_DETAIL_LINES = 2
_NARROWEST_LISTS, _ROOM_FOR_TABS = 250, 280  # pixels


class ModelPage(WorkPage):
    def __init__(self) -> None:
        super().__init__("model")
        self.settings, self.headline, self.notices = (
            SettingsPanel(),
            Headline(_HEADLINE_DETAIL_LINES),
            NoticeList(),
        )
        self.train = Button(_("Train"), "play", "primary")
        self.train.clicked.connect(self.train_requested)
        self.tree = ChartView()
        self.tables_tab, self.nomogram_tab = self._tables_tab(), self._nomogram_tab()
        self.tree_tab, self.search_tab = Card(self.tree), self._search_tab()
        self.tabs = Tabs(
            (_("Priors and likelihoods"), self.tables_tab),
            (_("Nomogram"), self.nomogram_tab),
            (_("Dependency tree"), self.tree_tab),
            (_("Models compared"), self.search_tab),
        )
        advice = _("The defaults suit most tables. Training shows what the model learned, and how often it is right.")
        untrained = Card(EmptyState("model", _("Ready to train"), advice, self.train))
        results = column(self.headline, self.notices, (self._tabs_and_offer(), 1), gap=0)
        self.results = OrEmpty(panel(results), untrained)
        body = row((self.results, 1), self.settings.drawer, gap=WIDE_GAP)
        self.set_content(column(Card(self.settings, margin=GAP), (body, 1)))

    def show_priors(self, grid: Grid) -> None:
        self.priors.show_grid(grid, same_rows=True)
        self.priors.fit_rows(_MOST_PRIORS_SHOWN, grows=True)
        self._share_height()

    def show_table_list(self, grid: Grid) -> None:
        self.table_list.show_grid(grid, same_rows=True)
        self._share_height()

    def _share_height(self) -> None:
        """Many classes get the room that a short list of columns leaves."""
        priors_grow = len(self.priors.grid) > _MOST_PRIORS_SHOWN and len(self.table_list.grid) <= _MOST_PRIORS_SHOWN
        self.table_list.want_rows(len(self.table_list.grid) if priors_grow else None)
        self._lists.setStretch(0, int(priors_grow))
        self._lists.setStretch(1, int(not priors_grow))

    def show_offer(self, text: str) -> None:
        self.offer.setText(text)
        self._offer_row.setVisible(bool(text))

    def _tabs_and_offer(self) -> QLayout:
        """The offer of a better model lies in the free end of the tabs' row, so that its coming moves nothing."""
        self.offer, self.use_offer = OneLine(), Button(_("Use it"), "sparkles", "link")
        self._offer_row = QFrame()
        self._offer_row.setObjectName("notice")
        self._offer_row.setLayout(row((self.offer, 1), self.use_offer))
        self._offer_row.setContentsMargins(WIDE_GAP, 2, 2, 2)
        self._offer_row.hide()
        layout = QGridLayout()
        layout.addWidget(self.tabs, 0, 0, 1, 2)
        layout.addWidget(self._offer_row, 0, 1, Qt.AlignmentFlag.AlignTop)
        layout.setColumnMinimumWidth(0, _ROOM_FOR_TABS)
        layout.setColumnStretch(1, 1)
        return layout

    def _tables_tab(self) -> QWidget:
        self.priors, self.table_list, self.table = GridView(), GridView(whole_rows=True), TablePane()
        self.likelihoods, self.chart = self.table.cells, self.table.chart
        self._lists = column(Card(self.priors), (Card(self.table_list), 1), gap=GAP)
        lists = panel(self._lists)
        lists.setMinimumWidth(_NARROWEST_LISTS)
        return split("tables", (lists, 3), (Card(self.table), 8))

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
