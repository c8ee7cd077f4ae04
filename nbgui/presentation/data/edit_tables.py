"""Edits as tables: those just made, before the data has caught up, and those that are set aside."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from nbgui.core.data.cells.patching import patch_cells
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.edits import UnplacedEdit
from nbgui.presentation import formats
from nbgui.presentation.grid import Grid, figures, texts
from nbgui.presentation.language import _


def with_cell(grid: Grid, row: int, field: int, text: str) -> Grid:
    """Return the data grid with one cell changed."""
    fields = list(grid.fields)
    cells = patch_cells(Cells(fields[field].values), np.arange(grid.size), {row: text})
    fields[field] = replace(fields[field], values=cells.strings)
    return replace(grid, fields=fields)


def with_rows(grid: Grid, first_position: int, columns: Sequence[Sequence[str]]) -> Grid:
    """Return the data grid with more rows. Colours and sorting by value wait for the cells to be read."""
    numbers, *fields = grid.fields
    count = len(columns[0])
    longer = [replace(numbers, values=np.append(numbers.values, first_position + 1 + np.arange(count)))]
    for field, cells in zip(fields, columns, strict=True):
        values = pa.chunked_array([*field.values.chunks, strings_of(cells).cast(field.values.type)])  # type: ignore[union-attr]
        longer.append(replace(field, values=values, sort_key=None, is_numeric=False, swatch=None, tint=None))
    return replace(grid, fields=longer)


def unplaced_grid(edits: Sequence[UnplacedEdit]) -> Grid:
    def change(edit: UnplacedEdit) -> str:
        cells = [f"{name} = {cell}" for name, cell in edit.cells.items()]
        return _(", ").join([*cells, *([_("Excluded")] if edit.is_excluded else [])])

    def beginning(edit: UnplacedEdit) -> str:
        return "" if edit.key is None else _(", ").join(filter(None, (edit.key.id, edit.key.hint)))

    return Grid(
        _("Set aside"),
        [
            figures(_("Old row"), [edit.position + 1 for edit in edits], formats.count),
            texts(_("Change"), list(map(change, edits))),
            texts(_("The row began"), list(map(beginning, edits))),
        ],
    )
