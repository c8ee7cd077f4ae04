"""Covers a span of dates with days, weeks, months, quarters or years."""

from typing import NamedTuple

import numpy as np

from nbgui.core.runtime.arrays import Floats


class Periods(NamedTuple):
    edges: Floats
    """Where each starts, and then where the last one ends."""
    names: list[str]


class _Length(NamedTuple):
    days: float
    unit: str
    """NumPy's code for a day, a month or a year."""
    size: int = 1
    origin: int = 0
    """A unit, counted from 1970, at which such a period starts."""


_DAY, _WEEK = _Length(1, "D"), _Length(7, "D", size=7, origin=4)  # 5 January 1970 was a Monday
_MONTH, _QUARTER, _YEAR = _Length(30.4, "M"), _Length(91.3, "M", size=3), _Length(365.2, "Y")


def calendar_periods(first: int, last: int, most: int) -> Periods:
    """Cover days, counted from 1970, with the shortest periods of which about `most` are enough, or else years."""
    length = next((one for one in (_DAY, _WEEK, _MONTH, _QUARTER) if (last - first) / one.days < most), _YEAR)
    in_units = f"datetime64[{length.unit}]"
    low, high = np.array([first, last], "datetime64[D]").astype(in_units).astype(np.int64)
    low -= (low - length.origin) % length.size
    edges = np.arange(low, high + length.size + 1, length.size).astype(in_units)
    names = edges[:-1].astype(str).tolist()
    if length is _QUARTER:
        names = [f"{month[:-3]}Q{int(month[-2:]) // 3 + 1}" for month in names]
    return Periods(edges.astype("datetime64[D]").astype(float), names)
