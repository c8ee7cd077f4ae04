"""Writing a file so that a failure, a full disk or a kill leaves the old one whole."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from nbgui.core.contract.messages import Refusal

_DESCRIPTORS = Path("/proc/self/fd")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a new file, which replaces `path` if the block ends normally."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".nbgui-{os.urandom(4).hex()}.partial")
    try:
        mode = target.stat().st_mode if target.exists() else None
        if mode is not None and not stat.S_ISREG(mode):
            raise Refusal("not_a_file", file=str(path))
        if mode is not None and not mode & stat.S_IWUSR:
            raise Refusal("read_only", file=path.name)
        with _creating(partial, None if mode is None else stat.S_IMODE(mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)
    except OSError as error:
        raise Refusal("cannot_write", file=str(path), reason=error) from error
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def _creating(path: Path, permissions: int | None) -> Iterator[BinaryIO]:
    """Write a new file. Where the system can, it gets its name only when complete, so a kill leaves nothing behind."""
    unnamed = _open_unnamed(path.parent)
    with path.open("xb") if unnamed is None else os.fdopen(unnamed, "wb") as stream:
        if permissions is not None:
            os.chmod(path if unnamed is None else unnamed, permissions)  # noqa: PTH101 (it may be a descriptor)
        yield stream
        if unnamed is not None:
            # Naming a folder descriptor makes Python follow the link; the absolute path ignores it.
            os.link(f"{_DESCRIPTORS}/{unnamed}", path, src_dir_fd=unnamed)


def _open_unnamed(folder: Path) -> int | None:
    if sys.platform == "linux" and _DESCRIPTORS.is_dir():
        with suppress(OSError):  # not every file system has them
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666)
    return None


def is_same_file(first: str | Path, second: str | Path | None) -> bool:
    try:
        return second is not None and Path(first).samefile(second)
    except OSError:
        return False


def refuse_overwriting(output: Path, inputs: Iterable[str | Path | None]) -> None:
    if any(is_same_file(output, source) for source in inputs):
        raise Refusal("output_is_input", file=output.name)


def write_bytes(path: Path, content: bytes, endings: tuple[str, ...]) -> None:
    if path.suffix.lower() not in endings:
        raise Refusal("wrong_ending", file=path.name, endings=endings)
    with replacing(path) as stream:
        stream.write(content)
