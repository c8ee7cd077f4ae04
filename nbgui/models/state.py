"""All that the window is showing, as one immutable value. Imports nothing heavy."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices, Source
from nbgui.core.contract.edits import HeldAnswer
from nbgui.core.contract.messages import Notice
from nbgui.core.contract.references import References, RowFilter
from nbgui.core.contract.settings import Decision, Method, Settings, Validation
from nbgui.core.contract.summary_options import SummaryOptions
from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.core.project.document.model_record import Lineage, ModelRecord
from nbgui.core.project.document.provenance import TrainedOn
from nbgui.core.project.editing.new_models import settings_before_search

if TYPE_CHECKING:
    from nbgui.core.data.dataset import Dataset, Schema
    from nbgui.core.io.layout.raw import TablePart
    from nbgui.core.io.open import SourceDataset
    from nbgui.core.model.classifier import Classifier
    from nbgui.core.model.decisions import Answers
    from nbgui.core.model.model import Model
    from nbgui.core.model.prediction import Classified
    from nbgui.core.project.document.project import Project, Run, SourceRecord
    from nbgui.core.project.editing.places import FileKey, Place
    from nbgui.core.project.storing.session import Session
    from nbgui.core.project.storing.undo_history import Step
    from nbgui.core.search.leaderboard import Leaderboard
    from nbgui.core.workflows.validate import Evaluation

DOCUMENT_PARTS = (
    "source",
    "settings",
    "validation",
    "runs",
    "case",
    "right_at_least",
    "held_answers",
    "summary_columns",
)
"""The fields of a `Project` that the `State` holds as they are. They are opened, stored and saved by these names."""


class Page(StrEnum):
    WELCOME = "welcome"
    DATA = "data"
    LABEL = "label"
    EXPLORE = "explore"
    MODEL = "model"
    EVALUATE = "evaluate"
    CLASSIFY = "classify"


class Lane(StrEnum):
    """Jobs that the rest of the window needs to know about."""

    DATA = "data"
    TRAINING = "training"
    REFITTING = "refitting"
    VALIDATION = "validation"
    BATCH = "batch"
    SAVING = "saving"


@dataclass(frozen=True)
class DataVersion:
    """One opening of a source, with the choices made about it."""

    opening: int
    version: str
    choices: DataChoices

    @property
    def described(self) -> TrainedOn:
        """Its saved description, which outlasts the opening."""
        return TrainedOn.of(self.version, self.choices)


class TrainedModel(Lineage, frozen=True, eq=False, kw_only=True):
    """The window's model: its lineage, its counts, and what matters only while it is open."""

    whole: Model
    """What a model file holds."""
    data: DataVersion | None
    """What it was trained on; None if it came from a file."""
    before: TrainedModel | None = None
    """As it was until the latest rows were added."""
    path: Path | None = None
    saved_settings: Settings | None = None
    """Its live settings when these counts were last saved."""

    @classmethod
    def of(cls, record: ModelRecord, whole: Model, data: DataVersion | None) -> Self:
        return cls(**record.lineage, whole=whole.pick(record.settings.tag), data=data)

    @property
    def record(self) -> ModelRecord:
        """What a project stores beside its counts."""
        return ModelRecord.describing(self.whole, self)

    @property
    def classifier(self) -> Classifier:
        """The one that the pages show: that of the picked tag, or the only one."""
        return self.whole.classifier

    @property
    def is_saved(self) -> bool:
        return self.saved_settings == self.classifier.settings

    def reported_summary(self, test: Test | None, tested: ValidationSummary | None) -> ValidationSummary | None:
        """Choose the accuracy to report: that of the current test, on every page."""
        if test is None or tested is None or (self.is_extended and test.model_id is None):
            return self.classifier.record  # folds know nothing of added rows
        return tested


@dataclass(frozen=True)
class Test:
    """All that a validation's probabilities depend on. Costs are not among it."""

    data: DataVersion | None
    settings: Settings
    validation: Validation
    model_id: str | None = None
    """Set when the trained model itself is tested, rather than one model for each fold."""


