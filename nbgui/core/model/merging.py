"""Merges the many overlapping tables of a release 1.0 search winner into one for each set of columns."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from nbgui.core.data.values import positions_in
from nbgui.core.features.counts import ClassRows, Counts, Crosstab
from nbgui.core.features.features import BinsOf, DiscreteFeature, Unit
from nbgui.core.model.purifying import along_axis, split_margins
from nbgui.core.model.terms.joint import Joint
from nbgui.core.model.terms.points import UNKNOWN, Points, realign
from nbgui.core.runtime.arrays import Floats, Ints

AxisKey: TypeAlias = tuple[str, Unit]


@dataclass(frozen=True)
class MergedAxis:
    feature: DiscreteFeature
    labels: pa.StringArray

    def sources_in(self, coarser: "MergedAxis") -> Ints:
        """Return the index in `coarser` of each of this axis's values."""
        if isinstance(self.feature, BinsOf) and isinstance(coarser.feature, BinsOf) and len(coarser.labels):
            return np.searchsorted(coarser.feature.edges, [*self.feature.edges, np.inf])
        return positions_in(coarser.labels, self.labels)


@dataclass
class MergedTable:
    """Each axis of `points` ends with an entry for a blank or unseen value."""

    axes: list[MergedAxis]
    points: Floats
    counts: Floats


def merge_joint_tables(
    parts: list[tuple[Joint, Counts, Floats]], classes: pa.StringArray, smoothing: float
) -> list[tuple[Points, Counts]]:
    """Add up weighted joint tables, and move their margins into the tables of single columns. No answer changes."""
    by_columns: dict[tuple[AxisKey, ...], list[MergedTable]] = defaultdict(list)
    axes_by_column: dict[AxisKey, list[MergedAxis]] = defaultdict(list)
    for term, counts, weights in parts:
        table = _weighted_table(term, counts, weights, smoothing)
        by_columns[tuple(_key(axis) for axis in table.axes)].append(table)
        for axis in table.axes:
            axes_by_column[_key(axis)].append(axis)
    singles = {}
    for key, axes in axes_by_column.items():
        own = by_columns.pop((key,), []) or [_empty_margin(key, by_columns)]
        singles[key] = _sum(own, [_finest(axes)])
    interactions = [
        _sum(tables, [_finest([table.axes[axis] for table in tables]) for axis in range(len(keys))])
        for keys, tables in by_columns.items()
    ]
    for table in interactions:
        known = (slice(None), *[slice(-1)] * len(table.axes))
        for index, margin in enumerate(split_margins(table.points[known], table.counts.sum(0))):
            single = singles[_key(table.axes[index])]
            single.points[:, :-1] += realign(margin, [single.axes[0].sources_in(table.axes[index])])
            table.points -= along_axis(np.pad(margin, ((0, 0), (0, 1))), index, len(table.axes))
    return [_as_term(table, classes) for table in (*singles.values(), *interactions)]


def _key(axis: MergedAxis) -> AxisKey:
    return axis.feature.column, axis.feature.unit


def _weighted_table(term: Joint, counts: Counts, weights: Floats, smoothing: float) -> MergedTable:
    cells = term.known_cells(counts)
    axes = list(map(MergedAxis, term.members, cells.axes))
    logs = term.log_likelihoods(cells.counts, smoothing) * weights.reshape(-1, *[1] * len(axes))
    return MergedTable(axes, np.pad(logs - logs.mean(0), [(0, 0), *[(0, 1)] * len(axes)]), cells.counts)


def _empty_margin(key: AxisKey, by_columns: dict[tuple[AxisKey, ...], list[MergedTable]]) -> MergedTable:
    """Start the table of a column that had none of its own, with the counts of a table that it is in."""
    keys, (table, *_) = next(entry for entry in by_columns.items() if key in entry[0])
    axis = keys.index(key)
    counts = table.counts.sum(tuple(other + 1 for other in range(len(keys)) if other != axis))
    return MergedTable([table.axes[axis]], np.zeros((len(counts), counts.shape[1] + 1)), counts)


def _finest(axes: list[MergedAxis]) -> MergedAxis:
    features = [axis.feature for axis in axes if isinstance(axis.feature, BinsOf)]
    if not features:
        return axes[0]
    edges = tuple(sorted({edge for feature in features for edge in feature.edges}))
    finest = BinsOf(features[0].column, None, edges)
    return MergedAxis(finest, finest.labels)


def _sum(tables: list[MergedTable], axes: list[MergedAxis]) -> MergedTable:
    """Add tables on the finest axes. The counts are those of the largest, shared evenly where a bin is cut further."""

    def sources(table: MergedTable) -> list[Ints]:
        return [axis.sources_in(own) for axis, own in zip(axes, table.axes, strict=True)]

    points = sum(realign(table.points, [np.append(source, -1) for source in sources(table)]) for table in tables)
    largest = max(tables, key=lambda table: table.counts.size)
    counts = realign(largest.counts, sources(largest))
    for index, source in enumerate(sources(largest)):
        counts /= along_axis(np.bincount(source + 1)[source + 1][None].astype(float), index, len(axes))
    return MergedTable(axes, np.asarray(points), counts)


def _as_term(table: MergedTable, classes: pa.StringArray) -> tuple[Points, Counts]:
    with_unknown = tuple(pa.concat_arrays([axis.labels, pa.array([UNKNOWN])]) for axis in table.axes)
    term = Points(tuple(axis.feature for axis in table.axes), classes, Crosstab(with_unknown, table.points))
    rows = ClassRows(np.arange(len(classes), dtype=float))
    return term, (Crosstab(tuple(axis.labels for axis in table.axes), table.counts), rows)
