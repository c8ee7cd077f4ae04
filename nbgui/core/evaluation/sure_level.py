"""Finds the level of confidence from which a test's answers were right often enough."""

import numpy as np

from nbgui.core.evaluation.results import Results

_ROUNDING = 1e-9


def sure_level(results: Results, right_at_least: float) -> float | None:
    """The lowest `unsure_below` at which that share of the sure answers was right: 0 if all will do, None if none."""
    answered = np.flatnonzero(results.answers.chosen >= 0)
    levels, places = np.unique(results.answers.confidence[answered], return_inverse=True)
    weights = np.ones(len(answered)) if results.weights is None else results.weights[answered]
    surplus = np.bincount(places, weights * (results.right[answered] - right_at_least), len(levels))
    enough = np.flatnonzero(np.cumsum(surplus[::-1])[::-1] >= -_ROUNDING)
    if not len(enough):
        return None
    return float(levels[enough[0]]) if enough[0] else 0.0
