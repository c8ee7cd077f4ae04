"""Which tables of one, two or three columns are worth trying."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from nbgui.core.choices import Kind
from nbgui.core.features import BinsOf, CategoryOf, DatePartOf, DiscreteFeature
from nbgui.core.likelihoods.joint import Joint
from nbgui.core.planning import families_for
from nbgui.core.progress import Progress
from nbgui.core.search.held_out import HeldOut
from nbgui.core.settings import Binning, Family
from nbgui.core.table import ColumnReading

# By number of columns, the (bins, spread) in which a number is tried: from exact values to a broad trend.
_GRAINS = {1: ((100, 0.0), (32, 0.05), (8, 0.12)), 2: ((48, 0.0), (12, 0.05), (6, 0.15)), 3: ((16, 0.035), (8, 0.08))}
_MOST_PARTNERS = 64
_MOST_PROPOSALS = 400
_MOST_CELLS = 5000
_MOST_COUNTS = 150_000


class Shape(NamedTuple):
    """A table before it is made: its axes in ascending order, and how numbers are cut and spread."""

    axes: tuple[int, ...]
    bins: int
    spread: float


class CellTerms:
    """An axis is a category, a number, or a part of a date."""

    def __init__(self, columns: list[ColumnReading], held_out: HeldOut) -> None:
        self.axes = [axis for column in columns for axis in _axes_of(column)]
        self._held_out = held_out
        self._cuts: dict[tuple[int, int], DiscreteFeature] = {}
        self._random = np.random.default_rng(0)

    def term(self, shape: Shape) -> Joint:
        return Joint(tuple(self._feature(axis, shape.bins) for axis in shape.axes), shape.spread)

    def proposals(self, size: int, strengths: Mapping[Shape, float], progress: Progress) -> list[Shape]:
        """New tables of `size` columns, given how much each table in the model says.

        A larger table extends a smaller one. If there are too many, those of strong columns are the likelier drawn.
        """
        if size == 1:
            singles = (self._shapes((axis,)) for axis in progress.each(range(len(self.axes))))
            return [shape for shapes in singles for shape in shapes if shape not in strengths]
        by_axis = np.full(len(self.axes), 0.01)  # a column that says nothing alone may do so in a pair
        bases: Counter[tuple[int, ...]] = Counter()
        for shape, strength in strengths.items():
            by_axis[list(shape.axes)] += strength
            bases[shape.axes] += strength  # type: ignore[assignment]
        partners = np.argsort(-by_axis, kind="stable")[:_MOST_PARTNERS].tolist()
        promise: dict[tuple[int, ...], float] = {}
        for base, strength in {(axis,): by_axis[axis] for axis in partners}.items() if size == 2 else bases.items():
            for axis in partners if len(base) == size - 1 else ():
                if axis not in base:
                    axes = tuple(sorted((*base, axis)))
                    promise[axes] = promise.get(axes, 0) + strength * by_axis[axis]
        draws = dict(zip(promise, self._random.exponential(size=len(promise)), strict=True))
        drawn = sorted(promise, key=lambda axes: draws[axes] / (promise[axes] + 1e-12))[:_MOST_PROPOSALS]
        shapes = [shape for axes in progress.each(drawn) for shape in self._shapes(axes)]
        return [shape for shape in shapes if shape not in strengths and self._fits(shape)][:_MOST_PROPOSALS]

    def _shapes(self, axes: tuple[int, ...]) -> Iterator[Shape]:
        """Grains differ only for a number with more than two values."""
        grains = _GRAINS[len(axes)]
        cuts = [self._feature(axis, grains[0][0]) for axis in axes]
        graded = any(isinstance(cut, BinsOf) and len(cut.edges) > 1 for cut in cuts)
        return (Shape(axes, *grain) for grain in (grains if graded else [(grains[0][0], 0.0)]))

    def _fits(self, shape: Shape) -> bool:
        cells = math.prod(len(self._held_out.values(member).labels) for member in self.term(shape).members)
        return cells <= min(_MOST_CELLS, _MOST_COUNTS / len(self._held_out.rows.classes))

    def _feature(self, axis: int, bins: int) -> DiscreteFeature:
        feature = self.axes[axis]
        if not isinstance(feature, BinsOf):
            return feature
        if (axis, bins) not in self._cuts:
            uncut = BinsOf(feature.column, Binning(supervised=False, count=bins))
            self._cuts[axis, bins] = uncut.learned(self._held_out.sample, Progress())
        return self._cuts[axis, bins]


def _axes_of(column: ColumnReading) -> list[DiscreteFeature]:
    if column.kind is Kind.DATE:
        return [DatePartOf(column.name, "month"), DatePartOf(column.name, "weekday")]
    return [BinsOf(column.name, None) if Family.BINNED in families_for(column) else CategoryOf(column.name)]
