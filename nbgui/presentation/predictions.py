"""The fields that show classified rows: the input as typed, the answer, its probability, and a note."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.table import ColumnReading, Table
from nbgui.core.model.decisions import Answers
from nbgui.core.model.prediction import Remark
from nbgui.core.model.terms.base import Mention
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.presentation import formats
from nbgui.presentation.grid import Field
from nbgui.presentation.language import N_, _, sentence_gap

_REMARKS = {
    "no_answer": N_("No answer: every class is ruled out. Use λ above 0."),
    "rules_out": N_("{column}: “{value}” rules out a class."),
    "absence_rules_out": N_("{column}: the absence of “{value}” rules out a class."),
    "tie": N_("A tie: the first of the tied classes is given."),
    "unsure": N_("Unsure: below the chosen confidence."),
    "to_check": N_("To check: not sure enough to be left to the model."),
    "prior_only": N_("No evidence: the answer comes from the priors."),
    "unseen_value": N_("{column}: “{value}” was never seen in training, so it gives no evidence."),
    "unseen_words": N_("{column}: words never seen in training give no evidence ({value})."),
    "unseen_words_by_runs": N_("{column}: words never seen in training count only by their parts ({value})."),
    "wild_value": N_("{column}: “{value}” is far outside the values seen in training, so it gives no evidence."),
    "unreadable": N_("{column}: “{value}” cannot be read, so it gives no evidence."),
}


def row_numbers(positions: Ints) -> Field:
    return Field(_("Row"), positions + 1, formats.count, muted=True)


def answer_fields(answers: Answers, shown: Floats) -> list[Field]:
    classes, chosen = answers.classes, answers.chosen
    unsure = [_("unsure ({name})").format(name=name) for name in classes]
    tied = [_("{name} (tie)").format(name=name) for name in classes]
    first_of_form = np.select([answers.tied, answers.unsure], [2 * len(classes), len(classes)])
    codes = np.where(chosen < 0, 3 * len(classes), first_of_form + chosen)
    names = pa.DictionaryArray.from_arrays(codes, strings_of([*classes, *unsure, *tied, _("no answer")]))
    confidence = np.where(chosen < 0, np.nan, shown[chosen, np.arange(len(chosen))])
    return [
        Field(_("Answer"), names, sort_key=lambda: codes, swatch=lambda row: _place(chosen, row)),
        Field(
            _("Confidence"),
            confidence,
            formats.percent,
            tint=lambda row: None if chosen[row] < 0 else (int(chosen[row]), confidence[row]),
            bar=True,
        ),
    ]


def cell_fields(table: Table) -> list[Field]:
    """Every column as typed."""
    return [
        Field(
            column.heading,
            column.cells,
            sort_key=_sort_key(table, name),
            is_numeric=column.type.is_quantity,
            is_prose=column.type.has_words,
            has_decimal_point=is_plain_number(column.reading),
        )
        for name, column in table.columns.items()
    ]


def shown_probabilities(probabilities: Floats, ruled_out: Flags | None = None) -> Floats:
    """Rounding must not pass for certainty: 0 and 1 remain only where classes really are ruled out."""
    inexact = np.clip(probabilities, np.finfo(float).tiny, np.nextafter(1, 0))
    if ruled_out is None:
        return inexact
    return np.where(ruled_out | ((~ruled_out).sum(0) == 1), probabilities, inexact)


def notes(remarks: Sequence[Remark], row_count: int) -> pa.StringArray:
    said = [_worded(remark) for remark in remarks]
    rows = np.concatenate([rows for rows, _ in said])
    sentences = pa.concat_arrays([texts for _, texts in said]).take(np.argsort(rows, kind="stable"))
    offsets = np.append(0, np.cumsum(np.bincount(rows, minlength=row_count))).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, sentences), sentence_gap())


def _worded(remark: Remark) -> tuple[Ints, pa.StringArray]:
    template, about = _(_REMARKS[remark.code]), remark.about
    tag = "" if remark.tag is None else f"[{remark.tag}] "
    if not isinstance(about, Mention):
        return about, pa.repeat(tag + template, len(about))
    before, after = (part.format(column=about.column) for part in re.split("{value}", template))
    return about.rows, pc.binary_join_element_wise(tag + before, about.values, after, "")


def unique_headings(own: list[str], added: list[str]) -> list[str]:
    """The `own` headings and then the `added` ones, numbering any that is taken."""
    headings = list(own)
    taken = set(own)
    for name in added:
        numbered = (name if number == 1 else f"{name} {number}" for number in range(1, len(taken) + 2))
        headings.append(next(heading for heading in numbered if heading not in taken))
        taken.add(headings[-1])
    return headings


def is_plain_number(reading: ColumnReading) -> bool:
    """Under a decimal comma, Excel must not be given 1.250 as a number."""
    return reading.type.is_quantity and reading.number_format.decimal_mark == "."


def _place(chosen: Ints, row: int) -> int | None:
    return None if chosen[row] < 0 else int(chosen[row])


def _sort_key(table: Table, name: str) -> Callable[[], "np.typing.NDArray[Any]"] | None:
    column = table[name]
    return (lambda: column.magnitudes) if column.type.has_scale or column.reading.is_numeric else None
