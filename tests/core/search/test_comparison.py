import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import softmax

from nbgui.core.contract.settings import Flexibility, Settings
from nbgui.core.evaluation.results import Results
from nbgui.core.model.decisions import Answers
from nbgui.core.runtime.progress import Progress
from nbgui.core.search.comparison import Candidate, leaderboard_of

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


def candidate(tables, given, **settings):
    """Two classes, and `given` is each row's probability of its own."""
    answers = Answers.of(CLASSES[:2], np.array([given, 1 - given]), Settings().decision)
    results = Results(answers, CLASSES[:2], np.zeros(len(given), int), np.ones(len(given)))
    return Candidate(Settings(**settings), results, tables, 100 * tables)


def rivals(worse, better, rows=1000):
    """Two models that err on a fifth of the rows. The first errs on `worse` more, and mends `better` of them."""
    second = np.where(np.arange(rows) < rows // 5, 0.3, 0.7)
    first = second.copy()
    first[:better], first[-worse:] = 0.7, 0.3
    return first, second


@pytest.mark.parametrize(("worse", "better", "winner"), [(12, 8, 0), (40, 8, 1)])
def test_fewer_tables_win_unless_the_rows_tell_the_models_apart(worse, better, winner):
    small, large = rivals(worse, better)
    assert leaderboard_of([candidate(28, small), candidate(63, large)]).winner_index == winner
    assert leaderboard_of([candidate(63, large), candidate(28, small)]).winner_index == 1 - winner


def test_clearly_more_mistakes_lose_though_the_log_loss_is_the_same():
    large = np.repeat([0.501, 0.9], [30, 970])
    small = np.repeat([0.499, 0.9], [30, 970])
    assert leaderboard_of([candidate(28, small), candidate(63, large)]).winner_index == 1


def test_clearly_worse_probabilities_lose_though_the_mistakes_are_the_same():
    assert leaderboard_of([candidate(28, np.full(1000, 0.89)), candidate(63, np.full(1000, 0.9))]).winner_index == 1


def test_of_equally_many_tables_the_earlier_wins_only_a_close_tie():
    for worse, winner in ((9, 0), (12, 1)):
        assert leaderboard_of([candidate(1, given) for given in rivals(worse, 8)]).winner_index == winner


def test_where_rows_recur_a_detailed_model_wins_a_tie():
    large, small = rivals(9, 8)
    candidates = [candidate(28, small), candidate(63, large, flexibility=Flexibility.DETAILED)]
    assert [leaderboard_of(candidates, rows_recur=recur).winner_index for recur in (False, True)] == [0, 1]
