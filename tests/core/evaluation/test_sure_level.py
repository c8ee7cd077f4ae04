"""The level from which answers were right often enough."""

import numpy as np
import pytest

from nbgui.core.contract.settings import Decision
from nbgui.core.evaluation.metrics import measure
from nbgui.core.evaluation.results import Results
from nbgui.core.evaluation.sure_level import sure_level
from nbgui.core.model.decisions import Answers


def results_with(confidence, right, weights=None):
    answers = Answers.of(("a", "b"), np.array([confidence, 1 - np.array(confidence)]), Decision())
    return Results(answers, ("a", "b"), 1 - np.array(right, int), weights)


@pytest.mark.parametrize(("wanted", "level"), [(0.5, 0), (0.75, 0.7), (0.8, 0.9), (1, 0.9)])
def test_the_lowest_level_is_found_beyond_a_dip(wanted, level):
    assert sure_level(results_with([0.6, 0.7, 0.8, 0.8, 0.9], [0, 1, 0, 1, 1]), wanted) == level


def test_there_may_be_no_such_level():
    assert sure_level(results_with([0.6, 0.9], [1, 0]), 0.6) is None


@pytest.mark.parametrize("seed", range(5))
def test_marking_answers_unsure_below_it_gives_that_accuracy_and_no_lower_level_does(seed):
    random = np.random.default_rng(seed)
    confidence = random.uniform(0.51, 1, 300).round(2)
    results = results_with(confidence, random.random(300) < confidence, random.uniform(1, 3, 300))
    level = sure_level(results, 0.85)
    accuracies = [
        measure(results.decided(Decision(unsure_below=float(one)))).sure_accuracy
        for one in np.unique(confidence[confidence <= level])
    ]
    assert accuracies[-1] >= 0.85 > max(accuracies[:-1])
