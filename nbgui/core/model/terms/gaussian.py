"""A normal density with each class's mean and variance."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from msgspec import field

from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.settings import Family, Variance
from nbgui.core.data.cases import Cases, Examples
from nbgui.core.features.counts import Counts, Moments
from nbgui.core.features.features import NumberOf
from nbgui.core.model.terms.base import Evidence, Likelihood, Term, Use
from nbgui.core.model.terms.tables import DensityTable
from nbgui.core.runtime.arrays import Flags, Floats, Ints, share

_ROUNDING = 1e-13  # a deviation below this share of the mean is only rounding
_FLOOR_SHARE = 0.1
_NEIGHBOURS = 12  # on either side


class Gaussian(Term, frozen=True, tag="Gaussian"):
    family: ClassVar[Family] = Family.GAUSSIAN
    feature: NumberOf = field(name="feature")
    variance: Variance = field(name="variance", default=Variance.POPULATION)
    borrowed_rows: float = field(name="borrowed_rows", default=0.0)
    """Each class's variance is worked out as if it had so many more rows, with the variance of similar classes."""

    def __post_init__(self) -> None:
        if not self.borrowed_rows >= 0:
            raise ValueError("borrowed rows cannot be negative")

    @property
    def features(self) -> tuple[NumberOf]:
        return (self.feature,)

    @property
    def columns(self) -> tuple[str]:
        return (self.feature.column,)

    def count(self, examples: Examples) -> Counts:
        return (moments_of(self.feature, examples),)

    def likelihood(self, counts: Counts, smoothing: float) -> "GaussianLikelihood":
        assert isinstance(counts[0], Moments)
        return GaussianLikelihood(self.feature, counts[0], self.variance, self.borrowed_rows)


class Normals:
    """Each class's normal curve, for one column or for a block of them. Arrays have the shape of the moments."""

    def __init__(self, moments: Moments, kind: Variance, borrowed_rows: float) -> None:
        mean, variance = moments.pooled()
        filled = moments.count > 0
        self.is_constant = np.sqrt(variance) <= _ROUNDING * abs(mean)
        self.means = np.where(filled, moments.mean, mean)
        divisors = np.where(moments.count > 1, moments.count - (kind is Variance.SAMPLE), moments.count)
        self.observed = np.sqrt(np.where(filled, share(moments.squares, divisors), variance))
        varies = self.observed > _ROUNDING * np.abs(self.means)
        self.deviations = self.observed
        if borrowed_rows:
            self.deviations = np.sqrt(_borrowing_variances(moments, varies & filled, variance, borrowed_rows))
        elif not varies.all():
            # A constant class gets a share of a typical class's variance: narrow, but it cannot veto the other columns.
            usable = varies & filled
            typical = np.where(usable.any(0), _median_where(self.observed, usable) ** 2, variance)
            self.deviations = np.where(varies, self.observed, np.sqrt(_FLOOR_SHARE * typical))

    def log_density(self, numbers: Floats) -> Floats:
        with np.errstate(over="ignore"):
            logs = numbers - self.means[..., None]
            logs *= np.sqrt(0.5) / self.deviations[..., None]
            np.square(logs, out=logs)
        np.subtract(-np.log(self.deviations * np.sqrt(2 * np.pi))[..., None], logs, out=logs)
        return logs


def _borrowing_variances(moments: Moments, varies: Flags, overall: Floats, borrowed_rows: float) -> Floats:
    """Draw each class's variance towards that of the classes with the nearest means, the more the fewer its rows.

    Neighbours are used because larger amounts usually vary more.
    """
    freedom = np.maximum(moments.count - 1, 0)
    at_least_one = np.maximum(freedom, 1)
    shortfall = 1 / at_least_one + 1 / (3 * at_least_one**2)  # of the log of a variance that is taken from few rows
    logs = np.log(np.where(varies, moments.squares / at_least_one, 1)) + shortfall
    order = np.argsort(moments.mean, axis=0, kind="stable")
    donors = _sums_of_neighbours(varies.astype(float), order)
    typical = np.exp(share(_sums_of_neighbours(logs * varies, order), donors))
    typical = np.where(donors > 0, typical, _FLOOR_SHARE * overall)
    return np.asarray((moments.squares + borrowed_rows * typical) / (freedom + borrowed_rows))


def _sums_of_neighbours(values: Floats, order: Ints) -> Floats:
    """Add up, for each class, the values of those around it in `order`. Both have the class as their first axis."""
    running = np.cumsum(np.take_along_axis(values, order, 0), 0)
    running = np.concatenate([np.zeros_like(running[:1]), running])
    places = np.arange(len(values))
    sums = running[np.minimum(places + _NEIGHBOURS + 1, len(values))] - running[np.maximum(places - _NEIGHBOURS, 0)]
    return np.take_along_axis(sums, np.argsort(order, axis=0), 0)


def _median_where(values: Floats, usable: Flags) -> Floats:
    """Return the median of the usable values along the first axis, or infinity if there is none."""
    ordered, count = np.sort(np.where(usable, values, np.inf), 0), usable.sum(0)
    return np.asarray(np.take_along_axis(ordered, np.array([(count - 1) // 2, count // 2]), 0).mean(0))


class GaussianLikelihood(Normals, Likelihood):
    def __init__(
        self, feature: NumberOf, moments: Moments, kind: Variance = Variance.POPULATION, borrowed_rows: float = 0.0
    ) -> None:
        super().__init__(moments, kind, borrowed_rows)
        self.feature, self.moments = feature, moments

    def score(self, cases: Cases) -> Floats:
        numbers = self.feature.read(cases)
        if self.is_constant:
            return np.zeros((len(self.means), len(numbers)))
        logs, blank = self.log_density(numbers), np.isnan(numbers)
        if blank.any():
            logs[:, blank] = 0
        return logs

    def evidence(self, case: Cases) -> list[Evidence]:
        number, factor = float(self.feature.read(case)[0]), self.score(case)[:, 0]
        if np.isnan(number):
            return [Evidence((self.feature,), Use.BLANK, ("",), factor)]
        use = Use.CONSTANT if self.is_constant else Use.COUNTED
        return [Evidence((self.feature,), use, (f"{number:.15g}",), factor, normal=self._normal())]

    def table(self, table_ref: int) -> DensityTable:
        grid = np.empty(0) if self.is_constant else self._grid()
        logs = np.empty((len(self.means), 0)) if self.is_constant else self.log_density(grid)
        return DensityTable(self.moments.count, self.means, self.observed, self.deviations, False, grid, logs)

    def _normal(self) -> tuple[Floats, Floats] | None:
        return None if self.is_constant else (self.means, self.deviations)

    def _grid(self) -> Floats:
        """Even over all classes, and closer around each, so that a narrow curve is drawn smoothly too."""
        around = self.means[:, None] + self.deviations[:, None] * np.linspace(-3.5, 3.5, 5 + 160 // len(self.means))
        return np.union1d(around, np.linspace(around.min(), around.max(), 200))


def moments_of(feature: NumberOf, examples: Examples) -> Moments:
    moments = Moments.of(examples, feature.read(examples))
    refuse_huge(moments, [feature])
    return moments


def refuse_huge(moments: Moments, features: Sequence[NumberOf]) -> None:
    """Refuse the first column whose numbers would overflow."""
    if not (is_safe := ((moments.squares < 1e300) & ~(np.abs(moments.mean) > 1e140)).all(0)).all():
        raise Refusal("numbers_too_large", column=features[int(is_safe.argmin())].column)
