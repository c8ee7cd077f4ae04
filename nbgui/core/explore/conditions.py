"""Conditions on rows. A bar, a cell or a segment is the rows that meet a few of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from nbgui.core.data.cases import Cases
from nbgui.core.data.cells.strings import is_among
from nbgui.core.explore.scope import Scope
from nbgui.core.features.features import CategoryOf, DatePartOf, OptionsOf
from nbgui.core.runtime.arrays import Flags


@dataclass(frozen=True)
class Equals:
    """A category has this value."""

    column: str
    label: str

    def holds(self, scope: Scope, rows: Cases) -> Flags:
        values = CategoryOf(self.column).read(rows)
        index = values.labels.index(self.label).as_py()
        return np.asarray((values.codes == index) & (index >= 0))


@dataclass(frozen=True)
class HasOption(Equals):
    """A list of ticked options includes this one."""

    def holds(self, scope: Scope, rows: Cases) -> Flags:
        bag = OptionsOf(self.column).read(rows)
        return np.asarray(bag.matrix @ np.asarray(is_among(bag.labels, (self.label,)), float) > 0)


@dataclass(frozen=True)
class OtherThan:
    """A category is filled, and with none of these values."""

    column: str
    labels: tuple[str, ...]

    def holds(self, scope: Scope, rows: Cases) -> Flags:
        values = CategoryOf(self.column).read(rows)
        return np.asarray(np.append(~is_among(values.labels, self.labels), False)[values.codes])


@dataclass(frozen=True)
class Between:
    """low ≤ value < high, for a number, a date in days from 1970, or a text's length in words."""

    column: str
    low: float = -math.inf
    high: float = math.inf
    is_whole: bool = False
    """The column holds whole numbers, so the range can be written by its last value."""
    name: str = ""
    """Of a calendar period, such as 2024-03."""

    @property
    def is_one_value(self) -> bool:
        return self.high == (self.low + 1 if self.is_whole else math.nextafter(self.low, math.inf))

    def holds(self, scope: Scope, rows: Cases) -> Flags:
        numbers = scope.numbers(rows, self.column)
        return (numbers >= self.low) & (numbers < self.high)


@dataclass(frozen=True)
class OnDatePart:
    """A date is in this month, or on this weekday; 0 is January or Monday."""

    column: str
    part: Literal["month", "weekday"]
    index: int

    def holds(self, scope: Scope, rows: Cases) -> Flags:
        return np.asarray(DatePartOf(self.column, self.part).read(rows).codes == self.index)


@dataclass(frozen=True)
class HasWord:
    column: str
    word: str

    def holds(self, scope: Scope, rows: Cases) -> Flags:
        bag = scope.words(Cases(rows.table), self.column)
        is_word = np.asarray(is_among(bag.labels, (self.word,)), float)
        return np.asarray((bag.matrix @ is_word)[rows.rows] > 0)


@dataclass(frozen=True)
class Blank:
    column: str
    is_blank: bool = True

    def holds(self, scope: Scope, rows: Cases) -> Flags:
        return np.asarray(rows.table[self.column].blank[rows.rows] == self.is_blank)


Condition: TypeAlias = Equals | OtherThan | Between | OnDatePart | HasWord | Blank


def meeting(scope: Scope, rows: Cases, conditions: Sequence[Condition]) -> Flags:
    """Flag the rows that meet every condition."""
    met = np.ones(len(rows), bool)
    for condition in conditions:
        met &= condition.holds(scope, rows)
    return met
