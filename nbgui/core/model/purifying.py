"""Moves out of an interaction's table whatever single columns can say (Lengerich et al. 2020)."""

import numpy as np

from nbgui.core.runtime.arrays import Floats

_RIDGE = 1e-9  # a constant could go to any margin, and this shares it among them
_EVEN_SHARE = 0.02  # of the weight goes evenly to all cells, which settles the margins of columns that move together


def split_margins(points: Floats, rows: Floats) -> list[Floats]:
    """Return the (classes, values) margin of each axis that together best fit (classes, *axes) `points`.

    `rows` weighs the cells. Once the margins are subtracted, the table averages zero for each value of each column.
    """
    weights = rows + _EVEN_SHARE * (rows.mean() or 1)
    axes = range(rows.ndim)

    def summed_onto(values: Floats, *kept: int) -> Floats:
        return np.asarray(values.sum(tuple(axis - rows.ndim for axis in axes if axis not in kept)))

    def overlap(first: int, second: int) -> Floats:
        totals = summed_onto(weights, first, second)
        if first == second:
            return np.diag(totals * (1 + _RIDGE))
        return totals if first < second else totals.T

    # The normal equations of a weighted least-squares fit.
    overlaps = np.vstack([np.hstack([overlap(first, second) for second in axes]) for first in axes])
    weighted = points * weights
    margins = np.linalg.solve(overlaps, np.hstack([summed_onto(weighted, axis) for axis in axes]).T).T
    return np.split(margins, np.cumsum(rows.shape)[:-1], axis=1)


def along_axis(margin: Floats, axis: int, axes: int) -> Floats:
    """Reshape a (classes, values) margin so that it broadcasts along one axis of a table."""
    return margin.reshape(len(margin), *(-1 if other == axis else 1 for other in range(axes)))
