"""How one column's values are spread over the classes: counts, and each class's share with its interval."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from nbgui.core.evaluation.confirmation import confirmed_cells
from nbgui.core.explore.conditions import Between, Blank, Condition, HasOption
from nbgui.core.explore.grouping import DatePart, Grouping, are_whole, group_rows
from nbgui.core.explore.histograms import histogram_edges, usual_span
from nbgui.core.explore.scope import Scope
from nbgui.core.features.counts import Crosstab
from nbgui.core.features.features import OptionsOf
from nbgui.core.model.validation_summary import wilson_interval
from nbgui.core.runtime.arrays import Flags, Floats, share
from nbgui.core.runtime.progress import Progress

MOST_VALUES = 1000


@dataclass(frozen=True)
class Distribution:
    """The rows of each class in each group of a column."""

    conditions: list[Condition]
    counts: Floats
    """(classes, groups)"""
    observations: Floats
    """(groups,) the effective sample size of each."""
    edges: Floats | None = None
    """Of the groups, if they are the bars of a histogram."""
    beyond: int = 0
    """Far-off rows that a histogram leaves out."""

    @property
    def rates(self) -> Floats:
        """(classes, groups) each class's share of a group; NaN for an empty group."""
        totals = self.counts.sum(0)
        return np.where(totals > 0, share(self.counts, totals), np.nan)

    def confirmed(self, tables: int) -> Flags:
        """Mark the (classes, groups) in which a class is commoner beyond chance, if so many tables were tried."""
        is_ordered = isinstance(self.conditions[0], Between)
        return confirmed_cells(np.nan_to_num(self.rates) * self.observations, is_ordered=is_ordered, tables=tables)

    def intervals(self, index: int) -> Floats:
        """Return Wilson's 95% interval of one class's rates, as (2, groups)."""
        groups = zip(self.rates[index].tolist(), self.observations.tolist(), strict=True)
        return np.array([wilson_interval(rate, rows) if rows else (np.nan, np.nan) for rate, rows in groups]).T


def distribution(scope: Scope, name: str, part: DatePart, progress: Progress) -> Distribution | None:
    """Count a column by class, a number or a text's length as a histogram. None for an ID or a blank column."""
    rows, column_type = scope.labelled, scope.type(name)
    if not column_type.is_evidence:
        return None
    if scope.lists_options(name):
        return option_counts(scope, name)
    if column_type.is_quantity or column_type.has_words:
        return _histogram(scope, name, scope.numbers(rows, name, progress))
    return _counted(scope, group_rows(scope, rows, name, MOST_VALUES, progress, part))


def class_rates(scope: Scope, name: str, part: DatePart, progress: Progress) -> Distribution | None:
    """Count a column by class in groups large enough to compare: a number in equally full ranges, and blanks too."""
    if not scope.type(name).is_evidence:
        return None
    if scope.lists_options(name):
        return option_counts(scope, name)
    grouping = group_rows(scope, scope.labelled, name, MOST_VALUES, progress, part)
    return _counted(scope, grouping.with_blanks(name)) if grouping.conditions else None


def blank_rates(scope: Scope, name: str) -> Distribution | None:
    """Count by class the rows in which a column is filled, and those in which it is blank."""
    is_blank = Blank(name).holds(scope, scope.labelled)
    return _counted(scope, Grouping([Blank(name, is_blank=False), Blank(name)], is_blank.astype(np.intp)))


def option_counts(scope: Scope, name: str) -> Distribution | None:
    """Count the rows that ticked each option. A row may be in several groups."""
    rows = scope.labelled
    bag = OptionsOf(name).read(rows)
    counts = Crosstab.of_bag(rows, bag).counts
    met = np.flatnonzero(counts.any(0))
    conditions: list[Condition] = [HasOption(name, label) for label in bag.labels.take(met).to_pylist()]
    return _with_observations(scope, conditions, counts[:, met], lambda by_row: np.asarray(by_row @ bag.matrix)[met])


def _counted(scope: Scope, grouping: Grouping) -> Distribution | None:
    def by_group(by_row: Floats) -> Floats:
        return np.bincount(grouping.codes + 1, by_row, len(grouping.conditions) + 1)[1:].astype(float)

    counts = Crosstab.of(scope.labelled, grouping.categories).counts
    return _with_observations(scope, grouping.conditions, counts, by_group)


def _with_observations(
    scope: Scope, conditions: list[Condition], counts: Floats, sum_by_group: Callable[[Floats], Floats]
) -> Distribution | None:
    observations = counts.sum(0)
    if scope.is_survey:
        observations = share(observations**2, sum_by_group(scope.labelled.row_weights**2))
    return Distribution(conditions, counts, observations) if counts.any() else None


def _histogram(scope: Scope, name: str, numbers: Floats) -> Distribution | None:
    filled = numbers[~np.isnan(numbers)]
    if not len(filled):
        return None
    low, high = usual_span(filled)
    within = (numbers >= low) & (numbers <= high)
    edges, is_whole = histogram_edges(numbers[within]), are_whole(numbers[within])
    bounds = (edges + 0.5 if is_whole else edges).tolist()
    bars: list[Condition] = [Between(name, start, end, is_whole) for start, end in pairwise(bounds)]
    counted = _counted(scope, Grouping(bars, np.where(within, np.searchsorted(edges[1:-1], numbers, "right"), -1)))
    return counted and replace(counted, edges=edges, beyond=len(filled) - int(within.sum()))
