"""A table's sources, and how a join would match its rows."""

from collections.abc import Sequence

from nbgui.core.contract.choices import Source, TableSource
from nbgui.core.contract.messages import Notice
from nbgui.core.data.dataset import Schema
from nbgui.core.io.combining.joining import RowMatch, Unmatched
from nbgui.core.io.layout.raw import TablePart
from nbgui.presentation import formats
from nbgui.presentation.grid import Field, Grid, figures, texts
from nbgui.presentation.language import _
from nbgui.presentation.wording import listed, sentence


def sources_grid(sources: Sequence[TableSource], parts: Sequence[TablePart], opened: Source) -> Grid:
    row_counts = {part.entry: part.raw.row_count for part in parts}
    return Grid(
        _("Sources"),
        [
            texts(_("File"), [entry.name(opened) or _("Pasted cells") for entry in sources]),
            figures(_("Rows"), [row_counts.get(entry, 0) for entry in sources], formats.count),
            texts(_("Gives"), [_use(entry) if entry in row_counts else _("Not found") for entry in sources]),
        ],
    )


def match_summary(match: RowMatch, file: str) -> str:
    if match.join.ours is None:
        return sentence(Notice("joined_by_position", {"file": file}))
    return _("{matched:,} of the table's {count:,} rows match. They get {columns}.").format(
        matched=match.matched_count, count=len(match.rows), columns=listed(list(match.brought))
    )


def unmatched_grids(match: RowMatch) -> tuple[Grid, Grid]:
    """List the table's rows that have no match, and the other file's."""
    ours, theirs = match.our_unmatched, match.their_unmatched
    return (
        _unmatched_grid(_("Only in the table: {count:,}"), ours, match.join.ours, _("They stay, with blanks.")),
        _unmatched_grid(_("Only in the file: {count:,}"), theirs, match.join.theirs, _("They are not used.")),
    )


def joined_columns_note(schema: Schema, needed: Sequence[str]) -> str:
    """Say which of a model's columns came from other files, or nothing if none did."""
    template = _("This model uses {columns}, joined from another file by “{id}”.")
    joined = schema.joined_among(schema.inputs_of(needed))
    return " ".join(template.format(columns=listed(columns), id=by) for by, columns in joined.items())


def _use(entry: TableSource) -> str:
    if entry.join is None:
        return _("Its rows")
    if entry.join.ours is None:
        return _("A column, by position")
    template = _("The class, by {id}") if entry.join.gives_class else _("Columns, by {id}")
    return template.format(id=entry.join.ours)


def _unmatched_grid(title: str, unmatched: Unmatched, id_name: str | None, note: str) -> Grid:
    fields = [Field(_("Row"), unmatched.positions + 1, formats.count), Field(id_name or "", unmatched.ids)]
    if len(unmatched.positions) < unmatched.count:
        note = _("The first {count:,} are listed.").format(count=len(unmatched.positions))
    return Grid(title.format(count=unmatched.count), fields, note=note if unmatched.count else "")