@dataclass(frozen=True, eq=False)
class Batch:
    """A file or typed rows to classify."""

    dataset: Dataset
    classified: Classified
    model_id: str
    parts: tuple[TablePart, ...] = ()
    """What it was read from, unless it was taken from the open table."""
    files: tuple[FileKey, ...] | None = None
    """The files that it is, or was, in the open table; none at all for the whole table. None if it never was."""
    place: Place | None = None
    edits: DataChoices = dataclasses.field(default_factory=DataChoices)
    """The edits of the table that its cells show."""
    given: Mapping[int, str] = dataclasses.field(default_factory=dict)
    """A person's answers that the open table does not hold, by position."""
    all_tags: tuple[Model, Answers] | None = None
    """For tags: the model of them all, and its answers. `classified` is about the picked one."""

    @property
    def whole(self) -> Model:
        return self.classified.model if self.all_tags is None else self.all_tags[0]

    @property
    def answers(self) -> Answers:
        return self.classified.answers if self.all_tags is None else self.all_tags[1]


@dataclass(frozen=True, eq=False)
class Problem:
    """Why the last request failed."""

    notice: Notice
    retry: Callable[[DataChoices], None] | None = None
    """For a source that did not open: opens it with other choices."""
    choices: DataChoices = dataclasses.field(default_factory=DataChoices)
    source: Source | None = None
    replaces_work: bool = False
    """Trying again would replace the open work."""
    remedy: tuple[str, Callable[[], object]] | None = None
    """The label and the action of a button of its own."""


