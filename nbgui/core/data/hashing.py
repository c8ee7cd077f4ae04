"""Fast 64-bit hashes of rows and texts, for finding those that are equal."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nbgui.core.contract.choices import Kind
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.table import Column, Table
from nbgui.core.runtime.arrays import Floats, Rows
from nbgui.core.runtime.progress import Progress

Hashes: TypeAlias = NDArray[np.uint64]

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def row_hashes(table: Table, names: Sequence[str], progress: Progress) -> Hashes:
    """Hash each row's values in the named columns. Within one process, equal rows of any tables hash alike."""
    hashes = np.zeros(len(table), np.uint64)
    for name in progress.each(list(names)):
        column = table[name]
        if column.reading.kind in (Kind.NUMBER, Kind.DATE):
            mix_into(hashes, comparable(column, slice(None)).view(np.uint64))
            continue
        if column.reading.kind is Kind.CATEGORY:
            codes, labels = column.categories.codes, column.categories.labels
        else:
            codes, labels = column.store.distinct.codes, pc.utf8_trim_whitespace(column.store.distinct.values)
        label_hashes = np.fromiter(map(hash, [*labels.to_pylist(), ""]), np.int64)
        mix_into(hashes, label_hashes.view(np.uint64)[codes])
    return hashes


def comparable(column: Column, rows: Rows) -> Floats:
    """Encode the rows' values as floats that are equal for equal values, with NaN for a blank."""
    match column.reading.kind:
        case Kind.NUMBER:
            numbers = column.numbers[rows]
            return np.where(np.isnan(numbers), np.nan, numbers + 0)  # one NaN and one zero, bit for bit
        case Kind.CATEGORY:
            codes = column.categories.codes[rows]
            return np.where(codes < 0, np.nan, codes)
        case Kind.DATE:
            days = column.dates[rows]
            return np.where(np.isnat(days), np.nan, days.view(np.int64))
    cells = column.store if isinstance(rows, slice) else Cells(column.store.at(rows))
    return np.where(cells.blank, np.nan, cells.distinct.codes)


def mix_into(hashes: Hashes, values: NDArray[np.unsignedinteger]) -> None:
    """Make each hash depend on one more value, in place."""
    hashes ^= values
    hashes ^= hashes >> np.uint64(32)
    hashes *= MULTIPLIER


def sampled_text_hashes(texts: pa.StringArray, byte_count: int) -> Hashes:
    """Hash each text by its length and so many bytes spread over it, which costs the same however long it is.

    An empty text gives 0. Saved models hold sums of these hashes, so the result must never change.
    """
    if not len(texts):
        return np.zeros(0, np.uint64)
    offsets = np.frombuffer(texts.buffers()[1], np.int32)[texts.offset : texts.offset + len(texts) + 1]
    starts, lengths = offsets[:-1], np.diff(offsets).astype(np.int64)
    hashes = lengths.astype(np.uint64)
    if lengths.any():
        data = np.frombuffer(texts.buffers()[2], np.uint8)
        for step in range(byte_count):
            hashes *= MULTIPLIER
            hashes += data.take(starts + lengths * step // byte_count, mode="clip")
    return hashes * (lengths > 0)
