"""The files of one piece of work: its database and a copy of it, each with SQLite's log and a checksum."""

import errno
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from nbgui.core.project.storing.database import NewerFormat, ProjectDatabase

MAIN = "work.sqlite"
COPY = "copy.sqlite"
UNWRITTEN = "unwritten"
"""Marks work whose first write has not been finished, so that its empty database is not taken for a damaged one."""

STORE_ERRORS = (sqlite3.Error, OSError, ValueError)
"""What reading or writing the store can raise."""

_BLOCK_BYTES = 4 << 20
_OBSTACLES = (
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_PERM),
    *(sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR),
)


def is_damage(error: Exception) -> bool:
    """Tell an error in a file's content from one that only keeps this program from reading it."""
    if isinstance(error, OSError):
        return isinstance(error, FileNotFoundError)
    return not isinstance(error, NewerFormat) and _primary_code(error) not in _OBSTACLES


def system_reason(error: Exception) -> OSError:
    """Turn an error of SQLite's into the system's, for which there are words."""
    if isinstance(error, OSError):
        return error
    numbers = {sqlite3.SQLITE_FULL: errno.ENOSPC, sqlite3.SQLITE_READONLY: errno.EROFS}
    return OSError(numbers.get(_primary_code(error), errno.EIO), str(error))


@contextmanager
def reading(file: Path) -> Iterator[ProjectDatabase]:
    """Read a database as of one moment, even while another window writes it. It needs no room on the disk."""
    if not file.stat().st_size:
        raise ValueError("empty")  # SQLite would delete its log
    with closing(_begin_reading(file)) as connection:
        database = ProjectDatabase(connection)
        database.check_format()
        yield database


def open_for_writing(file: Path) -> ProjectDatabase:
    """Open a database, creating it if it is new."""
    _checksum_file_of(file).unlink(missing_ok=True)
    connection = sqlite3.connect(file, check_same_thread=False)
    try:
        database = ProjectDatabase(connection)
        # A committed write survives a kill, without each one waiting for the disk.
        connection.executescript("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        if connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None:
            database.create_tables()
    except sqlite3.Error:
        connection.close()
        raise
    return database


def close_with_checksum(database: ProjectDatabase, file: Path) -> None:
    """Close a database and note its checksum, since SQLite does not notice a changed byte in a cell."""
    database.connection.close()
    with suppress(OSError):
        if not _log_of(file).exists():
            _checksum_file_of(file).write_bytes(_checksum(file))


def matches_checksum(file: Path) -> bool | None:
    """Tell whether a database is as it was closed. Return None if it is open, or was not closed properly."""
    try:
        noted = _checksum_file_of(file).read_bytes()
    except FileNotFoundError:
        return None
    return noted == _checksum(file) if noted else None


def files_of(file: Path) -> list[Path]:
    """List those of a database's files that exist, the database itself last."""
    companions = (_checksum_file_of(file), file.with_name(file.name + "-shm"), _log_of(file), file)
    return [one for one in companions if one.exists()]


def delete_database(file: Path) -> None:
    for one in files_of(file):
        one.unlink()


def _begin_reading(file: Path) -> sqlite3.Connection:
    if not _log_of(file).exists():
        return _snapshot(file, "immutable=1")
    try:
        return _snapshot(file, "mode=ro")
    except sqlite3.OperationalError:
        # After a kill, SQLite writes the log's index anew. On a full disk it has to keep that in memory.
        return _snapshot(file, "mode=ro&readonly_shm=1")


def _snapshot(file: Path, options: str) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{file.absolute().as_uri()}?{options}", uri=True)
    try:
        connection.executescript("BEGIN; PRAGMA schema_version")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _primary_code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _log_of(file: Path) -> Path:
    return file.with_name(file.name + "-wal")


def _checksum_file_of(file: Path) -> Path:
    return file.with_suffix(".crc")


def _checksum(file: Path) -> bytes:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(_BLOCK_BYTES):
            checksum = zlib.crc32(block, checksum)
    return b"%08x" % checksum
