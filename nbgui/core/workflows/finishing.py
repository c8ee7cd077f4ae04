"""Has a model answer the rows of the table that it was trained on, which may have been edited since."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from msgspec.structs import replace as replace_fields

from nbgui.core.data.cases import Cases
from nbgui.core.data.cells.patching import blank_cells, patch_cells
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import Column, ColumnReading, Table
from nbgui.core.data.tag_lists import tag_classes
from nbgui.core.data.tagging import class_cells
from nbgui.core.data.values import Categories
from nbgui.core.model.final_classes import ClassNames, FinalClasses
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress


@dataclass(frozen=True)
class NameChanges:
    """What has been renamed since a model was trained: the new names, by the model's."""

    columns: Mapping[str, str] = field(default_factory=dict)
    classes: ClassNames = field(default_factory=dict)


NO_CHANGES = NameChanges()


def final_classes(model: Model, dataset: Dataset, progress: Progress, names: NameChanges = NO_CHANGES) -> FinalClasses:
    """Give every held row of the data its final class."""
    answers = model.classify(Cases(as_the_model_reads(dataset.table, model, names)), progress)
    return FinalClasses.of(None if dataset.schema.target is None else class_cells(dataset), answers, names.classes)


def given_classes(column: Column, model: Model) -> Categories:
    """Read a class column as the model answers: as classes, as lists of tags, or as one tag's yes and no."""
    tag = None if model.tags else model.classifier.settings.tag
    if tag is not None:
        return column.read_as(replace_fields(column.reading, tag=tag, spellings=tag_classes(tag))).categories
    column = column.read_as(_without_tag(column.reading))
    return column.tag_lists.plain if model.tags else column.categories


def with_classes_given(rows: Dataset, model: Model, given: Mapping[int, str]) -> Dataset:
    """Put a person's answers, by position, in the class column of rows that were opened for the model."""
    target = _without_tag(next(column for column in model.schema.columns if column.name == model.schema.target))

    def answered(table: Table) -> Table:
        own = table.columns.get(target.name) or Column(target, blank_cells(len(table)))
        column = Column(target, patch_cells(own.store, table.positions, given), own.heading)
        return replace(table, columns=table.columns | {target.name: column})

    def stream(progress: Progress) -> Iterator[tuple[Table, Progress]]:
        return ((answered(table), part) for table, part in rows.batches(progress))

    table = answered(rows.table)
    readings = tuple(column.reading for column in table.columns.values())
    schema = replace_fields(rows.schema, columns=readings, target=target.name)
    return replace(rows, schema=schema, table=table, stream=rows.stream and stream)


def _without_tag(reading: ColumnReading) -> ColumnReading:
    """Read a class column as lists again, where it was opened as the picked tag's yes or no."""
    return reading if reading.tag is None else replace_fields(reading, tag=None, spellings=())


def as_the_model_reads(table: Table, model: Model, names: NameChanges) -> Table:
    """Give the columns the model's names, and its predictors the readings that it was trained with."""
    old_names = {new: old for old, new in names.columns.items()}
    readings = {reading.name: reading for reading in model.schema.columns if reading.name in model.columns}
    columns = {}
    for present, column in table.columns.items():
        if present in old_names or present not in names.columns:  # else another column has taken an old name
            name = old_names.get(present, present)
            columns[name] = column.read_as(readings.get(name, column.reading))
    return replace(table, columns=columns)
