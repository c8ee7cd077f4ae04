"""ROC, precision-recall, gains and calibration, for one class against the rest."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.evaluation.ranked_scores import gains_at
from nbgui.core.evaluation.results import Results
from nbgui.core.runtime.arrays import Floats, blocks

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


def ranking_of(results: Results, index: int) -> Ranking | None:
    """The AUC and gains of one class. None unless some tested rows are of the class and some are not."""
    if (sides := results.scores_by_truth(index)) is None:
        return None
    positives, negatives = sides
    concordant = 0.0
    for rows in blocks(len(positives.values)):
        scores = positives.values[rows]
        concordant += (negatives.below(scores) + negatives.below(scores, or_equal=True)) @ positives.weights[rows] / 2
    auc = float(concordant / (positives.total * negatives.total))
    return Ranking(auc, tuple(gains_at(positives, negatives, _DECILES).tolist()))


def gains_curve(results: Results, index: int) -> Curve | None:
    """The share of a class that is in the top 1%, 2% … 100% of the rows, or None where the AUC is undefined."""
    sides = results.scores_by_truth(index)
    return None if sides is None else Curve(_PERCENTILES, gains_at(*sides, _PERCENTILES))


def probability_at_top(results: Results, index: int, top: float) -> float:
    """The cut-off that flags about the `top` share of the rows for one class, rounded to the fewest digits that do."""
    scores, rows = results.class_probabilities(index)
    edge = float(np.quantile(scores, 1 - top, weights=results.weights_of(rows), method="inverted_cdf"))
    flagged = np.count_nonzero(scores > edge)
    rounded = (round(edge, digits) for digits in range(3, 17))
    return next((one for one in rounded if abs(np.count_nonzero(scores > one) - flagged) <= len(scores) / 200), edge)


def class_curves(results: Results, index: int) -> ClassCurves | None:
    """The curves of one class against the rest, or None where the AUC is undefined."""
    if (sides := results.scores_by_truth(index)) is None:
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


def _calibration(results: Results, index: int) -> Curve:
    scores, kept = results.class_probabilities(index)
    weights = np.ones(len(scores)) if results.weights is None else results.weights[kept]
    bins = np.searchsorted(np.linspace(0, 1, _CALIBRATION_BINS + 1)[1:-1], scores)
    rows, stated, actual = (np.bincount(bins, weights * part) for part in (1, scores, results.truth[kept] == index))
    return Curve(stated[rows > 0] / rows[rows > 0], actual[rows > 0] / rows[rows > 0])
