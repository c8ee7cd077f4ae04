"""Cuts a number column where the classes change, and sorts numbers into bins."""

import math
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.runtime.arrays import Floats, Ints, blocks, share

_PILE_SHARE = 0.1  # of all rows, at one value
_PILE_FACTOR = 10  # times as many as at a typical value
_MOST_CANDIDATES = 1000
_MOST_EDGES_COMPARED = 100  # up to here, comparing with every edge is quicker than a binary search


def supervised_edges(numbers: Floats, examples: Examples) -> tuple[float, ...]:
    """Choose the top of each bin but the last, by MDL. A value that very many rows share gets its own bin."""
    filled = ~np.isnan(numbers)
    values, places = np.unique(numbers[filled], return_inverse=True)
    if len(values) < 2:
        return ()
    weights = examples.row_weights[filled]
    totals = np.bincount(places, weights).astype(float)
    # A cut is the position of the first value above it.
    piles = np.flatnonzero(totals >= max(_PILE_SHARE * totals.sum(), _PILE_FACTOR * np.median(totals)))
    starts = np.unique(np.concatenate([[0], _candidate_cuts(totals, piles), piles, piles + 1]))
    cells = (np.searchsorted(starts, np.arange(len(values)), "right") - 1)[places] * len(examples.classes)
    counts = np.bincount(cells + examples.labels[filled], weights, len(starts) * len(examples.classes))
    cuts = starts[_mdl_cuts(counts.reshape(len(starts), -1).astype(float))]
    cuts = np.unique(np.concatenate([cuts, piles, piles + 1]))
    return tuple(_round_between(*values[cut - 1 : cut + 1].tolist()) for cut in cuts if 0 < cut < len(values))


def bins_of(numbers: Floats, tops: Sequence[float]) -> Ints:
    """Return the first bin whose top each number does not exceed, or -1 for a blank, in the smallest integer type."""
    bins = np.empty(len(numbers), np.min_scalar_type(-1 - len(tops)))
    if len(tops) <= _MOST_EDGES_COMPARED:
        for rows in blocks(len(numbers), len(tops) // 8 + 1):  # a flag is an eighth of a number
            (numbers[rows] > np.array(tops)[:, None]).view(np.int8).sum(0, np.int8, bins[rows])
    else:
        bins[:] = np.searchsorted(tops, numbers)
    bins[np.isnan(numbers)] = -1
    return bins


def bins_of_columns(numbers: Floats, tops: Sequence[Sequence[float]]) -> Ints:
    """As `bins_of`, for (columns, rows) numbers and each column's own tops, of which there are under 128."""
    bins = -np.isnan(numbers).view(np.int8)
    for nth_tops in zip_longest(*tops, fillvalue=np.inf):
        bins += numbers > np.array(nth_tops)[:, None]
    return bins


def entropy(counts: Floats) -> Floats:
    """Return the entropy in bits of the counts along the last axis."""
    shares = share(counts, counts.sum(-1, keepdims=True))
    return np.asarray(-(shares * np.log2(np.where(shares > 0, shares, 1))).sum(-1))


def _candidate_cuts(totals: Floats, piles: Ints) -> Ints:
    """Return every cut or, among very many values, one after each thousandth of the rows that are in no pile."""
    if len(totals) <= _MOST_CANDIDATES:
        return np.arange(1, len(totals))
    rest = totals.copy()
    rest[piles] = 0
    reached = np.cumsum(rest)
    shares = np.arange(1, _MOST_CANDIDATES) / _MOST_CANDIDATES - 1e-12
    return np.asarray(np.searchsorted(reached, reached[-1] * shares) + 1)


def _mdl_cuts(counts: Floats) -> Ints:
    """Fayyad and Irani's recursive cuts of (values, classes) counts: each must save more bits than it costs."""
    cuts, stretches = [], [(0, len(counts))]
    while stretches:
        start, stop = stretches.pop()
        whole = counts[start:stop].sum(0)
        total = whole.sum()
        if stop - start < 2 or total < 2:
            continue
        below = np.cumsum(counts[start : stop - 1], 0)
        above = np.cumsum(counts[start + 1 : stop][::-1], 0)[::-1]
        remaining = (below.sum(1) * entropy(below) + above.sum(1) * entropy(above)) / total
        best = int(remaining.argmin())
        parts = np.stack([whole, below[best], above[best]])
        classes, entropies = (parts > 0).sum(1), entropy(parts)
        cost = math.log2(total - 1) + math.log2(3 ** int(classes[0]) - 2) - (classes * entropies) @ [1, -1, -1]
        if entropies[0] - remaining[best] > max(cost / total, 0):
            cuts.append(start + best + 1)
            stretches += [(start, cuts[-1]), (cuts[-1], stop)]
    return np.array(cuts, np.intp)


def _round_between(low: float, high: float) -> float:
    """Return a number with few digits near the midpoint, at least `low` and below `high`."""
    middle = low / 2 + high / 2
    for digits in range(1, 17):
        rounded = float(f"{middle:.{digits}g}")
        if abs(rounded - middle) <= (high - low) / 4 and low <= rounded < high:
            return rounded
    return low
