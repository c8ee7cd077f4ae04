"""How much evidence weighted rows are. They count by Kish's effective size, unless they are counts of repeats."""

from dataclasses import replace

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.runtime.arrays import Floats


def kish_weights(weights: Floats) -> Floats:
    """Scale weights so that they add up to the effective sample size, (Σw)² / Σw²."""
    return np.asarray(weights * (weights.sum() / np.square(weights).sum())) if len(weights) else weights


def evidence_weights(weights: Floats | None, are_repeats: bool) -> Floats | None:
    """Scale weights so that they add up to the number of observations that tests and intervals may assume."""
    return weights if weights is None or are_repeats else kish_weights(weights)


def effective_size(rows: Examples, are_repeats: bool) -> float:
    """Return how many independent observations some rows are worth."""
    weights = evidence_weights(rows.weights, are_repeats)
    return float(len(rows) if weights is None else weights.sum())


def worth_of_a_weight(rows: Examples, are_repeats: bool) -> float:
    """Return the factor that turns weighted counts of these rows into counts of independent observations."""
    return effective_size(rows, are_repeats) / (float(rows.row_weights.sum()) or 1.0)


def sample_rows(examples: Examples, most: int, are_repeats: bool) -> tuple[Examples, bool]:
    """Draw at most `most` rows, with repeats written out as rows, and tell whether any were left out."""
    if examples.weights is None or not len(examples) or not are_repeats:
        return examples.at_most(most), len(examples) > most
    ends = np.cumsum(examples.weights)
    total = int(ends[-1])
    repeats = np.sort(np.random.default_rng(0).choice(total, min(most, total), replace=False))
    return replace(examples[np.searchsorted(ends, repeats, "right")], weights=None), total > most
