"""The one export of answers: the rows as typed, with the model's answers and, in Excel, their summary."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.summary_options import SummaryOptions
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import Dataset
from nbgui.core.io.export import Sheet, export
from nbgui.core.model.decisions import Answers
from nbgui.core.model.final_classes import ClassNames, FinalClasses
from nbgui.core.model.listing import Listing
from nbgui.core.model.model import Model
from nbgui.core.model.prediction import Classified, Remark
from nbgui.core.model.sure_rule import SureRule
from nbgui.core.runtime.arrays import Floats, Ints
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.core.summary.answered_rows import AnsweredRows
from nbgui.core.summary.class_summary import ClassSummary
from nbgui.core.summary.summarising import FileSeries, summarise_classes
from nbgui.core.workflows.classify import Classification
from nbgui.core.workflows.corrected_export import ENGLISH, EXPORT_WORDS
from nbgui.core.workflows.finishing import NameChanges, given_classes
from nbgui.core.workflows.ranking import ranked_rows
from nbgui.presentation.classify.class_summary import summary_sheets
from nbgui.presentation.classify.file_summary import accuracy_on_file, cut_off_note
from nbgui.presentation.classify.reasons import reason_columns
from nbgui.presentation.classify.shared_reasons import ListReasons, all_reasons
from nbgui.presentation.classify.shifts import shifts_grid
from nbgui.presentation.language import N_, _, current_language
from nbgui.presentation.predictions import is_plain_number, notes, unique_headings
from nbgui.presentation.wording import sentence

Pieces = Iterator[tuple[pa.Table, Progress]]


@dataclass(frozen=True)
class AnswerLayout:
    """Which rows and columns an export has."""

    listing: Listing = field(default_factory=Listing)
    split_by: str | None = None
    """The column by which the summary is broken down."""
    total_of: str | None = None
    """As in `SummaryOptions`."""
    earlier: AnsweredRows | None = None
    """The file with which the summary compares these rows."""
    tells_apart: bool = False
    """A ranked list's reasons are those that set each row apart, and the shared ones follow in one column."""
    given_in: str | None = None
    """The column of the classes that a person gave. They replace the model's, and each row says who answered."""
    hides_given: bool = False
    """That column is left out, as the user's file does not have it."""
    has_probabilities: bool = True
    new_names: ClassNames = field(default_factory=dict)
    sure_rule: SureRule | None = None
    """Notes the model's answers that are still to be checked."""


def export_answers(
    model: Model, dataset: Dataset, layout: AnswerLayout, path: Path, progress: Progress
) -> Classification:
    """Write the rows that the layout lists. Returns the pass over all the rows, with its summary and notices.

    Without classes given by a person, the added headings are the same in every language.
    """
    model, listing = layout.listing.applied_to(model)
    refuse_overwriting(path, dataset.paths)
    if dataset.is_sample and listing.rank is not None and listing.top is None:
        raise Refusal("rank_needs_top")
    classification = Classification(model, dataset, layout.split_by)
    layout = replace(layout, listing=listing)
    remarks: list[str] = []
    if listing.rank is None:
        pieces = _in_file_order(classification, layout, progress)
    else:
        pieces = _ranked(classification, layout, remarks, progress)
    columns = dataset.table.columns.values()
    numeric = frozenset(column.heading for column in columns if is_plain_number(column.reading))
    name = "predictions" if layout.given_in is None else "labelled"
    export(
        path,
        Sheet(name, pieces, numeric),
        _summary_sheets(model, dataset, layout, classification, remarks, progress.quiet()),
    )
    return classification


def _in_file_order(classification: Classification, layout: AnswerLayout, progress: Progress) -> Pieces:
    for classified, rest in classification.pieces(progress, 0.3):
        yield _exported(classified, None, layout, rest.quiet()), rest


def _ranked(classification: Classification, layout: AnswerLayout, remarks: list[str], progress: Progress) -> Pieces:
    """Only each piece's top rows are kept, so a short list from a huge file takes little memory.

    What the rows have in common is added to `remarks`.
    """
    listing = layout.listing
    tables: list[pa.Table] = []
    reasons: list[pa.Table] = []
    keys: list[Floats] = []
    for classified, rest in classification.pieces(progress.part(0, 0.6), 0.8):
        rows, piece_keys = ranked_rows(classified, listing, layout.new_names)
        tables.append(_plain(_exported(classified, rows, layout, rest)))
        if layout.tells_apart:
            reasons.append(all_reasons(classified, rows, listing, rest.quiet()))
        keys.append(piece_keys)
        if listing.top is not None and len(tables) > 1:
            best = listing.first_rows(np.hstack(keys))
            tables, keys = [pa.concat_tables(tables).take(best)], [np.hstack(keys)[:, best]]
            reasons = [pa.concat_tables(reasons).take(best)] if reasons else []
    whole = pa.concat_tables(tables)
    if layout.tells_apart:
        parted = ListReasons.of(reasons[0], listing.reasons)
        remarks.append(parted.sentence)
        whole = _with_reasons(whole, parted, layout)
    if len(tables) > 1:
        whole = whole.take(listing.first_rows(np.hstack(keys)))
    yield whole, progress.part(0.6, 1)


