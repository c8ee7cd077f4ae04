"""From scores to probabilities, and from probabilities to answers."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from nbgui.core.runtime.arrays import Flags, Floats, Ints, Rows, blocks, share
from nbgui.core.settings import Decision

_TIE = 1e-12


def posterior(scores: Floats) -> Floats:
    """The softmax of (classes, rows) scores. A row in which every class is impossible is all zeros."""
    top = scores.max(0)
    odds = np.exp(scores - np.where(np.isneginf(top), 0, top))
    return share(odds, odds.sum(0))


@dataclass(frozen=True, eq=False)
class Answers:
    """The class probabilities of some rows, and the class chosen for each."""

    classes: tuple[str, ...]
    probabilities: Floats
    """(classes, rows)"""
    decision: Decision
    chosen: Ints
    """(rows,) the class of least expected cost, the first of them on a tie; -1 if every class is impossible."""
    tied: Flags

    @classmethod
    def of(cls, classes: tuple[str, ...], probabilities: Floats, decision: Decision) -> Self:
        chosen, tied = np.empty(probabilities.shape[1], np.int32), np.empty(probabilities.shape[1], bool)
        costs = _costs(classes, decision)
        precedence = np.arange(len(classes), 0, -1, dtype=np.int16)[:, None]
        for rows in blocks(len(chosen), len(classes)):
            best, answered = _best_classes(probabilities[:, rows], costs), probabilities[:, rows].any(0)
            first = len(classes) - (best * precedence).max(0)  # quicker than argmax down the slow axis
            chosen[rows], tied[rows] = np.where(answered, first, -1), (best.sum(0, dtype=np.int16) > 1) & answered
        return cls(classes, probabilities, decision, chosen, tied)

    def __getitem__(self, rows: Rows) -> Self:
        return replace(self, probabilities=self.probabilities[:, rows], chosen=self.chosen[rows], tied=self.tied[rows])

    @cached_property
    def confidence(self) -> Floats:
        """The probability of each answer; 0 without one."""
        return self.probabilities[self.chosen, np.arange(len(self.chosen))]

    @cached_property
    def unsure(self) -> Flags:
        return (self.confidence < self.decision.unsure_below) & (self.chosen >= 0)

    def best_classes(self, row: int) -> list[int]:
        """Return a row's answer, or every class that ties for it."""
        best = _best_classes(self.probabilities[:, [row]], _costs(self.classes, self.decision))
        return np.flatnonzero(best).tolist() if self.chosen[row] >= 0 else []


def cost_matrix(classes: tuple[str, ...], decision: Decision) -> Floats:
    """Return the cost of each answer, as (true classes, answers)."""
    costs, places = 1 - np.eye(len(classes)), {name: index for index, name in enumerate(classes)}
    for truth, answers in decision.costs.items():
        for answer, cost in answers.items():
            if truth in places and answer in places:
                costs[places[truth], places[answer]] = cost
    return costs


def costs_of(classes: tuple[str, ...], matrix: Floats) -> dict[str, dict[str, float]]:
    """The entries of a cost matrix that differ from the default."""
    costs: dict[str, dict[str, float]] = {}
    for truth, answer in np.argwhere(matrix != 1 - np.eye(len(classes))).tolist():
        costs.setdefault(classes[truth], {})[classes[answer]] = float(matrix[truth, answer])
    return costs


def threshold_of(costs: Floats) -> float:
    """For two classes, return the probability of the second above which it is the answer."""
    false_alarm, miss = max(costs[0, 1] - costs[0, 0], 0), max(costs[1, 0] - costs[1, 1], 0)
    return float(false_alarm / (false_alarm + miss)) if false_alarm + miss else 0.5


def costs_for_threshold(threshold: float) -> Floats:
    """Return the two-class cost matrix that gives this threshold. The cheaper mistake costs 1."""
    cheaper = min(threshold, 1 - threshold)
    return np.array([[0, threshold / cheaper], [(1 - threshold) / cheaper, 0]])


def _costs(classes: tuple[str, ...], decision: Decision) -> Floats | None:
    return cost_matrix(classes, decision) if decision.costs else None


def _best_classes(probabilities: Floats, costs: Floats | None) -> Flags:
    if costs is None:
        return np.asarray(probabilities >= probabilities.max(0) * (1 - _TIE))
    expected = costs.T @ probabilities
    return np.asarray(expected <= expected.min(0) * (1 + _TIE))
