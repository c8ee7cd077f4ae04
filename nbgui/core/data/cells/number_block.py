"""Parses the number columns of a wide table together, since the cost of each call would dwarf a short column's work."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.numbers import LARGEST, PLAIN, NumberFormat, floats_where
from nbgui.core.data.cells.store import Cells, spread_rows
from nbgui.core.data.cells.strings import is_among, matches
from nbgui.core.runtime.arrays import Flags, Floats
from nbgui.core.runtime.caching import locked_cached_property
from nbgui.core.runtime.parallel import in_parallel

WIDE_COLUMNS = 200
"""A table with so many columns is read and checked in blocks."""
MAGNITUDE_ROWS = 1000
MARKERS = ("NA", "NaN", "nan", "N/A", "n/a", "NULL", "?")

_CELLS_AT_A_TIME = 200_000
_PLAIN_FORMAT = NumberFormat()


class Summary(NamedTuple):
    """What inference needs to know of a column of plain numbers."""

    filled: int
    distinct: int
    low: float
    high: float
    magnitude: float | None
    is_whole: bool
    is_canonical: bool
    """Every number is an integer written in the shortest way, so not 007 or 7.0."""
    proves_point: bool
    """Some cell shows that the point is a decimal mark, as 1.234 does not."""
    marked: int
    """How many cells are one of `MARKERS`."""


class NumberCells(Cells):
    """A column of plain numbers, blanks and `MARKERS`. Its numbers are a row of a matrix that its neighbours share."""

    is_parsed = True

    def __init__(self, chunks: Sequence[pa.Array], values: Floats, summary: Summary) -> None:
        self._chunks, self.values, self.summary = chunks, values, summary

    def __len__(self) -> int:
        return len(self.values)

    @locked_cached_property
    def strings(self) -> pa.ChunkedArray:
        return pa.chunked_array(self._chunks)

    def numbers(self, style: NumberFormat) -> Floats:
        return self.values if style == _PLAIN_FORMAT else super().numbers(style)


def has_fractions(cells: Cells) -> bool:
    """Whether the cells are already known to be measurements, which spares a wide table the look at each name."""
    return isinstance(cells, NumberCells) and not cells.summary.is_whole


def cells_of_columns(columns: Sequence[Sequence[pa.Array]]) -> Iterator[Cells]:
    """Yield the cells of each column, given as its chunks. Those of a wide table's number columns come parsed."""
    rows = sum(map(len, columns[0]))
    if len(columns) < WIDE_COLUMNS or not rows:
        yield from (Cells(pa.chunked_array(chunks)) for chunks in columns)
        return
    step = max(_CELLS_AT_A_TIME // rows, 1)
    parts = (columns[start : start + step] for start in range(0, len(columns), step))
    for parsed in in_parallel(partial(_parse_block, rows=rows), parts):
        yield from parsed


def _parse_block(columns: Sequence[Sequence[pa.Array]], rows: int) -> list[Cells]:
    strings = pa.concat_arrays([chunk for chunks in columns for chunk in chunks])
    # The first cells rule out most columns of words, which are slow to parse.
    firsts = strings.take(np.arange(len(columns)) * rows)
    may_be_numbers = matches(firsts, PLAIN) | is_among(firsts, ("", *MARKERS))
    chosen = list(compress(columns, may_be_numbers))
    if len(chosen) < len(columns):
        strings = strings.filter(may_be_numbers.repeat(rows))
    parsed = iter(_parse_numbers(chosen, strings, rows) if chosen else ())
    found = (next(parsed) if may_be else None for may_be in may_be_numbers.tolist())
    return [
        Cells(pa.chunked_array(chunks)) if cells is None else cells
        for chunks, cells in zip(columns, found, strict=True)
    ]


def _parse_numbers(
    columns: Sequence[Sequence[pa.Array]], strings: pa.StringArray, rows: int
) -> list[NumberCells | None]:
    """Parse the columns' joined cells in one call. None for one with more than plain numbers, blanks and markers."""
    is_blank = np.diff(_offsets(strings)) == 0
    is_marker = np.zeros(len(strings), np.bool_)
    try:
        numbers = strings.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        numbers = floats_where(strings, matches(strings, PLAIN))
    is_number = np.abs(numbers) <= LARGEST
    if not is_number.all():
        is_marker = is_among(strings, MARKERS)
    shape = (len(columns), rows)
    numbers = np.where(is_number, numbers, np.nan).reshape(shape)
    is_usable = (is_number | is_blank | is_marker).reshape(shape).all(1) & is_number.reshape(shape).any(1)
    summaries = _summaries(numbers, strings, is_marker.reshape(shape).sum(1))
    return [
        NumberCells(chunks, values, summary) if usable else None
        for chunks, values, summary, usable in zip(columns, numbers, summaries, is_usable.tolist(), strict=True)
    ]


def _summaries(numbers: Floats, strings: pa.StringArray, marked: Floats) -> Iterator[Summary]:
    """`numbers` is (columns, rows), and `strings` are its cells in the same order."""
    is_filled, sizes = ~np.isnan(numbers), np.abs(numbers)
    ordered, filled = np.sort(numbers), is_filled.sum(1)
    distinct = (ordered[:, 1:] > ordered[:, :-1]).sum(1) + 1
    highs = ordered[np.arange(len(numbers)), filled - 1]
    has_fraction = numbers > np.floor(numbers)
    is_whole = ~has_fraction.any(1)
    is_canonical = is_whole & (np.fmax.reduce(sizes, 1) < 1e10)
    if is_canonical.any():
        digits = np.where(is_filled & is_canonical[:, None], numbers, 0).astype(np.int64).ravel()
        is_same = np.asarray(pc.equal(pa.array(digits).cast(pa.string()), strings)).reshape(numbers.shape)
        is_canonical &= (is_same | ~is_filled).all(1)
    proves_point = (has_fraction & ((sizes < 1) | _has_point_elsewhere(strings).reshape(numbers.shape))).any(1)
    sampled = sizes[:, spread_rows(numbers.shape[1], MAGNITUDE_ROWS)] if numbers.shape[1] > MAGNITUDE_ROWS else sizes
    counted = (sampled > 0).sum(1)
    powers = np.log10(np.where(sampled > 0, sampled, 1)).sum(1) / np.maximum(counted, 1)
    magnitudes = [
        round(power, 1) if count else None for power, count in zip(powers.tolist(), counted.tolist(), strict=True)
    ]
    facts = (filled, distinct, ordered[:, 0], highs, np.array(magnitudes), is_whole, is_canonical, proves_point, marked)
    return map(Summary._make, zip(*(fact.tolist() for fact in facts), strict=True))


def _has_point_elsewhere(strings: pa.StringArray) -> Flags:
    """Mark the cells that do not end in a point and three more characters."""
    offsets, text = _offsets(strings), np.frombuffer(strings.buffers()[2] or b" ", np.uint8)
    return np.asarray((text.take(offsets[1:] - 4, mode="clip") != ord(".")) | (np.diff(offsets) < 4))


def _offsets(strings: pa.StringArray) -> np.ndarray:
    return np.frombuffer(strings.buffers()[1], np.int32)[: len(strings) + 1]
