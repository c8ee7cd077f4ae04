"""A dataset and its columns as tables."""

from collections.abc import Callable, Container
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from nbgui.core.contract.choices import ENCODINGS, NEW_TABLE, DataChoices
from nbgui.core.data.dataset import Dataset, Schema
from nbgui.core.data.limits import MAX_CLASSES
from nbgui.core.data.positions import rows_at
from nbgui.core.data.table import Column, ColumnReading, Table
from nbgui.core.explore.classes import class_places
from nbgui.core.io.export import Sheet, export
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.grid import Grid, figures, texts
from nbgui.presentation.kind_wording import KIND_NAMES
from nbgui.presentation.language import _, ngettext
from nbgui.presentation.predictions import cell_fields, row_numbers


def data_summary(dataset: Dataset) -> str:
    rows, columns, layout = dataset.row_count, len(dataset.table.columns), dataset.layout
    size = ngettext("{count:,} row", "{count:,} rows", rows).format(count=rows)
    if dataset.is_sample:
        size = _("about {rows:,} rows, of which {shown:,} are shown").format(rows=rows, shown=len(dataset.table))
    width = ngettext("{count:,} column", "{count:,} columns", columns).format(count=columns)
    if dataset.schema.file_column is not None:  # each has its own sheet and encoding
        return f"{size} · {width}"
    return " · ".join(filter(None, (size, width, layout.sheet, ENCODINGS.get(layout.encoding or "", layout.encoding))))


def role_name(column: ColumnReading, schema: Schema) -> str:
    if column.name == schema.target:
        return _("To predict")
    if column.name == schema.weight:
        return _("Row weight")
    if column.name == schema.group:
        return _("Group")
    return _("Used") if column.used else _("Left out")


def kind_name(column: ColumnReading) -> str:
    if column.derivation is not None and column.type.is_quantity:
        return _("Calculated")
    if column.ticks:
        return _("Yes or no")
    return _("Options") if column.option_separator else _(KIND_NAMES[column.kind])


def columns_grid(dataset: Dataset) -> Grid:
    columns = list(dataset.table.columns.values())
    return Grid(
        _("Columns"),
        [
            texts(_("Column"), list(dataset.table.columns)),
            texts(_("Kind"), [kind_name(column.reading) for column in columns]),
            texts(_("Role"), [role_name(column.reading, dataset.schema) for column in columns]),
            figures(_("Blank"), [column.missing for column in columns], formats.count),
        ],
    )


def data_grid(dataset: Dataset) -> Grid:
    """The cells as typed. Excluded rows are struck through, and edited cells shaded."""
    table, choices, schema = dataset.table, dataset.choices, dataset.schema
    fields = [row_numbers(table.positions)]
    for field, column in zip(cell_fields(table), table.columns.values(), strict=True):
        reading = column.reading
        is_target, is_plain = reading.name == schema.target, reading.name not in (schema.target, schema.weight)
        caption = kind_name(reading) if is_plain and reading.used else role_name(reading, schema)
        field = replace(field, heading=reading.name, caption=caption, muted=is_plain and not reading.used)
        if reading.renamed_values:
            field = replace(field, values=_named_cells(column))
        if edited := choices.edited_cells.get(reading.name):
            field = replace(field, tint=partial(_edit_tint, table.positions, edited))
        if is_target:
            field = replace(field, swatch=class_swatch(dataset, table))
        fields.append(field)
    advice = _("Click a cell and type, or paste cells. Rows without a class are passed over.")
    struck = frozenset(rows_at(table.positions, choices.excluded_rows).tolist())
    note = advice if dataset.source == NEW_TABLE else ""
    return Grid(_("Data"), fields, struck=struck, note=note)


def edit_summary(choices: DataChoices) -> str:
    counts = {
        _("{count:,} excluded"): len(choices.excluded_rows),
        _("{count:,} edited"): choices.edited_cell_count,
        _("{count:,} added"): choices.added_rows,
    }
    return _(", ").join(text.format(count=count) for text, count in counts.items() if count)


def _named_cells(column: Column) -> pa.ChunkedArray:
    """Show each value by the user's name for it, and a blank as nothing."""
    categories = column.categories
    labels = pa.concat_arrays([pa.array([""]), categories.labels])
    return pa.chunked_array([pa.DictionaryArray.from_arrays((categories.codes + 1).astype(np.int32), labels)])


def _edit_tint(positions: Ints, edited: Container[int], row: int) -> tuple[None, float] | None:
    return (None, 0.5) if int(positions[row]) in edited else None


def class_names_of(dataset: Dataset) -> list[str]:
    if dataset.schema.target is None:
        return []
    return list(dataset.table[dataset.schema.target].categories.labels[:MAX_CLASSES].to_pylist())


def class_swatch(dataset: Dataset, table: Table) -> Callable[[int], int | None]:
    """For the class column of some of the dataset's rows."""
    assert dataset.schema.target is not None
    return partial(_class_at, table[dataset.schema.target].categories.codes, class_places(dataset))


def _class_at(codes: Ints, places: Ints, row: int) -> int | None:
    return int(places[codes[row]]) if codes[row] >= 0 and places[codes[row]] >= 0 else None


def export_cleaned(dataset: Dataset, path: Path, progress: Progress) -> None:
    """The table as it was understood: corrections applied, and without the excluded rows."""
    refuse_overwriting(path, dataset.paths)
    batches = ((_cleaned(table, part.part(0, 0.2)), part.part(0.2, 1)) for table, part in dataset.batches(progress))
    numeric = frozenset(column.name for column in dataset.schema.columns if column.type.is_quantity)
    export(path, Sheet("data", batches, numeric))


def _cleaned(table: Table, progress: Progress) -> pa.Table:
    return pa.table({name: table[name].cleaned for name in progress.each(list(table.columns))})
