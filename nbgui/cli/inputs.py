"""The one place that opens a command's DATA and MODEL, and writes the model that `-o` names. Each may be a project."""

import os
from argparse import Namespace
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from nbgui.cli import options as given
from nbgui.cli.overriding import overridden
from nbgui.cli.sources import with_other_files
from nbgui.core.contract.choices import MODEL_ENDING, PROJECT_ENDING, DataChoices, Source
from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.settings import Method, Settings, Validation
from nbgui.core.contract.textbooks import following
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.tagging import with_tags_decided
from nbgui.core.fitting.plan import check_families
from nbgui.core.io.checks.roles import with_guessed_class_named
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.io.open import SourceDataset, open_dataset
from nbgui.core.model.model import Model
from nbgui.core.runtime.file_versions import version_of
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.core.search.incumbent import Incumbent
from nbgui.core.storage.model_file import load_model, save_model

if TYPE_CHECKING:
    from nbgui.core.project.storing.standalone import SavedProject
    from nbgui.core.workflows.train import Trained


def open_data(options: Namespace, progress: Progress) -> SourceDataset:
    """Open DATA. A project brings its choices and edits, and any option that is given overrides them."""
    choices, project = given.data_choices(options), _data_project(options)
    if project is None:
        choices = replace(choices, reading=with_other_files(choices.reading, options))
        dataset = open_dataset(Source(options.data), choices, progress)
    else:
        dataset = project.dataset(progress, _project_choices(project, choices, options), options.replace_data)
    decided = dataset if options.tags is None else with_tags_decided(dataset, has_tags=options.tags)
    assert isinstance(decided, SourceDataset)
    return decided


def _project_choices(project: "SavedProject", asked: DataChoices, options: Namespace) -> DataChoices:
    """Lay the options over a project's choices. The reading options are about its first source."""
    saved = project.document.choices
    choices = overridden(saved, asked, options.flags)
    reading = choices.reading
    if reading.sources:
        first, *others = reading.sources
        first = replace(first, reading=overridden(first.reading, asked.reading, options.flags))
        reading = reading.with_sources([first, *others])
    return replace(choices, reading=with_other_files(reading, options))


def open_with_settings(options: Namespace, progress: Progress) -> tuple[SourceDataset, Settings]:
    """Open DATA to train on, with the settings of the options or, where they say nothing, of the project."""
    asked = given.settings(options)
    dataset = with_guessed_class_named(open_data(options, progress))
    settings = _over_saved_settings(asked, options)
    check_families(dataset.schema, settings)
    assert isinstance(dataset, SourceDataset)
    return dataset, settings


def _over_saved_settings(asked: Settings, options: Namespace) -> Settings:
    project = _project(options.data)
    saved = Settings() if project is None else project.latest.settings
    if project is not None and asked.searches:
        from nbgui.core.project.editing.new_models import settings_before_search

        saved = settings_before_search(project.document.model, saved)
    if options.textbook:
        saved = following(options.textbook, saved)
    return overridden(saved, asked, options.flags)


def open_to_evaluate(
    options: Namespace, progress: Progress
) -> tuple[SourceDataset | None, Settings, "SavedProject | None"]:
    """Open DATA with its settings. Return the project too if they are those of its model, which is then tested."""
    validation, project = validation_for(options), _project(options.data)
    if project is None:
        return *open_with_settings(options, progress), None
    settings, record = _over_saved_settings(given.settings(options), options), project.document.model
    if project.document.source is None and validation.test_file and project.model_is_current(settings, None):
        return None, settings, project
    dataset, settings = open_with_settings(options, progress)
    is_split_for_guest = record is not None and record.is_guest and validation.method is not Method.TEST_FILE
    is_of_model = project.model_is_current(settings, dataset) and not is_split_for_guest
    return dataset, settings, project if is_of_model else None


def validation_for(options: Namespace) -> Validation:
    """Return the validation that the options ask for or, if they ask for none, the project's."""
    validation, project = given.validation(options), _project(options.data)
    if project is not None and validation == Validation():
        validation = project.validation()
    return replace(validation, weights_are_repeats=weights_are_repeats(options))


def weights_are_repeats(options: Namespace) -> bool:
    """Whether the options or the project say that the row weights are counts."""
    project = _project(options.data)
    return options.weights_are_repeats or (project is not None and project.document.validation.weights_are_repeats)


def right_at_least_for(options: Namespace) -> float | None:
    """Return how often the sure answers must be right, by the options or else by the project."""
    project = _project(options.data)
    return options.right_at_least or (None if project is None else project.document.right_at_least)


def summary_columns_for(options: Namespace) -> Sequence[str] | None:
    """Return the columns that the options name for the summary by class or, if they name none, the project's."""
    project = _project(options.data)
    return options.summarise or (None if project is None else project.document.summary_columns)


