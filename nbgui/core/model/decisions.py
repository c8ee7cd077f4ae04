"""From scores to probabilities, and from probabilities to answers."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from nbgui.core.contract.settings import CutOff, Decision
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.tag_lists import YES, join_tags
from nbgui.core.runtime.arrays import Flags, Floats, Ints, Rows, blocks, share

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
    """(rows,) the place in `labels` of the least costly answer, the first on a tie; -1 if none is possible."""
    tied: Flags

    @classmethod
    def of(cls, classes: tuple[str, ...], probabilities: Floats, decision: Decision) -> Self:
        chosen, tied = np.empty(probabilities.shape[1], np.int32), np.empty(probabilities.shape[1], bool)
        rule = _Rule.of(classes, decision)
        precedence = np.arange(len(classes), 0, -1, dtype=np.int16)[:, None]
        for rows in blocks(len(chosen), len(classes)):
            best, answered = rule.best_classes(probabilities[:, rows]), probabilities[:, rows].any(0)
            first = len(classes) - (best * precedence).max(0)  # quicker than argmax down the slow axis
            chosen[rows], tied[rows] = np.where(answered, first, -1), (best.sum(0, dtype=np.int16) > 1) & answered
        return cls(classes, probabilities, decision, chosen, tied)

    def __getitem__(self, rows: Rows) -> Self:
        return replace(self, probabilities=self.probabilities[:, rows], chosen=self.chosen[rows], tied=self.tied[rows])

    @property
    def labels(self) -> tuple[str, ...]:
        """The answers that can be chosen, as they would stand in the class column."""
        return self.classes

    @cached_property
    def cells(self) -> pa.DictionaryArray:
        """(rows,) each row's label; "" without an answer."""
        codes = np.where(self.chosen < 0, len(self.labels), self.chosen)
        return pa.DictionaryArray.from_arrays(codes, strings_of([*self.labels, ""]))

    @cached_property
    def given(self) -> Flags:
        """(classes, rows) whether a row's answer has the class."""
        return np.asarray(self.chosen == np.arange(len(self.classes))[:, None])

    @property
    def unanswered(self) -> Flags:
        """(classes, rows) where there is no probability, as every class was ruled out."""
        return np.broadcast_to(self.chosen < 0, self.probabilities.shape)

    @cached_property
    def margins(self) -> Floats:
        """(rows,) how far the likeliest answer is ahead of the next."""
        second, first = np.partition(self.probabilities, -2, axis=0)[-2:]
        return np.asarray(first - second)

    @cached_property
    def confidence(self) -> Floats:
        """The probability of each answer; 0 without one."""
        return self.probabilities[self.chosen, np.arange(len(self.chosen))]

    @cached_property
    def unsure(self) -> Flags:
        return (self.confidence < self.decision.unsure_below) & (self.chosen >= 0)

    def best_classes(self, row: int) -> list[int]:
        """Return a row's answer, or every class that ties for it."""
        best = _Rule.of(self.classes, self.decision).best_classes(self.probabilities[:, [row]])
        return np.flatnonzero(best).tolist() if self.chosen[row] >= 0 else []


@dataclass(frozen=True, eq=False)
class BriefAnswers(Answers):
    """Answers that keep only the probability of the chosen class. Their `probabilities` have no class at all."""

    kept_confidence: Floats

    @classmethod
    def blank(cls, classes: tuple[str, ...], rows: int, decision: Decision) -> Self:
        """Return room for so many answers, to `fill`."""
        return cls(
            classes, np.empty((0, rows)), decision, np.zeros(rows, np.int16), np.zeros(rows, bool), np.zeros(rows)
        )

    def fill(self, rows: Ints, answers: Answers) -> None:
        self.chosen[rows], self.tied[rows], self.kept_confidence[rows] = (
            answers.chosen,
            answers.tied,
            answers.confidence,
        )

    def __getitem__(self, rows: Rows) -> Self:
        return replace(super().__getitem__(rows), kept_confidence=self.kept_confidence[rows])

    @cached_property
    def confidence(self) -> Floats:
        return self.kept_confidence


