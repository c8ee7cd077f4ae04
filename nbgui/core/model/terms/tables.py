"""Likelihood tables, as the pages and the report show them."""

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from nbgui.core.runtime.arrays import Floats, share
from nbgui.core.runtime.caching import locked_cached_property


@dataclass(frozen=True)
class Ratio:
    """(count + λ) / (total + size·λ), the form of every smoothed frequency."""

    count: Floats
    total: Floats
    """Broadcasts against `count`."""
    size: int
    smoothing: float | Floats
    """One λ, or one for each class in the shape of `total`."""
    inverted: bool = False
    """Complement: the counts are those of all the other classes, and the factor is one over the ratio."""

    @locked_cached_property
    def value(self) -> Floats:
        whole, value = self.total + self.size * self.smoothing, self.count + self.smoothing
        if value.size < np.size(whole):
            return share(value, whole)
        value /= np.where(whole == 0, 1.0, whole)  # in place, as a large vocabulary makes this the cost of moving λ
        return value

    def at(self, label: int) -> "Ratio":
        """The (classes,) ratios of one label."""
        total = np.broadcast_to(self.total, self.count.shape)
        smoothing = self.smoothing[:, 0] if isinstance(self.smoothing, np.ndarray) else self.smoothing
        return Ratio(self.count[:, label], total[:, label], self.size, smoothing, self.inverted)

    def of_class(self, index: int) -> tuple[float, float, float]:
        """The count, total and λ of one class, among (classes,) ratios."""
        count, total, smoothing = np.broadcast_arrays(self.count, self.total, self.smoothing)
        return float(count[index]), float(total[index]), float(smoothing[index])


@dataclass(frozen=True)
class FrequencyTable:
    """Arrays are (classes, labels)."""

    labels: tuple[pa.StringArray, ...]
    """One array for each feature of the subject."""
    counts: Floats
    """As observed."""
    probabilities: Floats
    log_factors: Floats
    """What each label adds to the score."""
    ratio: Ratio | None
    """How the probabilities come about."""
    log_absent: Floats | None = None
    """Bernoulli: what each word adds to the score of a text that lacks it."""
    left_out: int = 0
    """How many rarer labels the model also has. Those are secrets, or too many to hold."""

    def of_own_classes(self) -> "FrequencyTable":
        """Return a complement's table with each label's likelihood in a class itself, rather than in the others."""
        if self.ratio is None or not self.ratio.inverted:
            return self
        others = self.ratio.total
        own = Ratio(self.counts, others.sum() / (len(others) - 1) - others, self.ratio.size, self.ratio.smoothing)
        return replace(self, probabilities=own.value, ratio=own)


@dataclass(frozen=True)
class DensityTable:
    counts: Floats
    means: Floats
    deviations: Floats
    """As observed."""
    spreads: Floats
    """As used: the deviation after its floor, or a kernel's bandwidth."""
    is_kernel: bool
    grid: Floats
    """Ascending; empty for a column that gives no evidence."""
    log_factors: Floats
    """(classes, grid) log densities."""


LikelihoodTable: TypeAlias = FrequencyTable | DensityTable


def log_of(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def pooled_where_blank(counts: Floats, totals: Floats) -> Floats:
    """Give a class that never filled the column the counts of all classes. `totals` is (classes,)."""
    if totals.all():
        return counts
    return np.where((totals == 0).reshape(-1, *[1] * (counts.ndim - 1)), counts.sum(0), counts)


def log_sum(logs: Floats) -> Floats:
    """log Σ exp along the first axis, without overflow."""
    top = logs.max(0)
    top = np.where(np.isfinite(top), top, 0)
    return np.asarray(top + log_of(np.exp(logs - top).sum(0)))
