"""Adds one typed case to a model."""

from collections.abc import Mapping

from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices, ReadOptions, Source
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import ColumnReading
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.train import Trained
from nbgui.core.workflows.typed_case import typed_case
from nbgui.core.workflows.update import add_rows


def add_case(classifier: Classifier, cells: Mapping[str, str], label: str, progress: Progress) -> Trained:
    """Count one typed case, with a weight of 1, into the model. `label` is one of its classes."""
    schema = classifier.schema
    row = {name: cells.get(name, "") for name in schema.inputs_of(classifier.columns)}
    row[schema.target or ""] = label
    columns = tuple(_taken_as_typed(one, classifier) if one.name == schema.target else one for one in schema.columns)
    table = typed_case(classifier, row, replace(schema, columns=columns))
    schema = replace(schema, weight=None)
    dataset = Dataset(
        Source(), DataChoices(), ReadOptions(), (), schema, table, is_sample=False, row_count=1, notices=()
    )
    return add_rows(Model.of(classifier), dataset, progress, again=True)


def _taken_as_typed(target: ColumnReading, classifier: Classifier) -> ColumnReading:
    """Read the class column as the model's own class names, which must not be cut or renamed a second time."""
    return replace(
        target,
        range_edges=(),
        ticks=(),
        renamed_values=(),
        relabellings=(),
        derivation=None,
        is_numeric=False,
        spellings=classifier.classes,
    )