@dataclass(frozen=True, eq=False)
class State:
    page: Page = Page.WELCOME
    busy: frozenset[Hashable] = frozenset()
    problem: Problem | None = None
    message: str = ""
    """What was last done, for the status bar."""

    session: Session | None = None
    """Where the open work is stored."""
    offer: Notice | None = None
    """About the work as a whole. It stays until it is answered."""
    store_failure: Notice | None = None

    source: SourceRecord | None = None
    dataset: SourceDataset | None = None
    opening: int = 0
    preview: SourceDataset | None = None
    """The first rows of a source that is still being read."""
    pending_choices: DataChoices | None = None
    """Edits that are being applied. The Data page shows them meanwhile."""
    undo: tuple[Step, ...] = ()
    redo: tuple[Step, ...] = ()
    data_notices: tuple[Notice, ...] = ()
    """What the latest check of the data found. A check follows each edit, and takes longer than showing it."""
    checked_choices: DataChoices | None = None
    """Those that the check was made with."""
    focused_row: int | None = None
    """A source position for the Data page to show."""
    row_filter: RowFilter = dataclasses.field(default_factory=RowFilter)
    split_by: str | None = None
    """The column by which Explore compares rows: None for the one to predict, "" for no column."""
    summary_columns: tuple[str, ...] | None = None
    """Those of the summary by class; None for the usual ones."""

    settings: Settings = dataclasses.field(default_factory=Settings)
    model: TrainedModel | None = None
    is_searching: bool = False
    leaderboard: Leaderboard | None = None
    """The running search's results so far."""

    validation: Validation = dataclasses.field(default_factory=Validation)
    evaluation: Evaluation | None = None
    evaluated: Test | None = None
    runs: tuple[Run, ...] = ()

    case: dict[str, str] = dataclasses.field(default_factory=dict)
    """Under the model's names for columns and values, as the batch is. Both follow a renaming with the next model."""
    batch: Batch | None = None
    right_at_least: float = 0.9
    held_answers: tuple[HeldAnswer, ...] = ()
    summary_options: SummaryOptions = dataclasses.field(default_factory=SummaryOptions)
    explores_answers: bool | None = None
    """Whether Explore takes the model's answers for rows without a class. None: only if most rows have none."""

    @property
    def data(self) -> DataVersion | None:
        return None if self.dataset is None else DataVersion(self.opening, self.dataset.version, self.dataset.choices)

    @property
    def references(self) -> References:
        return References(self.settings, self.validation, self.row_filter, self.split_by, self.summary_columns)

    @property
    def modelled_dataset(self) -> Dataset | None:
        """The data with its class as the model sees it: for tags, yes or no to the picked one."""
        from nbgui.core.data.tagging import as_modelled

        return None if self.dataset is None else as_modelled(self.dataset, self.settings.tag)

    @property
    def classifier(self) -> Classifier | None:
        return None if self.model is None else self.model.classifier

    @property
    def model_record(self) -> ModelRecord | None:
        return None if self.model is None else self.model.record

    @property
    def schema(self) -> Schema | None:
        """The data's schema or, without data, the model's."""
        if self.dataset:
            return self.dataset.schema
        return self.model.classifier.schema if self.model else None

    @property
    def data_path(self) -> str | None:
        return None if self.dataset is None else self.dataset.source.path

    @property
    def model_path(self) -> Path | None:
        return None if self.model is None else self.model.path

    @property
    def parameters(self) -> tuple[str | None, Settings | None]:
        """What the model's answers depend on. Unlike the classifier, it stays the same when a record is added."""
        return (None, None) if self.model is None else (self.model.id, self.model.classifier.settings)

    @property
    def model_is_current(self) -> bool:
        model = self.model
        return (
            model is not None
            and (model.is_guest or model.data == self.data)
            and model.classifier.settings == self.settings
        )

    @property
    def has_answers_to_learn(self) -> bool:
        """Whether the model is behind only by classes that a person has given since, and by the files they are in."""
        model, dataset = self.model, self.dataset
        if model is None or dataset is None or model.trained_on is None or model.classifier.settings != self.settings:
            return False
        then, now, target = model.trained_on, self.pending_choices or dataset.choices, dataset.schema.target

        def outline(choices: DataChoices) -> DataChoices:
            columns = {name: choice for name, choice in choices.columns.items() if name != target}
            unedited = choices.without_row_edits()
            return replace(unedited, reading=now.reading, target=target, columns=columns, label_notes={})

        def other_edits(choices: DataChoices) -> dict[str, dict[int, str]]:
            return {name: cells for name, cells in choices.edited_cells.items() if name != target}

        return (
            target == model.whole.schema.target
            and now.edited_cell_count > then.edited_cells
            and (len(now.excluded_rows), now.added_rows) == (then.excluded_rows, then.added_rows)
            and outline(now) == outline(then.choices)
            and other_edits(now) == other_edits(model.data.choices if model.data else then.choices)
        )

    @property
    def own_settings(self) -> Settings:
        """The user's settings from before a search, unless the controls have been changed since it."""
        return settings_before_search(self.model_record, self.settings)

    @property
    def has_unsaved_model(self) -> bool:
        return self.model is not None and not self.model.is_saved

    @property
    def replaced_work(self) -> str | None:
        """The ID of the work that was left by starting afresh, while that is the last thing to undo."""
        if self.session is None or self.dataset is None or self.undo:
            return None
        is_as_it_began = self.session.info.came_as_project or not self.dataset.choices.has_edits
        return self.session.info.replaces if is_as_it_began else None

    @property
    def holds_training_rows(self) -> bool:
        """Whether the open data is exactly what the model has counted."""
        model = self.model
        return model is not None and self.dataset is not None and model.data == self.data and not model.is_extended

    @property
    def needs_refit(self) -> bool:
        """Whether the model was made for another λ, and its data is at hand to train it again."""
        model = self.model
        return model is not None and self.holds_training_rows and model.whole.lags_behind(self.settings)

    @property
    def is_changing(self) -> bool:
        """Whether a running job is about to replace the data or the model."""
        return bool(self.busy & {Lane.DATA, Lane.TRAINING})

    @property
    def can_train(self) -> bool:
        return self.dataset is not None and not self.is_changing

    @property
    def test(self) -> Test | None:
        """The validation that belongs to the current model, if one can be run."""
        if self.model is None or not self.model_is_current:
            return None
        settings, method = replace(self.settings, decision=Decision()), self.validation.method
        if self.model.is_guest:  # without a test file, it is tested on the open data
            return Test(self.data, settings, replace(self.validation, method=Method.TEST_FILE), self.model.id)
        if method is Method.TEST_FILE and self.validation.test_file is None:
            return None
        if method is Method.TEST_FILE or (method is Method.TRAINING and self.dataset is not None):
            return Test(self.data, settings, self.validation, self.model.id)
        return None if self.dataset is None else Test(self.data, settings, self.validation)

    @property
    def evaluation_is_current(self) -> bool:
        return self.evaluation is not None and self.evaluated == self.test

    @property
    def notices(self) -> tuple[Notice, ...]:
        """The notices about the data, warnings first."""
        return tuple(sorted(self.data_notices, key=lambda notice: not notice.warning))


def document_parts(holder: State | Project) -> dict[str, Any]:
    return {name: getattr(holder, name) for name in DOCUMENT_PARTS}
