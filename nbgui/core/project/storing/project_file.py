"""The project file: one SQLite database with the document, the models and the cells of its tables."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa
from msgspec.structs import replace as replace_choice

from nbgui.core.contract.choices import NEW_TABLE, ReadOptions, TableSource
from nbgui.core.contract.messages import Refusal
from nbgui.core.io.combining.table import combine
from nbgui.core.io.layout.raw import RawTable, TablePart
from nbgui.core.project.document.fingerprints import fingerprint_of_bytes
from nbgui.core.project.document.project import HoldoutFile, Project, SourceRecord
from nbgui.core.project.storing.database import VERSION, NewerFormat, ProjectDatabase
from nbgui.core.project.storing.stored_cells import PartRecord, TableRecord, decode_cells, encode_cells
from nbgui.core.runtime.files import replacing
from nbgui.core.runtime.progress import Progress

_TABLE, _SOURCES = "table", "sources"
_BYTES_AT_A_TIME = 4 << 20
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

    @property
    def parts(self) -> tuple[TablePart, ...]:
        return () if self.raw is None else self.raw.parts


def save_project(content: ProjectContent, path: Path, progress: Progress | None = None) -> str:
    """Write the file whole or not at all, and return its fingerprint."""
    progress = progress or Progress()
    with closing(sqlite3.connect(":memory:")) as connection:
        database = ProjectDatabase(connection)
        database.create_tables()
        try:
            with connection:
                database.write(content.project, None)
                for model_id, model in content.models.items():
                    database.write_model(model_id, model)
                _write_table(database, content.raw, progress.part(0, 0.7))
                for file, name in _holdout_names(content.project).items():
                    _write_cells(database, name, content.holdouts.get(file), progress.quiet())
        except (sqlite3.DataError, OverflowError):
            raise Refusal("project_too_large") from None
        image = connection.serialize()
    fingerprint = fingerprint_of_bytes(image)
    with replacing(path) as stream:
        for start in progress.part(0.8, 1).each(range(0, len(image), _BYTES_AT_A_TIME)):
            stream.write(memoryview(image)[start : start + _BYTES_AT_A_TIME])
        progress.report(1)
    return fingerprint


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
    raw = _read_table(database, project)
    source = project.source
    if raw is not None and (source is None or (raw.names, raw.row_count) != (source.columns, source.row_count)):
        raise ValueError("the cells do not fit the document")
    tables = {file: _read_cells(database, name) for file, name in _holdout_names(project).items()}
    holdouts = {file: _with_class_declared(cells, file.reading) for file, cells in tables.items() if cells is not None}
    return ProjectContent(project, raw, database.read_models(project), holdouts)


def _write_table(database: ProjectDatabase, raw: RawTable | None, progress: Progress) -> None:
    """Store each source's own cells, so that the list of sources can still be changed without their files."""
    if raw is None or raw.stream is not None or any(part.raw.stream for part in raw.parts):
        return
    if len(raw.parts) <= 1:
        _write_cells(database, _TABLE, raw, progress)
        return
    database.write_part(_SOURCES, [PartRecord(part.entry, part.origin, part.source) for part in raw.parts])
    for number, (part, subprogress) in enumerate(progress.shared(raw.parts), 1):
        _write_cells(database, f"source/{number}", part.raw, subprogress)


def _read_table(database: ProjectDatabase, project: Project) -> RawTable | None:
    if project.source is None or project.source.source == NEW_TABLE:
        return _read_cells(database, _TABLE)
    parts = []
    if (whole := _read_cells(database, _TABLE)) is not None:
        parts = _parts_of(whole, project.source, project.choices.reading)
    elif database.read_blob("source/1") is not None:
        for number, record in enumerate(database.read_part(_SOURCES, list[PartRecord]), 1):
            if (cells := _read_cells(database, f"source/{number}")) is None:
                raise ValueError("a source's cells are missing")
            parts.append(TablePart(record.entry, record.origin, record.source, cells))
    try:
        return combine(parts, project.choices.reading, Progress()) if parts else None
    except (Refusal, IndexError) as error:
        raise ValueError("the sources make no table") from error


def _parts_of(raw: RawTable, source: SourceRecord, reading: ReadOptions) -> list[TablePart]:
    """Describe a table that was stored in one piece. Format 1 stored a class file as its last column."""

    def part(listed: TableSource, fingerprint: str, columns: slice) -> TablePart:
        cells = replace(raw, names=raw.names[columns], headings=raw.headings[columns], columns=raw.columns[columns])
        entry = replace_choice(listed, fingerprint=listed.fingerprint or fingerprint)
        return TablePart(entry, listed, listed.located(source.source), cells)

    first, last = reading.listed[0], reading.listed[-1]
    if not reading.has_class_file or last.fingerprint:
        return [part(first, source.fingerprint, slice(None))]
    classes = part(last, source.listed_fingerprint, slice(-1, None))
    classes = replace(classes, raw=replace(classes.raw, layout=ReadOptions(header_row=1)))
    return [part(first, source.fingerprint, slice(-1)), classes]


def _with_class_declared(raw: RawTable, reading: ReadOptions) -> RawTable:
    """Format 1 did not name the last column as the one from a class file."""
    is_named = raw.declared.target is not None or not reading.has_class_file
    return raw if is_named else replace(raw, declared=replace(raw.declared, target=raw.names[-1]))


def _holdout_names(project: Project) -> dict[HoldoutFile, str]:
    return {file: f"test/{number}" for number, file in enumerate(project.holdout_files, 1)}


def _write_cells(database: ProjectDatabase, name: str, raw: RawTable | None, progress: Progress) -> None:
    """Store a table, unless it is only a sample of a file too large to hold."""
    if raw is not None and raw.stream is None:
        database.write_part(name, TableRecord.of(raw))
        database.write_blob(name, encode_cells(raw, progress))


def _read_cells(database: ProjectDatabase, name: str) -> RawTable | None:
    content = database.read_blob(name)
    return None if content is None else decode_cells(content, database.read_part(name, TableRecord))
