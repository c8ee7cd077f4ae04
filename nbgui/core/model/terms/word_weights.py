"""Fits one weight for each word and class as a linear support vector machine, each class against the rest."""

from typing import TYPE_CHECKING, Any

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.data.values import Bag
from nbgui.core.features.counts import Crosstab
from nbgui.core.runtime.arrays import Floats, Ints, Singles
from nbgui.core.runtime.progress import Progress

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_TINY = 1e-30
_RIDGE = 0.5
_INTERCEPT_VARIANCE = 0.1
_OWN_SHARE = 0.7
_MOST_STEPS, _TOLERANCE = 30, 2e-4  # of the first gradient's squared length
_STEPS_THAT_PRECONDITION = (0, 3, 9)
_LOG_ODDS_PER_UNIT = 4  # the slope of log odds against probability at one half


def fit_word_weights(examples: Examples, bag: Bag, progress: Progress) -> Floats:
    """Return the (classes, words) weights. A text that is already past its target costs nothing."""
    from scipy.sparse import csr_array, hstack

    weights = np.zeros((len(examples.classes), len(bag.labels)))
    present = np.flatnonzero(examples.class_weights)
    if not bag.matrix.nnz or len(present) < 2:
        return weights
    solved = present[:1] if len(present) == 2 else present  # the second of two is the first's opposite
    shares = examples.row_weights / examples.row_weights.mean() * bag.filled
    is_member = examples.labels[:, None] == solved
    variances = _prior_variances(examples, bag, present)[:, : len(solved)]
    variances = np.pad(variances, ((0, 1), (0, 0)), constant_values=_INTERCEPT_VARIANCE)
    texts = hstack([bag.matrix, csr_array(np.ones((len(examples), 1)))], format="csr", dtype=np.float32)
    targets = (is_member - np.average(is_member, 0, shares)).astype(np.float32)
    found = _minimise(texts, targets, shares.astype(np.float32)[:, None], _RIDGE / variances, progress)
    weights[solved] = found[:-1].T * _LOG_ODDS_PER_UNIT
    if len(present) == 2:
        weights[present[1]] = -weights[present[0]]
    return weights


def _minimise(
    texts: "csr_array[Any, Any]", targets: Singles, shares: Singles, penalties: Singles, progress: Progress
) -> Singles:
    """Minimise the squared hinge loss of each column of `targets`, by preconditioned nonlinear conjugate gradients."""
    transposed, squares, signs = texts.T, texts.power(2).T, np.sign(targets)
    shortfalls, weights = targets.copy(), np.zeros_like(penalties)
    direction = diagonal = previous = weights
    sizes: list[Singles] = []
    for step in progress.quiet().each(range(_MOST_STEPS)):
        active = (shortfalls * signs > 0) * shares
        if step in _STEPS_THAT_PRECONDITION:
            diagonal = squares @ active + penalties
        descent = transposed @ (shortfalls * active) - penalties * weights
        scaled = descent / diagonal
        sizes.append(_dots(descent, scaled))
        if sizes[-1].sum() <= _TOLERANCE * sizes[0].sum():
            break
        if step:  # Polak and Ribière's rule
            scaled += np.maximum(sizes[-1] - _dots(previous, scaled), 0) / (sizes[-2] + _TINY) * direction
        direction, previous, change = scaled, descent, texts @ scaled
        curvature = _dots(change * active, change) + _dots(penalties * direction, direction)
        length = _dots(descent, direction) / (curvature + _TINY)
        weights += length * direction
        shortfalls -= length * change
    return weights


def _dots(first: Singles, second: Singles) -> Singles:
    return np.asarray(np.einsum("ij,ij->j", first, second))


def _prior_variances(examples: Examples, bag: Bag, present: Ints) -> Singles:
    """Return (words, classes) variances that grow with a word's log count ratio, as in Wang and Manning's NBSVM."""
    counts = Crosstab.of_bag(examples, bag.presence()).counts[present] / examples.row_weights.mean() + 0.5
    others = counts.sum(0) - counts
    logs, logs_of_others = (np.log(part / part.sum(1, keepdims=True)) for part in (counts, others))
    variances = (_OWN_SHARE * np.abs(logs - logs_of_others) + (1 - _OWN_SHARE) * logs.std(0) + 1e-6).T
    variances /= bag.matrix.power(2).sum(0) @ variances / np.count_nonzero(bag.filled)
    return np.ascontiguousarray(variances, np.float32)
