"""Makes sources of the table from rows that were opened for its model."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import StringIO

from msgspec.structs import replace

from nbgui.core.contract.choices import ReadOptions, Source, TableSource
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import Table
from nbgui.core.io.combining.parts import copied_part
from nbgui.core.io.combining.table import read_table
from nbgui.core.io.layout import names
from nbgui.core.io.layout.raw import RawTable, TablePart
from nbgui.core.io.open import SourceDataset
from nbgui.core.io.open_for_model import read_cells_for_model
from nbgui.core.model.model import Model
from nbgui.core.project.editing.places import file_with_same_rows, key_of, stacked_parts
from nbgui.core.project.editing.source_list import entry_for
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.corrected_export import CORRECTION_CODES, open_to_add
from nbgui.core.workflows.finishing import NameChanges

_WRITTEN = ReadOptions(encoding="utf-8", separator=",", header_row=1, quotes=True, keep_all_rows=True, transposed=False)


@dataclass(frozen=True)
class Addition:
    """What a labelled file brings to the table: new rows, or classes for rows that it has."""

    rows: Dataset
    sources: Sequence[TableSource]
    labels: Mapping[int, str]
    notices: Sequence[Notice]


def addition_of(
    source: Source, reading: ReadOptions, dataset: SourceDataset, model: Model, changes: NameChanges, progress: Progress
) -> Addition:
    """Read a labelled file, which may be an export of the table's own rows that a person has corrected."""
    cells = read_cells_for_model(source, model.schema, reading, progress.part(0, 0.4), needed=model.columns)
    rows = open_to_add(model, source, reading, progress.part(0.4, 0.6), cells)
    notices = [notice for notice in rows.notices if notice.code in CORRECTION_CODES]
    compared = [name for name in rows.table.columns if name != model.schema.target]
    place = file_with_same_rows(dataset, rows, compared, changes)
    if place is None:
        parts = cells.parts if _has_every_column(rows, cells) else ()  # an export's added columns stay out
        return Addition(rows, sources_for(rows, parts, dataset, model, changes, progress.part(0.6, 1)), {}, notices)
    theirs = rows.table[model.schema.target or ""].cleaned.to_pylist()
    ours = dataset.table[dataset.schema.target or ""].cleaned[place.start : place.stop].to_pylist()
    pairs = enumerate(zip(theirs, ours, strict=True), place.start)
    labels = {position: new for position, (new, old) in pairs if new and (changes.classes.get(new) or new) != old}
    if not labels:
        raise Refusal("classes_already_given")
    return Addition(rows, (), labels, notices)


def sources_for(
    rows: Dataset,
    parts: Sequence[TablePart],
    dataset: SourceDataset,
    model: Model,
    changes: NameChanges,
    progress: Progress,
) -> list[TableSource]:
    """Say how to stack the rows: as the `parts` that they were read from, or else as a copy of their cells.

    A copy is needed where the table would not find the model's columns by their headings, and where the table has
    an earlier version of the file, and where no one file would give the same cells again.
    """
    known, source_names = set(map(key_of, stacked_parts(dataset.raw))), dataset.inference.edited.source_names
    needed = [*model.schema.inputs_of(model.columns), model.schema.target or ""]
    present = {name: changes.columns.get(name, name) for name in rows.table.columns}
    headings = {name: source_names.get(present[name], present[name]) for name in rows.table.columns}
    wanted = [headings[name] for name in needed if name in headings]
    stacked_names = list(dict.fromkeys(name for part in stacked_parts(dataset.raw) for name in part.raw.names))

    def stacks(part: TablePart) -> bool:
        is_new = part.entry.join is None and key_of(part) not in known
        return (
            is_new
            and (rows.is_sample or not part.raw.declared.is_documents)
            and len(names.matched(wanted, part.raw.names)) == len(wanted)
            and bool(names.matched(stacked_names, part.raw.names))
            and _reads_alike(part, progress.quiet())
        )

    if parts and all(map(stacks, parts)):
        sources = [replace(entry_for(part.source, dataset.source), reading=part.entry.reading) for part in parts]
    elif rows.is_sample:
        raise Refusal("too_large_to_copy")
    else:
        computed = {column.name for column in model.schema.columns if column.derivation or column.names_the_file}
        copied = {name: heading for name, heading in headings.items() if name not in computed or name == needed[-1]}
        # Files must share a heading to be stacked, and the model may read only columns that the user added.
        blank_columns = [] if names.matched(stacked_names, copied.values()) else stacked_names[:1]
        sources = [_copy_of(rows.table, copied, blank_columns)]
    files_are_classes = dataset.schema.file_column is not None and dataset.schema.round_column is None
    return [replace(source, has_own_classes=files_are_classes) for source in sources]


def _has_every_column(rows: Dataset, cells: RawTable) -> bool:
    kept = {id(column.store) for column in rows.table.columns.values()}
    return all(id(column) in kept for column in cells.columns)


def _reads_alike(part: TablePart, progress: Progress) -> bool:
    """Whether the file, as it is now and read without the model's help, gives the same cells."""
    try:
        raw = read_table(part.source, part.entry.reading, progress)
    except Refusal:
        return False
    return len(raw.parts) == 1 and copied_part(part, raw.parts) is not None


def _copy_of(table: Table, headings: Mapping[str, str], blank_columns: Sequence[str]) -> TableSource:
    text = StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    columns = [table[name].cells.to_pylist() for name in headings]
    columns += [[""] * len(table) for _name in blank_columns]
    writer.writerow([*headings.values(), *blank_columns])
    writer.writerows(zip(*columns, strict=True))
    return TableSource(Source(text=text.getvalue()), _WRITTEN)
