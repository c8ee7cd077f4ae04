"""Lists the rows behind a line or a bar of the summary by class."""

import numpy as np
import pyarrow as pa

from nbgui.core.data.cells.strings import is_among, strings_of
from nbgui.core.data.table import Table
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.runtime.progress import Progress
from nbgui.core.summary.answered_rows import AnsweredPiece, AnsweredRows
from nbgui.core.summary.class_summary import ClassSummary
from nbgui.presentation import formats
from nbgui.presentation.classify.class_summary import class_name, part_name, typical_words
from nbgui.presentation.explore.scopes import sample_note
from nbgui.presentation.grid import Field, Grid
from nbgui.presentation.language import _, ngettext
from nbgui.presentation.predictions import cell_fields, row_numbers


def class_rows_grid(
    answered: AnsweredRows, summary: ClassSummary, place: int, part: int | None, model_only: bool, progress: Progress
) -> Grid:
    """List the rows of the class at `place`, in one part or in all, and say who gave each its class."""
    held = answered.held(progress, model_only=model_only)
    rows = _rows_of(held, summary, place)
    named = [formats.shortened(class_name(summary, place))]
    if part is not None:
        rows = rows[_is_in_part(held.table, summary, part)[rows]]
        named.append(formats.shortened(part_name(summary.parts[part])))
    named.append(ngettext("{count:,} row", "{count:,} rows", len(rows)).format(count=len(rows)))
    sources = strings_of([_("the model"), _("a person")])
    schema = answered.dataset.schema
    hidden = [] if model_only else [schema.target]
    others = {name: column for name, column in held.table.columns.items() if name not in hidden}
    fields = [
        row_numbers(held.table.positions),
        *([Field(_("All tags"), held.final.cells)] if summary.counts.has_tags else []),
        Field(_("Given by"), pa.DictionaryArray.from_arrays(held.final.by_person.astype(np.int8), sources)),
        *cell_fields(Table(others, held.table.positions)),
    ]
    title = " · ".join(filter(None, [*named, typical_words(summary, place)]))
    return Grid(title, fields, rows, note=sample_note(answered.dataset))


def _rows_of(held: AnsweredPiece, summary: ClassSummary, place: int) -> Ints:
    if place == len(summary.classes):
        return held.members.rows_of(-1)
    present, name = held.members.classes.to_pylist(), summary.classes[place]
    return held.members.rows_of(present.index(name)) if name in present else np.zeros(0, np.intp)


def _is_in_part(table: Table, summary: ClassSummary, part: int) -> Flags:
    assert summary.counts.breakdown is not None
    parts, label = summary.counts.breakdown.parts_of(table), summary.parts[part].label
    if label is None:
        is_wanted = ~is_among(parts.labels, tuple(one.label for one in summary.parts if one.label))
    else:
        is_wanted = is_among(parts.labels, (label,))
    return np.asarray(np.append(is_wanted, label == "")[parts.codes])
