"""Descriptive statistics of each column, and which columns are blank together."""

from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.contract.choices import Kind
from nbgui.core.data.cases import Examples
from nbgui.core.data.column_types import COLUMN_TYPES, ColumnType
from nbgui.core.explore.disclosure import guards_rows, rounded_extremes, would_disclose
from nbgui.core.explore.histograms import histogram_edges, usual_span
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.weights import evidence_weights
from nbgui.core.features.counts import Crosstab
from nbgui.core.features.features import CategoryOf
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.parallel import each_column
from nbgui.core.runtime.progress import Progress

_BARS_IN_A_SHAPE, _ROWS_FOR_A_SHAPE = 14, 50_000
_MOST_PATTERNS = 200


@dataclass(frozen=True)
class NumberSummary:
    mean: float
    sd: float
    """The sample deviation, with n − 1; NaN for one row."""
    min: float
    q1: float
    median: float
    q3: float
    max: float


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: Kind
    missing: float
    """Rows, by their weight."""
    distinct: int
    numbers: NumberSummary | None
    """Of a number or a category of numbers, a date in days from 1970, or a text's length in words."""
    commonest: tuple[str, float] | None
    """A category's commonest value, and its share of the filled rows."""
    shape: Floats
    """The counts of a small histogram; of a category, those of its commonest values."""
    shareable: NumberSummary | None
    """`numbers` without any single row's value: with rounded extremes, and None if too few rows are filled."""

    @property
    def type(self) -> ColumnType:
        return COLUMN_TYPES[self.kind]


@dataclass(frozen=True)
class BlankPatterns:
    """The sets of columns that are blank in the same row, the commonest first. The empty set is among them."""

    columns: list[str]
    """Those that have any blank."""
    patterns: list[list[str]]
    rows: Floats
    count: int
    """Of all the patterns, some of which may be left out."""


def summarise_columns(scope: Scope, progress: Progress) -> list[ColumnSummary]:
    """Summarise every column, over the rows with and without a class. An empty record is a blank in each."""
    names, quiet = list(scope.dataset.table.columns), progress.quiet()
    summaries = each_column(lambda name: summarise_column(scope, name, quiet), names, len(scope.everyone), progress)
    return [replace(summary, missing=summary.missing + scope.empty_rows) for summary in summaries]


def summarise_column(scope: Scope, name: str, progress: Progress) -> ColumnSummary:
    rows = scope.everyone
    column = rows.table[name] if isinstance(rows.rows, slice) else rows.table[name].take(rows.rows)
    missing = column.missing if rows.weights is None else float(rows.weights @ column.blank)
    numbers, shareable, commonest, shape = None, None, None, np.zeros(0)
    if column.type.has_scale or column.type.has_words or is_numeric_category(scope, name):
        values = scope.numbers(rows, name, progress)
        weights = None if name == scope.dataset.schema.weight else rows.weights
        numbers = summarise_numbers(values, weights, scope.counts_repeats)
        shareable = None if would_disclose(scope, values) else numbers
        if shareable is not None and guards_rows(scope) and column.type.has_scale:
            low, high = rounded_extremes(values, are_days=column.type.is_time)
            shareable = replace(shareable, min=low, max=high)
        if numbers is not None and not column.type.has_labels:
            shape = _shape(values, weights)
    if column.type.has_labels:
        labels, counts = value_counts(rows, name)
        if labels:
            commonest = (labels[int(counts.argmax())], float(counts.max() / counts.sum()))
        shape = counts[0] if len(labels) <= _BARS_IN_A_SHAPE else -np.sort(-counts[0])[:_BARS_IN_A_SHAPE]
    return ColumnSummary(name, column.reading.kind, missing, column.distinct, numbers, commonest, shape, shareable)


def is_numeric_category(scope: Scope, name: str) -> bool:
    """Tell whether a category's values are numbers, as on a rating scale."""
    reading = scope.dataset.table[name].reading
    return reading.type.has_labels and reading.is_numeric and not reading.range_edges


def summarise_numbers(numbers: Floats, weights: Floats | None, are_repeats: bool = False) -> NumberSummary | None:
    """Describe the filled numbers; None if there is none."""
    from nbgui.core.explore import frames

    if (blank := np.isnan(numbers)).any():
        numbers, weights = numbers[~blank], None if weights is None else weights[~blank]
    if not len(numbers):
        return None
    return NumberSummary(*map(float, frames.describe(numbers, evidence_weights(weights, are_repeats))))


def value_counts(rows: Examples, name: str) -> tuple[list[str], Floats]:
    """List the values of a category that occur, with their (classes, values) counts."""
    values = CategoryOf(name).read(rows)
    counts = Crosstab.of(rows, values).counts
    met = counts.any(0)
    return values.labels.filter(met).to_pylist(), counts[:, met]


def blank_patterns(scope: Scope, progress: Progress) -> BlankPatterns:
    from nbgui.core.explore import frames

    rows, columns = scope.everyone, scope.everyone.table.columns
    flags = {name: columns[name].blank[rows.rows] for name in progress.each(list(columns)) if columns[name].missing}
    flags = {name: blank for name, blank in flags.items() if blank.any()}
    keys, generator = np.zeros(len(rows), np.int64), np.random.default_rng(0)
    for blank in flags.values():
        keys ^= blank * generator.integers(2**63)
    firsts, totals, count = frames.commonest_keys(keys, rows.row_weights, _MOST_PATTERNS)
    patterns = [[name for name, blank in flags.items() if blank[row]] for row in firsts]
    return BlankPatterns(list(flags), patterns, totals, count)


def _shape(numbers: Floats, weights: Floats | None) -> Floats:
    filled = np.flatnonzero(~np.isnan(numbers))
    if len(filled) > _ROWS_FOR_A_SHAPE:
        filled = np.random.default_rng(0).choice(filled, _ROWS_FOR_A_SHAPE)
    low, high = usual_span(numbers[filled])
    filled = filled[(numbers[filled] >= low) & (numbers[filled] <= high)]
    edges = histogram_edges(numbers[filled], _BARS_IN_A_SHAPE)
    bars = np.searchsorted(edges[1:-1], numbers[filled], "right")
    return np.bincount(bars, None if weights is None else weights[filled]).astype(float)
