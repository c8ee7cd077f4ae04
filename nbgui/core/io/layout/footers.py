"""Tells totals and footnotes from the first and last rows of a table."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.column_block import ColumnBlock, Columns
from nbgui.core.data.cells.numbers import NumberFormat
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.cells.strings import is_among, strings_of
from nbgui.core.io.layout.row_source import RowBatch
from nbgui.core.runtime.arrays import Flags, Ints

_TOTAL = re.compile(
    r"((grand |sub-? ?)?totals?|sum|summe|gesamt|[合总總共小] *[计計]|总和|汇总)( ?\(.*\))? ?[:：]?", re.I
)
_SUMMARY = re.compile(r"(average|mean|avg|count|平均值?|均值) ?[:：]?", re.I)
_QUALIFIED_TOTAL = re.compile(
    r"(.{1,25} )?(sub-? ?)?totals?\b.{0,25}|(closing|ending) balance.{0,25}|.{0,8}([合总總小] *[计計]|汇总).{0,12}"
    r"|共 ?\d+ ?[笔条项].{0,8}",
    re.I,
)
_DETAIL = re.compile(r"[^\W\d][\w ]{1,15}(：|: )")
_NUMBER_OR_DATE = re.compile(
    r"\W{0,3}\d[\d\s.,'/:eE+TZ年月日-]{0,40}(\W{0,2}|[^\W\d]{0,3})|\d\d?[ -][A-Za-z]{3,9}[ -]\d+"
)
_NOTE = re.compile(
    r"```|# |//|[*※†] ?\w.{9}|[-=_]{5}|\(?\d+ rows|(sources?|notes?|注|备注|说明|数据来源|资料来源|制表人?) ?[:：]",
    re.I,
)
_FIGURE = re.compile(r"[-—–/]*|\W{0,3}\d[\d\s.,'eE+-]{0,40}\D{0,4}")
_CODE_FENCE = "```"
_MOST_END_ROWS = 12
_ROWS_COMPARED = 50
_FEWEST_SUMMED = 5
_NO_LABEL = "-—–/*"
_PLAIN_NUMBER = re.compile(r"\D{0,3}?(-?\d[\d,]*(?:\.\d+)?)\D{0,4}")
_MOST_COLUMNS_SUMMED = 40


def footers(batch: RowBatch, rows: Ints, blank: Flags, *, totals_only: bool) -> Iterator[tuple[int, bool]]:
    """Yield the footer rows from the bottom up, each with whether it is a total. The first row is always data.

    With `totals_only`, only a named total or a Markdown fence is a footer: any other may be a sparse row to classify.
    """
    for index in range(len(rows) - 1, max(len(rows) - _MOST_END_ROWS, 0), -1):
        row, above = int(rows[index]), rows[:index]
        cells = cells_of(batch.columns, row)
        is_short = batch.flaws is not None and bool(batch.flaws.is_uneven[row])
        if _is_named_total(cells, batch.columns, above, is_short):
            yield row, True
        elif "".join(cells) == _CODE_FENCE:
            yield row, False
        elif totals_only:
            return
        elif _is_note(cells, batch.columns, above, is_apart=is_short or bool(blank[row - 1])):
            yield row, False
        elif _adds_up(cells, batch.columns, above):
            yield row, True
        else:
            return


def is_total_on_top(batch: RowBatch, rows: Ints, *, named_only: bool) -> bool:
    """Whether the first of the rows, which are the table's first, is the total of the others."""
    if len(rows) <= _FEWEST_SUMMED:
        return False
    cells, below = cells_of(batch.columns, int(rows[0])), rows[1:]
    if _TOTAL.fullmatch(next(filter(None, cells), "")) and _is_named_total(cells, batch.columns, below, is_short=False):
        return True
    return not named_only and _adds_up(cells, batch.columns, below, are_all=batch.is_last)


def cells_of(columns: Columns, row: int) -> list[str]:
    cells = columns.row(row).to_pylist() if isinstance(columns, ColumnBlock) else [one[row].as_py() for one in columns]
    return [cell.strip() for cell in cells]


def are_figures(cells: list[str]) -> bool:
    """Whether every cell is a number, a dash or blank."""
    return all(map(_FIGURE.fullmatch, cells))


