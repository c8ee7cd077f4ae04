"""The store's copies of the files that a person has answered in, so that the answers outlast the originals."""

import shutil
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from nbgui.core.contract.choices import OPENED, DataChoices, ReadOptions, Source, TableSource
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data.dataset import Dataset
from nbgui.core.io.combining.file_names import stem_of
from nbgui.core.io.combining.table import read_table
from nbgui.core.io.layout.names import column_names
from nbgui.core.project.document.fingerprints import fingerprint_of, fingerprint_of_bytes
from nbgui.core.project.document.project import Project, SourceRecord
from nbgui.core.project.editing.refresh import carry_over
from nbgui.core.project.editing.row_keys import keys_of, sample_rows
from nbgui.core.runtime.files import replacing
from nbgui.core.runtime.progress import Progress

_FOLDER_NAME_LENGTH = 24  # Windows limits the length of a path


@dataclass(frozen=True)
class KeptFiles:
    """Each copy has its file's name, in a folder that is named after its fingerprint. All work shares them."""

    folder: Path

    def in_place_of(self, added: Sequence[TableSource], rows: Dataset, table: Dataset) -> list[TableSource]:
        """Copy the sources by which `rows` are about to join the table, and return the copies.

        Pasted rows need none. The originals are returned if they are too large to hold, or the store has no room.
        """
        if rows.source.path is None or rows.is_sample:
            return list(added)
        names, copies = [Path(path).name for path in table.paths], {}
        try:
            for source in dict.fromkeys(entry.located(table.source) for entry in added):
                name = Path(source.path).name if source.path else stem_of(Path(rows.source.path).name) + ".csv"
                names.append(_distinct_name(name, names))
                copies[source] = self._write(_content_of(source), names[-1])
        except (OSError, Refusal):
            return list(added)
        return [replace(entry, source=copies[entry.located(table.source)]) for entry in added]

    def keep(self, source: Source, fingerprint: str) -> None:
        """Copy a file that the table goes on reading, unless it no longer has this fingerprint."""
        if source.path is None or not Path(source.path).is_file() or self._copy_of(source, fingerprint):
            return
        try:
            content = _content_of(source)
        except OSError:
            return
        if fingerprint_of_bytes(content) == fingerprint:
            self._write(content, Path(source.path).name)

    def standing_in(
        self, project: Project, opened: Source, progress: Progress
    ) -> tuple[Project, Source, Notice | None]:
        """Put copies in the place of the files that have gone or now hold other data, and say which those are."""
        if project.source is None:
            return project, opened, None
        reading, lost = project.choices.reading, {}
        for entry in reading.listed:
            source = entry.located(opened)
            copy = self._copy_of(source, entry.fingerprint or project.source.fingerprint)
            if copy is not None and copy != source and _has_lost_its_rows(source, copy, entry.reading, progress):
                lost[source] = copy
        if not lost:
            return project, opened, None
        sources = tuple(
            one if one.source == OPENED else replace(one, source=lost.get(one.located(opened), one.source))
            for one in reading.sources
        )
        project = replace(project, choices=replace(project.choices, reading=replace(reading, sources=sources)))
        notice = Notice("kept_copy_used", {"files": tuple(Path(source.path or "").name for source in lost)})
        return project, lost.get(opened, opened), notice

    def holds(self, path: str) -> bool:
        return Path(path).is_relative_to(self.folder)

    def keep_only(self, fingerprints: Collection[str]) -> None:
        for folder in set(self.folder.glob("*")).difference(map(self._folder_for, fingerprints)):
            shutil.rmtree(folder)

    def _folder_for(self, fingerprint: str) -> Path:
        return self.folder / fingerprint[:_FOLDER_NAME_LENGTH]

    def _copy_of(self, source: Source, fingerprint: str) -> Source | None:
        path = self._folder_for(fingerprint) / Path(source.path or "").name
        return Source(str(path)) if fingerprint.isalnum() and path.is_file() else None

    def _write(self, content: bytes, name: str) -> Source:
        path = self._folder_for(fingerprint_of_bytes(content)) / name
        self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):
            if path.read_bytes() == content:  # another window may be reading it
                return Source(str(path))
        with replacing(path) as stream:
            stream.write(content)
        return Source(str(path))


def _content_of(source: Source) -> bytes:
    return (source.text or "").encode(errors="replace") if source.path is None else Path(source.path).read_bytes()


def _distinct_name(name: str, taken: Sequence[str]) -> str:
    """Number a name that an earlier file has, whatever its ending: "export (2).csv"."""
    stem = stem_of(name)
    return column_names([*map(stem_of, taken), stem])[-1] + name.removeprefix(stem)


def _has_lost_its_rows(source: Source, copy: Source, reading: ReadOptions, progress: Progress) -> bool:
    """Tell whether a file has gone, or is now no version of its copy."""
    if not Path(source.path or "").exists():
        return True
    if fingerprint_of(source, progress) in ("", fingerprint_of(copy, progress)):
        return False
    try:
        old, new = (read_table(one, reading, progress) for one in (copy, source))
    except Refusal:
        return True
    keys = keys_of(old, old.positions[sample_rows(old)].tolist(), None)
    record = SourceRecord(copy, "", old.names, old.row_count)
    return not carry_over(DataChoices(), keys, record, new, progress).is_same_data
