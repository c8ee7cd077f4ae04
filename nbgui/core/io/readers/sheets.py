"""Chooses among a workbook's sheets or a web page's tables, and finds the table in the chosen one."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from dataclasses import replace as replace_field
from itertools import islice

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from nbgui.core.contract.choices import ReadOptions
from nbgui.core.contract.messages import Fix, Notice, Refusal
from nbgui.core.data.cells.strings import is_blank
from nbgui.core.data.fixes import reading_fix
from nbgui.core.io.layout.header import HEAD_ROWS, Row, row_holding
from nbgui.core.io.layout.names import matched, name_key
from nbgui.core.io.layout.row_source import Expectation, RowSource, header_for
from nbgui.core.io.readers.source_file import SourceFile
from nbgui.core.io.readers.typed import one_batch
from nbgui.core.runtime.progress import Progress

PREVIEW_ROWS = 50

_MOST_SHEETS_OFFERED = 4
_LEAST_TABLE_CELLS = 60
_MOST_SUMMARY_ROWS = 30
_MOST_DESCRIPTION_ROWS, _MOST_DESCRIPTION_COLUMNS = 500, 12
_LETTER = re.compile(r"[^\W\d]")
_DESCRIPTION = re.compile(
    r"(?i).*(read ?me|about|notes|descriptions?|code ?book|dictionary|variables|legend|metadata|instructions|contents"
    r"|说明|說明|字典|描述|目录|含义|简介).*|info|key|cover"
)


@dataclass(frozen=True)
class Preview:
    """A sheet's first rows."""

    name: str
    rows: list[list[str]]
    height: int

    @property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    @property
    def may_be_description(self) -> bool:
        """Whether it is short, with few cells in a row, however far apart they stand."""
        filled = np.median([sum(map(bool, row)) for row in self.rows])
        return self.height <= _MOST_DESCRIPTION_ROWS and bool(filled <= _MOST_DESCRIPTION_COLUMNS)

    @property
    def size(self) -> tuple[bool, int]:
        return self.width > 1, sum(bool(cell) for row in self.rows for cell in row)


def chosen_sheet(file: SourceFile, options: ReadOptions, names: Sequence[str]) -> str | None:
    """Return the sheet that the user chose, by name or number. In an archive, the choice may be of the file itself."""
    wanted = options.sheet
    if wanted is None or (wanted == file.name and wanted not in names):
        return None
    if found := matched([wanted], names):
        return found[wanted]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise Refusal("no_such_sheet", fixes=_sheet_fixes(names), sheet=wanted, sheets=tuple(names))


def likeliest_sheet(
    names: Sequence[str], preview: Callable[[str], Preview], expected: Expectation | None, progress: Progress
) -> str | None:
    """Choose the first sheet with the model's columns, or with a table that is not about another; else the largest."""
    seen: list[Preview] = []
    best: Preview | None = None
    for name in names:
        progress.check()
        if not (sheet := preview(name)).height:
            continue
        seen.append(sheet)
        if expected is not None:
            if _holds_columns(sheet.rows, expected.names):
                return name
        elif sheet.size >= (True, _LEAST_TABLE_CELLS) and (best is None or _is_about(best, sheet)):
            best = sheet
            if not sheet.may_be_description:
                break
    best = best or max(seen, key=lambda sheet: sheet.size, default=None)
    if best is None:
        return None
    return next((other for other in seen if other is not best and _describes(best, other)), best).name


def guess_notices(code: str, chosen: str, names: Sequence[str]) -> tuple[Notice, ...]:
    """Say which of several sheets, tables or files was opened, with the others as fixes."""
    others = tuple(name for name in names if name != chosen)
    return (Notice(code, {"sheet": chosen, "others": others}, fixes=_sheet_fixes(others)),) if others else ()


def sheet_source(
    file: SourceFile, columns: list[pa.Array], rows_above: int, options: ReadOptions, expected: Expectation | None
) -> RowSource:
    """Find the header and the table in a sheet's cells, which start under so many empty rows."""
    head = [column[: HEAD_ROWS + (options.header_row or 0)].to_pylist() for column in columns]
    rows = [list(row) for row in zip(*head, strict=True)]
    if not any(cell.strip() for row in rows for cell in row):
        raise Refusal("empty_file", file=file.name)
    # Rows are counted as the spreadsheet counts them.
    header = header_for([[""] * len(columns)] * rows_above + rows, len(columns), options, expected)
    body = [column[max(header.first_data_row - rows_above, 0) :] for column in columns]
    notices = []
    end = len(body) if header.row is None or options.keep_all_rows else _end_of_table(header.headings, body)
    if end < len(body):
        beside = tuple(heading for heading in header.headings[end:] if heading.strip())
        fix = reading_fix("keep_all_rows", options, keep_all_rows=True)
        notices.append(Notice("cells_beside_table", {"columns": beside}, fixes=(fix,)))
        header, body = replace_field(header, headings=header.headings[:end]), body[:end]
    header_row = 0 if header.row is None else header.row + 1
    return RowSource(
        replace(options, encoding=None, separator=None, quotes=None, header_row=header_row, sheet=None),
        header,
        len(body),
        one_batch(body),
        tuple(notices),
        keeps_blank_rows=expected is not None and len(body) == 1,
        declared=header.declared,
    )


def _sheet_fixes(names: Sequence[str]) -> tuple[Fix, ...]:
    fixes = (reading_fix("use_sheet", ReadOptions(), {"sheet": name}, sheet=name) for name in names)
    return tuple(islice(fixes, _MOST_SHEETS_OFFERED))


def _is_about(first: Preview, later: Preview) -> bool:
    """Whether the first sheet is a description or a summary, and the later one the data."""
    if _DESCRIPTION.fullmatch(later.name):
        return False
    is_dwarfed = first.height <= _MOST_SUMMARY_ROWS and later.height >= 10 * first.height and later.width >= first.width
    return is_dwarfed or bool(_DESCRIPTION.fullmatch(first.name)) or _describes(first, later)


def _describes(first: Preview, other: Preview) -> bool:
    """Whether the first sheet lists the other's headings, each once, down one or more of its columns."""
    if not first.may_be_description or other.height < 3:
        return False
    header = max(other.rows[:10], key=lambda row: sum(bool(_LETTER.search(cell)) for cell in set(row)))
    headings = {name_key(cell) for cell in header if _LETTER.search(cell)}
    listed: set[str] = set()
    for column in zip(*first.rows, strict=True):
        uses = Counter(map(name_key, filter(None, column)))
        found = {heading for heading in headings if uses[heading] == 1}
        if len(found) > 1:
            listed |= found
    return len(listed) >= max(3, min(len(headings), PREVIEW_ROWS) / 2)


def _holds_columns(rows: Sequence[Row], names: Sequence[str]) -> bool:
    """Whether the rows have a header of the model's columns. One name of several is not enough."""
    row = row_holding(names, rows)
    return row is not None and len(matched(names, rows[row])) > (len(names) > 2)


def _end_of_table(headings: Sequence[str], body: Sequence[pa.Array]) -> int:
    """Find the empty column that sets a legend or a small summary off from the table."""
    for gap in range(2, len(body) - 1):
        if not headings[gap].strip() and is_blank(body[gap]).all():
            heights = [len(column) - int(np.argmin(np.append(is_blank(column)[::-1], False))) for column in body]
            if 0 < 2 * max(heights[gap:]) < max(heights[:gap]):
                return gap
            break
    return len(body)
