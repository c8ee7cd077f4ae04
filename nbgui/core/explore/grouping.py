"""Sorts rows into a few groups by one column: its values, ranges of a number, or periods of a date."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.data.cells.periods import Periods
from nbgui.core.data.column_types import Cycle
from nbgui.core.data.ranges import equal_edges
from nbgui.core.data.values import Categories
from nbgui.core.explore.conditions import Between, Blank, Condition, Equals, OnDatePart, OtherThan
from nbgui.core.explore.scope import Scope
from nbgui.core.features.features import CategoryOf, DatePartOf, ordinals
from nbgui.core.runtime.arrays import Floats, Ints, count_codes
from nbgui.core.runtime.progress import Progress

DatePart: TypeAlias = Literal["time"] | Cycle

_MOST_RANGES, _MOST_SINGLE_NUMBERS, _MOST_PERIODS = 10, 12, 48


@dataclass(frozen=True)
class Grouping:
    conditions: list[Condition]
    """One for each group."""
    codes: Ints
    """(rows,) indices into `conditions`; -1 for a blank."""

    @property
    def categories(self) -> Categories:
        return Categories(self.codes, ordinals(len(self.conditions)))

    def with_blanks(self, column: str) -> "Grouping":
        """Add a last group of the blank rows, if there are any."""
        if not (blank := self.codes < 0).any():
            return self
        return Grouping([*self.conditions, Blank(column)], np.where(blank, len(self.conditions), self.codes))


def group_rows(
    scope: Scope, rows: Examples, name: str, most: int, progress: Progress, part: DatePart = "time"
) -> Grouping:
    """Group rows by a column. Of a category's values, those after the `most` commonest make one group."""
    column_type = scope.type(name)
    if column_type.has_labels:
        return _by_value(name, CategoryOf(name).read(rows), most)
    if part != "time" and part in column_type.cycles:
        values = DatePartOf(name, part).read(rows)
        return Grouping([OnDatePart(name, part, index) for index in range(len(values.labels))], values.codes)
    numbers = scope.numbers(rows, name, progress)
    if np.isnan(numbers).all():
        return Grouping([], np.full(len(rows), -1))
    if periods := column_type.periods(numbers, min(most, _MOST_PERIODS)):
        return _by_period(name, numbers, periods)
    return _by_range(name, numbers, rows.weights)


def commonest(column: Categories, most: int) -> Categories:
    """Keep the `most` commonest labels, in their order, and turn every other value into a blank."""
    rows = count_codes(column.codes, len(column.labels))
    kept = np.sort(np.argsort(-rows, kind="stable")[: min(most, np.count_nonzero(rows))])
    if len(kept) == len(rows):
        return column
    indices = np.full(len(rows) + 1, -1)
    indices[kept] = np.arange(len(kept))
    return Categories(indices[column.codes], column.labels.take(kept))


def are_whole(numbers: Floats) -> bool:
    """Tell whether every filled number is an integer, and small enough to count in ones."""
    return not ((np.floor(numbers) < numbers) | (np.abs(numbers) >= 1e12)).any()


def _by_value(name: str, values: Categories, most: int) -> Grouping:
    common = commonest(values, most)
    labels = common.labels.to_pylist()
    conditions: list[Condition] = [Equals(name, label) for label in labels]
    if not (rare := (common.codes < 0) & (values.codes >= 0)).any():
        return Grouping(conditions, common.codes)
    return Grouping([*conditions, OtherThan(name, tuple(labels))], np.where(rare, len(labels), common.codes))


def _by_range(name: str, numbers: Floats, weights: Floats | None) -> Grouping:
    filled, is_whole = numbers[~np.isnan(numbers)], are_whole(numbers)
    if len(values := np.unique(filled)) <= _MOST_SINGLE_NUMBERS:
        ends = values + 1 if is_whole else np.nextafter(values, np.inf)
        spans = list(zip(values.tolist(), ends.tolist(), strict=True))
    else:
        cuts = equal_edges(numbers, int(np.clip(np.sqrt(len(filled)) / 3, 2, _MOST_RANGES)), weights)
        first, last = (float(filled.min()), float(filled.max()) + 1) if is_whole else (-math.inf, math.inf)
        spans = list(pairwise([first, *cuts, last]))
    return _in_ranges(numbers, [Between(name, low, high, is_whole) for low, high in spans])


def _by_period(name: str, numbers: Floats, periods: Periods) -> Grouping:
    named = zip(pairwise(periods.edges.tolist()), periods.names, strict=True)
    return _in_ranges(numbers, [Between(name, low, high, True, period) for (low, high), period in named])


def _in_ranges(numbers: Floats, ranges: list[Between]) -> Grouping:
    """Group numbers by ascending ranges that cover them, leaving out the empty ranges."""
    codes = np.searchsorted([one.low for one in ranges], numbers, "right") - 1
    codes[np.isnan(numbers)] = -1
    met = count_codes(codes, len(ranges)) > 0
    indices = np.append(np.cumsum(met) - 1, -1)
    return Grouping([ranges[index] for index in np.flatnonzero(met)], indices[codes])
