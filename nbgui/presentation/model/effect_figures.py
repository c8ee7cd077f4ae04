"""Charts a table's points around zero, in the colour of the class that they favour."""

import math
from collections.abc import Sequence

import numpy as np

from nbgui.core.data.dataset import Dataset
from nbgui.core.explain.confirmed import leading_part
from nbgui.core.explain.scorecard import Scorecard, ScorePart, ScoreTable
from nbgui.core.explain.telling_words import telling_by_class
from nbgui.core.features.features import BinsOf, Unit
from nbgui.core.model.terms.tables import DensityTable
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.presentation.feature_names import edge_name, feature_name, value_name
from nbgui.presentation.figures import (
    MOST_LEGEND_ENTRIES,
    MOST_UPRIGHT_LABELS,
    Axis,
    Boxes,
    Figure,
    Line,
    Mark,
    class_legend,
    favours_legend,
    labelled_bars,
    row_axis,
)
from nbgui.presentation.language import _
from nbgui.presentation.model.likelihood_figures import likelihood_figure
from nbgui.presentation.model.pair_figure import pair_figure
from nbgui.presentation.model.score_tables import focus_points, labels_of, points_heading, table_name, value_order

_MOST_VALUES, _MOST_WORDS, _MOST_TICKS = 24, 8, 8
_MOST_LABELLED_BINS = 6
_ROW_HEIGHT = 13
_LARGEST_POINTS = 12.0
_TAIL_SHARE = 0.002
_PALE = 0.25  # the opacity of a bar that may be chance


def table_figure(
    card: Scorecard, table: ScoreTable, dataset: Dataset | None, parts: Sequence[ScorePart] | None = None
) -> Figure | None:
    """Chart a weighted model's points, or a textbook model's likelihoods. None if the table gives no evidence."""
    parts = parts or card.parts(table)
    part, confirmed = leading_part(card.classifier, parts[:1] if table.is_text else parts)
    if not part.points.size:
        return None
    if table.is_text:
        return _words(card, part, confirmed)
    if len(part.features) == 2:
        return pair_figure(card, part)
    name = table_name(card, table) if len(parts) == 1 else feature_name(part.features[0], card.classifier.schema)
    is_inverted = (
        not isinstance(part.table, DensityTable) and part.table.ratio is not None and part.table.ratio.inverted
    )
    if card.classifier.tuning is None and not is_inverted:
        return likelihood_figure(card, part, name, dataset)
    if isinstance(part.table, DensityTable):
        return _density(card, part, part.table, confirmed, name)
    if len(part.features) == 1 and part.features[0].unit is Unit.BIN and len(part.rows) > _MOST_LABELLED_BINS:
        return _bins(card, part, confirmed, name)
    return _values(card, part, confirmed, name)


