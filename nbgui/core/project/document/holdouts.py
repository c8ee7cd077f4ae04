"""Carries a project's test files with it, so that its validations can be repeated on another computer."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from nbgui.core.contract.choices import Source
from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.settings import Method, Validation
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.io.open_for_model import read_cells_for_model
from nbgui.core.model.model import Model
from nbgui.core.project.document.project import HoldoutFile, Project
from nbgui.core.runtime.progress import Progress

Holdouts = Mapping[HoldoutFile, RawTable]


def read_holdouts(project: Project, model: Model, held: Holdouts, progress: Progress) -> Holdouts:
    """Read the cells of the project's test files. A file that cannot be read keeps the cells that are `held`."""
    holdouts, schema = dict(held), model.schema
    for file, subprogress in progress.shared(project.holdout_files):
        with suppress(Refusal):
            cells = read_cells_for_model(Source(file.path), schema, file.reading, subprogress, needed=model.columns)
            holdouts[file] = cells
    return holdouts


def stored_test_cells(validation: Validation, held: Holdouts) -> RawTable | None:
    """Return the cells that stand in for a validation's test file, if that is not on this computer."""
    file = HoldoutFile.of(validation)
    return None if file is None or Path(file.path).exists() else held.get(file)


def usable_validation(project: Project, held: Holdouts) -> Validation:
    """Return the project's validation or, if neither its test file nor that file's cells are here, the usual one."""
    file = HoldoutFile.of(project.validation)
    if file is None or file in held or Path(file.path).exists():
        return project.validation
    is_guest = project.model is not None and project.model.is_guest
    return Validation() if project.source and not is_guest else Validation(Method.TEST_FILE)
