"""Cuts rows into periods by their times. Equal times are never parted, and a row without a time counts as earliest."""

import numpy as np

from nbgui.core.runtime.arrays import Flags, Floats, Ints

_TESTED_FROM = np.arange(4, 8) / 8
_LEAST_TRAINING_SHARE = 0.25


def periods_of(times: Floats) -> Ints:
    """Each row's period: 0 for about the first half of the rows, and 1 to 4 for the last four eighths, or fewer."""
    return _cut(times, _TESTED_FROM, _LEAST_TRAINING_SHARE)


def equal_periods(times: Floats, count: int) -> Ints:
    """Each row's period, of at most `count` that are about equally full."""
    return _cut(times, np.arange(1, count) / count)


def latest_rows(times: Floats, share: float) -> Flags:
    """The latest rows, as near to `share` of those with a time as can be."""
    return _cut(times, np.array([1 - share])) > 0


def _cut(times: Floats, shares: Floats, least_share: float = 0.0) -> Ints:
    """Number the periods that start nearest to each of the `shares` of the rows, and not before `least_share`."""
    is_dated = ~np.isnan(times)
    values, counts = np.unique(times[is_dated], return_counts=True)
    earlier = np.cumsum(counts)[:-1] / max(counts.sum(), 1)
    is_allowed = earlier >= least_share
    if not is_allowed.any():
        return np.zeros(len(times), np.int8)
    nearest = np.abs(earlier[is_allowed] - shares[:, None]).argmin(1)
    starts = values[1:][is_allowed][np.unique(nearest)]
    return np.where(is_dated, np.searchsorted(starts, times, "right"), 0).astype(np.int8)
