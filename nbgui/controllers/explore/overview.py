"""The controllers of the Explore page's overview and segments."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, QObject

from nbgui.controllers.explore.session import ExploreSession
from nbgui.core.explore.scope import Scope
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.explore.by_class import by_class_exhibit
from nbgui.presentation.explore.exhibits import Exhibit
from nbgui.presentation.explore.findings import findings
from nbgui.presentation.explore.overview import blanks_exhibit, overview_grid
from nbgui.presentation.explore.segments import segments_exhibit
from nbgui.views.pages.explore.overview import SummaryKind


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
        session.on_new_scope(lambda scope: tab.offer_classes(scope.target is not None))
        session.on_showing(tab, self._load)

    def open_blanks(self) -> None:
        self._tab.summary.show_value(SummaryKind.BLANKS)
        self._change_summary()

    def _change_summary(self) -> None:
        self._session.hide_rows()
        self._load()

    def _load(self) -> None:
        if scope := self._session.scope_of(self._tab):
            self._table.ask(self._tab.summary.value, partial(_summarise, scope, self._tab.summary.value))
            self._findings.ask((), partial(findings, scope))

    def _show(self, result: tuple[SummaryKind, Exhibit] | None) -> None:
        self._shown, exhibit = result or (None, None)
        self._views.show(exhibit)

    def _open_line(self, index: QModelIndex) -> None:
        if self._shown is SummaryKind.COLUMNS:
            table = self._tab.table
            self._open_column(table.grid.fields[0].text(int(table.model.rows[index.row()])))


class SegmentsController(QObject):
    def __init__(self, session: ExploreSession) -> None:
        super().__init__(session)
        self._session, self._tab = session, session.page.segments
        self._views = session.linked(self._tab.table)
        self._segments = session.part(self._show)
        session.on_showing(self._tab, self._load)

    def _load(self) -> None:
        if scope := self._session.scope_of(self._tab):
            self._segments.ask((), partial(segments_exhibit, scope))

    def _show(self, exhibit: Exhibit | None) -> None:
        self._views.show(exhibit)
        self._tab.show_excuse(exhibit.excuse if exhibit else "")


def _summarise(scope: Scope, summary: SummaryKind, progress: Progress) -> tuple[SummaryKind, Exhibit]:
    if summary is SummaryKind.BLANKS:
        return summary, blanks_exhibit(scope, progress)
    if summary is SummaryKind.BY_CLASS and scope.compares_classes:
        return summary, by_class_exhibit(scope, progress)
    return SummaryKind.COLUMNS, Exhibit(overview_grid(scope, progress))
