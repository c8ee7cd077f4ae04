"""The first pages where the job is to find a rare class: what checking the top rows finds, and those rows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from nbgui.core.evaluation.curves import Curve, gains_curve
from nbgui.core.explain.reasons import has_reasons
from nbgui.core.model.listing import Listing
from nbgui.core.model.validation_summary import TopTenth, ValidationSummary
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.classify.shared_reasons import ListReasons, all_reasons
from nbgui.presentation.evaluate.headlines import TENTH, found_interval
from nbgui.presentation.explore.statistics import whole_percent
from nbgui.presentation.figures import Axis, Dots, Figure, Labels, Line, Mark
from nbgui.presentation.grid import Field, Grid, texts
from nbgui.presentation.language import _, sentences
from nbgui.presentation.predictions import row_numbers
from nbgui.presentation.report.answer import answer_block, question_block
from nbgui.presentation.report.drivers import drivers_block, share_text
from nbgui.presentation.report.examples import own_rows_note, row_fields, shown_text, tested_rows
from nbgui.presentation.report.findings import ClassifiedFile, Findings
from nbgui.presentation.report.layout import Block, Bullets, chart_block, table_blocks, topic
from nbgui.presentation.report.next_steps import file_warnings

_PERCENTS = np.array([5, 10, 20, 30, 50])
_MARKED = np.array([10, 30, 50])
_ROWS_LISTED, _TEXTS_LISTED = 15, 10
_ROWS_SUPPOSED = 1000
_MOST = 0.8
_REASONS, _COMMON_REASONS, _WIDEST_REASON = 2, 4, 70


def rare_class_blocks(findings: Findings, with_examples: bool, progress: Progress) -> Iterator[Block]:
    record, index, evaluation = findings.record, findings.rare_class, findings.evaluation
    assert record is not None and record.rare_class is not None and index is not None
    top, name = record.rare_class, findings.phrase(index)
    curve = None if evaluation is None else gains_curve(evaluation.results, evaluation.results.classes.index(top.name))
    yield question_block(findings)
    yield answer_block(findings, _("The answer"))
    if curve is not None:
        yield chart_block(_gains_figure(curve, name))
    yield drivers_block(findings, progress)
    yield topic(_("What to do"), Bullets(_steps(findings, record, top, curve, name)), *file_warnings(findings))
    if curve is not None:
        yield from table_blocks(_yields_grid(curve, top, name, _rows_to_check(findings)))
    if with_examples and findings.file is not None:
        yield from _top_of_file(findings, findings.file, index, progress.quiet())
    elif with_examples:
        yield from _top_of_test(findings, index)


def _rows_to_check(findings: Findings) -> int:
    return _ROWS_SUPPOSED if findings.file is None else findings.file.summary.rows


def _steps(findings: Findings, record: ValidationSummary, top: TopTenth, curve: Curve | None, name: str) -> list[str]:
    if found_interval(record, top)[0] <= TENTH:
        return [_("Do not choose rows by this model yet. It needs more rows, or columns that say more.")]
    rows = _rows_to_check(findings)
    checked = max(round(TENTH * rows), 1)
    if findings.file is None:
        first = _("Rank new rows by the model, and check the top {checked:,} of every {rows:,}.")
    else:
        first = _("Of the {rows:,} rows in “{file}”, check the {checked:,} that the model ranks highest.")
    expected = _("If they are like the tested rows, about {found} will be “{name}”, against {chance} in a random pick.")
    plan = sentences(
        first.format(rows=rows, checked=checked, file=findings.file and findings.file.name),
        expected.format(found=_about(checked * top.precision), chance=_about(checked * top.share), name=name),
    )
    missed = _("The rows left unchecked would still hold {missed} of all “{name}” rows.")
    rest = missed.format(missed=whole_percent(1 - top.found), name=name)
    if curve is not None and top.found < _MOST:
        deep = int(np.searchsorted(curve.y, _MOST))
        further = _("To find {found} of them all, check the top {share}.")
        rest = sentences(rest, further.format(found=whole_percent(curve.y[deep]), share=whole_percent(curve.x[deep])))
    return [plan, rest, _("Treat a high rank as a reason to check a row, not as proof.")]


def _about(rows: float) -> str:
    return formats.fixed(rows, 1 if rows < 1 else 0)


def _gains_figure(curve: Curve, name: str) -> Figure:
    ends, x, y = np.array([0.0, 1.0]), curve.x[_MARKED - 1], curve.y[_MARKED - 1]
    marks: list[Mark] = [
        Line(ends, ends, "muted", dashed=True),
        Line(np.append(0, curve.x), np.append(0, curve.y), "accent"),
        Dots(x, y, "accent", "o"),
        Labels(x, y, list(map(whole_percent, y)), "above", "text"),
        Labels(np.array([0.62]), np.array([0.52]), [_("Checking at random")]),
    ]
    tenths = [(tenth / 10, f"{tenth / 10:.0%}") for tenth in range(11)]
    checked = Axis(_("Share of the rows checked, the highest ranked first"), tenths, (-0.02, 1.03))
    found = Axis(_("Share found"), tenths[::2], (-0.02, 1.12))
    return Figure(_("How many of the “{name}” rows are found by checking").format(name=name), checked, found, marks)


def _yields_grid(curve: Curve, top: TopTenth, name: str, rows: int) -> Grid:
    checked, found = _PERCENTS / 100, curve.y[_PERCENTS - 1].clip(0, 1)
    fields = [
        texts(_("Rows checked"), [_("Top {share}").format(share=whole_percent(share)) for share in checked]),
        Field(_("Number checked"), np.round(checked * rows), formats.count),
        Field(_("Expected finds"), found * top.share * rows, _about),
        Field(_("Finds among the checked"), (found * top.share / checked).clip(0, 1), share_text),
        Field(_("Share of all that are found"), found, whole_percent),
    ]
    title = _("What checking more or fewer of {rows:,} rows would find").format(rows=rows)
    note = _("A find is a row that is “{name}”. The figures are those of the test.").format(name=name)
    return Grid(title, fields, note=note)


def _listed_count(findings: Findings) -> int:
    return _TEXTS_LISTED if any(table.is_text for table in findings.card.tables) else _ROWS_LISTED


def _top_of_file(findings: Findings, file: ClassifiedFile, index: int, progress: Progress) -> Iterator[Block]:
    answers, table = file.classified.answers, file.classified.table
    listing = Listing(answers.classes[index], _listed_count(findings))
    rows = listing.first_rows(listing.sort_keys(answers))
    fields, shared = [_ranks(len(rows)), row_numbers(table.positions[rows])], ""
    if findings.reads_texts or not has_reasons(findings.classifier):
        fields += row_fields(findings, table, rows)
    else:
        worded = all_reasons(file.classified, rows, replace(listing, reasons=_REASONS), progress)
        reasons = ListReasons.of(worded, _REASONS)
        by_row = zip(*(column.to_pylist() for column in reasons.own), strict=True)
        fields.append(texts(_("What sets it apart"), [_reasons_text(findings, own) for own in by_row]))
        if reasons.common:
            common = _reasons_text(findings, list(reasons.common)[:_COMMON_REASONS])
            shared = _("The reasons that most of these rows share: {reasons}.").format(reasons=common)
    sampled = _("They are the highest of a sample of {rows:,} rows.").format(rows=len(table))
    note = sentences(shared, sampled if file.dataset.is_sample else "", own_rows_note())
    title = _("The rows of “{file}” to check first").format(file=file.name)
    yield from table_blocks(Grid(title, fields, note=note))


def _top_of_test(findings: Findings, index: int) -> Iterator[Block]:
    if (evaluation := findings.evaluation) is None:
        return
    results, table = evaluation.results, evaluation.dataset.table
    place = results.classes.index(findings.classifier.classes[index])
    scores, scored = results.class_probabilities(place)
    probabilities = np.full(len(results.truth), -1.0)
    probabilities[scored] = scores
    rows, places = tested_rows(evaluation)
    best = np.argsort(-probabilities[places], kind="stable")[: _listed_count(findings)]
    fields = [
        _ranks(len(best)),
        row_numbers(table.positions[rows[best]]),
        *row_fields(findings, table, rows[best]),
        texts(_("True class"), [results.classes[truth] for truth in results.truth[places[best]]]),
    ]
    hits = _("“{name}” was the true class of {count:,} of these {rows:,} rows, too few to judge the model by.").format(
        name=findings.phrase(index), count=np.count_nonzero(results.truth[places[best]] == place), rows=len(best)
    )
    note = sentences(hits, own_rows_note())
    yield from table_blocks(Grid(_("The rows that ranked highest in the test"), fields, note=note))


def _reasons_text(findings: Findings, reasons: Iterable[str]) -> str:
    """Only a reason that quotes a text can hold a personal detail. Masking others would hide their dates."""
    show = shown_text if any(table.is_text for table in findings.card.tables) else formats.shortened
    return _("; ").join(show(reason, _WIDEST_REASON) for reason in reasons if reason)


def _ranks(count: int) -> Field:
    """Number the rows of a list. Its probabilities are left out, as the very highest promise more than a test finds."""
    return Field(_("Rank"), np.arange(1, count + 1), formats.count)
