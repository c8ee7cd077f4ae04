"""The controller of the Explore page's heat map, and of the two columns chosen from it."""

from functools import partial

from PySide6.QtCore import QObject

from nbgui.controllers.explore.session import ExploreSession
from nbgui.core.explore.pairs import pairable_columns
from nbgui.core.explore.scope import Scope
from nbgui.presentation.explore.conditions import column_name
from nbgui.presentation.explore.relationships import Relationships, relationships
from nbgui.presentation.explore.two_columns import PairView, pair_view
from nbgui.presentation.grid import NO_GRID
from nbgui.presentation.language import _


class RelationshipsController(QObject):
    def __init__(self, session: ExploreSession) -> None:
        super().__init__(session)
        self._session = session
        self._tab = tab = session.page.relationships
        self._found: Relationships | None = None
        self._view: PairView | None = None
        self._chosen: tuple[int, str, str] | None = None
        """The user's two columns, and in which opening."""
        self._views = session.linked(tab.table, tab.chart)
        self._all, self._pair = session.part(self._show_all), session.part(self._show_pair)
        for choice in (tab.first, tab.second):
            choice.chosen.connect(lambda _name: self.open(tab.first.value, tab.second.value))
        tab.cells.chosen.connect(self._load_pair)
        tab.heat_map.point_chosen.connect(self._open_cell)
        tab.pairs.cell_chosen.connect(self._open_line)
        tab.chart.point_chosen.connect(self._go_to_point)
        session.on_new_scope(lambda scope: session.page.tabs.offer(tab, len(pairable_columns(scope)) > 1))
        session.on_showing(tab, self._load)

    def open(self, first: str, second: str) -> None:
        self._chosen = (self._session.workspace.state.opening, first, second)
        self._session.hide_rows()
        self._session.page.tabs.setCurrentWidget(self._tab)
        self._load_pair()

    def _open_cell(self, key: int) -> None:
        if self._found is not None:
            self._open_pair(self._found.columns_at(key))

    def _open_line(self, row: int) -> None:
        if self._found is not None:
            self._open_pair(self._found.pairs[row].columns)

    def _open_pair(self, columns: tuple[str, str]) -> None:
        if scope := self._session.scope:
            self.open(*_class_last(scope, columns))

    def _load(self) -> None:
        if scope := self._session.scope_of(self._tab):
            self._all.ask((), partial(relationships, scope))
            self._load_pair()

    def _columns(self, scope: Scope) -> tuple[str, str] | None:
        """Return the user's two columns, or else the strongest pair, with the class if there is one."""
        names = pairable_columns(scope)
        if (
            self._chosen
            and self._chosen[0] == self._session.workspace.state.opening
            and set(self._chosen[1:]) <= set(names)
        ):
            return self._chosen[1:]
        if self._found is None or len(names) < 2:
            return None
        strongest = min(self._found.pairs, key=lambda pair: scope.target not in pair.columns, default=None)
        return _class_last(scope, strongest.columns if strongest else (names[0], names[1]))

    def _load_pair(self) -> None:
        tab, scope = self._tab, self._session.scope
        if scope is None or (columns := self._columns(scope)) is None:
            return
        tab.show_columns([(name, column_name(scope, name)) for name in pairable_columns(scope)], *columns)
        if self._found is not None:
            tab.heat_map.show_figure(self._found.figure_marking(*columns), _("No two columns can be compared."))
        self._pair.ask((columns, tab.cells.value), partial(pair_view, scope, *columns, tab.cells.value))

    def _show_all(self, found: Relationships | None) -> None:
        self._found, tab = found, self._tab
        tab.pairs.show_grid(found.grid if found else NO_GRID)
        tab.note.say(found.note if found else "")
        if found is None:
            tab.heat_map.show_figure(None)
            tab.show_columns([], "", "")
        else:
            self._load_pair()

    def _show_pair(self, view: PairView | None) -> None:
        self._view = view
        self._tab.show_pair(view)
        self._views.show(view.exhibit if view else None)

    def _go_to_point(self, position: int) -> None:
        if self._view is not None and self._view.is_scatter:
            self._session.workspace.focus_row(position)


def _class_last(scope: Scope, columns: tuple[str, str]) -> tuple[str, str]:
    """Put the classes second, so that they colour the bars."""
    return (columns[1], columns[0]) if columns[0] == scope.target else columns
