"""Turns blocks of delimited text into columns: by Arrow's fast reader if a block is regular, else record by record."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from nbgui.core.contract.choices import SPACES
from nbgui.core.contract.messages import Refusal
from nbgui.core.data import limits
from nbgui.core.data.cells.column_block import ColumnBlock, Columns
from nbgui.core.data.cells.number_block import WIDE_COLUMNS
from nbgui.core.data.cells.strings import in_one_piece
from nbgui.core.io.layout.row_source import Flaws
from nbgui.core.io.readers.records import Dialect, Records, count_lines, end_of_whole_records, is_regular, split_records
from nbgui.core.runtime.arrays import Ints

FEW_VALUED = pa.dictionary(pa.int32(), pa.string())

_MOST_GAPS = 5


@dataclass(frozen=True)
class RecordBlock:
    """Whole records, in UTF-8."""

    text: bytes
    is_regular: bool
    """Its quotes are known to follow the standard."""
    done: float
    is_last: bool


@dataclass(frozen=True)
class Parsed:
    columns: Columns
    line_count: int
    flaws: Flaws | None
    spans_lines: bool


def whole_records(pieces: Iterable[tuple[bytes, float]], dialect: Dialect) -> Iterator[RecordBlock]:
    """Re-cut pieces of text at record boundaries. Each piece comes with the share of the source read so far."""
    rest = b""
    for piece, done in pieces:
        # The last piece is kept whole, since totals and notes are looked for in the last block.
        rest += piece
        if done >= 1:
            continue
        end, regular = end_of_whole_records(rest, dialect)
        if end:
            yield RecordBlock(rest[:end], regular, done, is_last=False)
            rest = rest[end:]
        elif len(rest) > limits.MAX_CELL_BYTES + limits.BLOCK_BYTES:
            raise too_long()
    yield RecordBlock(rest, is_regular=False, done=1, is_last=True)


def too_long() -> Refusal:
    return Refusal("cell_too_long", megabytes=limits.MAX_CELL_BYTES >> 20)


def _has_a_few_gaps(text: bytes) -> bool:
    """Whether the text has a few empty lines, which may part two tables. Many are only double spacing."""
    inner = text.rstrip()
    return 0 < inner.count(b"\n\n") + inner.count(b"\n\r\n") <= _MOST_GAPS


class BlockParser:
    """Parses blocks into columns. It is thread-safe."""

    def __init__(self, dialect: Dialect, types: list[pa.DataType], least_cells: int) -> None:
        """A row may lack the cells past `least_cells`, which have no heading."""
        self._dialect, self._types, self._least_cells = dialect, types, least_cells
        self.is_wide = len(types) >= WIDE_COLUMNS
        self._names = [str(index) for index in range(len(types))]
        self._conversion = csv.ConvertOptions(column_types=dict(zip(self._names, types, strict=True)), check_utf8=False)

    def parse(self, block: RecordBlock) -> Parsed:
        columns, flaws, lines = self._regular_columns(block), None, count_lines(block.text)
        all_lines = lines + (not block.text.endswith(b"\n"))
        if columns is None or (all_lines > len(columns[0]) and _has_a_few_gaps(block.text)):
            columns, flaws = self._from_records(split_records(block.text, self._dialect))
        if len(block.text) > limits.MAX_CELL_BYTES:
            for column in columns:
                if (pc.max(pc.binary_length(column.cast(pa.string()))).as_py() or 0) > limits.MAX_CELL_BYTES:
                    raise too_long()
        has_more_lines = lines >= len(columns[0]) + (not block.is_last)
        return Parsed(columns, lines, flaws, spans_lines=has_more_lines and b'"' in block.text)

    def _regular_columns(self, block: RecordBlock) -> Columns | None:
        dialect = self._dialect
        if dialect.marks != dialect.separator:
            return None
        has_quotes = dialect.quotes and b'"' in block.text
        if has_quotes and not (block.is_regular or is_regular(block.text, dialect)):
            return None
        if (
            self.is_wide
            and len(dialect.separator.encode()) == 1
            and (columns := self._wide_columns(block.text, has_quotes))
        ):
            return columns
        try:
            table = csv.read_csv(
                pa.BufferReader(block.text),
                csv.ReadOptions(use_threads=False, block_size=len(block.text) + 1, column_names=self._names),
                csv.ParseOptions(delimiter=dialect.separator, quote_char='"' if has_quotes else False),
                self._conversion,
            )
        except pa.ArrowInvalid:
            return None
        return list(map(in_one_piece, table.columns))

    def _wide_columns(self, text: bytes, has_quotes: bool) -> Columns | None:
        """Read all cells as one array. None unless every line is one whole row."""
        width = len(self._types)
        found = self._quoted_cells(text) if has_quotes else self._plain_cells(text)
        if found is None:
            return None
        cells, places = found
        row_count = len(places) // width
        by_column = cells.take(places.reshape(row_count, width).T.ravel())
        del cells, places, found
        pa.default_memory_pool().release_unused()  # or Arrow keeps these copies from NumPy, which parses next
        return ColumnBlock(by_column, width, row_count)

    def _plain_cells(self, text: bytes) -> tuple[pa.Array, Ints] | None:
        """View the text as cells and the marks between them, without copying it. Also returns the cells' places."""
        if b"\r" in text or not text.endswith(b"\n"):
            text = b"\n".join([*filter(None, text.splitlines()), b""])
        characters, width = np.frombuffer(text, np.uint8), len(self._types)
        is_end = characters == ord("\n")
        line_ends = np.flatnonzero(is_end)
        is_end |= characters == ord(self._dialect.separator)
        ends = np.flatnonzero(is_end)
        if not len(ends) or not np.array_equal(ends[width - 1 :: width], line_ends):
            return self._quoted_cells(text)  # which also passes over empty lines
        offsets = np.zeros(2 * len(ends) + 1, np.int32)
        offsets[1::2] = ends
        np.add(offsets[1::2], 1, out=offsets[2::2])
        pieces = pa.StringArray.from_buffers(2 * len(ends), pa.py_buffer(offsets), pa.py_buffer(text))
        return pieces, np.arange(0, len(pieces), 2, dtype=np.int32)

    def _quoted_cells(self, text: bytes) -> tuple[pa.Array, Ints] | None:
        width, separator = len(self._types), self._dialect.separator.encode()
        lines = list(filter(None, text.splitlines()))
        if not lines or any(line.count(separator) != width - 1 for line in lines):
            return None
        one_a_line = b"\n".join([*lines, b""]).replace(separator, b"\n")
        cell_count = len(lines) * width
        del lines
        cells = csv.read_csv(
            pa.BufferReader(one_a_line),
            csv.ReadOptions(use_threads=False, block_size=len(one_a_line) + 1, column_names=["0"]),
            csv.ParseOptions(
                delimiter=self._dialect.separator,
                newlines_in_values=True,
                quote_char='"' if self._dialect.quotes else False,
                ignore_empty_lines=False,
            ),
            csv.ConvertOptions(column_types={"0": pa.string()}, check_utf8=False),
        )["0"].chunk(0)
        # There are fewer if a quoted cell held a separator or a line break.
        return (cells, np.arange(cell_count, dtype=np.int32)) if len(cells) == cell_count else None

    def _from_records(self, records: Records) -> tuple[Columns, Flaws]:
        width, used = len(self._types), records.used_widths()
        starts, counts = records.starts[:-1], np.diff(records.starts)
        cells = pa.concat_arrays([records.cells, pa.array([""])])
        columns = [cells.take(np.where(index < counts, starts + index, len(records.cells))) for index in range(width)]
        too_many = used > width
        if too_many.any():
            tails = pa.ListArray.from_arrays(records.starts, records.cells).filter(too_many)
            joint = " " if self._dialect.separator == SPACES else self._dialect.separator
            joined = pc.binary_join(pc.list_slice(tails, width - 1), joint)
            columns[-1] = pc.replace_with_mask(columns[-1], too_many, joined)
        uneven = too_many | ((counts < self._least_cells) & (used > 0))
        typed = zip(columns, self._types, strict=True)
        columns = [column.dictionary_encode() if wanted == FEW_VALUED else column for column, wanted in typed]
        # A line that stops at its last value has lost nothing. One that ends in a blank may have shifted its cells.
        ends_oddly = (counts != width) & (used < counts) & ~uneven
        return columns, Flaws(records.lines + 1, uneven, ends_oddly, records.unclosed + 1)
