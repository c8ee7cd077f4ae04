"""The controller of the Explore page's two tabs about text."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from nbgui.controllers.explore.jobs import Part
from nbgui.controllers.services import Services
from nbgui.core.choices import Kind
from nbgui.models.state import Page, State
from nbgui.presentation.explore.words import Telling, WordTable, row_words, telling_tables, word_table
from nbgui.presentation.grid import NO_GRID
from nbgui.views.pages.explore import ExplorePage


class WordsController(QObject):
    def __init__(self, page: ExplorePage, services: Services) -> None:
        super().__init__(page)
        self._page, self._workspace, words = page, services.workspace, page.words
        self._told: Telling | None = None
        self._table: WordTable | None = None
        self._word_page = 0
        self._telling = Part(page, services, self._show_telling)
        self._counts = Part(page, services, self._show_table)
        self._row = Part(page, services, words.show_row)
        page.tabs.currentChanged.connect(self._load)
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
        services.workspace.watch(lambda state: (state.data, state.settings.tokenizing), self._offer, Page.EXPLORE)

    def _offer(self, state: State) -> None:
        page, schema = self._page, state.dataset.schema if state.dataset else None
        names = [column.name for column in schema.columns if column.kind is Kind.TEXT] if schema else []
        for tab in (page.telling, page.words):
            tab.offer_columns(names)
        page.tabs.offer(page.telling, bool(names and schema and schema.target))
        page.tabs.offer(page.words, bool(names))
        self._start_paging()

    def _start_paging(self) -> None:
        self._word_page = 0
        self._load()

    def _turn(self, pages: int) -> None:
        self._word_page = max(self._word_page + pages, 0)
        self._load()

    def _load(self) -> None:
        page, state = self._page, self._workspace.state
        dataset, tokenizing, tab = state.dataset, state.settings.tokenizing, page.tabs.currentWidget()
        if dataset is None:
            return
        if tab is page.telling and (name := page.telling.column.value) in dataset.table.columns:
            self._telling.ask(name, partial(telling_tables, dataset, name, tokenizing))
        elif tab is page.words and (name := page.words.column.value) in dataset.table.columns:
            asked = (page.words.search.text(), self._word_page)
            self._counts.ask((name, asked), partial(word_table, dataset, name, tokenizing, *asked))

    def _show_telling(self, telling: Telling | None) -> None:
        self._told = telling
        self._page.telling.show_overview(telling.overview if telling else NO_GRID)
        self._show_class()

    def _show_class(self) -> None:
        tab, telling = self._page.telling, self._told
        tab.words.show_grid(telling.by_class[tab.overview.current_row or 0] if telling else NO_GRID)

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
        tab, state = self._page.words, self._workspace.state
        if self._table is not None and state.dataset is not None and (row := tab.table.current_row) is not None:
            name = tab.column.value
            tab.row.show_value(int(self._table.positions[row]) + 1)
            self._row.ask((name, row), partial(row_words, state.dataset, name, state.settings.tokenizing, row))

    def _go_to_row(self) -> None:
        if self._table is not None and (row := self._page.words.table.current_row) is not None:
            self._workspace.focus_row(int(self._table.positions[row]))
