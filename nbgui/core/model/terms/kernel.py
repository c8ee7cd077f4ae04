"""A Gaussian kernel density for each class, kept as counts on a grid so that it holds no training rows."""

import math
from dataclasses import replace
from typing import ClassVar

import numpy as np
from msgspec import field

from nbgui.core.contract.settings import Family
from nbgui.core.data.cases import Examples, TrainingData
from nbgui.core.features.counts import Counts, Crosstab, Moments
from nbgui.core.features.features import NumberOf, ordinals
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.gaussian import GaussianLikelihood, moments_of
from nbgui.core.model.terms.tables import DensityTable, log_sum, pooled_where_blank
from nbgui.core.runtime.arrays import Floats, round_step
from nbgui.core.runtime.progress import Progress

_NODES = 256
_MARGIN = 0.5  # of the range of the values, on either side


class KernelDensity(Term, frozen=True, tag="Kernel"):
    """A kernel density on a grid that is even in asinh((x - centre) / scale), so fine near the median."""

    family: ClassVar[Family] = Family.KERNEL
    feature: NumberOf = field(name="feature")
    centre: float = field(name="centre", default=0.0)
    scale: float = field(name="scale", default=1.0)
    low: float = field(name="low", default=-1.0)
    high: float = field(name="high", default=1.0)

    def __post_init__(self) -> None:
        if not (self.scale > 0 and -700 < self.low < self.high < 700):
            raise ValueError("the grid is empty")

    @property
    def learns(self) -> set[str]:
        return {"grid"}

    @property
    def grid(self) -> Floats:
        return self.centre + self.scale * np.sinh(np.linspace(self.low, self.high, _NODES))

    def learned(self, training: TrainingData, progress: Progress) -> list[Term]:
        moments_of(self.feature, training.sample)  # refuses numbers that would overflow
        values = np.unique(self.feature.read(training.sample))
        values = values[~np.isnan(values)]
        if len(values) < 2:
            return [KernelDensity(self.feature, float(values.sum()), max(abs(float(values.sum())), 1.0))]
        first, lower, centre, upper, last = np.quantile(values, [0, 0.25, 0.5, 0.75, 1]).tolist()
        margin, scale = _MARGIN * (last - first), max(upper - lower, 1e-9 * (last - first))
        # The grid is saved, so its ends must not give the extremes away.
        margin = round_step(margin)
        first, last = math.floor(first / margin * 4) * margin / 4, math.ceil(last / margin * 4) * margin / 4
        low, high = np.arcsinh((np.array([first - margin, last + margin]) - centre) / scale).tolist()
        return [KernelDensity(self.feature, centre, scale, low, high)]

    def count(self, examples: Examples) -> Counts:
        numbers = self.feature.read(examples)
        filled = ~np.isnan(numbers)
        # Each value is shared between the two nodes around it.
        places = np.interp(numbers[filled], self.grid, np.arange(_NODES))
        lower = np.minimum(places.astype(np.intp), _NODES - 2)
        cells, weights = examples.labels[filled].astype(np.intp) * _NODES + lower, examples.row_weights[filled]
        size, upper_share = len(examples.classes) * _NODES, places - lower
        counts = np.bincount(cells, weights * (1 - upper_share), size) + np.bincount(
            cells + 1, weights * upper_share, size
        )
        return moments_of(self.feature, examples), Crosstab((ordinals(_NODES),), counts.reshape(-1, _NODES) * 1.0)

    def likelihood(self, counts: Counts, smoothing: float) -> "KernelLikelihood":
        assert isinstance(counts[0], Moments)
        assert isinstance(counts[1], Crosstab)
        return KernelLikelihood(self, counts[0], counts[1].counts)


class KernelLikelihood(GaussianLikelihood):
    """Blanks, constants and the spread of a constant class are as for the normal density."""

    def __init__(self, term: KernelDensity, moments: Moments, counts: Floats) -> None:
        super().__init__(term.feature, moments)
        self.grid = term.grid
        self.bandwidths = np.zeros(len(counts))
        self.logs = np.zeros_like(counts)
        if self.is_constant:
            return
        for row, weights in enumerate(pooled_where_blank(counts, moments.count)):
            self.bandwidths[row] = self._bandwidth(weights, self.deviations[row])
            nodes = np.flatnonzero(weights)
            widths = np.maximum(self.bandwidths[row], np.gradient(self.grid)[nodes] / 2)[:, None]
            heights = np.log(weights[nodes, None] / (weights.sum() * widths * np.sqrt(2 * np.pi)))
            self.logs[row] = log_sum(heights - ((self.grid - self.grid[nodes, None]) / widths) ** 2 / 2)

    def log_density(self, numbers: Floats) -> Floats:
        """Beyond the grid, the density at its end."""
        places = np.nan_to_num(np.interp(numbers, self.grid, np.arange(_NODES)))
        lower = np.minimum(places.astype(np.intp), _NODES - 2)
        return np.asarray(self.logs.take(lower, 1) + np.diff(self.logs).take(lower, 1) * (places - lower))

    def table(self, table_ref: int) -> DensityTable:
        return replace(super().table(table_ref), spreads=self.bandwidths, is_kernel=True)

    def _normal(self) -> None:
        return None

    def _grid(self) -> Floats:
        around = super()._grid()
        return around.compress((around >= self.grid[0]) & (around <= self.grid[-1]))

    def _bandwidth(self, weights: Floats, deviation: float) -> float:
        """Silverman's rule of thumb."""
        lower, upper = np.searchsorted(np.cumsum(weights), np.array([0.25, 0.75]) * weights.sum())
        # Quartiles on neighbouring nodes are one piled-up value, which says nothing about the spread.
        spread = min(deviation, (self.grid[upper] - self.grid[lower]) / 1.34) if upper - lower > 1 else deviation
        return float(0.9 * spread * max(weights.sum(), 1) ** -0.2)
