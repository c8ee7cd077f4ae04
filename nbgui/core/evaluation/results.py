"""The answers that a validation gave, beside the true classes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from msgspec.structs import replace as replace_fields

from nbgui.core.contract.settings import Decision
from nbgui.core.evaluation.ranked_scores import SortedScores, gains_at
from nbgui.core.model.decisions import Answers, BriefAnswers, cut_off_of
from nbgui.core.model.sure_rule import sure_levels
from nbgui.core.model.validation_summary import (
    CONFIDENCE_EDGES,
    DOMINANT_SHARE,
    OFFERED_SHARES,
    Band,
    TopTenth,
    ValidationSummary,
)
from nbgui.core.runtime.arrays import Flags, Floats, Ints, Rows, blocks

_MOST_CLASSES_KEPT = 40
FEWEST_OF_A_KIND = 20
"""Seen texts, new texts or a period need so many tested rows for a figure of their own."""


@dataclass(frozen=True, eq=False)
class KeptProbabilities:
    """What the figures and curves need of the probabilities, where all of them would not fit in memory."""

    of_truth: Floats
    """(rows,) the probability of each row's true class."""
    rows: Ints
    """A random sample of the rows, ascending."""
    sampled: Floats
    """(classes, sampled rows)"""


@dataclass(frozen=True, eq=False)
class Results:
    """Predicted and true classes. Arrays have one entry for each tested row."""

    answers: Answers
    classes: tuple[str, ...]
    """The model's classes, then any that only the test rows have."""
    truth: Ints
    weights: Floats | None
    seen: Flags | None = None
    """Which rows repeat a training row. None for none."""
    effective_rows: float | None = None
    """How many independent rows these are worth. None for all of them."""
    drifts_with: str | None = None
    """A time column along which the class drifts."""
    kept: KeptProbabilities | None = None
    """Only with `BriefAnswers`."""
    ordered_by: str | None = None
    """The column by which these rows came later than those that were learned from."""
    periods: Ints | None = None
    class_shift: float = 0.0
    """The share of the rows by which the classes have moved since the rows that were learned from."""
    has_seen_text: Flags | None = None
    """Which rows have the text of a training row. None if few texts recur."""
    other_texts: "Results | None" = None
    """A test of seen texts or of new ones, whichever these rows lack."""

    @cached_property
    def unseen(self) -> bool:
        """False if every tested row was also trained on."""
        return self.seen is None or not self.seen.all()

    def can_decide(self, decision: Decision) -> bool:
        """Whether the answers under another decision follow from what is kept."""
        own = self.answers.decision
        return self.kept is None or replace_fields(decision, unsure_below=own.unsure_below) == own

    def decided(self, decision: Decision) -> Self:
        """The same probabilities, turned into answers by other costs."""
        if decision == self.answers.decision:
            return self
        if isinstance(self.answers, BriefAnswers):
            assert self.can_decide(decision)
            return self.answered(replace(self.answers, decision=decision))
        return self.answered(Answers.of(self.answers.classes, self.answers.probabilities, decision))

    def answered(self, answers: Answers) -> Self:
        """The same rows, with their answers under other costs."""
        other, decision = self.other_texts, answers.decision
        other = other.decided(decision) if other is not None and other.can_decide(decision) else None
        return replace(self, answers=answers, other_texts=other)

    def summed(self, figures: Callable[[Self], Floats]) -> Floats:
        """The sum of `figures` over blocks of the rows, so that millions of them need no array of their own."""
        total = figures(self._only(slice(0)))
        for rows in blocks(len(self.truth)):
            total += figures(self._only(rows))
        return total

    @cached_property
    def right(self) -> Flags:
        return np.asarray(self.answers.chosen == self.truth)

    @cached_property
    def confusion(self) -> Floats:
        """(true classes, answers + 1); the last column holds the rows without an answer."""
        return self.summed(Results._by_cell)

    @cached_property
    def support(self) -> Floats:
        """(classes,) how many tested rows each has."""
        return np.asarray(self.confusion.sum(1))

    @cached_property
    def truth_probability(self) -> Floats:
        if self.kept is not None:
            return self.kept.of_truth
        known = self.truth < len(self.answers.classes)
        return np.where(known, self.answers.probabilities[self.truth * known, np.arange(len(known))], 0)

    @cached_property
    def record(self) -> ValidationSummary:
        """The summary that a model keeps of this test."""
        support = self.support
        total = self.confusion.sum()
        edges = zip(CONFIDENCE_EDGES, CONFIDENCE_EDGES[1:], self.summed(Results._by_band).tolist(), strict=False)
        classes, decision = self.answers.classes, self.answers.decision
        cut_off = cut_off_of(classes, decision, support)
        levels = sure_levels(self.answers, self.truth, self.weights, OFFERED_SHARES)
        return ValidationSummary(
            rows=float(total),
            accuracy=min(float(np.trace(self.confusion) / total), 1.0),
            commonest=self.classes[support.argmax()],
            baseline=min(float(support.max() / total), 1.0),
            unseen=self.unseen,
            bands=tuple(Band(low, high, float(wrong + right), float(right)) for low, high, (wrong, right) in edges),
            effective_rows=self.effective_rows,
            seen_rows=0.0 if self.seen is None else self.total(self.seen),
            unseen_accuracy=self._unseen_accuracy(),
            drifts_with=self.drifts_with,
            ordered_by=self.ordered_by,
            period_spread=self._period_spread(),
            on_texts=self._on_texts(),
            uses_costs=bool(decision.costs or (decision.cut_off and decision.cut_off.name in classes)),
            cut_off=None if cut_off is None else (cut_off.name, cut_off.probability),
            confusion=self._named_confusion(),
            top_tenth=self._top_tenth(),
            sure_levels=tuple(zip(OFFERED_SHARES, levels, strict=True)),
        )

    def class_probabilities(self, index: int) -> tuple[Floats, Rows]:
        """Return one class's probability in every row or else in a random sample, and which rows those are."""
        if self.kept is None:
            return self.answers.probabilities[index], slice(None)
        return self.kept.sampled[index], self.kept.rows

    def scores_by_truth(self, index: int) -> tuple[SortedScores, SortedScores] | None:
        """Sort one class's probabilities in its own rows, and in the others. None unless both were tested."""
        positives = self.truth == index
        if index >= len(self.answers.classes) or positives.all() or not positives.any():
            return None
        scores, rows = self.class_probabilities(index)
        if self.kept is None:
            return SortedScores(scores, self.weights, positives), SortedScores(scores, self.weights, ~positives)
        # Every row of the class counts, however rare it is. Only the others are a sample.
        if not (negatives := ~positives[rows]).any():
            return None
        others = float(self.support.sum() - self.support[index])
        return (
            SortedScores(self.truth_probability, self.weights, positives),
            SortedScores(scores, self.weights_of(rows), negatives, others),
        )

    def weights_of(self, rows: Rows | Flags) -> Floats | None:
        return None if self.weights is None else self.weights[rows]

    def total(self, rows: Flags) -> float:
        return float(np.count_nonzero(rows) if self.weights is None else self.weights @ rows)

    def in_cell(self, truth: int, answer: int) -> Ints:
        """The rows behind a cell of the confusion matrix, the most confident first."""
        chosen = -1 if answer == len(self.classes) else answer
        return self._by_confidence(np.flatnonzero((self.truth == truth) & (self.answers.chosen == chosen)))

    def commonest_mistake(self) -> tuple[int, int]:
        """The largest off-diagonal cell of the confusion matrix, or the first cell if there is no mistake."""
        mistakes = self.confusion * (1 - np.eye(*self.confusion.shape))
        return divmod(int(mistakes.argmax()), len(self.classes) + 1)

    def _named_confusion(self) -> dict[str, dict[str, float]]:
        classes = self.answers.classes
        if len(classes) > _MOST_CLASSES_KEPT:
            return {}
        return {
            truth: {answer: count for answer, count in zip(classes, counts, strict=False) if count}
            for truth, counts in zip(classes, self.confusion.tolist(), strict=False)
            if any(counts)
        }

    def _top_tenth(self) -> TopTenth | None:
        """Rank the rows for the class of the cut-off, or else for the largest class after the dominant one."""
        shares = self.support / self.support.sum()
        others = np.argsort(-shares, kind="stable")[1:].tolist()
        if shares.max() <= DOMINANT_SHARE or not others:
            return None
        cut_off = self.answers.decision.cut_off
        index = next((one for one in others if cut_off and self.classes[one] == cut_off.name), others[0])
        if (sides := self.scores_by_truth(index)) is None:
            return None
        found = float(gains_at(*sides, np.array([0.1])).clip(0, 1)[0])
        return TopTenth(self.classes[index], float(shares[index]), found)

    def _unseen_accuracy(self) -> float | None:
        if self.seen is None or self.seen.all() or not self.seen.any():
            return None
        return min(self.total(self.right & ~self.seen) / self.total(~self.seen), 1.0)

    def _accuracy_on(self, rows: Flags) -> float | None:
        if np.count_nonzero(rows) < FEWEST_OF_A_KIND:
            return None
        return min(self.total(self.right & rows) / self.total(rows), 1.0)

    def _period_spread(self) -> float:
        if self.periods is None:
            return 0.0
        found = (self._accuracy_on(self.periods == period) for period in range(self.periods.max() + 1))
        accuracies = [accuracy for accuracy in found if accuracy is not None]
        if len(accuracies) < 2:  # the accuracy may move as far again as the classes did
            accuracies = [0.0, self.class_shift]
        return float(np.std(accuracies, ddof=1))

    def _on_texts(self) -> tuple[float, float] | None:
        if self.has_seen_text is None:
            return None
        seen, new = self._accuracy_on(self.has_seen_text), self._accuracy_on(~self.has_seen_text)
        if self.other_texts is not None:
            other = self.other_texts.record.accuracy
            seen, new = (other if seen is None else seen), (other if new is None else new)
        return None if seen is None or new is None else (seen, new)

    def _only(self, rows: slice) -> Self:
        kept = self.kept and replace(self.kept, of_truth=self.kept.of_truth[rows])
        return replace(
            self, answers=self.answers[rows], truth=self.truth[rows], weights=self.weights_of(rows), kept=kept
        )

    def _by_cell(self) -> Floats:
        size, chosen = len(self.classes), self.answers.chosen
        cells = self.truth.astype(np.intp) * (size + 1) + np.where(chosen < 0, size, chosen)
        return np.bincount(cells, self.weights, size * (size + 1)).reshape(size, size + 1).astype(float)

    def _by_band(self) -> Floats:
        """(bands of confidence + 1, wrong and right); the last holds the rows without an answer."""
        places = np.searchsorted(CONFIDENCE_EDGES[1:-1], self.answers.confidence, "right")
        places[self.answers.chosen < 0] = len(CONFIDENCE_EDGES) - 1
        counts = np.bincount(places * 2 + self.right, self.weights, 2 * len(CONFIDENCE_EDGES))
        return counts.reshape(-1, 2).astype(float)

    def _by_confidence(self, rows: Ints) -> Ints:
        return rows[np.argsort(-self.answers.confidence[rows], kind="stable")]
