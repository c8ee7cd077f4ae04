"""The report's sections on how the model did in its test."""

from collections.abc import Iterator

import numpy as np

from nbgui.core.evaluation.curves import gains_curve
from nbgui.core.evaluation.results import Results
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.evaluate import evaluation_tables
from nbgui.presentation.evaluate.cut_off import cut_off_tiles, gains_figures, gains_sentence
from nbgui.presentation.evaluate.evaluation_figures import curve_figures
from nbgui.presentation.evaluate.headlines import cut_off_sentence
from nbgui.presentation.evaluate.methods import method_name
from nbgui.presentation.grid import Grid, figures, texts
from nbgui.presentation.language import _, sentences
from nbgui.presentation.report.answer import notices_of_test
from nbgui.presentation.report.findings import Findings
from nbgui.presentation.report.layout import (
    Block,
    Charts,
    Paragraph,
    Tiles,
    notice_blocks,
    table_blocks,
)

_FEW_CLASSES = 8
_MOST_IN_A_MATRIX = 30
_MOST_MISTAKES = 8


def accuracy_blocks(findings: Findings, progress: Progress) -> Iterator[Block]:
    evaluation, record = findings.evaluation, findings.record
    if evaluation is not None:
        method = _("Tested by: {method}").format(method=method_name(evaluation.validation))
        yield [Paragraph(method), Tiles(evaluation_tables.summary_figures(evaluation.metrics))]
    elif record is not None:
        yield [Paragraph(_("These figures are those that the model keeps from its last test."))]
    yield from notice_blocks(notices_of_test(findings))
    if evaluation is not None:
        yield from table_blocks(evaluation_tables.per_class_grid(evaluation.metrics))
        yield from table_blocks(evaluation_tables.intervals_grid(evaluation.metrics), _MOST_IN_A_MATRIX)
        yield from _confusion(evaluation.results)
        if curves := curve_figures(evaluation.results, None, progress):
            yield [Charts(curves)]
    if record is not None:
        yield from table_blocks(evaluation_tables.reliability_grid(record))


def _confusion(results: Results) -> Iterator[Block]:
    grid, classes = evaluation_tables.confusion_grid(results), results.classes
    if len(classes) <= _MOST_IN_A_MATRIX:
        yield from table_blocks(grid, compact=len(classes) > _FEW_CLASSES)
    if len(classes) > _FEW_CLASSES:
        yield from table_blocks(_commonest_mistakes(results))


def _commonest_mistakes(results: Results) -> Grid:
    mistakes = results.confusion[:, :-1] * (1 - np.eye(len(results.classes)))
    cells = np.argsort(-mistakes, axis=None, kind="stable")[: min(np.count_nonzero(mistakes), _MOST_MISTAKES)]
    truths, answers = np.divmod(cells, len(results.classes))
    fields = [
        texts(_("True class"), [results.classes[index] for index in truths]),
        texts(_("Answer"), [results.classes[index] for index in answers]),
        figures(_("Rows"), mistakes[truths, answers].tolist(), formats.count),
    ]
    return Grid(_("The commonest mistakes"), fields)


def cut_off_blocks(findings: Findings) -> Iterator[Block]:
    """Gains and lift for the class of interest or, among many classes, for the rarest."""
    evaluation, index = findings.evaluation, findings.class_of_interest
    if evaluation is None:
        return
    results = evaluation.results
    if index is None:
        index = int(findings.classifier.statistics.class_weights.argmin())
    name = findings.classifier.classes[index]
    index = results.classes.index(name)
    if (curve := gains_curve(results, index)) is None:
        return
    cut_off = evaluation.record.cut_off
    rule = cut_off_sentence(*cut_off) if cut_off else _("No cut-off is set.")
    tiles = [(tile.name, tile.value, tile.detail) for tile in cut_off_tiles(results, evaluation.metrics, index)]
    said = Paragraph(sentences(gains_sentence(evaluation.metrics, name), rule))
    yield [said, Tiles(tiles), Charts(gains_figures(curve, results, index))]
