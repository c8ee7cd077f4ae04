"""Lists the files of a folder or an archive, and unpacks within the limit."""

import tarfile
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from nbgui.core.contract.messages import Refusal
from nbgui.core.data import limits
from nbgui.core.io.readers.member_names import decode_names, zip_names
from nbgui.core.io.readers.source_file import SourceFile, refusing_damage
from nbgui.core.runtime.progress import Progress

_HAS_PASSWORD = 0x1


@dataclass(frozen=True)
class Member:
    path: PurePosixPath
    """Within the folder or archive."""
    size: int
    read: Callable[..., bytes]
    """Takes the most bytes to read, if not all."""

    def as_file(self) -> SourceFile:
        content = self.read()
        return SourceFile(content, str(self.path), len(content))


def folder_members(folder: Path, progress: Progress) -> list[Member]:
    members = []
    for path in folder.rglob("*"):
        progress.check()
        if path.is_file():
            read = _reader(partial(path.open, "rb"))
            members.append(Member(_shown(path.relative_to(folder).as_posix()), path.stat().st_size, read))
    return _visible(members)


def zip_members(archive: zipfile.ZipFile, name: str) -> list[Member]:
    entries = archive.infolist()
    if any(entry.flag_bits & _HAS_PASSWORD for entry in entries):
        raise Refusal("workbook_has_password", file=name)
    members = [
        Member(_shown(path), entry.file_size, _reader(partial(archive.open, entry)))
        for entry, path in zip(entries, zip_names(entries), strict=True)
        if not path.endswith("/")
    ]
    return _archived(members, name)


def tar_members(archive: tarfile.TarFile, name: str) -> list[Member]:
    entries = [entry for entry in archive.getmembers() if entry.isfile()]
    paths = decode_names([entry.name.encode(archive.encoding, archive.errors) for entry in entries])
    members = [
        Member(_shown(path), entry.size, _reader(partial(archive.extractfile, entry)))
        for entry, path in zip(entries, paths, strict=True)
    ]
    return _archived(members, name)


def guarded(members: list[Member], archive: SourceFile, format_name: str) -> list[Member]:
    """Make a member that cannot be unpacked refuse its archive as damaged."""

    def read(member: Member, size: int = -1) -> bytes:
        with refusing_damage(archive, format_name):
            return member.read(size)

    return [replace(member, read=partial(read, member)) for member in members]


def unpack(stream: IO[bytes], name: str, progress: Progress) -> bytes:
    """Read a compressed stream whose unpacked size is not known beforehand."""
    blocks, size = [], 0
    while block := stream.read(limits.BLOCK_BYTES):
        progress.check()
        size += len(block)
        _refuse_past_the_limit(size, name)
        blocks.append(block)
    return b"".join(blocks)


def _reader(open_stream: Callable[[], Any]) -> Callable[..., bytes]:
    def read(size: int = -1) -> bytes:
        with open_stream() as stream:
            return bytes(stream.read(size))

    return read


def _archived(members: list[Member], name: str) -> list[Member]:
    """Return the visible members, without the folder that all of them are in."""
    _refuse_past_the_limit(sum(member.size for member in members), name)
    members = _visible(members)
    while len({member.path.parts[0] for member in members}) == 1 and all(len(one.path.parts) > 1 for one in members):
        members = [replace(member, path=PurePosixPath(*member.path.parts[1:])) for member in members]
    return members


def _refuse_past_the_limit(size: int, name: str) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise Refusal("archive_too_large", file=name, megabytes=limits.MAX_UNPACKED_BYTES >> 20)


def _visible(members: Iterable[Member]) -> list[Member]:
    """Drop the files that systems leave behind, and sort the rest, with 2.txt before 10.txt."""
    hidden = (".", "__MACOSX", "~$")
    kept = (one for one in members if one.path.parts and not any(part.startswith(hidden) for part in one.path.parts))
    return sorted(kept, key=lambda member: (member.path.parts[:-1], len(member.path.name), member.path.name))


def _shown(path: str) -> PurePosixPath:
    return PurePosixPath(path.encode(errors="replace").decode().lstrip("/"))
