"""Compares candidates on the same held-out rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np
from msgspec.structs import replace as replace_fields

from nbgui.core.contract.settings import Flexibility, Settings
from nbgui.core.data.cases import Examples
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.table import Table
from nbgui.core.data.values import positions_in
from nbgui.core.evaluation.metrics import SMALLEST_PROBABILITY
from nbgui.core.evaluation.results import Results
from nbgui.core.features.counts import crosstabs
from nbgui.core.fitting.log_loss import fit_weights
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.decisions import Answers, posterior
from nbgui.core.model.terms.tables import log_of
from nbgui.core.runtime.arrays import Floats, take_rows
from nbgui.core.runtime.progress import Progress
from nbgui.core.search.leaderboard import Entry, Leaderboard

_SMALLEST_GAIN = 0.001  # in log loss
_LEAST_SHARPNESS, _MOST_SHARPNESS = 0.4, 2.5
_SHARPNESS_L2 = 10.0
_LOWEST_LOG = -100  # stands for a probability of 0, which has no finite log to weigh


class Tolerance(NamedTuple):
    """How much worse than another a candidate may test."""

    standard_errors: float
    share_of_loss: float
    """A few wild answers can make even a large gap look uncertain."""


_ALIKE = Tolerance(2.0, 0.1)  # for a model of fewer tables
_TIED = Tolerance(0.5, 0.03)  # for one that is only earlier


@dataclass(frozen=True, eq=False)
class Candidate:
    """Some settings, with their answers on the held-out rows of every fold."""

    settings: Settings
    results: Results
    tables: int
    table_rows: int

    @classmethod
    def of(cls, folds: Iterable[tuple[Classifier, Examples]], progress: Progress) -> Self:
        """Let each classifier answer its own test rows, and pool the answers."""
        probabilities, truth, weights = [], [], []
        for classifier, tested in folds:
            sources = positions_in(classifier.statistics.classes, tested.classes)
            probabilities.append(take_rows(classifier.probabilities(tested, progress.quiet()), sources))
            truth.append(tested.labels)
            weights.append(tested.row_weights)
        classes, settings = tuple(tested.classes.to_pylist()), classifier.settings
        answers = Answers.of(classes, np.hstack(probabilities), settings.decision)
        results = Results(answers, classes, np.concatenate(truth), np.concatenate(weights))
        return cls(settings, results, *_size(classifier))

    @property
    def accuracy(self) -> float:
        return self.results.record.accuracy

    @cached_property
    def log_loss(self) -> float:
        return float(self._shares @ self._losses)

    @cached_property
    def entry(self) -> Entry:
        return Entry(self.settings, self.accuracy, self.log_loss, self.tables, self.table_rows)

    def calibrated(self, progress: Progress) -> Self:
        """Return the candidate with the sharpness, or temperature, that suits these rows."""
        answers, truth = self.results.answers, self.results.truth
        prior = np.log(np.bincount(truth, self._shares, len(answers.classes)) + 1 / len(truth))[:, None]
        sharpness = self._fit_sharpness(prior, progress)
        probabilities = posterior(prior + sharpness * (log_of(answers.probabilities) - prior))
        sharpened = Answers.of(answers.classes, probabilities, answers.decision)
        settings = replace_fields(self.settings, sharpness=sharpness)
        return replace(self, settings=settings, results=replace(self.results, answers=sharpened))

    def ties_with(self, better: Self, tolerance: Tolerance = _TIED) -> bool:
        """Whether its extra log loss on the same rows could be luck."""
        gap, standard_error = self._mean_and_error(self._losses - better._losses)
        allowance = min(tolerance.standard_errors * standard_error, tolerance.share_of_loss * better.log_loss)
        return gap <= max(allowance, _SMALLEST_GAIN)

    def tests_like(self, better: Self) -> bool:
        """Whether the same rows tell it from a better one neither by their mistakes nor by their log loss."""
        gap, standard_error = self._mean_and_error(better.results.right.astype(float) - self.results.right)
        return gap <= _ALIKE.standard_errors * standard_error and self.ties_with(better, _ALIKE)

    def _mean_and_error(self, by_row: Floats) -> tuple[float, float]:
        mean = float(self._shares @ by_row)
        return mean, float(np.linalg.norm((by_row - mean) * self._shares))

    def _fit_sharpness(self, prior: Floats, progress: Progress) -> float:
        """Fit one weight to the evidence. A row whose fold lacked its class can tell nothing, and is left out."""
        results = self.results
        usable = np.flatnonzero(results.truth_probability > SMALLEST_PROBABILITY)
        if not len(usable):
            return 1.0
        classes = strings_of(results.answers.classes)
        rows = Examples(Table({}, usable), classes=classes, labels=results.truth[usable], weights=self._shares[usable])
        logs = np.maximum(log_of(results.answers.probabilities[:, usable]), _LOWEST_LOG)
        evidence = (logs - prior).astype(np.float32)
        found = fit_weights(evidence[None], rows, prior, progress, anchors=1.0, l2=_SHARPNESS_L2, offset_shares=0.0)
        return float(np.clip(found.weights[0], _LEAST_SHARPNESS, _MOST_SHARPNESS).round(2))

    @cached_property
    def _losses(self) -> Floats:
        return -np.log(np.maximum(self.results.truth_probability, SMALLEST_PROBABILITY))

    @cached_property
    def _shares(self) -> Floats:
        assert self.results.weights is not None
        return np.asarray(self.results.weights / self.results.weights.sum())


def leaderboard_of(candidates: Sequence[Candidate], *, rows_recur: bool = False) -> Leaderboard:
    """Rank by log loss, which is a surer measure than accuracy. Of those that test like the best, the smallest wins.

    Validation tests only rows unlike any that were learned. Where whole rows recur in the data, they will recur among
    new cases too, and narrow bins recognise them. So a detailed model then wins a tie.
    """
    lowest = min(candidates, key=attrgetter("log_loss"))
    detailed = [one for one in candidates if one.settings.flexibility is Flexibility.DETAILED and one.ties_with(lowest)]
    alike = [one for one in candidates if one.tests_like(lowest)]
    winner = detailed[-1] if rows_recur and detailed else _smallest(alike)
    return Leaderboard(tuple(candidate.entry for candidate in candidates), candidates.index(winner))


def _smallest(candidates: Sequence[Candidate]) -> Candidate:
    """Of those with the fewest tables, return the earliest that ties with their lowest log loss."""
    fewest = min(one.tables for one in candidates)
    small = [one for one in candidates if one.tables == fewest]
    lowest = min(small, key=attrgetter("log_loss"))
    return next(one for one in small if one.ties_with(lowest))


def _size(classifier: Classifier) -> tuple[int, int]:
    """Count the tables, one for each set of columns, and their rows. A curve counts as one row for each class."""
    rows = {}
    for term, counts in zip(classifier.terms, classifier.statistics.terms, strict=True):
        is_table = counts[0] in crosstabs(counts)[:1]
        size = np.count_nonzero(term.features[0].vocabulary(counts)) if is_table else len(classifier.classes)
        rows[tuple(map(id, term.features))] = int(size)
    return len({frozenset(term.columns) for term in classifier.terms}), sum(rows.values())
