"""The first pages for a model whose classes all matter: how often it is right, why, and what to check."""

from collections.abc import Iterator

import numpy as np

from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.validate import Evaluation
from nbgui.presentation.explore.statistics import whole_percent
from nbgui.presentation.figures import Axis, Boxes, Figure, Labels, Mark, row_axis
from nbgui.presentation.language import _
from nbgui.presentation.report.answer import answer_block, question_block
from nbgui.presentation.report.drivers import drivers_block, driving_tables, rates_chart, scope_class, table_rates
from nbgui.presentation.report.examples import example_blocks
from nbgui.presentation.report.findings import Findings
from nbgui.presentation.report.layout import Block, chart_block
from nbgui.presentation.report.next_steps import steps_block
from nbgui.presentation.report.sorted_rows import file_count_blocks

_MOST_CLASSES, _ROW_HEIGHT = 10, 19


def ordinary_model_blocks(findings: Findings, with_examples: bool, progress: Progress) -> Iterator[Block]:
    yield question_block(findings)
    yield answer_block(findings, _("The answer"))
    rates = _driver_chart(findings, progress.part(0, 0.2))
    if rates is None and findings.evaluation is not None:
        yield _classes_chart(findings.evaluation)
    yield drivers_block(findings, progress.part(0.2, 1))
    if rates is not None:
        yield rates
    yield steps_block(findings, progress.quiet())
    if with_examples:
        yield from example_blocks(findings)
    if findings.sorted_rows is not None:
        yield from file_count_blocks(findings, progress.quiet())


def _driver_chart(findings: Findings, progress: Progress) -> Block | None:
    """Chart the class of interest by the most important column, unless that is a text."""
    scope, index, tables = findings.scope, scope_class(findings), driving_tables(findings.card)
    if scope is None or index is None or not tables:
        return None
    return rates_chart(scope, table_rates(scope, tables[0], progress), index)


def _classes_chart(evaluation: Evaluation) -> Block:
    results = evaluation.results
    tested = np.count_nonzero(results.support)
    shown = np.sort(np.argsort(-results.support, kind="stable")[: min(tested, _MOST_CLASSES)])
    right, rows = np.diagonal(results.confusion)[shown] / results.support[shown], np.arange(len(shown), dtype=float)
    marks: list[Mark] = [
        Boxes(np.zeros(1), right[[row]], rows[[row]] - 0.33, rows[[row]] + 0.33, index, 0.85)
        for row, index in enumerate(shown.tolist())
    ]
    marks.append(Labels(right, rows, list(map(whole_percent, right)), colour="text"))
    fifths = [(fifth / 5, f"{fifth / 5:.0%}") for fifth in range(6)]
    measure = Axis(_("Share of the class's rows that got the right answer"), fifths, (0, 1.08))
    names = row_axis(_("True class"), [results.classes[index] for index in shown], 40)
    figure = Figure(_("How often each class is recognised"), measure, names, marks, (), _ROW_HEIGHT * len(shown))
    cut = _("Only the {shown:,} largest of {classes:,} classes are shown.").format(shown=len(shown), classes=tested)
    return chart_block(figure, cut if len(shown) < tested else "")
