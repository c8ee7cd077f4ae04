"""The project file: one SQLite database with the document, the models and the data's cells."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
from msgspec import field

from nbgui.core.choices import Kind, ReadOptions
from nbgui.core.data.cells.store import Cells
from nbgui.core.io.layout.declared import Declared
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.messages import Refusal
from nbgui.core.project.database import VERSION, NewerFormat, ProjectDatabase
from nbgui.core.project.document import Project
from nbgui.core.project.fingerprints import fingerprint_of_bytes
from nbgui.core.project.session import MODEL_PREFIX
from nbgui.core.runtime.files import replacing
from nbgui.core.saved import Saved

_TABLE = "table"
_DAMAGE = (sqlite3.Error, ValueError, TypeError, OverflowError, OSError, pa.ArrowException)


class TableRecord(Saved, frozen=True):
    """How the stored cells were read from their source."""

    headings: tuple[str, ...] = field(name="headings")
    layout: ReadOptions = field(name="layout")
    empty_rows: int = field(name="empty_rows")
    kinds: dict[str, Kind] = field(name="kinds")
    unused: frozenset[str] = field(name="unused")
    target: str | None = field(name="target")
    has_typed_numbers: bool = field(name="has_typed_numbers")
    is_documents: bool = field(name="is_documents")

    @classmethod
    def of(cls, raw: RawTable) -> Self:
        said = raw.declared
        return cls(
            raw.headings,
            raw.layout,
            raw.empty_rows,
            dict(said.kinds),
            said.unused,
            said.target,
            said.has_typed_numbers,
            said.is_documents,
        )

    @property
    def declared(self) -> Declared:
        return Declared(self.kinds, self.unused, self.target, self.has_typed_numbers, self.is_documents)


@dataclass(frozen=True)
class ProjectContent:
    project: Project
    raw: RawTable | None
    """The cells as they were read. None without data, and for a file too large to hold, which is referred to."""
    models: Mapping[str, bytes]
    """Model files, by ID."""


def save_project(content: ProjectContent, path: Path) -> str:
    """Write the file whole or not at all, and return its fingerprint."""
    with closing(sqlite3.connect(":memory:")) as connection:
        database = ProjectDatabase(connection)
        database.create_tables()
        try:
            with connection:
                database.write(content.project, None)
                for model_id, model in content.models.items():
                    database.write_blob(MODEL_PREFIX + model_id, model)
                if (raw := content.raw) is not None and raw.stream is None:
                    database.write_part(_TABLE, TableRecord.of(raw))
                    database.write_blob(_TABLE, _encode_cells(raw))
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


def read_models(database: ProjectDatabase, project: Project) -> dict[str, bytes]:
    blobs = {model_id: database.read_blob(MODEL_PREFIX + model_id) for model_id in project.model_ids}
    return {model_id: content for model_id, content in blobs.items() if content is not None}


def _read(database: ProjectDatabase) -> ProjectContent:
    database.check_format()
    project, cells = database.read(), database.read_blob(_TABLE)
    raw = None
    if project.source is not None and cells is not None:
        record = database.read_part(_TABLE, TableRecord)
        names, rows = project.source.columns, project.source.row_count
        columns = _decode_cells(cells)
        if not len(columns) == len(names) == len(record.headings) or any(len(column) != rows for column in columns):
            raise ValueError("the cells do not fit the document")
        if record.target not in (None, *names) or (rows and not names):
            raise ValueError("a column is missing")
        raw = RawTable(
            names,
            record.headings,
            columns,
            np.arange(rows),
            rows,
            record.layout,
            (),
            (),
            record.declared,
            empty_rows=record.empty_rows,
        )
    return ProjectContent(project, raw, read_models(database, project))


def _encode_cells(raw: RawTable) -> memoryview:
    table = pa.table([cells.strings for cells in raw.columns], list(raw.names))
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
        writer.write_table(table)
    return memoryview(sink.getvalue())


def _decode_cells(content: bytes) -> tuple[Cells, ...]:
    table = pa.ipc.open_stream(content).read_all()
    table.validate(full=True)
    for column in table.columns:
        is_coded = pa.types.is_dictionary(column.type) and pa.types.is_signed_integer(column.type.index_type)
        has_nulls = column.null_count or (is_coded and any(chunk.dictionary.null_count for chunk in column.chunks))
        if has_nulls or (column.type.value_type if is_coded else column.type) != pa.string():
            raise ValueError("cells must be strings")
    return tuple(map(Cells, table.columns))
