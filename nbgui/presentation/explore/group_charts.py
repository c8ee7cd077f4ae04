"""What the charts of a column's groups share: which groups and classes they show, and their axis."""

import math
from collections.abc import Sequence

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.explore.conditions import Between, Condition, Equals, OnDatePart
from nbgui.core.explore.scope import Scope, has_classes
from nbgui.core.features.features import DatePartOf
from nbgui.core.runtime.arrays import Floats, Ints
from nbgui.presentation.explore.conditions import group_name, measure_name
from nbgui.presentation.feature_names import feature_name
from nbgui.presentation.figures import MOST_LEGEND_ENTRIES, Axis, Boxes, Colour, Figure, Mark, row_axis
from nbgui.presentation.grid import Field, texts
from nbgui.presentation.language import _

_MOST_BARS, _FEWEST_ROWS, _ROW_HEIGHT, _MOST_TICKS = 16, 3, 17, 12
BAR_REACH = 0.36
"""From the middle of a bar to its side."""


def coloured_classes(examples: Examples) -> tuple[Ints, list[tuple[str, Colour]]]:
    """Choose the classes that a chart has room to name, which are the largest, and make its legend."""
    if not has_classes(examples):
        return np.zeros(0, np.intp), []
    met = np.count_nonzero(examples.class_weights)
    indices = np.sort(np.argsort(-examples.class_weights, kind="stable")[: min(met, MOST_LEGEND_ENTRIES)])
    names = examples.classes.take(indices).to_pylist()
    legend: list[tuple[str, Colour]] = list(zip(names, indices.tolist(), strict=True))
    return indices, [*legend, (_("other classes"), "faint")] if len(indices) < met else legend


def groups_field(scope: Scope, heading: str, conditions: Sequence[Condition], *after: str) -> Field:
    """Name the groups in a table, where they sort in their own order."""
    field = texts(heading, [*(group_name(scope, condition) for condition in conditions), *after])
    return Field(heading, field.values, sort_key=lambda: np.arange(len(field.values)))


class GroupChart:
    """One place for each group: a category's values as rows, and ranges or periods from left to right."""

    def __init__(self, scope: Scope, conditions: Sequence[Condition], totals: Floats) -> None:
        first = conditions[0]
        self.is_upright = not isinstance(first, Equals)
        is_cut = not self.is_upright and len(conditions) > _MOST_BARS
        self.shown: Ints = np.argsort(-totals, kind="stable")[:_MOST_BARS] if is_cut else np.arange(len(conditions))
        """The groups that are drawn; of many values, the commonest."""
        self.is_cut = is_cut
        self.is_timeline = isinstance(first, Between) and bool(first.name)
        self.places = np.arange(len(self.shown), dtype=float)
        self.names = [group_name(scope, conditions[index]) for index in self.shown]
        self._title = measure_name(scope, first.column)
        if isinstance(first, OnDatePart):
            self._title = feature_name(DatePartOf(first.column, first.part), scope.dataset.schema)
        periods = [one for one in conditions if isinstance(one, Between) and one.name]
        if periods:  # a period without rows leaves a gap
            length = np.mean([one.high - one.low for one in periods])
            starts = np.round((np.array([one.low for one in periods]) - periods[0].low) / length)
            self.places = np.append(starts, starts[-1] + 2)[: len(conditions)]

    def oriented(self, along: Floats, across: Floats) -> tuple[Floats, Floats]:
        """Turn places along the groups' axis, and values across it, into x and y."""
        return (along, across) if self.is_upright else (across, along)

    def bars(
        self,
        start: Floats,
        end: Floats,
        colour: Colour,
        opacity: float = 1.0,
        keys: Ints | None = None,
        tips: Sequence[str] = (),
    ) -> Boxes:
        left, bottom = self.oriented(self.places - BAR_REACH, start)
        right, top = self.oriented(self.places + BAR_REACH, end)
        return Boxes(left, right, bottom, top, colour, opacity, keys, tips)

    def figure(self, title: str, measure: Axis, marks: list[Mark], legend: Sequence[tuple[str, Colour]]) -> Figure:
        if not self.is_upright:
            names = row_axis(self._title, self.names, least_rows=_FEWEST_ROWS if len(self.names) < 2 else 0)
            return Figure(title, measure, names, marks, legend, _ROW_HEIGHT * len(self.names))
        ticks = list(zip(self.places.tolist(), self.names, strict=True))
        if self.is_timeline:
            step = math.ceil((self.places[-1] + 1) / (_MOST_TICKS // 2))
            ticks = list({at // step: (at, name) for at, name in reversed(ticks)}.values())
        names = Axis(self._title, ticks, (-0.6, self.places[-1] + 0.6), has_grid=False)
        return Figure(title, names, measure, marks, legend)
