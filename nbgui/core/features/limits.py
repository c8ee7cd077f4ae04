"""The range of a number column that a model trusts, so that one wild value decides nothing."""

from collections.abc import Sequence
from itertools import repeat
from typing import Self

import numpy as np
from msgspec import field

from nbgui.core.contract.saved import Saved
from nbgui.core.data.cases import Examples
from nbgui.core.data.suspects import USUAL_CODES, find_suspects
from nbgui.core.features.far_values import telling_far_values
from nbgui.core.runtime.arrays import Flags, Floats, Ints, round_at

# A new value is trusted up to so many ranges beyond those seen. A long tail, or few rows, earn more.
_LEAST_REACH, _SMALL_TABLE_REACH, _MOST_REACH = 2, 5, 100
_FEWEST_ROWS_FOR_A_CODE = 5
_SCREENED_GAP = 1.9  # in ranges of the other values; just under what `find_suspects` asks


class Limits(Saved, frozen=True, gc=False):
    """A value outside `low` to `high` counts as blank, unless it is one of the `codes` that have a bin of their own."""

    low: float = field(name="low")
    high: float = field(name="high")
    floor: float = field(name="floor")
    ceiling: float = field(name="ceiling")
    """A trusted value beyond these two is read as if it were at the nearer one."""
    codes: tuple[float, ...] = field(name="codes", default=())
    is_whole: bool = field(name="is_whole", default=False)
    """Every training value was a whole number, so a bin can be named by the numbers in it."""

    @classmethod
    def of(cls, numbers: Floats, examples: Examples, *, is_small: bool = False) -> Self | None:
        """Learn the limits of the examples' numbers, or return None if these are all alike.

        A small table clips nothing and keeps no code, so that its usual values score as in the textbook.
        """
        outliers, codes = _outliers(numbers, examples, keeps_codes=not is_small)
        numbers = numbers[~np.isnan(numbers)]
        usual = np.sort(numbers[~np.isin(numbers, outliers)] if outliers else numbers)
        if not len(usual):
            return None
        is_usable, reach, floor, ceiling = (
            part.item() for part in _ranges(usual[None], np.array([len(usual)]), is_small)
        )
        if not is_usable:
            return None
        least, most = float(usual[0]), float(usual[-1])
        codes = tuple(code for code in codes if not least < code < most)
        low = max([floor - reach, *((value + least) / 2 for value in outliers if value < least)])
        high = min([ceiling + reach, *((value + most) / 2 for value in outliers if value > most)])
        is_whole = np.array_equal(usual, np.rint(usual))
        if is_small:
            return cls(low, high, low, high, (), is_whole)
        return cls(low, high, max(floor, low), min(ceiling, high), codes, is_whole)

    @classmethod
    def of_columns(
        cls, numbers: Floats, ordered: Floats, examples: Examples, *, is_small: bool = False
    ) -> list[Self | None]:
        """As `of`, for each of (columns, rows) numbers. `ordered` has them sorted, with the blanks last."""
        filled = np.count_nonzero(~np.isnan(ordered), axis=1)
        is_usable, reach, floor, ceiling = _ranges(ordered, filled, is_small)
        low, high = floor - reach, ceiling + reach
        ends = (low, high, low, high) if is_small else (low, high, floor, ceiling)
        is_whole = np.count_nonzero(ordered > np.floor(ordered), axis=1) == 0
        found: list[Self | None] = list(map(cls, *(end.tolist() for end in ends), repeat(()), is_whole.tolist()))
        for column in np.flatnonzero(~is_usable | _may_have_suspects(ordered, filled)).tolist():
            found[column] = cls.of(numbers[column], examples, is_small=is_small)
        return found

    def apply(self, numbers: Floats) -> Floats:
        """Return the numbers as the model reads them, with NaN for those that it does not trust."""
        lowest, highest = np.fmin.reduce(numbers, initial=np.inf), np.fmax.reduce(numbers, initial=-np.inf)
        if lowest >= self.floor and highest <= self.ceiling:
            return numbers
        read = np.clip(numbers, self.floor, self.ceiling)
        outside = np.flatnonzero((numbers < self.low) | (numbers > self.high))
        if len(outside):
            read[outside] = np.where(np.isin(numbers[outside], self.codes), numbers[outside], np.nan)
        return read

    def code_edges(self, *, start_at_edges: bool) -> list[float]:
        """Return the edges that give each code a bin of its own, among bins that start or end at their edges."""
        above = [code for code in self.codes if code > self.high]
        below = [code for code in self.codes if code < self.low]
        if start_at_edges:
            return [*below[1:], self.floor, *above] if below else above
        return [*below, self.ceiling, *above[:-1]] if above else below


