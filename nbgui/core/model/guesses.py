"""A model's answers as class cells, whether it gives one class or several tags."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from nbgui.core.data.cases import Cases
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.tag_lists import join_tags
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.decisions import Answers
from nbgui.core.model.tag_model import YES, AnyModel
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.progress import Progress


@dataclass(frozen=True, eq=False)
class Guesses:
    classes: tuple[str, ...]
    probabilities: Floats
    """(classes, rows). Those of tags stand alone, and need not sum to 1."""
    given: Flags
    """(classes, rows) the answer: one class, or any number of tags."""
    has_tags: bool

    @classmethod
    def of_classes(cls, answers: Answers) -> Self:
        given = answers.chosen == np.arange(len(answers.classes))[:, None]
        return cls(answers.classes, answers.probabilities, given, has_tags=False)

    @classmethod
    def of_tags(cls, tags: tuple[str, ...], answers: list[Answers]) -> Self:
        probabilities = np.array([one.probabilities[YES] for one in answers])
        return cls(tags, probabilities, np.array([one.chosen == YES for one in answers]), has_tags=True)

    @cached_property
    def confidence(self) -> Floats:
        """(rows,) the probability of the answer; with tags, that of the least certain yes or no."""
        if self.has_tags:
            return np.asarray(np.where(self.given, self.probabilities, 1 - self.probabilities).min(0))
        return np.asarray((self.probabilities * self.given).sum(0))

    @cached_property
    def margins(self) -> Floats:
        """(rows,) how far the likeliest answer is ahead of the next."""
        if self.has_tags:
            return np.asarray(np.abs(2 * self.probabilities - 1).min(0))
        second, first = np.partition(self.probabilities, -2, axis=0)[-2:]
        return np.asarray(first - second)

    @cached_property
    def cells(self) -> pa.DictionaryArray:
        """(rows,) each answer as it would stand in the class column; "" for none."""
        if not self.has_tags:
            codes = np.where(self.given.any(0), self.given.argmax(0), len(self.classes))
            return pa.DictionaryArray.from_arrays(codes, strings_of([*self.classes, ""]))
        firsts, codes = _distinct_columns(self.given)
        names = np.array(self.classes, object)
        return pa.DictionaryArray.from_arrays(codes, strings_of(join_tags(names[self.given[:, row]]) for row in firsts))


def guess(model: AnyModel, cases: Cases, progress: Progress) -> Guesses:
    if isinstance(model, Classifier):
        return Guesses.of_classes(model.classify(cases, progress))
    answers = [
        classifier.classify(cases, subprogress) for classifier, subprogress in progress.shared(model.classifiers)
    ]
    return Guesses.of_tags(model.classes, answers)


def _distinct_columns(flags: Flags) -> tuple[Ints, Ints]:
    """Where each distinct column first stands, and which of them each column is."""
    packed = np.ascontiguousarray(np.packbits(flags, axis=0).T)
    _, firsts, codes = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
    return firsts, codes
