"""Classified rows as a table: the input as typed, the answer, each class's probability, and a note."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.choices import Kind
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import ColumnReading, Table
from nbgui.core.data.values import positions_in
from nbgui.core.io.export import Sheet, export
from nbgui.core.messages import Notice
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.decisions import Answers
from nbgui.core.model.prediction import Classified, Remark, classify_table
from nbgui.core.model.terms.base import Mention
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.grid import Field, Grid
from nbgui.presentation.language import N_, _, sentence_gap

_REMARKS = {
    "no_answer": N_("No answer: every class is ruled out. Use λ above 0."),
    "rules_out": N_("{column}: “{value}” rules out a class."),
    "absence_rules_out": N_("{column}: the absence of “{value}” rules out a class."),
    "tie": N_("A tie: the first of the tied classes is given."),
    "unsure": N_("Unsure: below the chosen confidence."),
    "prior_only": N_("No evidence: the answer comes from the priors."),
    "unseen_value": N_("{column}: “{value}” was never seen in training, so it gives no evidence."),
    "unseen_words": N_("{column}: words never seen in training give no evidence ({value})."),
    "wild_value": N_("{column}: “{value}” is far outside the values seen in training, so it gives no evidence."),
    "unreadable": N_("{column}: “{value}” cannot be read, so it gives no evidence."),
}
_MOST_CLASSES_COUNTED = 6
_ROWS_AT_A_TIME = 250_000


def export_predictions(classifier: Classifier, dataset: Dataset, path: Path, progress: Progress) -> list[Notice]:
    """Every row of the source, and what streaming it found. The added headings are the same in every language."""
    found: list[Notice] = []
    refuse_overwriting(path, [dataset.source.path])

    def batches() -> Iterator[tuple[pa.Table, Progress]]:
        for table, subprogress in dataset.batches(progress):
            found.extend(table.notices)
            for start, part in subprogress.shared(range(0, max(len(table), 1), _ROWS_AT_A_TIME)):
                rows = table if len(table) <= _ROWS_AT_A_TIME else table.take(slice(start, start + _ROWS_AT_A_TIME))
                yield _exported(classify_table(classifier, rows, part.part(0, 0.3))), part.part(0.3, 1)

    columns = dataset.table.columns.values()
    numeric = frozenset(column.heading for column in columns if _is_plain_number(column.reading))
    export(path, Sheet("predictions", batches(), numeric))
    return found


def predictions_grid(classified: Classified) -> Grid:
    answers, table = classified.answers, classified.table
    shown = shown_probabilities(answers.probabilities, classified.ruled_out)
    fields = [
        row_numbers(table.positions),
        *answer_fields(answers, shown),
        *cell_fields(table),
        *(Field(f"P({name})", row, formats.percent) for name, row in zip(answers.classes, shown, strict=True)),
        Field(_("Note"), notes(classified.remarks, len(table)), muted=True, is_prose=True),
    ]
    return Grid(_("Results"), fields, note=_summary(classified))


def _summary(classified: Classified) -> str:
    """How many rows got each answer and, if the file has the true classes, how many are right."""
    answers, target = classified.answers, classified.classifier.schema.target
    counts = np.bincount(answers.chosen + 1, minlength=len(answers.classes) + 1)
    commonest = np.argsort(-counts[1:], kind="stable")[:_MOST_CLASSES_COUNTED].tolist()
    entries = [(formats.shortened(answers.classes[index], 20), counts[index + 1]) for index in commonest]
    entries += [(_("no answer"), counts[0]), (_("unsure"), answers.unsure.sum())]
    parts = [f"{name}: {count:,}" for name, count in entries if count]
    if target is not None and target in classified.table.columns:
        given = classified.table[target].categories
        truth = np.append(positions_in(classified.classifier.statistics.classes, given.labels), -1)[given.codes]
        if (truth >= 0).any():
            right = ((truth == answers.chosen) & (truth >= 0))[given.codes >= 0].mean()
            parts.append(
                _("{share} agree with the file's “{column}”").format(share=formats.percent(right), column=target)
            )
    return " · ".join(parts)


def row_numbers(positions: Ints) -> Field:
    return Field(_("Row"), positions + 1, formats.count, muted=True)


def answer_fields(answers: Answers, shown: Floats) -> list[Field]:
    classes, chosen = answers.classes, answers.chosen
    unsure = [_("unsure ({name})").format(name=name) for name in classes]
    tied = [_("{name} (tie)").format(name=name) for name in classes]
    codes = np.where(chosen < 0, 3 * len(classes), chosen + len(classes) * np.where(answers.tied, 2, answers.unsure))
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
            is_numeric=column.reading.kind is Kind.NUMBER,
            is_prose=column.reading.kind is Kind.TEXT,
            has_decimal_point=_is_plain_number(column.reading),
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
    if not isinstance(about, Mention):
        return about, pa.repeat(template, len(about))
    before, after = (part.format(column=about.column) for part in re.split("{value}", template))
    return about.rows, pc.binary_join_element_wise(before, about.values, after, "")


def _exported(classified: Classified) -> pa.Table:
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
    headings = [column.heading for column in columns]
    taken = set(headings)
    for name in added:
        numbered = (name if number == 1 else f"{name} {number}" for number in range(1, len(taken) + 2))
        headings.append(next(heading for heading in numbered if heading not in taken))
        taken.add(headings[-1])
    return pa.table([*(column.cells for column in columns), *added.values()], headings)


def _is_plain_number(reading: ColumnReading) -> bool:
    """Under a decimal comma, Excel must not be given 1.250 as a number."""
    return reading.kind is Kind.NUMBER and reading.number_format.decimal_mark == "."


def _place(chosen: Ints, row: int) -> int | None:
    return None if chosen[row] < 0 else int(chosen[row])


def _sort_key(table: Table, name: str) -> Callable[[], "np.typing.NDArray[Any]"] | None:
    column = table[name]
    if column.reading.kind is Kind.DATE:
        return lambda: column.dates
    return (lambda: column.numbers) if column.reading.is_numeric else None
