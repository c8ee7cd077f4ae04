"""The automatic store: one folder for each piece of work, which only the window that has locked it may write."""

import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from nbgui.core.contract.messages import Refusal
from nbgui.core.project.storing.database import NewerFormat
from nbgui.core.project.storing.kept_files import KeptFiles
from nbgui.core.project.storing.recovery import DAMAGED, StoredWork, read_info, read_work, set_aside
from nbgui.core.project.storing.work import Work
from nbgui.core.project.storing.work_files import COPY, MAIN, STORE_ERRORS, UNWRITTEN, is_damage, system_reason
from nbgui.core.project.storing.work_info import WorkInfo

_KEPT = "kept"


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.kept = KeptFiles(folder.absolute() / _KEPT)
        self.unreadable: set[str] = set()
        """The IDs of the work that was found too damaged to read."""
        self.obstacle: OSError | None = None
        """What last kept some work from being read, other than damage."""

    def listing(self) -> list[WorkInfo]:
        """List the work that can be read, the most recently changed first."""
        found = []
        for folder in filter(_holds_work, self.folder.glob("*")):
            try:
                found.append(replace(read_info(folder), id=folder.name))
            except STORE_ERRORS as error:
                self._note_failure(folder.name, error)
        return sorted(found, key=lambda info: -info.modified)

    def read(self, work_id: str) -> StoredWork:
        """Read some work, from its copy if need be. This needs no lock, and changes nothing."""
        try:
            return read_work(self.folder / work_id)
        except STORE_ERRORS as error:
            self._note_failure(work_id, error)
            raise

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
        """Stop offering some unfinished work. It stays in the store, and is left alone if it is damaged."""
        with suppress(*STORE_ERRORS):
            if (work := self.claim(work_id)) is None:
                return
            try:
                if not (stored := self.read(work_id)).needs_repair:
                    work.write(lambda database: database.write_part("info", replace(stored.info, is_open=False)))
            finally:
                work.release()

    def set_unreadable_aside(self) -> Path | None:
        """Move the work that was found too damaged to read, and return where it is kept. None if there was none."""
        kept = None
        for work_id in self.unreadable:
            kept = kept or self.folder / work_id
            with suppress(*STORE_ERRORS):
                if (work := self.claim(work_id)) is not None:
                    kept = set_aside(work.folder, (MAIN, COPY)).parent
                    work.remove()
        return kept

    def forget_all(self) -> None:
        """Delete all the work that no window has open, with its kept files, and what was set aside as damaged."""
        try:
            needed: set[str] = set()
            for folder in filter(Path.is_dir, self.folder.glob("*")):
                if folder.name == _KEPT:
                    continue
                if not self.is_in_use(folder.name):
                    shutil.rmtree(folder)
                elif _holds_work(folder):
                    needed |= _fingerprints_in(self.read(folder.name))
            self.kept.keep_only(needed)
        except STORE_ERRORS as error:
            raise Refusal("cannot_forget", reason=error) from error

    def _note_failure(self, work_id: str, error: Exception) -> None:
        if not _holds_work(folder := self.folder / work_id) or (folder / UNWRITTEN).exists():
            return
        if is_damage(error):
            self.unreadable.add(work_id)
        elif not isinstance(error, NewerFormat):
            self.obstacle = system_reason(error)


def _holds_work(folder: Path) -> bool:
    return folder.name != DAMAGED and any(folder.glob("*.sqlite"))


def _fingerprints_in(work: StoredWork) -> set[str]:
    """List those of the table's files, and of the files that Undo or Redo can bring back."""
    earlier = (step.choices.values.reading for step in (*work.steps.undo, *work.steps.redo))
    listed = {entry.fingerprint for reading in earlier for entry in reading.sources}
    return listed.union(work.project.file_fingerprints.values())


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
