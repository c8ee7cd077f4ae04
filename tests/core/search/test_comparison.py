import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import softmax

from nbgui.core.contract.settings import Settings
from nbgui.core.evaluation.results import Results
from nbgui.core.model.decisions import Answers
from nbgui.core.runtime.progress import Progress
from nbgui.core.search.comparison import Candidate

CLASSES = ("a", "b", "c")


def drawn(sharpness, rows=4000):
    """Probabilities that are true once their logs are multiplied by `sharpness`, and classes drawn by them."""
    random = np.random.default_rng(0)
    logs = random.normal(size=(3, rows)) * 2
    return softmax(logs / sharpness, axis=0), (logs + random.gumbel(size=logs.shape)).argmax(0)


def calibrated(probabilities, truth, weights=None):
    classes = (*CLASSES, "d")[: len(probabilities)]
    answers = Answers.of(classes, probabilities, Settings().decision)
    results = Results(answers, classes, truth, np.ones(len(truth)) if weights is None else weights)
    return Candidate(Settings(), results, 1, 1).calibrated(Progress())


@pytest.mark.parametrize("sharpness", [0.5, 1, 2])
def test_the_sharpness_has_the_least_penalised_log_loss(sharpness):
    probabilities, truth = drawn(sharpness)
    weights = np.random.default_rng(1).uniform(0.5, 3, len(truth))
    prior = np.log(np.bincount(truth, weights) / weights.sum())[:, None]

    def loss(factor):
        given = softmax(prior + factor * (np.log(probabilities) - prior), axis=0)[truth, np.arange(len(truth))]
        return -np.log(given) @ weights / weights.mean() + 5 * (factor - 1) ** 2

    found = calibrated(probabilities, truth, weights).settings.sharpness
    assert found == pytest.approx(minimize_scalar(loss, bounds=(0.1, 5)).x, abs=0.01)
    assert found == pytest.approx(sharpness, rel=0.1)


def test_rows_of_a_class_that_their_fold_lacked_do_not_blunt_the_others():
    probabilities, truth = drawn(2)
    usual = calibrated(probabilities, truth).settings.sharpness
    lacking = calibrated(np.vstack([probabilities, np.zeros(len(truth))]), np.append([3] * 40, truth[40:]))
    assert lacking.settings.sharpness == pytest.approx(usual, abs=0.03)
    assert not lacking.results.answers.probabilities[3].any()


def test_answers_that_are_all_ruled_out_keep_their_sharpness():
    assert calibrated(np.array([[1.0, 1], [0, 0]]), np.array([1, 1])).settings.sharpness == 1