def _words(card: Scorecard, part: ScorePart, confirmed: Flags) -> Figure:
    each = max(_MOST_WORDS // len(part.points), 1)
    shown = np.concatenate(telling_by_class(part, each, confirmed)[:MOST_LEGEND_ENTRIES])
    if not len(shown):
        shown = np.concatenate(telling_by_class(part, each)[:MOST_LEGEND_ENTRIES])
    if len(part.points) == 2:
        shown = shown[np.argsort(-focus_points(card, part.points[:, shown]), kind="stable")]
    return _rows(card, part, confirmed, shown, _("The most telling words"), _("Word"))


def _values(card: Scorecard, part: ScorePart, confirmed: Flags, name: str) -> Figure:
    strongest = np.argsort(-part.strengths, kind="stable")
    if len(part.features) > 1 or len(strongest) > _MOST_VALUES:
        shown = strongest[confirmed[:, strongest].any(0)] if confirmed.any() else strongest
        return _rows(
            card, part, confirmed, shown[:MOST_UPRIGHT_LABELS], _("The values with the strongest effect"), name
        )
    shown, title = value_order(card, part), _("The effect of each value")
    if len(part.points) == 2:
        return _rows(card, part, confirmed, shown, title, name)
    points, labels = _clipped(part.points[:, shown]), _labels(part, shown)
    return labelled_bars(title, name, labels, Axis(_("Points")), points, card.classifier.classes)


def _rows(card: Scorecard, part: ScorePart, confirmed: Flags, shown: Ints, title: str, naming: str) -> Figure:
    """Draw one bar for each value. With several classes it is for the class that the value favours most."""
    points, rows = part.points[:, shown], np.arange(len(shown), dtype=float)
    is_pair = len(points) == 2
    lengths, favoured = _clipped(focus_points(card, points) if is_pair else points.max(0)), points.argmax(0)
    marks: list[Mark] = [Line(np.zeros(2), np.array([-0.6, len(shown) - 0.4]), "faint")]
    is_confirmed = confirmed[favoured, shown]
    opacity = np.where(is_confirmed, 1.0, _PALE)
    for index in np.unique(favoured).tolist():
        own = favoured == index
        left, right = np.minimum(lengths[own], 0), np.maximum(lengths[own], 0)
        marks.append(Boxes(left, right, rows[own] - 0.36, rows[own] + 0.36, index, opacity[own]))
    measure = Axis(points_heading(card) if is_pair else _("Points for the class that it favours"))
    legend = favours_legend(card.classifier.classes, np.unique(favoured).tolist())
    title = _with_pale_note(title, is_confirmed)
    return Figure(title, measure, row_axis(naming, _labels(part, shown)), marks, legend, _ROW_HEIGHT * len(shown))


def _bins(card: Scorecard, part: ScorePart, confirmed: Flags, name: str) -> Figure:
    """Give every bin the same width, so that a long tail does not squeeze the other rows."""
    feature = part.features[0]
    assert isinstance(feature, BinsOf)
    count, step = len(feature.edges) + 1, math.ceil(len(feature.edges) / _MOST_TICKS)
    ticks = [(index + 1.0, edge_name(feature, feature.edges[index], 6)) for index in range(step // 2, count - 1, step)]
    across = Axis(_("{column}, range by range").format(column=name), ticks, (0, count), has_grid=False)
    return _curve(card, np.arange(count + 1.0), part.points[:, :count], across, np.asarray(confirmed[:, :count].any(0)))


def _density(card: Scorecard, part: ScorePart, table: DensityTable, confirmed: Flags, name: str) -> Figure:
    ranks = np.cumsum(part.rows) / part.rows.sum()
    low, high = table.grid[np.searchsorted(ranks, [_TAIL_SHARE, 1 - _TAIL_SHARE]).clip(0, len(ranks) - 1)]
    edges = np.linspace(low, high, 81)
    middles = (edges[1:] + edges[:-1]) / 2
    points = np.array([np.interp(middles, table.grid, row) for row in _clipped(part.points)])
    return _curve(card, edges, points, Axis(name), np.interp(middles, table.grid, confirmed.any(0)) > 0)


def _curve(card: Scorecard, edges: Floats, points: Floats, across: Axis, is_confirmed: Flags) -> Figure:
    title, zero = _("The effect of each value"), Line(edges[[0, -1]], np.zeros(2), "faint")
    if len(points) > 2:
        middles = (edges[1:] + edges[:-1]) / 2
        lines = [Line(middles, row, index) for index, row in enumerate(_clipped(points[:MOST_LEGEND_ENTRIES]))]
        return Figure(title, across, Axis(_("Points")), [zero, *lines], class_legend(card.classifier.classes))
    heights = _clipped(focus_points(card, points))
    bottoms, tops, opacity = np.minimum(heights, 0), np.maximum(heights, 0), np.where(is_confirmed, 1.0, _PALE)
    bars = [
        Boxes(edges[:-1][side], edges[1:][side], bottoms[side], tops[side], index, opacity[side])
        for index, side in ((card.focus, heights >= 0), (1 - card.focus, heights < 0))
        if side.any()
    ]
    legend = favours_legend(card.classifier.classes, [card.focus, 1 - card.focus])
    return Figure(_with_pale_note(title, is_confirmed), across, Axis(points_heading(card)), [zero, *bars], legend)


def _with_pale_note(title: str, is_confirmed: Flags) -> str:
    return title if is_confirmed.all() else _("{title} (pale bars may be chance)").format(title=title)


def _labels(part: ScorePart, shown: Ints) -> list[str]:
    cells = zip(*(labels.take(shown).to_pylist() for labels in labels_of(part)), strict=True)
    return [", ".join(map(value_name, part.features, cell)) for cell in cells]


def _clipped(points: Floats) -> Floats:
    """Keep a value that rules a class out on the chart."""
    return np.nan_to_num(points, posinf=_LARGEST_POINTS, neginf=-_LARGEST_POINTS)
