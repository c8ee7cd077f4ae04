"""Any two columns: a cross-tabulation, box plots or a scatter, by their kinds."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from nbgui.core.explore.associations import Association, Measure
from nbgui.core.explore.conditions import Blank, Equals
from nbgui.core.explore.disclosure import guards_rows
from nbgui.core.explore.scatter import column_scatter
from nbgui.core.explore.scope import Scope, has_classes
from nbgui.core.explore.two_columns import BoxPlot, CrossTable, association_of, box_plots, cross_table
from nbgui.core.runtime.arrays import share
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.explore.conditions import column_name, group_name
from nbgui.presentation.explore.exhibits import Exhibit, Pick, cell_keys
from nbgui.presentation.explore.group_charts import BAR_REACH, GroupChart, groups_field
from nbgui.presentation.explore.overview import STATISTICS, statistic_field
from nbgui.presentation.explore.scatter import Look, scatter_figure, scatter_note
from nbgui.presentation.explore.statistics import (
    amount,
    association_sentence,
    few_rows_note,
    rate,
    significance_sentence,
    weighed,
)
from nbgui.presentation.figures import Axis, Colour, Dots, Figure, Line, Mark
from nbgui.presentation.grid import Field, Grid, figures
from nbgui.presentation.language import N_, _, sentences


class CrossTabCells(Enum):
    COUNTS = auto()
    OF_ROW = auto()
    OF_COLUMN = auto()
    OF_TOTAL = auto()


CELLS = {
    CrossTabCells.COUNTS: N_("Counts"),
    CrossTabCells.OF_ROW: N_("% of each row"),
    CrossTabCells.OF_COLUMN: N_("% of each column"),
    CrossTabCells.OF_TOTAL: N_("% of the total"),
}


@dataclass(frozen=True)
class PairView:
    exhibit: Exhibit
    verdict: str = ""
    note: str = ""
    is_cross_table: bool = False
    is_scatter: bool = False
    """The figure's keys are then source positions."""


def pair_view(scope: Scope, first: str, second: str, cells: CrossTabCells, progress: Progress) -> PairView:
    if first == second:
        return PairView(Exhibit(excuse=_("Choose two different columns.")))
    association = association_of(scope, scope.everyone, first, second, progress)
    first_type, second_type = scope.type(first), scope.type(second)
    view = PairView(Exhibit(excuse=_("No row has both filled.")))
    if not (first_type.has_labels or second_type.has_labels):
        scatter = column_scatter(scope, first, second, progress)
        exhibit = Exhibit(figure=scatter_figure(scatter, None, Look()))
        view = PairView(exhibit, note=scatter_note(scatter, None, Look()), is_scatter=True)
    elif first_type.is_quantity or second_type.is_quantity:
        number, by = (first, second) if first_type.is_quantity else (second, first)
        if boxes := box_plots(scope, number, by, progress):
            view = PairView(_boxes_exhibit(scope, number, boxes))
        if guards_rows(scope):
            view = replace(view, note=few_rows_note()) if boxes else PairView(Exhibit(excuse=few_rows_note()))
    elif table := cross_table(scope, *((second, first) if second_type.has_scale else (first, second)), progress):
        view = PairView(_cross_exhibit(scope, table, cells), note=_caution(association, table), is_cross_table=True)
    note = sentences(significance_sentence(association, is_survey=scope.is_survey), view.note)
    return replace(view, verdict=association_sentence(scope.dataset.schema, association), note=note)


def _caution(association: Association, table: CrossTable) -> str:
    is_rough = table.is_sparse and association.measure is Measure.CRAMER
    return _("Many cells expect fewer than 5 rows, so the test is rough.") if is_rough else ""


