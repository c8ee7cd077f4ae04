"""The controller of the Explore page's frame, class balance, ranking and column profile."""

from functools import partial

from PySide6.QtCore import QObject

from nbgui.controllers.explore.jobs import Part
from nbgui.controllers.explore.scatter import ScatterController
from nbgui.controllers.explore.words import WordsController
from nbgui.controllers.services import Services
from nbgui.models.state import Page, State
from nbgui.presentation.explore.columns import balance_grid, column_profile, ranking_grid
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.views.pages.explore import ExplorePage


class ExploreController(QObject):
    def __init__(self, page: ExplorePage, services: Services) -> None:
        super().__init__(page)
        self._page, self._tab, self._workspace = page, page.columns, services.workspace
        self._column: tuple[int, str] | None = None
        """The one that the user is reading, and in which opening."""
        self._balance = Part(page, services, self._tab.show_balance)
        self._ranking = Part(page, services, self._show_ranking)
        self._profile = Part(page, services, self._tab.show_profile)
        for signal in (self._tab.ranking.cell_chosen, self._tab.measure.chosen, self._tab.date_part.chosen):
            signal.connect(self._load_profile)
        page.tabs.currentChanged.connect(self._load)
        watch = partial(services.workspace.watch, page=Page.EXPLORE)
        watch(lambda state: (state.data, state.model is None, state.settings.tokenizing), self._show_frame)
        ScatterController(page, services)
        WordsController(page, services)

    def _show_frame(self, state: State) -> None:
        if state.dataset is None:
            self._page.ask_for_data(has_model=state.model is not None)
        else:
            self._page.show_content()
            self._load()

    def _load(self) -> None:
        state = self._workspace.state
        if (dataset := state.dataset) is not None and self._tab is self._page.tabs.currentWidget():
            self._balance.ask((), lambda _progress: balance_grid(dataset))
            self._ranking.ask((), partial(ranking_grid, dataset, state.settings.tokenizing))

    def _show_ranking(self, grid: Grid | None) -> None:
        """Keeps the column that was being read."""
        ranking, (opening, name) = self._tab.ranking, self._column or (None, "")
        ranking.show_grid(NO_GRID if grid is None else grid)
        if grid:
            place = grid.fields[0].arrow().index(name).as_py() if opening == self._workspace.state.opening else 0
            ranking.select(max(place, 0))
            self._load_profile()

    def _load_profile(self) -> None:
        state, tab = self._workspace.state, self._tab
        if state.dataset is None or (row := tab.ranking.current_row) is None:
            return
        name, part, as_shares = tab.ranking.grid.fields[0].text(row), tab.date_part.value, tab.measure.value
        self._column = (state.opening, name)
        as_shares = as_shares and state.dataset.schema.target is not None
        work = partial(column_profile, state.dataset, name, state.settings.tokenizing, part, as_shares)
        self._profile.ask((name, part, as_shares), work)
