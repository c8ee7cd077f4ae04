"""Tells far values that belong to a class, as the amounts of frauds do, from those that are mistakes."""

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.runtime.arrays import Floats, Ints

_LEAST_GAIN = 3.0  # in log odds, so 20 to 1
_MOST_DISTANCES = 20  # times as far out as a typical one of the far values


def telling_far_values(far: list[float], numbers: Floats, examples: Examples) -> set[float]:
    """Return those of the `far` values whose rows' classes tell each other's, on either side of the usual values."""
    centre, telling = float(np.nanmedian(numbers)), set[float]()
    shares = np.bincount(examples.labels) / len(examples)
    for side in (1, -1):
        values = np.array([value for value in far if side * (value - centre) > 0])
        if len(values):
            distances = np.abs(values - centre)
            values = values[distances <= _MOST_DISTANCES * np.sort(distances)[(len(values) - 1) // 2]]
            if _gain(examples.labels[np.isin(numbers, values)], shares) > _LEAST_GAIN:
                telling.update(values.tolist())
    return telling


def _gain(labels: Ints, shares: Floats) -> float:
    """Return how much better each row's class is predicted by the rows before it than by the classes' `shares`."""
    gain = 0.0
    for label, count in zip(*np.unique(labels, return_counts=True), strict=True):
        gain += np.log1p(np.arange(count) / shares[label]).sum()
    return float(gain - np.log1p(np.arange(len(labels))).sum())
