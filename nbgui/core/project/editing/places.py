"""Finds a file's rows in the open table, and takes them out for a model to answer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from msgspec.structs import replace as replace_fields

from nbgui.core.contract.choices import DataChoices, Source
from nbgui.core.data.dataset import Dataset, Schema
from nbgui.core.data.table import Column, Table
from nbgui.core.data.tagging import notes_of
from nbgui.core.io.layout import names
from nbgui.core.io.layout.raw import RawTable, TablePart
from nbgui.core.io.open import SourceDataset
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.finishing import NameChanges, as_the_model_reads

FileKey = tuple[Source, str | None]
"""A stacked file, and its sheet."""


@dataclass(frozen=True, eq=False)
class Place:
    """Where some rows are in the open table."""

    raw: RawTable
    """It holds for as long as these are the table's cells."""
    start: int
    stop: int | None
    """None for the whole table, with its added rows."""
    parts: tuple[TablePart, ...]

    @property
    def files(self) -> tuple[FileKey, ...]:
        return () if self.stop is None else tuple(map(key_of, self.parts))


def key_of(part: TablePart) -> FileKey:
    return part.source, part.raw.layout.sheet


def stacked_parts(raw: RawTable) -> list[TablePart]:
    return [part for part in raw.parts if part.entry.join is None]


def place_of(dataset: SourceDataset, files: Sequence[FileKey]) -> Place | None:
    """Find files that follow each other in the table. No files at all stand for the whole table."""
    parts = stacked_parts(dataset.raw)
    if not files:
        return Place(dataset.raw, 0, None, tuple(parts))
    start = 0
    for index, part in enumerate(parts):
        found = parts[index : index + len(files)]
        if list(map(key_of, found)) == list(files):
            return Place(dataset.raw, start, start + sum(one.raw.row_count for one in found), tuple(found))
        start += part.raw.row_count
    return None


def last_answered_file(dataset: SourceDataset) -> tuple[FileKey, ...] | None:
    """Name the last file in which a person has checked answers, if there is one."""
    checked = notes_of(dataset).model_said
    if not checked:
        return None
    parts = stacked_parts(dataset.raw)
    ends = np.cumsum([part.raw.row_count for part in parts])
    index = int(np.searchsorted(ends, max(checked), "right"))
    return (key_of(parts[index]),) if len(parts) > 1 and index < len(parts) else ()


def file_with_same_rows(
    dataset: SourceDataset, rows: Dataset, columns: Sequence[str], changes: NameChanges
) -> Place | None:
    """Find the table, or the file of it, that has the same cells as these rows in those columns, in the same order."""
    compared = [name for name in columns if name in rows.table.columns]
    ours = _source_cells(dataset)
    theirs = {changes.columns.get(name, name): rows.table[name].cells.cast(pa.string()) for name in compared}
    if dataset.is_sample or rows.is_sample or not theirs or not theirs.keys() <= ours.keys():
        return None
    files = [[key_of(part)] for part in stacked_parts(dataset.raw)]
    for place in (place_of(dataset, keys) for keys in ([], *files)):
        assert place is not None
        span = slice(place.start, place.stop)
        if len(dataset.table.positions[span]) != len(rows.table):
            continue
        if all(_holds(dataset.table[name].cells[span], ours[name][span], cells) for name, cells in theirs.items()):
            return place
        if len(place.parts) == 1 and _file_holds(dataset, place.parts[0], theirs):
            return place
    return None


def _source_cells(dataset: SourceDataset) -> dict[str, pa.ChunkedArray]:
    unedited = dict(zip(dataset.choices.column_names(dataset.raw.names), dataset.raw.columns, strict=False))
    columns = dataset.table.columns
    return {name: unedited[name].strings if name in unedited else column.cells for name, column in columns.items()}


def _holds(edited: pa.ChunkedArray, unedited: pa.ChunkedArray, cells: pa.ChunkedArray) -> bool:
    return any(version.cast(pa.string()).equals(cells) for version in (edited, unedited))


def _file_holds(dataset: SourceDataset, part: TablePart, theirs: Mapping[str, pa.ChunkedArray]) -> bool:
    """Compare with a file's own cells, as stacking may have rewritten its decimal marks and dates."""
    own = dict(zip(part.raw.names, part.raw.columns, strict=True))
    named = _names_in(dataset, part.raw)
    return all(
        name in named and own[named[name]].strings.cast(pa.string()).equals(cells) for name, cells in theirs.items()
    )


def rows_in(
    dataset: SourceDataset, place: Place, model: Model, changes: NameChanges, *, with_class: bool = False
) -> Dataset:
    """Take the rows of a place as a file to classify: numbered from 0, in the file's columns and the model's names.

    `with_class` adds the class column even if the file has none.
    """
    headings = _own_headings(dataset, place)
    if with_class and (target := dataset.schema.target) is not None:
        headings.setdefault(target, target)

    def cut(table: Table) -> Table:
        if place.stop is not None:
            table = table.take(slice(*np.searchsorted(table.positions, [place.start, place.stop]).tolist()))
        columns = {name: _headed(table[name], heading) for name, heading in headings.items()}
        own = replace(table, columns=columns, positions=table.positions - place.start)
        return as_the_model_reads(own, model, changes)

    def stream(progress: Progress) -> Iterator[tuple[Table, Progress]]:
        return ((cut(table), part) for table, part in dataset.batches(progress))

    table, schema = cut(dataset.included), model.schema
    roles = (name if name in table.columns else None for name in (schema.target, schema.weight, schema.group))
    readings = tuple(replace_fields(column.reading, name=name) for name, column in table.columns.items())
    first = place.parts[0] if place.stop is not None else None
    return Dataset(
        dataset.source if first is None else first.source,
        DataChoices(dataset.choices.reading if first is None else first.entry.reading),
        dataset.layout,
        (),
        Schema(readings, *roles),
        table,
        is_sample=dataset.is_sample,
        row_count=(dataset.row_count if place.stop is None else place.stop) - place.start,
        notices=(),
        stream=stream if dataset.is_sample else None,
    )


def _headed(column: Column, heading: str) -> Column:
    return column if heading == column.heading else Column(column.reading, column.store, heading)


def _own_headings(dataset: SourceDataset, place: Place) -> dict[str, str]:
    """List the columns of a place: those of its files as they head them, and then the joined and added ones."""
    table = dataset.table
    if place.stop is None or len(place.parts) > 1:
        return {name: column.heading for name, column in table.columns.items()}
    raw, present = place.parts[0].raw, _present_names(dataset)
    typed = dict(zip(raw.names, raw.headings, strict=True))
    own = {name: typed[theirs] or theirs for name, theirs in _names_in(dataset, raw).items()}
    elsewhere = {present[name] for name in dataset.raw.declared.in_some_files if name in present}
    elsewhere |= {name for name in (dataset.schema.file_column, dataset.schema.target) if name}
    return own | {name: table[name].heading for name in table.columns if name not in own and name not in elsewhere}


def _names_in(dataset: SourceDataset, file: RawTable) -> dict[str, str]:
    """Give a stacked file's name for each of the table's columns that it has."""
    paired, present = dict(dataset.choices.reading.paired_columns), _present_names(dataset)
    wanted = {paired.get(name, name): name for name in file.names}
    found = names.matched(wanted, present)
    return {present[found[name]]: theirs for name, theirs in wanted.items() if name in found}


def _present_names(dataset: SourceDataset) -> dict[str, str]:
    """Give the name that each column of the sources has now."""
    return dict(zip(dataset.raw.names, dataset.choices.column_names(dataset.raw.names), strict=False))
