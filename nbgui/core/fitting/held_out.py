"""What a term would add to training rows that it had not counted. Weights are fitted on these scores."""

from functools import cached_property

import numpy as np

from nbgui.core.data.cases import TrainingData
from nbgui.core.data.values import Categories
from nbgui.core.features.counts import Crosstab
from nbgui.core.features.features import DiscreteFeature
from nbgui.core.fitting.sampling import distinct_rows, folds_of, group_count
from nbgui.core.fitting.weights import Scores
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.joint import Joint, cells_of
from nbgui.core.model.terms.tables import log_of
from nbgui.core.runtime.arrays import Floats, Ints
from nbgui.core.runtime.progress import Progress

_FOLDS = 3
_MOST_SCORES = 40_000_000
_FEWEST_ROWS = 500
_LOWEST_SCORE = -1000  # one wild number must not decide a weight


class HeldOut:
    """Every row of `sample` is counted. As many are scored as leave room in memory for `terms` terms."""

    def __init__(self, sample: TrainingData, smoothing: float, terms: int, progress: Progress) -> None:
        self.sample, self.smoothing = sample, smoothing
        self._distinct = distinct_rows(sample, progress)
        counted = sample.sample
        room = max(_MOST_SCORES // (terms * len(counted.classes)), _FEWEST_ROWS)
        self._places = np.sort(np.random.default_rng(0).permutation(len(counted))[:room])
        self.rows = counted[self._places]
        self._values: dict[DiscreteFeature, Categories] = {}

    def start(self, with_prior: bool) -> Floats:
        """(classes,) the scores before any evidence. The user's own priors play no part, so that they stay live."""
        weights = self.sample.sample.class_weights
        return log_of(np.where(weights > 0, weights + self.smoothing if with_prior else 1.0, 0.0))

    def scores(self, term: Term, progress: Progress) -> Scores:
        progress.check()
        return self._leaving_one_out(term) if isinstance(term, Joint) else self._by_folds(term, progress)

    def values(self, feature: DiscreteFeature) -> Categories:
        """Of every counted row. Remembered, as hundreds of candidate tables share a few features."""
        if feature not in self._values:
            self._values[feature] = feature.read(self.sample.sample)
        return self._values[feature]

    @cached_property
    def _folds(self) -> list[tuple[TrainingData, Ints]]:
        """For each fold, the rest of the sample and the fold's places in `rows`."""
        folds = folds_of(self.sample, self._distinct, _FOLDS) if group_count(self._distinct) > 1 else []
        return [(rest, np.flatnonzero(np.isin(self._places, own))) for rest, own in folds]

    def _by_folds(self, term: Term, progress: Progress) -> Scores:
        by_row = np.zeros((len(self.rows), len(self.rows.classes)), np.float32)
        for (rest, own), subprogress in progress.shared(self._folds):
            scores = np.zeros((len(self.rows.classes), len(own)))
            for part in term.learned(rest, subprogress) if term.learns else [term]:
                scores += part.likelihood(part.count(rest.sample), self.smoothing).score(self.rows[own])
            scores = scores if np.isfinite(scores).all() else np.nan_to_num(scores, neginf=-1e300)
            by_row[own] = np.maximum(scores - scores.max(0), _LOWEST_SCORE).astype(np.float32).T
        return np.ascontiguousarray(by_row.T)

    def _leaving_one_out(self, term: Joint) -> Scores:
        """Each row is taken out of its own cell, which is exact and costs no more than scoring."""
        values = [self.values(member) for member in term.members]
        ratio, scales = term.ratio(Crosstab.of(self.sample.sample, *values).counts, self.smoothing)
        counts: Floats = np.pad(ratio.count, ((0, 0), (0, 1)))  # the last cell serves blanks
        cells, labels = cells_of([column[self._places] for column in values]), self.rows.labels
        scores = np.log1p(counts / self.smoothing, dtype=np.float32).take(cells, axis=1)
        others = np.maximum(counts[labels, cells] - scales[labels] * self.rows.row_weights, 0)
        scores[labels, np.arange(len(labels))] = np.log1p(others / self.smoothing)
        return np.asarray(scores - scores.mean(0))
