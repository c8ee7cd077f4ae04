"""The class balance, the ranking of the columns, and one column's profile, as tables and charts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from nbgui.core.choices import Kind
from nbgui.core.data.cases import Examples
from nbgui.core.data.dataset import Dataset
from nbgui.core.explore.classes import explored_rows, has_classes
from nbgui.core.explore.profiles import MOST_VALUES, Bars, DatePart, Histogram, distribution
from nbgui.core.explore.ranking import rank_columns
from nbgui.core.runtime.arrays import Floats, Ints, share
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import TokenizerOptions
from nbgui.presentation import formats, names
from nbgui.presentation.feature_names import feature_name, value_names
from nbgui.presentation.figures import MOST_LEGEND_ENTRIES, Axis, Boxes, Colour, Figure, row_axis
from nbgui.presentation.grid import NO_GRID, Field, Grid, class_names, figures, texts
from nbgui.presentation.language import N_, _, ngettext, sentences

MEASURES = {False: N_("Rows"), True: N_("Share of each bar")}
DATE_PARTS = {"month": N_("By month"), "weekday": N_("By weekday")}
_MOST_BARS, _MOST_IN_ORDER, _BAR_HEIGHT = 16, 12, 15


@dataclass(frozen=True)
class Profile:
    name: str
    kind: Kind
    facts: list[tuple[str, str]]
    """Each has a name and a value."""
    figure: Figure | None
    excuse: str
    grid: Grid


def sample_note(dataset: Dataset) -> str:
    """Empty unless the file is too large to hold."""
    sample = _("This page shows a sample of {shown:,} of the file's {rows:,} rows.")
    return sample.format(shown=len(dataset.table), rows=dataset.row_count) if dataset.is_sample else ""


def coverage(dataset: Dataset, examples: Examples) -> str:
    """Which rows are explored, unless simply all."""
    table, included, said = dataset.table, dataset.included, [sample_note(dataset)]
    if count := len(table) - len(included):
        text = ngettext("{count:,} excluded row is left out.", "{count:,} excluded rows are left out.", count)
        said.append(text.format(count=count))
    if count := len(included) - len(examples):
        text = ngettext(
            "{count:,} row without a class or weight is not charted.",
            "{count:,} rows without a class or weight are not charted.",
            count,
        )
        said.append(text.format(count=count))
    if examples.weights is not None:
        said.append(_("Rows count by their weight in “{column}”.").format(column=dataset.schema.weight))
    return sentences(*said)


def balance_grid(dataset: Dataset) -> Grid:
    examples = explored_rows(dataset)
    if not has_classes(examples):
        advice = _("Choose a column of classes to predict on the Data page, and the charts are split by class.")
        return Grid(_("No classes yet"), [], note=f"{advice} {coverage(dataset, examples)}".strip())
    rows = examples.class_weights
    fields = [
        class_names(_("Class"), examples.classes.to_pylist()),
        Field(_("Rows"), rows, formats.count),
        Field(_("Share"), rows / rows.sum(), formats.percent, tint=lambda row: (row, rows[row] / rows.max()), bar=True),
    ]
    title = _("Classes of “{column}”").format(column=dataset.schema.target)
    return Grid(title, fields, note=coverage(dataset, examples))


def ranking_grid(dataset: Dataset, tokenizing: TokenizerOptions, progress: Progress) -> Grid:
    """The first field holds the columns' names."""
    examples, table = explored_rows(dataset), dataset.included
    ranking = rank_columns(examples, dataset.schema, tokenizing, progress.part(0, 0.9))
    blanks = [table[name].missing / max(len(table), 1) for name in progress.part(0.9, 1).each(ranking.names)]
    fields = [texts(_("Column"), ranking.names), replace(figures(_("Blank"), blanks, _whole_percent), muted=True)]
    if len(examples.classes) < 2:
        return Grid(_("Columns"), fields)
    about = _(
        "How much of the uncertainty about the class this column removes on its own, beyond what chance would "
        "(adjusted mutual information). A text is judged on rows that its words were not counted from."
    )
    bars = bar_lengths(ranking.scores)
    fields.append(Field(_("Tells"), ranking.scores, _whole_percent, tint=bars, bar=True, about=about))
    sampled = ranking.sampled_rows and _("Ranked on a sample of {rows:,} rows.").format(rows=ranking.sampled_rows)
    return Grid(_("Columns, by what they say about the class"), fields, note=sampled or "")


def bar_lengths(values: Floats, index: int | None = None) -> Callable[[int], tuple[int | None, float]]:
    """A tint in which the largest value fills its cell."""
    lengths = share(values, values.max(initial=0))
    return lambda row: (index, lengths[row])


def column_profile(
    dataset: Dataset, name: str, tokenizing: TokenizerOptions, part: DatePart, as_shares: bool, progress: Progress
) -> Profile:
    examples, column = explored_rows(dataset), dataset.included[name]
    spread, kind = distribution(examples, name, tokenizing, part, progress), column.reading.kind
    facts = [
        (_("Kind"), _(names.KINDS[kind]) + ("" if column.reading.used else " · " + _("Left out"))),
        (_("Blank"), formats.percent(column.missing / max(len(examples.table), 1))),
        (_("Distinct values"), formats.count(column.distinct)),
    ]
    if spread is None:
        no_values = _("This column has no values to chart.")
        excuse = _("An ID names a row, and says nothing about its class.") if kind is Kind.ID else no_values
        return Profile(name, kind, facts, None, excuse, NO_GRID)
    if isinstance(spread, Bars):
        return Profile(name, kind, facts, *_bars(examples, spread, column.distinct, as_shares))
    headings = (_("Least"), _("Median"), _("Greatest"))
    headings = (_("Fewest words"), _("Median"), _("Most words")) if kind is Kind.TEXT else headings
    facts += zip(headings, map(_landmark, spread.landmarks.tolist()), strict=True)
    return Profile(name, kind, facts, *_histogram(examples, spread, measure_name(name, kind), as_shares))


