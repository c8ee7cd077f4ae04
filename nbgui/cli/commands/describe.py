"""`nbgui describe` summarises a data file, with the figures of the Explore page."""

import math
from argparse import Namespace

from nbgui.cli.inputs import open_data, summary_columns_for, weights_are_repeats
from nbgui.cli.output import json_count, print_json, print_line, print_notices
from nbgui.cli.tables import print_grid
from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.settings import Settings
from nbgui.core.explore.associations import Measure
from nbgui.core.explore.by_class import ClassTest, ColumnByClass, comparable_columns
from nbgui.core.explore.pairs import Pairs, pair_columns
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.segments import Segment, find_segments
from nbgui.core.explore.summaries import ColumnSummary, summarise_columns
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.explore.by_class import ByClassTable, as_exhibit, by_class_table
from nbgui.presentation.explore.conditions import conditions_text, group_name
from nbgui.presentation.explore.findings import findings
from nbgui.presentation.explore.overview import overview_grid
from nbgui.presentation.explore.relationships import pairs_grid
from nbgui.presentation.explore.segments import segment_sentence
from nbgui.presentation.kind_wording import KIND_WORDING
from nbgui.presentation.language import _
from nbgui.presentation.short_names import full_texts, key_lines

_PAIRS_PRINTED = 20


def run(options: Namespace, progress: Progress) -> None:
    dataset = open_data(options, progress.part(0, 0.3))
    # A class that was only guessed splits nothing, since the data need not have one.
    is_chosen = dataset.choices.target or dataset.choices.reading.has_class_file
    target = dataset.schema.target if is_chosen else None
    scope = Scope(dataset, target, Settings().effective_tokenizing, weights_are_repeats=weights_are_repeats(options))
    print_notices(dataset.notices)
    summaries = scope.remembered(summarise_columns, progress.part(0.3, 0.5))
    pairs = pair_columns(scope, progress.part(0.5, 0.8), most_work=None)
    segments = scope.remembered(find_segments, progress.part(0.8, 0.9))
    by_class = _by_class(scope, options, progress.part(0.9, 1))
    if options.json:
        print_json(_as_json(scope, summaries, pairs, segments) | {"by_class": by_class and _table_json(by_class)})
        return
    print_line("\n".join(finding.text for finding in findings(scope, progress.quiet())) + "\n")
    print_grid(overview_grid(scope, progress.quiet()))
    if by_class:
        print_grid(as_exhibit(by_class).grid)
    if pairs.meaningful:
        print_grid(pairs_grid(pairs), _PAIRS_PRINTED)
    for segment in segments:
        print_line(segment_sentence(scope, segment))
    if key := full_texts(dataset.schema):
        print_line("\n".join(["", _("Key to the short names"), *key_lines(dataset.schema, key)]))


def _by_class(scope: Scope, options: Namespace, progress: Progress) -> ByClassTable | None:
    if not scope.compares_classes:
        if options.summarise:
            raise Refusal("summary_needs_classes")
        return None
    offered = comparable_columns(scope)
    for name in options.summarise or ():
        if name not in offered:
            raise Refusal("cannot_be_summarised", column=name, columns=tuple(offered))
    return by_class_table(scope, progress, columns=summary_columns_for(options))


def _table_json(table: ByClassTable) -> dict[str, object]:
    columns = {column.name: _column_by_class(table.scope, column) for column in table.columns}
    return {"classes": table.class_names, "columns": columns}


def _column_by_class(scope: Scope, column: ColumnByClass) -> dict[str, object]:
    described: dict[str, object] = {"test": _test(column.test)}
    described["values"] = [
        {
            "value": group_name(scope, value.condition),
            "n": list(map(json_count, value.observed.tolist())),
            "share": None if value.shares is None else value.shares.tolist(),
            "test": _test(value.test),
        }
        for value in [*column.values, *filter(None, [column.blanks])]
    ]
    if column.numbers:
        summaries = [one and KIND_WORDING[scope.kind(column.name)].as_json(one) for one in column.numbers.summaries]
        described["numbers"] = {"summaries": summaries, "scores": column.scores, "test": _test(column.numbers.test)}
    return described


def _test(test: ClassTest | None) -> dict[str, object] | None:
    if test is None or math.isnan(test.association.statistic):
        return None
    found = test.association
    is_chi_square = found.measure is Measure.CRAMER
    return {
        "name": "chi_square" if is_chi_square else "f",
        "statistic": _number(found.statistic),
        "degrees": [found.degrees] if is_chi_square else [found.degrees, found.spare_degrees],
        "p": _number(found.p_value),
        "is_rough": test.is_rough,
    }


def _as_json(scope: Scope, summaries: list[ColumnSummary], pairs: Pairs, segments: list[Segment]) -> dict[str, object]:
    return {
        "rows": len(scope.everyone),
        "effective_rows": json_count(scope.effective_size(scope.everyone)),
        "is_sample": scope.dataset.is_sample,
        "target": scope.target,
        "columns": {summary.name: _column(summary) for summary in summaries},
        "pairs": [
            {"columns": pair.columns, "measure": pair.measure, "value": _number(pair.value), "p": _number(pair.p_value)}
            for pair in pairs.associations
        ],
        "segments": [
            {
                "columns": segment.columns,
                "description": conditions_text(scope, segment.conditions),
                "rows": json_count(segment.rows),
                "observed": json_count(segment.observed),
                "class": segment.class_name,
                "share": segment.share,
                "overall": segment.overall,
            }
            for segment in segments
        ],
    }


def _column(summary: ColumnSummary) -> dict[str, object]:
    described: dict[str, object] = {
        "kind": summary.kind,
        "missing": json_count(summary.missing),
        "distinct": summary.distinct,
    }
    if summary.commonest is not None:
        described["commonest"], described["commonest_share"] = summary.commonest
    if summary.numbers is None:
        return described
    return described | KIND_WORDING[summary.kind].as_json(summary.numbers)


def _number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
