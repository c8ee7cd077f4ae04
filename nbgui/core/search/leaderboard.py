"""How the candidates did on rows that they had not learned from, and which of them wins."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.data.values import positions_in
from nbgui.core.evaluation.metrics import SMALLEST_PROBABILITY
from nbgui.core.evaluation.results import Results
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.decisions import Answers
from nbgui.core.runtime.arrays import Floats, take_rows
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import Settings

# A gain in log loss counts only if it is past this many standard errors, and past this much.
_STANDARD_ERRORS = 0.5
_SMALLEST_GAIN = 0.001


@dataclass(frozen=True, eq=False)
class Entry:
    settings: Settings
    results: Results

    @classmethod
    def of(cls, folds: Iterable[tuple[Classifier, Examples]], progress: Progress) -> Self:
        """Each classifier answers its own test rows, and the answers are pooled."""
        probabilities, truth, weights = [], [], []
        for classifier, tested in folds:
            sources = positions_in(classifier.statistics.classes, tested.classes)
            probabilities.append(take_rows(classifier.probabilities(tested, progress.quiet()), sources))
            truth.append(tested.labels)
            weights.append(tested.row_weights)
        classes, settings = tuple(tested.classes.to_pylist()), classifier.settings
        answers = Answers.of(classes, np.hstack(probabilities), settings.decision)
        return cls(settings, Results(answers, classes, np.concatenate(truth), np.concatenate(weights)))

    @property
    def accuracy(self) -> float:
        return self.results.record.accuracy

    @cached_property
    def log_loss(self) -> float:
        return float(self._shares @ self._losses)

    @cached_property
    def _losses(self) -> Floats:
        return -np.log(np.maximum(self.results.truth_probability, SMALLEST_PROBABILITY))

    @cached_property
    def _shares(self) -> Floats:
        assert self.results.weights is not None
        return np.asarray(self.results.weights / self.results.weights.sum())

    def ties_with(self, better: Self) -> bool:
        """Its extra log loss on the same rows could be luck."""
        gaps, gap = self._losses - better._losses, self.log_loss - better.log_loss
        standard_error = np.linalg.norm((gaps - gap) * self._shares)
        # A few wild answers make a large gap look uncertain, so the allowance has a ceiling.
        allowance = min(_STANDARD_ERRORS * standard_error, 0.03 * better.log_loss)
        return bool(gap <= max(allowance, _SMALLEST_GAIN))


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """Sent through `Progress.on_partial` each time that a candidate is added."""

    entries: tuple[Entry, ...] = ()
    """In the order tried, which is the simplest first. The first is the standard model."""

    @cached_property
    def winner(self) -> Entry:
        """The simplest that ties with the lowest log loss, which tells models apart more surely than accuracy does."""
        lowest = min(self.entries, key=lambda entry: entry.log_loss)
        return next(entry for entry in self.entries if entry.ties_with(lowest))

    @cached_property
    def ranked(self) -> list[Entry]:
        return sorted(self.entries, key=lambda entry: (entry is not self.winner, entry.log_loss))
