"""Writes a classified file: its rows with their answers and, in Excel, its summary."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import Dataset
from nbgui.core.evaluation.file_summary import FileSummary
from nbgui.core.io.export import Sheet, export
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.listing import Listing
from nbgui.core.model.prediction import Classified
from nbgui.core.runtime.arrays import Floats, Ints
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.classify import Classification
from nbgui.presentation.classify.file_summary import findings, summary_grid
from nbgui.presentation.classify.reasons import reason_columns
from nbgui.presentation.classify.shifts import shifts_grid
from nbgui.presentation.language import _
from nbgui.presentation.predictions import is_plain_number, notes, unique_headings
from nbgui.presentation.wording import sentence

Pieces = Iterator[tuple[pa.Table, Progress]]


def export_results(
    classifier: Classifier, dataset: Dataset, listing: Listing, split_by: str | None, path: Path, progress: Progress
) -> tuple[FileSummary, list[Notice]]:
    """Write the rows that `listing` keeps. Returns the summary of all the rows, and what streaming them found.

    The added headings are the same in every language.
    """
    listing.check(classifier.classes)
    refuse_overwriting(path, [dataset.source.path])
    if dataset.is_sample and listing.rank is not None and listing.top is None:
        raise Refusal("rank_needs_top")
    classification = Classification(classifier, dataset, split_by)
    pieces = (_in_file_order if listing.rank is None else _ranked)(classification, listing, progress)
    columns = dataset.table.columns.values()
    numeric = frozenset(column.heading for column in columns if is_plain_number(column.reading))
    export(path, Sheet("predictions", pieces, numeric), _summary_sheets(classification, progress.quiet()))
    return classification.summary, classification.notices


def _in_file_order(classification: Classification, listing: Listing, progress: Progress) -> Pieces:
    for classified, rest in classification.pieces(progress, 0.3):
        yield _exported(classified, None, listing, rest.quiet()), rest


def _ranked(classification: Classification, listing: Listing, progress: Progress) -> Pieces:
    """Only each piece's top rows are kept, so a short list from a huge file takes little memory."""
    tables: list[pa.Table] = []
    keys: list[Floats] = []
    for classified, rest in classification.pieces(progress.part(0, 0.6), 0.8):
        piece_keys = listing.sort_keys(classified.answers)
        rows = listing.first_rows(piece_keys)
        tables.append(_plain(_exported(classified, rows, listing, rest)))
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


def _exported(classified: Classified, rows: Ints | None, listing: Listing, progress: Progress) -> pa.Table:
    """The input as typed, with the added columns, for those `rows` or for all."""
    answers, columns = classified.answers, classified.table.columns.values()
    unanswered = answers.chosen < 0
    added = {
        "predicted": pa.DictionaryArray.from_arrays(answers.chosen, strings_of(answers.classes), mask=unanswered),
        **{
            f"P({name})": pa.array(row, mask=unanswered)
            for name, row in zip(answers.classes, answers.probabilities, strict=True)
        },
        "note": notes(classified.remarks, len(unanswered)),
    }
    reasons = reason_columns(classified, rows, listing, progress)
    headings = [*added, *(f"reason {number}" for number in range(1, len(reasons) + 1))]
    cells = [*(column.cells for column in columns), *added.values()]
    cells = cells if rows is None else [column.take(rows) for column in cells]
    return pa.table([*cells, *reasons], unique_headings([column.heading for column in columns], headings))


def _summary_sheets(classification: Classification, progress: Progress) -> Iterator[Sheet]:
    """A generator, as the summary is only known once the rows have been written."""
    summary = classification.summary
    for split in (False, True)[: 1 + bool(summary.parts)]:
        grid = summary_grid(summary, split=split)
        said = [grid.note] if split else [*findings(summary), grid.note, *map(sentence, summary.notices)]
        percents = frozenset(field.heading for field in grid.fields[2 + split :])
        name = grid.title if split else _("Summary")
        yield replace(grid.sheet(progress), name=name, percents=percents, charted=_("Share"), notes=said)
    if summary.shifts:
        grid = shifts_grid(summary.shifts)
        yield replace(grid.sheet(progress), name=_("Differences"), percents=frozenset([grid.fields[-1].heading]))
