"""A source as named columns of cells, before anything is decided about their values."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from nbgui.core.choices import ReadOptions
from nbgui.core.data import limits
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.cells.strings import flag_cells, is_blank
from nbgui.core.io.layout.names import column_names
from nbgui.core.io.layout.row_source import RowSource
from nbgui.core.io.layout.rows import RowSieve
from nbgui.core.messages import Notice, Refusal
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress

_FIRST_ROWS = 200
_FIRST_CELLS = 20_000


@dataclass(frozen=True)
class RawBatch:
    columns: list[Cells]
    positions: Ints
    done: float
    is_last: bool


@dataclass(frozen=True)
class RawTable:
    names: tuple[str, ...]
    headings: tuple[str, ...]
    """As typed; empty where there is none."""
    columns: tuple[Cells, ...]
    positions: Ints
    row_count: int
    layout: ReadOptions
    sheets: tuple[str, ...]
    notices: tuple[Notice, ...]
    stream: Callable[[Progress], Iterator[RawBatch]] | None = None
    """Reads every row again, if `columns` are a sample."""


def collect(
    grid: RowSource, options: ReadOptions, progress: Progress, on_first_rows: Callable[[RawTable], None] | None
) -> RawTable:
    """One pass over the grid, keeping every row or, of a file too large, a sample."""
    if grid.width > limits.MAX_COLUMNS:
        raise Refusal("too_many_columns", count=grid.width, limit=limits.MAX_COLUMNS)
    headings = grid.header.headings or ("",) * grid.width
    empty = {index for index, heading in enumerate(headings) if not heading.strip()}
    share = min(limits.SAMPLE_BYTES / grid.streamed_bytes, 1) if grid.streamed_bytes else 1
    random = np.random.default_rng(0) if share < 1 else None
    sieve = RowSieve(grid, options)
    parts, positions, count = [], [], 0
    for batch in grid.batches(progress):
        columns = sieve.sift(batch)
        size = len(columns[0])
        empty = {index for index in empty if flag_cells(columns[index], is_blank).all()}
        if on_first_rows is not None and not count and size and batch.done < 0.2:
            shown = min(size, _FIRST_ROWS, max(_FIRST_CELLS // grid.width, 10))
            if grid.width * shown <= _FIRST_CELLS:
                first = [[column[:shown].cast(pa.string()) for column in columns]]
                on_first_rows(_table(grid, first, np.arange(shown), int(size / batch.done), _kept(grid, empty), []))
        rows = np.arange(size)
        if random is not None:
            rows = rows[(random.random(size) < share) | (rows + count == 0)]
            columns = [column.take(rows) for column in columns]
        parts.append(columns)
        positions.append(rows + count)
        count += size
        progress.report(batch.done)
    return _table(grid, parts, np.concatenate(positions), count, _kept(grid, empty), list(sieve.notices()), options)


def _kept(grid: RowSource, empty: set[int]) -> list[int]:
    """The columns less those with neither heading nor cell. Without a header, one between others holds a place."""
    filled = [index for index in range(grid.width) if index not in empty] or [0]
    if grid.header.headings:
        return filled
    fitting = [width for width in grid.expected_widths if filled[-1] < width <= grid.width]
    return list(range(min(fitting)) if fitting else range(filled[0], filled[-1] + 1))


def _table(
    grid: RowSource,
    parts: Sequence[list[pa.Array]],
    positions: Ints,
    count: int,
    kept: list[int],
    notices: list[Notice],
    options: ReadOptions | None = None,
) -> RawTable:
    headings = tuple(grid.header.headings[index] if grid.header.headings else "" for index in kept)
    names = tuple(column_names(headings))
    renamed = tuple(
        name
        for name, typed in zip(names, headings, strict=True)
        if name.endswith(")") and not typed.strip().endswith(name[-3:])
    )
    if renamed:
        notices = [*notices, Notice("headings_repeated", {"columns": renamed})]

    def stream(progress: Progress) -> Iterator[RawBatch]:
        assert options is not None
        return _streamed(grid, options, kept, count, progress)

    return RawTable(
        names,
        headings,
        _joined(parts, kept),
        positions,
        count,
        grid.layout,
        grid.sheets,
        (*grid.notices, *grid.header.notices, *notices),
        stream if grid.streamed_bytes and options is not None else None,
    )


def _joined(parts: Sequence[list[pa.Array]], kept: list[int]) -> tuple[Cells, ...]:
    return tuple(Cells(pa.chunked_array([part[index] for part in parts])) for index in kept)


def _streamed(
    grid: RowSource, options: ReadOptions, kept: list[int], row_count: int, progress: Progress
) -> Iterator[RawBatch]:
    sieve = RowSieve(grid, options)
    parts: list[list[pa.Array]] = []
    count, done = 0, 0.0
    for batch in grid.batches(progress):
        parts.append(sieve.sift(batch))
        if batch.is_last or (batch.done - done) * grid.streamed_bytes >= limits.BATCH_BYTES:
            columns, parts = _joined(parts, kept), []
            positions = np.arange(count, count + len(columns[0]))
            count, done = count + len(positions), batch.done
            if count > row_count or (batch.is_last and count < row_count):
                raise Refusal("file_changed")
            yield RawBatch(list(columns), positions, done, batch.is_last)
