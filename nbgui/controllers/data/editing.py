"""The controller of editing on the Data page: cells, rows, columns and their values."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from nbgui.controllers.services import Services
from nbgui.core.contract.choices import NEW_TABLE
from nbgui.core.contract.edits import Operation
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data.table import Column, ColumnReading
from nbgui.core.io.open import SourceDataset
from nbgui.core.project.editing import pasting
from nbgui.core.project.editing.operations import settle_disputes
from nbgui.core.runtime.arrays import Ints, count_codes
from nbgui.models.state import Page, State
from nbgui.presentation.data.edit_tables import unplaced_grid
from nbgui.presentation.language import _
from nbgui.views.edit_forms import NamedValue
from nbgui.views.pages.data.editing import allow_action
from nbgui.views.pages.data.page import DataPage

_MOST_VALUES_NAMED = 2000


class EditingController(QObject):
    def __init__(self, page: DataPage, services: Services, shown: Callable[[], SourceDataset | None]) -> None:
        """`shown` gives the dataset that is on screen, which may be an edit behind the workspace's."""
        super().__init__(page)
        self._page, self._services, self._data, self._shown = page, services, services.data, shown
        menu = page.edit_menu
        page.rows.model.cell_edited.connect(self._edit_cell)
        page.rows.cell_chosen.connect(self._follow_cell)
        page.columns.selection_changed.connect(self._enable)
        menu.edit_cell.triggered.connect(page.rows.edit_current_cell)
        menu.add_row.triggered.connect(self._add_row)
        menu.paste_rows.triggered.connect(lambda: self.paste(QGuiApplication.clipboard().text(), as_new_rows=True))
        menu.add_column.triggered.connect(self._add_column)
        menu.derive_column.triggered.connect(self._derive_column)
        menu.rename_column.triggered.connect(self._rename_column)
        menu.name_values.triggered.connect(self._name_values)
        menu.remove_column.triggered.connect(self._remove_column)
        menu.transpose.triggered.connect(self._data.transpose)
        page.rename.clicked.connect(menu.rename_column.trigger)
        page.values.clicked.connect(menu.name_values.trigger)
        page.unplaced.place.clicked.connect(self._data.place_by_position)
        page.unplaced.use_edits.clicked.connect(lambda: self._settle_disputes(use_edits=True))
        page.unplaced.use_source.clicked.connect(lambda: self._settle_disputes(use_edits=False))
        page.unplaced.discard.clicked.connect(self._discard_unplaced)
        watch = services.workspace.watch
        watch(lambda state: (state.opening,), self._show_new_source, Page.DATA)
        watch(lambda state: (state.dataset,), self._enable, Page.DATA)
        watch(lambda state: (state.dataset and state.dataset.choices.unplaced,), self._show_unplaced, Page.DATA)

    def paste(self, text: str, *, as_new_rows: bool = False) -> bool:
        """Add rows that come under the table's headings, or fill cells from the current one. Return whether taken."""
        dataset, view, workspace = self._shown(), self._page.rows, self._services.workspace
        if dataset is None:
            return False
        if not text.strip():
            workspace.report(Notice("clipboard_empty"))
            return True
        names, current = list(dataset.table.columns), view.table.currentIndex()
        try:
            rows = pasting.split_cells(text)
            if (by_heading := pasting.columns_by_heading(rows, names)) is not None:
                self._add_rows(by_heading)
            elif as_new_rows:
                self._add_rows(pasting.columns_in_order(rows, names))
            elif current.isValid() and view.has_selection:
                positions = positions_of(dataset, view.model.rows[current.row() : current.row() + len(rows)])
                row_count = dataset.raw.row_count + self._data.choices.added_rows
                edits, added = pasting.block_edits(rows, names[max(current.column() - 1, 0) :], positions, row_count)
                self._data.edit_cells(edits, added_rows=added)
            else:
                return False
        except Refusal as refusal:
            workspace.report(refusal.notice)
        return True

    @property
    def _dataset(self) -> SourceDataset | None:
        return self._services.workspace.state.dataset

    @property
    def _column(self) -> Column | None:
        """The current one in the list of columns, which follows the current cell."""
        columns = list(self._dataset.table.columns.values()) if self._dataset else []
        index = self._page.columns.current_row
        return columns[index] if index is not None and index < len(columns) else None

    def _show_new_source(self, _state: State) -> None:
        self._page.tabs.setCurrentIndex(0)

    def _follow_cell(self, _row: int, field: int) -> None:
        if field and self._page.columns.current_row != field - 1:
            self._page.columns.select(field - 1)

    def _enable(self, _state: object = None) -> None:
        page, menu, dataset, column = self._page, self._page.edit_menu, self._dataset, self._column
        if dataset is None:
            return
        no_column = "" if column else _("Click a column first.")
        is_category = column is not None and column.type.has_labels and not column.reading.option_separator
        no_values = no_column or ("" if is_category else _("Only a category has values to name."))
        is_added = column is not None and any(one.name == column.reading.name for one in dataset.choices.added_columns)
        no_removal = (
            "" if is_added and len(dataset.table.columns) > 1 else _("A file's own column can only be left out.")
        )
        is_turnable = dataset.source != NEW_TABLE and not dataset.is_sample and len(dataset.raw.parts) == 1
        is_turnable = is_turnable and not dataset.choices.reading.sources
        allow_action(menu.rename_column, no_column)
        allow_action(menu.name_values, no_values)
        allow_action(menu.remove_column, no_column or no_removal)
        allow_action(
            menu.derive_column, "" if _operands_in(dataset) else _("It needs two numbers, two dates or a text.")
        )
        allow_action(menu.transpose, "" if is_turnable else _("Only a pasted table or a small file can be turned."))
        page.show_as_typed_table(dataset.source == NEW_TABLE)
        page.rename.allow(no_column)
        page.values.allow(no_values)

    def _edit_cell(self, row: int, field: int, text: str) -> None:
        if (dataset := self._shown()) is not None:
            name, position = dataset.schema.columns[field - 1].name, positions_of(dataset, np.array([row]))[0]
            self._data.edit_cells({name: {position: text}})

    def _add_row(self) -> None:
        if self._dataset is not None:
            self._add_rows({name: [""] for name in self._dataset.table.columns})

    def _add_rows(self, cells: dict[str, list[str]]) -> None:
        """Add rows and go to the first of them. The search is cleared, since it could hide them."""
        view = self._page.rows
        size = view.grid.size
        self._data.add_rows(cells)
        if view.grid.size > size:
            view.search.clear()
            view.select(size, 1)
            view.table.setFocus()

    def _add_column(self) -> None:
        name = self._services.dialogs.typed_line(_("Add a column"), _("The name of the new, empty column"))
        if name is not None:
            self._data.add_column(name, then=self._page.show_last_column)

    def _derive_column(self) -> None:
        if self._dataset is not None and (added := self._services.dialogs.derived_column(_operands_in(self._dataset))):
            self._data.add_column(added.name, added.derivation, then=self._page.show_last_column)

    def _rename_column(self) -> None:
        if (column := self._column) is None:
            return
        old = column.reading.name
        advice = _("Files to classify may use either the old name or the new one.")
        if (new := self._services.dialogs.typed_line(_("Rename the column"), advice, old)) is not None:
            self._data.rename_column(old, new)

    def _name_values(self) -> None:
        if (column := self._column) is None:
            return
        name = column.reading.name
        typed = Counter(self._data.choices.edited_cells.get(name, {}).values())
        if len(column.categories.labels) > _MOST_VALUES_NAMED:
            self._services.workspace.report(
                Notice("too_many_values_to_name", {"column": name, "limit": _MOST_VALUES_NAMED})
            )
        elif (names := self._services.dialogs.value_names(name, _named_values(column, typed))) is not None:
            self._data.name_values(name, names)

    def _remove_column(self) -> None:
        if (column := self._column) is not None:
            self._data.remove_column(column.reading.name)

    def _show_unplaced(self, state: State) -> None:
        page, edits = self._page, state.dataset.choices.unplaced if state.dataset else ()
        page.tabs.offer(page.unplaced, bool(edits))
        page.unplaced.offer_choice(any(edit.source_cells for edit in edits))
        self._services.runner.start(
            "unplaced edits", lambda _progress: unplaced_grid(edits), page.unplaced.edits.show_grid
        )

    def _settle_disputes(self, *, use_edits: bool) -> None:
        view, edits = self._page.unplaced.edits, self._data.choices.unplaced
        chosen = set(view.selection()[0].tolist()) if view.has_selection else range(len(edits))
        self._data.edit(lambda choices: settle_disputes(choices, chosen, use_edits=use_edits))

    def _discard_unplaced(self) -> None:
        if self._services.dialogs.confirm(_("Discard the edits that are set aside?"), _("Undo brings them back.")):
            self._data.discard_unplaced()


