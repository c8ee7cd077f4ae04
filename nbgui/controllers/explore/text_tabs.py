"""The controller of the Explore page's tab about text."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from nbgui.controllers.explore.session import ExploreSession
from nbgui.core.explore.scope import Scope
from nbgui.presentation.explore.conditions import column_name
from nbgui.presentation.explore.word_tables import Telling, WordTable, row_words, telling_tables, word_table
from nbgui.presentation.grid import NO_GRID


class WordsController(QObject):
    def __init__(self, session: ExploreSession) -> None:
        super().__init__(session)
        self._session, self._tab = session, session.page.text
        tab, words = self._tab, self._tab.words
        self._told: Telling | None = None
        self._table: WordTable | None = None
        self._word_page = 0
        self._class_words = session.linked(tab.telling.words)
        self._telling = session.part(self._show_telling)
        self._counts = session.part(self._show_table)
        self._row = session.part(words.show_row)
        tab.view.chosen.connect(self._change_view)
        tab.telling.overview.cell_chosen.connect(self._show_class)
        tab.column.chosen.connect(self._start_paging)
        words.search.textChanged.connect(self._start_paging)
        words.commoner.clicked.connect(lambda: self._turn(-1))
        words.rarer.clicked.connect(lambda: self._turn(1))
        words.table.cell_chosen.connect(self._load_row)
        words.table.table.activated.connect(self._go_to_row)
        words.to_row.clicked.connect(self._go_to_row)
        words.row.entered.connect(self._select_row)
        session.on_new_scope(self._offer)
        session.on_showing(tab, self._load)

    def open(self, name: str) -> None:
        self._tab.column.show_value(name)
        self._tab.show_view(True)
        self._session.page.tabs.setCurrentWidget(self._tab)

    def _offer(self, scope: Scope) -> None:
        columns = [(name, column_name(scope, name)) for name in scope.columns if scope.type(name).has_words]
        self._tab.offer(columns, has_classes=scope.target is not None)
        self._word_page = 0
        self._session.page.tabs.offer(self._tab, bool(columns))

    def _change_view(self) -> None:
        self._session.hide_rows()
        self._load()

    def _start_paging(self) -> None:
        self._word_page = 0
        self._load()

    def _turn(self, pages: int) -> None:
        self._word_page = max(self._word_page + pages, 0)
        self._load()

    def _load(self) -> None:
        scope, name = self._session.scope_of(self._tab), self._tab.column.value
        if scope is None or name not in scope.dataset.table.columns:
            return
        if self._tab.view.value:
            self._telling.ask(name, partial(telling_tables, scope, name))
        else:
            asked = (self._tab.words.search.text(), self._word_page)
            self._counts.ask((name, asked), partial(word_table, scope, name, *asked))

    def _show_telling(self, telling: Telling | None) -> None:
        self._told = telling
        self._tab.telling.show_overview(telling.overview if telling else NO_GRID)
        self._show_class()

    def _show_class(self) -> None:
        tab, telling = self._tab.telling, self._told
        self._class_words.show(telling.by_class[tab.overview.current_row or 0] if telling else None)

    def _show_table(self, table: WordTable | None) -> None:
        self._table, tab = table, self._tab.words
        row = tab.table.current_row or 0
        tab.table.show_grid(table.grid if table else NO_GRID)
        tab.commoner.setEnabled(table is not None and table.has_commoner)
        tab.rarer.setEnabled(table is not None and table.has_rarer)
        if table is not None:
            tab.table.select(row)
            self._load_row()

    def _select_row(self, number: int) -> None:
        """A row that is excluded, or not in the sample, leads to the next one that is there."""
        if self._table is not None and len(positions := self._table.positions):
            self._tab.words.table.select(min(int(np.searchsorted(positions, number - 1)), len(positions) - 1))
            self._load_row()

    def _load_row(self) -> None:
        tab, scope = self._tab.words, self._session.scope
        if self._table is not None and scope is not None and (row := tab.table.current_row) is not None:
            name, position = self._tab.column.value, int(self._table.positions[row])
            tab.row.show_value(position + 1)
            self._row.ask((name, position), partial(row_words, scope, name, position))

    def _go_to_row(self) -> None:
        if self._table is not None and (row := self._tab.words.table.current_row) is not None:
            self._session.workspace.focus_row(int(self._table.positions[row]))
