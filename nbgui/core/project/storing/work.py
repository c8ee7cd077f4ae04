"""One piece of stored work, locked for one window. Whatever is written to it is written to its copy too."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from nbgui.core.project.storing import work_files
from nbgui.core.project.storing.database import ProjectDatabase
from nbgui.core.project.storing.work_files import COPY, MAIN, STORE_ERRORS, UNWRITTEN

Result = TypeVar("Result")


class Work:
    """Locked until `release` or the end of the process. Its files are left alone until it is opened."""

    def __init__(self, folder: Path, lock: sqlite3.Connection) -> None:
        self.folder, self._lock = folder, lock
        self._main: ProjectDatabase | None = None
        self._copy: ProjectDatabase | None = None

    @property
    def database(self) -> ProjectDatabase:
        return self._main or self.open()

    def open(self) -> ProjectDatabase:
        if not (self.folder / MAIN).exists():
            (self.folder / UNWRITTEN).touch()
        self._main = work_files.open_for_writing(self.folder / MAIN)
        return self._main

    def write(self, change: Callable[[ProjectDatabase], Result]) -> Result:
        """Make a change in one transaction. If only the copy fails, it stays as it was until the next write."""
        with self.database.connection:
            result = change(self.database)
        if self._copy is None:
            (self.folder / UNWRITTEN).unlink(missing_ok=True)
            with suppress(*STORE_ERRORS):
                self._copy = self._new_copy()
            return result
        try:
            with self._copy.connection:
                change(self._copy)
        except STORE_ERRORS:
            self._copy.connection.close()
            self._copy = None
        return result

    def release(self) -> None:
        for database, name in ((self._main, MAIN), (self._copy, COPY)):
            if database is not None:
                work_files.close_with_checksum(database, self.folder / name)
        self._main = self._copy = None
        self._lock.close()

    def remove(self) -> None:
        self.release()
        with suppress(OSError):
            (self.folder / UNWRITTEN).touch()  # so that what an interruption leaves is not taken for damage
            for name in (COPY, MAIN):
                work_files.delete_database(self.folder / name)
            shutil.rmtree(self.folder)

    def _new_copy(self) -> ProjectDatabase:
        copy, partial = self.folder / COPY, self.folder / "partial.sqlite"
        try:
            work_files.delete_database(partial)
            with closing(sqlite3.connect(partial)) as connection:
                self.database.connection.backup(connection)
            work_files.delete_database(copy)
            partial.rename(copy)
        finally:
            work_files.delete_database(partial)
        return work_files.open_for_writing(copy)