def positions_of(dataset: SourceDataset, rows: Ints) -> list[int]:
    """Find the source positions of the grid's rows, which may end in added rows that `dataset` lacks as yet."""
    held = dataset.table.positions
    positions = np.where(rows < len(held), held[np.minimum(rows, len(held) - 1)], dataset.row_count + rows - len(held))
    return list(positions.tolist())


def _operands_in(dataset: SourceDataset) -> dict[Operation, list[str]]:
    """List the columns that each operation can take, for those operations that have enough."""

    def names(fits: Callable[[ColumnReading], bool]) -> list[str]:
        return [one.name for one in dataset.schema.columns if one.name != dataset.schema.target and fits(one)]

    numbers = names(lambda one: one.type.is_evidence and (one.is_numeric or bool(one.range_edges)))
    operands = dict.fromkeys(Operation, numbers) | {
        Operation.DAYS_BETWEEN: names(lambda one: one.type.is_time),
        Operation.LENGTH: names(lambda one: one.type.has_words),
    }
    return {operation: columns for operation, columns in operands.items() if len(columns) >= operation.operand_count}


def _named_values(column: Column, typed: Counter[str]) -> list[NamedValue]:
    """List a category's values in their present order. A new name that is only in `typed` cells is not one."""
    reading, categories = column.reading, column.categories_as_read()
    labels, names = categories.labels.to_pylist(), dict(reading.renamed_values)
    sizes = count_codes(categories.codes, len(labels)).tolist()
    held = {
        label: size
        for label, size in zip(labels, sizes, strict=True)
        if size > typed[label] or label not in names.values()
    }
    values = [
        NamedValue(value, names.get(value, value), rows) for value, rows in (dict.fromkeys(names, 0) | held).items()
    ]
    ranks = {name: rank for rank, name in enumerate(reading.in_order(reading.rename([*labels, *names])))}
    return sorted(values, key=lambda value: ranks[value.name])