def _cross_exhibit(scope: Scope, table: CrossTable, cells: CrossTabCells) -> Exhibit:
    counts = np.column_stack([table.counts, table.counts.sum(1)])
    counts = np.vstack([counts, counts.sum(0)])
    wholes = {
        CrossTabCells.OF_ROW: counts[:, -1:],
        CrossTabCells.OF_COLUMN: counts[-1:],
        CrossTabCells.OF_TOTAL: counts[-1:, -1:],
    }
    values = counts / wholes[cells] if cells in wholes else counts
    shades = np.pad(0.6 * values[:-1, :-1] / values[:-1, :-1].max(), (0, 1))
    down, across = table.down[0].column, table.across[0].column
    headings = [*(group_name(scope, condition) for condition in table.across), _("Total")]

    def field(index: int, heading: str) -> Field:
        written = formats.percent if cells in wholes else weighed
        return Field(heading, values[:, index], written, tint=lambda row: (None, shades[row, index]))

    def pick(row: int, field: int) -> Pick:
        line = table.down[row] if row < len(table.down) else Blank(down, is_blank=False)
        return Pick(
            (line, table.across[field - 1] if 0 < field <= len(table.across) else Blank(across, is_blank=False))
        )

    fields = [
        groups_field(scope, column_name(scope, down), table.down, _("Total")),
        *map(field, range(len(headings)), headings),
    ]
    title = _("“{first}” by “{second}”").format(first=column_name(scope, down), second=column_name(scope, across))
    return Exhibit(Grid(title, fields), pick, _stacked_shares(scope, table))


def _stacked_shares(scope: Scope, table: CrossTable) -> Figure:
    chart, across = GroupChart(scope, table.down, table.counts.sum(1)), table.across[0].column
    shares = share(table.counts, table.counts.sum(1, keepdims=True))[chart.shown].T
    ends, marks, legend = np.cumsum(shares, axis=0), list[Mark](), list[tuple[str, Colour]]()
    classes = scope.labelled.classes.to_pylist() if has_classes(scope.labelled) else []
    for index, condition in enumerate(table.across):
        name = group_name(scope, condition)
        is_class = isinstance(condition, Equals) and across == scope.target and name in classes
        colour = classes.index(name) if is_class else len(classes) + index  # a class's colour is its own
        tips = [f"{group}\n{name}: {rate(part)}" for group, part in zip(chart.names, shares[index], strict=True)]
        keys = cell_keys(chart.shown, index + 1)
        marks.append(chart.bars(ends[index] - shares[index], ends[index], colour, keys=keys, tips=tips))
        legend.append((name, colour))
    title = _("The commonest values") if chart.is_cut else _("Share of each bar")
    return chart.figure(title, Axis(column_name(scope, across), span=(0, 1), is_percent=True), marks, legend)


def _boxes_exhibit(scope: Scope, number: str, boxes: list[BoxPlot]) -> Exhibit:
    conditions = [box.condition for box in boxes]
    by = column_name(scope, conditions[0].column)
    fields = [
        groups_field(scope, by, conditions),
        figures(_("Rows"), [box.rows for box in boxes], weighed),
        *(statistic_field(key, [getattr(box.summary, key) for box in boxes]) for key in STATISTICS),
    ]
    grid = Grid(_("“{first}” by “{second}”").format(first=column_name(scope, number), second=by), fields)
    filled = Blank(number, is_blank=False)
    return Exhibit(grid, lambda row, _field: Pick((conditions[row], filled)), _boxes_figure(scope, number, boxes))


def _boxes_figure(scope: Scope, number: str, every_box: list[BoxPlot]) -> Figure:
    chart = GroupChart(scope, [box.condition for box in every_box], np.array([box.rows for box in every_box]))
    boxes, places = [every_box[index] for index in chart.shown], chart.places
    q1, median, q3 = np.array([(box.summary.q1, box.summary.median, box.summary.q3) for box in boxes]).T
    low, high = np.array([box.whiskers for box in boxes]).T
    tips = [
        f"{name}\n{_('Median')}: {amount(middle)}" for name, middle in zip(chart.names, median.tolist(), strict=True)
    ]
    whiskers = np.column_stack([low, q1, q3, high]).ravel()
    sides = np.column_stack([places - BAR_REACH, places + BAR_REACH]).ravel()
    outliers = np.concatenate([box.outliers for box in boxes])
    marks: list[Mark] = [
        chart.bars(low, high, "faint", 0, cell_keys(chart.shown), tips),
        Line(*chart.oriented(np.repeat(places, 4), whiskers), "faint", in_pairs=True),
        chart.bars(q1, q3, "accent", 0.35),
        Line(*chart.oriented(sides, np.repeat(median, 2)), "accent", in_pairs=True),
        Dots(*chart.oriented(np.repeat(places, [len(box.outliers) for box in boxes]), outliers), "muted", size=4),
    ]
    title = _("Box plots of the commonest values") if chart.is_cut else _("Box plots: the median and the middle half")
    return chart.figure(title, Axis(column_name(scope, number)), marks, ())