@dataclass(frozen=True, eq=False)
class TagAnswers(Answers):
    """Answers whose classes are tags and whose labels are lists of them. Each tag's probability stands alone.

    A row is as sure as its least certain yes or no.
    """

    lists: tuple[str, ...]
    by_tag: tuple[Answers, ...]

    @classmethod
    def joining(cls, tags: tuple[str, ...], by_tag: list[Answers]) -> Self:
        given = np.array([one.chosen == YES for one in by_tag])
        packed = np.ascontiguousarray(np.packbits(given, axis=0).T)
        patterns = packed.view(f"V{packed.shape[1]}").ravel()
        _, firsts, chosen = np.unique(patterns, return_index=True, return_inverse=True)
        names = np.array(tags, object)
        lists = tuple(join_tags(names[given[:, row]]) for row in firsts)
        probabilities = np.array([one.probabilities[YES] for one in by_tag])
        tied = np.any([one.tied for one in by_tag], axis=0)
        return cls(tags, probabilities, by_tag[0].decision, chosen, tied, lists, tuple(by_tag))

    def __getitem__(self, rows: Rows) -> Self:
        return replace(super().__getitem__(rows), by_tag=tuple(one[rows] for one in self.by_tag))

    @property
    def labels(self) -> tuple[str, ...]:
        return self.lists

    @cached_property
    def given(self) -> Flags:
        return np.array([one.chosen == YES for one in self.by_tag])

    @property
    def unanswered(self) -> Flags:
        return np.array([one.chosen < 0 for one in self.by_tag])

    @cached_property
    def margins(self) -> Floats:
        return np.asarray(np.min([one.margins for one in self.by_tag], axis=0))

    @cached_property
    def confidence(self) -> Floats:
        return np.asarray(np.min([one.confidence for one in self.by_tag], axis=0))

    def best_classes(self, row: int) -> list[int]:
        return np.flatnonzero(self.given[:, row]).tolist()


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


def cut_off_of(classes: tuple[str, ...], decision: Decision, sizes: Floats) -> CutOff | None:
    """The cut-off that was set or, for the smaller of two classes, the one that follows from the costs."""
    if decision.cut_off is not None and decision.cut_off.name in classes:
        return decision.cut_off
    if len(classes) != 2 or not decision.costs:
        return None
    costs = cost_matrix(classes, decision)
    flagged = int(sizes[1] <= sizes[0])
    other = 1 - flagged
    false_alarm = max(costs[other, flagged] - costs[other, other], 0)
    miss = max(costs[flagged, other] - costs[flagged, flagged], 0)
    return CutOff(classes[flagged], float(false_alarm / (false_alarm + miss)) if false_alarm + miss else 0.5)


@dataclass(frozen=True)
class _Rule:
    """A decision, for the classes of one model."""

    costs: Floats | None
    flagged: int | None
    """The class of the cut-off."""
    cut_off: float

    @classmethod
    def of(cls, classes: tuple[str, ...], decision: Decision) -> Self:
        costs = cost_matrix(classes, decision) if decision.costs else None
        if decision.cut_off is None or decision.cut_off.name not in classes or len(classes) < 2:
            return cls(costs, None, 0.0)
        return cls(costs, classes.index(decision.cut_off.name), decision.cut_off.probability)

    def best_classes(self, probabilities: Floats) -> Flags:
        """Mark each row's answer, or all that tie for it. Only its cut-off decides about the flagged class."""
        rivals = probabilities if self.costs is None else -(self.costs.T @ probabilities)
        if self.flagged is not None:
            rivals = rivals.copy()
            rivals[self.flagged] = -np.inf
        top = rivals.max(0)
        best: Flags = rivals >= top - np.abs(top) * _TIE
        if self.flagged is not None:
            is_flagged = probabilities[self.flagged] > self.cut_off
            best &= ~is_flagged
            best[self.flagged] = is_flagged
        return best
