"""The range of a number column that a model trusts, so that one wild value decides nothing."""

import math
from typing import Self

import numpy as np
from msgspec import field

from nbgui.core.data.suspects import find_suspects
from nbgui.core.runtime.arrays import Floats
from nbgui.core.saved import Saved

# A new value is trusted up to so many ranges beyond those seen. A long tail, or few rows, earn more.
_LEAST_REACH, _SMALL_TABLE_REACH, _MOST_REACH = 2, 5, 100
_FEWEST_ROWS_FOR_A_CODE = 5


class Limits(Saved, frozen=True):
    """A value outside `low` to `high` counts as blank, unless it is one of the `codes` that have a bin of their own."""

    low: float = field(name="low")
    high: float = field(name="high")
    floor: float = field(name="floor")
    ceiling: float = field(name="ceiling")
    """A trusted value beyond these two is read as if it were at the nearer one."""
    codes: tuple[float, ...] = field(name="codes", default=())

    @classmethod
    def of(cls, numbers: Floats, *, is_small: bool = False) -> Self | None:
        """Learn the limits of training values, or return None if these are all alike.

        A small table clips nothing and keeps no code, so that its usual values score as in the textbook.
        """
        numbers = numbers[~np.isnan(numbers)]
        suspects = find_suspects(numbers)
        usual = np.sort(numbers[~suspects.mask(numbers)] if suspects else numbers)
        if not len(usual) or not 1e-150 < (span := float(usual[-1] - usual[0])) < 1e150:
            return None
        least, most = float(usual[0]), float(usual[-1])
        core = float(usual[-1 - len(usual) // 20] - usual[len(usual) // 20])
        ranges = min(span / core, _MOST_REACH) if core else _MOST_REACH
        reach = span * max(ranges, _SMALL_TABLE_REACH if is_small else _LEAST_REACH)
        # Rounded outwards, as the exact extremes are some row's own values.
        digits = 1 - math.floor(math.log10(span))
        floor = round(math.floor(least * 10.0**digits) / 10.0**digits, digits)
        ceiling = round(math.ceil(most * 10.0**digits) / 10.0**digits, digits)
        outliers = (*suspects.codes, *suspects.wild)
        low = max([floor - reach, *((value + least) / 2 for value in outliers if value < least)])
        high = min([ceiling + reach, *((value + most) / 2 for value in outliers if value > most)])
        if is_small:
            return cls(low, high, low, high)
        codes = (value for value in outliers if np.count_nonzero(numbers == value) >= _FEWEST_ROWS_FOR_A_CODE)
        return cls(low, high, max(floor, low), min(ceiling, high), tuple(sorted(codes)))

    def apply(self, numbers: Floats) -> Floats:
        """Return the numbers as the model reads them, with NaN for those that it does not trust."""
        lowest, highest = np.fmin.reduce(numbers, initial=np.inf), np.fmax.reduce(numbers, initial=-np.inf)
        if lowest >= self.floor and highest <= self.ceiling:
            return numbers
        read = np.clip(numbers, self.floor, self.ceiling)
        outside = np.flatnonzero((numbers < self.low) | (numbers > self.high))
        read[outside] = np.where(np.isin(numbers[outside], self.codes), numbers[outside], np.nan)
        return read

    @property
    def code_edges(self) -> list[float]:
        """The bin edges that give each code a bin of its own."""
        above = [code for code in self.codes if code > self.high]
        below = [code for code in self.codes if code < self.low]
        return [*below, *([self.ceiling, *above[:-1]] if above else [])]
