"""Excel and OpenDocument workbooks."""

import datetime
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace as replace_field
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from msgspec.structs import replace
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from nbgui.core.choices import ReadOptions
from nbgui.core.data.cells.strings import is_blank, strings_of
from nbgui.core.data.fixes import reading_fix
from nbgui.core.io.layout.declared import Declared
from nbgui.core.io.layout.header import HEAD_ROWS, row_holding
from nbgui.core.io.layout.names import matched
from nbgui.core.io.layout.row_source import Expectation, RowBatch, RowSource, header_for
from nbgui.core.io.readers.workbook_size import check_size
from nbgui.core.messages import Notice, Refusal
from nbgui.core.runtime.progress import Cancelled, Progress

_CELLS_AT_A_TIME = 20_000
_MOST_SHEETS_OFFERED = 4
_LEAST_TABLE_CELLS = 60


def read_workbook(path: Path, options: ReadOptions, expected: Expectation | None, progress: Progress) -> RowSource:
    with _damage_refused(path), path.open("rb") as stream:
        check_size(path, progress)
        with CalamineWorkbook.from_filelike(stream) as book:
            worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            names = tuple(sheet.name for sheet in worksheets)
            visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
            candidates = (visible or names) if options.sheet is None else [_named_sheet(options.sheet, names)]
            sheet = _likeliest_sheet(book, candidates, expected, progress)
            if sheet is None:
                raise Refusal("empty_file", file=path.name)
            columns = _fill_merged_cells(_columns(sheet, progress), sheet)

    head = [column[: HEAD_ROWS + (options.header_row or 0)].to_pylist() for column in columns]
    rows = [list(row) for row in zip(*head, strict=True)]
    if not any(cell.strip() for row in rows for cell in row):
        raise Refusal("empty_file", file=path.name)
    # Rows are counted as the spreadsheet counts them.
    above = sheet.start[0] if sheet.start else 0
    header = header_for([[""] * len(columns)] * above + rows, len(columns), options, expected)
    body = [column[max(header.first_data_row - above, 0) :] for column in columns]
    notices = []
    if header.row is not None and (end := _end_of_table(header.headings, body)) < len(body):
        beside = tuple(heading for heading in header.headings[end:] if heading.strip())
        if not options.keep_all_rows:
            fix = reading_fix("keep_all_rows", options, keep_all_rows=True)
            notices.append(Notice("cells_beside_table", {"columns": beside}, fixes=(fix,)))
            header, body = replace_field(header, headings=header.headings[:end]), body[:end]
    if options.sheet is None and len(visible) > 1:
        others = [name for name in visible if name != sheet.name]
        fixes = [reading_fix("use_sheet", ReadOptions(), {"sheet": name}, sheet=name) for name in others]
        parameters = {"sheet": sheet.name, "others": tuple(others)}
        notices.append(Notice("sheet_guessed", parameters, fixes=tuple(fixes[:_MOST_SHEETS_OFFERED])))
    header_row = 0 if header.row is None else header.row + 1
    layout = replace(options, encoding=None, separator=None, quotes=None, header_row=header_row, sheet=sheet.name)
    batch = RowBatch(body, done=1, is_last=True)
    keeps_blank_rows = expected is not None and len(body) == 1
    return RowSource(
        layout,
        header,
        len(body),
        lambda _: iter([batch]),
        tuple(notices),
        names,
        0,
        keeps_blank_rows,
        declared=Declared(has_typed_numbers=True),
    )


@contextmanager
def _damage_refused(path: Path) -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise Refusal("workbook_has_password", file=path.name) from None
    except (Refusal, Cancelled, KeyboardInterrupt, PermissionError, FileNotFoundError):
        raise
    except BaseException as error:  # A panic in the Rust library is no Exception.
        raise Refusal("workbook_damaged", file=path.name) from error