def _is_note(cells: list[str], columns: Columns, above: Ints, is_apart: bool) -> bool:
    """Whether the row is a remark in its first cell, or a few signatures and dates such as "Checked by: Ann"."""
    text, filled = cells[0], list(filter(None, cells))
    if len(filled) > 1:
        are_details = len(filled) < len(cells) and all(map(_DETAIL.match, filled))
        return are_details and not any(map(_DETAIL.match, cells_of(columns, int(above[0]))))
    # Where only the first column is filled, such a row is nothing special.
    if not text or not any(cells_of(columns, int(above[0]))[1:]):
        return False
    if _NOTE.match(text):
        return True
    if are_figures(cells):
        return False
    others = _cells_above(columns[0], above)
    is_sentence = len(text) > max(20, 3 * max(map(len, others)))
    return (
        (is_apart and len(cells) > 2) or is_sentence or (_are_numbers_or_dates(others) and not _is_number_or_date(text))
    )


def _is_named_total(cells: list[str], columns: Columns, above: Ints, is_short: bool) -> bool:
    index = next((index for index, cell in enumerate(cells) if cell), 0)
    label, figures = cells[index], cells[index + 1 :]
    is_total = _TOTAL.fullmatch(label) is not None
    is_plain = is_total or _SUMMARY.fullmatch(label) is not None
    if not any(figures) or not (is_plain or _QUALIFIED_TOTAL.fullmatch(label)):
        return False
    others = columns[index].take(above).cast(pa.string())
    if is_among(pc.utf8_trim_whitespace(others), [label]).any():
        return False
    if _are_numbers_or_dates(_cells_above(columns[index], above)):
        return True
    if not are_figures(figures):
        return False
    if not is_plain:  # "Total Recall" is a film.
        return is_short or bool(_sums(cells, columns, above))
    has_gaps = any(over and not cell for cell, over in zip(cells, cells_of(columns, int(above[0])), strict=True))
    return bool(has_gaps or (is_total and (len(cells) > 2 or _sums(cells, columns, above))))


def _cells_above(column: pa.Array, above: Ints) -> list[str]:
    return [cell.strip() for cell in column.take(above[-_ROWS_COMPARED:]).to_pylist()]


def _are_numbers_or_dates(cells: list[str]) -> bool:
    return sum(map(_is_number_or_date, cells)) > max(0.7 * sum(map(bool, cells)), len(cells) / 2)


def _is_number_or_date(cell: str) -> bool:
    return _NUMBER_OR_DATE.fullmatch(cell) is not None


def _adds_up(cells: list[str], columns: Columns, others: Ints, *, are_all: bool = True) -> bool:
    """Whether a row is the sum of the others, whatever it is called: "-", "England" or nothing.

    If the others are only the first of many, a row without a label need only exceed their sum.
    """
    numbers = [number for number in map(_rough_number, cells[:_MOST_COLUMNS_SUMMED]) if number]
    is_unlabelled = not cells[0].strip(_NO_LABEL) and are_figures(cells)
    if len(others) < _FEWEST_SUMMED or not numbers or not (is_unlabelled or are_all):
        return False
    if is_unlabelled:
        return _sums(cells, columns, others, may_exceed=not are_all) >= min(len(numbers), 2)
    # Among small counts, a few cells are sums by chance.
    needed = max(2, len(numbers) / 2)
    return _count_outsized(cells, columns, others) >= needed and _sums(cells, columns, others) >= needed


def _count_outsized(cells: list[str], columns: Columns, others: Ints) -> int:
    """Count the cells that are at least the sum of a few others. That spares most tables the adding up."""
    few = (cells_of(columns[:_MOST_COLUMNS_SUMMED], row) for row in others[:_FEWEST_SUMMED].tolist())
    by_column = zip(map(_rough_number, cells), zip(*few, strict=True), strict=False)
    return sum(number > 0 and number >= sum(map(_rough_number, column)) for number, column in by_column)


def _rough_number(cell: str) -> float:
    found = _PLAIN_NUMBER.fullmatch(cell)
    return float(found[1].replace(",", "")) if found else 0


def _sums(cells: list[str], columns: Columns, others: Ints, *, may_exceed: bool = False) -> int:
    """Count the cells that equal the sum of the other cells of their column."""
    totals = Cells(strings_of(cells[:_MOST_COLUMNS_SUMMED])).numbers(NumberFormat())
    count = 0
    for index in np.flatnonzero(np.nan_to_num(totals)).tolist():
        numbers = np.nan_to_num(Cells(columns[index].take(others)).numbers(NumberFormat()))
        is_sum = np.isclose(numbers.sum(), totals[index], 1e-4) or (may_exceed and 0 < numbers.sum() < totals[index])
        if is_sum and np.count_nonzero(numbers) > 2:
            count += 1
    return count
