"""Rewrites the numbers and dates of stacked files that write them in different ways, as the first file does."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.store import Cells, spread_rows
from nbgui.core.io.inference.formats import DateClues, number_clues, proven_mark
from nbgui.core.io.inference.kinds import KindEvidence
from nbgui.core.io.layout.raw import TablePart

Rewrite = Callable[[Cells], Cells]

_JUDGED_ROWS = 1000
_FIRST_CELLS = 50
_DAY_AND_MONTH = r"^\s*(\d\d?)([/.-])(\d\d?)([/.-]\d\d)"


def rewrites_for(parts: Sequence[TablePart], pairs: Sequence[dict[str, int]]) -> list[dict[str, Rewrite]]:
    """Return, for each part, what must be done to which columns. `pairs` give each part's columns by their names."""
    columns = [{name: part.raw.columns[at] for name, at in own.items()} for part, own in zip(parts, pairs, strict=True)]
    rewrites: list[dict[str, Rewrite]] = [{} for _ in parts]
    if any(map(_may_have_decimal_commas, parts)):
        marks = [_decimal_marks(part, own) for part, own in zip(parts, columns, strict=True)]
        usual = parts[0].entry.reading.decimal_mark or next((mark for own in marks for mark in own.values()), None)
        for rewrite, own in zip(rewrites, marks, strict=True):
            rewrite |= {name: _swap_marks for name, mark in own.items() if mark != usual}
    orders = [_date_orders(part, own) for part, own in zip(parts, columns, strict=True)]
    first: dict[str, bool] = {}
    for rewrite, dates in zip(rewrites, orders, strict=True):
        rewrite |= {name: _swap_day_and_month for name, one in dates.items() if first.setdefault(name, one) != one}
    return rewrites


def _may_have_decimal_commas(part: TablePart) -> bool:
    if part.raw.layout.separator == ";" or part.entry.reading.decimal_mark == ",":
        return True
    return any(_has_commas(cells) and KindEvidence("", cells).may_be_numbers for cells in part.raw.columns)


def _has_commas(cells: Cells) -> bool:
    if cells.is_parsed:
        return False
    chunks = (chunk.dictionary if pa.types.is_dictionary(chunk.type) else chunk for chunk in cells.strings.chunks)
    return any(b"," in bytes(chunk.buffers()[2] or b"") for chunk in chunks)


def _decimal_marks(part: TablePart, columns: dict[str, Cells]) -> dict[str, str]:
    """Find the mark of each number column that has one, as it would be read in this file alone."""
    samples = {name: _sample(cells) for name, cells in columns.items()}
    clues = {
        name: number_clues(one) for name, one in samples.items() if len(one) and KindEvidence("", one).may_be_numbers
    }
    chosen, proven = part.entry.reading.decimal_mark, proven_mark(clues.values())
    marks = {}
    for name, clue in clues.items():
        if clue.decimal_mark is not None:
            marks[name] = clue.decimal_mark
        elif clue.doubtful is None:
            continue
        elif part.raw.declared.has_typed_numbers and "," not in clue.doubtful:
            marks[name] = "."
        elif mark := chosen or proven:
            marks[name] = mark
        elif part.raw.layout.separator == ";" and "," in clue.doubtful:
            marks[name] = ","
    return marks


def _date_orders(part: TablePart, columns: dict[str, Cells]) -> dict[str, bool]:
    """Say whether the day comes first, for each column of dates like 25/03/2024 that shows it."""
    orders = {}
    for name, cells in columns.items():
        first = "" if cells.is_parsed else next(filter(None, cells.strings[:_FIRST_CELLS].to_pylist()), "")
        if re.match(_DAY_AND_MONTH, first):
            clues = DateClues.of(_sample(cells))
            known = (clues.day_first, part.entry.reading.day_first, clues.is_dotted or None)
            if (day_first := next((order for order in known if order is not None), None)) is not None:
                orders[name] = day_first
    return orders


def _sample(cells: Cells) -> Cells:
    filled = np.flatnonzero(~cells.blank)
    return Cells(cells.at(filled[spread_rows(len(filled), _JUDGED_ROWS)]))


def _swap_marks(cells: Cells) -> Cells:
    strings = cells.strings.cast(pa.string())
    swapped = strings
    for old, new in ((",", "\0"), (".", ","), ("\0", ".")):
        swapped = pc.replace_substring(swapped, old, new)
    return Cells(pc.if_else(pc.match_substring_regex(strings, r"[.,]\d"), swapped, strings))


def _swap_day_and_month(cells: Cells) -> Cells:
    return Cells(pc.replace_substring_regex(cells.strings.cast(pa.string()), _DAY_AND_MONTH, r"\3\2\1\4"))