def _with_reasons(table: pa.Table, reasons: ListReasons, layout: AnswerLayout) -> pa.Table:
    added = dict(zip(_reason_headings(len(reasons.own), layout), reasons.own, strict=True))
    if reasons.common:
        added[_heading(N_("shared reasons"), layout)] = reasons.shared
    return pa.table([*table.columns, *added.values()], unique_headings(table.column_names, list(added)))


def _reason_headings(count: int, layout: AnswerLayout) -> list[str]:
    return [_heading(N_("reason {number}"), layout).format(number=number) for number in range(1, count + 1)]


def _heading(english: str, layout: AnswerLayout) -> str:
    """Word a heading in the language of the other added ones."""
    return english if layout.given_in is None else _(english)


def _plain(table: pa.Table) -> pa.Table:
    """Without dictionaries, which some batches of a streamed column have and others lack."""
    columns = [cells.cast(pa.string()) if pa.types.is_dictionary(cells.type) else cells for cells in table.columns]
    return pa.table(columns, table.column_names)


def _exported(classified: Classified, rows: Ints | None, layout: AnswerLayout, progress: Progress) -> pa.Table:
    """The input as typed, with the added columns, for those `rows` or for all."""
    hidden = layout.given_in if layout.hides_given else None
    columns = [column for name, column in classified.table.columns.items() if name != hidden]
    added = _answer_columns(classified) if layout.given_in is None else _finished_columns(classified, layout)
    reasons = [] if layout.tells_apart else reason_columns(classified, rows, layout.listing, progress)
    headings = [*added, *_reason_headings(len(reasons), layout)]
    cells = [*(column.cells for column in columns), *added.values()]
    cells = cells if rows is None else [column.take(rows) for column in cells]
    return pa.table([*cells, *reasons], unique_headings([column.heading for column in columns], headings))


def _answer_columns(classified: Classified) -> dict[str, pa.Array]:
    """Each row's answer, the probabilities and the note, by heading."""
    answers = classified.answers
    labels = pa.DictionaryArray.from_arrays(answers.chosen, strings_of(answers.labels), mask=answers.chosen < 0)
    note = notes(classified.remarks, len(classified.table))
    return {ENGLISH.predicted: labels, **_probability_columns(answers), ENGLISH.note: note}


def _finished_columns(classified: Classified, layout: AnswerLayout) -> dict[str, pa.Array]:
    """Each row's final class and who gave it, and then what the model says, by heading."""
    assert layout.given_in is not None
    words, answers, remarks = EXPORT_WORDS[current_language()], classified.answers, classified.remarks
    given = given_classes(classified.table[layout.given_in], classified.model)
    final = FinalClasses.of(given, answers, layout.new_names)
    if layout.sure_rule is not None:
        remarks = (Remark("to_check", np.flatnonzero(layout.sure_rule.doubtful(answers))), *remarks)
    giver = np.select([final.by_model, final.by_person], [1, 2])
    return {
        words.answer: final.cells,
        words.answered_by: strings_of(["", words.model, words.person]).take(giver),
        words.predicted: final.model_cells,
        **(_probability_columns(answers) if layout.has_probabilities else {}),
        words.note: pc.if_else(final.by_person, "", notes(remarks, len(classified.table))),
    }


def _probability_columns(answers: Answers) -> dict[str, pa.Array]:
    by_class = zip(answers.classes, answers.probabilities, answers.unanswered, strict=True)
    return {f"P({name})": pa.array(row, mask=mask) for name, row, mask in by_class}


def _summary_sheets(
    model: Model,
    dataset: Dataset,
    layout: AnswerLayout,
    classification: Classification,
    remarks: list[str],
    progress: Progress,
) -> Iterator[Sheet]:
    """A generator, as the summary is only known once the rows have been written."""
    summary = classification.summary
    if summary is not None:
        accuracy = "" if layout.hides_given else accuracy_on_file(summary)  # checked rows are no fair test
        remarks = [*remarks, cut_off_note(summary), accuracy, *map(sentence, summary.notices)]
    if layout.given_in is None:
        by_class = ClassSummary(model, classification.answers)
    else:
        rows = AnsweredRows("", model, dataset, NameChanges(classes=layout.new_names))
        series = FileSeries((layout.earlier, rows) if layout.earlier else (rows,))
        options = SummaryOptions(total_of=layout.total_of, split_by=layout.split_by)
        by_class = summarise_classes(series, options, progress)
    yield from summary_sheets(by_class, remarks, progress)
    if summary is not None and summary.shifts:
        grid = shifts_grid(summary.shifts)
        yield replace(grid.sheet(progress), name=_("Differences"), percents=frozenset([grid.fields[-1].heading]))
