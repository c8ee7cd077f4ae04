"""What a classified file holds: its answers by class and part, its accuracy, and how it differs from training."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from nbgui.core.contract.messages import Notice
from nbgui.core.data.cases import Cases
from nbgui.core.data.cells.spellings import natural_order
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.values import Categories, positions_in
from nbgui.core.evaluation.breakdown import Breakdown
from nbgui.core.evaluation.drift import Shift, exceeds_chance, mostly_unknown_words
from nbgui.core.evaluation.time_column import time_columns
from nbgui.core.features.counts import Crosstab
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.prediction import Classified
from nbgui.core.model.terms.base import Mention
from nbgui.core.runtime.arrays import Floats

_MOST_PARTS = 60
_NOTABLE_SHARE = 0.01  # fewer rows are only counted, and named in their own notes
# Some short texts are always mostly unknown words. The usual share serves a model that has no profile.
_USUAL_UNKNOWN_SHARE = 0.2
_NOTABLE_UNKNOWN_SHARE = 0.05


@dataclass(frozen=True)
class FileCounts:
    """Counts over some classified rows. Those of a streamed file's batches merge."""

    answers: Crosstab
    """(classes + 1, parts): the last class is no answer. The part "" holds blanks, or all rows without a breakdown."""
    probabilities: Crosstab
    """(classes, parts) the sums of the rows' probabilities."""
    unsure: int
    labelled: int
    right: int
    unseen_values: int
    unseen_columns: tuple[str, ...]
    unknown_words: int

    @classmethod
    def of(cls, classified: Classified, breakdown: Breakdown | None) -> Self:
        classifier, table, answers = classified.classifier, classified.table, classified.answers
        size = len(answers.classes)
        parts = breakdown.parts_of(table) if breakdown else Categories(np.full(len(table), -1), strings_of([]))
        width = len(parts.labels) + 1
        cells = np.where(answers.chosen < 0, size, answers.chosen).astype(np.intp) * width + parts.codes + 1
        counts = np.bincount(cells, minlength=(size + 1) * width).reshape(size + 1, width).astype(float)
        labels = strings_of(["", *parts.labels.to_pylist()])
        times = times_of_rows(classifier)
        unseen = [
            remark.about
            for remark in classified.remarks
            if remark.code == "unseen_value" and isinstance(remark.about, Mention) and remark.about.column not in times
        ]
        has_unseen = np.zeros(len(table), bool)
        for mention in unseen:
            has_unseen[mention.rows] = True
        labelled, right = _agreement(classified)
        return cls(
            answers=Crosstab((labels,), counts),
            probabilities=Crosstab((labels,), _sums_by_part(answers.probabilities, parts)),
            unsure=int(answers.unsure.sum()),
            labelled=labelled,
            right=right,
            unseen_values=int(has_unseen.sum()),
            unseen_columns=tuple(dict.fromkeys(mention.column for mention in unseen)),
            unknown_words=int(mostly_unknown_words(classifier, Cases(table)).sum()),
        )

    def merged(self, other: Self) -> Self:
        return replace(
            self,
            answers=self.answers.merged(other.answers),
            probabilities=self.probabilities.merged(other.probabilities),
            unsure=self.unsure + other.unsure,
            labelled=self.labelled + other.labelled,
            right=self.right + other.right,
            unseen_values=self.unseen_values + other.unseen_values,
            unseen_columns=tuple(dict.fromkeys([*self.unseen_columns, *other.unseen_columns])),
            unknown_words=self.unknown_words + other.unknown_words,
        )


@dataclass(frozen=True)
class Subgroup:
    label: str | None
    """"" for blanks, and None for all the small parts together."""
    answered: Floats
    """(classes + 1,) rows by answer; the last is no answer."""
    expected: Floats
    """(classes,) the rows that the model expects in each class: the sum of their probabilities."""


