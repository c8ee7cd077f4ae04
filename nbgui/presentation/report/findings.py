"""What a model's report describes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from nbgui.core.contract.messages import Notice
from nbgui.core.contract.summary_options import SummaryOptions
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.tag_lists import YES
from nbgui.core.evaluation.file_summary import FileSummary
from nbgui.core.explain.confirmed import confirmed_first
from nbgui.core.explain.scorecard import Scorecard, scorecard
from nbgui.core.explore.scope import Scope
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.model import Model
from nbgui.core.model.prediction import Classified, classify_table
from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.core.runtime.progress import Progress
from nbgui.core.search.leaderboard import Leaderboard
from nbgui.core.summary.answered_rows import AnsweredRows
from nbgui.core.summary.class_summary import ClassSummary
from nbgui.core.summary.summarising import FileSeries, summarise_classes
from nbgui.core.workflows.classify import summarise
from nbgui.core.workflows.validate import Evaluation
from nbgui.presentation.formats import shortened
from nbgui.presentation.names import table_name
from nbgui.presentation.report.naming import class_phrase
from nbgui.presentation.short_names import short_name


@dataclass(frozen=True)
class ClassifiedFile:
    name: str
    dataset: Dataset
    classified: Classified
    """The answers for its rows in memory."""
    summary: FileSummary

    @classmethod
    def of(cls, classifier: Classifier, dataset: Dataset, progress: Progress, known: Classified | None = None) -> Self:
        """Summarise a file, and classify it first unless its answers are `known`."""
        classified = known or classify_table(Model((classifier,)), dataset.table, progress.quiet())
        return cls(table_name(dataset), dataset, classified, summarise(classifier, dataset, classified, progress))


@dataclass(frozen=True)
class Findings:
    """A model, with the data and the test that belong to it."""

    source: str
    """The name of its file, if any."""
    model: Model
    record: ValidationSummary | None
    """The accuracy to report."""
    evaluation: Evaluation | None
    scope: Scope | None
    """All the rows that the model learned from, if they are open."""
    file: ClassifiedFile | None = None
    series: FileSeries | None = None
    """The files whose rows can be counted by class."""
    summary_options: SummaryOptions = field(default_factory=SummaryOptions)
    summary_columns: Sequence[str] | None = None
    """Those that the user chose for the summary by class."""
    is_current: bool = True
    has_added_rows: bool = False
    """The model has also learned from rows that `scope` does not hold."""
    leaderboard: Leaderboard | None = None
    model_notices: Sequence[Notice] = ()
    data_notices: Sequence[Notice] = ()
    evaluation_notices: Sequence[Notice] = ()
    right_at_least: float = 0.9
    """How often the answers that need no check must be right, unless the model has a level of its own."""

    @cached_property
    def classifier(self) -> Classifier:
        classifier = self.model.classifier
        return classifier if self.record is None else classifier.with_summary(self.record)

    @cached_property
    def card(self) -> Scorecard:
        return confirmed_first(scorecard(self.classifier))

    @property
    def dataset(self) -> Dataset | None:
        return None if self.scope is None else self.scope.dataset

    @property
    def sorted_rows(self) -> AnsweredRows | None:
        """The rows that the model was used on. None if there are only those that it learned from."""
        if self.series is None:
            return None
        rows, _earlier = self.series.pick(self.summary_options.file)
        table, target = rows.dataset.included, rows.dataset.schema.target
        lacks_classes = target is None or target not in table.columns or table[target].missing > 0
        return rows if len(table) and (lacks_classes or len(self.series.files) > 1) else None

    def summary(self, progress: Progress) -> ClassSummary:
        assert self.series is not None
        return summarise_classes(self.series, self.summary_options, progress)

    @property
    def reads_texts(self) -> bool:
        """Whether a text is what the model relies on most."""
        return any(table.is_text for table in self.card.tables[:1])

    @property
    def rare_class(self) -> int | None:
        """The class to look for, if the job is to find the few rows that have it."""
        top, classes = self.record and self.record.rare_class, self.classifier.classes
        return classes.index(top.name) if top and top.name in classes else None

    @property
    def class_of_interest(self) -> int | None:
        """A rare class, that of the cut-off, a tag's yes, or the rarer of two. None among more classes."""
        classes, cut_off = self.classifier.classes, self.classifier.settings.decision.cut_off
        if self.rare_class is not None:
            return self.rare_class
        if cut_off is not None and cut_off.name in classes:
            return classes.index(cut_off.name)
        if self.model.tags:
            return YES
        return int(self.classifier.statistics.class_weights.argmin()) if len(classes) == 2 else None

    @property
    def target(self) -> str:
        """What is predicted: the class column, or one of its tags."""
        tag = self.classifier.settings.tag
        return self.name_of(self.classifier.schema.target or "") if tag is None else shortened(tag)

    def name_of(self, column: str) -> str:
        return short_name(self.classifier.schema, column)

    def phrase(self, index: int) -> str:
        return class_phrase(self.classifier.schema, self.classifier.classes, index)
