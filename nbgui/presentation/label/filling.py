"""The unlabelled rows with the model's answers, always told apart from the labels that a person gave."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cases import Cases
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import Table
from nbgui.core.data.tag_lists import count_tags
from nbgui.core.io.export import Sheet, export
from nbgui.core.model.guesses import Guesses, guess
from nbgui.core.model.tag_model import AnyModel
from nbgui.core.runtime.arrays import Flags
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.corrected_export import FILLED_ANSWER, FROM_MODEL, FROM_PERSON, SOURCE
from nbgui.presentation import formats
from nbgui.presentation.grid import Field, Grid
from nbgui.presentation.label.cards import class_colours
from nbgui.presentation.language import _
from nbgui.presentation.predictions import cell_fields, row_numbers, shown_probabilities
from nbgui.presentation.tags import numeric_headings, with_answers


@dataclass(frozen=True, eq=False)
class Filled:
    """A table in which the model has answered the rows that have no label."""

    table: Table
    target: str
    guesses: Guesses
    """For every row, but not to be shown for a labelled one."""

    @classmethod
    def of(cls, model: AnyModel, table: Table, target: str, progress: Progress) -> Self:
        return cls(table, target, guess(model, Cases(table), progress))

    @property
    def is_unlabelled(self) -> Flags:
        return self.table[self.target].blank

    @property
    def model_answers(self) -> pa.StringArray:
        return pc.if_else(self.is_unlabelled, self.guesses.cells.cast(pa.string()), "")


def filled_grid(filled: Filled) -> Grid:
    table, guesses, is_unlabelled = filled.table, filled.guesses, filled.is_unlabelled
    colours = class_colours(guesses.classes)
    labels, answers = table[filled.target].cleaned, filled.model_answers
    confidence = np.where(is_unlabelled, shown_probabilities(guesses.confidence), np.nan)
    others = Table({name: column for name, column in table.columns.items() if name != filled.target}, table.positions)
    fields = [
        row_numbers(table.positions),
        Field(_("Your label"), labels, swatch=lambda row: colours.get(labels[row].as_py())),
        Field(_("Model's answer"), answers, swatch=lambda row: colours.get(answers[row].as_py())),
        Field(_("Confidence"), confidence, _percent_or_blank),
        *cell_fields(others),
    ]
    return Grid(_("All rows"), fields)


def _percent_or_blank(share: float) -> str:
    return "" if np.isnan(share) else formats.percent(share)


def totals_grid(filled: Filled) -> Grid:
    """For each class, the rows that a person gave it and those that the model did."""
    guesses, values = filled.guesses, filled.table[filled.target].categories
    if guesses.has_tags:
        given = count_tags(values)
    else:
        given = dict(zip(values.labels.to_pylist(), np.bincount(values.codes + 1)[1:].tolist(), strict=False))
    classes, colours = guesses.classes, class_colours(guesses.classes)
    by_person = np.array([given.get(name, 0) for name in classes], float)
    by_model = guesses.given[:, filled.is_unlabelled].sum(1).astype(float)
    shares = (by_person + by_model) / max(len(filled.table), 1)
    fields = [
        Field(_("Class"), strings_of(classes), swatch=lambda row: colours[classes[row]]),
        Field(_("By you"), by_person, formats.count),
        Field(_("By the model"), by_model, formats.count),
        Field(_("Share"), shares, formats.percent, tint=lambda row: (colours[classes[row]], shares[row]), bar=True),
    ]
    return Grid(_("Totals"), fields)


def export_filled(model: AnyModel, dataset: Dataset, path: Path, progress: Progress) -> None:
    """Write every row. The class column keeps the given labels alone; the added headings are never translated."""
    target = dataset.schema.target
    assert target is not None

    def batches() -> Iterator[tuple[pa.Table, Progress]]:
        for table, subprogress in dataset.batches(progress):
            yield _exported(Filled.of(model, table, target, subprogress.part(0, 0.5))), subprogress.part(0.5, 1)

    export(path, Sheet("labelled", batches(), numeric_headings(dataset.table)))


def _exported(filled: Filled) -> pa.Table:
    is_unlabelled = filled.is_unlabelled
    answers = {
        FILLED_ANSWER: pc.if_else(is_unlabelled, filled.model_answers, filled.table[filled.target].cleaned),
        SOURCE: pc.if_else(is_unlabelled, FROM_MODEL, FROM_PERSON),
    }
    return with_answers(filled.table, answers, filled.guesses, hidden=~is_unlabelled)
