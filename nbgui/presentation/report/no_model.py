"""The first pages for a table with no model: what it holds, and what stands out in it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nbgui.core.explore.profiles import class_rates, distribution
from nbgui.core.explore.ranking import rank_all_columns
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.segments import find_segments
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.explore.conditions import column_name, conditions_text
from nbgui.presentation.explore.counts import counts_exhibit
from nbgui.presentation.explore.findings import FindingKind, findings
from nbgui.presentation.explore.rates import class_of_interest
from nbgui.presentation.explore.scopes import coverage
from nbgui.presentation.grid import Field, Grid, class_names
from nbgui.presentation.language import _, ngettext, sentences
from nbgui.presentation.report.drivers import (
    MOST_DRIVERS,
    column_sentence,
    not_causes,
    rates_chart,
    scope_phrase,
    share_text,
)
from nbgui.presentation.report.layout import Block, Box, Bullets, Paragraph, chart_block, table_blocks, topic
from nbgui.presentation.report.naming import quoted_list

_MOST_SEGMENTS, _MOST_CLASSES, _MOST_VALUES = 3, 10, 60
_ASIDES = (FindingKind.PAIR, FindingKind.BLANKS)


def no_model_blocks(scope: Scope, filtering: str, progress: Progress) -> Iterator[Block]:
    """`filtering` says which rows the scope holds, if not all."""
    found = findings(scope, progress.part(0, 0.8))
    if filtering:
        left = ngettext("That leaves {count:,} row.", "That leaves {count:,} rows.", len(scope.everyone))
        filtering = sentences(filtering, left.format(count=len(scope.everyone)))
    yield topic(_("The question"), Paragraph(sentences(_question(scope), filtering, coverage(scope, by_class=True))))
    if not len(scope.everyone):
        yield [Paragraph(found[0].text)]
        return
    asides = [finding for finding in found if finding.topic in _ASIDES]
    if scope.compares_classes:
        yield from _comparison(scope, progress.part(0.8, 1))
    if asides:
        title = _("Other findings") if scope.compares_classes else _("The findings")
        yield topic(title, Bullets([finding.text for finding in asides]))
    if scope.compares_classes:
        return
    if not asides:
        yield topic(_("The findings"), Paragraph(_("No two columns clearly go together, and few cells are blank.")))
    yield from _first_column(scope, [name for finding in asides for name in finding.columns], progress.part(0.8, 1))


def _question(scope: Scope) -> str:
    if scope.compares_classes:
        question = _("What goes with “{target}”?").format(target=column_name(scope, scope.target or ""))
    else:
        question = _("What stands out in this table?")
    rows, columns = scope.dataset.row_count, len(scope.dataset.table.columns)
    size = ngettext(
        "The data has {rows} rows and {count:,} column.", "The data has {rows} rows and {count:,} columns.", columns
    )
    return sentences(question, size.format(rows=formats.count(rows), count=columns))


def _comparison(scope: Scope, progress: Progress) -> Iterator[Block]:
    ranking, sizes = scope.remembered(rank_all_columns, progress), scope.labelled.class_weights
    telling = ranking.names[: min(int(ranking.confirmed.sum()), MOST_DRIVERS)]
    lead_class = class_of_interest(scope)
    index = lead_class if (sizes > 0).sum() == 2 else None
    overall = _("Overall, {share} of the rows are “{name}”.").format(
        share=share_text(sizes[lead_class] / sizes.sum()), name=scope_phrase(scope, lead_class)
    )
    target = column_name(scope, scope.target or "")
    if telling:
        lead = _("“{target}” goes most closely with {columns}.").format(
            target=target, columns=quoted_list([column_name(scope, name) for name in telling])
        )
    else:
        lead = _("No column goes with “{target}” by more than chance could explain.").format(target=target)
    yield topic(_("The answer"), Box(overall, "verdict", lead))
    if said := list(filter(None, (column_sentence(scope, name, index, progress.quiet()) for name in telling))):
        yield [Bullets(said), Paragraph(not_causes(), "note")]
    charted = next((name for name in telling if not scope.type(name).has_words), None)
    chart = None if charted is None else rates_chart(scope, class_rates(scope, charted, "time", progress), index)
    if chart is not None:
        yield chart
    yield from _segments(scope, index, progress)
    if index is None or chart is None:
        yield from table_blocks(_classes_grid(scope), _MOST_CLASSES)


def _classes_grid(scope: Scope) -> Grid:
    rows, weights = scope.labelled, scope.labelled.class_weights
    observed = np.bincount(rows.labels, minlength=len(weights)) if scope.is_survey else weights
    fields = [
        class_names(_("Class"), rows.classes.to_pylist()),
        Field(_("Rows (unweighted)") if scope.is_survey else _("Rows"), observed, formats.count),
        Field(_("Share (weighted)") if scope.is_survey else _("Share"), weights / weights.sum(), formats.percent),
    ]
    largest_first = np.argsort(-weights, kind="stable") if len(weights) > _MOST_CLASSES else None
    return Grid(_("Classes of “{column}”").format(column=column_name(scope, scope.target or "")), fields, largest_first)


def _segments(scope: Scope, index: int | None, progress: Progress) -> Iterator[Block]:
    """List the strongest groups that take several conditions to describe, those of one class first."""
    combined = [segment for segment in scope.remembered(find_segments, progress) if len(segment.columns) > 1]
    segments = sorted(combined, key=lambda segment: segment.class_index != index)[:_MOST_SEGMENTS]
    text = _("Where {conditions}: {share} of {rows} rows are “{name}”, against {overall} overall.")
    points = [
        text.format(
            conditions=conditions_text(scope, segment.conditions),
            share=share_text(segment.share),
            rows=formats.count(segment.observed),
            name=scope_phrase(scope, segment.class_index),
            overall=share_text(segment.overall),
        )
        for segment in segments
    ]
    if points:
        note = Paragraph(_("Each was found on half of the rows and confirmed on the others."), "note")
        yield topic(_("Groups that stand out"), Bullets(points), note)


def _first_column(scope: Scope, mentioned: list[str], progress: Progress) -> Iterator[Block]:
    """Chart the first column that can be, of those `mentioned` or else of all."""
    for name in (*mentioned, *scope.evidence_columns):
        has_many_values = scope.type(name).has_labels and scope.dataset.included[name].distinct > _MOST_VALUES
        counts = None if has_many_values else distribution(scope, name, "time", progress)
        if counts and (figure := counts_exhibit(scope, counts, as_shares=False).figure):
            yield chart_block(replace(figure, title=_("Rows by “{column}”").format(column=column_name(scope, name))))
            return
