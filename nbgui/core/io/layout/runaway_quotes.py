"""Finds a quotation mark that was left open, and then closed by chance some rows further down."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.column_block import Columns
from nbgui.core.data.cells.strings import flag_cells, is_among, matches

_MOST_CELLS_JUDGED = 20
_NUMBER = re.compile(r"-?[0-9.]+")


def first_runaway_row(columns: Columns, separator: str) -> int | None:
    """Find the first row with a quoted cell whose lines look like whole rows."""
    found = []
    for index, column in enumerate(columns):
        cells = column.cast(pa.string())
        if not _has_line_break(cells):
            continue
        breaks = np.maximum(*(pc.count_substring(cells, end).to_numpy() for end in "\r\n"))
        separators = pc.count_substring(cells, separator).to_numpy()
        rows = np.flatnonzero((breaks > 0) & (separators >= breaks * (len(columns) - 1)))
        for row in rows[np.argsort(-breaks[rows], kind="stable")][:_MOST_CELLS_JUDGED]:
            is_exact = separators[row] == breaks[row] * (len(columns) - 1) and len(columns) > 3
            if separator == "\t" or is_exact or _borders_like_rows(cells[row].as_py(), index, columns, separator):
                found.append(int(row))
    return min(found, default=None)


def _has_line_break(cells: pa.Array) -> bool:
    data = cells.buffers()[2]
    return data is not None and (b"\n" in (text := data.to_pybytes()) or b"\r" in text)


def _borders_like_rows(cell: str, index: int, columns: Columns, separator: str) -> bool:
    """Whether its later lines start like rows or, in the first column, its earlier lines end like rows."""
    lines = cell.splitlines()[:_MOST_CELLS_JUDGED]
    if index:
        column, pieces = columns[0], [line.partition(separator)[0] for line in lines[1:]]
    else:
        column, pieces = columns[-1], [line.rpartition(separator)[2] for line in lines[:-1]]
    if not pieces:
        return False
    if all(map(_NUMBER.fullmatch, pieces)):
        return bool(flag_cells(column, lambda values: matches(values, f"^{_NUMBER.pattern}$")).mean() > 0.5)
    return all(pieces) and bool(is_among(pa.array(pieces), column.cast(pa.string()).unique().to_pylist()).all())
