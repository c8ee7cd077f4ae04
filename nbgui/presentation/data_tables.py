"""A dataset and its columns as tables."""

from pathlib import Path

import pyarrow as pa

from nbgui.core.atomic import refuse_overwriting
from nbgui.core.choices import ENCODINGS, Kind, Source
from nbgui.core.dataset import Dataset, Schema
from nbgui.core.export import Sheet, export
from nbgui.core.progress import Progress
from nbgui.core.table import ColumnReading
from nbgui.presentation import formats, names
from nbgui.presentation.grid import Grid, figures, texts
from nbgui.presentation.language import _, ngettext


def source_name(source: Source) -> str:
    return _("Pasted cells") if source.path is None else Path(source.path).name


def data_summary(dataset: Dataset) -> str:
    rows, columns, layout = dataset.row_count, len(dataset.table.columns), dataset.layout
    size = ngettext("{count:,} row", "{count:,} rows", rows).format(count=rows)
    if dataset.is_sample:
        size = _("about {rows:,} rows, of which {shown:,} are shown").format(rows=rows, shown=len(dataset.table))
    width = ngettext("{count:,} column", "{count:,} columns", columns).format(count=columns)
    return " · ".join(filter(None, (size, width, layout.sheet, ENCODINGS.get(layout.encoding or "", layout.encoding))))


def role_name(column: ColumnReading, schema: Schema) -> str:
    if column.name == schema.target:
        return _("To predict")
    if column.name == schema.weight:
        return _("Row weight")
    return _("Used") if column.used else _("Left out")


def columns_grid(dataset: Dataset) -> Grid:
    columns = list(dataset.table.columns.values())
    return Grid(
        _("Columns"),
        [
            texts(_("Column"), list(dataset.table.columns)),
            texts(_("Kind"), [_(names.KINDS[column.reading.kind]) for column in columns]),
            texts(_("Role"), [role_name(column.reading, dataset.schema) for column in columns]),
            figures(_("Blank"), [column.missing for column in columns], formats.count),
        ],
    )


def export_cleaned(dataset: Dataset, path: Path, progress: Progress) -> None:
    """The table as it was understood: corrections applied, and without the excluded rows."""
    refuse_overwriting(path, [dataset.source.path, dataset.choices.reading.class_file])
    batches = (
        (pa.table({name: column.cleaned for name, column in table.columns.items()}), stretch)
        for table, stretch in dataset.batches(progress)
    )
    numeric = frozenset(column.name for column in dataset.schema.columns if column.kind is Kind.NUMBER)
    export(path, Sheet("data", batches, numeric))
