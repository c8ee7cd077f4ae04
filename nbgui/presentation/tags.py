"""A model of tags as tables: the summary of all its tags, and its answers for a file."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from nbgui.core.data.cases import Cases
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import Table
from nbgui.core.data.tag_lists import tag_classes
from nbgui.core.evaluation.metrics import Metrics
from nbgui.core.io.export import Sheet, export
from nbgui.core.io.layout.names import column_names
from nbgui.core.messages import Notice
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
    """One row for each tag: how common it is and, with `metrics`, how well it is told."""
    weights = np.array([classifier.statistics.class_weights for classifier in model.classifiers])
    shares = weights[:, YES] / weights.sum(1)
    fields = [
        texts(_("Tag"), model.classes),
        Field(_("Rows"), weights[:, YES], formats.count),
        Field(_("Share"), shares, formats.percent, tint=lambda row: (None, shares[row]), bar=True),
    ]
    if metrics is not None:
        tested = [metrics.get(tag) for tag in model.classes]
        of_yes = [
            one and one.per_class.get(tag_classes(tag)[YES]) for tag, one in zip(model.classes, tested, strict=True)
        ]
        about_precision = _("How often a row that is given the tag really has it (precision).")
        about_recall = _("How many of the rows that have the tag are given it (recall).")
        fields += [
            figures(_("Accuracy"), [one.accuracy if one else None for one in tested], formats.percent),
            figures(
                _("Right when given"),
                [one.precision if one else None for one in of_yes],
                formats.percent,
                about_precision,
            ),
            figures(_("Found"), [one.recall if one else None for one in of_yes], formats.percent, about_recall),
            figures("F1", [one.f1 if one else None for one in of_yes], partial(formats.fixed, decimals=3)),
        ]
    return Grid(_("All tags"), fields, note=_("A row can have several tags, so the shares need not add up to 100%."))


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
