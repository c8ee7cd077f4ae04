"""`nbgui describe` summarises a data file, with the figures of the Explore page."""

import math
from argparse import Namespace

from nbgui.cli.inputs import open_data
from nbgui.cli.output import print_json, print_line, print_notices
from nbgui.cli.tables import print_grid
from nbgui.core.contract.settings import Settings
from nbgui.core.explore.pairs import Pairs, pair_columns
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.segments import Segment, find_segments
from nbgui.core.explore.summaries import ColumnSummary, summarise_columns
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.explore.conditions import conditions_text
from nbgui.presentation.explore.findings import findings
from nbgui.presentation.explore.overview import overview_grid
from nbgui.presentation.explore.relationships import pairs_grid
from nbgui.presentation.explore.segments import segment_sentence
from nbgui.presentation.kind_wording import KIND_WORDING

_PAIRS_PRINTED = 20


def run(options: Namespace, progress: Progress) -> None:
    dataset = open_data(options, progress.part(0, 0.3))
    # A class that was only guessed splits nothing, since the data need not have one.
    is_chosen = dataset.choices.target or dataset.choices.reading.has_class_file
    target = dataset.schema.target if is_chosen else None
    scope = Scope(dataset, target, Settings().effective_tokenizing, weights_are_repeats=options.weights_are_repeats)
    print_notices(dataset.notices)
    summaries = scope.remembered(summarise_columns, progress.part(0.3, 0.5))
    pairs = pair_columns(scope, progress.part(0.5, 0.8), most_work=None)
    segments = scope.remembered(find_segments, progress.part(0.8, 1))
    if options.json:
        print_json(_as_json(scope, summaries, pairs, segments))
        return
    print_line("\n".join(finding.text for finding in findings(scope, progress.quiet())) + "\n")
    print_grid(overview_grid(scope, progress.quiet()))
    if pairs.meaningful:
        print_grid(pairs_grid(pairs), _PAIRS_PRINTED)
    for segment in segments:
        print_line(segment_sentence(scope, segment))


def _as_json(scope: Scope, summaries: list[ColumnSummary], pairs: Pairs, segments: list[Segment]) -> dict[str, object]:
    return {
        "rows": len(scope.everyone),
        "effective_rows": _count(scope.effective_size(scope.everyone)),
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
                "rows": _count(segment.rows),
                "observed": _count(segment.observed),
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
        "missing": _count(summary.missing),
        "distinct": summary.distinct,
    }
    if summary.commonest is not None:
        described["commonest"], described["commonest_share"] = summary.commonest
    if summary.numbers is None:
        return described
    return described | KIND_WORDING[summary.kind].as_json(summary.numbers)


def _number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _count(rows: float) -> float:
    return rows if rows % 1 else int(rows)
