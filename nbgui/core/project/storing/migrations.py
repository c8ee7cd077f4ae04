"""Upgrades a project from an earlier format."""

import json
import zipfile
import zlib
from collections.abc import Callable
from io import BytesIO

from msgspec import Struct, convert
from msgspec.structs import replace

from nbgui.core.project.document.model_record import ModelRecord
from nbgui.core.project.document.project import Project
from nbgui.core.project.document.provenance import TrainedOn


class _SavedColumn(Struct):
    name: str
    range_edges: tuple[float, ...] = ()


def project_1_to_2(project: Project, read_model: Callable[[str], bytes | None]) -> Project:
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
        then, edges = record.trained_on.choices, _range_edges(read_model(record.id))
        for name, old in zip(choices.column_names(source.columns), then.column_names(source.columns), strict=False):
            if name in unfixed and edges.get(old) and old in then.columns and then.columns[old].ranges == unfixed[name]:
                choices = choices.with_columns([name], cut_points=edges[old])
    if choices is project.choices:
        return project
    before, after = TrainedOn.of(source.version, project.choices), TrainedOn.of(source.version, choices)

    def still_current(record: ModelRecord) -> ModelRecord:
        return replace(record, trained_on=after) if record.learned_from(before) else record

    runs = tuple(replace(run, model=still_current(run.model)) for run in project.runs)
    return replace(project, choices=choices, model=project.model and still_current(project.model), runs=runs)


def _range_edges(model_file: bytes | None) -> dict[str, tuple[float, ...]]:
    """Read each column's edges from a model file. One that is damaged has none, and is reported when it is loaded."""
    try:
        archive = zipfile.ZipFile(BytesIO(model_file or b""))
        if "tags/0.nbmodel" in archive.namelist():
            archive = zipfile.ZipFile(BytesIO(archive.read("tags/0.nbmodel")))
        columns = convert(json.loads(archive.read("model.json"))["schema"]["columns"], list[_SavedColumn])
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, LookupError, TypeError, ValueError):
        return {}
    return {column.name: column.range_edges for column in columns}
