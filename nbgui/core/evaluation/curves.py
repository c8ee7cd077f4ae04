"""ROC, precision-recall, gains and calibration, for one class against the rest."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.evaluation.results import Results
from nbgui.core.runtime.arrays import Flags, Floats, blocks, share

_MOST_POINTS = 400
_CALIBRATION_BINS = 10
_DECILES = np.arange(1, 11) / 10
_PERCENTILES = np.arange(1, 101) / 100


@dataclass(frozen=True)
class Curve:
    x: Floats
    y: Floats


@dataclass(frozen=True)
class ClassCurves:
    roc: Curve
    precision_recall: Curve
    calibration: Curve


@dataclass(frozen=True)
class Ranking:
    """How well one class's probability ranks its rows first. Costs do not change it."""

    auc: float
    gains: tuple[float, ...]
    """The share of the class that is in the top 10%, 20% … 100% of the rows."""


class _Scores:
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
        return self.values[np.linspace(0, len(self.values) - 1, _MOST_POINTS // 2).astype(np.intp)]


def ranking_of(results: Results, index: int) -> Ranking | None:
    """The AUC and gains of one class. None unless some tested rows are of the class and some are not."""
    if (sides := _scores_by_truth(results, index)) is None:
        return None
    positives, negatives = sides
    concordant = 0.0
    for rows in blocks(len(positives.values)):
        scores = positives.values[rows]
        concordant += (negatives.below(scores) + negatives.below(scores, or_equal=True)) @ positives.weights[rows] / 2
    auc = float(concordant / (positives.total * negatives.total))
    return Ranking(auc, tuple(_gains(positives, negatives, _DECILES).tolist()))


def gains_curve(results: Results, index: int) -> Curve | None:
    """The share of a class that is in the top 1%, 2% … 100% of the rows, or None where the AUC is undefined."""
    sides = _scores_by_truth(results, index)
    return None if sides is None else Curve(_PERCENTILES, _gains(*sides, _PERCENTILES))


def probability_at_top(results: Results, index: int, top: float) -> float:
    """The cut-off that flags about the `top` share of the rows for one class, rounded to the fewest digits that do."""
    scores, rows = results.class_probabilities(index)
    edge = float(np.quantile(scores, 1 - top, weights=results.weights_of(rows), method="inverted_cdf"))
    flagged = np.count_nonzero(scores > edge)
    rounded = (round(edge, digits) for digits in range(3, 17))
    return next((one for one in rounded if abs(np.count_nonzero(scores > one) - flagged) <= len(scores) / 200), edge)


def class_curves(results: Results, index: int) -> ClassCurves | None:
    """The curves of one class against the rest, or None where the AUC is undefined."""
    if (sides := _scores_by_truth(results, index)) is None:
        return None
    positives, negatives = sides
    thresholds = np.union1d(positives.quantiles(), negatives.quantiles())[::-1]
    true_positives = positives.total - positives.below(thresholds)
    false_positives = negatives.total - negatives.below(thresholds)
    recall = np.append(0, true_positives / positives.total)
    precision = true_positives / (true_positives + false_positives)
    return ClassCurves(
        Curve(np.append(0, false_positives / negatives.total), recall),
        Curve(recall, np.append(precision[0], precision)),
        _calibration(results, index),
    )


def _gains(positives: _Scores, negatives: _Scores, shares: Floats) -> Floats:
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


def _scores_by_truth(results: Results, index: int) -> tuple[_Scores, _Scores] | None:
    positives = results.truth == index
    if index >= len(results.answers.classes) or positives.all() or not positives.any():
        return None
    scores, rows = results.class_probabilities(index)
    if results.kept is None:
        return _Scores(scores, results.weights, positives), _Scores(scores, results.weights, ~positives)
    # Every row of the class counts, however rare it is. Only the others are a sample.
    if not (negatives := ~positives[rows]).any():
        return None
    others = float(results.support.sum() - results.support[index])
    return (
        _Scores(results.truth_probability, results.weights, positives),
        _Scores(scores, results.weights_of(rows), negatives, others),
    )


def _compress(values: Floats, rows: Flags) -> Floats:
    """`values[rows]`, in a third of the time."""
    kept, start = np.empty(np.count_nonzero(rows)), 0
    for block in blocks(len(values)):
        some = np.compress(rows[block], values[block])
        kept[start : start + len(some)] = some
        start += len(some)
    return kept


def _calibration(results: Results, index: int) -> Curve:
    scores, kept = results.class_probabilities(index)
    weights = np.ones(len(scores)) if results.weights is None else results.weights[kept]
    bins = np.searchsorted(np.linspace(0, 1, _CALIBRATION_BINS + 1)[1:-1], scores)
    rows, stated, actual = (np.bincount(bins, weights * part) for part in (1, scores, results.truth[kept] == index))
    return Curve(stated[rows > 0] / rows[rows > 0], actual[rows > 0] / rows[rows > 0])
