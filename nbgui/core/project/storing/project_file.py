"""The project file: one SQLite database with the document, the models and the cells of its tables."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from nbgui.core.contract.messages import Refusal
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.project.document.fingerprints import fingerprint_of_bytes
from nbgui.core.project.document.project import HoldoutFile, Project
from nbgui.core.project.storing.database import VERSION, NewerFormat, ProjectDatabase
from nbgui.core.project.storing.stored_cells import TableRecord, decode_cells, encode_cells
from nbgui.core.runtime.files import replacing

_TABLE = "table"
_DAMAGE = (sqlite3.Error, ValueError, TypeError, OverflowError, OSError, pa.ArrowException)


@dataclass(frozen=True)
class ProjectContent:
    project: Project
    raw: RawTable | None
    """The cells as they were read. None without data, and for a file too large to hold, which is referred to."""
    models: Mapping[str, bytes]
    """Model files, by ID."""
    holdouts: Mapping[HoldoutFile, RawTable] = field(default_factory=dict)
    """The cells of the test files."""


def save_project(content: ProjectContent, path: Path) -> str:
    """Write the file whole or not at all, and return its fingerprint."""
    with closing(sqlite3.connect(":memory:")) as connection:
        database = ProjectDatabase(connection)
        database.create_tables()
        try:
            with connection:
                database.write(content.project, None)
                for model_id, model in content.models.items():
                    database.write_model(model_id, model)
                _write_cells(database, _TABLE, content.raw)
                for file, name in _holdout_names(content.project).items():
                    _write_cells(database, name, content.holdouts.get(file))
        except (sqlite3.DataError, OverflowError):
            raise Refusal("project_too_large") from None
        image = connection.serialize()
    with replacing(path) as stream:
        stream.write(image)
    return fingerprint_of_bytes(image)


def load_project(path: Path) -> tuple[ProjectContent, str]:
    """Read and validate a project file, and return it with its fingerprint. Raises a `Refusal` that names the file."""
    try:
        image = path.read_bytes()
    except OSError as error:
        raise Refusal("cannot_open_project", file=str(path), reason=error) from error
    try:
        if not image:
            raise ValueError("empty")
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.deserialize(image)
            return _read(ProjectDatabase(connection)), fingerprint_of_bytes(image)
    except NewerFormat as error:
        raise Refusal("newer_project", file=path.name, version=error.version, supported=VERSION) from None
    except _DAMAGE as error:
        raise Refusal("damaged_project", file=path.name) from error


def _read(database: ProjectDatabase) -> ProjectContent:
    database.check_format()
    project = database.read()
    raw = _read_cells(database, _TABLE)
    source = project.source
    if raw is not None and (source is None or (raw.names, raw.row_count) != (source.columns, source.row_count)):
        raise ValueError("the cells do not fit the document")
    tables = {file: _read_cells(database, name) for file, name in _holdout_names(project).items()}
    holdouts = {file: cells for file, cells in tables.items() if cells is not None}
    return ProjectContent(project, raw, database.read_models(project), holdouts)


def _holdout_names(project: Project) -> dict[HoldoutFile, str]:
    return {file: f"test/{number}" for number, file in enumerate(project.holdout_files, 1)}


def _write_cells(database: ProjectDatabase, name: str, raw: RawTable | None) -> None:
    """Store a table, unless it is only a sample of a file too large to hold."""
    if raw is not None and raw.stream is None:
        database.write_part(name, TableRecord.of(raw))
        database.write_blob(name, encode_cells(raw))


def _read_cells(database: ProjectDatabase, name: str) -> RawTable | None:
    content = database.read_blob(name)
    return None if content is None else decode_cells(content, database.read_part(name, TableRecord))
