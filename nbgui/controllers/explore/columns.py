"""The controller of the Explore page's class balance, ranking and column profile."""

from functools import partial

from PySide6.QtCore import QObject

from nbgui.controllers.explore.session import ExploreSession
from nbgui.presentation.explore.columns import Profile, balance_exhibit, column_profile, ranking_grid
from nbgui.presentation.explore.exhibits import Exhibit
from nbgui.presentation.grid import NO_GRID, Grid


class ColumnsController(QObject):
    def __init__(self, session: ExploreSession) -> None:
        super().__init__(session)
        self._session = session
        self._tab = tab = session.page.columns
        self._column: tuple[int, str] | None = None
        """The one that the user is reading, and in which opening."""
        self._rated: tuple[int, str] | None = None
        """Likewise the class whose rates the user asked for."""
        self._classes, self._views = session.linked(tab.balance), session.linked(tab.counts, tab.chart)
        self._balance = session.part(self._show_balance)
        self._ranking = session.part(self._show_ranking)
        self._profile = session.part(self._show_profile)
        for signal in (tab.ranking.cell_chosen, tab.measure.chosen, tab.date_part.chosen):
            signal.connect(self._load_profile)
        tab.rated.chosen.connect(self._rate)
        session.on_showing(tab, self._load)

    def open(self, name: str = "") -> None:
        self._column = (self._opening, name)
        self._session.page.tabs.setCurrentWidget(self._tab)
        self._select_column()

    @property
    def _opening(self) -> int:
        return self._session.workspace.state.opening

    def _current(self, choice: tuple[int, str] | None) -> str:
        """Return a remembered name, unless other data has been opened since."""
        return choice[1] if choice is not None and choice[0] == self._opening else ""

    def _load(self) -> None:
        if scope := self._session.scope_of(self._tab):
            self._balance.ask((), partial(balance_exhibit, scope))
            self._ranking.ask((), partial(ranking_grid, scope))

    def _show_balance(self, exhibit: Exhibit | None) -> None:
        self._classes.show(exhibit)
        self._tab.fit_balance()

    def _show_ranking(self, grid: Grid | None) -> None:
        self._tab.ranking.show_grid(NO_GRID if grid is None else grid)
        self._select_column()

    def _select_column(self) -> None:
        if grid := self._tab.ranking.grid:
            self._tab.ranking.select(max(grid.fields[0].arrow().index(self._current(self._column)).as_py(), 0))
            self._load_profile()

    def _rate(self, name: str) -> None:
        self._rated = (self._opening, name)
        self._load_profile()

    def _load_profile(self) -> None:
        tab, scope = self._tab, self._session.scope
        if scope is None or (row := tab.ranking.current_row) is None:
            return
        name = tab.ranking.grid.fields[0].text(row)
        self._column = (self._opening, name)
        asked = (name, tab.measure.value, tab.date_part.value, self._current(self._rated))
        self._profile.ask(asked, partial(column_profile, scope, *asked))

    def _show_profile(self, profile: Profile | None) -> None:
        if profile is not None and self._session.page.tabs.currentWidget() is self._tab:
            self._session.hide_rows()
        self._tab.show_profile(profile)
        self._views.show(profile.exhibit if profile else None)
