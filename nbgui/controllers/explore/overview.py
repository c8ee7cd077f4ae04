"""The controller of the Explore page's overview."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QModelIndex, QObject

from nbgui.controllers.explore.session import ExploreSession
from nbgui.core.explore.by_class import comparable_columns
from nbgui.core.explore.scope import Scope
from nbgui.core.runtime.progress import Progress
from nbgui.models.state import Page
from nbgui.presentation.explore.by_class import as_exhibit, by_class_table
from nbgui.presentation.explore.conditions import column_name
from nbgui.presentation.explore.exhibits import Exhibit
from nbgui.presentation.explore.findings import findings
from nbgui.presentation.explore.overview import blanks_exhibit, overview_grid
from nbgui.presentation.explore.segments import segments_exhibit
from nbgui.presentation.grid import Grid
from nbgui.presentation.short_names import full_texts, name_key
from nbgui.views.pages.explore.overview import SummaryKind


@dataclass(frozen=True)
class _Summary:
    kind: SummaryKind
    exhibit: Exhibit
    columns: frozenset[str] = frozenset()
    """Those in a summary by class."""


class OverviewController(QObject):
    def __init__(self, session: ExploreSession, open_column: Callable[[str], None]) -> None:
        super().__init__(session)
        self._session, self._open_column = session, open_column
        self._tab = tab = session.page.overview
        self._views = session.linked(tab.table)
        self._shown: SummaryKind | None = None
        self._findings, self._table = session.part(tab.show_findings), session.part(self._show)
        tab.summary.chosen.connect(self._change_summary)
        tab.table.table.activated.connect(self._open_line)
        tab.ticks.chosen.connect(session.workspace.choose_summary_columns)
        session.workspace.watch(lambda state: (state.summary_columns,), lambda _state: self._load(), Page.EXPLORE)
        session.on_new_scope(self._offer)
        session.on_showing(tab, self._load)

    def open(self, kind: SummaryKind) -> None:
        self._tab.summary.show_value(kind)
        self._change_summary()

    def _offer(self, scope: Scope) -> None:
        has_short_names = bool(full_texts(scope.dataset.schema))
        self._tab.offer_summaries(has_classes=scope.target is not None, has_short_names=has_short_names)

    def _change_summary(self) -> None:
        self._session.hide_rows()
        self._load()

    def _load(self) -> None:
        if scope := self._session.scope_of(self._tab):
            asked = (self._tab.summary.value, self._session.workspace.state.summary_columns)
            self._tab.offer_columns(self._tab.summary.value is SummaryKind.BY_CLASS)
            self._table.ask(asked, partial(_summarise, scope, *asked))
            self._findings.ask((), partial(findings, scope))

    def _show(self, summary: _Summary | None) -> None:
        self._shown = summary.kind if summary else None
        self._views.show(summary.exhibit if summary else None)
        if summary and summary.kind is SummaryKind.BY_CLASS and (scope := self._session.scope):
            chosen = self._session.workspace.state.summary_columns
            offered = [(name, column_name(scope, name)) for name in comparable_columns(scope)]
            self._tab.ticks.show_columns(offered, summary.columns if chosen is None else set(chosen))

    def _open_line(self, index: QModelIndex) -> None:
        if self._shown is SummaryKind.COLUMNS:
            table = self._tab.table
            self._open_column(table.grid.fields[0].text(int(table.model.rows[index.row()])))


def _summarise(scope: Scope, kind: SummaryKind, columns: tuple[str, ...] | None, progress: Progress) -> _Summary:
    if kind is SummaryKind.BLANKS:
        return _Summary(kind, blanks_exhibit(scope, progress))
    if kind is SummaryKind.SEGMENTS:
        found = segments_exhibit(scope, progress)
        return _Summary(kind, Exhibit(Grid(found.excuse, [])) if found.excuse else found)
    if kind is SummaryKind.KEY:
        return _Summary(kind, Exhibit(name_key(scope.dataset.schema)))
    if kind is SummaryKind.BY_CLASS and scope.compares_classes:
        table = by_class_table(scope, progress, columns=columns)
        return _Summary(kind, as_exhibit(table), frozenset(column.name for column in table.columns))
    return _Summary(SummaryKind.COLUMNS, Exhibit(overview_grid(scope, progress)))
