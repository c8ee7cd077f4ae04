"""A chart as plain data. `views.charts` draws it, for the window and for the report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from nbgui.core.runtime.arrays import Floats, Ints
from nbgui.presentation.formats import display_width, shortened
from nbgui.presentation.language import _

Colour: TypeAlias = int | Literal["accent", "text", "muted", "faint", "border", "warning"]
"""A class's index, or the name of a colour of the theme."""

MOST_LEGEND_ENTRIES = 30
MOST_UPRIGHT_LABELS = 12
"""Up to this many bars stand upright if their labels are of a usual length."""
_MOST_BARS_IN_A_GROUP = 6
_CHARACTERS_ACROSS = 84


@dataclass(frozen=True)
class Line:
    x: Floats
    y: Floats
    colour: Colour
    dashed: bool = False
    filled: bool = False
    in_pairs: bool = False
    """Separate strokes, each between two points."""


@dataclass(frozen=True)
class Dots:
    x: Floats
    y: Floats
    colour: Colour
    symbol: str | None = None
    """"o", "x" or "+"; by default the shape of the class, so that colour is not the only cue."""
    size: float = 7
    opacity: float = 1.0
    keys: Ints | None = None
    """What the chart reports when a point is clicked."""


@dataclass(frozen=True)
class Boxes:
    left: Floats
    right: Floats
    bottom: Floats
    top: Floats
    colour: Colour
    opacity: float | Floats = 1.0
    """For all the boxes, or for each."""
    keys: Ints | None = None
    """What the chart reports when a box is clicked."""
    tips: Sequence[str] = ()
    """A tooltip for each box."""


@dataclass(frozen=True)
class Labels:
    """Text beside points. One that would overlap an earlier one is left out."""

    x: Floats
    y: Floats
    texts: Sequence[str]
    side: Literal["left", "right", "above", "below", "around", "centre"] = "right"
    """"around" tries above, then below."""
    colour: Colour = "muted"
    room: float = 0.0
    """If given, a width along the x axis: the labels are drawn only while all of them fit in it."""
    is_backed: bool = False
    """Each hides the lines behind it."""


Mark: TypeAlias = Line | Dots | Boxes | Labels


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: Sequence[tuple[float, str]] | None = None
    """Give names whole: the chart wraps or slants them to fit."""
    span: tuple[float, float] | None = None
    """From the left or bottom end; by default that of the marks."""
    is_percent: bool = False
    has_grid: bool = True


@dataclass(frozen=True)
class Figure:
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    legend: Sequence[tuple[str, Colour]] = field(default_factory=tuple)
    least_height: int = 0
    """Of the plotting area, in pixels; the chart scrolls if it has less."""
    fixed_above: float | None = None
    """A y value. The legend and all that is drawn above it stay in view while the chart scrolls."""


def row_axis(title: str, labels: Sequence[str], length: int = 120, least_rows: int = 0) -> Axis:
    """Make a vertical axis of named rows at 0, 1, 2…, from the top down."""
    ticks = [(float(row), shortened(label, length)) for row, label in enumerate(labels)]
    return Axis(title, ticks, (max(len(labels), least_rows) - 0.4, -0.6), has_grid=False)


def class_legend(classes: Sequence[str]) -> list[tuple[str, Colour]]:
    return [(name, index) for index, name in enumerate(classes[:MOST_LEGEND_ENTRIES])]


def favours_legend(classes: Sequence[str], shown: Iterable[int]) -> list[tuple[str, Colour]]:
    """Make the legend of marks that have the colour of the class that they favour."""
    return [(_("favours {name}").format(name=classes[index]), index) for index in shown]


def padded(low: float, high: float, before: float, after: float) -> tuple[float, float]:
    """Widen a span at each end by a share of its width, to leave room for labels."""
    width = (high - low) or 1.0
    return low - before * width, high + after * width


def labelled_bars(
    title: str, naming: str, labels: Sequence[str], measure: Axis, amounts: Floats, classes: Sequence[str]
) -> Figure:
    """Chart (classes, labels) amounts as grouped bars, horizontal if the labels are long. Many classes get dots."""
    places, count = np.arange(len(labels), dtype=float), min(len(classes), MOST_LEGEND_ENTRIES)
    upright = _fit_side_by_side(labels)
    marks: list[Mark] = []
    for index, lengths in enumerate(amounts[:count]):
        if count > _MOST_BARS_IN_A_GROUP:
            marks.append(Dots(places, lengths, index) if upright else Dots(lengths, places, index))
            continue
        start = places - 0.38 + index * 0.76 / count
        ends = [(start, start + 0.68 / count), (np.minimum(lengths, 0), np.maximum(lengths, 0))]
        (left, right), (bottom, top) = ends if upright else ends[::-1]
        marks.append(Boxes(left, right, bottom, top, index))
    if upright:
        names = Axis(naming, list(enumerate(labels)), (-0.6, len(labels) - 0.4), has_grid=False)
        return Figure(title, names, measure, marks, class_legend(classes))
    row_height = max(18, 6 * count if count <= _MOST_BARS_IN_A_GROUP else 0)
    return Figure(title, measure, row_axis(naming, labels), marks, class_legend(classes), row_height * len(labels))


def _fit_side_by_side(labels: Sequence[str]) -> bool:
    """Tell whether labels can stand under upright bars, where a few may take two lines each."""
    lines = 2 if len(labels) <= MOST_UPRIGHT_LABELS else 1
    return max(map(display_width, labels), default=0) * len(labels) <= lines * _CHARACTERS_ACROSS
