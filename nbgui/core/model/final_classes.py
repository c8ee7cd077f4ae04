"""Each row's final class: the one that a person gave, or else the model's answer."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.tag_lists import renamed_tags
from nbgui.core.data.values import Categories
from nbgui.core.model.decisions import Answers, TagAnswers
from nbgui.core.runtime.arrays import Flags, Ints

ClassNames = Mapping[str, str | None]
"""The present names of a model's classes or tags, where they have changed. None is for one that was deleted."""


@dataclass(frozen=True, eq=False)
class FinalClasses:
    labels: tuple[str, ...]
    """Distinct classes, or lists of tags. The first is "", for a row without a class."""
    codes: Ints
    """(rows,) the place of the final class in `labels`."""
    model_codes: Ints
    """(rows,) the place of the model's answer, also where a person has overruled it."""
    by_person: Flags
    answers: Answers

    @classmethod
    def of(cls, given: Categories | None, answers: Answers, new_names: ClassNames | None = None) -> Self:
        """Lay the classes that were `given`, if any, over the model's answers for the same rows."""
        has_tags, places = isinstance(answers, TagAnswers), {"": 0}
        answered = [_renamed(label, new_names or {}, has_tags) for label in answers.labels]
        model_codes = _places_of(answered, places)[answers.chosen]
        if given is None:
            return cls(tuple(places), model_codes, model_codes, np.zeros(len(model_codes), bool), answers)
        given_codes, by_person = _places_of(given.labels.to_pylist(), places)[given.codes], given.codes >= 0
        return cls(tuple(places), np.where(by_person, given_codes, model_codes), model_codes, by_person, answers)

    def with_given(self, cells: Mapping[int, str]) -> Self:
        """Add a person's answers, by row. "" leaves a row to the model again."""
        if not cells:
            return self
        places = {label: place for place, label in enumerate(self.labels)}
        rows, given = np.fromiter(cells, np.intp, len(cells)), _places_of(list(cells.values()), places)[:-1]
        codes, by_person = self.codes.copy(), self.by_person.copy()
        codes[rows], by_person[rows] = np.where(given > 0, given, self.model_codes[rows]), given > 0
        return replace(self, labels=tuple(places), codes=codes, by_person=by_person)

    @cached_property
    def cells(self) -> pa.StringArray:
        return strings_of(self.labels).take(self.codes)

    @cached_property
    def model_cells(self) -> pa.StringArray:
        return strings_of(self.labels).take(self.model_codes)

    @property
    def by_model(self) -> Flags:
        return np.asarray(~self.by_person & (self.codes > 0))


def _places_of(labels: list[str], places: dict[str, int]) -> Ints:
    """Find or add each label's place. The code -1 then picks the last entry, that of a blank."""
    return np.array([*(places.setdefault(label, len(places)) for label in labels), 0], np.int32)


def _renamed(label: str, new_names: ClassNames, has_tags: bool) -> str:
    return renamed_tags(label, new_names) if has_tags else new_names.get(label, label) or ""
