"""Writing tables as CSV or Excel, with text kept as text."""

import codecs
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from io import BytesIO
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from nbgui.core.contract.messages import Refusal
from nbgui.core.data.cells.strings import in_one_piece, strings_of
from nbgui.core.runtime.files import replacing
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CELL_LENGTH = 1_048_576, 16_384, 32_767
_FORMULA = r"^[=+\-@\t\r＝＋－＠]"
_NEGATIVE_NUMBER = r"^-[$€£¥￥]?[.,]?\d[\d., ]*([eE][+-]?\d+)?%?$"
_EXACT_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?", re.ASCII)
_DIGITS_OF_A_FLOAT = 17
_LONGEST_SHEET_STEM = 24
_MAY_START_FORMULA = np.isin(np.arange(256), list(b"=+-@\t\r\xef"))
_CELLS_AT_A_TIME = 400_000
_WIDEST_SHARING = 1000  # columns; each costs something in each piece, so a wider table gets larger pieces


@dataclass(frozen=True)
class Sheet:
    name: str
    batches: Iterable[tuple[pa.Table, Progress]]
    """At least one; all with the same headings."""
    numeric: frozenset[str] = frozenset()
    """Columns of text in which Excel should get the plain numbers as numbers."""
    percents: frozenset[str] = frozenset()
    """Columns of shares, which Excel shows as percentages."""
    charted: str | None = None
    """A column that Excel also draws as bars, named by the columns of text at the left."""
    notes: Sequence[str] = ()
    """Sentences that Excel shows under the table."""


def export(path: Path, sheet: Sheet, more: Iterable[Sheet] = ()) -> None:
    """Write a sheet as CSV or Excel, according to the ending of the name. Excel also gets `more`, after it."""
    if path.suffix.lower() == ".xlsx":
        export_workbook(path, chain([sheet], more), low_memory=True)
        return
    if path.suffix.lower() != ".csv":
        raise Refusal("wrong_ending", file=path.name, endings=(".csv", ".xlsx"))
    with replacing(path) as stream:
        stream.write(codecs.BOM_UTF8)
        stream.writelines(_as_csv(sheet.batches))


def export_workbook(path: Path, sheets: Iterable[Sheet], *, low_memory: bool = False) -> None:
    """Write sheets as one workbook.

    With `low_memory` the rows go straight to disk. That keeps a file open for each sheet, so it suits a few long ones.
    """
    with new_workbook(path, low_memory=low_memory) as (workbook, packed):
        for sheet in sheets:
            _write_sheet(workbook, replace(sheet, batches=packed.watching(sheet.batches)))


@contextmanager
def new_workbook(path: Path, *, low_memory: bool = False) -> Iterator[tuple[Any, "_Interruptible"]]:
    """Open an XlsxWriter workbook and its stream. The file is replaced only once the workbook is complete."""
    import xlsxwriter

    if path.suffix.lower() != ".xlsx":
        raise Refusal("wrong_ending", file=path.name, endings=(".xlsx",))
    with replacing(path) as stream, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        packed = _Interruptible(stream)
        workbook = xlsxwriter.Workbook(packed, {"constant_memory": low_memory, "tmpdir": scratch, "use_zip64": True})
        try:
            yield workbook, packed
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            packed.let_go()


