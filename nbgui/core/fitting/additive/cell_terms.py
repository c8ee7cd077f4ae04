"""Which tables of one, two or three columns are worth trying."""

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from nbgui.core.choices import Kind
from nbgui.core.data.table import ColumnReading
from nbgui.core.features.features import BinsOf, CategoryOf, DatePartOf, DiscreteFeature
from nbgui.core.fitting.held_out import HeldOut
from nbgui.core.fitting.plan import families_for
from nbgui.core.model.terms.joint import Joint
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import Binning, Family

# By number of columns, the (bins, spread) in which a number is tried: from exact values to a broad trend.
_GRAINS = {1: ((100, 0.0), (32, 0.05), (8, 0.12)), 2: ((48, 0.0), (12, 0.05), (6, 0.15)), 3: ((16, 0.035), (8, 0.08))}
_LEAST_REACH = 0.35  # in bins; a narrower spread leaves the neighbours untouched
_MOST_PARTNERS = 64
_MOST_PARTNER_VALUES = 100
_FREELY_COMBINED = {2: _MOST_PARTNERS, 3: 12}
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

        If there are too many to try, the more promising are the likelier drawn.
        """
        if size == 1:
            singles = (self._shapes((axis,)) for axis in progress.each(range(len(self.axes))))
            return [shape for shapes in singles for shape in shapes if shape not in strengths]
        gain = self._expected_gains(size, strengths)
        draws = dict(zip(gain, self._random.exponential(size=len(gain)), strict=True))
        drawn = sorted(gain, key=lambda axes: draws[axes] / gain[axes])[:_MOST_PROPOSALS]
        shapes = [shape for axes in progress.each(drawn) for shape in self._shapes(axes)]
        return [shape for shape in shapes if shape not in strengths and self._fits(shape)][:_MOST_PROPOSALS]

    def _expected_gains(self, size: int, strengths: Mapping[Shape, float]) -> dict[tuple[int, ...], float]:
        """Greatest for a strong table extended by a strong column. Columns that say nothing alone get a chance too."""
        shares = np.full(len(self.axes), 0.01)
        for shape, strength in strengths.items():
            shares[list(shape.axes)] += strength
        shares /= shares.sum()
        partners = list(filter(self._can_partner, np.argsort(-shares, kind="stable")[:_MOST_PARTNERS].tolist()))
        freely = combinations(sorted(partners[: _FREELY_COMBINED[size]]), size)
        gain = defaultdict(float, {axes: float(shares[list(axes)].prod()) for axes in freely})
        for (shape, strength), axis in product(strengths.items(), partners):
            if len(shape.axes) == size - 1 and axis not in shape.axes and set(shape.axes).issubset(partners):
                gain[tuple(sorted((*shape.axes, axis)))] += strength * shares[axis] + 1e-12
        return gain

    def _can_partner(self, axis: int) -> bool:
        """A constant adds nothing, and a category with very many values would give each row a cell of its own."""
        feature = self._feature(axis, _GRAINS[1][0][0])
        codes = self._held_out.values(feature).codes
        values = int(np.count_nonzero(np.bincount(codes[codes >= 0])))
        return values > 1 and (values <= _MOST_PARTNER_VALUES or isinstance(feature, BinsOf))

    def _shapes(self, axes: tuple[int, ...]) -> list[Shape]:
        """One for each grain, but for those that would give the same table."""
        distinct: dict[object, Shape] = {}
        for bins, spread in _GRAINS[len(axes)]:
            cuts = tuple(cut.edges for axis in axes if isinstance(cut := self._feature(axis, bins), BinsOf))
            reaches = any(spread * (len(edges) + 1) > _LEAST_REACH for edges in cuts)
            distinct.setdefault((cuts, spread * reaches), Shape(axes, bins, spread * reaches))
        return list(distinct.values())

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
