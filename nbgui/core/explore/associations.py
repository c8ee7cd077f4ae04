"""How strongly two columns go together: Pearson's r, Cramér's V or the correlation ratio, each with its test."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.weights import evidence_weights
from nbgui.core.features.features import CategoryOf
from nbgui.core.runtime.arrays import Flags, Floats, Ints, share
from nbgui.core.runtime.caching import locked_cached_property
from nbgui.core.runtime.progress import Progress

_MOST_DENSE_CELLS = 1 << 20
_NO_VARIANCE = 1e-12  # of the squares


class Measure(StrEnum):
    PEARSON = "pearson_r"
    CRAMER = "cramers_v"
    CORRELATION_RATIO = "correlation_ratio"


@dataclass(frozen=True)
class Association:
    """Of two columns, on the rows in which both are filled."""

    columns: tuple[str, str]
    measure: Measure
    value: float = math.nan
    """NaN if one of them does not vary."""
    observations: float = 0.0
    statistic: float = math.nan
    """χ² without continuity correction for two categories; otherwise F."""
    degrees: int = 0
    """Of freedom of χ², or of F's numerator."""
    strength: float = 0.0
    """The size of `value`, less what chance gives to so few rows or so many categories."""
    rows: int = 0
    """Unweighted. Under survey weights, `observations` is their effective size."""

    @property
    def spare_degrees(self) -> float:
        """The degrees of freedom of F's denominator."""
        return self.observations - self.degrees - 1

    @property
    def p_value(self) -> float:
        from scipy.special import chdtrc, fdtrc

        if self.measure is Measure.CRAMER:
            return float(chdtrc(self.degrees, self.statistic))
        return float(fdtrc(self.degrees, self.spare_degrees, self.statistic))


@dataclass(frozen=True, eq=False)
class Variable:
    """A column made ready for pairing: numbers centred and scaled, or a category's codes from 0."""

    name: str
    values: Floats | Ints
    """Anything in a blank row."""
    filled: Flags | None
    """None if every row is."""
    weights: Floats | None
    levels: int | None
    """Of a category; None for a number."""

    def only(self, rows: Ints) -> "Variable":
        weights = None if self.weights is None else self.weights[rows]
        return Variable(self.name, self.values[rows], None, weights, self.levels)

    @locked_cached_property
    def weighted(self) -> Floats:
        return np.asarray(self.values if self.weights is None else self.values * self.weights, float)

    @locked_cached_property
    def total(self) -> float:
        return float(len(self.values) if self.weights is None else self.weights.sum())

    @locked_cached_property
    def counts(self) -> Floats:
        """(levels,) the weight of each."""
        return np.bincount(np.asarray(self.values, np.intp), self.weights, self.levels or 0).astype(float)

    @locked_cached_property
    def moments(self) -> tuple[float, float]:
        """The mean, and the sum of squared deviations from it."""
        mean, squares = self.weighted.sum() / self.total, _dot(self.weighted, self.values)
        spread = squares - self.total * mean**2
        return float(mean), float(spread) if spread > _NO_VARIANCE * squares else 0.0


def variable_of(scope: Scope, rows: Examples, name: str, progress: Progress) -> Variable:
    weights = evidence_weights(rows.weights, scope.counts_repeats)
    if scope.type(name).has_labels:
        column = CategoryOf(name).read(rows)
        filled = column.codes >= 0
        codes = np.maximum(column.codes, 0, dtype=np.intp)
        return Variable(name, codes, None if filled.all() else filled, weights, len(column.labels))
    return number_variable(name, scope.numbers(rows, name, progress), weights)


def number_variable(name: str, numbers: Floats, weights: Floats | None) -> Variable:
    filled = ~np.isnan(numbers)
    centred = numbers - (numbers[filled.argmax()] if len(numbers) else 0)  # a constant becomes exactly 0
    centred[~filled] = 0
    centred /= max(centred.max(initial=0), -centred.min(initial=0)) or 1  # or large squares would overflow
    return Variable(name, centred, None if filled.all() else filled, weights, None)