@dataclass(frozen=True, eq=False)
class FileSummary:
    classifier: Classifier
    counts: FileCounts
    breakdown: Breakdown | None
    shifts: tuple[Shift, ...]
    was_trained_on: bool
    """The model learned from many of these rows, so it errs on them less than in its test."""

    @property
    def rows(self) -> int:
        return int(self.counts.answers.counts.sum())

    @cached_property
    def whole(self) -> Subgroup:
        return Subgroup("", self.counts.answers.counts.sum(1), self.counts.probabilities.counts.sum(1))

    @cached_property
    def parts(self) -> list[Subgroup]:
        """In natural order, with blanks last. Past the largest, categories are counted together."""
        if self.breakdown is None:
            return []
        answered, expected = self.counts.answers.counts, self.counts.probabilities.counts
        labels, sizes = self.counts.answers.axes[0][1:], answered[:, 1:].sum(0)
        is_kept = sizes > 0
        if not self.breakdown.is_by_month:
            is_kept[np.argsort(-sizes, kind="stable")[_MOST_PARTS:]] = False
        kept = np.flatnonzero(is_kept)
        if not self.breakdown.reading.range_edges:
            kept = kept[natural_order(labels.take(kept))]
        members: list[tuple[str | None, list[int]]] = [(labels[index].as_py(), [index + 1]) for index in kept.tolist()]
        members += [(None, (np.flatnonzero(~is_kept) + 1).tolist()), ("", [0])]
        parts = [Subgroup(label, answered[:, own].sum(1), expected[:, own].sum(1)) for label, own in members]
        return [part for part in parts if part.answered.any()]

    @property
    def notices(self) -> list[Notice]:
        """How the file differs from the training rows. None for a file that is like them."""
        counts, profile = self.counts, self.classifier.profile
        notices = []
        if self.shifts:
            columns = [shift.training.name for shift in self.shifts]
            notices.append(Notice("columns_shifted", {"columns": columns}, warning=True))
        if self._is_notable(counts.unseen_values, profile.unseen_share if profile else 0):
            parameters = {"count": counts.unseen_values, "rows": self.rows, "columns": counts.unseen_columns}
            notices.append(Notice("rows_with_unseen_values", parameters, warning=True))
        usual = profile.unknown_words_share if profile else _USUAL_UNKNOWN_SHARE
        if counts.unknown_words > (usual + _NOTABLE_UNKNOWN_SHARE) * self.rows and self._is_notable(
            counts.unknown_words, usual
        ):
            parameters = {"count": counts.unknown_words, "rows": self.rows}
            notices.append(Notice("rows_with_unknown_words", parameters, warning=True))
        return notices

    def _is_notable(self, count: int, usual: float) -> bool:
        return count >= _NOTABLE_SHARE * self.rows and exceeds_chance(count, self.rows, usual, self.classifier.profile)


def times_of_rows(classifier: Classifier) -> list[str]:
    """Name the columns that tell when a row arose. Every next file differs in those, which is no cause for alarm."""
    record = classifier.record
    return [record.ordered_by] if record and record.ordered_by else time_columns(classifier.schema)


def _sums_by_part(probabilities: Floats, parts: Categories) -> Floats:
    """Add up (classes, rows) probabilities within each part. The rows in no part come first."""
    if not len(parts.labels):
        return np.asarray(probabilities.sum(1, keepdims=True))
    return np.array([np.bincount(parts.codes + 1, row, len(parts.labels) + 1) for row in probabilities], float)


def _agreement(classified: Classified) -> tuple[int, int]:
    """How many rows have a true class, and how many of those got it. Both are 0 if no class is the model's."""
    target = classified.classifier.schema.target
    if target is None or target not in classified.table.columns:
        return 0, 0
    given = classified.table[target].categories
    truth = np.append(positions_in(classified.classifier.statistics.classes, given.labels), -1)[given.codes]
    if not (truth >= 0).any():
        return 0, 0
    return int((given.codes >= 0).sum()), int(((truth == classified.answers.chosen) & (truth >= 0)).sum())
