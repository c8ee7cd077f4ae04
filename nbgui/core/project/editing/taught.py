"""Turns a case that was taught on the Classify page into a row of the open data."""

import re
from collections.abc import Mapping

from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import ColumnReading
from nbgui.core.model.classifier import Classifier

_PLAIN_NUMBER = re.compile(r"[+-]?\d*\.?\d+")


def row_for_case(
    dataset: Dataset, classifier: Classifier, cells: Mapping[str, str], label: str
) -> dict[str, list[str]] | None:
    """Return the row's cells by column, or None if the data no longer has the model's columns and class."""
    schema, inputs = dataset.schema, classifier.schema.inputs_of(classifier.columns)
    if schema.target is None or schema.target != classifier.schema.target or set(inputs) - set(dataset.table.columns):
        return None
    if dataset.table[schema.target].reading.derivation is not None:
        return None
    row = {name: [_as_in_column(cells.get(name, ""), dataset.table[name].reading)] for name in inputs}
    if schema.weight is not None:
        # The weight that the model gives a taught case, on the data's scale.
        row[schema.weight] = [
            _as_in_column(f"{1 / classifier.weighting.scale:.12g}", dataset.table[schema.weight].reading)
        ]
    return row | {schema.target: [label]}


def _as_in_column(cell: str, reading: ColumnReading) -> str:
    """Write a typed number as the column does, so that 1.250 is never read as over a thousand."""
    if not _PLAIN_NUMBER.fullmatch(cell.strip()):
        return cell
    style = reading.number_format
    number = cell.strip().replace(".", style.decimal_mark)
    return number + style.unit if style.scale_without_unit != 1 else number
