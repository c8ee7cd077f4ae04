"""Shows edits on the data grid at once, while their columns are still being read on the worker."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace

import numpy as np
import pyarrow as pa

from nbgui.core.contract.choices import DataChoices
from nbgui.core.data.cells.patching import patch_cells
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.positions import rows_at
from nbgui.core.data.table import Column
from nbgui.core.io.open import SourceDataset
from nbgui.core.runtime.arrays import Ints
from nbgui.presentation.grid import Field, Grid


@dataclass(frozen=True)
class _Change:
    """How one column differs from what is shown. Cells are looked up one by one, so its size does not matter."""

    shown: Field
    column: Column
    unedited: Cells | None
    """The source's cells; None for an added column."""
    positions: Ints
    old_edits: Mapping[int, str]
    new_edits: Mapping[int, str]

    def cell(self, row: int) -> str | None:
        """Return the row's new cell, or None if it is as shown."""
        position = int(self.positions[row])
        cell = self.new_edits.get(position)
        if cell == self.old_edits.get(position) and row < len(self.shown.values):
            return None
        if cell is None:
            cell = self.unedited.strings[row].as_py() if self.unedited and row < len(self.unedited) else ""
        return self.column.reading.rename([cell])[0]

    def tint(self, row: int) -> tuple[None, float] | None:
        return (None, 0.5) if int(self.positions[row]) in self.new_edits else None

    def swatch(self, row: int) -> int | None:
        return self.shown.swatch(row) if self.shown.swatch and self.cell(row) is None else None


@dataclass(frozen=True, kw_only=True)
class _PendingField(Field):
    change: _Change

    def text(self, row: int) -> str:
        cell = self.change.cell(row)
        return super().text(row) if cell is None else cell

    def keys(self) -> pa.Array | pa.ChunkedArray:
        """Sort as before, with added rows last. The new cells have not been read as values yet."""
        keys = self.change.shown.keys()
        return _resized(keys, len(self.values), pa.scalar(None, keys.type))

    def arrow(self) -> pa.Array | pa.ChunkedArray:
        """Apply the change to every cell, for copying or exporting on the worker."""
        change = self.change
        edited = rows_at(change.positions, {*change.old_edits, *change.new_edits})
        cells = {row: change.cell(row) for row in edited.tolist()}
        changed = {row: cell for row, cell in cells.items() if cell is not None}
        return patch_cells(Cells(self.values), np.arange(len(self.values)), changed).strings


def with_pending_edits(grid: Grid, dataset: SourceDataset, choices: DataChoices) -> Grid:
    """Return the dataset's grid with the cells, added rows and excluded rows of later `choices`.

    The choices must have the dataset's columns. The time taken does not grow with the number of edited cells.
    """
    raw, old = dataset.raw, dataset.choices
    numbers, *shown = grid.fields
    positions = dataset.table.positions
    if choices.added_rows != old.added_rows:
        positions = np.append(raw.positions, raw.row_count + np.arange(choices.added_rows))
        numbers = replace(numbers, values=positions + 1)
    pending = [numbers]
    for index, (field, (name, column)) in enumerate(zip(shown, dataset.table.columns.items(), strict=True)):
        old_edits, new_edits = old.edited_cells.get(name), choices.edited_cells.get(name)
        if old_edits is not new_edits or len(positions) != grid.size:
            unedited = raw.columns[index] if index < len(raw.columns) else None
            field = _pending_field(_Change(field, column, unedited, positions, old_edits or {}, new_edits or {}))
        pending.append(field)
    if choices.excluded_rows is not old.excluded_rows:
        grid = replace(grid, struck=frozenset(rows_at(positions, choices.excluded_rows).tolist()))
    return replace(grid, fields=pending)


def _pending_field(change: _Change) -> Field:
    shown = change.shown
    assert not isinstance(shown.values, np.ndarray)
    kept = {one.name: getattr(shown, one.name) for one in fields(Field)}
    values = _resized(shown.values, len(change.positions), pa.scalar(""))
    swatch = change.swatch if shown.swatch else None
    return replace(_PendingField(**kept, change=change), values=values, tint=change.tint, swatch=swatch)


def _resized(values: pa.Array | pa.ChunkedArray, size: int, filler: pa.Scalar) -> pa.ChunkedArray:
    """Cut or lengthen an array without copying it."""
    chunks = values.chunks if isinstance(values, pa.ChunkedArray) else [values]
    added = pa.repeat(filler, max(size - len(values), 0)).cast(values.type)
    return pa.chunked_array([*chunks, added], values.type)[:size]
