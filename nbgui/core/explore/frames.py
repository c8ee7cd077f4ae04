"""The summaries that pandas computes.

Importing pandas takes longer than most jobs, so this module is imported inside the functions that use it. That also
makes two threads take turns at the import.
"""

import math

import numpy as np
import pandas as pd

from nbgui.core.runtime.arrays import Floats, Ints

_QUARTILES = np.array([0.25, 0.5, 0.75])


def describe(numbers: Floats, weights: Floats | None) -> list[float]:
    """Return the mean, deviation (n − 1), least, three quartiles and greatest of numbers without blanks.

    A weight counts as that many repeats of its number.
    """
    if weights is None:
        series = pd.Series(np.sort(numbers), copy=False)  # NumPy sorts faster than pandas selects
        return [series.mean(), series.std(), series.iloc[0], *series.quantile(_QUARTILES), series.iloc[-1]]
    frequencies = pd.Series(weights).groupby(numbers).sum()
    values, counts = frequencies.index.to_numpy(), frequencies.to_numpy()
    total, mean = counts.sum(), np.average(values, weights=counts)
    deviation = math.sqrt(counts @ (values - mean) ** 2 / (total - 1)) if total > 1 + 1e-9 else math.nan
    ranks, ends = max(total - 1, 0) * _QUARTILES, counts.cumsum()[:-1] - 1e-9
    below, above = (values[np.searchsorted(ends, np.floor(ranks) + step)] for step in (0, 1))
    return [mean, deviation, values[0], *(below + (above - below) * (ranks % 1)), values[-1]]


def cross_tabulate(first: Ints, second: Ints, weights: Floats, shape: tuple[int, int]) -> Floats:
    """Total the weights of each pair of codes. A code of -1 is left out."""
    down, across = map(pd.Categorical.from_codes, (first, second), map(range, shape))
    frame = pd.DataFrame({"down": down, "across": across, "weight": weights}, copy=False)
    totals = frame.groupby(["down", "across"], observed=False)["weight"].sum()
    return np.asarray(totals.to_numpy(), float).reshape(shape)


def commonest_keys(keys: Ints, weights: Floats, most: int) -> tuple[Ints, Floats, int]:
    """Return the first row and the total weight of each of the `most` commonest keys, and how many keys there are."""
    frame = pd.DataFrame({"row": np.arange(len(keys)), "weight": weights})
    totals = frame.groupby(keys, sort=False).agg({"row": "first", "weight": "sum"})
    largest = totals.nlargest(most, "weight")
    return largest["row"].to_numpy(), largest["weight"].to_numpy(), len(totals)
