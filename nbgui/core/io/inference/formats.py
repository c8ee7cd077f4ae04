"""Works out how a column writes its numbers and dates."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow.compute as pc

from nbgui.core.data.cells.number_block import MAGNITUDE_ROWS, NumberCells
from nbgui.core.data.cells.numbers import CURRENCY
from nbgui.core.data.cells.store import Cells, spread_rows
from nbgui.core.data.cells.strings import flag_cells, flags_of, matches, strings_of
from nbgui.core.runtime.arrays import Floats

_PROBE = 20
_PROVES_POINT = re.compile(r"\.(?!\d{3} *$)|^\W*0\.")


@dataclass(frozen=True)
class NumberClues:
    """What a column's cells show of the way that it writes numbers."""

    decimal_mark: str | None
    """The mark that cells prove, if any do."""
    doubtful: str | None
    """A cell like 1,234 that is another number with the other mark."""
    unit: str

    @classmethod
    def of(cls, cells: Cells) -> Self:
        points, doubtful = _plain_clues(cells)
        others = cells.plain.others
        if not len(others.values):
            return cls("." if points else None, doubtful, "")
        numerals = others.numerals
        unit = _usual_unit(cells)
        counts = others.counts * (numerals.carry("") | numerals.carry(unit))
        as_point, as_comma = ~np.isnan(numerals.with_point), ~np.isnan(numerals.with_comma)
        points += int(counts[as_point & ~as_comma].sum())
        commas = int(counts[as_comma & ~as_point].sum())
        either = np.flatnonzero(as_point & as_comma & (numerals.with_point != numerals.with_comma) & (counts > 0))
        if len(either):
            doubtful = others.tidy[int(either[0])].as_py()
        if points == commas:
            return cls(None, doubtful, unit)
        return cls("." if points > commas else ",", doubtful, unit)


@dataclass(frozen=True)
class DateClues:
    day_first: bool | None
    """The order that cells prove, if any do."""
    doubtful: str | None
    """A cell like 01/02/2024 that is another day in the other order."""

    @classmethod
    def of(cls, cells: Cells) -> Self:
        distinct = cells.distinct
        by_day, by_month = distinct.datings.day_first, distinct.datings.month_first
        days = distinct.counts[~np.isnat(by_day) & np.isnat(by_month)].sum()
        months = distinct.counts[np.isnat(by_day) & ~np.isnat(by_month)].sum()
        either = np.flatnonzero(~np.isnat(by_day) & ~np.isnat(by_month) & (by_day != by_month))
        doubtful = distinct.tidy[int(either[0])].as_py() if len(either) else None
        return cls(None if days == months else bool(days > months), doubtful)

    @property
    def is_dotted(self) -> bool:
        """Whether dates are written like 01.02.2024, which always puts the day first."""
        return self.doubtful is not None and re.match(r"\d+\.", self.doubtful) is not None


_PROVEN_POINT, _NO_CLUES = NumberClues(".", None, ""), NumberClues(None, None, "")
_clues: WeakKeyDictionary[Cells, NumberClues] = WeakKeyDictionary()


def number_clues(cells: Cells) -> NumberClues:
    if isinstance(cells, NumberCells) and (cells.summary.proves_point or cells.summary.is_canonical):
        return _PROVEN_POINT if cells.summary.proves_point else _NO_CLUES
    if cells not in _clues:
        _clues[cells] = NumberClues.of(cells)
    return _clues[cells]


def is_sign(unit: str) -> bool:
    """Whether the unit is a currency or percent sign, and so cannot be a stray word."""
    return bool(matches(strings_of([unit]), f"^({CURRENCY}|[%‰元])$")[0])


def proven_mark(columns: Iterable[NumberClues]) -> str | None:
    """The decimal mark of a whole file, if its columns prove one and agree."""
    marks = {clues.decimal_mark for clues in columns} - {None}
    return marks.pop() if len(marks) == 1 else None


def magnitude_of(numbers: Floats) -> float | None:
    """Return the mean power of ten of the non-zero numbers."""
    sizes = np.abs(numbers[spread_rows(len(numbers), MAGNITUDE_ROWS)])
    sizes = sizes[sizes > 0]
    return round(float(np.log10(sizes).mean()), 1) if len(sizes) else None


def _plain_clues(cells: Cells) -> tuple[int, str | None]:
    """Count the plain cells that prove a decimal point, and find one that is ambiguous."""
    numbers = cells.plain.numbers
    # Most columns of decimals show it at once.
    if not len(cells.plain.other_rows) and any(map(_PROVES_POINT.search, cells.strings[:_PROBE].to_pylist())):
        return len(numbers), None
    has_point = ~np.isnan(numbers) & flag_cells(cells.strings, lambda values: flags_of(pc.match_substring(values, ".")))
    if not has_point.any():
        return 0, None
    in_doubt = np.flatnonzero(cells.point_in_doubt)
    doubtful = cells.strings[int(in_doubt[0])].as_py().strip() if len(in_doubt) else None
    return int(has_point.sum()) - len(in_doubt), doubtful


def _usual_unit(cells: Cells) -> str:
    """The commonest currency or percent sign; or a unit, if most of the numbers carry it."""
    others = cells.plain.others
    counts = others.counts * (others.numerals.has_digits & ~others.numerals.carry(""))
    if not counts.any():
        return ""
    units = pc.dictionary_encode(others.numerals.units)
    totals = np.bincount(units.indices.to_numpy(), counts)
    unit = str(units.dictionary[int(totals.argmax())].as_py())
    numbers = np.count_nonzero(~np.isnan(cells.plain.numbers)) + others.counts[others.numerals.has_digits].sum()
    return unit if is_sign(unit) or 2 * totals.max() > numbers else ""
