"""Tells totals and footnotes at the end of a table from its last rows."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.numbers import NumberFormat
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.cells.strings import is_among, strings_of
from nbgui.core.io.layout.row_source import RowBatch
from nbgui.core.runtime.arrays import Flags, Ints

_TOTAL = re.compile(
    r"((grand |sub-? ?)?totals?|sum|summe|gesamt|[合总總共小] *[计計]|总和|汇总)( ?\(.*\))? ?[:：]?", re.I
)
_SUMMARY = re.compile(r"(average|mean|avg|count|平均值?|均值) ?[:：]?", re.I)
_NOTE = re.compile(r"```|# |//|\(?\d+ rows|(sources?|notes?|注|备注|说明|数据来源|资料来源|制表人?) ?[:：]", re.I)
_FIGURE = re.compile(r"[-—–/]*|\W{0,3}\d[\d\s.,'eE+-]{0,40}\D{0,4}")
_MOST_END_ROWS = 12
_MOST_COLUMNS_SUMMED = 40


def footers(batch: RowBatch, rows: Ints, blank: Flags) -> Iterator[tuple[int, bool]]:
    """Yield the footer rows from the bottom up, each with whether it is a total. The first row is always data."""
    for index in range(len(rows) - 1, max(len(rows) - _MOST_END_ROWS, 0), -1):
        row = int(rows[index])
        cells = cells_of(batch.columns, row)
        if cells[0] and not any(cells[1:]):
            is_short = batch.flaws is not None and batch.flaws.is_uneven[row]
            is_prose = len(cells) > 2 and not are_figures(cells) and (is_short or blank[row - 1])
            # Where only the first column is filled, such a row is nothing special.
            if not ((_NOTE.match(cells[0]) or is_prose) and any(cells_of(batch.columns, int(rows[0]))[1:])):
                return
            yield row, False
        elif _is_total(cells, batch.columns, rows[:index]):
            yield row, True
        else:
            return


def cells_of(columns: list[pa.Array], row: int) -> list[str]:
    return [column[row].as_py().strip() for column in columns]


def are_figures(cells: list[str]) -> bool:
    """Whether every cell is a number, a dash or blank."""
    return all(map(_FIGURE.fullmatch, cells))


def _is_total(cells: list[str], columns: list[pa.Array], above: Ints) -> bool:
    index = next((index for index, cell in enumerate(cells) if cell), 0)
    label, figures = cells[index], cells[index + 1 :]
    is_total = _TOTAL.fullmatch(label) is not None
    if not (is_total or _SUMMARY.fullmatch(label)):
        return index > 0 and len(above) >= 5 and are_figures(cells) and _sums(cells, columns, above) >= 2
    others = columns[index].take(above).cast(pa.string())
    if not (any(figures) and are_figures(figures)) or is_among(pc.utf8_trim_whitespace(others), [label]).any():
        return False
    among_numbers = np.isnan(Cells(others).numbers(NumberFormat())).mean() < 0.5
    has_gaps = any(over and not cell for cell, over in zip(cells, cells_of(columns, int(above[0])), strict=True))
    return bool(among_numbers or has_gaps or (is_total and (len(cells) > 2 or _sums(cells, columns, above))))


def _sums(cells: list[str], columns: list[pa.Array], above: Ints) -> int:
    """Count the cells that equal the sum of the cells above them."""
    totals = Cells(strings_of(cells[:_MOST_COLUMNS_SUMMED])).numbers(NumberFormat())
    count = 0
    for index in np.flatnonzero(np.nan_to_num(totals)):
        numbers = np.nan_to_num(Cells(columns[index].take(above)).numbers(NumberFormat()))
        count += bool(np.count_nonzero(numbers) > 2 and np.isclose(numbers.sum(), totals[index], 1e-4))
    return count
