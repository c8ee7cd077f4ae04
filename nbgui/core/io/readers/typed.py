"""Turns tables whose cells have types, and whose columns have names, into the rows that every reader hands over."""

import datetime
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pyarrow as pa

from nbgui.core.contract.choices import Kind, ReadOptions
from nbgui.core.contract.messages import Refusal
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.io.layout.declared import declare
from nbgui.core.io.layout.header import Header
from nbgui.core.io.layout.row_source import RowBatch, RowSource
from nbgui.core.io.readers.source_file import SourceFile
from nbgui.core.runtime.progress import Progress

LIST_SEPARATOR = ";"


def cell_text(cell: Any) -> str:
    """Write a typed value as a spreadsheet shows it. A list becomes its items, with semicolons between."""
    kind = type(cell)
    if kind is str:
        return str(cell)
    if kind is float:
        if cell.is_integer() and abs(cell) < 1e18:
            return str(int(cell))
        # A spreadsheet shows 15 digits; the rest is the noise of its arithmetic.
        return "" if math.isnan(cell) else f"{cell:.15g}"
    if cell is None or kind is bytes:
        return ""
    if kind is bool:
        return "TRUE" if cell else "FALSE"
    if kind is datetime.datetime:
        return str(cell.isoformat(" ", "seconds")).removesuffix(" 00:00:00")
    if kind is datetime.timedelta:
        minutes, seconds = divmod(round(abs(cell.total_seconds()), 3), 60)
        sign = "-" if cell.days < 0 else ""
        fraction = f"{seconds:06.3f}".rstrip("0").rstrip(".")
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{fraction}"
    if kind is list:
        return LIST_SEPARATOR.join(map(cell_text, cell))
    return str(cell)


def text_column(cells: Sequence[Any]) -> pa.StringArray:
    return strings_of(map(cell_text, cells))


def typed_source(
    file: SourceFile,
    headings: Sequence[str],
    kinds: Sequence[Kind | None],
    batches: list[pa.Array] | Callable[[Progress], Iterator[RowBatch]],
    options: ReadOptions,
    *,
    is_text: bool = False,
) -> RowSource:
    """Build the source of a table with no layout to guess. `batches` are its columns, or read them in parts."""
    if not headings:
        raise Refusal("empty_file", file=file.name)
    return RowSource(
        plain_layout(file.encoding if is_text else None, options),
        Header(0, 1, tuple(headings)),
        len(headings),
        one_batch(batches) if isinstance(batches, list) else batches,
        file.encoding_notices(options) if is_text else (),
        declared=declare(headings, kinds, has_typed_numbers=True),
    )


def plain_layout(encoding: str | None, options: ReadOptions) -> ReadOptions:
    """Return the layout of a source without titles, totals or notes, in which every row is data."""
    return ReadOptions(encoding, keep_all_rows=True, last_row=options.last_row)


def one_batch(columns: list[pa.Array]) -> Callable[[Progress], Iterator[RowBatch]]:
    return lambda _: iter([RowBatch(columns, done=1, is_last=True)])
