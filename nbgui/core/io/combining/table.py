"""Reads a table from its list of sources: each on its own, then stacked, then joined."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace as replace_field

from msgspec.structs import replace

from nbgui.core.contract.choices import ReadOptions, Source
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.io.combining.messages import about_source, said_once, without_source
from nbgui.core.io.combining.parts import NOTHING_HELD, Held, PartReader, copied_part
from nbgui.core.io.layout.raw import RawTable, TablePart
from nbgui.core.io.layout.row_source import Expectation
from nbgui.core.runtime.progress import Progress

_ABOUT_OTHER_SHEETS = ("sheet_guessed", "member_guessed")


def read_table(
    source: Source,
    reading: ReadOptions,
    progress: Progress,
    expected: Expectation | None = None,
    held: Held = NOTHING_HELD,
    on_first_rows: Callable[[RawTable], None] | None = None,
) -> RawTable:
    """Read what was opened, or else the sources that `reading` lists. Raises `Refusal`."""
    share = 0.8 if reading.sources else 1
    reader = PartReader(source, reading, expected, held, on_first_rows)
    reader.read_all(progress.part(0, share))
    raw = combine(reader.parts, reading, progress.part(share, 1), expected, reader.streamed_bytes)
    return replace_field(raw, notices=(*reader.notices, *raw.notices))


def combine(
    parts: Sequence[TablePart],
    reading: ReadOptions,
    progress: Progress,
    expected: Expectation | None = None,
    streamed_bytes: int = 0,
) -> RawTable:
    """Make one table of parts that have been read. It keeps them, with the IDs that were guessed for each join."""
    parts = sorted(parts, key=lambda part: part.entry.join is not None)
    stacked = [part for part in parts if part.entry.join is None]
    for index, part in enumerate(parts):
        if original := copied_part(part, parts[:index]):
            with _offering_removal(reading, parts, index):
                code = "added_twice" if part.name == original.name else "same_as_other_source"
                raise Refusal(code, file=part.name, original=original.name)
    raw = replace_field(stacked[0].raw, notices=())
    if len(stacked) > 1:
        from nbgui.core.io.combining.stacking import stack

        raw = stack(stacked, reading, expected, streamed_bytes)
    notices = list(raw.notices)
    for index, subprogress in progress.shared(range(len(stacked), len(parts))):
        from nbgui.core.io.combining.joining import join_columns, match_notices, match_rows

        part = parts[index]
        with _offering_removal(reading, parts, index):
            match = match_rows(raw, part, subprogress)
            raw = join_columns(raw, match)
        parts[index] = replace_field(part, entry=replace(part.entry, join=match.join))
        notices += match_notices(match, part.name)
    return replace_field(raw, notices=(*notices, *said_once(list(_own_notices(parts, reading)))), parts=tuple(parts))


def _own_notices(parts: Sequence[TablePart], reading: ReadOptions) -> Iterator[Notice]:
    listed = [part.entry for part in parts] if len(parts) > 1 else [parts[0].origin]
    for index, part in enumerate(parts):
        for notice in part.raw.notices:
            if len(parts) == 1 or notice.code not in _ABOUT_OTHER_SHEETS:
                yield about_source(notice, part.name, reading, listed, index)


@contextmanager
def _offering_removal(reading: ReadOptions, parts: Sequence[TablePart], index: int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        fix = without_source(reading, [part.entry for part in parts], index)
        refusal.notice = replace_field(refusal.notice, fixes=(fix,))
        raise
