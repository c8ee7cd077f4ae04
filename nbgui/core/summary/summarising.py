"""Summarises a table, or one of its files, by final class."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

import numpy as np

from nbgui.core.contract.summary_options import SummaryOptions
from nbgui.core.data.table import Table
from nbgui.core.evaluation.breakdown import Breakdown
from nbgui.core.evaluation.class_counts import ClassCounts, Memberships
from nbgui.core.runtime.arrays import Flags, Floats
from nbgui.core.runtime.progress import Progress
from nbgui.core.summary.amounts import summable_columns, usual_total
from nbgui.core.summary.answered_rows import AnsweredRows
from nbgui.core.summary.class_summary import ClassSummary
from nbgui.core.summary.typical import typical_of_classes
from nbgui.core.workflows.finishing import as_the_model_reads


@dataclass(frozen=True)
class FileSeries:
    """The files that can be summarised, the earliest first."""

    files: tuple[AnsweredRows, ...]
    stacked: AnsweredRows | None = None
    """The table's files together, if it has several."""
    usual: str | None = None
    """The name to pick unless another is asked for. None for the latest file."""

    @classmethod
    def of(cls, table: AnsweredRows | None, newer: AnsweredRows | None = None) -> Self:
        """List a table's files, followed by a `newer` one that is not part of it."""
        files = table.files() if table else []
        stacked = table if len(files) > 1 else None
        return cls(tuple(filter(None, [*(files if stacked else [table]), newer])), stacked)

    def pick(self, name: str | None) -> tuple[AnsweredRows, AnsweredRows | None]:
        """Return the rows that `SummaryOptions.file` names, and those of the file before them."""
        if name != "" and all(file.name != name for file in self.files):
            name = self.usual
        if name == "" and self.stacked is not None:
            return self.stacked, None
        named = [place for place, file in enumerate(self.files) if file.name == name]
        place = max(named, default=len(self.files) - 1)
        return self.files[place], self.files[place - 1] if place else None


def summarise_classes(series: FileSeries, options: SummaryOptions, progress: Progress) -> ClassSummary:
    """Summarise the file that the options name, beside the one before it. A column that it lacks is not used."""
    rows, earlier = series.pick(options.file)
    dataset = rows.dataset
    summable = summable_columns(dataset)
    is_known = options.total_of == "" or options.total_of in summable
    total_of = (options.total_of if is_known else usual_total(dataset)) or None
    split_by = options.split_by if options.split_by in dataset.table.columns else None
    breakdown = None if split_by is None else Breakdown.of(dataset, split_by)
    counts = _count(rows, total_of, breakdown, options.model_only, progress.part(0, 0.4))
    before = None
    if earlier is not None and (earlier_counts := _count(earlier, total_of, None, False, progress.part(0.4, 0.7))).rows:
        counts = counts.with_classes_of(earlier_counts)
        before = replace(earlier_counts.in_order_of(counts).whole, label=earlier.name)
    weighted = None
    if (weight := dataset.schema.weight) in summable:
        by_weight = _count(rows, weight, None, options.model_only, progress.quiet())
        weighted = replace(by_weight.in_order_of(counts).whole, label=weight)
    held = rows.held(progress.quiet(), model_only=options.model_only)
    table = as_the_model_reads(held.table, rows.model, rows.renamed)
    typical = typical_of_classes(rows.model, table, held.members, held.probabilities, progress.part(0.7, 1))
    return ClassSummary(rows.model, counts, rows.name, total_of, typical, before, weighted)


def _count(
    rows: AnsweredRows, total_of: str | None, breakdown: Breakdown | None, model_only: bool, progress: Progress
) -> ClassCounts:
    reading = None if total_of is None else summable_columns(rows.dataset).get(total_of)

    def counted(table: Table, members: Memberships, by_person: Flags, probabilities: Floats) -> ClassCounts:
        numbers = None if reading is None else table[reading.name].read_as(reading).numbers
        return ClassCounts.of(table, members, by_person, probabilities, breakdown, numbers)

    if not model_only and (given := rows.all_given()) is not None:
        table, members = given
        return counted(table, members, np.ones(len(table), bool), np.zeros((0, len(table))))
    pieces = rows.pieces(progress, model_only=model_only)
    each = (counted(piece.table, piece.members, piece.final.by_person, piece.probabilities) for piece in pieces)
    return reduce(ClassCounts.merged, each)
