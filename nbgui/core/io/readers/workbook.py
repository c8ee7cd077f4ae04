"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace as replace_option
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from nbgui.core.contract.choices import ReadOptions
from nbgui.core.contract.messages import Refusal
from nbgui.core.io.layout.row_source import Expectation, RowSource
from nbgui.core.io.readers.sheets import (
    PREVIEW_ROWS,
    Preview,
    chosen_sheet,
    guess_notices,
    likeliest_sheet,
    sheet_source,
)
from nbgui.core.io.readers.source_file import SourceFile, refusing_damage
from nbgui.core.io.readers.typed import cell_text, text_column
from nbgui.core.io.readers.workbook_details import read_details
from nbgui.core.io.readers.workbook_size import check_size
from nbgui.core.runtime.progress import Progress

_CELLS_AT_A_TIME = 20_000
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read_workbook(
    file: SourceFile, options: ReadOptions, expected: Expectation | None, progress: Progress
) -> RowSource:
    with _refusing_failure(file), file.open() as stream:
        check_size(file, progress)
        with CalamineWorkbook.from_filelike(stream) as book:
            worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            names = tuple(sheet.name for sheet in worksheets)
            visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
            load = lru_cache(maxsize=2)(partial(_load_sheet, book))
            chosen = chosen_sheet(file, options, names)
            candidates = (visible or names) if chosen is None else [chosen]
            name = likeliest_sheet(candidates, lambda name: _preview(load(name)), expected, progress)
            if name is None:
                raise Refusal("empty_file", file=file.name)
            sheet = load(name)
            top, left = sheet.start or (0, 0)
            details = read_details(file, name, progress)
            columns = _fill_merged_cells(details.formatted(_columns(sheet, progress), top, left), sheet)
    source = sheet_source(file, columns, top, options, expected)
    guessed = guess_notices("sheet_guessed", name, visible) if chosen is None else ()
    return replace(
        source,
        layout=replace_option(source.layout, sheet=name),
        sheets=names,
        notices=(*source.notices, *guessed, *details.notices(source, left)),
        declared=replace(source.declared, has_typed_numbers=True),
    )


@contextmanager
def _refusing_failure(file: SourceFile) -> Iterator[None]:
    try:
        with refusing_damage(file, "Excel"):
            yield
    except Refusal as refusal:
        if refusal.notice.code != "file_damaged":
            raise
        code = "workbook_has_password" if _has_password(file) else "workbook_damaged"
        raise Refusal(code, file=file.name) from refusal.__cause__


def _has_password(file: SourceFile) -> bool:
    """Tell whether a workbook is encrypted. The library says so only for a path with the right ending."""
    if isinstance(file.content, Path):
        with suppress(Refusal), refusing_damage(file, "Excel"):
            try:
                CalamineWorkbook.from_path(file.content).close()
            except PasswordError:
                return True
    return _ENCRYPTED in file.start(file.size)


def _preview(sheet: CalamineSheet) -> Preview:
    rows = sheet.to_python(nrows=PREVIEW_ROWS) if sheet.height else []
    return Preview(sheet.name, [[cell_text(cell) for cell in row] for row in rows], sheet.height)


def _load_sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _columns(sheet: CalamineSheet, progress: Progress) -> list[pa.Array]:
    rows = sheet.iter_rows(preserve_errors=True)
    step = max(_CELLS_AT_A_TIME // sheet.width, 20)
    parts: list[list[pa.Array]] = []
    while some := list(islice(rows, step)):
        progress.report(min(len(parts) * step / sheet.height, 1))
        parts.append([text_column(cells) for cells in zip(*some, strict=True)])
    # The library may or may not count the empty rows and columns before the first cell.
    columns = [pa.concat_arrays(chunks)[-sheet.height :] for chunks in zip(*parts, strict=True)][-sheet.width :]
    # It also has its own spelling of one of Excel's errors.
    return [pc.if_else(pc.equal(column, "#DATA!"), "#GETTING_DATA", column) for column in columns]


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
