"""The controller of the Explore page's two tabs about text."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from nbgui.controllers.explore.session import ExploreSession
from nbgui.core.explore.scope import Scope
from nbgui.presentation.explore.word_tables import Telling, WordTable, row_words, telling_tables, word_table
from nbgui.presentation.grid import NO_GRID


class WordsController(QObject):
    def __init__(self, session: ExploreSession) -> None:
        super().__init__(session)
        self._session, self._page = session, session.page
        page, words = session.page, session.page.words
        self._told: Telling | None = None
        self._table: WordTable | None = None
        self._word_page = 0
        self._class_words = session.linked(page.telling.words)
        self._telling = session.part(self._show_telling)
        self._counts = session.part(self._show_table)
        self._row = session.part(words.show_row)
        page.telling.column.chosen.connect(self._load)
        page.telling.overview.cell_chosen.connect(self._show_class)
        words.column.chosen.connect(self._start_paging)
        words.search.textChanged.connect(self._start_paging)
        words.commoner.clicked.connect(lambda: self._turn(-1))
        words.rarer.clicked.connect(lambda: self._turn(1))
        words.table.cell_chosen.connect(self._load_row)
        words.table.table.activated.connect(self._go_to_row)
        words.to_row.clicked.connect(self._go_to_row)
        words.row.entered.connect(self._select_row)
        session.on_new_scope(self._offer)
        session.on_showing(page.telling, self._load)
        session.on_showing(words, self._load)

    def _offer(self, scope: Scope) -> None:
        page, names = self._page, [name for name in scope.columns if scope.type(name).has_words]
        for tab in (page.telling, page.words):
            tab.offer_columns(names)
        self._word_page = 0
        page.tabs.offer(page.telling, bool(names and scope.target))
        page.tabs.offer(page.words, bool(names))

    def _start_paging(self) -> None:
        self._word_page = 0
        self._load()

    def _turn(self, pages: int) -> None:
        self._word_page = max(self._word_page + pages, 0)
        self._load()

    def _load(self) -> None:
        telling, words = self._page.telling, self._page.words
        if (scope := self._session.scope_of(telling)) and (name := telling.column.value) in scope.dataset.table.columns:
            self._telling.ask(name, partial(telling_tables, scope, name))
        if (scope := self._session.scope_of(words)) and (name := words.column.value) in scope.dataset.table.columns:
            asked = (words.search.text(), self._word_page)
            self._counts.ask((name, asked), partial(word_table, scope, name, *asked))

    def _show_telling(self, telling: Telling | None) -> None:
        self._told = telling
        self._page.telling.show_overview(telling.overview if telling else NO_GRID)
        self._show_class()

    def _show_class(self) -> None:
        tab, telling = self._page.telling, self._told
        self._class_words.show(telling.by_class[tab.overview.current_row or 0] if telling else None)

    def _show_table(self, table: WordTable | None) -> None:
        self._table, tab = table, self._page.words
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
            self._page.words.table.select(min(int(np.searchsorted(positions, number - 1)), len(positions) - 1))
            self._load_row()

    def _load_row(self) -> None:
        tab, scope = self._page.words, self._session.scope
        if self._table is not None and scope is not None and (row := tab.table.current_row) is not None:
            name, position = tab.column.value, int(self._table.positions[row])
            tab.row.show_value(position + 1)
            self._row.ask((name, position), partial(row_words, scope, name, position))

    def _go_to_row(self) -> None:
        if self._table is not None and (row := self._page.words.table.current_row) is not None:
            self._session.workspace.focus_row(int(self._table.positions[row]))
