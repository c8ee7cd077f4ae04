"""A classified file's rows as the window lists them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from nbgui.core.contract.choices import Kind
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.table import Column, Table
from nbgui.core.model.decisions import TagAnswers
from nbgui.core.model.final_classes import ClassNames, FinalClasses
from nbgui.core.model.listing import Listing
from nbgui.core.model.prediction import Classified
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.ranking import ranked_rows
from nbgui.presentation import formats
from nbgui.presentation.classify.reasons import reason_columns
from nbgui.presentation.classify.shared_reasons import ListReasons, all_reasons, is_told_apart
from nbgui.presentation.explore.statistics import rate
from nbgui.presentation.grid import Field, Grid
from nbgui.presentation.language import _
from nbgui.presentation.predictions import answer_fields, cell_fields, notes, row_numbers, shown_probabilities

CLASS_FIELD = 1
_CONFIDENCE_FIELD, _GIVER_FIELD, _MODEL_FIELD = 2, 3, 4


@dataclass(frozen=True)
class ResultsGrid(Grid):
    """Its fields start with the row's number, the class, a probability and who gave the class."""

    is_ranked: bool = False
    shows_model: bool = False
    """The model's answer follows, as the file has classes of its own to compare it with."""


def predictions_grid(
    classified: Classified, listing: Listing, new_names: ClassNames, progress: Progress
) -> ResultsGrid:
    """The rows that `listing` keeps, as the model answers them. `with_final_classes` completes it."""
    answers, table = classified.answers, classified.table
    shown = shown_probabilities(answers.probabilities, classified.ruled_out)
    answer, probability = answer_fields(answers, shown)
    probabilities = [
        Field(f"P({name})", row, formats.percent) for name, row in zip(answers.classes, shown, strict=True)
    ]
    order = None
    if listing.rank is not None:
        index = answers.classes.index(listing.rank)
        order = ranked_rows(classified, listing, new_names)[0]
        probability = replace(probabilities.pop(index), tint=lambda row: (index, shown[index, row]), bar=True)
    target = classified.model.schema.target
    shows_model = target in table.columns
    table = replace(table, columns={name: column for name, column in table.columns.items() if name != target})
    reasons, in_common = _reason_fields(classified, order, listing, progress)
    cells = cell_fields(table)
    id_column = _id_column(table)  # it says who the row is, so it goes before the reasons
    ids = [] if id_column is None else [cells.pop(list(table.columns).index(id_column.reading.name))]
    fields = [
        row_numbers(table.positions),
        answer,
        probability,
        answer,
        *([replace(answer, heading=_("Model's answer"))] if shows_model else []),
        *ids,
        *reasons,
        *cells,
        *probabilities,
        Field(_("Note"), notes(classified.remarks, len(table)), muted=True, is_prose=True),
    ]
    return ResultsGrid(
        _("Results"), fields, order, note=in_common, is_ranked=listing.rank is not None, shows_model=shows_model
    )


def with_final_classes(grid: ResultsGrid, final: FinalClasses, is_doubtful: Flags, colours: Mapping[str, int]) -> Grid:
    """Show each row's class as it is now, and who gave it."""
    labels, fields = strings_of(final.labels), list(grid.fields)

    def classes(heading: str, codes: Ints) -> Field:
        cells = pa.DictionaryArray.from_arrays(codes, labels, safe=False)
        return Field(heading, cells, swatch=lambda row: colours.get(final.labels[codes[row]]))

    givers = strings_of([_("model"), _("model, to check"), _("person")])
    given_by = np.where(final.by_person, np.int8(2), is_doubtful.view(np.int8))
    fields[CLASS_FIELD] = classes(_("Class"), final.codes)
    fields[_GIVER_FIELD] = Field(_("Given by"), pa.DictionaryArray.from_arrays(given_by, givers, safe=False))
    if grid.shows_model and isinstance(final.answers, TagAnswers):
        fields[_MODEL_FIELD] = classes(_("Model's answer"), final.model_codes)
    if not grid.is_ranked:
        fields[_CONFIDENCE_FIELD] = _confidence_field(fields[_CONFIDENCE_FIELD], final)
    return replace(grid, fields=fields)


def _confidence_field(field: Field, final: FinalClasses) -> Field:
    """The model's confidence is left out where a person has overruled it. With tags, it is that of the whole list."""
    has_tags, tint = isinstance(final.answers, TagAnswers), field.tint
    confidence = shown_probabilities(final.answers.confidence) if has_tags else field.values
    confidence = np.where(final.codes == final.model_codes, confidence, np.nan)

    def bar(row: int) -> tuple[int | None, float] | None:
        if np.isnan(confidence[row]):
            return None
        return (None, confidence[row]) if has_tags or tint is None else tint(row)

    return replace(field, values=confidence, tint=bar, format=rate)


def _reason_fields(
    classified: Classified, rows: Ints | None, listing: Listing, progress: Progress
) -> tuple[list[Field], str]:
    """Give the reasons of the listed `rows`, and a sentence on what they have in common."""
    if rows is not None and is_told_apart(listing):
        parted = ListReasons.of(all_reasons(classified, rows, listing, progress), listing.reasons)
        columns, in_common = parted.own, parted.sentence
    else:
        columns, in_common = reason_columns(classified, rows, listing, progress), ""
    if rows is not None and columns:
        places = np.full(len(classified.table), -1)
        places[rows] = np.arange(len(rows))
        columns = [column.take(pa.array(places, mask=places < 0)) for column in columns]
    heading = _("Reason {number}")
    fields = [Field(heading.format(number=number), column, is_prose=True) for number, column in enumerate(columns, 1)]
    return fields, in_common


def row_name(table: Table, row: int) -> str:
    """A row's number, and its ID if a column is one."""
    number = _("Row {row:,}").format(row=int(table.positions[row]) + 1)
    id_column = _id_column(table)
    if id_column is None or not (cell := id_column.cells[row].as_py()):
        return number
    return f"{number} · {formats.shortened(id_column.heading)} {formats.shortened(cell)}"


def _id_column(table: Table) -> Column | None:
    return next((column for column in table.columns.values() if column.reading.kind is Kind.ID), None)
