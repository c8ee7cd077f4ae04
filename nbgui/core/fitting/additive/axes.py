"""The axes of the tables of points: how each column is cut into values, and which values should score alike."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from nbgui.core.data.cases import Examples
from nbgui.core.data.ranges import equal_edges_of_values
from nbgui.core.features.counts import Crosstab
from nbgui.core.features.features import BinsOf, DiscreteFeature
from nbgui.core.runtime.arrays import Floats, Ints, Singles, count_codes

MOST_PARTNER_VALUES = 100
"""A category with more values is never combined with other columns."""

_CATEGORY_VARIANCE = 1.5


class Smoothness(NamedTuple):
    """The prior variance of three shapes that the points of a number can take."""

    slope: float
    curve: float
    """A random walk, so that neighbouring bins differ little."""
    jumps: float
    """Each bin on its own."""


@dataclass(frozen=True, eq=False)
class ColumnAxis:
    """One column's values in the fitted rows."""

    feature: DiscreteFeature
    labels: pa.StringArray
    codes: Ints
    """(rows,) indices in `labels`; -1 for a blank."""
    smoothness: Smoothness

    @classmethod
    def of(cls, feature: DiscreteFeature, rows: Examples, smoothness: Smoothness) -> Self:
        """Read the feature, keeping only the categories that these rows hold."""
        values = feature.read(rows)
        known = feature.known(Crosstab.of(rows, values).totals)
        codes = np.append(np.where(known, np.cumsum(known) - 1, -1), -1)[values.codes]
        return cls(feature, values.labels if known.all() else values.labels.filter(known), codes, smoothness)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def is_ordered(self) -> bool:
        return isinstance(self.feature, BinsOf)

    @cached_property
    def rows(self) -> Floats:
        """(values,) how many rows hold each value."""
        return count_codes(self.codes, len(self)).astype(float)

    def coarsened(self, bins: int, rows: Examples, smoothness: Smoothness) -> "ColumnAxis":
        """Return the axis with at most `bins` bins. Their edges are among its own, so the bins nest."""
        if not isinstance(self.feature, BinsOf):
            return self
        edges = self.feature.edges
        if len(self) > bins:
            firsts = equal_edges_of_values(np.arange(len(self), dtype=float), self.rows, bins, slack=0)
            edges = tuple(edges[int(first) - 1] for first in firsts)
        return ColumnAxis.of(replace(self.feature, edges=edges), rows, smoothness)

    def sources_in(self, coarser: "ColumnAxis") -> Ints:
        """Return the index in `coarser` of each of this axis's values."""
        if isinstance(self.feature, BinsOf) and isinstance(coarser.feature, BinsOf):
            return np.searchsorted(coarser.feature.edges, [*self.feature.edges, np.inf])
        return np.arange(len(self))

    @cached_property
    def basis(self) -> Singles | None:
        """(values, shapes) shapes that average zero over the rows and are uncorrelated, each scaled by its prior.

        None stands for the identity, for a category with very many values.
        """
        if not self.is_ordered and len(self) > MOST_PARTNER_VALUES:
            return None
        size, shares = len(self), (self.rows + 1e-3) / (self.rows + 1e-3).sum()
        covariance = np.eye(size) * (self.smoothness.jumps if self.is_ordered else _CATEGORY_VARIANCE)
        if self.is_ordered:
            # Halfway between a bin's rank among the rows and among the bins, so that a sparse tail can bend too.
            positions = (np.cumsum(shares) - shares / 2 + (np.arange(size) + 0.5) / size) / 2
            covariance += 12 * self.smoothness.slope * np.outer(positions, positions)
            covariance -= 3 * self.smoothness.curve * np.abs(positions[:, None] - positions)
        centring = np.eye(size) - shares
        covariance = centring @ covariance @ centring.T
        roots = np.sqrt(shares)
        variances, shapes = np.linalg.eigh(covariance * roots * roots[:, None])
        kept = variances > 1e-9
        return np.asarray(covariance @ (shapes[:, kept] * roots[:, None]) / np.sqrt(variances[kept]), np.float32)

    @cached_property
    def transposed_bases(self) -> dict[int, Singles | None]:
        """The transpose of `basis`, by the power that its entries are raised to."""
        return {power: None if self.basis is None else np.ascontiguousarray(self.basis.T**power) for power in (1, 2)}
