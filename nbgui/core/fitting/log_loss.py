"""Calibrates scores: a weight for each term and an offset for each class, by Newton's method on the log loss.

Auto's weights, the search's sharpness and the weights of words inferred from unlabelled texts are all fitted here.
"""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nbgui.core.data.cases import Examples
from nbgui.core.model.terms.tables import log_sum
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress

Scores: TypeAlias = NDArray[np.float32]
"""What terms add to rows that they did not count: (classes, rows) for one term, (terms, classes, rows) for several."""

_MOST_STEPS = 30
_TOLERANCE = 1e-5  # of the loss
_OFFSET_L2 = 1.0
_MOST_COUPLED_CLASSES = 300


@dataclass(frozen=True)
class Coefficients:
    weights: Floats
    """(terms,)"""
    offsets: Floats
    """(classes,)"""
    row_losses: Floats
    """(rows,) each row's log loss with these coefficients."""


def row_losses(scores: Floats | Scores, rows: Examples) -> Floats:
    """Return each row's log loss, given (classes, rows) scores."""
    return np.asarray(log_sum(scores.astype(float)) - scores[rows.labels, np.arange(len(rows))])


class _Hessian(NamedTuple):
    of_weights: Floats
    """(terms, terms)"""
    mixed: Floats
    """(terms, classes)"""
    of_offsets: Floats
    """(classes, classes) or, for very many classes, a (classes,) diagonal that bounds it from above."""


def fit_weights(
    scores: Scores,
    rows: Examples,
    start: Floats,
    progress: Progress,
    *,
    anchors: Floats | float,
    l2: Floats | float,
    offset_shares: Floats | float = 1.0,
) -> Coefficients:
    """Minimise the log loss of `start` + weights · `scores` + offsets × `offset_shares`.

    `start` is (classes, rows) or (classes, 1). Each weight is drawn towards its anchor with the strength `l2`.
    No weight is negative, as that would read a table backwards. With `offset_shares` of 0, no offset is learned.
    """
    terms, classes, _ = scores.shape
    importance = (rows.row_weights / rows.row_weights.mean()).astype(np.float32)
    centre = np.append(np.broadcast_to(anchors, terms), np.zeros(classes))
    penalties = np.append(np.broadcast_to(l2, terms), np.full(classes, _OFFSET_L2))
    shares = np.asarray(offset_shares, np.float32)

    def evaluate(point: Floats) -> tuple[float, Floats, Scores]:
        weights, offsets = np.split(point.astype(np.float32), [terms])
        logits = np.tensordot(weights, scores, 1) + start.astype(np.float32) + offsets[:, None] * shares
        logits -= logits.max(0)
        odds = np.exp(logits)
        totals = odds.sum(0)
        losses = (np.log(totals) - logits[rows.labels, np.arange(len(rows))]).astype(float)
        return float(losses @ importance + penalties @ (point - centre) ** 2 / 2), losses, odds / totals

    # Newton's method starts safely from no evidence, where overconfident scores would saturate it.
    point = np.zeros(terms + classes)
    loss, losses, probabilities = evaluate(point)
    for _ in range(_MOST_STEPS):
        progress.check()
        gradient, hessian = _derivatives(scores, probabilities, rows, importance, shares)
        step = _newton_step(point[:terms], gradient + penalties * (point - centre), hessian, penalties)
        for length in 0.5 ** np.arange(12):
            tried = point + length * step
            tried[:terms] = np.maximum(tried[:terms], 0)
            if (outcome := evaluate(tried))[0] < loss:
                break
        else:
            break
        gain, point = loss - outcome[0], tried
        loss, losses, probabilities = outcome
        if gain < _TOLERANCE * loss + 0.01:
            break
    return Coefficients(point[:terms], point[terms:], losses)


def _derivatives(
    scores: Scores, probabilities: Scores, rows: Examples, importance: Scores, offset_shares: Scores
) -> tuple[Floats, _Hessian]:
    """Return the gradient and the Hessian of the log loss in the weights, followed by the offsets."""
    terms = len(scores)
    residuals = probabilities.copy()
    residuals[rows.labels, np.arange(len(rows))] -= 1
    residuals *= importance
    gradient = np.append(scores.reshape(terms, -1) @ residuals.ravel(), (residuals * offset_shares).sum(1))
    weighted = probabilities * importance
    roots = np.sqrt(weighted)
    centred = scores - np.einsum("tcn,cn->tn", scores, probabilities)[:, None]
    centred *= roots
    flat = centred.reshape(terms, -1)
    mixed = np.einsum("tcn,cn->tc", centred, roots * offset_shares)
    weighted *= offset_shares**2
    diagonal = weighted.sum(1)
    is_coupled = len(diagonal) <= _MOST_COUPLED_CLASSES
    of_offsets = np.diag(diagonal) - weighted @ probabilities.T if is_coupled else diagonal
    return gradient.astype(float), _Hessian(*(part.astype(float) for part in (flat @ flat.T, mixed, of_offsets)))


def _newton_step(weights: Floats, gradient: Floats, hessian: _Hessian, penalties: Floats) -> Floats:
    """Solve for the step of the weights with the offsets eliminated, and then for that of the offsets."""
    terms = len(weights)
    sides = np.column_stack([hessian.mixed.T, gradient[terms:]])
    if hessian.of_offsets.ndim == 1:
        solved = sides / (hessian.of_offsets + penalties[terms:])[:, None]
    else:
        solved = np.asarray(np.linalg.solve(hessian.of_offsets + np.diag(penalties[terms:]), sides))
    per_weight, alone = solved[:, :-1], solved[:, -1]
    reduced = hessian.of_weights + np.diag(penalties[:terms]) - hessian.mixed @ per_weight
    step = _bounded_step(weights, gradient[:terms] - hessian.mixed @ alone, reduced)
    return np.append(step, -alone - per_weight @ step)


def _bounded_step(weights: Floats, gradient: Floats, hessian: Floats) -> Floats:
    """Solve for the step, holding at zero each weight that is there and would turn negative."""
    at_zero = weights == 0
    free = ~(at_zero & (gradient > 0))
    while True:
        step = np.zeros(len(weights))
        step[free] = np.linalg.solve(hessian[np.ix_(free, free)], -gradient[free])
        if not (blocked := at_zero & (step < 0)).any():
            return step
        free &= ~blocked
