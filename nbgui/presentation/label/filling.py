"""The unlabelled rows with the model's answers, always told apart from the labels that a person gave."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cases import Cases
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.table import Table
from nbgui.core.data.tag_lists import count_tags
from nbgui.core.model.decisions import Answers
from nbgui.core.model.model import Model
from nbgui.core.runtime.arrays import Flags
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.grid import Field, Grid
from nbgui.presentation.label.cards import class_colours
from nbgui.presentation.language import _
from nbgui.presentation.predictions import cell_fields, row_numbers, shown_probabilities


@dataclass(frozen=True, eq=False)
class Filled:
    """A table in which the model has answered the rows that have no label."""

    table: Table
    target: str
    has_tags: bool
    answers: Answers
    """For every row, but not to be shown for a labelled one."""

    @classmethod
    def of(cls, model: Model, table: Table, target: str, progress: Progress) -> Self:
        return cls(table, target, bool(model.tags), model.classify(Cases(table), progress))

    @property
    def is_unlabelled(self) -> Flags:
        return self.table[self.target].blank

    @property
    def model_answers(self) -> pa.StringArray:
        return pc.if_else(self.is_unlabelled, self.answers.cells.cast(pa.string()), "")


def filled_grid(filled: Filled) -> Grid:
    table, answers, is_unlabelled = filled.table, filled.answers, filled.is_unlabelled
    colours = class_colours(answers.classes)
    labels, cells = table[filled.target].cleaned, filled.model_answers
    confidence = np.where(is_unlabelled, shown_probabilities(answers.confidence), np.nan)
    others = Table({name: column for name, column in table.columns.items() if name != filled.target}, table.positions)
    fields = [
        row_numbers(table.positions),
        Field(_("Your label"), labels, swatch=lambda row: colours.get(labels[row].as_py())),
        Field(_("Model's answer"), cells, swatch=lambda row: colours.get(cells[row].as_py())),
        Field(_("Confidence"), confidence, _percent_or_blank),
        *cell_fields(others),
    ]
    return Grid(_("All rows"), fields)


def _percent_or_blank(share: float) -> str:
    return "" if np.isnan(share) else formats.percent(share)


def totals_grid(filled: Filled) -> Grid:
    """For each class, the rows that a person gave it and those that the model did."""
    answers, values = filled.answers, filled.table[filled.target].categories
    if filled.has_tags:
        given = count_tags(values)
    else:
        given = dict(zip(values.labels.to_pylist(), np.bincount(values.codes + 1)[1:].tolist(), strict=False))
    classes, colours = answers.classes, class_colours(answers.classes)
    by_person = np.array([given.get(name, 0) for name in classes], float)
    by_model = answers.given[:, filled.is_unlabelled].sum(1).astype(float)
    shares = (by_person + by_model) / max(len(filled.table), 1)
    fields = [
        Field(_("Class"), strings_of(classes), swatch=lambda row: colours[classes[row]]),
        Field(_("By you"), by_person, formats.count),
        Field(_("By the model"), by_model, formats.count),
        Field(_("Share"), shares, formats.percent, tint=lambda row: (colours[classes[row]], shares[row]), bar=True),
    ]
    return Grid(_("Totals"), fields)
