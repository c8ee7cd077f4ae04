"""Measures how far a table moves the scores of the training rows, from the counts alone."""

import numpy as np

from nbgui.core.features.features import Feature
from nbgui.core.model.terms.tables import DensityTable, LikelihoodTable
from nbgui.core.runtime.arrays import Floats, share

_LARGEST_POINTS = 30.0  # a value that rules a class out counts as this


def centre_points(logs: Floats) -> Floats:
    """Shift (classes, values) log factors so that each value's average zero, which changes no probability.

    A class that is ruled out stays at minus infinity.
    """
    is_finite = np.isfinite(logs)
    if is_finite.all():
        return np.asarray(logs - logs.mean(0))
    return np.asarray(logs - share(np.where(is_finite, logs, 0).sum(0), is_finite.sum(0)))


def log_odds_of(table: LikelihoodTable) -> Floats:
    """Return what each value adds to the score. For Bernoulli that is its presence instead of its absence."""
    if isinstance(table, DensityTable) or table.log_absent is None:
        return table.log_factors
    return table.log_factors - table.log_absent


def rows_by_value(table: LikelihoodTable) -> Floats:
    """Return how many training rows have each value or, for a density, lie around each point of its grid."""
    if not isinstance(table, DensityTable):
        return np.asarray(table.counts.sum(0))
    if len(table.grid) < 2:
        return np.zeros(len(table.grid))
    return np.asarray(table.counts @ np.exp(table.log_factors) * np.gradient(table.grid))


def importance_of(table: LikelihoodTable, feature: Feature, weights: Floats | None, class_weights: Floats) -> float:
    """Return the mean distance of a row's points from their average. With two classes it is in log odds."""
    points = _points(log_odds_of(table), None if weights is None else weights[:, None])
    rows = rows_by_value(table)
    if feature.is_bag and not isinstance(table, DensityTable):
        # Only each class's average row can be told from the counts.
        amounts = share(table.counts, class_weights[:, None])
        if feature.is_scaled:
            amounts = share(amounts, np.sqrt(amounts.sum(1, keepdims=True)))
        points, rows = points @ amounts.T, class_weights
    elif not isinstance(table, DensityTable):
        # A value of one row alone, such as a ticket's number, stands for the new values that will move nothing.
        rows = np.where(rows == 1, 0, rows)
    return float(_mean_distance(points, rows, class_weights))


def importances_of(logs: Floats, rows: Floats, weights: Floats | None, class_weights: Floats) -> Floats:
    """As `importance_of`, for (classes, terms, values) logs, (terms, values) rows and (terms, classes) weights."""
    return _mean_distance(_points(logs, None if weights is None else weights.T[:, :, None]), rows, class_weights)


def _points(logs: Floats, weights: Floats | None) -> Floats:
    points = np.clip(centre_points(logs), -_LARGEST_POINTS, _LARGEST_POINTS)
    return points if weights is None else points * weights


def _mean_distance(points: Floats, rows: Floats, class_weights: Floats) -> Floats:
    shares = share(rows, rows.sum(-1, keepdims=True))
    averages = np.einsum("c...v,...v->c...", points, shares)[..., None]
    distances = 2 * np.sqrt(np.square(points - averages).mean(0))
    return np.asarray((distances * shares).sum(-1) * np.minimum(rows.sum(-1) / class_weights.sum(), 1))
