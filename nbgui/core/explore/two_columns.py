"""Two columns side by side: a cross-tabulation, or a number summarised in each group of another column."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.explore.associations import Association, associate, variable_of
from nbgui.core.explore.conditions import Condition
from nbgui.core.explore.disclosure import would_disclose
from nbgui.core.explore.grouping import group_rows
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.summaries import NumberSummary, summarise_numbers
from nbgui.core.explore.weights import worth_of_a_weight
from nbgui.core.runtime.arrays import Floats, Ints
from nbgui.core.runtime.progress import Progress

MOST_ROWS, MOST_COLUMNS, MOST_BOXES = 200, 30, 30
_LEAST_EXPECTED, _MOST_SMALL_CELLS = 5, 0.2  # Cochran's rule
_WHISKER_REACH, _MOST_OUTLIERS = 1.5, 60


@dataclass(frozen=True)
class CrossTable:
    down: list[Condition]
    across: list[Condition]
    counts: Floats
    """(down, across), of the rows in which both columns are filled."""
    is_sparse: bool
    """Too many cells expect too few rows for the chi-square test to be trusted."""


@dataclass(frozen=True)
class BoxPlot:
    """A number in one group, with Tukey's whiskers."""

    condition: Condition
    rows: float
    summary: NumberSummary
    whiskers: tuple[float, float]
    outliers: Floats
    """A selection that has the least and the greatest, if there are many."""


def association_of(scope: Scope, rows: Examples, first: str, second: str, progress: Progress) -> Association:
    return associate(*(variable_of(scope, rows, name, progress) for name in (first, second)))


def cross_table(scope: Scope, down: str, across: str, progress: Progress) -> CrossTable | None:
    """Count the rows by two columns; None if no row has both."""
    from nbgui.core.explore import frames

    rows = scope.everyone
    first = group_rows(scope, rows, down, MOST_ROWS, progress)
    second = group_rows(scope, rows, across, MOST_COLUMNS, progress)
    if not ((first.codes >= 0) & (second.codes >= 0)).any():
        return None
    shape = (len(first.conditions), len(second.conditions))
    counts = frames.cross_tabulate(first.codes, second.codes, rows.row_weights, shape)
    lines, columns = np.flatnonzero(counts.any(1)), np.flatnonzero(counts.any(0))
    counts = counts[np.ix_(lines, columns)]
    return CrossTable(
        [first.conditions[index] for index in lines],
        [second.conditions[index] for index in columns],
        counts,
        is_sparse(counts * worth_of_a_weight(rows, scope.counts_repeats)),
    )


def is_sparse(counts: Floats) -> bool:
    """Tell whether too many cells of a cross-tabulation expect too few rows for the chi-square test."""
    down, across = counts.sum(1), counts.sum(0)
    expected = np.outer(down[down > 0], across[across > 0]) / counts.sum()
    return bool(np.count_nonzero(expected < _LEAST_EXPECTED) > _MOST_SMALL_CELLS * expected.size)


def box_plots(scope: Scope, number: str, by: str, progress: Progress) -> list[BoxPlot]:
    """Summarise a number in each group of the column `by` that has enough of it."""
    rows = scope.everyone
    grouping, numbers = group_rows(scope, rows, by, MOST_BOXES, progress), scope.numbers(rows, number, progress)
    groups = rows_of_groups(np.where(np.isnan(numbers), -1, grouping.codes), len(grouping.conditions))
    boxes = []
    for condition, members in progress.each(list(zip(grouping.conditions, groups, strict=True))):
        values, weights = numbers[members], None if rows.weights is None else rows.weights[members]
        summary = summarise_numbers(values, weights, scope.counts_repeats)
        if summary is None or would_disclose(scope, values):
            continue
        reach = _WHISKER_REACH * (summary.q3 - summary.q1)
        inside = (values >= summary.q1 - reach) & (values <= summary.q3 + reach)
        whiskers = (float(values[inside].min(initial=summary.q1)), float(values[inside].max(initial=summary.q3)))
        outliers = np.unique(values[~inside])
        outliers = outliers[np.linspace(0, len(outliers) - 1, min(len(outliers), _MOST_OUTLIERS)).round().astype(int)]
        boxes.append(BoxPlot(condition, len(values) if weights is None else weights.sum(), summary, whiskers, outliers))
    return boxes


def rows_of_groups(codes: Ints, count: int) -> list[Ints]:
    """List the rows that have each code from 0 to `count` − 1."""
    order = np.argsort(codes.astype(np.min_scalar_type(-1 - count)), kind="stable")  # small integers sort in one pass
    return np.split(order, np.cumsum(np.bincount(codes + 1, minlength=count + 1)))[1:-1]
