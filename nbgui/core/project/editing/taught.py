"""Turns a case that was taught on the Classify page into a row of the open data."""

import re
from collections.abc import Mapping

from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import ColumnReading
from nbgui.core.model.classifier import Classifier
from nbgui.core.workflows.finishing import NameChanges
from nbgui.core.workflows.typed_case import LEFT_BLANK

_PLAIN_NUMBER = re.compile(r"[+-]?\d*\.?\d+")


def row_for_case(
    dataset: Dataset, classifier: Classifier, changes: NameChanges, cells: Mapping[str, str], label: str
) -> dict[str, list[str]]:
    """Return the row's cells by column, under the names that the data has now."""
    schema, columns = dataset.schema, dataset.table.columns
    typed = {changes.columns.get(name, name): "" if cell == LEFT_BLANK else cell for name, cell in cells.items()}
    row = {name: [_as_in_column(cell, columns[name].reading)] for name, cell in typed.items() if name in columns}
    if schema.weight is not None:
        # The weight that the model gives a taught case, on the data's scale.
        row[schema.weight] = [
            _as_in_column(f"{1 / classifier.weighting.scale:.12g}", dataset.table[schema.weight].reading)
        ]
    return row | {schema.target or "": [changes.classes.get(label) or label]}


def _as_in_column(cell: str, reading: ColumnReading) -> str:
    """Write a typed number as the column does, so that 1.250 is never read as over a thousand."""
    if not _PLAIN_NUMBER.fullmatch(cell.strip()):
        return cell
    style = reading.number_format
    number = cell.strip().replace(".", style.decimal_mark)
    return number + style.unit if style.scale_without_unit != 1 else number
