"""ROC, precision-recall and calibration, for one class against the rest."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.evaluation.results import Results
from nbgui.core.runtime.arrays import Flags, Floats, blocks

_MOST_POINTS = 400
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Curve:
    x: Floats
    y: Floats


@dataclass(frozen=True)
class ClassCurves:
    roc: Curve
    precision_recall: Curve
    calibration: Curve


class _Scores:
    """Probabilities in order, so that the weight above any threshold is one search."""

    def __init__(self, scores: Floats, weights: Floats | None, rows: Flags) -> None:
        self.values, self._below = _kept(scores, rows), None
        if weights is None:
            self.values.sort()
            self.weights = np.broadcast_to(1.0, len(self.values))
        else:
            order = np.argsort(self.values)
            self.values, self.weights = self.values[order], _kept(weights, rows)[order]
            self._below = np.append(0, np.cumsum(self.weights))
        self.total = float(len(self.values) if self._below is None else self._below[-1])

    def below(self, thresholds: Floats, *, or_equal: bool = False) -> Floats:
        places = np.searchsorted(self.values, thresholds, "right" if or_equal else "left")
        return places.astype(float) if self._below is None else self._below[places]

    def landmarks(self) -> Floats:
        return self.values[np.linspace(0, len(self.values) - 1, _MOST_POINTS // 2).astype(np.intp)]


def area_under_roc(results: Results, index: int) -> float | None:
    """None unless some tested rows are of the class and some are not."""
    if (sides := _sides(results, index)) is None:
        return None
    members, others = sides
    beaten = sum(
        (others.below(members.values[rows]) + others.below(members.values[rows], or_equal=True)) @ members.weights[rows]
        for rows in blocks(len(members.values))
    )
    return float(beaten / (2 * members.total * others.total))


def class_curves(results: Results, index: int) -> ClassCurves | None:
    if (sides := _sides(results, index)) is None:
        return None
    members, others = sides
    thresholds = np.union1d(members.landmarks(), others.landmarks())[::-1]
    found, alarms = members.total - members.below(thresholds), others.total - others.below(thresholds)
    recall, precision = np.append(0, found / members.total), found / (found + alarms)
    return ClassCurves(
        Curve(np.append(0, alarms / others.total), recall),
        Curve(recall, np.append(precision[0], precision)),
        _calibration(results, index),
    )


def _sides(results: Results, index: int) -> tuple[_Scores, _Scores] | None:
    members = results.truth == index
    if index >= len(results.answers.classes) or members.all() or not members.any():
        return None
    scores = results.answers.probabilities[index]
    return _Scores(scores, results.weights, members), _Scores(scores, results.weights, ~members)


def _kept(values: Floats, rows: Flags) -> Floats:
    """`values[rows]`, in a third of the time."""
    kept, start = np.empty(np.count_nonzero(rows)), 0
    for block in blocks(len(values)):
        some = np.compress(rows[block], values[block])
        kept[start : start + len(some)] = some
        start += len(some)
    return kept


def _calibration(results: Results, index: int) -> Curve:
    scores = results.answers.probabilities[index]
    weights = np.ones(len(scores)) if results.weights is None else results.weights
    bins = np.searchsorted(np.linspace(0, 1, _CALIBRATION_BINS + 1)[1:-1], scores)
    rows, stated, actual = (np.bincount(bins, weights * part) for part in (1, scores, results.truth == index))
    return Curve(stated[rows > 0] / rows[rows > 0], actual[rows > 0] / rows[rows > 0])
