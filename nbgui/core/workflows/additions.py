"""Counts typed cases and held answers into a model."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices, ReadOptions, Source
from nbgui.core.contract.edits import HeldAnswer
from nbgui.core.data.dataset import Dataset, Schema
from nbgui.core.data.table import ColumnReading, Table
from nbgui.core.io.open_for_model import table_of_cells
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.train import Trained
from nbgui.core.workflows.typed_case import typed_case
from nbgui.core.workflows.update import add_rows


def add_case(model: Model, cells: Mapping[str, str], label: str, progress: Progress) -> Trained:
    """Count one typed case, with a weight of 1."""
    row = {name: cells.get(name, "") for name in model.schema.inputs_of(model.columns)}
    row[model.schema.target or ""] = label
    return _add(model, typed_case(model.classifier, row, _typed_schema(model)), progress)


def add_answers(model: Model, answers: Sequence[HeldAnswer], progress: Progress) -> Trained:
    """Count the rows that a person has answered, each with a weight of 1."""
    cells = {name: [one.cells.get(name, "") for one in answers] for name in model.schema.inputs_of(model.columns)}
    cells[model.schema.target or ""] = [one.label for one in answers]
    return _add(model, table_of_cells(_typed_schema(model), cells), progress)


def _typed_schema(model: Model) -> Schema:
    schema = model.schema
    columns = tuple(_taken_as_typed(one, model) if one.name == schema.target else one for one in schema.columns)
    return replace(schema, columns=columns, weight=None)


def _add(model: Model, table: Table, progress: Progress) -> Trained:
    dataset = Dataset(
        Source(),
        DataChoices(),
        ReadOptions(),
        (),
        _typed_schema(model),
        table,
        is_sample=False,
        row_count=len(table),
        notices=(),
    )
    return add_rows(model, dataset, progress, again=True)


def _taken_as_typed(target: ColumnReading, model: Model) -> ColumnReading:
    """Read the class column as the model's own class names, which must not be cut or renamed a second time."""
    return replace(
        target,
        range_edges=(),
        ticks=(),
        renamed_values=(),
        relabellings=(),
        derivation=None,
        is_numeric=False,
        spellings=() if model.tags else model.classes,
        tag=None,
    )
