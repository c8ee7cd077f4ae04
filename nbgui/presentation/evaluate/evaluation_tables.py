"""A validation's results as sentences and tables."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.positions import find_positions
from nbgui.core.evaluation.metrics import Metrics
from nbgui.core.evaluation.results import Results
from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.core.runtime.arrays import Floats, Ints, share
from nbgui.core.workflows.validate import Evaluation
from nbgui.presentation import formats
from nbgui.presentation.evaluate.cut_off import span
from nbgui.presentation.grid import Field, Grid, class_names, figures, texts
from nbgui.presentation.language import _
from nbgui.presentation.predictions import answer_fields, cell_fields, row_numbers, shown_probabilities

MOST_LISTED_ROWS = 10_000
MOST_CLASSES_AT_FULL_WIDTH = 4
"""A larger confusion matrix has its rows beside it in the window."""
_MATRIX_CHARACTERS, _HALF_MATRIX_CHARACTERS = 100, 50


def summary_figures(metrics: Metrics) -> list[tuple[str, str, str]]:
    """Each figure's name, value and meaning."""
    return [
        (_("Accuracy"), formats.percent(metrics.accuracy), _("The share of rows answered rightly.")),
        (
            _("Balanced accuracy"),
            formats.percent(metrics.balanced_accuracy),
            _("The share of each class that is found, averaged so that rare classes count as much as common ones."),
        ),
        (_("Kappa"), formats.fixed(metrics.kappa), _("Agreement beyond chance: 0 is guessing and 1 is perfect.")),
        (
            _("Log loss"),
            formats.fixed(metrics.log_loss),
            _("The penalty for being confidently wrong: lower is better, and 0 is perfect."),
        ),
        (
            _("AUC"),
            formats.fixed(metrics.auc),
            _("How well rows of a class are ranked above the others: 0.5 is guessing and 1 is perfect."),
        ),
    ]


def per_class_grid(metrics: Metrics) -> Grid:
    rows = [*metrics.per_class.values(), metrics.macro, metrics.weighted]
    labels = strings_of([*metrics.per_class, _("Average"), _("Average, by rows")])
    classes = len(metrics.per_class)

    def named(plain: str, term: str, values: list[float | None], about: str) -> Field:
        """Plain words first, and the statistical term under them."""
        name = _("{plain} ({term})").format(plain=plain, term=term)
        return replace(figures(plain, values, formats.percent, about), caption=term, name=name)

    return Grid(
        _("Figures for each class"),
        [
            Field(_("Class"), labels, swatch=lambda row: row if row < classes else None),
            named(
                _("Answers right"),
                _("precision"),
                [row.precision for row in rows],
                _("How often this answer is right when it is given."),
            ),
            named(
                _("Rows found"),
                _("recall, sensitivity"),
                [row.recall for row in rows],
                _("The share of the class's rows that get this answer."),
            ),
            named(
                _("Others cleared"),
                _("specificity"),
                [row.specificity for row in rows],
                _("The share of the other classes' rows that do not get this answer."),
            ),
            figures("F1", [row.f1 for row in rows], formats.percent, _("High only if precision and recall both are.")),
            figures(_("AUC"), [row.auc for row in rows], formats.fixed),
            figures(_("Rows (support)"), [row.support for row in rows], formats.count),
        ],
    )


def intervals_grid(metrics: Metrics) -> Grid:
    rows = list(metrics.per_class.values())
    return Grid(
        _("Where the true figures likely lie (95% intervals)"),
        [
            class_names(_("Class"), list(metrics.per_class)),
            texts(_("Sensitivity"), [span(row.sensitivity_interval) for row in rows]),
            texts(_("Specificity"), [span(row.specificity_interval) for row in rows]),
            texts(_("AUC"), [span(row.auc_interval, is_share=False) for row in rows]),
        ],
    )


def confusion_grid(results: Results, *, in_window: bool = False) -> Grid:
    """The confusion matrix. Field 0 names the true class, and field 1 + j is answer j."""
    confusion = results.confusion
    shares = share(confusion, confusion.sum(1, keepdims=True))
    is_halved = in_window and len(results.classes) > MOST_CLASSES_AT_FULL_WIDTH
    characters = _HALF_MATRIX_CHARACTERS if is_halved else _MATRIX_CHARACTERS
    names, headings = formats.numbered_if_long(results.classes, max(characters // len(results.classes), 3))
    unanswered = [_("no answer")] if confusion[:, -1].any() else []
    answers, headings = [*results.classes, *unanswered], [*headings, *unanswered]
    fields = [class_names(_("True"), names)]
    for index, answer in enumerate(answers):
        tip = partial(_confusion_tip, results, shares, answer, index)
        fields.append(
            Field(
                headings[index],
                confusion[:, index],
                formats.sparse_count,
                tint=partial(_cell_tint, shares, index),
                tip=tip,
                name=answer,
            )
        )
    return Grid(_("Confusion matrix: true class down, answer across"), fields)


def tested_rows_grid(evaluation: Evaluation, rows: Ints, title: str) -> tuple[Grid, Ints]:
    """List tested `rows` with their answers, as far as they are in memory. Also returns the rows listed."""
    table = evaluation.dataset.table
    results = evaluation.results
    wanted = len(rows)
    places, is_held = find_positions(table.positions, evaluation.positions[rows])
    rows = rows[is_held][:MOST_LISTED_ROWS]
    cells = table.take(places[:MOST_LISTED_ROWS])
    answers = results.answers[rows]
    truth = results.truth[rows]
    given = pa.DictionaryArray.from_arrays(truth, strings_of(results.classes))
    target = evaluation.dataset.schema.target
    # Only the chosen class is read, and a large validation keeps no other.
    confidences = np.broadcast_to(shown_probabilities(answers.confidence), (len(answers.classes), len(rows)))
    fields = [
        row_numbers(cells.positions),
        Field(_("True class"), given, swatch=lambda row: int(truth[row])),
        *answer_fields(answers, confidences),
        *(column for name, column in zip(cells.columns, cell_fields(cells), strict=True) if name != target),
    ]
    note = _("Showing {shown:,} of {rows:,} rows").format(shown=len(rows), rows=wanted) if len(rows) < wanted else ""
    return Grid(title, fields, note=note), rows


def reliability_grid(record: ValidationSummary) -> Grid:
    bands = [band for band in record.bands if band.rows]
    return Grid(
        _("Right, by confidence"),
        [
            texts(_("Confidence"), [f"{band.low * 100:g}% – {band.high * 100:g}%" for band in bands]),
            figures(_("Rows"), [band.rows for band in bands], formats.count),
            figures(_("Right"), [band.right / band.rows for band in bands], formats.percent),
        ],
    )


def _cell_tint(shares: Floats, answer: int, truth: int) -> tuple[int | None, float]:
    return truth if truth == answer else None, float(shares[truth, answer]) ** 0.5


def _confusion_tip(results: Results, shares: Floats, answer: str, index: int, truth: int) -> str:
    return _("{share} of the “{truth}” rows were answered “{answer}”").format(
        share=formats.percent(shares[truth, index]), truth=results.classes[truth], answer=answer
    )
