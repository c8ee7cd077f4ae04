"""The one export of answers: the rows as typed, with the model's answers and, in Excel, their summary."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace as replace_fields

from nbgui.core.contract.messages import Refusal
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import Dataset
from nbgui.core.io.export import Sheet, export
from nbgui.core.model.listing import Listing
from nbgui.core.model.model import Model
from nbgui.core.model.prediction import Classified
from nbgui.core.runtime.arrays import Floats, Ints
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.core.summary.class_summary import ClassSummary
from nbgui.core.workflows.classify import Classification
from nbgui.core.workflows.corrected_export import FILLED_ANSWER, FROM_MODEL, FROM_PERSON, PREDICTED, SOURCE
from nbgui.presentation.classify.class_summary import summary_sheets
from nbgui.presentation.classify.file_summary import accuracy_on_file, cut_off_note
from nbgui.presentation.classify.reasons import reason_columns
from nbgui.presentation.classify.shifts import shifts_grid
from nbgui.presentation.language import _
from nbgui.presentation.predictions import is_plain_number, notes, unique_headings
from nbgui.presentation.wording import sentence

Pieces = Iterator[tuple[pa.Table, Progress]]


@dataclass(frozen=True)
class AnswerLayout:
    """Which rows and columns an export has."""

    listing: Listing = field(default_factory=Listing)
    split_by: str | None = None
    """The column by which the summary is broken down."""
    given_in: str | None = None
    """The column of the classes that a person gave. They replace the model's, and each row says who answered."""


def export_answers(
    model: Model, dataset: Dataset, layout: AnswerLayout, path: Path, progress: Progress
) -> Classification:
    """Write the rows that the layout lists. Returns the pass over all the rows, with its summary and notices.

    The added headings are the same in every language.
    """
    model, listing = layout.listing.applied_to(model)
    refuse_overwriting(path, dataset.paths)
    if dataset.is_sample and listing.rank is not None and listing.top is None:
        raise Refusal("rank_needs_top")
    classification = Classification(model, dataset, layout.split_by)
    in_order = _in_file_order if listing.rank is None else _ranked
    pieces = in_order(classification, replace(layout, listing=listing), progress)
    columns = dataset.table.columns.values()
    numeric = frozenset(column.heading for column in columns if is_plain_number(column.reading))
    if layout.given_in is None:
        export(path, Sheet("predictions", pieces, numeric), _summary_sheets(model, classification, progress.quiet()))
    else:  # the summary would count the model's answers for rows that a person has answered
        export(path, Sheet("labelled", pieces, numeric))
    return classification


def _in_file_order(classification: Classification, layout: AnswerLayout, progress: Progress) -> Pieces:
    for classified, rest in classification.pieces(progress, 0.3):
        yield _exported(classified, None, layout, rest.quiet()), rest


def _ranked(classification: Classification, layout: AnswerLayout, progress: Progress) -> Pieces:
    """Only each piece's top rows are kept, so a short list from a huge file takes little memory."""
    listing = layout.listing
    tables: list[pa.Table] = []
    keys: list[Floats] = []
    for classified, rest in classification.pieces(progress.part(0, 0.6), 0.8):
        piece_keys = listing.sort_keys(classified.answers)
        rows = listing.first_rows(piece_keys)
        tables.append(_plain(_exported(classified, rows, layout, rest)))
        keys.append(piece_keys[:, rows])
        if listing.top is not None and len(tables) > 1:
            best = listing.first_rows(np.hstack(keys))
            tables, keys = [pa.concat_tables(tables).take(best)], [np.hstack(keys)[:, best]]
    whole = pa.concat_tables(tables)
    yield whole.take(listing.first_rows(np.hstack(keys))) if len(tables) > 1 else whole, progress.part(0.6, 1)


def _plain(table: pa.Table) -> pa.Table:
    """Without dictionaries, which some batches of a streamed column have and others lack."""
    columns = [cells.cast(pa.string()) if pa.types.is_dictionary(cells.type) else cells for cells in table.columns]
    return pa.table(columns, table.column_names)


def _exported(classified: Classified, rows: Ints | None, layout: AnswerLayout, progress: Progress) -> pa.Table:
    """The input as typed, with the added columns, for those `rows` or for all."""
    columns = classified.table.columns.values()
    added = _answer_columns(classified, layout.given_in)
    reasons = reason_columns(classified, rows, layout.listing, progress)
    headings = [*added, *(f"reason {number}" for number in range(1, len(reasons) + 1))]
    cells = [*(column.cells for column in columns), *added.values()]
    cells = cells if rows is None else [column.take(rows) for column in cells]
    return pa.table([*cells, *reasons], unique_headings([column.heading for column in columns], headings))


def _answer_columns(classified: Classified, given_in: str | None) -> dict[str, pa.Array]:
    """Each row's answer, the probabilities and the note, by heading."""
    answers, table = classified.answers, classified.table
    labels = pa.DictionaryArray.from_arrays(answers.chosen, strings_of(answers.labels), mask=answers.chosen < 0)
    note, hidden = notes(classified.remarks, len(table)), answers.unanswered
    if given_in is None:
        first = {PREDICTED: labels}
    else:
        given = table[given_in]
        if given.reading.tag is not None:  # a file opened for a model is read as its picked tag's yes or no
            given = given.read_as(replace_fields(given.reading, tag=None, spellings=()))
        is_given = ~given.blank
        final = pc.if_else(is_given, given.cleaned, labels.cast(pa.string()))
        first = {FILLED_ANSWER: final, SOURCE: pc.if_else(is_given, FROM_PERSON, FROM_MODEL)}
        note, hidden = pc.if_else(is_given, "", note), hidden | is_given
    by_class = zip(answers.classes, answers.probabilities, hidden, strict=True)
    return {**first, **{f"P({name})": pa.array(row, mask=mask) for name, row, mask in by_class}, "note": note}


def _summary_sheets(model: Model, classification: Classification, progress: Progress) -> Iterator[Sheet]:
    """A generator, as the summary is only known once the rows have been written."""
    summary, remarks = classification.summary, []
    if summary is not None:
        remarks = [cut_off_note(summary), accuracy_on_file(summary), *map(sentence, summary.notices)]
    yield from summary_sheets(ClassSummary(model, classification.answers), remarks, progress)
    if summary is not None and summary.shifts:
        grid = shifts_grid(summary.shifts)
        yield replace(grid.sheet(progress), name=_("Differences"), percents=frozenset([grid.fields[-1].heading]))
