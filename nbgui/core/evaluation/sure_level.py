"""Finds the level of confidence from which a test's answers were right often enough."""

from nbgui.core.evaluation.results import Results
from nbgui.core.model.sure_rule import sure_levels


def sure_level(results: Results, right_at_least: float) -> float | None:
    """The lowest `unsure_below` at which that share of the sure answers was right: 0 if all will do, None if none."""
    return sure_levels(results.answers, results.truth, results.weights, [right_at_least])[0]
