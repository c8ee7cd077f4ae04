"""The whole model on one scale: how far each value moves the log odds of one class against another."""

import math
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.model.classifier import Classifier, TableRef
from nbgui.core.model.terms.tables import DensityTable, FrequencyTable
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress

MOST_SCALES = 150
_MOST_MARKS = 16


@dataclass(frozen=True)
class Scale:
    table_ref: TableRef
    labels: list[tuple[str, ...]]
    points: Floats
    """Log odds; infinite for a value that rules one of the classes out."""


@dataclass(frozen=True)
class Nomogram:
    classes: tuple[int, int]
    start: float
    scales: list[Scale]
    left_out: int
    """How many of the least useful tables have no scale."""


def has_nomogram(classifier: Classifier) -> bool:
    return all(term.is_additive for term in classifier.terms)


def nomogram(classifier: Classifier, target: int, rival: int, progress: Progress) -> Nomogram:
    """Between two classes the points add up exactly; against "all the others" they would not."""
    scales, pair, start = [], [target, rival], classifier.start
    for table_ref in progress.each(classifier.table_refs[:MOST_SCALES]):
        table = classifier.table(table_ref)
        if isinstance(table, FrequencyTable) and table.log_absent is not None:
            # The start is a text without any known word, and a mark is the word's presence instead of its absence.
            start = start + classifier.weighted(table_ref.term, table.log_absent.sum(1))
            table = replace(table, log_factors=table.log_factors - table.log_absent)
        labels, logs = _numbers(table, pair) if isinstance(table, DensityTable) else _labels(table, pair)
        if labels:
            scales.append(Scale(table_ref, labels, _odds(*classifier.weighted(table_ref.term, logs)[pair])))
    left_out = max(len(classifier.table_refs) - MOST_SCALES, 0)
    return Nomogram((target, rival), float(_odds(*start[pair, None])[0]), scales, left_out)


def _odds(first: Floats, second: Floats) -> Floats:
    return np.subtract(first, second, out=np.zeros(len(first)), where=first != second)


def _labels(table: FrequencyTable, pair: list[int]) -> tuple[list[tuple[str, ...]], Floats]:
    """All labels or, of many, those that move the most rows furthest."""
    met = table.counts[pair].sum(0)
    reach = np.minimum(np.abs(_odds(*table.log_factors[pair])), 20) * np.sqrt(met)
    shown = np.sort(np.argsort(-reach, kind="stable")[:_MOST_MARKS])
    labels = zip(*(axis.take(shown).to_pylist() for axis in table.labels), strict=True)
    return list(labels), table.log_factors[:, shown]


def _numbers(table: DensityTable, pair: list[int]) -> tuple[list[tuple[str, ...]], Floats]:
    """Round values over the range in which the two classes lie."""
    if not len(table.grid):
        return [], table.log_factors
    means, reach = table.means[pair], 1.5 * np.maximum(table.deviations, table.spreads)[pair]
    low, high = (means - reach).min(), (means + reach).max()
    low = max(low, 0) if (table.means > 0).all() else low
    unit = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10) if (high - low) / (unit * factor) <= 10)
    values = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
    logs = np.array([np.interp(values, table.grid, row) for row in table.log_factors])
    return [(f"{value:.12g}",) for value in values], logs
