"""The controller of the Data page: its table, its notices and the reading options."""

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QObject

from nbgui.controllers.data.column_form import ColumnFormController, listed_cells
from nbgui.controllers.data.editing import EditingController, positions_of
from nbgui.controllers.services import Services
from nbgui.core.contract.choices import DEFAULT_MISSING_MARKERS
from nbgui.core.contract.messages import Notice
from nbgui.core.contract.references import RowFilter
from nbgui.core.io.open import SourceDataset
from nbgui.core.runtime.progress import Progress
from nbgui.models.state import Lane, Page, State
from nbgui.presentation.data.data_tables import class_names_of, columns_grid, data_grid, edit_summary, export_cleaned
from nbgui.presentation.data.pending import with_pending_edits
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.presentation.language import _
from nbgui.views.dialogs import CSV, EXCEL
from nbgui.views.pages.data.page import DataPage
from nbgui.views.widgets.basics import allow

MOST_EDITED_ROWS = 100_000


class DataController(QObject):
    def __init__(self, page: DataPage, services: Services) -> None:
        super().__init__(page)
        self._page, self._services = page, services
        self._shown: SourceDataset | None = None
        self._shown_grid = NO_GRID
        """That of `_shown`, without any pending edits."""
        self.editing = EditingController(page, services, lambda: self._shown)
        self._column_form = ColumnFormController(page, services, lambda: self._shown)
        data, workspace = services.data, services.workspace
        page.notices.fix_chosen.connect(data.apply_fix)
        page.undo.clicked.connect(data.undo)
        page.redo.clicked.connect(data.redo)
        page.exclude.clicked.connect(lambda: self._exclude(True))
        page.include.clicked.connect(lambda: self._exclude(False))
        page.relabel.chosen.connect(self._relabel)
        page.export.clicked.connect(self.export)
        page.target.chosen.connect(data.predict)
        page.reading.changed.connect(data.read_as)
        page.markers.editingFinished.connect(self._change_markers)
        page.rows.selection_changed.connect(self._enable_edits)
        page.rows.search.textChanged.connect(self._filter)
        page.rows.scope.chosen.connect(self._filter)
        workspace.watch(
            lambda state: (state.dataset, state.preview, state.opening, state.model is None, Lane.DATA in state.busy),
            self._load,
            Page.DATA,
        )
        workspace.watch(lambda state: (state.pending_choices,), self._show_pending, Page.DATA)
        workspace.watch(lambda state: (state.data_notices, state.preview), self._show_notices, Page.DATA)
        workspace.watch(
            lambda state: (state.dataset, state.undo, Lane.DATA in state.busy), self._show_choices, Page.DATA
        )
        workspace.watch(lambda state: (state.focused_row,), self._show_focused_row, Page.DATA)
        workspace.watch(lambda state: (state.row_filter,), self._show_filter, Page.DATA)

    def export(self) -> None:
        if (dataset := self._services.workspace.state.dataset) is not None:
            path = self._services.exports.ask_path(_("Export the cleaned data"), _("cleaned"), [CSV, EXCEL])
            self._services.exports.write(path, lambda path, progress: export_cleaned(dataset, path, progress))

    def _show_notices(self, state: State) -> None:
        self._page.notices.show_notices(() if state.preview else state.notices)

    def _load(self, state: State) -> None:
        dataset, lane = state.preview or state.dataset, "data page"
        if dataset is None:
            self._shown, self._shown_grid = None, NO_GRID
            self._services.runner.cancel(lane)
            self._page.ask_for_data(has_model=state.model is not None)
            for view in (self._page.rows, self._page.columns):
                view.show_grid(NO_GRID)
            return

        if Lane.DATA in state.busy and not state.preview and self._shown is not None:
            self._services.runner.cancel(lane)  # its result would hide an edit that is already on screen
            return

        def work(_progress: Progress) -> tuple[Grid, Grid, list[str]]:
            return data_grid(dataset), columns_grid(dataset), class_names_of(dataset)

        self._services.runner.start(lane, work, lambda parts: self._show(dataset, *parts))

    def _show(self, dataset: SourceDataset, rows: Grid, columns: Grid, classes: list[str]) -> None:
        page, before, state = self._page, self._shown, self._services.workspace.state
        self._shown, self._shown_grid = dataset, rows
        readings = dataset.schema.columns if dataset is state.dataset else ()
        page.rows.model.editable = frozenset(field for field, one in enumerate(readings, 1) if one.derivation is None)
        same_rows = before is not None and _rows_of(before) == _rows_of(dataset)
        if not same_rows:
            page.rows.search.clear()
        page.show_content()
        page.rows.show_grid(rows, same_rows=same_rows)
        page.columns.show_grid(columns, same_rows=same_rows)
        self._show_filter(self._services.workspace.state)
        if page.wants_last_column:
            page.wants_last_column = False
            page.rows.select(page.rows.current_row or 0, len(rows.fields) - 1)
        page.relabel.offer_names(classes)
        page.relabel.show_value(None)
        self._show_choices(self._services.workspace.state)
        self._show_focused_row(self._services.workspace.state)

    def _show_pending(self, state: State) -> None:
        """Show edits to cells and rows before they are applied. Rows keep their places, and added ones come last."""
        shown, choices, view = self._shown, state.pending_choices, self._page.rows
        if shown is None or choices is None or state.dataset is None or shown.raw is not state.dataset.raw:
            return
        if choices.column_names(shown.raw.names) != list(shown.table.columns):
            return
        grid, rows = with_pending_edits(self._shown_grid, shown, choices), view.model.rows
        if grid.size == view.grid.size:
            view.model.show(grid, rows)
            return
        view.model.show(grid, np.append(rows[rows < grid.size], np.arange(view.grid.size, grid.size)))
        view.arrange_requested.emit(view)

    def _show_choices(self, state: State) -> None:
        """Show the choices in force. This also resets the controls after a failed or cancelled change."""
        page, dataset = self._page, state.dataset
        page.undo.setEnabled(bool(state.undo))
        page.redo.setEnabled(bool(state.redo))
        self._enable_edits()
        if dataset is None or Lane.DATA in state.busy:
            return
        choices = dataset.choices
        page.target.offer_names(dataset.table.columns)
        page.target.show_value(dataset.schema.target)
        page.reading.show_options(choices.reading, dataset.layout, dataset.sheets)
        page.markers.setText(
            ", ".join(DEFAULT_MISSING_MARKERS if choices.missing_markers is None else choices.missing_markers)
        )
        page.markers.setCursorPosition(0)
        page.edits.setText(edit_summary(choices))
        self._column_form.show()

    def _show_focused_row(self, state: State) -> None:
        if state.focused_row is not None and self._shown is not None and self._shown is state.dataset:
            self._page.rows.select(int(np.searchsorted(self._shown.table.positions, state.focused_row)))
            self._page.rows.table.setFocus()
            self._services.workspace.clear_focused_row()

    @property
    def _searchable(self) -> list[str]:
        """The fields on show, as a filter names them."""
        return ["", *(field.full_heading for field in self._page.rows.grid.fields[1:])]

    def _filter(self) -> None:
        query = self._page.rows.query
        column = None if query.scope is None else self._searchable[query.scope]
        self._services.workspace.filter_rows(RowFilter(query.search, column))

    def _show_filter(self, state: State) -> None:
        """Follow a filter that another page has cleared, or whose column or value has another name or place."""
        if self._shown is not state.dataset:
            return
        rows, wanted, names = self._page.rows, state.row_filter, self._searchable
        scope = names.index(wanted.column) if wanted.column in names else None
        if scope != rows.query.scope:
            rows.scope.show_value(scope)
            rows.arrange_requested.emit(rows)
        if wanted.search != rows.query.search:
            rows.search.setText(wanted.search)
        self._filter()

    def _enable_edits(self) -> None:
        page, dataset = self._page, self._services.workspace.state.dataset
        why_not = "" if page.rows.has_selection and dataset is not None else _("Select rows in the table first.")
        page.exclude.allow(why_not)
        page.include.allow(why_not)
        page.include.setVisible(dataset is not None and bool(dataset.choices.excluded_rows))
        allow(page.relabel, why_not or ("" if page.relabel.count() else _("Choose the column to predict first.")))

    def _selected_positions(self) -> list[int]:
        dataset, rows = self._services.workspace.state.dataset, self._page.rows.selection()[0]
        if dataset is None or self._shown is None or self._shown.raw is not dataset.raw:
            return []
        if len(rows) > MOST_EDITED_ROWS:
            self._services.workspace.report(Notice("too_many_to_edit", {"limit": MOST_EDITED_ROWS}))
            return []
        return positions_of(self._shown, rows)

    def _exclude(self, excluded: bool) -> None:
        if positions := self._selected_positions():
            self._services.data.exclude(positions, excluded=excluded)

    def _relabel(self, label: str) -> None:
        self._page.relabel.show_value(None)
        if positions := self._selected_positions():
            self._services.data.label(dict.fromkeys(positions, label))

    def _change_markers(self) -> None:
        if self._page.markers.isModified():
            self._page.markers.setModified(False)
            markers = listed_cells(self._page.markers.text())
            self._services.data.revise(replace(self._services.data.choices, missing_markers=markers))


def _rows_of(dataset: SourceDataset) -> object:
    """Return what is equal for two datasets that have the same rows of the same files."""
    return dataset.source, dataset.layout, dataset.raw.declared.files
