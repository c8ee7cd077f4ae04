"""Fits one weight for each term, and one offset for each class, by penalised log loss."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from nbgui.core.data.cases import Examples
from nbgui.core.model.decisions import posterior
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress

Scores: TypeAlias = NDArray[np.float32]
"""What terms add to rows that they did not count: (classes, rows) for one term, (terms, classes, rows) for several."""

_MOST_STEPS = 60
_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Coefficients:
    weights: Floats
    """(terms,)"""
    offsets: Floats
    """(classes,)"""


class LogLoss:
    """The log loss of some rows, whose scores begin at `start`, one for each class."""

    def __init__(self, rows: Examples, start: Floats) -> None:
        self.start = start
        self._truth = (rows.labels, np.arange(len(rows)))
        self._shares = rows.row_weights / rows.row_weights.mean()

    def probabilities(self, scores: Scores, coefficients: Coefficients) -> Floats:
        return posterior(
            np.tensordot(coefficients.weights.astype(np.float32), scores, 1)
            + (self.start + coefficients.offsets)[:, None]
        )

    def slopes(self, probabilities: Floats) -> Scores:
        """How the loss changes with each class's score in each row."""
        slopes = probabilities.copy()
        slopes[self._truth] -= 1
        return np.asarray(slopes * self._shares, np.float32)

    def fit(self, scores: Scores, first: Coefficients, anchor: float, l2: Floats, progress: Progress) -> Coefficients:
        """The best mix, starting from `first`. Each weight is drawn to `anchor` by its `l2`.

        No weight is negative: that would read a table backwards, and leaving a row out of its counts would reward it.
        """
        from scipy.optimize import Bounds, minimize

        terms = len(scores)
        flat = scores.reshape(terms, -1)
        anchors = np.append(np.full(terms, anchor), np.zeros_like(self.start))
        l2 = np.append(l2, np.ones_like(self.start))
        # Steps are measured in units that bend the loss equally, which takes far fewer of them.
        now = self.probabilities(scores, first).astype(np.float32)
        hessian_diagonal = [curvature(term, now) for term in progress.quiet().each(list(scores))]
        units = 1 / np.sqrt(np.append(hessian_diagonal, (now * (1 - now)).sum(1)) + l2)

        def loss_and_slope(point: Floats) -> tuple[float, Floats]:
            progress.check()
            values = point * units
            probabilities = self.probabilities(scores, Coefficients(values[:terms], values[terms:]))
            slopes, pull = self.slopes(probabilities), l2 * (values - anchors)
            loss = -np.log(probabilities[self._truth] + 1e-300) @ self._shares + pull @ (values - anchors) / 2
            return float(loss), (np.append(flat @ slopes.ravel(), slopes.sum(1)) + pull) * units

        lowest = np.append(np.zeros(terms), np.full(len(self.start), -np.inf))
        found = minimize(
            loss_and_slope,
            np.append(first.weights, first.offsets) / units,
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(lowest, np.inf),
            options={"maxiter": _MOST_STEPS, "ftol": _TOLERANCE, "maxcor": 20},
        )
        return Coefficients(*np.split(found.x * units, [terms]))


def curvature(scores: Scores, probabilities: Scores) -> float:
    """The second derivative of the log loss in one term's weight."""
    weighted = probabilities * scores
    means = weighted.sum(0)
    return max(float(np.vdot(weighted, scores) - means @ means), 0.0)
