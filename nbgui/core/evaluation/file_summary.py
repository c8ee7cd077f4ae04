"""How a model fared on a file: its accuracy there, and how the file differs from the training rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbgui.core.contract.messages import Notice
from nbgui.core.data.cases import Cases
from nbgui.core.data.values import positions_in
from nbgui.core.evaluation.class_counts import ClassCounts
from nbgui.core.evaluation.drift import Shift, exceeds_chance, mostly_unknown_words
from nbgui.core.evaluation.time_column import time_columns
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.prediction import Classified
from nbgui.core.model.terms.base import Mention

_NOTABLE_SHARE = 0.01  # fewer rows are only counted, and named in their own notes
# Some short texts are always mostly unknown words. The usual share serves a model that has no profile.
_USUAL_UNKNOWN_SHARE = 0.2
_NOTABLE_UNKNOWN_SHARE = 0.05


@dataclass(frozen=True)
class FileCounts:
    """Counts over some classified rows. Those of a streamed file's batches merge."""

    rows: int
    unsure: int
    labelled: int
    right: int
    unseen_values: int
    unseen_columns: tuple[str, ...]
    unknown_words: int

    @classmethod
    def of(cls, classified: Classified) -> Self:
        classifier, table, answers = classified.classifier, classified.table, classified.answers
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
            rows=len(table),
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
            rows=self.rows + other.rows,
            unsure=self.unsure + other.unsure,
            labelled=self.labelled + other.labelled,
            right=self.right + other.right,
            unseen_values=self.unseen_values + other.unseen_values,
            unseen_columns=tuple(dict.fromkeys([*self.unseen_columns, *other.unseen_columns])),
            unknown_words=self.unknown_words + other.unknown_words,
        )


@dataclass(frozen=True, eq=False)
class FileSummary:
    classifier: Classifier
    counts: FileCounts
    answers: ClassCounts
    """The model's own, also for rows that came with a class."""
    shifts: tuple[Shift, ...]
    was_trained_on: bool
    """The model learned from many of these rows, so it errs on them less than in its test."""

    @property
    def rows(self) -> int:
        return self.counts.rows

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
