"""ROC, precision-recall and calibration, for one class against the rest."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Flags, Floats
from nbgui.core.evaluation.results import Results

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
        if weights is None:
            self.values, self.weights = np.sort(np.compress(rows, scores)), np.ones(np.count_nonzero(rows))
            self._below = np.arange(len(self.values) + 1.0)
        else:
            order = np.argsort(scores[rows])
            self.values, self.weights = scores[rows][order], weights[rows][order]
            self._below = np.append(0, np.cumsum(self.weights))
        self.total = float(self._below[-1])

    def below(self, thresholds: Floats, *, or_equal: bool = False) -> Floats:
        return self._below[np.searchsorted(self.values, thresholds, "right" if or_equal else "left")]

    def landmarks(self) -> Floats:
        return self.values[np.linspace(0, len(self.values) - 1, _MOST_POINTS // 2).astype(np.intp)]


def area_under_roc(results: Results, place: int) -> float | None:
    """None unless some tested rows are of the class and some are not."""
    if (sides := _sides(results, place)) is None:
        return None
    members, others = sides
    beaten = others.below(members.values) + others.below(members.values, or_equal=True)
    return float(beaten @ members.weights / (2 * members.total * others.total))


def class_curves(results: Results, place: int) -> ClassCurves | None:
    if (sides := _sides(results, place)) is None:
        return None
    members, others = sides
    thresholds = np.union1d(members.landmarks(), others.landmarks())[::-1]
    found, alarms = members.total - members.below(thresholds), others.total - others.below(thresholds)
    recall, precision = np.append(0, found / members.total), found / (found + alarms)
    return ClassCurves(
        Curve(np.append(0, alarms / others.total), recall),
        Curve(recall, np.append(precision[0], precision)),
        _calibration(results, place),
    )


def _sides(results: Results, place: int) -> tuple[_Scores, _Scores] | None:
    members = results.truth == place
    if place >= len(results.answers.classes) or members.all() or not members.any():
        return None
    scores = results.answers.probabilities[place]
    return _Scores(scores, results.weights, members), _Scores(scores, results.weights, ~members)


def _calibration(results: Results, place: int) -> Curve:
    scores = results.answers.probabilities[place]
    weights = np.ones(len(scores)) if results.weights is None else results.weights
    bins = np.searchsorted(np.linspace(0, 1, _CALIBRATION_BINS + 1)[1:-1], scores)
    rows, stated, actual = (np.bincount(bins, weights * part) for part in (1, scores, results.truth == place))
    return Curve(stated[rows > 0] / rows[rows > 0], actual[rows > 0] / rows[rows > 0])
