"""A class's share of each value or range of a column, with its interval, beside its share of all rows."""

from dataclasses import replace

import numpy as np

from nbgui.core.explore.conditions import Between
from nbgui.core.explore.profiles import Distribution
from nbgui.core.explore.scope import Scope
from nbgui.core.model.validation_summary import wilson_interval
from nbgui.core.runtime.arrays import Floats, share
from nbgui.presentation import formats
from nbgui.presentation.explore.exhibits import Exhibit, Pick, cell_keys, in_class
from nbgui.presentation.explore.group_charts import GroupChart, groups_field
from nbgui.presentation.explore.statistics import rate, weighed
from nbgui.presentation.figures import Axis, Dots, Figure, Labels, Line, Mark
from nbgui.presentation.grid import Field, Grid
from nbgui.presentation.language import _

_SHARE_FIELD, _LEADING_FIELDS = 2, 5  # the second: before those of the other classes
_MOST_LABELLED_BARS = 16


def class_of_interest(scope: Scope) -> int:
    """Choose the class to show first: of two the rarer, which is usually the event, and of more the largest."""
    sizes = scope.labelled.class_weights
    met = np.flatnonzero(sizes)
    return int(met[::-1][sizes[met][::-1].argmin()] if len(met) == 2 else sizes.argmax())


def rates_exhibit(scope: Scope, found: Distribution, index: int) -> Exhibit:
    """Chart one class's rates. The table has the other classes too, and all rows as its last line."""
    rows, classes = scope.labelled, scope.labelled.classes.to_pylist()
    overall, intervals = share(rows.class_weights, rows.class_weights.sum()), found.intervals(index)
    rates = np.column_stack([found.rates, overall])
    low, high = np.column_stack([intervals, wilson_interval(overall[index], scope.effective_size(rows))])
    about = _("The true share lies between these two with 95% confidence (Wilson's interval).")
    others = [other for other in np.flatnonzero(overall).tolist() if other != index]
    fields = [
        groups_field(scope, _("Value"), found.conditions, _("All rows")),
        Field(
            _("Weighted rows") if scope.is_survey else _("Rows"),
            np.append(found.counts.sum(0), rows.class_weights.sum()),
            weighed,
        ),
        Field(classes[index], rates[index], rate, tint=lambda row: (index, np.nan_to_num(rates[index, row]))),
        Field(_("95% from"), low, rate, about=about, muted=True),
        Field(_("95% to"), high, rate, about=about, muted=True),
        *(Field(classes[other], rates[other], rate) for other in others),
    ]

    def pick(row: int, field: int) -> Pick:
        picked = dict(enumerate(others, _LEADING_FIELDS)) | {_SHARE_FIELD: index}
        return Pick((*found.conditions[row : row + 1], *in_class(scope, picked.get(field))), by_class=True)

    figure = _rates_figure(scope, found, index, float(overall[index]), intervals)
    return Exhibit(Grid(_("Share of each class"), fields), pick, figure)


def _rates_figure(scope: Scope, found: Distribution, index: int, overall: float, intervals: Floats) -> Figure:
    chart, name = GroupChart(scope, found.conditions, found.counts.sum(0)), scope.labelled.classes[index].as_py()
    rates, totals = found.rates[index, chart.shown], found.counts.sum(0)[chart.shown]
    low, high = np.nan_to_num(intervals[:, chart.shown])
    reach = min(max(high.max(), overall) * 1.18, 1.14)
    places, keys = chart.places, cell_keys(chart.shown)
    tip = _("{group}\n{share} of {rows} rows ({low} to {high})").format
    tips = [
        tip(group=group, share=rate(part), rows=weighed(rows), low=rate(least), high=rate(most)) if rows else group
        for group, part, rows, least, most in zip(chart.names, rates, totals, low, high, strict=True)
    ]
    zeros = np.zeros(len(places))
    marks: list[Mark] = [chart.bars(zeros, zeros + reach, "faint", 0, keys, tips)]  # a short bar is easy to click too
    if chart.is_timeline:
        dated = np.array([isinstance(one, Between) for one in found.conditions])
        marks += [
            chart.bars(low, high, index, 0.2),
            Line(places[dated], rates[dated], index),
            Dots(places, rates, index),
        ]
    else:
        whiskers = chart.oriented(np.repeat(places, 2), np.column_stack([low, high]).ravel())
        marks += [chart.bars(zeros, np.nan_to_num(rates), index, 0.85), Line(*whiskers, "muted", in_pairs=True)]
    marks.append(Line(*chart.oriented(np.array([-1, places[-1] + 3]), np.full(2, overall)), "text", dashed=True))
    if len(places) <= _MOST_LABELLED_BARS:
        labels = Labels(*chart.oriented(places, high), list(map(rate, rates)), colour="text", is_backed=True)
        marks.append(replace(labels, side="above" if chart.is_upright else "right"))
    title = _("Share of “{name}” with 95% intervals; dashed: {share} overall").format(
        name=formats.shortened(name), share=rate(overall)
    )
    if chart.is_cut:
        title += " · " + _("The commonest values")
    measure = Axis(_("Share of “{name}”").format(name=name), span=(0, reach), is_percent=True)
    return chart.figure(title, measure, marks, ())
