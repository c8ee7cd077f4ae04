"""Sorted probabilities, and how much of a class is among the highest of them."""

import numpy as np

from nbgui.core.runtime.arrays import Flags, Floats, blocks, share

_MOST_THRESHOLDS = 200


class SortedScores:
    """Sorted probabilities with cumulative weights, so that the weight below a threshold is one binary search."""

    def __init__(self, scores: Floats, weights: Floats | None, rows: Flags, total: float | None = None) -> None:
        """Keep the marked `rows`. If they are a sample, they are scaled up to weigh `total`."""
        self.values = _compress(scores, rows)
        self._below: Floats | None = None
        if weights is None:
            self.values.sort()
            self.weights = np.broadcast_to(1.0, len(self.values))
        else:
            order = np.argsort(self.values)
            self.values = self.values[order]
            self.weights = _compress(weights, rows)[order]
            self._below = np.append(0, np.cumsum(self.weights))
        own_total = float(len(self.values) if self._below is None else self._below[-1])
        self.total = own_total if total is None else total
        self._scale = self.total / own_total

    def below(self, thresholds: Floats, *, or_equal: bool = False) -> Floats:
        places = np.searchsorted(self.values, thresholds, "right" if or_equal else "left")
        return np.asarray((places if self._below is None else self._below[places]) * self._scale)

    def quantiles(self) -> Floats:
        """Evenly spaced order statistics, which serve as a curve's thresholds."""
        return self.values[np.linspace(0, len(self.values) - 1, _MOST_THRESHOLDS).astype(np.intp)]


def gains_at(positives: SortedScores, negatives: SortedScores, shares: Floats) -> Floats:
    """The share of the positives in each top share of the rows. Rows that tie at the edge count in proportion."""

    def below(scores: Floats, *, or_equal: bool) -> Floats:
        return positives.below(scores, or_equal=or_equal) + negatives.below(scores, or_equal=or_equal)

    left_out = (1 - shares) * (positives.total + negatives.total)
    # Bisect for the lowest positive that is not wholly left out.
    low = np.zeros(len(shares), np.intp)
    high = np.full(len(shares), len(positives.values) - 1)
    while (low < high).any():
        middle = (low + high) // 2
        is_in = below(positives.values[middle], or_equal=True) > left_out
        high = np.where(is_in, middle, high)
        low = np.where(is_in, low, np.minimum(middle + 1, high))
    edge = positives.values[low]
    start, end = below(edge, or_equal=False), below(edge, or_equal=True)
    tied = positives.below(edge, or_equal=True) - positives.below(edge)
    missed = positives.below(edge) + tied * np.clip(share(left_out - start, end - start), 0, 1)
    return np.asarray(1 - missed / positives.total)


def _compress(values: Floats, rows: Flags) -> Floats:
    """`values[rows]`, in a third of the time."""
    kept, start = np.empty(np.count_nonzero(rows)), 0
    for block in blocks(len(values)):
        some = np.compress(rows[block], values[block])
        kept[start : start + len(some)] = some
        start += len(some)
    return kept
