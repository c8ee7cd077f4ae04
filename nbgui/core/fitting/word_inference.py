"""Word weights from a few labelled texts and many unlabelled ones.

Ridge regression in the word space makes a first guess at every text. Expectation maximisation with complement naive
Bayes (Nigam et al. 2000) then improves the guesses, while the class shares are held at their estimate.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbgui.core.fitting.word_space import Dense, Sparse, WordSpace
from nbgui.core.model.decisions import posterior
from nbgui.core.model.terms.inferred import LABELLED_WORTH, SMOOTHING_SCALE, complement_logs
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.progress import Progress

_RIDGE = 0.5
_ROUNDS = 8
_RIDGE_SHARE = 0.3  # of each round's scores, so that the guesses cannot drift far from the labels
_SHARPNESS = 3.0  # the standard deviation of the log odds from which a round takes its guesses
_BALANCING_STEPS = 15
_SMALLEST_SHARE = 0.005
_PRIOR_LABELS = 3  # for each class: what the prior of the class shares is worth
_KEYWORD_PURITY = 0.7  # how far a keyword lifts the share of its class
_KEYWORD_WORTH = 3.0  # in labelled texts
_KEYWORD_LOG_ODDS = 4.0  # added to the guess about a text that holds one


@dataclass(frozen=True)
class Labelled:
    texts: Sparse
    """(texts, words)"""
    labels: Ints
    weights: Floats
    """With a mean of 1."""


@dataclass(frozen=True)
class Keyword:
    label: int
    holders: Flags
    """Which of the word space's rows hold it. Some do."""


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


def infer_weights(
    space: WordSpace,
    labelled: Labelled,
    keywords: Sequence[Keyword],
    unlabelled_rows: Ints,
    class_count: int,
    smoothing: float,
    progress: Progress,
) -> InferredWeights:
    """Learn from labelled texts, keywords and some of the space's rows. Every class needs a text or a keyword."""
    unlabelled = space.texts[unlabelled_rows]
    members = (labelled.labels[:, None] == np.arange(class_count)).astype(np.float32)
    holding = np.zeros((len(unlabelled_rows), class_count), np.float32)
    for keyword in keywords:
        holding[keyword.holders[unlabelled_rows], keyword.label] = 1
    ridge, intercepts = _ridge_regression(space, labelled, members, keywords)
    ridge_scores = unlabelled @ ridge
    shares = _class_shares(ridge_scores.mean(0) + intercepts, members.sum(0), holding.mean(0))
    ridge, ridge_scores = _standardised(ridge, ridge_scores)

    given = labelled.texts.T @ (members * labelled.weights[:, None].astype(np.float32)) * LABELLED_WORTH
    weights, scores = ridge, ridge_scores
    for _ in progress.quiet().each(range(_ROUNDS)):
        guesses = _balanced(scores * _SHARPNESS + holding * _KEYWORD_LOG_ODDS, shares)[0]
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


def _ridge_regression(
    space: WordSpace, labelled: Labelled, members: Dense, keywords: Sequence[Keyword]
) -> tuple[Dense, Dense]:
    """(words, classes) weights and (classes,) intercepts, solved in the dual, as there are few labels.

    Each keyword adds one equation: the mean score of the texts that hold it is above that of all texts, in its class.
    """
    from scipy.linalg import solve
    from scipy.sparse import csr_array, vstack

    contrasts = np.zeros((len(keywords), len(space.words)), np.float32)
    lifts = np.zeros((len(keywords), members.shape[1]), np.float32)
    for contrast, lift, keyword in zip(contrasts, lifts, keywords, strict=True):
        contrast[:] = space.texts.T @ (keyword.holders / keyword.holders.sum() - 1 / len(space.rows))
        lift[:] = _KEYWORD_PURITY * (1 - keyword.holders.mean()) / (1 - len(lift))
        lift[keyword.label] *= 1 - len(lift)

    vectors = vstack([labelled.texts, csr_array(contrasts)], format="csr") @ space.parts
    latent = vectors @ space.axes
    texts = slice(len(members))
    kernel = (vectors @ vectors.T).toarray().astype(float) + latent @ latent.T
    kernel[texts, texts] += 1  # the intercept, which cancels in a keyword's equation
    kernel[np.diag_indices_from(kernel)] += _RIDGE / np.append(labelled.weights, np.full(len(keywords), _KEYWORD_WORTH))
    pulls = solve(kernel, np.vstack([members, lifts]), assume_a="pos").astype(np.float32)
    by_part = vectors.T @ pulls + space.axes @ (latent.T @ pulls)
    return space.parts @ by_part, pulls[texts].sum(0)


def _class_shares(estimates: Dense, label_counts: Dense, keyword_shares: Dense) -> Dense:
    """Shrink the shares that the labels suggest towards those of the keywords, or towards even ones."""
    prior = np.where(keyword_shares > 0, keyword_shares, 1 / len(estimates))
    trust = (label_counts > 0) * label_counts.sum() / (label_counts.sum() + _PRIOR_LABELS * len(estimates))
    shares = np.maximum(estimates, _SMALLEST_SHARE) ** trust * (prior / prior.sum()) ** (1 - trust)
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
