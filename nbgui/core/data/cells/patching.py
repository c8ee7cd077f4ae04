"""Applies the user's edits to a column's cells, copying as little as it can."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.store import Cells
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.positions import find_positions
from nbgui.core.runtime.arrays import Ints


def blank_cells(count: int) -> Cells:
    return Cells(pa.DictionaryArray.from_arrays(np.zeros(count, np.int32), strings_of([""])))


def patch_cells(cells: Cells, positions: Ints, edits: Mapping[int, str]) -> Cells:
    """Return the cells of the rows at the ascending source `positions`, with the edits of those positions.

    Rows beyond the end of `cells` are added rows, and blank unless edited.
    """
    if len(cells) == len(positions) and not edits:
        return cells
    edited = np.fromiter(edits, np.int64, len(edits))
    order = np.argsort(edited)
    rows, is_held = find_positions(positions, edited[order])
    typed = strings_of(list(edits.values())).take(order[is_held])
    patch = _patch_coded if pa.types.is_dictionary(cells.strings.type) else _patch_plain
    return Cells(patch(cells, len(positions) - len(cells), rows, typed))


def _patch_coded(cells: Cells, added: int, rows: Ints, typed: pa.StringArray) -> pa.DictionaryArray:
    known = cells.distinct.values
    values = pa.concat_arrays([known, typed, strings_of([""] if added else [])]).unique()
    blanks = np.full(added, pc.index(values, "").as_py())
    codes = np.concatenate([cells.distinct.codes, blanks], dtype=np.int32)
    codes[rows] = pc.index_in(typed, values).to_numpy()
    return pa.DictionaryArray.from_arrays(codes, values, safe=False)


def _patch_plain(cells: Cells, added: int, rows: Ints, typed: pa.StringArray) -> pa.ChunkedArray:
    """Rebuild only the chunks that hold an edited row."""
    chunks = [*cells.strings.chunks, *([pa.repeat("", added)] if added else [])]
    starts = np.cumsum([0, *map(len, chunks)])
    cuts = np.searchsorted(rows, starts)
    for index in np.flatnonzero(np.diff(cuts)):
        part = slice(cuts[index], cuts[index + 1])
        is_edited = np.zeros(len(chunks[index]), np.bool_)
        is_edited[rows[part] - starts[index]] = True
        chunks[index] = pc.replace_with_mask(chunks[index], is_edited, typed[part])
    return pa.chunked_array(chunks, pa.string())
