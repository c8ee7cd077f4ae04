"""Cuts numbers into about equally full ranges at round edges. An edge belongs to the range above it."""

from itertools import pairwise

import numpy as np

from nbgui.core.runtime.arrays import Flags, Floats, Ints, round_at

_SLACK = 0.15  # of a range
_MOST_ROWS_PASSED = 0.03  # of all rows, so that halves and thirds stay nearly equal too
_TIE = 1e-7  # of a range; more than the error in a sum of weights


def equal_edges(numbers: Floats, count: int, weights: Floats | None = None, slack: float = _SLACK) -> tuple[float, ...]:
    """Return the rising edges of at most `count` ranges, none of them empty. Blanks are passed over.

    An edge may move by up to `slack` of a range to reach a rounder number. A value that would fill a range by itself
    gets one, and the other values share the rest.
    """
    if weights is None:
        return equal_edges_of_columns(np.sort(numbers)[None], count, slack)[0]
    counted = ~np.isnan(numbers) & (weights > 0)
    values, places = np.unique(numbers[counted], return_inverse=True)
    return equal_edges_of_values(values, np.bincount(places, weights[counted]).astype(float), count, slack)


def equal_edges_of_values(values: Floats, rows: Floats, count: int, slack: float = _SLACK) -> tuple[float, ...]:
    """As `equal_edges`, for distinct rising values and the rows that hold each."""
    is_held = rows > 0
    if not is_held.any():
        return ()
    return _cut(values[is_held], rows[is_held], np.array([np.count_nonzero(is_held)]), count, slack)[0]


def equal_edges_of_columns(ordered: Floats, count: int, slack: float = _SLACK) -> list[tuple[float, ...]]:
    """As `equal_edges`, for each of (columns, rows) sorted numbers with the blanks last."""
    if not ordered.size:
        return [()] * len(ordered)
    is_first = np.ones(ordered.shape, bool)
    np.greater(ordered[:, 1:], ordered[:, :-1], out=is_first[:, 1:])
    firsts, sizes = np.flatnonzero(is_first), np.count_nonzero(is_first, axis=1)
    rows = np.diff(firsts, append=ordered.size).astype(float)
    # Blanks have been counted with each column's last value. A column of blanks is left as one value, so it is not cut.
    rows[np.cumsum(sizes) - 1] -= np.count_nonzero(np.isnan(ordered[:, 1:]), axis=1)
    return _cut(ordered.take(firsts), rows, sizes, count, slack)


def _cut(values: Floats, rows: Floats, sizes: Ints, count: int, slack: float) -> list[tuple[float, ...]]:
    """Cut several columns at once. Their distinct values lie end to end, and `sizes` says how many each has."""
    counts, slack = np.minimum(sizes, count), min(slack, _MOST_ROWS_PASSED * count)
    fills, is_pile = _fills(rows, sizes, counts)
    # Gap i lies just below value i. Its place is how many ranges the earlier values fill. Cuts aim at whole places.
    places = np.append(0, np.cumsum(fills))
    aims = np.arange(counts.sum() + 1)
    above = np.searchsorted(places, aims).clip(1, len(values))
    is_nearer_below = aims - places[above - 1] < places[above] - aims - _TIE
    nearest = np.where(is_nearer_below, above - 1, above)
    lowest = np.minimum(nearest, np.searchsorted(places, aims - slack + _TIE))
    highest = np.maximum(nearest, np.searchsorted(places, aims + slack + _TIE) - 1)
    piles = np.flatnonzero(is_pile)
    for side in (piles, piles + 1):
        aim = np.ceil(places[side] - 0.5 - _TIE).astype(np.intp)
        lowest[aim] = highest[aim] = side
    column_starts = np.append(0, np.cumsum(counts))
    lowest, highest = np.delete(lowest, column_starts), np.delete(highest, column_starts)
    edges = _roundest(values[lowest - 1], values[highest]).tolist()
    edge_starts = (column_starts - np.arange(len(column_starts))).tolist()
    return [tuple(sorted(set(edges[start:stop]))) for start, stop in pairwise(edge_starts)]


def _fills(rows: Floats, sizes: Ints, counts: Ints) -> tuple[Floats, Flags]:
    """Return the share of a range that each value fills, and mark the piles, which fill a whole one."""
    starts = np.cumsum(sizes) - sizes
    is_pile = np.repeat(sizes == counts, sizes)
    while True:
        rows_left = np.add.reduceat(np.where(is_pile, 0, rows), starts)
        ranges_left = counts - np.add.reduceat(is_pile, starts, dtype=np.intp)
        fills = rows * np.repeat(ranges_left / np.where(rows_left > 0, rows_left, 1), sizes)
        is_new = (fills > 1 + _TIE) & ~is_pile
        if not is_new.any():
            fills[is_pile] = 1
            return fills, is_pile
        is_pile |= is_new


def _roundest(low: Floats, high: Floats) -> Floats:
    """Return a number with few digits above each `low` and at most `high`; a whole one if both are whole."""
    middle = 0.499 * low + 0.501 * high  # a tie goes up, since `low` itself will not do
    with np.errstate(all="ignore"):
        digits = -np.ceil(np.log10(high - low))
        finer, by_fives = round_at(middle, digits + 1), round_at(2 * middle, digits) / 2
        roundest = high
        for rounded in (finer, by_fives, round_at(middle, digits)):
            roundest = np.where((low < rounded) & (rounded <= high), rounded, roundest)
    return roundest + 0.0  # never −0
