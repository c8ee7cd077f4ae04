"""Parses the number columns of a wide table together, since the cost of each call would dwarf a short column's work."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nbgui.core.data.cells.column_block import ColumnBlock, Columns
from nbgui.core.data.cells.numbers import LARGEST, PLAIN, NumberFormat, floats_where
from nbgui.core.data.cells.store import Cells, spread_rows
from nbgui.core.data.cells.strings import is_among, matches
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.caching import locked_cached_property
from nbgui.core.runtime.parallel import in_parallel

WIDE_COLUMNS = 200
"""A table with so many columns is read and checked in blocks."""
MAGNITUDE_ROWS = 1000
MARKERS = ("NA", "NaN", "nan", "N/A", "n/a", "NULL", "?")

_CELLS_AT_A_TIME = 200_000
_PLAIN_FORMAT = NumberFormat()


class NumberFacts(NamedTuple):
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

    def __init__(self, batches: Sequence[Columns], index: int, values: Floats, summary: NumberFacts) -> None:
        self._batches, self._index, self.values, self.summary = batches, index, values, summary

    def __len__(self) -> int:
        return len(self.values)

    @locked_cached_property
    def strings(self) -> pa.ChunkedArray:
        return _column(self._batches, self._index)

    def numbers(self, style: NumberFormat) -> Floats:
        return self.values if style == _PLAIN_FORMAT else super().numbers(style)


def has_fractions(cells: Cells) -> bool:
    """Whether the cells are already known to be measurements, which spares a wide table the look at each name."""
    return isinstance(cells, NumberCells) and not cells.summary.is_whole


def cells_of_columns(batches: Sequence[Columns]) -> Iterator[Cells]:
    """Join batches of rows into the cells of each column. Those of a wide table's number columns come parsed."""
    width, rows = len(batches[0]), sum(len(batch[0]) for batch in batches)
    if width < WIDE_COLUMNS or not rows:
        yield from (Cells(pa.chunked_array(chunks)) for chunks in zip(*batches, strict=True))
        return
    step = max(_CELLS_AT_A_TIME // rows, 1)
    parts = ([batch[start : start + step] for batch in batches] for start in range(0, width, step))
    for parsed in in_parallel(_parse_columns, parts):
        yield from parsed


def _column(batches: Sequence[Columns], index: int) -> pa.ChunkedArray:
    """Join a short column into one chunk, since all later work costs something for each."""
    return pa.chunked_array([pa.concat_arrays([batch[index] for batch in batches])])


def _parse_columns(batches: Sequence[Columns]) -> list[Cells]:
    blocks = [block for block in map(ColumnBlock.of, batches) if block.rows]
    # The first cells rule out most columns of words, which are slow to parse.
    firsts = blocks[0].row(0)
    may_be_numbers = matches(firsts, PLAIN) | is_among(firsts, ("", *MARKERS))
    parsed: dict[int, Cells] = {}
    if may_be_numbers.any():
        blocks = [block.only(may_be_numbers) for block in blocks]
        numbers, is_marker, is_usable = _parse_numbers(blocks)
        found = zip(
            np.flatnonzero(may_be_numbers).tolist(), numbers, _summaries(numbers, blocks, is_marker.sum(1)), strict=True
        )
        parsed = {
            index: NumberCells(batches, index, values, summary) for index, values, summary in compress(found, is_usable)
        }
    return [parsed[index] if index in parsed else Cells(_column(batches, index)) for index in range(len(firsts))]


def _each_cell(blocks: Sequence[ColumnBlock], read: Callable[[pa.StringArray], NDArray[Any]]) -> NDArray[Any]:
    """Return what `read` makes of every cell, as (columns, rows)."""
    return np.hstack([read(block.cells).reshape(block.width, block.rows) for block in blocks])


def _parse_numbers(blocks: Sequence[ColumnBlock]) -> tuple[Floats, Flags, Flags]:
    """Return each cell's number, whether it is a marker, and which columns hold only numbers, blanks and markers."""
    numbers = _each_cell(blocks, _floats)
    is_number = np.abs(numbers) <= LARGEST
    if is_number.all():
        return numbers, ~is_number, np.ones(len(numbers), np.bool_)
    is_marker = _each_cell(blocks, lambda cells: is_among(cells, MARKERS))
    is_blank = _each_cell(blocks, lambda cells: np.diff(_offsets(cells)) == 0)
    numbers[~is_number] = np.nan
    return numbers, is_marker, (is_number | is_blank | is_marker).all(1) & is_number.any(1)


def _floats(cells: pa.StringArray) -> Floats:
    try:
        return np.asarray(cells.cast(pa.float64()))
    except pa.ArrowInvalid:
        return floats_where(cells, matches(cells, PLAIN))


def _summaries(numbers: Floats, blocks: Sequence[ColumnBlock], marked: Floats) -> Iterator[NumberFacts]:
    """`numbers` is (columns, rows), and `blocks` hold its cells."""
    is_filled, sizes = ~np.isnan(numbers), np.abs(numbers)
    ordered, filled = np.sort(numbers), is_filled.sum(1)
    distinct = (ordered[:, 1:] > ordered[:, :-1]).sum(1) + 1
    highs = ordered[np.arange(len(numbers)), filled - 1]
    has_fraction = numbers > np.floor(numbers)
    is_whole = ~has_fraction.any(1)
    is_canonical = is_whole & (np.fmax.reduce(sizes, 1) < 1e10)
    if is_canonical.any():
        digits = np.where(is_filled & is_canonical[:, None], numbers, 0).astype(np.int64)
        is_canonical &= (_are_written_as(digits, blocks) | ~is_filled).all(1)
    proves_point = (has_fraction & (sizes < 1)).any(1)
    if not (proves_point | is_whole).all():
        proves_point |= (has_fraction & _each_cell(blocks, _has_point_elsewhere)).any(1)
    sampled = sizes[:, spread_rows(numbers.shape[1], MAGNITUDE_ROWS)] if numbers.shape[1] > MAGNITUDE_ROWS else sizes
    counted = (sampled > 0).sum(1)
    powers = np.log10(np.where(sampled > 0, sampled, 1)).sum(1) / np.maximum(counted, 1)
    magnitudes = [
        round(power, 1) if count else None for power, count in zip(powers.tolist(), counted.tolist(), strict=True)
    ]
    facts = (filled, distinct, ordered[:, 0], highs, np.array(magnitudes), is_whole, is_canonical, proves_point, marked)
    return map(NumberFacts._make, zip(*(fact.tolist() for fact in facts), strict=True))


def _are_written_as(digits: Ints, blocks: Sequence[ColumnBlock]) -> Flags:
    """Mark the cells that spell their (columns, rows) integers in the shortest way."""
    parts = iter(np.hsplit(digits, np.cumsum([block.rows for block in blocks])))
    return _each_cell(
        blocks, lambda cells: np.asarray(pc.equal(pa.array(next(parts).ravel()).cast(pa.string()), cells))
    )


def _has_point_elsewhere(strings: pa.StringArray) -> Flags:
    """Mark the cells that do not end in a point and three more characters."""
    offsets, text = _offsets(strings), np.frombuffer(strings.buffers()[2] or b" ", np.uint8)
    return np.asarray((text.take(offsets[1:] - 4, mode="clip") != ord(".")) | (np.diff(offsets) < 4))


def _offsets(strings: pa.StringArray) -> np.ndarray:
    return np.frombuffer(strings.buffers()[1], np.int32)[strings.offset : strings.offset + len(strings) + 1]
