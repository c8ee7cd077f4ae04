"""A column's rows by class, as stacked bars and as a table."""

import numpy as np

from nbgui.core.explore.profiles import Distribution
from nbgui.core.explore.scope import Scope, has_classes
from nbgui.core.runtime.arrays import Floats, share
from nbgui.presentation import formats
from nbgui.presentation.explore.conditions import measure_name
from nbgui.presentation.explore.exhibits import Exhibit, Pick, cell_keys, in_class
from nbgui.presentation.explore.group_charts import GroupChart, coloured_classes, groups_field
from nbgui.presentation.explore.statistics import weighed
from nbgui.presentation.figures import Axis, Boxes, Colour, Figure, Mark
from nbgui.presentation.grid import Field, Grid
from nbgui.presentation.language import _, ngettext

_LEADING_FIELDS = 2  # before those of the classes


def counts_exhibit(scope: Scope, found: Distribution, *, as_shares: bool) -> Exhibit:
    def pick(row: int, field: int) -> Pick:
        index = field - _LEADING_FIELDS if field >= _LEADING_FIELDS else None
        return Pick((found.conditions[row], *in_class(scope, index)), by_class=True)

    return Exhibit(_counts_grid(scope, found), pick, _stacked_figure(scope, found, as_shares))


def _stacked_figure(scope: Scope, found: Distribution, as_shares: bool) -> Figure:
    chart = GroupChart(scope, found.conditions, found.counts.sum(0))
    classes, legend = coloured_classes(scope.labelled)
    counts = found.counts[:, chart.shown]
    counts = np.vstack([counts[classes], np.delete(counts, classes, axis=0).sum(0)])
    lengths = share(counts, counts.sum(0)) if as_shares else counts
    ends = np.cumsum(lengths, axis=0)
    marks: list[Mark] = []
    layers: list[tuple[str, Colour]] = legend or [(_("Rows"), "accent")]
    for layer, (name, colour) in enumerate(layers):
        keys = cell_keys(chart.shown, _LEADING_FIELDS + colour if isinstance(colour, int) else 0)
        tips = [f"{group}\n{name}: {weighed(count)}" for group, count in zip(chart.names, counts[layer], strict=True)]
        start, end = ends[layer] - lengths[layer], ends[layer]
        if found.edges is None:
            marks.append(chart.bars(start, end, colour, keys=keys, tips=tips))
        else:
            marks.append(Boxes(*_sides(found.edges), start, end, colour, keys=keys, tips=tips))
    measure = Axis(_("Share of each bar") if as_shares else _("Rows"), is_percent=as_shares)
    if found.edges is None:
        return chart.figure(_("The commonest values") if chart.is_cut else _("Each value"), measure, marks, legend)
    column = found.conditions[0].column
    return Figure(_("Histogram"), Axis(measure_name(scope, column), has_grid=False), measure, marks, legend)


def _sides(edges: Floats) -> tuple[Floats, Floats]:
    gaps = np.diff(edges) * 0.05
    return edges[:-1] + gaps, edges[1:] - gaps


def _counts_grid(scope: Scope, found: Distribution) -> Grid:
    totals = found.counts.sum(0)
    shares = share(found.counts, totals)
    shades = 0.7 * share(shares, shares.max(initial=0))

    def of_class(index: int, name: str) -> Field:
        return Field(
            name,
            found.counts[index],
            weighed,
            tint=lambda row: (index, shades[index, row]),
            tip=lambda row: _("{share} of these rows").format(share=formats.percent(shares[index, row])),
        )

    classes = scope.labelled.classes.to_pylist() if has_classes(scope.labelled) else []
    fields = [
        groups_field(scope, _("Value") if found.edges is None else _("Range"), found.conditions),
        Field(_("Rows"), totals, weighed),
        *map(of_class, range(len(classes)), classes),
    ]
    beyond = ngettext("{count:,} far-off value is left out.", "{count:,} far-off values are left out.", found.beyond)
    return Grid(_("Counts"), fields, note=beyond.format(count=found.beyond) if found.beyond else "")