def incumbent_for(dataset: SourceDataset, options: Namespace) -> Incumbent | None:
    """Return the model that a search must beat, if DATA is a project."""
    if (project := _project(options.data)) is None:
        return None
    from nbgui.core.project.document.provenance import TrainedOn
    from nbgui.core.project.editing.new_models import incumbent_of

    return incumbent_of(project.document.model, TrainedOn.of(dataset.version, dataset.choices), project.validation())


def stored_test_cells_for(validation: Validation, options: Namespace) -> RawTable | None:
    """Return the cells that a project holds of the validation's test file, if that is not on this computer."""
    if (project := _project(options.data)) is None:
        return None
    from nbgui.core.project.document.holdouts import stored_test_cells

    return stored_test_cells(validation, project.content.holdouts)


def open_model(options: Namespace, progress: Progress) -> Model:
    project = _project(options.model)
    return load_model(options.model, progress) if project is None else project.model(progress)


def open_rows_for(model: Model, options: Namespace, progress: Progress, *, labelled: bool = False) -> Dataset:
    """Open DATA with the model's own readings of its columns."""
    from nbgui.core.io.open_for_model import open_for_model, read_for_model

    schema, needed, project = model.schema, model.columns, _data_project(options)
    if project is None:
        reading = with_other_files(given.read_options(options), options)
        return open_for_model(Source(options.data), schema, reading, progress, needed=needed, labelled=labelled)
    saved = project.document.choices
    choices = replace(saved, reading=with_other_files(saved.reading, options))
    dataset = project.dataset(progress.part(0, 0.7), choices, options.replace_data)
    return read_for_model(dataset, schema, progress.part(0.7, 1), needed=needed, labelled=labelled)


def open_rows_to_add(model: Model, options: Namespace, progress: Progress) -> Dataset:
    """Open DATA as labelled rows for a model to count."""
    from nbgui.core.workflows.corrected_export import open_to_add

    if _data_project(options) is not None:
        return open_rows_for(model, options, progress, labelled=True)
    return open_to_add(model, Source(options.data), with_other_files(given.read_options(options), options), progress)


def check_model_output(options: Namespace, inputs: Sequence[str | None]) -> None:
    """Refuse an `-o` that would destroy DATA, one of the other `inputs`, or someone's work."""
    output: Path = options.output
    origin = options.model if "model" in options else options.data
    inputs = [*inputs, options.replace_data]
    refuse_overwriting(output, [*inputs, None if origin == options.data and _is_project(origin) else options.data])
    if not _is_project(output):
        _refuse_replacing_other_files(output)
    elif os.path.isfile(output):  # noqa: PTH113 (Path.is_file can raise)
        from nbgui.core.project.storing.standalone import refuse_losing_edits

        refuse_losing_edits(output, origin)


def _refuse_replacing_other_files(output: Path) -> None:
    """A model may have any name, but a slip such as `-o test.csv` must not destroy data."""
    if output.suffix.lower() != MODEL_ENDING and os.path.isfile(output):  # noqa: PTH113 (Path.is_file can raise)
        try:
            load_model(output)
        except Refusal:
            raise Refusal("wrong_ending", file=output.name, endings=(MODEL_ENDING, PROJECT_ENDING)) from None


def write_trained(trained: "Trained", dataset: Dataset, options: Namespace, progress: Progress) -> None:
    """Write a newly trained model, or a project with it and its data."""
    if not _is_project(options.output):
        save_model(trained.model, options.output)
        return
    from nbgui.core.project.storing.standalone import save_trained

    assert isinstance(dataset, SourceDataset)
    save_trained(trained, dataset, _project(options.data), options.output, progress)


def write_updated(trained: "Trained", options: Namespace) -> None:
    """Write a model with added rows, or the project that it came from with that model."""
    if not _is_project(options.output):
        save_model(trained.model, options.output)
        return
    from nbgui.core.project.storing.standalone import save_updated

    save_updated(trained, _project(options.model), str(Path(options.data).absolute()), options.output)


def _is_project(path: str | Path) -> bool:
    return Path(path).suffix.lower() == PROJECT_ENDING


def _data_project(options: Namespace) -> "SavedProject | None":
    if options.replace_data is not None and not _is_project(options.data):
        raise Refusal("only_projects_are_refreshed", file=Path(options.data).name)
    return _project(options.data)


def _project(path: str | Path) -> "SavedProject | None":
    return _load_once(Path(path), version_of(path)) if _is_project(path) else None


@cache
def _load_once(path: Path, _version: str) -> "SavedProject":
    from nbgui.core.project.storing.standalone import SavedProject

    return SavedProject.load(path)
