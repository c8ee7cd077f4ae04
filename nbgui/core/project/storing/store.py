"""The automatic store: one folder for each piece of work, which only the window that has locked it may write."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from msgspec import field
from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.saved import Saved
from nbgui.core.project.document.project import SourceRecord
from nbgui.core.project.storing.database import ProjectDatabase

STORE_ERRORS = (sqlite3.Error, OSError, ValueError)
"""What reading or writing the store can raise."""


class ProjectFile(Saved, frozen=True):
    """The project file that the work was opened from or saved to, as it was then."""

    path: str = field(name="path")
    fingerprint: str = field(name="fingerprint")


class Fork(Saved, frozen=True):
    """Where a second window's copy of some work began."""

    source: SourceRecord | None = field(name="source")
    choices: DataChoices = field(name="choices")


class WorkInfo(Saved, frozen=True):
    """What is needed to find and to list a piece of work without reading it."""

    id: str = field(name="id", default_factory=lambda: uuid4().hex)
    path: str | None = field(name="path", default=None)
    """Of the data or, without data, of the model."""
    fingerprints: tuple[str, ...] = field(name="fingerprints", default=())
    """Of each version of the data that the work has followed."""
    columns: tuple[str, ...] = field(name="columns", default=())
    project_file: ProjectFile | None = field(name="project_file", default=None)
    came_as_project: bool = field(name="came_as_project", default=False)
    """It was opened from a project file, so it may be someone else's work on the same data."""
    parent: str | None = field(name="parent", default=None)
    """For a second window's copy: the work that it is to be merged into."""
    has_edits: bool = field(name="has_edits", default=False)
    modified: float = field(name="modified", default=0.0)
    is_open: bool = field(name="is_open", default=False)
    """Still set when the lock is free, it shows that the window did not close properly."""
    page: str = field(name="page", default="")


class Work:
    """One piece of work, locked until `release` or the end of the process."""

    def __init__(self, folder: Path, lock: sqlite3.Connection) -> None:
        self.folder, self._lock = folder, lock
        connection = sqlite3.connect(folder / "work.sqlite", check_same_thread=False)
        self.database = ProjectDatabase(connection)
        # A committed write survives a kill, without each one waiting for the disk.
        connection.executescript("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        if connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None:
            self.database.create_tables()

    def release(self) -> None:
        self.database.connection.close()
        self._lock.close()

    def remove(self) -> None:
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def listing(self) -> list[WorkInfo]:
        """List the work that can be read, the most recently changed first."""
        found = []
        for folder in self.folder.glob("*"):
            with suppress(*STORE_ERRORS), self.reading(folder.name) as database:
                found.append(database.read_part("info", WorkInfo))
        return sorted(found, key=lambda info: -info.modified)

    @contextmanager
    def reading(self, work_id: str) -> Iterator[ProjectDatabase]:
        """Read some work as of one moment, even while another window writes it."""
        address = (self.folder / work_id / "work.sqlite").absolute().as_uri() + "?mode=rw"
        with closing(sqlite3.connect(address, uri=True)) as connection:
            database = ProjectDatabase(connection)
            connection.execute("BEGIN")
            database.check_format()
            yield database

    def claim(self, work_id: str) -> Work | None:
        """Lock some work for this window, creating it if it is new. Return None if another window has it."""
        folder = self.folder / work_id
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        lock = _lock(folder)
        return None if lock is None else Work(folder, lock)

    def is_in_use(self, work_id: str) -> bool:
        lock = _lock(self.folder / work_id)
        if lock is not None:
            lock.close()
        return lock is None

    def unfinished(self) -> WorkInfo | None:
        """Find the latest work of a window that did not close properly."""
        with suppress(*STORE_ERRORS):
            return next((info for info in self.listing() if info.is_open and not self.is_in_use(info.id)), None)
        return None

    def mark_closed(self, work_id: str) -> None:
        """Stop offering some unfinished work. It stays in the store."""
        with suppress(*STORE_ERRORS):
            if (work := self.claim(work_id)) is not None:
                with work.database.connection:
                    info = work.database.read_part("info", WorkInfo)
                    work.database.write_part("info", replace(info, is_open=False))
                work.release()

    def forget_all(self) -> None:
        """Delete all the work that no window has open."""
        try:
            for folder in filter(Path.is_dir, self.folder.glob("*")):
                if not self.is_in_use(folder.name):
                    shutil.rmtree(folder)
        except STORE_ERRORS as error:
            raise Refusal("cannot_forget", reason=error) from error


def _lock(folder: Path) -> sqlite3.Connection | None:
    """Hold an empty database exclusively. The system frees that lock however the process ends."""
    connection = sqlite3.connect(folder / "lock", timeout=0, check_same_thread=False)
    try:
        connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        connection.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return None
    return connection
