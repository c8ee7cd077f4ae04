"""A project file on its own, without the automatic store: what the command line reads and writes."""

from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as replace_field
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices, Source
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.contract.references import References
from nbgui.core.contract.settings import Method, Settings, Validation
from nbgui.core.io.open import SourceDataset, build_dataset
from nbgui.core.model.model import Model
from nbgui.core.project.document.fingerprints import fingerprint_of
from nbgui.core.project.document.holdouts import usable_validation
from nbgui.core.project.document.project import Project
from nbgui.core.project.document.provenance import TrainedOn
from nbgui.core.project.document.testing import validate_in_project, validation_caveats
from nbgui.core.project.editing.new_models import record_after_adding, record_after_training, validation_after_training
from nbgui.core.project.editing.row_keys import complete_keys
from nbgui.core.project.editing.undo import references_after_edit
from nbgui.core.project.storing.project_file import ProjectContent, load_project, save_project
from nbgui.core.project.storing.sources import (
    LoadedProject,
    locate,
    read_again,
    read_project_data,
    rebuild,
)
from nbgui.core.project.storing.table_parts import record_reading
from nbgui.core.runtime.files import is_same_file
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import decode_model, encode_model
from nbgui.core.workflows.train import Trained, follow_smoothing
from nbgui.core.workflows.validate import Evaluation


@dataclass
class SavedProject:
    path: Path
    content: ProjectContent
    opened: Project | None = None
    """The document as the latest call of `dataset` left it, with its edits where their rows then were."""

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(path, load_project(path)[0])

    @property
    def document(self) -> Project:
        return self.content.project

    @property
    def latest(self) -> Project:
        return self.opened or self.document

    def validation(self) -> Validation:
        return usable_validation(self.latest, self.content.holdouts)

    def model(self, progress: Progress) -> Model:
        record = self.document.model
        if record is None or record.id not in self.content.models:
            raise Refusal("project_without_model", file=self.path.name)
        model = record.applied_to(decode_model(self.content.models[record.id], self.path.name, progress))
        settings = self.document.settings
        if record.is_extended or not model.lags_behind(settings):
            return model
        # It was saved before the window had followed a new λ.
        with suppress(Refusal):  # without its data, the window too keeps the model as it is
            dataset = self._load(self.document.choices, progress.quiet()).dataset
            if record.learned_from(TrainedOn.of(dataset.version, dataset.choices)):
                return follow_smoothing(model, dataset, settings, progress).model.with_settings(settings)
        return model

    def model_is_current(self, settings: Settings, dataset: SourceDataset | None) -> bool:
        """Whether its model is the one for these settings, and for this data as `dataset` built it."""
        record = self.document.model
        if record is None or record.id not in self.content.models or record.settings != settings:
            return False
        return dataset is None or record.is_guest or record.learned_from(TrainedOn.of(dataset.version, dataset.choices))

    def evaluations(
        self, dataset: SourceDataset | None, validation: Validation, progress: Progress
    ) -> dict[str, Evaluation]:
        """Test its model. Return the result for each tag or, without tags, the only one under ""."""
        classifiers = self.model(progress.quiet()).classifiers
        record, holdouts = self.document.model, self.content.holdouts
        assert record is not None
        return {
            one.settings.tag or "": validate_in_project(record, one, dataset, validation, holdouts, subprogress)
            for one, subprogress in progress.shared(classifiers)
        }

    def caveats(self, validation: Validation) -> list[Notice]:
        return [] if self.document.model is None else validation_caveats(self.document.model, validation)

    def dataset(
        self, progress: Progress, choices: DataChoices | None = None, newer: str | None = None
    ) -> SourceDataset:
        """Build the data under the project's choices, or under others that have the same edits.

        With the path of a `newer` file, that is read in place of the project's own data.
        """
        choices = choices or self.document.choices
        loaded = self._load(choices, progress) if newer is None else self._load_newer(choices, newer, progress)
        self.opened = self._with_references_followed(loaded, choices, progress.quiet())
        notices = (loaded.carried.notice,) if loaded.carried else ()
        return replace_field(loaded.dataset, notices=(*notices, *loaded.dataset.notices))

    def _with_references_followed(self, loaded: LoadedProject, asked: DataChoices, progress: Progress) -> Project:
        """Drop the costs, priors and cut-off if other choices make other classes, as an edit in the window does."""
        project, saved = loaded.project, self.document.choices
        if (asked.target, asked.columns) == (saved.target, saved.columns):
            return project
        old = self._load(saved, progress).dataset
        followed = references_after_edit(References(project.settings, project.validation), old, loaded.dataset)
        return replace(project, settings=followed.settings, validation=followed.validation)

    def _load_newer(self, choices: DataChoices, path: str, progress: Progress) -> LoadedProject:
        project, raw = self.document, self.content.raw
        if project.source is None:
            raise Refusal("project_without_data", file=self.path.name)
        keys = project.row_keys
        if raw is not None:
            old = build_dataset(project.source.source, raw, project.choices, progress.part(0, 0.2))
            keys = complete_keys(old, project.choices.touched_rows, keys)
        source, reading = Source(str(Path(path).absolute())), progress.part(0.2, 1)
        parts = self.content.parts if len(self.content.parts) > 1 else ()
        project = replace(project, choices=choices, row_keys=keys)
        return read_project_data(project, source, fingerprint_of(source, reading), reading, parts=parts)

    def _load(self, choices: DataChoices, progress: Progress) -> LoadedProject:
        project = self.document
        if project.source is None:
            raise Refusal("project_without_data", file=self.path.name)
        if choices.reading != project.choices.reading:
            return read_again(project, choices, progress, carry=True, parts=self.content.parts)
        project = replace(project, choices=choices)
        if self.content.raw is not None:
            return rebuild(project, self.content.raw, progress)
        assert project.source is not None
        source = locate(project.source.source, self.path.parent)
        return read_project_data(project, source, fingerprint_of(source, progress), progress)


