"""A source as named columns of cells, before anything is decided about their values."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from msgspec.structs import replace as replace_option

from nbgui.core.contract.choices import OPENED, ReadOptions, Source, TableSource
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data import limits
from nbgui.core.data.cells.column_block import Columns
from nbgui.core.data.cells.number_block import cells_of_columns
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.cells.strings import flag_cells, is_blank
from nbgui.core.io.layout.declared import Declared
from nbgui.core.io.layout.names import column_names
from nbgui.core.io.layout.row_source import RowSource
from nbgui.core.io.layout.rows import DataRowSieve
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
    declared: Declared
    stream: Callable[[Progress], Iterator[RawBatch]] | None = None
    """Reads every row again, if `columns` are a sample."""
    empty_rows: int = 0
    """Records between data rows that have separators and no values. They are not among the rows."""
    parts: tuple["TablePart", ...] = ()
    """What it was made of: the stacked parts in the order of their rows, and then the joined ones."""


@dataclass(frozen=True)
class TablePart:
    """One file or sheet of a table, as it was read on its own."""

    entry: TableSource
    """What would give this part alone: with its sheet, and the IDs that it is joined by."""
    origin: TableSource
    """The listed source that gave it, such as a whole folder."""
    source: Source
    """Where it was found."""
    raw: RawTable

    @property
    def name(self) -> str:
        return replace_option(self.entry, source=OPENED).name(self.source)


def collect(
    source: RowSource, options: ReadOptions, progress: Progress, on_first_rows: Callable[[RawTable], None] | None
) -> RawTable:
    """Read all batches into a table, keeping only a sample of a file that is too large."""
    if source.width > limits.MAX_COLUMNS:
        raise Refusal("too_many_columns", count=source.width, limit=limits.MAX_COLUMNS)
    headings = source.header.headings or ("",) * source.width
    empty = {index for index, heading in enumerate(headings) if not heading.strip()}
    share = min(limits.SAMPLE_BYTES / source.streamed_bytes, 1) if source.streamed_bytes else 1
    random = np.random.default_rng(0) if share < 1 else None
    row_filter = DataRowSieve(source, options)
    parts: list[Columns] = []
    positions, count = [], 0
    for batch in source.batches(progress):
        columns = row_filter.filter(batch)
        size = len(columns[0])
        empty = {index for index in empty if flag_cells(columns[index], is_blank).all()}
        if on_first_rows is not None and not count and size and batch.done < 0.2:
            shown = min(size, _FIRST_ROWS, max(_FIRST_CELLS // source.width, 10))
            if source.width * shown <= _FIRST_CELLS:
                first = [[column[:shown].cast(pa.string()) for column in columns]]
                on_first_rows(
                    _table(source, first, np.arange(shown), int(size / batch.done), _kept_columns(source, empty), [])
                )
        rows = np.arange(size)
        if random is not None:
            rows = rows[(random.random(size) < share) | (rows + count == 0)]
            columns = [column.take(rows) for column in columns]
        parts.append(columns)
        positions.append(rows + count)
        count += size
        progress.report(batch.done)
    kept, notices = _kept_columns(source, empty), list(row_filter.notices())
    table = _table(source, parts, np.concatenate(positions), count, kept, notices, options)
    return replace(table, empty_rows=row_filter.empty_rows)


def _kept_columns(source: RowSource, empty: set[int]) -> list[int]:
    """Return the columns that have a heading or a cell. Without a header, empty inner columns stay too."""
    filled = [index for index in range(source.width) if index not in empty] or [0]
    if source.header.headings:
        return filled
    fitting = [width for width in source.expected_widths if filled[-1] < width <= source.width]
    return list(range(min(fitting)) if fitting else range(filled[0], filled[-1] + 1))


def _table(
    source: RowSource,
    parts: Sequence[Columns],
    positions: Ints,
    count: int,
    kept: list[int],
    notices: list[Notice],
    options: ReadOptions | None = None,
) -> RawTable:
    headings = tuple(source.header.headings[index] if source.header.headings else "" for index in kept)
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
        return _stream_batches(source, options, kept, count, progress)

    return RawTable(
        names,
        headings,
        _join_batches(parts, kept),
        positions,
        count,
        source.layout,
        source.sheets,
        (*source.notices, *source.header.notices, *notices),
        source.declared,
        stream if source.streamed_bytes and options is not None else None,
    )


def _join_batches(parts: Sequence[Columns], kept: list[int]) -> tuple[Cells, ...]:
    return tuple(cells_of_columns([part if len(part) == len(kept) else [part[i] for i in kept] for part in parts]))


def _stream_batches(
    source: RowSource, options: ReadOptions, kept: list[int], row_count: int, progress: Progress
) -> Iterator[RawBatch]:
    row_filter = DataRowSieve(source, options)
    parts: list[Columns] = []
    count, done = 0, 0.0
    for batch in source.batches(progress):
        parts.append(row_filter.filter(batch))
        if batch.is_last or (batch.done - done) * source.streamed_bytes >= limits.BATCH_BYTES:
            columns, parts = _join_batches(parts, kept), []
            positions = np.arange(count, count + len(columns[0]))
            count, done = count + len(positions), batch.done
            if count > row_count or (batch.is_last and count < row_count):
                raise Refusal("file_changed")
            yield RawBatch(list(columns), positions, done, batch.is_last)
