"""The answers that a validation gave, beside the true classes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from nbgui.core.arrays import Flags, Floats, Ints
from nbgui.core.decisions import Answers
from nbgui.core.evaluation.record import CONFIDENCE_EDGES, Band, Record
from nbgui.core.settings import Decision


@dataclass(frozen=True, eq=False)
class Results:
    """Arrays have one entry for each tested row."""

    answers: Answers
    classes: tuple[str, ...]
    """The model's classes, then any that only the test rows have."""
    truth: Ints
    weights: Floats | None
    unseen: bool = True
    """False if the tested rows were also trained on."""

    def decided(self, decision: Decision) -> Self:
        if decision == self.answers.decision:
            return self
        return replace(self, answers=Answers.of(self.answers.classes, self.answers.probabilities, decision))

    @cached_property
    def right(self) -> Flags:
        return np.asarray(self.answers.chosen == self.truth)

    @cached_property
    def confusion(self) -> Floats:
        """(true classes, answers + 1); the last column holds the rows without an answer."""
        size = len(self.classes)
        cells = self.truth.astype(np.intp) * (size + 1) + self.answers.chosen % (size + 1)
        return np.bincount(cells, self.weights, size * (size + 1)).reshape(size, size + 1).astype(float)

    @cached_property
    def truth_probability(self) -> Floats:
        known = self.truth < len(self.answers.classes)
        return np.where(known, self.answers.probabilities[self.truth * known, np.arange(len(known))], 0)

    @cached_property
    def record(self) -> Record:
        support, total = self.confusion.sum(1), self.confusion.sum()
        places = np.searchsorted(CONFIDENCE_EDGES[1:-1], self.answers.confidence, "right")
        places[self.answers.chosen < 0] = len(CONFIDENCE_EDGES) - 1
        counts = np.bincount(places * 2 + self.right, self.weights, 2 * len(CONFIDENCE_EDGES)).reshape(-1, 2).tolist()
        edges = zip(CONFIDENCE_EDGES, CONFIDENCE_EDGES[1:], counts, strict=False)
        return Record(
            rows=float(total),
            accuracy=min(float(np.trace(self.confusion) / total), 1.0),
            commonest=self.classes[support.argmax()],
            baseline=min(float(support.max() / total), 1.0),
            unseen=self.unseen,
            bands=tuple(Band(low, high, float(wrong + right), float(right)) for low, high, (wrong, right) in edges),
        )

    def total(self, rows: Flags) -> float:
        return float(np.count_nonzero(rows) if self.weights is None else self.weights @ rows)

    def in_cell(self, truth: int, answer: int) -> Ints:
        """The rows behind a cell of the confusion matrix, the most confident first."""
        chosen = -1 if answer == len(self.classes) else answer
        return self._by_confidence(np.flatnonzero((self.truth == truth) & (self.answers.chosen == chosen)))

    def commonest_mistake(self) -> tuple[int, int]:
        """Its cell of the confusion matrix; the first cell if there is none."""
        mistakes = self.confusion * (1 - np.eye(*self.confusion.shape))
        return divmod(int(mistakes.argmax()), len(self.classes) + 1)

    def likely_mislabelled(self) -> Ints:
        """The mistakes, those whose given class the model finds least probable first."""
        wrong = np.flatnonzero(~self.right & (self.answers.chosen >= 0))
        return wrong[np.argsort(self.truth_probability[wrong], kind="stable")]

    def _by_confidence(self, rows: Ints) -> Ints:
        return rows[np.argsort(-self.answers.confidence[rows], kind="stable")]
