"""Tries a join without applying it."""

from dataclasses import dataclass, replace

from nbgui.core.contract.choices import ReadOptions, Source, TableSource
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.io.combining.joining import RowMatch, match_rows
from nbgui.core.io.combining.parts import PartReader, copied_part
from nbgui.core.io.layout.raw import RawTable, TablePart
from nbgui.core.runtime.parallel import abandonable
from nbgui.core.runtime.progress import Progress


@dataclass(frozen=True)
class JoinPreview:
    ours: RawTable
    part: TablePart | None
    """None if the file cannot be read."""
    match: RowMatch | None = None
    problem: Notice | None = None
    """Why there is no match."""


@abandonable
def preview_join(
    ours: RawTable, opened: Source, entry: TableSource, progress: Progress, read: TablePart | None = None
) -> JoinPreview:
    """Read `entry` and match its rows to the table's. `read` is the same file from an earlier try with other IDs."""
    part = None
    try:
        if read is None:
            part = PartReader(opened, ReadOptions()).read_beside(ours.parts, entry, progress.part(0, 0.6))
        else:
            part = replace(read, entry=entry)
        if copied_part(part, ours.parts):
            raise Refusal("added_twice", file=part.name)
        return JoinPreview(ours, part, match_rows(ours, part, progress.part(0.6, 1)))
    except Refusal as refusal:
        return JoinPreview(ours, part, problem=refusal.notice.without_fixes())
