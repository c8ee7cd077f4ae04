"""A project in an SQLite database: the one format of project files and of the automatic store. See docs/projects.md."""

import sqlite3
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from nbgui.core.contract.edits import RowKey, UnplacedEdit
from nbgui.core.project.document.project import Project, Run
from nbgui.core.project.storing.class_files import with_class_files_listed
from nbgui.core.runtime.json_text import from_json, to_json

Value = TypeVar("Value")

APPLICATION_ID = int.from_bytes(b"NBPJ")
VERSION = 2
"""An earlier format is upgraded as it is read, and marked anew when the project is next written."""

_MODEL_PREFIX = "model/"
_TABLES = (
    "CREATE TABLE parts (name TEXT PRIMARY KEY, json TEXT NOT NULL)",
    "CREATE TABLE cells (name TEXT, position INTEGER, cell TEXT NOT NULL, PRIMARY KEY (name, position)) WITHOUT ROWID",
    "CREATE TABLE excluded_rows (position INTEGER PRIMARY KEY)",
    "CREATE TABLE row_keys (position INTEGER PRIMARY KEY, id_column TEXT, id TEXT, digest TEXT, hint TEXT)",
    "CREATE TABLE runs (id TEXT PRIMARY KEY, json TEXT NOT NULL)",
    "CREATE TABLE blobs (name TEXT PRIMARY KEY, content BLOB NOT NULL)",
)


class NewerFormat(ValueError):
    def __init__(self, version: int) -> None:
        super().__init__("written by a newer release")
        self.version = version


