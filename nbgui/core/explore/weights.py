"""How much evidence weighted rows are. Whole weights are repeats of a row; others count by Kish's effective size."""

from dataclasses import replace

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.runtime.arrays import Floats


def are_repeats(weights: Floats | None) -> bool:
    return weights is not None and not np.mod(weights, 1).any()


def kish_weights(weights: Floats) -> Floats:
    """Scale weights so that they add up to the effective sample size, (Σw)² / Σw²."""
    return np.asarray(weights * (weights.sum() / np.square(weights).sum())) if len(weights) else weights


def evidence_weights(weights: Floats | None) -> Floats | None:
    """Scale weights so that they add up to the number of observations that tests and intervals may assume."""
    return weights if weights is None or are_repeats(weights) else kish_weights(weights)


def sample_rows(examples: Examples, most: int) -> tuple[Examples, bool]:
    """Draw at most `most` rows, with repeats written out as rows, and tell whether any were left out."""
    if examples.weights is None or not len(examples) or not are_repeats(examples.weights):
        return examples.at_most(most), len(examples) > most
    ends = np.cumsum(examples.weights)
    total = int(ends[-1])
    repeats = np.sort(np.random.default_rng(0).choice(total, min(most, total), replace=False))
    return replace(examples[np.searchsorted(ends, repeats, "right")], weights=None), total > most
