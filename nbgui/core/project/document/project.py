"""The project document: all of the user's work on one table. The cells and the models' counts are stored beside it."""

from typing import NamedTuple

from msgspec import field

from nbgui.core.contract.choices import DataChoices, ReadOptions, Source
from nbgui.core.contract.edits import HeldAnswer, RowKey
from nbgui.core.contract.saved import Saved
from nbgui.core.contract.settings import Method, Settings, Validation
from nbgui.core.evaluation.metrics import Metrics
from nbgui.core.project.document.model_record import ModelRecord


class StackedRows(Saved, frozen=True):
    """The rows that one file or sheet gave. Two that are equal have the same rows, in the same order."""

    fingerprint: str = field(name="fingerprint")
    sheet: str | None = field(name="sheet")
    is_transposed: bool = field(name="is_transposed")
    count: int = field(name="count")


class SourceRecord(Saved, frozen=True):
    """The source as it was when the edits were made."""

    source: Source = field(name="source")
    fingerprint: str = field(name="fingerprint")
    columns: tuple[str, ...] = field(name="columns")
    row_count: int = field(name="row_count")
    listed_fingerprint: str = field(name="class_fingerprint", default="")
    """Of all the table's files, if it has several."""
    stacked: tuple[StackedRows, ...] = field(name="stacked", default=())

    @property
    def version(self) -> str:
        return self.fingerprint + self.listed_fingerprint


class Run(Saved, frozen=True):
    """One entry of the history: a model, and how it did in one validation."""

    id: str = field(name="id")
    number: int = field(name="number")
    target: str = field(name="target")
    model: ModelRecord = field(name="model")
    validation: Validation = field(name="validation")
    metrics: Metrics = field(name="metrics")
    name: str = field(name="name", default="")


class HoldoutFile(NamedTuple):
    """A separate test file, and how it is read."""

    path: str
    reading: ReadOptions

    @classmethod
    def of(cls, validation: Validation) -> "HoldoutFile | None":
        if validation.method is not Method.TEST_FILE or validation.test_file is None:
            return None
        return cls(validation.test_file, validation.test_reading)


class Project(Saved, frozen=True):
    source: SourceRecord | None = field(name="source", default=None)
    """None for a model that was opened without data."""
    choices: DataChoices = field(name="choices", default_factory=DataChoices)
    settings: Settings = field(name="settings", default_factory=Settings)
    validation: Validation = field(name="validation", default_factory=Validation)
    model: ModelRecord | None = field(name="model", default=None)
    runs: tuple[Run, ...] = field(name="runs", default=())
    """Newest first."""
    case: dict[str, str] = field(name="case", default_factory=dict)
    """What is typed on the Classify page."""
    right_at_least: float = field(name="right_at_least", default=0.9)
    """How often the answers that are left to the model must be right."""
    held_answers: tuple[HeldAnswer, ...] = field(name="held_answers", default=())
    summary_columns: tuple[str, ...] | None = field(name="summary_columns", default=None)
    """Those of the summary by class, if the user chose them."""
    row_keys: dict[int, RowKey] = field(name="row_keys", default_factory=dict)
    """Of the edited rows, by position."""

    @property
    def model_ids(self) -> set[str]:
        return {record.id for record in (self.model, *(run.model for run in self.runs)) if record}

    @property
    def file_fingerprints(self) -> dict[Source, str]:
        """Of each of the table's sources, as it was when last read."""
        if self.source is None:
            return {}
        opened, listed = self.source.source, self.choices.reading.sources
        return {one.located(opened): one.fingerprint for one in listed} or {opened: self.source.fingerprint}

    @property
    def holdout_files(self) -> list[HoldoutFile]:
        """The distinct test files of its validation and then of its runs."""
        validations = (self.validation, *(run.validation for run in self.runs))
        return list(dict.fromkeys(filter(None, map(HoldoutFile.of, validations))))

    def check(self) -> None:
        """Raise `ValueError` unless every edit lies within the table."""
        if not 0 < self.right_at_least <= 1:
            raise ValueError("not a share")
        choices = self.choices
        source_names, source_rows = (self.source.columns, self.source.row_count) if self.source else ((), 0)
        names, rows = choices.column_names(source_names), choices.touched_rows
        if len(set(names)) < len(names) or not set(names).issuperset(choices.edited_cells):
            raise ValueError("an edit names no column")
        if min(rows, default=0) < 0 or max(rows, default=-1) >= source_rows + choices.added_rows:
            raise ValueError("an edit names no row")
        if any(edit.position < 0 for edit in choices.unplaced):
            raise ValueError("an unplaced edit names no row")
        for index, column in enumerate(choices.added_columns, len(source_names)):
            if column.derivation and not set(names[:index]).issuperset(column.derivation.operands):
                raise ValueError("a derived column lacks an operand")
