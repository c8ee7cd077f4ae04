"""Scores training rows with counts that leave them out. Families are chosen and weights fitted on these scores."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from nbgui.core.data.cases import Examples, TrainingData
from nbgui.core.evaluation.splits import group_count
from nbgui.core.fitting.log_loss import Scores
from nbgui.core.fitting.recurring_texts import earlier_holders, whole_text_logs
from nbgui.core.fitting.sampling import distinct_rows, folds_of
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.blocks import Block, LikeTerms
from nbgui.core.model.terms.tables import log_of
from nbgui.core.model.terms.whole_text import WholeText, whole_text_places, word_shares
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress

_FEWEST_ROWS = 500
_MOST_SCORES_OF_A_TERM = 2_000_000
_MOST_BLOCK_SCORES = 1 << 20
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
        room = max(min(most_scores // terms, _MOST_SCORES_OF_A_TERM) // len(counted.classes), _FEWEST_ROWS)
        is_scored = np.random.default_rng(0).permutation(len(counted)) < room
        tested = [own[is_scored[own]] for _, own in parts]
        self.rows = counted[np.concatenate(tested)]
        """The scored rows, fold by fold."""
        self.groups = None if related.groups is None else related.groups[np.concatenate(tested)]
        self._folds = [(rest, counted[own]) for (rest, _), own in zip(parts, tested, strict=True)]
        self._tested, self._trained = tested, [np.setdiff1d(np.arange(len(counted)), own) for _, own in parts]
        if len(parts) == 1:
            self._trained = [np.arange(len(counted))]
        self._scores: dict[tuple[Term, float], Scores] = {}

    def start(self, *, with_prior: bool = True) -> Floats:
        """Return the (classes, 1) scores before any evidence. The user's priors play no part, so they stay live.

        The prior is that of the scored rows, or the offsets would learn which classes happened to be drawn.
        """
        counted = self.sample.sample
        prior = self.rows.class_weights + len(self.rows) / len(counted) if with_prior else 1.0
        return log_of(np.where(counted.class_weights > 0, prior, 0.0))[:, None]

    def scores(self, term: Term, smoothing: float, progress: Progress, *, relearn: bool = False) -> Scores:
        """Return the term's (classes, rows) scores, each row's highest being 0.

        With `relearn`, what the term learns before counting is learned again in each fold.
        """
        if (term, smoothing) not in self._scores:
            self._scores[term, smoothing] = self.compute(term, smoothing, progress, relearn=relearn)
        return self._scores[term, smoothing]

    def scores_together(
        self, terms: Sequence[Term], smoothing: float, progress: Progress, *, relearn: bool = False
    ) -> list[Scores]:
        """Return each term's scores beside the others, where the words of a text that was seen whole count less."""
        scores = [self.scores(term, smoothing, part, relearn=relearn) for term, part in progress.shared(terms)]
        for place, whole in whole_text_places(terms).items():
            scores[place] = scores[place] * self._word_shares(terms[whole])
        return scores

    def compute(self, term: Term, smoothing: float, progress: Progress, *, relearn: bool = False) -> Scores:
        """As `scores`, without keeping the result."""
        scores = np.empty((len(self.rows.classes), len(self.rows)), np.float32)
        for (rest, tested, columns), subprogress in progress.shared(self._each_fold()):
            parts = term.learned(rest, subprogress) if relearn and term.learns else [term]
            logs = np.maximum(sum(_held_out_logs(part, rest.sample, tested, smoothing) for part in parts), -1e300)
            logs -= logs.max(0)
            scores[:, columns] = np.maximum(logs, _LOWEST_SCORE, out=logs)
        return scores

    def total(self, terms: Sequence[Term], smoothing: float, progress: Progress, *, relearn: bool) -> Scores:
        """Return the sum of many terms' scores, each row's highest being 0."""
        counted, smoothing = self.sample.sample, max(smoothing, _LEAST_SMOOTHING)
        fixed = [term for term in terms if not (relearn and term.learns)]
        blocks, others = LikeTerms.for_table(fixed, counted).split(len(counted))
        singles = [*(fixed[place] for place in others), *(term for term in terms if relearn and term.learns)]
        total, middle = np.zeros((len(counted.classes), len(self.rows))), len(singles) / len(terms)
        shares = {
            singles[place]: self._word_shares(singles[whole]) for place, whole in whole_text_places(singles).items()
        }
        for term, subprogress in progress.part(0, middle).shared(singles):
            total += self.compute(term, smoothing, subprogress, relearn=relearn) * shares.get(term, 1)
        for sums in in_parallel(partial(self._block_sums, smoothing=smoothing), progress.part(middle, 1).each(blocks)):
            total += sums
        return np.asarray(total - total.max(0), np.float32)

    def _block_sums(self, block: Block[Any], smoothing: float) -> Floats:
        """Return the (classes, rows) sum of the scores of a block's terms."""
        counted = self.sample.sample
        values, sums = block.read(counted), np.zeros((len(counted.classes), len(self.rows)))
        for (_, _, columns), trained, tested in zip(self._each_fold(), self._trained, self._tested, strict=True):
            tally = block.tally(values.take(trained, 1), counted[trained])
            for rows in _runs(len(tested), len(values) * len(sums)):
                logs = block.log_factors(tally, smoothing, values.take(tested[rows], 1))
                sums[:, columns][:, rows] = np.maximum(logs, _LOWEST_SCORE, out=logs).sum(1)
        return sums

    def _word_shares(self, whole: Term) -> Scores:
        assert isinstance(whole, WholeText)
        holders = [earlier_holders(whole.feature, rest.sample, tested) for rest, tested in self._folds]
        return word_shares(np.concatenate(holders)).astype(np.float32)

    def _each_fold(self) -> list[tuple[TrainingData, Examples, slice]]:
        """Return each fold's training rows, its scored rows, and where those are in `rows`."""
        ends = pairwise(accumulate(map(len, self._tested), initial=0))
        return [(rest, tested, slice(*span)) for (rest, tested), span in zip(self._folds, ends, strict=True)]


def _held_out_logs(term: Term, trained: Examples, tested: Examples, smoothing: float) -> Floats:
    smoothing = max(smoothing, _LEAST_SMOOTHING)
    if isinstance(term, WholeText):
        return whole_text_logs(term.feature, trained, tested, smoothing)
    return term.likelihood(term.count(trained), smoothing).score(tested)


def _runs(rows: int, cells_per_row: int) -> list[slice]:
    step = max(_MOST_BLOCK_SCORES // cells_per_row, 1)
    return [slice(start, start + step) for start in range(0, rows, step)]