class _Interruptible:
    """A stream that checks for Cancel on each write, as XlsxWriter packs a workbook in one long call."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream, self._progress = stream, Progress()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def watching(self, batches: Iterable[tuple[pa.Table, Progress]]) -> Iterator[tuple[pa.Table, Progress]]:
        for table, progress in batches:
            self._progress = progress
            yield table, progress

    def let_go(self) -> None:
        """After a failure the archive still writes its end, whenever it is collected."""
        self.stream, self._progress = BytesIO(), Progress()

    def write(self, data: bytes) -> int:
        progress, self._progress = self._progress, Progress()  # Cancel is raised once
        progress.check()
        self._progress = progress
        return self.stream.write(data)


def _as_csv(batches: Iterable[tuple[pa.Table, Progress]]) -> Iterator[pa.Buffer]:
    def encoded(piece: tuple[int, tuple[pa.Table, Progress]]) -> pa.Buffer:
        number, (table, progress) = piece
        headings = escape_formulas(strings_of(table.column_names)).to_pylist()
        columns = _escaped_columns(table, progress)
        sink = pa.BufferOutputStream()
        options = csv.WriteOptions(include_header=number == 0, batch_size=8192)
        csv.write_csv(pa.table(columns, headings), sink, options)
        return sink.getvalue()

    return in_parallel(encoded, enumerate(_pieces(batches, _CELLS_AT_A_TIME)))


def _escaped_columns(table: pa.Table, progress: Progress) -> list[pa.Array | pa.ChunkedArray]:
    """Escape every column. The text columns of a wide table are first checked together, as few need it."""
    columns, is_clean = table.columns, False
    if len(columns) > _WIDEST_SHARING:
        texts = [chunk for column in columns if pa.types.is_string(column.type) for chunk in column.chunks]
        is_clean = bool(texts) and escape_formulas(joined := pa.concat_arrays(texts)).equals(joined)
    return [
        column if is_clean and pa.types.is_string(column.type) else escape_formulas(in_one_piece(column))
        for column in progress.each(columns)
    ]


def escape_formulas(cells: pa.Array) -> pa.Array:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if pa.types.is_dictionary(cells.type):
        if len(cells.dictionary) < len(cells):
            return escape_formulas(cells.dictionary).take(cells.indices)
        cells = cells.dictionary_decode()
    if not pa.types.is_string(cells.type) or not len(cells) or not cells.buffers()[2]:
        return cells
    # Numbers are most of a large table, and a pattern match costs more than all the rest of the writing.
    starts = np.frombuffer(cells.buffers()[1], np.int32)[cells.offset : cells.offset + len(cells)]
    first_bytes = np.frombuffer(cells.buffers()[2], np.uint8).take(starts, mode="clip")
    suspects = _MAY_START_FORMULA.take(first_bytes)
    if not suspects.any():
        return cells
    if np.array_equal(suspects, first_bytes == ord("-")):
        with suppress(pa.ArrowInvalid):
            if np.isfinite(np.asarray(cells.filter(suspects).cast(pa.float64()))).all():
                return cells
    formula = pc.and_not(pc.match_substring_regex(cells, _FORMULA), pc.match_substring_regex(cells, _NEGATIVE_NUMBER))
    return pc.if_else(formula, pc.binary_join_element_wise("'", cells, ""), cells)


def _pieces(batches: Iterable[tuple[pa.Table, Progress]], cells: int) -> Iterator[tuple[pa.Table, Progress]]:
    """Cut batches into pieces of about `cells` cells, each with a progress that only checks for Cancel."""
    for table, progress in batches:
        room = cells * max(table.num_columns // _WIDEST_SHARING, 1)
        # Long documents count as many cells.
        step = max(room * len(table) // max(table.num_columns * len(table), table.nbytes // 20, 1), 1)
        for start in progress.each(range(0, max(len(table), 1), step)):
            yield table.slice(start, step), progress.quiet()


def _write_sheet(workbook: Any, sheet: Sheet) -> None:
    """Rows past Excel's limit go on in another worksheet."""
    worksheet, written = None, 0
    for table, progress in _pieces(sheet.batches, _CELLS_AT_A_TIME // 10):
        headings = table.column_names
        if len(headings) > EXCEL_COLUMNS:
            raise Refusal("too_wide_for_excel", columns=len(headings), limit=EXCEL_COLUMNS)
        numeric = [heading in sheet.numeric for heading in headings]
        worksheet = worksheet or _new_worksheet(workbook, sheet, headings)
        for row in zip(*(column.to_pylist() for column in progress.each(table.columns)), strict=True):
            progress.check()
            line = written % (EXCEL_ROWS - 1) + 1
            if line == 1 and written:
                worksheet = _new_worksheet(workbook, sheet, headings)
            written += 1
            for index, cell in enumerate(row):
                if not _write_cell(worksheet, line, index, cell, numeric[index]):
                    raise Refusal("too_long_for_excel", row=written, column=headings[index], limit=EXCEL_CELL_LENGTH)
    for line, note in enumerate(sheet.notes, written + 2):
        write_text(worksheet, line, 0, note)
    if sheet.charted is not None and written:
        _add_chart(workbook, worksheet, table, sheet.charted, written)


def _add_chart(workbook: Any, worksheet: Any, table: pa.Table, heading: str, rows: int) -> None:
    """Draw one column of a worksheet as bars, beside its table."""
    last_label = next(index for index, kind in enumerate(table.schema.types) if pa.types.is_floating(kind)) - 1
    charted = len(table.column_names) - 1 - table.column_names[::-1].index(heading)
    chart = workbook.add_chart({"type": "bar"})
    chart.add_series(
        {
            "categories": [worksheet.name, 1, 0, rows, last_label],
            "values": [worksheet.name, 1, charted, rows, charted],
            "gap": 50,
        }
    )
    chart.set_title({"none": True})
    chart.set_legend({"none": True})
    chart.set_x_axis({"name": heading, "num_format": "0%", "min": 0})
    chart.set_y_axis({"reverse": True})
    chart.set_size({"width": 560, "height": 160 + 20 * rows})
    worksheet.insert_chart(1, table.num_columns + 1, chart)


def add_worksheet(workbook: Any, name: str) -> Any:
    """Add a worksheet under the nearest name that Excel allows and that is still free."""
    plain = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", name).strip()
    # Excel counts a name's length in UTF-16 units, of which an emoji takes two.
    stem = plain.encode("utf-16-le")[: 2 * _LONGEST_SHEET_STEM].decode("utf-16-le", "ignore").strip() or "Sheet"
    taken = {worksheet.name.lower() for worksheet in workbook.worksheets()} | {"history"}
    names = (stem if number == 1 else f"{stem} ({number})" for number in range(1, len(taken) + 2))
    return workbook.add_worksheet(next(name for name in names if name.lower() not in taken))


def _new_worksheet(workbook: Any, sheet: Sheet, headings: list[str]) -> Any:
    worksheet = add_worksheet(workbook, sheet.name)
    worksheet.freeze_panes(1, 0)
    worksheet.set_column(0, len(headings) - 1, 16)
    bold = workbook.add_format({"bold": True})
    for index, heading in enumerate(headings):
        if heading in sheet.percents:
            worksheet.set_column(index, index, 16, workbook.add_format({"num_format": "0.0%"}))
        if not write_text(worksheet, 0, index, heading, bold):
            raise Refusal("too_long_for_excel", row=0, column=heading[:40], limit=EXCEL_CELL_LENGTH)
    return worksheet


def _write_cell(worksheet: Any, line: int, index: int, cell: str | float | None, numeric: bool) -> bool:
    """Write one cell, and return False if it is too long for Excel."""
    if isinstance(cell, str) and not (numeric and _is_exact_number(cell)):
        return not cell or write_text(worksheet, line, index, cell)
    if cell is not None and math.isfinite(number := float(cell)):
        worksheet.write_number(line, index, number)
    elif cell is not None:
        worksheet.write_string(line, index, str(cell))
    return True


def _is_exact_number(cell: str) -> bool:
    return bool(_EXACT_NUMBER.fullmatch(cell)) and len(cell.replace(".", "").strip("-0")) <= _DIGITS_OF_A_FLOAT


def write_text(worksheet: Any, line: int, index: int, text: str, *style: Any) -> bool:
    """Write text as text, and return False if it is too long for Excel."""
    if len(text) > EXCEL_CELL_LENGTH // 2 and len(text.encode("utf-16-le")) > 2 * EXCEL_CELL_LENGTH:
        return False
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take this for its own markup
        worksheet.write_rich_string(line, index, text[:1], text[1:2], text[2:], *style)
    else:
        worksheet.write_string(line, index, text, *style)
    return True