def save_trained(
    trained: Trained, dataset: SourceDataset, origin: SavedProject | None, path: Path, progress: Progress
) -> None:
    """Write a project with the data and its new model. If the data came from a project, its history is kept."""
    raw = dataset.raw
    if origin is not None and origin.opened is not None:
        project = replace(origin.opened, choices=dataset.choices)
    else:
        source = Source(str(Path(dataset.source.path or "").absolute()))
        fingerprint = fingerprint_of(source, progress.part(0, 0.1))
        record_of_source, raw, choices = record_reading(
            source, fingerprint, raw, dataset.choices, progress.part(0.1, 0.3)
        )
        project = Project(record_of_source, choices)
    assert project.source is not None
    data = TrainedOn.of(project.source.version, project.choices)
    record = record_after_training(project.model, project.settings, trained, data)
    validation = validation_after_training(project.validation, project.model, record)
    project = replace(project, settings=record.settings, validation=validation, model=record)
    models, holdouts = (origin.content.models, origin.content.holdouts) if origin else ({}, {})
    _save(ProjectContent(project, raw, models, holdouts), trained, path, progress.part(0.3, 1))


def save_updated(trained: Trained, origin: SavedProject | None, added_file: str, path: Path) -> None:
    """Write a project whose model has counted the rows of one more file."""
    content = origin.content if origin else ProjectContent(Project(validation=Validation(Method.TEST_FILE)), None, {})
    record = record_after_adding(content.project.model, trained, added_file)
    settings = content.project.settings.with_live_part_of(record.settings) if origin else record.settings
    project = replace(content.project, settings=settings, model=record)
    _save(replace_field(content, project=project), trained, path, Progress())


def refuse_losing_edits(path: Path, origin: str | Path) -> None:
    """Refuse to replace a project that holds edits or a history by one that is not made from it."""
    if is_same_file(path, origin):
        return
    project = load_project(path)[0].project
    if project.choices.has_edits or project.runs:
        raise Refusal("project_has_work", file=path.name)


def _save(content: ProjectContent, trained: Trained, path: Path, progress: Progress) -> None:
    project = content.project
    assert project.model is not None
    models = {model_id: model for model_id, model in content.models.items() if model_id in project.model_ids}
    models[project.model.id] = encode_model(trained.model)
    save_project(replace_field(content, models=models), path, progress)
