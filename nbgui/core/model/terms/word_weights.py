"""Fits one weight for each word and class by ridge regression, each class against the rest."""

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.data.values import Bag
from nbgui.core.features.counts import Crosstab
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress

_RIDGE = 0.5
_INTERCEPT_VARIANCE = 0.1
_OWN_SHARE = 0.7
_ROUNDS, _MOST_STEPS, _TOLERANCE = 3, 50, 0.03
_LOG_ODDS_PER_UNIT = 4  # the slope of log odds against probability at one half


def fit_word_weights(examples: Examples, bag: Bag, progress: Progress) -> Floats:
    """Return the (classes, words) weights, solving the dual problem by conjugate gradients.

    After each round, texts that are already past their target are left out, which gives the squared hinge loss.
    """
    from scipy.sparse.linalg import LinearOperator, cg

    weights = np.zeros((len(examples.classes), len(bag.labels)))
    present = np.flatnonzero(examples.class_weights)
    if not bag.matrix.nnz or len(present) < 2:
        return weights
    solved = present[:1] if len(present) == 2 else present  # the second of two is the first's opposite
    shares = examples.row_weights / examples.row_weights.mean()
    texts, variances = bag.matrix.astype(np.float32), _prior_variances(examples, bag, present)[:, : len(solved)]
    is_member = examples.labels[:, None] == solved
    targets = ((is_member - np.average(is_member, 0, shares)) * bag.filled[:, None]).astype(np.float32)
    slack = (_RIDGE / shares).astype(np.float32)[:, None]
    transposed, is_active, duals = texts.T, np.ones(targets.shape, bool), np.zeros_like(targets)

    def fitted(values: Floats) -> Floats:
        return np.asarray(texts @ (transposed @ values * variances) + _INTERCEPT_VARIANCE * values.sum(0))

    def multiply(flat: Floats) -> Floats:
        progress.check()
        values = flat.reshape(targets.shape) * is_active
        return np.ravel((fitted(values) + slack * values) * is_active)

    system = LinearOperator((targets.size, targets.size), multiply, dtype=np.float32)
    for is_later in (round_number > 0 for round_number in range(_ROUNDS)):
        if is_later:
            is_active = (targets > fitted(duals)) == is_member
        start = np.ravel(duals * is_active)
        found, _ = cg(system, np.ravel(targets * is_active), start, rtol=_TOLERANCE, maxiter=_MOST_STEPS)
        duals = found.reshape(targets.shape) * is_active
    weights[solved] = (transposed @ duals * variances).T * _LOG_ODDS_PER_UNIT
    if len(present) == 2:
        weights[present[1]] = -weights[present[0]]
    return weights


def _prior_variances(
    examples: Examples, bag: Bag, present: "np.typing.NDArray[np.intp]"
) -> "np.typing.NDArray[np.float32]":
    """Return (words, classes) variances that grow with a word's log count ratio, as in Wang and Manning's NBSVM."""
    counts = Crosstab.of_bag(examples, bag.presence()).counts[present] / examples.row_weights.mean() + 0.5
    others = counts.sum(0) - counts
    logs, logs_of_others = (np.log(part / part.sum(1, keepdims=True)) for part in (counts, others))
    variances = (_OWN_SHARE * np.abs(logs - logs_of_others) + (1 - _OWN_SHARE) * logs.std(0) + 1e-6).T
    variances /= bag.matrix.power(2).sum(0) @ variances / np.count_nonzero(bag.filled)
    return np.ascontiguousarray(variances, np.float32)
