"""A model of tags as tables: the summary of all its tags, and its answers for a file."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from nbgui.core.contract.messages import Notice
from nbgui.core.data.cases import Cases
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import Table
from nbgui.core.data.tag_lists import tag_classes
from nbgui.core.evaluation.metrics import Metrics
from nbgui.core.io.export import Sheet, export
from nbgui.core.io.layout.names import column_names
from nbgui.core.model.guesses import Guesses, guess
from nbgui.core.model.tag_model import YES, TagModel
from nbgui.core.runtime.arrays import Flags
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.corrected_export import PREDICTED
from nbgui.presentation import formats
from nbgui.presentation.grid import Field, Grid, figures, texts
from nbgui.presentation.language import _
from nbgui.presentation.predictions import cell_fields


def tags_grid(model: TagModel, metrics: Mapping[str, Metrics] | None = None) -> Grid:
    """One row for each tag: how many of the training rows have it and, with `metrics`, how well it is told."""
    rows = np.array([classifier.statistics.class_weights for classifier in model.classifiers])
    shares = rows[:, YES] / rows.sum(1)
    fields = [
        texts(_("Tag"), model.classes),
        Field(_("Rows"), rows[:, YES], formats.count),
        Field(_("Share"), shares, formats.percent, tint=lambda row: (None, shares[row]), bar=True),
        *(_tested_fields(metrics) if metrics else ()),
    ]
    return Grid(_("All tags"), fields, note=_("A row can have several tags, so the shares need not add up to 100%."))


def tested_tags_grid(metrics: Mapping[str, Metrics]) -> Grid:
    return Grid(_("All tags"), [texts(_("Tag"), list(metrics)), *_tested_fields(metrics)])


def _tested_fields(metrics: Mapping[str, Metrics]) -> list[Field]:
    of_yes = [tested.per_class[tag_classes(tag)[YES]] for tag, tested in metrics.items()]
    about_precision = _("How often a row that is given the tag really has it (precision).")
    about_recall = _("How many of the rows that have the tag are given it (recall).")
    return [
        figures(_("Tested"), [one.support for one in of_yes], formats.count, _("The tested rows that have the tag.")),
        figures(_("Accuracy"), [tested.accuracy for tested in metrics.values()], formats.percent),
        figures(_("Right when given"), [one.precision for one in of_yes], formats.percent, about_precision),
        figures(_("Found"), [one.recall for one in of_yes], formats.percent, about_recall),
        figures("F1", [one.f1 for one in of_yes], formats.fixed),
    ]


def with_all_tags(results: Grid, model: TagModel, table: Table, progress: Progress) -> Grid:
    """Add every tag given to one tag's results, after their row number, answer and confidence."""
    tags = Field(_("All tags"), guess(model, Cases(table), progress).cells)
    return replace(results, fields=[*results.fields[:3], tags, *results.fields[3:]])


def export_tag_predictions(model: TagModel, dataset: Dataset, path: Path, progress: Progress) -> list[Notice]:
    """Write every row with its tags and each tag's own probability. Returns what streaming the source found."""
    found: list[Notice] = []
    refuse_overwriting(path, [dataset.source.path])

    def batches() -> Iterator[tuple[pa.Table, Progress]]:
        for table, subprogress in dataset.batches(progress):
            found.extend(table.notices)
            guesses = guess(model, Cases(table), subprogress.part(0, 0.5))
            yield with_answers(table, {PREDICTED: guesses.cells}, guesses), subprogress.part(0.5, 1)

    export(path, Sheet("predictions", batches(), numeric_headings(dataset.table)))
    return found


def with_answers(
    table: Table, answers: Mapping[str, pa.Array], guesses: Guesses, hidden: Flags | None = None
) -> pa.Table:
    """The cells as typed, then `answers` and each probability, which is left blank in the `hidden` rows."""
    probabilities = zip(guesses.classes, guesses.probabilities, strict=True)
    added = {**answers, **{f"P({name})": pa.array(row, mask=hidden) for name, row in probabilities}}
    headings = [column.heading for column in table.columns.values()]
    headings += column_names([*headings, *added])[len(headings) :]
    return pa.table([*(column.cells for column in table.columns.values()), *added.values()], headings)


def numeric_headings(table: Table) -> frozenset[str]:
    """The columns that a workbook may hold as numbers."""
    return frozenset(field.heading for field in cell_fields(table) if field.has_decimal_point)
