"""Reads a typed case. A field that was not filled in is unknown; `LEFT_BLANK` says that the cell is blank."""

from collections.abc import Mapping
from dataclasses import replace

from nbgui.core.data.dataset import Schema
from nbgui.core.data.table import Table
from nbgui.core.features.features import BlankOf
from nbgui.core.io.open_for_model import table_of_cells
from nbgui.core.model.classifier import Classifier

LEFT_BLANK = "\N{EMPTY SET}"


def columns_with_telling_blanks(classifier: Classifier) -> list[str]:
    return [term.columns[0] for term in classifier.terms if isinstance(term.features[0], BlankOf)]


def typed_case(classifier: Classifier, cells: Mapping[str, str], schema: Schema | None = None) -> Table:
    """Return the case as a table of one row, read by `schema` or else by the classifier's own."""
    given = dict.fromkeys(classifier.schema.inputs_of(classifier.columns), "") | dict(cells)
    row = {name: ["" if cell == LEFT_BLANK else cell] for name, cell in given.items()}
    table = table_of_cells(schema or classifier.schema, row)
    unknown = {name for name in columns_with_telling_blanks(classifier) if not given[name].strip()}
    return replace(table, columns={name: column for name, column in table.columns.items() if name not in unknown})