def apply_limits(limits: Sequence[Limits | None], numbers: Floats) -> list[int]:
    """Apply each column's limits to (columns, rows) numbers, in place. Returns the columns that changed."""
    if not any(limits) or not numbers.size:
        return []
    floors = [-np.inf if own is None else own.floor for own in limits]
    ceilings = [np.inf if own is None else own.ceiling for own in limits]
    changed = np.flatnonzero((np.fmin.reduce(numbers, 1) < floors) | (np.fmax.reduce(numbers, 1) > ceilings)).tolist()
    for column in changed:
        if own := limits[column]:
            numbers[column] = own.apply(numbers[column])
    return changed


def _outliers(numbers: Floats, examples: Examples, *, keeps_codes: bool) -> tuple[list[float], tuple[float, ...]]:
    """Return the values to leave outside the limits, and those of them that are common enough for a bin each."""
    suspects = find_suspects(numbers)
    if not suspects:
        return [], ()
    far = sorted((*suspects.codes, *suspects.wild))
    codes = [value for value in far if keeps_codes and np.count_nonzero(numbers == value) >= _FEWEST_ROWS_FOR_A_CODE]
    telling = telling_far_values([value for value in far if value not in codes], numbers, examples)
    return [value for value in far if value not in telling], tuple(codes)


def _ranges(ordered: Floats, filled: Ints, is_small: bool) -> tuple[Flags, Floats, Floats, Floats]:
    """For each column: whether it varies usably, how far beyond its ends a value is trusted, and those ends."""
    each, tail = np.arange(len(ordered)), filled // 20
    least, most = ordered[:, 0], ordered[each, filled - 1]
    with np.errstate(all="ignore"):
        span, core = most - least, ordered[each, filled - 1 - tail] - ordered[each, tail]
        reach = span * np.clip(span / core, _SMALL_TABLE_REACH if is_small else _LEAST_REACH, _MOST_REACH)
        # Rounded outwards, as the exact extremes are some row's own values.
        digits = 1 - np.floor(np.log10(span))
        floor, ceiling = round_at(least, digits, np.floor), round_at(most, digits, np.ceil)
    return (span > 1e-150) & (span < 1e150), reach, floor, ceiling


def _may_have_suspects(ordered: Floats, filled: Ints) -> Flags:
    """Mark the columns that end in a usual code, or whose outer tenths have a gap as wide as a wild value needs."""
    each, last = np.arange(len(ordered))[:, None], filled[:, None] - 1
    steps = np.minimum(np.arange(ordered.shape[1] // 10 + 3), last)
    lowest, highest = ordered[each, steps], ordered[each, last - steps]
    skipped = np.minimum(np.maximum(last // 50 + 1, 2), steps[:, -1:])  # these may be wild themselves
    has_top_gap = -np.diff(highest) > _SCREENED_GAP * (highest[:, 1:] - lowest[each, skipped])
    has_bottom_gap = np.diff(lowest) > _SCREENED_GAP * (highest[each, skipped] - lowest[:, 1:])
    ends_in_code = np.isin([lowest[:, 0], highest[:, 0]], list(USUAL_CODES)).any(0)
    return np.asarray((has_top_gap | has_bottom_gap).any(1) | ends_in_code)
