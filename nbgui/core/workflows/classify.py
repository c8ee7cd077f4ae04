"""Classifying every row of a source, and summarising the answers on the way."""

from collections.abc import Iterator
from functools import cached_property

from nbgui.core.contract.messages import Notice
from nbgui.core.data.cases import TrainingData
from nbgui.core.data.dataset import Dataset
from nbgui.core.evaluation.breakdown import Breakdown
from nbgui.core.evaluation.class_counts import ClassCounts
from nbgui.core.evaluation.drift import find_shifts
from nbgui.core.evaluation.file_summary import FileCounts, FileSummary, times_of_rows
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.model import Model
from nbgui.core.model.prediction import Classified, classify_table
from nbgui.core.runtime.progress import Progress

_ROWS_AT_A_TIME = 250_000
_PROBABILITIES_AT_A_TIME = 5_000_000


class Classification:
    """One pass over a source, in bounded memory. The summary is whole once `pieces` has been read to its end."""

    def __init__(self, model: Model, dataset: Dataset, split_by: str | None) -> None:
        self._model = model
        self._dataset = dataset
        self._breakdown = None if split_by is None else Breakdown.of(dataset, split_by)
        self._counts: FileCounts | None = None
        self._answers: ClassCounts | None = None
        self.notices: list[Notice] = []
        """What streaming the source found."""

    def pieces(self, progress: Progress, effort: float) -> Iterator[tuple[Classified, Progress]]:
        """Classify the rows piece by piece. That takes the share `effort` of each piece's progress."""
        step = min(_ROWS_AT_A_TIME, _PROBABILITIES_AT_A_TIME // len(self._model.classes))
        for table, subprogress in self._dataset.batches(progress):
            self.notices.extend(table.notices)
            for start, part in subprogress.shared(range(0, max(len(table), 1), step)):
                rows = table if len(table) <= step else table.take(slice(start, start + step))
                classified = classify_table(self._model, rows, part.part(0, effort))
                self.count(classified)
                yield classified, part.part(effort, 1)

    def count(self, classified: Classified) -> None:
        answers = ClassCounts.of_answers(classified.table, classified.answers, self._breakdown)
        self._answers = answers if self._answers is None else self._answers.merged(answers)
        if not self._model.tags:
            counts = FileCounts.of(classified)
            self._counts = counts if self._counts is None else self._counts.merged(counts)

    @property
    def answers(self) -> ClassCounts:
        """The model's answers by class or tag, and by part."""
        assert self._answers is not None
        return self._answers

    @property
    def rows(self) -> int:
        return self.answers.rows

    @property
    def totals(self) -> dict[str, tuple[int, float]]:
        """For each class or tag, the rows that have it as their answer, and the sum of its probabilities."""
        whole = self.answers.whole
        by_class = zip(self._model.classes, whole.answered[:-1], whole.expected[:-1], strict=True)
        return {name: (int(rows), float(total)) for name, rows, total in by_class}

    @cached_property
    def summary(self) -> FileSummary | None:
        """None for tags, each of which has an accuracy and a profile of its own."""
        if self._counts is None:
            return None
        classifier = self._model.classifier
        times = times_of_rows(classifier)
        shifts = [one for one in find_shifts(classifier.profile, self._dataset.table) if one.training.name not in times]
        was_trained_on = self._counts.labelled > 0 and self._was_trained_on()
        return FileSummary(classifier, self._counts, self.answers, tuple(shifts), was_trained_on)

    def _was_trained_on(self) -> bool:
        fingerprint = self._model.classifier.fingerprint
        if fingerprint is None:
            return False
        examples = TrainingData(self._dataset).sample
        return len(examples) > 0 and fingerprint.has_counted(examples)


def summarise(classifier: Classifier, dataset: Dataset, held: Classified, progress: Progress) -> FileSummary:
    """Summarise a whole source. `held` has the answers for its rows in memory; a streamed one is read again."""
    classification = Classification(Model((classifier,)), dataset, None)
    if dataset.is_sample:
        for _ in classification.pieces(progress, 1.0):
            progress.check()
    else:
        classification.count(held)
    assert classification.summary is not None
    return classification.summary
