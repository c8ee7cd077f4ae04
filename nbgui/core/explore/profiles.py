"""How one column's values are spread over the classes."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa

from nbgui.core.choices import Kind
from nbgui.core.data.cases import Examples
from nbgui.core.data.values import Bag, Categories
from nbgui.core.explore.histograms import histogram_edges
from nbgui.core.features.counts import Crosstab
from nbgui.core.features.features import CategoryOf, DatePartOf, NumberOf, WordsOf, ordinals
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import TokenizerOptions

DatePart: TypeAlias = Literal["month", "weekday"]

MOST_VALUES = 1000
_TAIL = 0.005  # of the rows, at each end
_FARTHEST = 2  # times the width of the rest


@dataclass(frozen=True)
class Histogram:
    edges: Floats
    counts: Floats
    """(classes, bars)"""
    beyond: int
    """Rows left out, as they lie so far from the rest that those would all be in one bar."""
    landmarks: Floats
    """Least, median and greatest."""


@dataclass(frozen=True)
class Bars:
    feature: CategoryOf | DatePartOf
    labels: pa.StringArray
    counts: Floats
    """(classes, labels)"""


def distribution(
    examples: Examples, name: str, tokenizing: TokenizerOptions, part: DatePart, progress: Progress
) -> Histogram | Bars | None:
    """Count a column's values by class; a text counts by its length in words. None for an ID or a blank column."""
    match examples.table[name].reading.kind:
        case Kind.NUMBER:
            return _histogram(examples, NumberOf(name).read(examples))
        case Kind.TEXT:
            return _histogram(examples, word_counts(words_in(examples, name, tokenizing, progress)))
        case Kind.DATE:
            month_or_day = DatePartOf(name, part)
            return _bars(examples, month_or_day, month_or_day.read(examples))
        case Kind.CATEGORY:
            return _bars(examples, CategoryOf(name), commonest(CategoryOf(name).read(examples), MOST_VALUES))
    return None


def words_in(examples: Examples, name: str, tokenizing: TokenizerOptions, progress: Progress) -> Bag:
    feature = WordsOf(name, tokenizing)
    feature.load(examples.table, progress)
    return feature.read(examples)


def word_counts(bag: Bag) -> Floats:
    """Count the words of each text; NaN for a blank."""
    return np.where(bag.filled, bag.matrix.sum(1), np.nan)


def commonest(column: Categories, most: int) -> Categories:
    """Keep the `most` commonest labels, in their order, and turn every other value into a blank."""
    rows = np.bincount(column.codes + 1, minlength=len(column.labels) + 1)[1:]
    kept = np.sort(np.argsort(-rows, kind="stable")[: min(most, np.count_nonzero(rows))])
    places = np.full(len(rows) + 1, -1)
    places[kept] = np.arange(len(kept))
    return Categories(places[column.codes], column.labels.take(kept))


def _bars(examples: Examples, feature: CategoryOf | DatePartOf, column: Categories) -> Bars | None:
    counts = Crosstab.of(examples, column).counts
    return Bars(feature, column.labels, counts) if counts.any() else None


def _histogram(examples: Examples, numbers: Floats) -> Histogram | None:
    filled = ~np.isnan(numbers)
    if not filled.any():
        return None
    values, weights = numbers[filled], None if examples.weights is None else examples.weights[filled]
    low, high = np.quantile(values, [_TAIL, 1 - _TAIL], method="nearest")
    reach = _FARTHEST * (high - low) or np.inf
    within = (numbers >= low - reach) & (numbers <= high + reach)
    edges = histogram_edges(numbers[within])
    codes = np.where(within, np.searchsorted(edges[1:-1], numbers, "right"), -1)
    counts = Crosstab.of(examples, Categories(codes, ordinals(len(edges) - 1))).counts
    method: Literal["linear", "inverted_cdf"] = "linear" if weights is None else "inverted_cdf"
    median = np.quantile(values, 0.5, method=method, weights=weights)
    return Histogram(edges, counts, len(values) - int(within.sum()), np.array([values.min(), median, values.max()]))
