"""Tells when two files that were opened together describe the same rows, and so belong side by side."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from nbgui.core.contract.choices import TableSource
from nbgui.core.contract.messages import Refusal
from nbgui.core.io.combining.ids import counts_the_rows
from nbgui.core.io.combining.joining import RowMatch, match_rows
from nbgui.core.io.layout.names import matched
from nbgui.core.io.layout.raw import RawTable, TablePart
from nbgui.core.runtime.progress import Progress


def joined_instead(parts: Sequence[TablePart], progress: Progress) -> list[TableSource] | None:
    """List two stacked files as one joined to the other, if an ID is all that they share. Otherwise None."""
    if len(parts) != 2 or any(part.entry.join or len(part.raw.names) < 2 for part in parts):
        return None
    if len(matched(parts[0].raw.names, parts[1].raw.names)) > 1:
        return None
    wide, narrow = sorted(parts, key=lambda part: -len(part.raw.names))
    for ours, theirs in ((wide, narrow), (narrow, wide)):
        with suppress(Refusal):  # the file whose IDs repeat must be the table
            match = match_rows(ours.raw, theirs, progress.quiet())
            if _are_same_rows(ours.raw, match):
                return [ours.entry, replace(theirs.entry, join=match.join)]
    return None


def _are_same_rows(ours: RawTable, match: RowMatch) -> bool:
    """Whether the column that both have is the ID, and most of the shorter file is in the other."""
    theirs, join = match.theirs, match.join
    if join.ours is None or matched(ours.names, theirs.names) != {join.ours: join.theirs}:
        return False
    ids = ours.columns[ours.names.index(join.ours)], theirs.columns[theirs.names.index(join.theirs or "")]
    if all(map(counts_the_rows, ids)):  # any two files share their row numbers
        return ours.row_count == theirs.row_count
    return 2 * match.matched_count > min(ours.row_count, theirs.row_count)
