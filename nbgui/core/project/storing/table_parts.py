"""Reads a project's sources, and keeps track of which version of each its cells came from."""

from collections.abc import Sequence
from dataclasses import replace as replace_field
from pathlib import Path

from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices, ReadOptions, Source, TableSource
from nbgui.core.contract.messages import Refusal
from nbgui.core.io.layout.raw import RawTable, TablePart
from nbgui.core.project.document.fingerprints import fingerprint_of, fingerprint_of_bytes
from nbgui.core.project.document.project import SourceRecord, StackedRows
from nbgui.core.runtime.progress import Progress


def record_reading(
    source: Source,
    fingerprint: str,
    raw: RawTable,
    choices: DataChoices,
    progress: Progress,
    *,
    is_current: bool = True,
) -> tuple[SourceRecord, RawTable, DataChoices]:
    """Describe a table that was just read. Its parts and its list of sources get their files' fingerprints.

    A list then names each file and sheet, and the IDs of each join, so that none of these is guessed again.
    `is_current` says that the opened `source` has this `fingerprint` now.
    """
    fingerprints = {source: fingerprint} if is_current else {}
    parts, reading = [], choices.reading
    for part in raw.parts:
        if not part.entry.fingerprint:
            if part.source not in fingerprints:
                fingerprints[part.source] = fingerprint_of(part.source, progress)
            entry = replace(part.entry, fingerprint=fingerprints[part.source])
            part = replace_field(part, entry=entry)
        parts.append(part)
    listed = ""
    if reading.sources:
        reading = replace(reading, sources=_as_read(reading.sources, parts))
        parts = [replace_field(part, origin=part.entry) for part in parts]
    # Release 2.0 read one sheet of those that are now stacked, so its models are of another table.
    if reading.sources or raw.declared.file_column not in (None, raw.declared.target):
        listed = fingerprint_of_bytes(" ".join(part.entry.fingerprint for part in parts).encode())
    stacked = tuple(_stacked_rows(part) for part in parts if part.entry.join is None)
    record = SourceRecord(source, fingerprint, raw.names, raw.row_count, listed, stacked)
    return record, replace_field(raw, parts=tuple(parts)), replace(choices, reading=reading)


def refuse_other_versions(asked: ReadOptions, raw: RawTable) -> None:
    """Refuse a table in which a listed file is no longer what the edits were made on."""
    for entry in asked.sources:
        for part in raw.parts:
            is_same_file = bool(entry.fingerprint) and part.entry.source == entry.source
            if is_same_file and part.entry.fingerprint != entry.fingerprint:
                raise Refusal("source_changed", file=part.name)


def parts_without_files(parts: Sequence[TablePart], opened: Source) -> list[TablePart]:
    """Keep the parts that cannot be read again, since what gave them is not on this computer."""
    return [part for part in parts if (path := part.origin.located(opened).path) and not Path(path).exists()]


def unchanged_rows(old: SourceRecord, new: SourceRecord) -> list[tuple[range, int]]:
    """List the rows of each stacked file that both tables have unchanged, with how far they have moved."""
    starts = _starts(new)
    if not old.stacked:  # format 1 knew one source only
        same = [
            start
            for rows, start in starts.items()
            if (rows.fingerprint, rows.count) == (old.fingerprint, old.row_count)
        ]
        return [(range(old.row_count), same[0])] if len(same) == 1 and len(starts) > 1 else []
    return [
        (range(start, start + rows.count), starts[rows] - start)
        for rows, start in _starts(old).items()
        if rows in starts and rows.fingerprint
    ]


def with_sources_merged(stored: ReadOptions, asked: ReadOptions) -> ReadOptions:
    """Lay the reading that the user asks for on opening over that of their earlier work, whose sources all stay."""
    if not stored.sources:
        return asked
    sources = list(stored.sources)
    for entry in asked.listed:
        same = [place for place, one in enumerate(sources) if one.source == entry.source]
        if not same:
            sources.append(entry)
        elif entry.reading != ReadOptions():
            sources[same[0]] = replace(sources[same[0]], reading=entry.reading)
    return stored.with_sources(sources)


def _starts(record: SourceRecord) -> dict[StackedRows, int]:
    starts, start = {}, 0
    for rows in record.stacked:
        starts[rows] = start
        start += rows.count
    return starts


def _stacked_rows(part: TablePart) -> StackedRows:
    layout = part.raw.layout
    return StackedRows(part.entry.fingerprint, layout.sheet, bool(part.entry.reading.transposed), part.raw.row_count)


def _as_read(sources: Sequence[TableSource], parts: Sequence[TablePart]) -> tuple[TableSource, ...]:
    """List the parts' own entries, the stacked ones first. A source that was not found stays as it is."""
    entries = []
    for listed in sources:
        entries += [part.entry for part in parts if part.origin == listed] or [listed]
    return tuple(sorted(entries, key=lambda entry: entry.join is not None))
