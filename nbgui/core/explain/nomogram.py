"""The whole model on one scale: how far each value moves the log odds of one class against another."""

import math
from dataclasses import dataclass

import numpy as np

from nbgui.core.explain.scorecard import ScorePart, scorecard
from nbgui.core.explain.telling_words import telling_scores
from nbgui.core.features.features import NumberOf
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.terms.tables import DensityTable, FrequencyTable
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress

MOST_SCALES = 150
_MOST_MARKS = 16


@dataclass(frozen=True)
class Scale:
    part: ScorePart
    labels: list[tuple[str, ...]]
    points: Floats
    """Log odds; infinite for a value that rules one of the classes out."""
    is_shortened: bool


@dataclass(frozen=True)
class Nomogram:
    classes: tuple[int, int]
    start: float
    scales: list[Scale]
    left_out: int
    """How many of the least important tables have no scale."""


def has_nomogram(classifier: Classifier) -> bool:
    return all(term.is_additive for term in classifier.terms)


def nomogram(classifier: Classifier, target: int, rival: int, progress: Progress) -> Nomogram:
    """Put the scorecard on one scale. The points add up exactly only between two classes."""
    card, pair = scorecard(classifier), [target, rival]
    scales, start = [], card.classifier.start
    for table in progress.each(card.tables[:MOST_SCALES]):
        for part in card.parts(table):
            start = start if part.points_if_absent is None else start + part.points_if_absent
            is_density = isinstance(part.table, DensityTable)
            labels, points = _numbers(part, pair) if is_density else _labels(part, pair)
            if labels:
                is_shortened = not is_density and len(labels) < part.points.shape[1]
                scales.append(Scale(part, labels, _odds(*points[pair]), is_shortened))
    left_out = max(len(card.tables) - MOST_SCALES, 0)
    return Nomogram((target, rival), float(_odds(*start[pair, None])[0]), scales, left_out)


def _odds(first: Floats, second: Floats) -> Floats:
    return np.subtract(first, second, out=np.zeros(len(first)), where=first != second)


def _labels(part: ScorePart, pair: list[int]) -> tuple[list[tuple[str, ...]], Floats]:
    """Return all labels or, of many, those that move the most rows furthest, with their points."""
    table = part.table
    assert isinstance(table, FrequencyTable)
    reach = np.minimum(np.abs(_odds(*part.points[pair])), 20)
    reach *= telling_scores(part) if part.features[0].is_text else np.sqrt(table.counts[pair].sum(0))
    shown = np.sort(np.argsort(-reach, kind="stable")[:_MOST_MARKS])
    labels = zip(*(axis.take(shown).to_pylist() for axis in table.labels), strict=True)
    return list(labels), part.points[:, shown]


def _numbers(part: ScorePart, pair: list[int]) -> tuple[list[tuple[str, ...]], Floats]:
    """Return round values over the range in which the two classes lie, with their points."""
    table = part.table
    assert isinstance(table, DensityTable)
    if not len(table.grid):
        return [], part.points
    means, reach = table.means[pair], 1.5 * np.maximum(table.deviations, table.spreads)[pair]
    low, high = (means - reach).min(), (means + reach).max()
    low = max(low, 0) if (table.means > 0).all() else low
    if isinstance(feature := part.features[0], NumberOf) and feature.limits is not None:
        low, high = max(low, feature.limits.floor), min(high, feature.limits.ceiling)
    if not low < high:
        return [], part.points
    unit = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10) if (high - low) / (unit * factor) <= 10)
    values = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
    logs = np.array([np.interp(values, table.grid, row) for row in part.points])
    return [(f"{value:.12g}",) for value in values], logs
