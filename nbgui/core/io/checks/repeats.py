"""Finds rows that repeat an earlier row, looking at few columns of most rows."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nbgui.core.choices import Kind
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.cells.strings import flags_of
from nbgui.core.data.table import Column, Table
from nbgui.core.runtime.arrays import Floats, Ints, Rows
from nbgui.core.runtime.progress import Progress

Hashes = NDArray[np.uint64]

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_NARROWING_STEPS = (4, 16, 64, 256, 1024)
_BYTES_SKETCHED = 12


def comparable(column: Column, rows: Rows) -> Floats:
    """Encode the rows' values as floats that are equal for equal values, with NaN for a blank."""
    match column.reading.kind:
        case Kind.NUMBER:
            return column.numbers[rows]
        case Kind.CATEGORY:
            codes = column.categories.codes[rows]
            return np.where(codes < 0, np.nan, codes)
        case Kind.DATE:
            days = column.dates[rows]
            return np.where(np.isnat(days), np.nan, days.view(np.int64))
    cells = column.store if isinstance(rows, slice) else Cells(column.store.at(rows))
    return np.where(cells.blank, np.nan, cells.distinct.codes)


def repeated_rows(table: Table, progress: Progress) -> Ints:
    """Return the rows that repeat an earlier one. A table of categories alone is skipped."""
    columns = [column for column in table.columns.values() if column.reading.used]
    kinds = {column.reading.kind for column in columns}
    if kinds <= {Kind.CATEGORY}:
        return np.zeros(0, np.int64)
    if Kind.TEXT not in kinds:
        # Cases with their own IDs may well measure the same.
        columns += [column for column in table.columns.values() if column.reading.kind is Kind.ID]
    # The most varied columns go first, and soon leave few rows that could still be repeats.
    columns.sort(key=lambda column: column.reading.kind is Kind.CATEGORY)
    wordy = next((column for column in columns if column.reading.kind in (Kind.TEXT, Kind.ID)), None)
    rows: Rows = slice(None)
    if wordy is not None and not pa.types.is_dictionary(wordy.cells.type):
        rows = _shared(np.concatenate([_text_fingerprints(chunk) for chunk in wordy.cells.chunks]))
    hashes = np.zeros(len(table.positions[rows]), np.uint64)
    for step, column in enumerate(progress.each(columns), 1):
        if not len(hashes):
            break
        mix_hashes(hashes, comparable(column, rows).view(np.uint64))
        if step in _NARROWING_STEPS or step == len(columns):
            still = _shared(hashes)
            rows, hashes = (still if isinstance(rows, slice) else rows[still]), hashes[still]
    return np.delete(np.arange(len(table))[rows], np.unique(hashes, return_index=True)[1])


def mix_hashes(hashes: Hashes, values: NDArray[np.unsignedinteger]) -> None:
    hashes ^= values
    hashes ^= hashes >> np.uint64(32)
    hashes *= _MIXER


def _shared(hashes: Hashes) -> Ints:
    """Return the indices of the hashes that occur more than once."""
    ordered = np.sort(hashes)
    twice = ordered[1:][ordered[1:] == ordered[:-1]]
    return np.flatnonzero(flags_of(pc.is_in(hashes, pa.array(twice)))) if len(twice) else np.zeros(0, np.int64)


def _text_fingerprints(texts: pa.StringArray) -> Hashes:
    """Hash each text's length and a few of its bytes, which is far quicker than hashing all of them."""
    _, offset_buffer, data = texts.buffers()
    if not len(texts) or data is None or not data.size:
        return np.zeros(len(texts), np.uint64)
    offsets = np.frombuffer(offset_buffer, np.int32)[texts.offset : texts.offset + len(texts) + 1].astype(np.int64)
    starts, lengths = offsets[:-1], np.diff(offsets)
    hashes = lengths.astype(np.uint64) * _MIXER
    for step in range(_BYTES_SKETCHED):
        indices = starts + (lengths - 1) * step // (_BYTES_SKETCHED - 1)
        mix_hashes(hashes, np.frombuffer(data, np.uint8).take(indices, mode="clip"))
    return np.where(lengths > 0, hashes, np.uint64(0))
