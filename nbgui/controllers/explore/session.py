"""What the Explore page's controllers share: the rows being explored, and the panel that shows some of them."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QObject
from PySide6.QtWidgets import QWidget

from nbgui.controllers.explore.jobs import ExplorePart, scope_in, scope_inputs
from nbgui.controllers.services import Services
from nbgui.core.explore.scope import Scope
from nbgui.models.state import Page, State
from nbgui.presentation.explore.exhibits import Exhibit, Pick, rows_grid
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.pages.explore.page import ExplorePage
from nbgui.views.widgets.grid_view import GridView

Result = TypeVar("Result")


class ExploreSession(QObject):
    def __init__(self, page: ExplorePage, services: Services) -> None:
        super().__init__(page)
        self.page, self.workspace, self._services = page, services.workspace, services
        self._scope: Scope | None = None
        self._inputs: object = None
        self._preparers: list[Callable[[Scope], None]] = []
        self._loaders: dict[QWidget, Callable[[], None]] = {}
        self._rows = self.part(self._show_rows)
        page.tabs.currentChanged.connect(self._change_tab)
        page.close_rows.clicked.connect(self.hide_rows)
        page.to_row.clicked.connect(self._go_to_row)
        page.rows.table.activated.connect(self._go_to_row)
        self.workspace.watch(scope_inputs, self._follow)

    @property
    def scope(self) -> Scope | None:
        self._follow(self.workspace.state)
        return self._scope

    def scope_of(self, tab: QWidget) -> Scope | None:
        """Return the scope if this tab is the one in view, since hidden tabs compute nothing."""
        is_shown = self.workspace.state.page is Page.EXPLORE and tab is self.page.tabs.currentWidget()
        return self.scope if is_shown else None

    def part(self, show: Callable[[Result | None], None]) -> ExplorePart[Result]:
        return ExplorePart(self.page, self._services, show, lambda: self.scope)

    def linked(self, table: GridView, chart: ChartView | None = None) -> "LinkedViews":
        return LinkedViews(self, table, chart)

    def on_new_scope(self, prepare: Callable[[Scope], None]) -> None:
        self._preparers.append(prepare)

    def on_showing(self, tab: QWidget, load: Callable[[], None]) -> None:
        """Call `load` whenever the tab comes into view, or the scope changes while it is."""
        self._loaders[tab] = load

    def refresh(self) -> None:
        if (scope := self.scope) is not None:
            for prepare in self._preparers:
                prepare(scope)
            self._loaders[self.page.tabs.currentWidget()]()

    def show_pick(self, pick: Pick | None) -> None:
        if pick is not None and (scope := self.scope) is not None:
            self._rows.ask(pick, partial(rows_grid, scope, pick))

    def hide_rows(self) -> None:
        self._rows.clear()

    def _follow(self, state: State) -> None:
        if (inputs := scope_inputs(state)) != self._inputs:
            self._inputs, self._scope = inputs, scope_in(state)

    def _change_tab(self) -> None:
        self.hide_rows()
        self._loaders[self.page.tabs.currentWidget()]()

    def _show_rows(self, grid: Grid | None) -> None:
        self.page.rows.show_grid(NO_GRID if grid is None else grid)
        self.page.rows_card.setVisible(grid is not None)
        self.page.to_row.setVisible(bool(grid))

    def _go_to_row(self) -> None:
        """Go to the selected row, or else the first."""
        view, scope = self.page.rows, self.scope
        if scope is not None and len(view.model.rows):
            row = view.model.rows[0] if view.current_row is None else view.current_row
            self.workspace.focus_row(int(scope.dataset.table.positions[row]))


class LinkedViews(QObject):
    """Shows an exhibit in a table and a chart, and the rows of whatever is clicked in either."""

    def __init__(self, session: ExploreSession, table: GridView, chart: ChartView | None) -> None:
        super().__init__(session)
        self._session, self._table, self._chart = session, table, chart
        self._exhibit = Exhibit()
        table.table.clicked.connect(self._pick_cell)
        table.table.activated.connect(self._pick_cell)
        if chart is not None:
            chart.point_chosen.connect(self._pick_mark)

    def show(self, exhibit: Exhibit | None) -> None:
        self._exhibit = exhibit = exhibit or Exhibit()
        self._table.show_grid(exhibit.grid)
        if self._chart is not None:
            self._chart.show_figure(exhibit.figure, exhibit.excuse)

    def _pick_cell(self, index: QModelIndex) -> None:
        self._session.show_pick(self._exhibit.pick(int(self._table.model.rows[index.row()]), index.column()))

    def _pick_mark(self, key: int) -> None:
        self._session.show_pick(self._exhibit.pick_key(key))