def _named_sheet(wanted: str, names: Sequence[str]) -> str:
    if found := matched([wanted], names):
        return found[wanted]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    fixes = (reading_fix("use_sheet", ReadOptions(), {"sheet": name}, sheet=name) for name in names)
    raise Refusal("no_such_sheet", fixes=tuple(islice(fixes, _MOST_SHEETS_OFFERED)), sheet=wanted, sheets=tuple(names))


def _likeliest_sheet(
    book: CalamineWorkbook, names: Sequence[str], expected: Expectation | None, progress: Progress
) -> CalamineSheet | None:
    """The first that holds a table of some size, or the model's columns; failing that, the largest."""
    largest, largest_size = None, (False, 0)
    for name in names:
        progress.check()
        sheet = _sheet(book, name)
        if not sheet.height:
            continue
        rows = [[_text(cell) for cell in row] for row in sheet.to_python(nrows=50)]
        size = (sheet.width > 1, sum(bool(cell) for row in rows for cell in row))
        if expected is not None and _holds_columns(rows, expected.names):
            return sheet
        if expected is None and size >= (True, _LEAST_TABLE_CELLS):
            return sheet
        if size > largest_size:
            largest, largest_size = sheet, size
    return largest


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _holds_columns(rows: Sequence[Sequence[str]], names: Sequence[str]) -> bool:
    """Whether the rows have a header of the model's columns. One name of several is not enough."""
    row = row_holding(names, rows)
    return row is not None and len(matched(names, rows[row])) > (len(names) > 2)


def _columns(sheet: CalamineSheet, progress: Progress) -> list[pa.Array]:
    rows = sheet.iter_rows(preserve_errors=True)
    step = max(_CELLS_AT_A_TIME // sheet.width, 20)
    parts: list[list[pa.Array]] = []
    while some := list(islice(rows, step)):
        progress.report(min(len(parts) * step / sheet.height, 1))
        parts.append([strings_of(map(_text, cells)) for cells in zip(*some, strict=True)])
    # The library may or may not count the empty rows and columns before the first cell.
    return [pa.concat_arrays(chunks)[-sheet.height :] for chunks in zip(*parts, strict=True)][-sheet.width :]


def _text(cell: Any) -> str:
    kind = type(cell)
    if kind is str:
        return str(cell)
    if kind is float:
        # A spreadsheet shows 15 digits; the rest is the noise of its arithmetic.
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e18 else f"{cell:.15g}"
    if kind is bool:
        return "TRUE" if cell else "FALSE"
    if kind is datetime.datetime:
        return str(cell.isoformat(" ", "seconds")).removesuffix(" 00:00:00")
    return str(cell)


def _fill_merged_cells(columns: list[pa.Array], sheet: CalamineSheet) -> list[pa.Array]:
    """Copy the value of a cell that is merged over several rows to each of them."""
    top, left = sheet.start or (0, 0)
    origins: dict[int, np.ndarray] = {}
    for (first, index), (last, last_index) in _merged_ranges(sheet):
        if index == last_index and 0 <= index - left < len(columns) and first >= top:
            rows = origins.get(index - left)
            if rows is None:
                rows = origins[index - left] = np.arange(sheet.height)
            rows[first - top : last - top + 1] = first - top
    return [column.take(origins[index]) if index in origins else column for index, column in enumerate(columns)]


def _merged_ranges(sheet: CalamineSheet) -> Sequence[tuple[tuple[int, int], tuple[int, int]]]:
    try:
        return sheet.merged_cell_ranges or ()
    except MergedCellsNotSupported:
        return ()


def _end_of_table(headings: Sequence[str], body: Sequence[pa.Array]) -> int:
    """Where a legend or a small summary starts, beside the table and set off by an empty column."""
    for gap in range(2, len(body) - 1):
        if not headings[gap].strip() and is_blank(body[gap]).all():
            heights = [len(column) - int(np.argmin(np.append(is_blank(column)[::-1], False))) for column in body]
            if 0 < 2 * max(heights[gap:]) < max(heights[:gap]):
                return gap
            break
    return len(body)
