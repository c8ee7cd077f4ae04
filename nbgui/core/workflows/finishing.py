"""Has a model answer the rows of the table that it was trained on, which may have been edited since."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from nbgui.core.data.cases import Cases
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import Table
from nbgui.core.data.tagging import class_cells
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
