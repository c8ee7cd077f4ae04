"""Upgrades a project from an earlier format."""

import json
import zipfile
import zlib
from collections.abc import Callable
from io import BytesIO

from msgspec import Struct, convert
from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.settings import Method, Validation
from nbgui.core.project.document.model_record import ModelRecord
from nbgui.core.project.document.project import Project
from nbgui.core.project.document.provenance import TrainedOn


class _SavedColumn(Struct):
    name: str
    range_edges: tuple[float, ...] = ()


class _SavedSchema(Struct):
    columns: tuple[_SavedColumn, ...] = ()
    target: str | None = None


def project_1_to_2(project: Project, read_model: Callable[[str], bytes | None]) -> Project:
    return _with_fixed_class(_with_fixed_ranges(_with_automatic_test(project), read_model), read_model)


def _with_automatic_test(project: Project) -> Project:
    """Give the automatic test to a project whose user never chose one. In format 1 that is ten folds.

    A user who tried another test and went back to ten folds chose them, which the history shows.
    """

    def upgraded(validation: Validation) -> Validation:
        """Rows that were set aside were shuffled, whatever order an earlier test had left."""
        return replace(validation, by=None) if validation.method is Method.SET_ASIDE else validation

    usual = Validation(Method.FOLDS)
    tried = [run.validation for run in project.runs if run.validation.method is not Method.SET_ASIDE]
    is_chosen = any(validation != usual for validation in (project.validation, *tried))
    runs = tuple(replace(run, validation=upgraded(run.validation)) for run in project.runs)
    return replace(project, validation=upgraded(project.validation) if is_chosen else Validation(), runs=runs)


def _with_fixed_ranges(project: Project, read_model: Callable[[str], bytes | None]) -> Project:
    """Fix the edges of equally full ranges at those that the project's models learned.

    Format 1 kept only the number of ranges, and those are now cut elsewhere. A cut-off or a cost names its range.
    """
    if project.source is None:
        return project
    choices, source = project.choices, project.source
    for record in (project.model, *(run.model for run in project.runs)):
        unfixed = {name: one.ranges for name, one in choices.columns.items() if one.ranges and not one.cut_points}
        if not unfixed or record is None or record.trained_on is None:
            continue
        then = record.trained_on.choices
        edges = {column.name: column.range_edges for column in _saved_schema(read_model(record.id)).columns}
        for name, old in zip(choices.column_names(source.columns), then.column_names(source.columns), strict=False):
            if name in unfixed and edges.get(old) and old in then.columns and then.columns[old].ranges == unfixed[name]:
                choices = choices.with_columns([name], cut_points=edges[old])
    return _with_choices(project, choices)


def _with_fixed_class(project: Project, read_model: Callable[[str], bytes | None]) -> Project:
    """Fix a guessed class column at the one that the project's model predicts, since the guess may now differ."""
    record, choices = project.model, project.choices
    if project.source is None or record is None or record.trained_on is None or choices.target is not None:
        return project
    target = _saved_schema(read_model(record.id)).target
    was_guessed = record.trained_on.choices.target is None
    if not was_guessed or target not in choices.column_names(project.source.columns):
        return project
    return _with_choices(project, replace(choices, target=target))


def _with_choices(project: Project, choices: DataChoices) -> Project:
    """Spell the project's choices anew, and keep current the models that were trained with them."""
    if project.source is None or choices is project.choices:
        return project
    version = project.source.version
    before, after = TrainedOn.of(version, project.choices), TrainedOn.of(version, choices)

    def still_current(record: ModelRecord) -> ModelRecord:
        return replace(record, trained_on=after) if record.learned_from(before) else record

    runs = tuple(replace(run, model=still_current(run.model)) for run in project.runs)
    return replace(project, choices=choices, model=project.model and still_current(project.model), runs=runs)


def _saved_schema(model_file: bytes | None) -> _SavedSchema:
    """Read a model file's columns. One that is damaged has none, and is reported when it is loaded."""
    try:
        archive = zipfile.ZipFile(BytesIO(model_file or b""))
        if "tags/0.nbmodel" in archive.namelist():
            archive = zipfile.ZipFile(BytesIO(archive.read("tags/0.nbmodel")))
        return convert(json.loads(archive.read("model.json"))["schema"], _SavedSchema)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, LookupError, TypeError, ValueError):
        return _SavedSchema()
