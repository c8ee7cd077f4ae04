"""A classified file's rows as the window lists them."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from nbgui.core.contract.choices import Kind
from nbgui.core.data.table import Column, Table
from nbgui.core.model.listing import Listing
from nbgui.core.model.prediction import Classified
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.classify.reasons import reason_columns
from nbgui.presentation.grid import Field, Grid
from nbgui.presentation.language import _
from nbgui.presentation.predictions import answer_fields, cell_fields, notes, row_numbers, shown_probabilities


def predictions_grid(classified: Classified, listing: Listing, progress: Progress) -> Grid:
    """The rows that `listing` keeps. The first three fields are the row's number, its answer and a probability."""
    answers, table = classified.answers, classified.table
    shown = shown_probabilities(answers.probabilities, classified.ruled_out)
    answer, probability = answer_fields(answers, shown)
    probabilities = [
        Field(f"P({name})", row, formats.percent) for name, row in zip(answers.classes, shown, strict=True)
    ]
    order = None
    if listing.rank is not None:
        index = answers.classes.index(listing.rank)
        order = listing.first_rows(listing.sort_keys(answers))
        probability = replace(probabilities.pop(index), tint=lambda row: (index, shown[index, row]), bar=True)
    cells = cell_fields(table)
    id_column = _id_column(table)  # it says who the row is, so it goes before the reasons
    ids = [] if id_column is None else [cells.pop(list(table.columns).index(id_column.reading.name))]
    fields = [
        row_numbers(table.positions),
        answer,
        probability,
        *ids,
        *_reason_fields(classified, order, listing, progress),
        *cells,
        *probabilities,
        Field(_("Note"), notes(classified.remarks, len(table)), muted=True, is_prose=True),
    ]
    return Grid(_("Results"), fields, order)


def _reason_fields(classified: Classified, rows: Ints | None, listing: Listing, progress: Progress) -> list[Field]:
    """Only the listed `rows` have reasons."""
    columns = reason_columns(classified, rows, listing, progress)
    if rows is not None and columns:
        places = np.full(len(classified.table), -1)
        places[rows] = np.arange(len(rows))
        columns = [column.take(pa.array(places, mask=places < 0)) for column in columns]
    heading = _("Reason {number}")
    return [Field(heading.format(number=number), column, is_prose=True) for number, column in enumerate(columns, 1)]


def row_name(table: Table, row: int) -> str:
    """A row's number, and its ID if a column is one."""
    number = _("Row {row:,}").format(row=int(table.positions[row]) + 1)
    id_column = _id_column(table)
    if id_column is None or not (cell := id_column.cells[row].as_py()):
        return number
    return f"{number} · {formats.shortened(id_column.heading)} {formats.shortened(cell)}"


def _id_column(table: Table) -> Column | None:
    return next((column for column in table.columns.values() if column.reading.kind is Kind.ID), None)