class ProjectDatabase:
    """Each edit has a row of its own, so that storing one takes the same time however many there are.

    Methods raise `sqlite3.Error`, or `ValueError` for content that is not a sound project. Writes are made inside the
    caller's `with database.connection:` transaction.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        connection.execute("PRAGMA trusted_schema = OFF")
        connection.execute("PRAGMA secure_delete = ON")

    def create_tables(self) -> None:
        marks = (f"PRAGMA application_id = {APPLICATION_ID}", f"PRAGMA user_version = {VERSION}")
        self.connection.executescript(";".join(("BEGIN", *_TABLES, *marks, "COMMIT")))

    def check_format(self) -> None:
        """Accept the expected tables and nothing else, so that reading can run no view or trigger."""
        if self._single("PRAGMA application_id") != APPLICATION_ID:
            raise ValueError("not a project")
        if (version := self._single("PRAGMA user_version")) > VERSION:
            raise NewerFormat(version)
        schema = self.connection.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL")
        if version < 1 or {sql for (sql,) in schema} != set(_TABLES):
            raise ValueError("unknown tables")

    def read(self) -> Project:
        query = self.connection.execute
        project: Project = self.read_part("project", Project)
        cells: dict[str, dict[int, str]] = {}
        for name, position, cell in _typed(query("SELECT name, position, cell FROM cells"), tuple[str, int, str]):
            cells.setdefault(name, {})[position] = cell
        choices = replace(
            project.choices,
            edited_cells=cells,
            excluded_rows=frozenset(position for (position,) in query("SELECT position FROM excluded_rows")),
            unplaced=self.read_part("unplaced", tuple[UnplacedEdit, ...]),
        )
        key_rows = _typed(query("SELECT * FROM row_keys"), tuple[int, str | None, str, Any, str])
        run_rows = _typed(query("SELECT json FROM runs"), tuple[str])
        runs = [from_json(with_class_files_listed(text), Run) for (text,) in run_rows]
        runs.sort(key=lambda run: -run.number)
        keys = {position: _row_key(*key) for position, *key in key_rows}
        project = replace(project, choices=choices, runs=tuple(runs), row_keys=keys)
        project.check()
        if self._single("PRAGMA user_version") == 1:
            from nbgui.core.project.storing.migrations import project_1_to_2  # its imports would slow the start

            return project_1_to_2(project, self.read_model)
        return project

    def write(self, project: Project, previous: Project | None) -> None:
        """Write what differs from `previous`, which is what the database holds; without it, replace everything."""
        if previous is None:
            for table in ("cells", "excluded_rows", "row_keys", "runs"):
                self.connection.execute(f"DELETE FROM {table}")
        old = previous or Project()
        if previous is None or _outline(project) != _outline(old):
            self.write_part("project", _outline(project))
            self.connection.execute(f"PRAGMA user_version = {VERSION}")
        if previous is None or project.choices.unplaced is not old.choices.unplaced:
            self.write_part("unplaced", project.choices.unplaced)
        self._write_cells(project.choices.edited_cells, old.choices.edited_cells)
        self._write_rows(project, old)
        self._write_runs(project.runs, old.runs)

    def read_part(self, name: str, kind: Any) -> Any:
        text = self._single("SELECT json FROM parts WHERE name = ?", name)
        if not isinstance(text, str):
            raise ValueError("a part is missing")
        return from_json(with_class_files_listed(text), kind)

    def write_part(self, name: str, value: object) -> None:
        self.connection.execute("REPLACE INTO parts VALUES (?, ?)", (name, to_json(value)))

    def part_names(self, prefix: str) -> set[str]:
        return {
            name for (name,) in self.connection.execute("SELECT name FROM parts WHERE name GLOB ?", (prefix + "*",))
        }

    def delete_parts(self, names: Collection[str]) -> None:
        self.connection.executemany("DELETE FROM parts WHERE name = ?", zip(names))

    def read_blob(self, name: str) -> bytes | None:
        content = self._single("SELECT content FROM blobs WHERE name = ?", name)
        return content if isinstance(content, bytes) else None

    def write_blob(self, name: str, content: bytes | memoryview) -> None:
        self.connection.execute("REPLACE INTO blobs VALUES (?, ?)", (name, content))

    def read_model(self, model_id: str) -> bytes | None:
        return self.read_blob(_MODEL_PREFIX + model_id)

    def read_models(self, project: Project, others: Collection[str] = ()) -> dict[str, bytes]:
        """Read, by ID, those of the project's models and of the `others` that are stored."""
        stored = {model_id: self.read_model(model_id) for model_id in project.model_ids.union(others)}
        return {model_id: content for model_id, content in stored.items() if content is not None}

    def write_model(self, model_id: str, content: bytes) -> None:
        self.write_blob(_MODEL_PREFIX + model_id, content)

    def keep_only_models(self, wanted: Collection[str]) -> set[str]:
        """Delete every other model, and return their IDs."""
        names = self.connection.execute("SELECT name FROM blobs WHERE name GLOB ?", (_MODEL_PREFIX + "*",))
        unused = {name.removeprefix(_MODEL_PREFIX) for (name,) in names}.difference(wanted)
        self.connection.executemany("DELETE FROM blobs WHERE name = ?", ((_MODEL_PREFIX + one,) for one in unused))
        return unused

    def _write_cells(self, new: Mapping[str, dict[int, str]], old: Mapping[str, dict[int, str]]) -> None:
        for name in {*new, *old}:
            changed, removed = _difference(new.get(name, {}), old.get(name, {}))
            self.connection.executemany(
                "REPLACE INTO cells VALUES (?, ?, ?)", ((name, position, cell) for position, cell in changed.items())
            )
            self.connection.executemany(
                "DELETE FROM cells WHERE name = ? AND position = ?", ((name, position) for position in removed)
            )

    def _write_rows(self, project: Project, old: Project) -> None:
        each = self.connection.executemany
        excluded, were_excluded = project.choices.excluded_rows, old.choices.excluded_rows
        if excluded is not were_excluded:
            each("INSERT INTO excluded_rows VALUES (?)", zip(excluded - were_excluded))
            each("DELETE FROM excluded_rows WHERE position = ?", zip(were_excluded - excluded))
        changed, removed = _difference(project.row_keys, old.row_keys)
        rows = ((row, key.id_column, key.id, key.cells or key.digest, key.hint) for row, key in changed.items())
        each("REPLACE INTO row_keys VALUES (?, ?, ?, ?, ?)", rows)
        each("DELETE FROM row_keys WHERE position = ?", zip(removed))

    def _write_runs(self, new: tuple[Run, ...], old: tuple[Run, ...]) -> None:
        changed, removed = _difference({run.id: run for run in new}, {run.id: run for run in old})
        self.connection.executemany(
            "REPLACE INTO runs VALUES (?, ?)", ((id, to_json(run)) for id, run in changed.items())
        )
        self.connection.executemany("DELETE FROM runs WHERE id = ?", zip(removed))

    def _single(self, query: str, *parameters: object) -> Any:
        row = self.connection.execute(query, parameters).fetchone()
        return None if row is None else row[0]


def _row_key(id_column: str | None, row_id: str, digest: object, hint: str) -> RowKey:
    """The hashes of the cells are a blob, and format 1's one hash of the row is text."""
    if isinstance(digest, bytes):
        return RowKey(id_column, row_id, hint=hint, cells=digest)
    return RowKey(id_column, row_id, msgspec.convert(digest, str), hint)


def _outline(project: Project) -> Project:
    """Leave out what has a table or a part of its own."""
    choices = replace(project.choices, edited_cells={}, excluded_rows=frozenset(), unplaced=())
    return replace(project, choices=choices, runs=(), row_keys={})


def _difference(new: dict[Any, Value], old: dict[Any, Value]) -> tuple[dict[Any, Value], Collection[Any]]:
    """Return the entries that are new or replaced, and the keys that are gone. Values are immutable."""
    if new is old:
        return {}, ()
    return {key: value for key, value in new.items() if old.get(key) is not value}, old.keys() - new.keys()


def _typed(rows: sqlite3.Cursor, kind: Any) -> list[Any]:
    """Validate rows, since SQLite lets any column hold any type."""
    typed: list[Any] = msgspec.convert(rows.fetchall(), list[kind])
    return typed