_MEASURE_BY_CATEGORIES = {0: Measure.PEARSON, 1: Measure.CORRELATION_RATIO, 2: Measure.CRAMER}


def associate(first: Variable, second: Variable) -> Association:
    """Measure and test two columns of the same rows."""
    columns = first.name, second.name
    categories = sum(one.levels is not None for one in (first, second))
    unknown = Association(columns, _MEASURE_BY_CATEGORIES[categories])
    if flags := [one.filled for one in (first, second) if one.filled is not None]:
        rows = np.flatnonzero(np.logical_and.reduce(flags))
        first, second = first.only(rows), second.only(rows)
    if len(first.values) < 2:
        return unknown
    if categories == 2:
        found = _cramers_v(columns, first, second)
    elif categories == 0:
        found = _pearson(columns, first, second)
    elif first.levels is None:
        found = _correlation_ratio(columns, second, first)
    else:
        found = _correlation_ratio(columns, first, second)
    return replace(found or unknown, rows=len(first.values))


def _pearson(columns: tuple[str, str], x: Variable, y: Variable) -> Association | None:
    (mean_x, squares_x), (mean_y, squares_y) = x.moments, y.moments
    if not squares_x or not squares_y:
        return None
    products = _dot(x.weighted, y.values) - x.total * mean_x * mean_y
    value = min(max(products / math.sqrt(squares_x) / math.sqrt(squares_y), -1.0), 1.0)
    return _with_f_test(columns, Measure.PEARSON, value, x.total, 1)


def _correlation_ratio(columns: tuple[str, str], groups: Variable, numbers: Variable) -> Association | None:
    (mean, squares), counts = numbers.moments, groups.counts
    if not squares or (degrees := int(np.count_nonzero(counts)) - 1) < 1:
        return None
    sums = np.bincount(np.asarray(groups.values, np.intp), numbers.weighted, len(counts))
    between = float(share((sums - counts * mean) ** 2, counts).sum())
    value = math.sqrt(min(between / squares, 1))
    return _with_f_test(columns, Measure.CORRELATION_RATIO, value, numbers.total, degrees)


def _with_f_test(columns: tuple[str, str], measure: Measure, value: float, rows: float, degrees: int) -> Association:
    unexplained, spare = 1 - value**2, rows - degrees - 1
    if spare <= 0:
        return Association(columns, measure, value, rows, degrees=degrees)
    statistic = value**2 * spare / (degrees * unexplained) if unexplained else math.inf
    adjusted = 1 - unexplained * (rows - 1) / spare
    return Association(columns, measure, value, rows, statistic, degrees, math.sqrt(max(adjusted, 0)))


def _cramers_v(columns: tuple[str, str], down: Variable, across: Variable) -> Association | None:
    height, width = (int(np.count_nonzero(one.counts)) for one in (down, across))
    if min(height, width) < 2:
        return None
    stride, rows = len(across.counts), down.total
    cells = np.asarray(down.values * stride, np.intp)
    cells += np.asarray(across.values, np.intp)
    if len(down.counts) * stride <= _MOST_DENSE_CELLS:
        counts = np.bincount(cells, down.weights)
        met = np.flatnonzero(counts)
        counts = counts[met]
    else:
        met, indices = np.unique(cells, return_inverse=True)
        counts = np.bincount(indices, down.weights)
    phi_squared = max(float((counts / down.counts[met // stride]) @ (counts / across.counts[met % stride])) - 1, 0)
    smaller, degrees = min(height, width) - 1, (height - 1) * (width - 1)
    strength = math.sqrt(max(phi_squared - degrees / (rows - 1), 0) / smaller) if rows > 1 else 0.0
    value = math.sqrt(min(phi_squared / smaller, 1))
    return Association(columns, Measure.CRAMER, value, rows, rows * phi_squared, degrees, strength)


def _dot(first: Floats, second: Floats | Ints) -> float:
    """Multiply on one thread, as the pairs are already spread over the cores."""
    return float(np.einsum("i,i", first, second))
