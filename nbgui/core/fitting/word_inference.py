"""Word weights from a few labelled texts and many unlabelled ones.

Ridge regression in the word space makes a first guess at every text. Expectation maximisation with complement naive
Bayes (Nigam et al. 2000) then improves the guesses, while the class shares are held at their estimate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from nbgui.core.fitting.word_space import Dense, Sparse, WordSpace
from nbgui.core.model.decisions import posterior
from nbgui.core.model.terms.inferred import LABELLED_WORTH, SMOOTHING_SCALE, complement_logs
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.progress import Progress

_RIDGE = 0.5
_ROUNDS = 5
_RIDGE_SHARE = 0.25  # of each round's scores, so that the guesses cannot drift far from the labels
_SHARPNESS = 3.0  # the standard deviation of the log odds from which a round takes its guesses
_BALANCING_STEPS = 15
_SMALLEST_SHARE = 0.005
_EVEN_SEEDS = 3  # for each class: the strength of the pull towards even shares


@dataclass(frozen=True)
class Seeds:
    """The texts whose class is given. A keyword stands among them as the mean of the texts that hold it."""

    texts: Sparse
    """(seeds, words)"""
    labels: Ints
    weights: Floats

    def joined(self, other: Self) -> Self:
        from scipy.sparse import vstack

        texts = vstack([self.texts, other.texts], format="csr")
        return type(self)(texts, np.append(self.labels, other.labels), np.append(self.weights, other.weights))


@dataclass(frozen=True)
class InferredWeights:
    """A linear model of the words. A text's log odds are `weights` times its words, plus `offsets`."""

    weights: Floats
    """(classes, words)"""
    offsets: Floats
    """(classes,)"""
    counts: Floats
    """(classes, words) how many of the unlabelled texts with each word are thought to be in each class."""

    def scores(self, texts: Sparse) -> Floats:
        """(classes, texts)"""
        return np.asarray((texts @ self.weights.T).T + self.offsets[:, None])


def keyword_seeds(space: WordSpace, groups: Sequence[tuple[int, Flags]]) -> Seeds:
    """One seed for each class and group of the space's rows: how those texts differ from the rest, at full length."""
    from scipy.sparse import csr_array

    everything: Dense = space.texts.mean(0)
    seeds = np.zeros((len(groups), len(space.words)), np.float32)
    for seed, (_, members) in zip(seeds, groups, strict=True):
        difference = space.texts[np.flatnonzero(members)].mean(0) - everything
        seed[:] = np.maximum(everything + difference / max(float(np.linalg.norm(difference @ space.parts)), 1e-6), 0)
    return Seeds(csr_array(seeds), np.array([label for label, _ in groups], np.intp), np.ones(len(groups)))


def infer_weights(
    space: WordSpace, seeds: Seeds, unlabelled: Sparse, class_count: int, smoothing: float, progress: Progress
) -> InferredWeights:
    """Learn from `seeds` and the (texts, words) of `unlabelled`. Every class needs a seed."""
    members = (seeds.labels[:, None] == np.arange(class_count)).astype(np.float32)
    ridge, intercepts = _ridge_regression(space, seeds, members)
    ridge_scores = unlabelled @ ridge
    shares = _class_shares(ridge_scores.mean(0) + intercepts, len(members))
    ridge, ridge_scores = _standardised(ridge, ridge_scores)

    given = seeds.texts.T @ (members * seeds.weights[:, None].astype(np.float32)) * LABELLED_WORTH
    weights, scores = ridge, ridge_scores
    for _ in progress.quiet().each(range(_ROUNDS)):
        guesses = _balanced(scores * _SHARPNESS, shares)[0]
        part_counts = space.parts.T @ (given + unlabelled.T @ guesses)
        bayes = np.asarray(space.parts @ complement_logs(part_counts.T, smoothing * SMOOTHING_SCALE).T)
        bayes, bayes_scores = _standardised(bayes, unlabelled @ bayes)
        weights, scores = _standardised(
            _RIDGE_SHARE * ridge + (1 - _RIDGE_SHARE) * bayes,
            _RIDGE_SHARE * ridge_scores + (1 - _RIDGE_SHARE) * bayes_scores,
        )
    guesses, offsets = _balanced(scores * _SHARPNESS, shares)
    counts = unlabelled.sign().T @ guesses
    return InferredWeights((weights.T * _SHARPNESS).astype(float), offsets, counts.T.astype(float))


def _ridge_regression(space: WordSpace, seeds: Seeds, members: Dense) -> tuple[Dense, Dense]:
    """(words, classes) weights and (classes,) intercepts, solved in the dual, as there are few seeds."""
    from scipy.linalg import solve

    vectors = seeds.texts @ space.parts
    latent = vectors @ space.axes
    kernel = (vectors @ vectors.T).toarray().astype(float) + latent @ latent.T + 1
    kernel[np.diag_indices_from(kernel)] += _RIDGE / seeds.weights
    pulls = solve(kernel, members, assume_a="pos").astype(np.float32)
    by_part = vectors.T @ pulls + space.axes @ (latent.T @ pulls)
    return space.parts @ by_part, pulls.sum(0)


def _class_shares(estimates: Dense, seed_count: int) -> Dense:
    """Shrink estimated shares towards even ones, the more so the fewer seeds they come from."""
    trust = seed_count / (seed_count + _EVEN_SEEDS * len(estimates))
    shares = np.maximum(estimates, _SMALLEST_SHARE) ** trust
    return np.asarray(shares / shares.sum())


def _standardised(weights: Dense, scores: Dense) -> tuple[Dense, Dense]:
    """Centre both over the classes, and scale them so that the scores vary by 1 from text to text."""
    weights = weights - weights.mean(1, keepdims=True)
    scores = scores - scores.mean(1, keepdims=True)
    spread = np.sqrt(scores.var(0).mean())
    scale = 1 / spread if spread > 1e-6 else 0.0
    return weights * scale, scores * scale


def _balanced(scores: Dense, shares: Dense) -> tuple[Dense, Floats]:
    """The (texts, classes) probabilities whose means are `shares`, and the offsets that bring that about."""
    centres = scores.mean(0)
    odds = posterior((scores - centres).T).T + 1e-20
    factors = np.ones_like(shares, float)
    for _ in range(_BALANCING_STEPS):
        factors = shares / (1 / (odds @ factors) @ odds / len(odds))
    guesses = odds * factors
    guesses /= guesses.sum(1, keepdims=True)
    return guesses.astype(np.float32), np.log(factors) - centres