def measure_name(column: str, kind: Kind) -> str:
    return _("Words in “{column}”").format(column=column) if kind is Kind.TEXT else column


def coloured_classes(examples: Examples) -> tuple[Ints, list[tuple[str, Colour]]]:
    """The classes that a chart has room to name, which are the largest, and its legend."""
    if not has_classes(examples):
        return np.zeros(0, np.intp), []
    places = np.sort(np.argsort(-examples.class_weights, kind="stable")[:MOST_LEGEND_ENTRIES])
    legend: list[tuple[str, Colour]] = list(
        zip(examples.classes.take(places).to_pylist(), places.tolist(), strict=True)
    )
    return places, [*legend, (_("other classes"), "faint")] if len(places) < len(examples.classes) else legend


def _landmark(value: float) -> str:
    return formats.number(value, 6) if value % 1 else formats.fixed(value, 0)


def _whole_percent(value: float) -> str:
    return formats.percent(value, 0)


def _histogram(examples: Examples, histogram: Histogram, name: str, as_shares: bool) -> tuple[Figure, str, Grid]:
    edges, gaps = histogram.edges, np.diff(histogram.edges) * 0.05
    layers, legend = _stacked(examples, histogram.counts, as_shares)
    marks = [Boxes(edges[:-1] + gaps, edges[1:] - gaps, low, high, colour) for low, high, colour in layers]
    figure = Figure(_("Histogram"), Axis(name, has_grid=False), _measure(as_shares), marks, legend)
    beyond = ngettext(
        "{count:,} far-off value is left out.", "{count:,} far-off values are left out.", histogram.beyond
    )
    ranges = replace(texts(_("Range"), _range_names(edges)), sort_key=lambda: edges[:-1])
    grid = _counts_grid(examples, ranges, histogram.counts)
    return figure, "", replace(grid, note=beyond.format(count=histogram.beyond) if histogram.beyond else "")


def _range_names(edges: Floats) -> list[str]:
    """Bars of whole numbers have their edges at the halves."""
    span = _("{low} to {high}").format
    if (np.mod(edges, 1) == 0.5).all():
        ends = [(formats.fixed(low + 0.5, 0), formats.fixed(high - 0.5, 0)) for low, high in pairwise(edges)]
        return [low if low == high else span(low=low, high=high) for low, high in ends]
    digits = 2 + int(np.log10(np.abs(edges).max() / np.diff(edges).min()) + 1)
    return [span(low=formats.number(low, digits), high=formats.number(high, digits)) for low, high in pairwise(edges)]


def _bars(examples: Examples, bars: Bars, distinct: int, as_shares: bool) -> tuple[Figure, str, Grid]:
    labels, totals = value_names(bars.feature, bars.labels), bars.counts.sum(0)
    shown = np.arange(len(totals)) if len(totals) <= _MOST_IN_ORDER else np.argsort(-totals, kind="stable")[:_MOST_BARS]
    places = np.arange(len(shown), dtype=float)
    layers, legend = _stacked(examples, bars.counts[:, shown], as_shares)
    figure = Figure(
        _("Each value") if len(shown) == len(totals) else _("The commonest values"),
        _measure(as_shares),
        row_axis(feature_name(bars.feature), labels.take(shown).to_pylist()),
        [Boxes(low, high, places - 0.36, places + 0.36, colour) for low, high, colour in layers],
        legend,
        _BAR_HEIGHT * len(shown),
    )
    grid = _counts_grid(examples, Field(_("Value"), labels, sort_key=lambda: np.arange(len(labels))), bars.counts)
    is_cut = len(labels) == MOST_VALUES < distinct
    return figure, "", replace(grid, note=_("The {count:,} commonest values.").format(count=MOST_VALUES) * is_cut)


def _measure(as_shares: bool) -> Axis:
    return Axis(_(MEASURES[as_shares]), is_percent=as_shares)


def _stacked(
    examples: Examples, counts: Floats, as_shares: bool
) -> tuple[list[tuple[Floats, Floats, Colour]], list[tuple[str, Colour]]]:
    """Where each colour's stretch of the bars begins and ends, and the legend."""
    places, legend = coloured_classes(examples)
    layers = np.vstack([counts[places], np.delete(counts, places, axis=0).sum(0)])
    layers = share(layers, layers.sum(0)) if as_shares else layers
    ends = np.cumsum(layers, axis=0)
    colours: list[Colour] = [colour for _name, colour in legend] or ["accent"]
    return list(zip(ends - layers, ends, colours, strict=False)), legend


def _counts_grid(examples: Examples, labels: Field, counts: Floats) -> Grid:
    totals = counts.sum(0)
    shares = share(counts, totals)
    shades = 0.7 * share(shares, shares.max(initial=0))

    def of_class(index: int, name: str) -> Field:
        return Field(
            name,
            counts[index],
            formats.count,
            tint=lambda row: (index, shades[index, row]),
            tip=lambda row: _("{share} of these rows").format(share=formats.percent(shares[index, row])),
        )

    classes = examples.classes.to_pylist() if has_classes(examples) else []
    fields = [labels, Field(_("Rows"), totals, formats.count), *map(of_class, range(len(classes)), classes)]
    return Grid(_("Counts"), fields)
