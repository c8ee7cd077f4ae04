"""The controller of the Data page's list of sources."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from nbgui.controllers.joining import JoinController
from nbgui.controllers.services import Services
from nbgui.core.contract.choices import Source, TableSource
from nbgui.core.io.combining.parts import Held
from nbgui.core.io.combining.table import read_table
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.io.open import SourceDataset
from nbgui.core.project.editing import source_list
from nbgui.core.runtime.progress import Progress
from nbgui.models.state import Lane, Page, State
from nbgui.presentation.data.source_tables import sources_grid
from nbgui.presentation.language import _
from nbgui.views.dialogs import TABLES
from nbgui.views.pages.data.page import DataPage
from nbgui.views.widgets.basics import Button, literal

_MOST_SHEETS_OFFERED = 30


class SourcesController(QObject):
    def __init__(self, page: DataPage, services: Services, joining: JoinController) -> None:
        super().__init__(page)
        self._page, self._tab, self._services, self._joining = page, page.sources, services, joining
        self._shown: RawTable | None = None
        tab = page.sources
        for buttons in (tab.add, page.add_source):
            buttons.stack.clicked.connect(self.stack_files)
            buttons.join.clicked.connect(self.join_file)
        tab.reading.clicked.connect(self._change_options)
        tab.replace.clicked.connect(self._replace)
        tab.remove.clicked.connect(lambda: self._change(self._tab.sources.current_row, None))
        tab.refresh.clicked.connect(lambda: services.opening.refresh())
        tab.pair.clicked.connect(self._pair)
        tab.sources.selection_changed.connect(self._enable)
        services.workspace.watch(lambda state: (state.dataset, Lane.DATA in state.busy), self._show, Page.DATA)

    def stack_files(self) -> None:
        paths = self._services.dialogs.files_to_open(_("The files whose rows to add"), TABLES)
        if paths and (dataset := self._dataset) is not None:
            sources = source_list.in_time_order([Source(str(path.absolute())) for path in paths])
            self._stack(*(source_list.entry_for(source, dataset.source) for source in sources))

    def join_file(self) -> None:
        path = self._services.dialogs.file_to_open(_("The file whose columns to join"), TABLES)
        if path and (dataset := self._dataset) is not None:
            self._join(source_list.entry_for(Source(str(path.absolute())), dataset.source))

    @property
    def _dataset(self) -> SourceDataset | None:
        return self._services.workspace.state.dataset

    def _stack(self, *entries: TableSource) -> None:
        self._services.workspace.show_page(Page.DATA)
        self._services.data.add_sources(entries, then=self._show_tab)

    def _join(self, entry: TableSource) -> None:
        if (dataset := self._dataset) is not None:
            self._joining.ask(lambda _progress: dataset.raw, dataset.source, entry, self._stack)

    def _show_tab(self) -> None:
        self._show(self._services.workspace.state)
        self._page.tabs.setCurrentWidget(self._tab)

    def _show(self, state: State) -> None:
        dataset, page = state.dataset, self._page
        if dataset is not None and dataset.raw is not self._shown:
            sources, sheets = source_list.sources_of(dataset), source_list.unused_sheets(dataset)
            page.show_sources(bool(dataset.choices.reading.sources) or len(sources) > 1)
            self._tab.sources.show_grid(sources_grid(sources, dataset.raw.parts, dataset.source))
            self._tab.pair.setVisible(len(dataset.raw.declared.in_some_files) > 1)
            for buttons in (self._tab.add, page.add_source):
                self._offer_sheets(buttons.stack, sheets, self._stack, self.stack_files)
                self._offer_sheets(buttons.join, sheets, self._join, self.join_file)
        self._shown = dataset.raw if dataset else None
        self._enable()

    def _offer_sheets(
        self, button: Button, sheets: list[TableSource], add: Callable[[TableSource], None], ask: Callable[[], None]
    ) -> None:
        """Give a button a menu of the sheets that are not in the table yet, if there are any."""
        menu = button.findChild(QMenu) or QMenu(button)
        menu.clear()
        for entry in sheets[:_MOST_SHEETS_OFFERED]:
            menu.addAction(literal(entry.reading.sheet or ""), partial(add, entry))
        menu.addSeparator()
        menu.addAction(_("Another file…"), ask)
        button.setMenu(menu if sheets else None)  # type: ignore[arg-type]

    def _enable(self) -> None:
        tab, dataset, index = self._tab, self._dataset, self._tab.sources.current_row
        sources = () if dataset is None else source_list.sources_of(dataset)
        why_not = "" if index is not None and index < len(sources) else _("Select a file first.")
        if self._services.data.is_reading:
            why_not = _("Wait for the running job.")
        is_needed = all(entry.join for place, entry in enumerate(sources) if place != index)
        tab.reading.allow(why_not)
        tab.replace.allow(why_not)
        tab.remove.allow(why_not or (_("The table's rows come from this file.") if is_needed else ""))

    def _change(self, index: int | None, entry: TableSource | None) -> None:
        if index is not None:
            self._services.data.change_source(index, entry)

    def _change_options(self) -> None:
        dataset, index = self._dataset, self._tab.sources.current_row
        if dataset is None or index is None:
            return
        entry = source_list.sources_of(dataset)[index]
        if entry.join is not None:
            self._join_again(dataset, index, entry)
            return
        part = next((part for part in dataset.raw.parts if part.entry == entry), None)
        found, sheets = (part.raw.layout, part.raw.sheets) if part else (entry.reading, ())
        if (reading := self._services.dialogs.reading(entry.reading, found, sheets)) is not None:
            self._change(index, replace(entry, reading=reading))

    def _replace(self) -> None:
        dataset, index = self._dataset, self._tab.sources.current_row
        path = self._services.dialogs.file_to_open(_("The file to use in its place"), TABLES)
        if dataset is None or index is None or path is None:
            return
        old = source_list.sources_of(dataset)[index]
        entry = TableSource(Source(str(path.absolute())), join=old.join)
        if old.join is None:
            self._change(index, entry)
        else:
            self._join_again(dataset, index, entry)

    def _join_again(self, dataset: SourceDataset, index: int, entry: TableSource) -> None:
        """Show how an entry would join the table as that is without the source in its place."""
        reading = dataset.choices.reading.with_sources(source_list.sources_of(dataset)[:index])

        def table_before(progress: Progress) -> RawTable:
            return read_table(dataset.source, reading, progress, held=Held(dataset.raw.parts, reading.sources))

        self._joining.ask(table_before, dataset.source, entry, partial(self._change, index))

    def _pair(self) -> None:
        if (dataset := self._dataset) is None:
            return
        names = [name for name in dataset.raw.names if name in dataset.raw.declared.in_some_files]
        if (pair := self._services.dialogs.column_pair(names)) is not None and pair[0] != pair[1]:
            reading = dataset.choices.reading
            self._services.data.read_as(replace(reading, paired_columns=(*reading.paired_columns, pair)))
