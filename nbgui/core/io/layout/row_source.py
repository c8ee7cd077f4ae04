"""What every kind of source hands over: a header, and the rows under it in batches."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from nbgui.core.contract.choices import ReadOptions
from nbgui.core.contract.messages import Notice
from nbgui.core.data import limits
from nbgui.core.data.cells.column_block import Columns
from nbgui.core.io.layout.declared import Declared
from nbgui.core.io.layout.header import Header, Row, find_header, row_holding
from nbgui.core.io.layout.orange import orange_header
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.runtime.progress import Progress


@dataclass(frozen=True)
class Flaws:
    """What was irregular in the text of a batch. Every array but the last has one entry a row."""

    lines: Ints
    """Where each row starts in the source, from 1."""
    is_uneven: Flags
    """The row had too few or too many cells."""
    ends_oddly: Flags
    """The row only had more or fewer separators at its end than is usual."""
    unclosed_lines: Ints
    """The lines with a quotation mark that is never closed."""

    def moved(self, lines: int) -> Self:
        return replace(self, lines=self.lines + lines, unclosed_lines=self.unclosed_lines + lines)


@dataclass(frozen=True)
class RowBatch:
    columns: Columns
    done: float
    """The share of the source that is behind, with this batch."""
    is_last: bool
    flaws: Flaws | None = None
    spans_lines: bool = False
    """A quoted cell may hold a line break."""

    def __len__(self) -> int:
        return len(self.columns[0])


@dataclass(frozen=True)
class RowSource:
    layout: ReadOptions
    header: Header
    """Its headings, if there are any, are one for each column."""
    width: int
    batches: Callable[[Progress], Iterator[RowBatch]]
    notices: tuple[Notice, ...] = ()
    sheets: tuple[str, ...] = ()
    streamed_bytes: int = 0
    """The size of a file that is too large to hold; see `streamed_size`."""
    keeps_blank_rows: bool = False
    expected_widths: tuple[int, ...] = ()
    """Only of a source that is opened for a model."""
    declared: Declared = field(default_factory=Declared)


@dataclass(frozen=True)
class Expectation:
    """What a model knows of the columns that a source should have."""

    names: Sequence[str]
    widths: tuple[int, ...]
    """The numbers of columns that can be matched by position."""
    wants_one_column: bool
    wants_documents: bool
    """Its one predictor is text."""
    is_data: Callable[[Row], bool]
    """Whether a row is one of the model's cases, with the columns in the model's order."""
    classes: Sequence[str] = ()


def streamed_size(size: int, rows: int) -> int:
    """Return 0 for a file that can be held. Short rows count for more than their bytes, so batches stay small."""
    size = max(size, rows * limits.LARGEST_HELD_BYTES // limits.MOST_HELD_ROWS)
    return size if size > limits.LARGEST_HELD_BYTES else 0


def header_for(rows: Sequence[Row], width: int, options: ReadOptions, expected: Expectation | None) -> Header:
    """Find the header: by Orange's markers, by a model's column names, or by how the rows look."""
    # A model may have been trained with the markers as part of its names.
    is_as_written = options.keep_all_rows or (
        expected is not None and any("#" in name and name in rows[0] for name in expected.names)
    )
    if options.header_row in (None, 1) and not is_as_written and (marked := orange_header(rows)):
        return marked
    if expected is None or options.header_row is not None:
        return find_header(rows, width, options)
    known_row = row_holding(expected.names, rows)
    if known_row is None:
        first = next(row for row in rows if any(map(str.strip, row)))
        if expected.is_data(first) or (expected.wants_documents and width == 1):
            return Header(None, 0, ())
    return find_header(rows, width, options, known_row)
