"""Scores training rows with counts that leave them out. Families are chosen and weights fitted on these scores."""

import numpy as np

from nbgui.core.data.cases import TrainingData
from nbgui.core.evaluation.splits import group_count
from nbgui.core.fitting.log_loss import Scores
from nbgui.core.fitting.sampling import distinct_rows, folds_of
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.tables import log_of
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress

_FEWEST_ROWS = 500
_LOWEST_SCORE = -1000  # so that one row cannot decide a weight
_LEAST_SMOOTHING = 1e-3  # at λ = 0 a held-out row's loss can be infinite


class OutOfFold:
    """Cross-validates single terms on a sample, keeping related rows in one fold."""

    def __init__(
        self, sample: TrainingData, terms: int, progress: Progress, *, folds: int = 4, most_scores: int = 10_000_000
    ) -> None:
        """Every row is counted, but only as many are scored as leave room for the scores of `terms` terms."""
        self.sample = sample
        counted, related = sample.sample, distinct_rows(sample, progress)
        parts = folds_of(sample, related, folds) if group_count(related) > 1 else [(sample, np.arange(len(counted)))]
        room = max(most_scores // (terms * len(counted.classes)), _FEWEST_ROWS)
        is_scored = np.random.default_rng(0).permutation(len(counted)) < room
        tested = [own[is_scored[own]] for _, own in parts]
        self.rows = counted[np.concatenate(tested)]
        """The scored rows, fold by fold."""
        self.groups = None if related.groups is None else related.groups[np.concatenate(tested)]
        self._folds = [(rest, counted[own]) for (rest, _), own in zip(parts, tested, strict=True)]
        self._scores: dict[tuple[Term, float], Scores] = {}

    def start(self, *, with_prior: bool = True) -> Floats:
        """Return the (classes, 1) scores before any evidence. The user's priors play no part, so they stay live."""
        weights = self.sample.sample.class_weights
        return log_of(np.where(weights > 0, weights + 1 if with_prior else 1.0, 0.0))[:, None]

    def scores(self, term: Term, smoothing: float, progress: Progress, *, relearn: bool = False) -> Scores:
        """Return the term's (classes, rows) scores, each row's highest being 0.

        With `relearn`, what the term learns before counting is learned again in each fold.
        """
        if (term, smoothing) not in self._scores:
            self._scores[term, smoothing] = self.compute(term, smoothing, progress, relearn=relearn)
        return self._scores[term, smoothing]

    def compute(self, term: Term, smoothing: float, progress: Progress, *, relearn: bool = False) -> Scores:
        """As `scores`, without keeping the result."""
        by_fold = []
        for (rest, tested), subprogress in progress.shared(self._folds):
            scores = np.zeros((len(tested.classes), len(tested)))
            for part in term.learned(rest, subprogress) if relearn and term.learns else [term]:
                scores += part.likelihood(part.count(rest.sample), max(smoothing, _LEAST_SMOOTHING)).score(tested)
            by_fold.append(scores)
        joined = np.maximum(np.hstack(by_fold), -1e300)
        return np.asarray(np.maximum(joined - joined.max(0), _LOWEST_SCORE), np.float32)
