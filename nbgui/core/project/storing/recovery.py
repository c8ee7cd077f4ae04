"""Reads stored work from whichever of its two databases is sound, and repairs it without touching what is damaged."""

import time
import zipfile
import zlib
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from tempfile import mkdtemp

from nbgui.core.project.document.project import Project
from nbgui.core.project.storing import work_files
from nbgui.core.project.storing.undo_history import StoredHistory, UndoHistory
from nbgui.core.project.storing.work_files import COPY, MAIN, STORE_ERRORS, is_damage, reading
from nbgui.core.project.storing.work_info import Fork, WorkInfo

DAMAGED = "damaged"
"""The store's folder for what was found damaged."""


@dataclass(frozen=True)
class StoredWork:
    file: Path
    """The database that it was read from."""
    info: WorkInfo
    project: Project
    fork: Fork | None
    steps: StoredHistory
    is_salvaged: bool = False
    """No database was sound, so this is what could still be read."""

    @property
    def needs_repair(self) -> bool:
        return self.is_salvaged or self.file.name != MAIN

    @property
    def history(self) -> UndoHistory:
        return UndoHistory(self.steps.undo, self.steps.redo)

    def read_models(self) -> dict[str, bytes]:
        """Read, by ID, those of its models that are stored. A salvaged one may be unreadable."""
        models = {}
        with reading(self.file) as database:
            for model_id in self.project.model_ids | self.history.model_ids:
                with suppress(*STORE_ERRORS if self.is_salvaged else ()):
                    if (content := database.read_model(model_id)) is not None:
                        models[model_id] = content
        return models


def read_info(folder: Path) -> WorkInfo:
    """Read what lists a piece of work. Only if its two databases disagree is the rest of it examined."""
    copy, main = _readable_info(folder / COPY), _readable_info(folder / MAIN)
    if main is not None and copy in (None, main):
        return main
    return read_work(folder).info


def read_work(folder: Path) -> StoredWork:
    """Read a piece of work from its best database. If neither can be read, raise what the last attempt raised."""
    for name in (MAIN, COPY):
        try:
            return _read_sound(folder / name)
        except STORE_ERRORS as error:
            if name == MAIN and not is_damage(error):
                raise
    with suppress(*STORE_ERRORS):
        return _salvage(folder / MAIN)
    return _salvage(folder / COPY)


def repair(stored: StoredWork) -> Path:
    """Write the main database anew, and return the folder that the damaged files are moved to. The lock is needed."""
    folder, models = stored.file.parent, stored.read_models()
    repaired = folder / "repaired.sqlite"
    work_files.delete_database(repaired)
    database = work_files.open_for_writing(repaired)
    with closing(database.connection), database.connection:
        database.write(stored.project, None)
        database.write_part("info", stored.info)
        if stored.fork is not None:
            database.write_part("fork", stored.fork)
        stored.steps.write(database)
        for model_id, content in models.items():
            database.write_model(model_id, content)
    if work_files.files_of(repaired) != [repaired]:
        raise OSError("the repaired database could not be finished")
    kept = set_aside(folder, (MAIN, COPY) if stored.is_salvaged else (MAIN,))
    repaired.rename(folder / MAIN)
    return kept


def set_aside(folder: Path, names: tuple[str, ...]) -> Path:
    """Move some of a piece of work's databases, as they are, to a new folder of their own, and return that."""
    (damaged := folder.parent / DAMAGED).mkdir(exist_ok=True)
    kept = Path(mkdtemp(prefix=time.strftime("%Y-%m-%d-"), dir=damaged))
    for name in names:
        for file in work_files.files_of(folder / name):
            file.rename(kept / file.name)
    return kept


def _readable_info(file: Path) -> WorkInfo | None:
    with suppress(*STORE_ERRORS), reading(file) as database:
        info: WorkInfo = database.read_part("info", WorkInfo)
        return info
    return None


def _read_sound(file: Path) -> StoredWork:
    copy = _readable_info(file.with_name(COPY))  # first, as it is written second
    is_as_closed = work_files.matches_checksum(file)
    if is_as_closed is False:
        raise ValueError("changed since it was closed")
    with reading(file) as database:
        if database.connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise ValueError("corrupt")
    stored = _read(file)
    if not is_as_closed:
        if copy is not None and copy.modified > stored.info.modified:
            raise ValueError("its log is lost")
        for content in stored.read_models().values():
            _check_archive(content)
    return stored


def _salvage(file: Path) -> StoredWork:
    return replace(_read(file, with_steps=False), is_salvaged=True)


def _read(file: Path, *, with_steps: bool = True) -> StoredWork:
    with reading(file) as database:
        info = database.read_part("info", WorkInfo)
        fork = database.read_part("fork", Fork) if info.parent else None
        steps = StoredHistory.read(database) if with_steps else StoredHistory()
        return StoredWork(file, info, database.read(), fork, steps)


def _check_archive(model_file: bytes) -> None:
    try:
        first_bad_member = zipfile.ZipFile(BytesIO(model_file)).testzip()
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError("a model is damaged") from error
    if first_bad_member is not None:
        raise ValueError("a model is damaged")
