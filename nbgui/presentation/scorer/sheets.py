"""The two kinds of sheet behind the scoring workbook: tables of constants, and columns of formulas."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from xlsxwriter.utility import quote_sheetname, xl_col_to_name, xl_range_abs, xl_rowcol_to_cell

from nbgui.core.io.export import add_worksheet, write_text
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.language import _

ROW = "\0"
"""Stands for the row's number in a formula."""
RULED_OUT = -1e200
"""Stands for log 0, which a cell cannot hold."""


@dataclass(frozen=True)
class Formula:
    text: str


Cell = str | float | Formula | None


class Styles:
    def __init__(self, workbook: Any) -> None:
        self.title = workbook.add_format({"bold": True, "font_size": 14})
        self.heading = workbook.add_format({"bold": True, "bottom": 1, "text_wrap": True, "valign": "bottom"})
        self.unused_heading = workbook.add_format({"bottom": 1, "text_wrap": True, "font_color": "#767676"})
        self.answer_heading = workbook.add_format({"bold": True, "bottom": 1, "bg_color": "#E4E6FB"})
        self.answer = workbook.add_format({"bg_color": "#F3F4FD", "num_format": "0.0%"})
        self.points = workbook.add_format({"num_format": "0.00"})
        self.ruled_out = workbook.add_format({"num_format": '"−∞";"−∞"'})
        self.wrapped = workbook.add_format({"text_wrap": True, "valign": "top"})
        self.text = workbook.add_format({"num_format": "@"})
        self.date = workbook.add_format({"num_format": "[>9999999]0;yyyy-mm-dd"})  # 20230403 stays as it is


class SheetTable:
    """Where a table's cells are, under its headings."""

    def __init__(self, sheet: str, first_row: int, rows: int) -> None:
        self._sheet, self._first_row, self._rows = sheet, first_row, rows

    def column(self, column: int, rows: int | None = None) -> str:
        """The range of one column, or of its first `rows`."""
        last = self._first_row + (rows or self._rows) - 1
        return f"{self._sheet}!{xl_range_abs(self._first_row, column, last, column)}"

    def row(self, row: int, first: int, count: int) -> str:
        line = self._first_row + row
        return f"{self._sheet}!{xl_range_abs(line, first, line, first + count - 1)}"

    def cell(self, row: int, column: int) -> str:
        return f"{self._sheet}!{xl_rowcol_to_cell(self._first_row + row, column, row_abs=True, col_abs=True)}"


class TableSheet:
    """Tables one under another. The worksheet is only added once it has one."""

    def __init__(self, workbook: Any, name: str, styles: Styles) -> None:
        self._workbook, self._name, self._styles = workbook, name, styles
        self._worksheet: Any = None
        self._next_row = 0

    def next_table(self, rows: int) -> SheetTable:
        """Where the next table will be, for formulas in it that refer to it."""
        return SheetTable(quote_sheetname(self._name), self._next_row + 1, rows)

    def add(self, headings: Sequence[str], rows: Sequence[Sequence[Cell]], points: range = range(0)) -> SheetTable:
        """Write a table. The columns in `points` are shown to two decimals."""
        if self._worksheet is None:
            self._worksheet = add_worksheet(self._workbook, self._name)
            self._worksheet.set_column(0, 0, 40)
            self._worksheet.set_column(1, 60, 15)
        for column, heading in enumerate(headings):
            write_text(self._worksheet, self._next_row, column, heading, self._styles.heading)
        for line, row in enumerate(rows, self._next_row + 1):
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    write_text(self._worksheet, line, column, cell)
                elif isinstance(cell, Formula):
                    self._worksheet.write_formula(line, column, cell.text, None, "")
                elif cell is not None:
                    style = self._styles.ruled_out if cell == RULED_OUT else self._styles.points
                    self._worksheet.write_number(line, column, cell, style if column in points else None)
        table = self.next_table(len(rows))
        self._next_row += len(rows) + 2
        return table


class Workings:
    """Columns of formulas, with a row for each row of the first sheet. All are empty while that row is."""

    def __init__(self, typed_area: str) -> None:
        self.columns = [(_("Row is filled"), f'IF(COUNTA(INDEX({typed_area},ROW(),0))>0,1,"")')]

    def add(self, heading: str, formula: str) -> str:
        """Add a column, and return the reference to its cell in the same row."""
        self.columns.append((heading, f'IF($A{ROW}="","",{formula})'))
        return f"${xl_col_to_name(len(self.columns) - 1)}{ROW}"

    def add_block(self, columns: Sequence[tuple[str, str]]) -> tuple[list[str], str]:
        """Add neighbouring columns, and return the references to their cells and to their range."""
        cells = [self.add(heading, formula) for heading, formula in columns]
        return cells, f"{cells[0]}:{cells[-1]}"

    def write(self, worksheet: Any, rows: int, styles: Styles, progress: Progress) -> None:
        worksheet.freeze_panes(1, 0)
        worksheet.set_column(0, len(self.columns) - 1, 16)
        for column, (heading, formula) in enumerate(progress.each(self.columns)):
            write_text(worksheet, 0, column, heading, styles.heading)
            for row in range(1, rows + 1):
                worksheet.write_formula(row, column, formula.replace(ROW, str(row + 1)), None, "")


def quoted(text: str) -> str:
    """Text as a literal in a formula."""
    return '"' + text.replace('"', '""') + '"'


def literal(number: float) -> str:
    return f"({number!r})".upper() if number < 0 else repr(float(number)).upper()
