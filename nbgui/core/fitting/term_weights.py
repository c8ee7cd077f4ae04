"""Learns a model's `Tuning` from its terms' out-of-fold scores."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.fitting.log_loss import Coefficients, Scores, fit_weights
from nbgui.core.fitting.out_of_fold import OutOfFold
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.whole_text import WholeText
from nbgui.core.model.tuning import Blend, Fallback, Tuning, known_overlap
from nbgui.core.runtime.arrays import Flags, Floats, share
from nbgui.core.runtime.progress import Progress

MOST_WEIGHTED_TERMS = 200
"""More terms than this share one weight."""

_L2 = 3.0  # so that a few rows cannot move the weights far
_LEAST_OVERLAP = 0.02
_MOST_OVERLAP = 5.0
_UNUSUAL_ROWS, _LEAST_USUAL_SHARE = 0.02, 0.4


def fit_tuning(
    terms: Sequence[Term], out_of_fold: OutOfFold, smoothing: float, progress: Progress, *, shared: bool, relearn: bool
) -> Tuning:
    """Fit a weight for each term or, if `shared`, one for them all. The classes are those of the sample."""
    rows, start = out_of_fold.rows, out_of_fold.start(with_prior=any(term.uses_prior for term in terms))
    if len(terms) > MOST_WEIGHTED_TERMS:
        total = out_of_fold.total(terms, smoothing, progress.part(0, 0.9), relearn=relearn)
        common = calibrate(total, rows, start, progress)
        whole, ones = max(1 / max(common.weights[0], 1e-6) - 1, 1e-6), np.ones(len(terms))
        overlap = np.array([[whole / (len(terms) - 1)]])
        fallback = Fallback(overlap, ones, np.zeros((len(terms), len(start))), whole * ones)
        return _tuning(np.resize(common.weights, len(terms)), common.offsets, smoothing, fallback)
    scores = np.stack(out_of_fold.scores_together(terms, smoothing, progress.part(0, 0.9), relearn=relearn))
    fallback = fit_fallback(terms, scores, rows, start, progress)
    blend = fallback.blend(np.asarray(scores.any(1)))
    start = blended_start(start, scores, blend)
    scores *= blend.fitted[:, None].astype(np.float32)
    fit = partial(fit_weights, rows=rows, start=start, progress=progress, l2=_L2, offset_shares=blend.offset_shares)
    found = fit(scores.sum(0)[None], anchors=1.0)
    if not shared and len(terms) > 1:
        found = fit(scores, anchors=anchors_of(terms, found.weights[0]))
    return _tuning(np.resize(found.weights, len(terms)), found.offsets, smoothing, fallback)


def anchors_of(terms: Sequence[Term], usual: float) -> Floats:
    """Return the weight that each term is drawn towards. A look-up of whole texts is taken at its word."""
    return np.array([1.0 if isinstance(term, WholeText) else usual for term in terms])


def blended_start(start: Floats, scores: Scores, blend: Blend) -> Floats:
    """Add to `start` what rows with blanks score while all fitted weights are 0, to fit them as they are scored."""
    start = start + blend.offsets(np.zeros(len(start)))
    rows = np.flatnonzero(blend.alone.any(0))
    partly_filled, unfitted = blend[rows], np.zeros(1)
    start[:, rows] += sum(partly_filled.points(term, unfitted, own[:, rows]) for term, own in enumerate(scores))
    return start


def calibrate(scores: Scores, rows: Examples, start: Floats, progress: Progress) -> Coefficients:
    """Fit one weight, and the offsets, to (classes, rows) scores."""
    return fit_weights(scores[None], rows, start, progress, anchors=1.0, l2=_L2)


def fit_fallback(terms: Sequence[Term], scores: Scores, rows: Examples, start: Floats, progress: Progress) -> Fallback:
    """Learn how the terms overlap, and their weights alone, from their out-of-fold scores alone.

    One column's table gives that column's own shares, so its weight alone is 1. A bag of words is many pieces of
    evidence that repeat each other, so it is calibrated.
    """
    weights, offsets = np.ones(len(terms)), np.zeros((len(terms), len(start)))
    groups: dict[tuple[str, ...], list[int]] = {}
    for index, term in enumerate(terms):
        groups.setdefault(term.columns, []).append(index)
    if len(groups) == 1:
        return Fallback(np.zeros((len(terms), len(terms))), weights, offsets, np.zeros(len(terms)))
    for members in groups.values():
        filled = np.flatnonzero(scores[members].any((0, 1)))
        if any(terms[member].features[0].is_bag for member in members) and len(filled):
            own = scores[members][:, :, filled]
            found = fit_weights(own, rows[filled], start, progress, anchors=1 / len(members), l2=_L2)
            weights[members], offsets[members] = found.weights, found.offsets / len(members)
    overlap = _overlap(scores * weights[:, None, None].astype(np.float32), rows)
    for members in groups.values():
        overlap[np.ix_(members, members)] = 0
    return Fallback(overlap, weights, offsets, _usual_overlap(overlap, np.asarray(scores.any(1))))


def _usual_overlap(overlap: Floats, known: Flags) -> Floats:
    """Return the overlap that nearly all training rows know of each term. The weights are fitted on such rows."""
    whole = overlap.sum(1)
    if known.all():
        return np.asarray(whole)
    present = np.where(known, known_overlap(overlap, known), whole[:, None])
    return np.asarray(np.maximum(np.quantile(present, _UNUSUAL_ROWS, axis=1), _LEAST_USUAL_SHARE * whole))


def _overlap(scores: Scores, rows: Examples) -> Floats:
    """Regress each term's scores on each other term's, within the classes.

    The slope is 1 for a copy and 0 for independent evidence, which is what naive Bayes assumes.
    """
    known = np.asarray(scores.any(1))
    scores -= scores.mean(1, keepdims=True)
    for label in np.unique(rows.labels):
        own = np.flatnonzero(rows.labels == label)
        means = share(scores[:, :, own].sum(2), known[:, own].sum(1, keepdims=True))
        scores[:, :, own] -= (means[:, :, None] * known[:, None, own]).astype(np.float32)
    flat = scores.reshape(len(scores), -1)
    covariance = (flat @ flat.T).astype(float)
    variances = np.diag(covariance)
    slopes = np.clip(share(covariance, variances[:, None]), 0, _MOST_OVERLAP)
    # A little overlap with every term that ever has evidence, so that a term which is alone always has its own weight.
    strengths = np.sqrt(variances) + 1e-3 * known.any(1)
    return np.asarray(slopes + _LEAST_OVERLAP * share(strengths, strengths.sum()))


def _tuning(weights: Floats, offsets: Floats, smoothing: float, fallback: Fallback) -> Tuning:
    return Tuning(np.repeat(weights[:, None], len(offsets), axis=1), offsets, smoothing, fallback)
