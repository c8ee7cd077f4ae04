import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest, norm
from sklearn import metrics as oracle
from sklearn.calibration import calibration_curve

from nbgui.core.contract.settings import Decision
from nbgui.core.evaluation.curves import class_curves
from nbgui.core.evaluation.metrics import auc_interval, measure
from nbgui.core.evaluation.results import Results
from nbgui.core.model.decisions import Answers

CLASSES = ("A", "B", "C")
random = np.random.default_rng(0)
TRUTH = random.choice(3, 150, p=[0.6, 0.3, 0.1])
ODDS = random.integers(1, 6, (150, 3)) + 2.0 * np.eye(3)[TRUTH]  # few values, so that scores tie
PROBABILITIES = ODDS / ODDS.sum(1, keepdims=True)
with_and_without_weights = pytest.mark.parametrize("weights", [None, random.random(150)], ids=["plain", "weighted"])


def results_of(probabilities, truth, weights=None, **decision):
    answers = Answers.of(CLASSES, np.array(probabilities, float).T, Decision(**decision))
    return Results(answers, CLASSES, np.array(truth), weights)


@with_and_without_weights
def test_every_figure_matches_scikit_learn(weights):
    results, chosen, by = results_of(PROBABILITIES, TRUTH, weights), PROBABILITIES.argmax(1), {"sample_weight": weights}
    found = measure(results)
    assert_allclose(results.confusion[:, :-1], oracle.confusion_matrix(TRUTH, chosen, **by))
    assert found.accuracy == pytest.approx(oracle.accuracy_score(TRUTH, chosen, **by))
    assert found.balanced_accuracy == pytest.approx(oracle.balanced_accuracy_score(TRUTH, chosen, **by))
    assert found.kappa == pytest.approx(oracle.cohen_kappa_score(TRUTH, chosen, **by))
    assert found.log_loss == pytest.approx(oracle.log_loss(TRUTH, PROBABILITIES, **by))
    for average, rows in ((None, found.per_class.values()), ("macro", [found.macro]), ("weighted", [found.weighted])):
        expected = oracle.precision_recall_fscore_support(TRUTH, chosen, average=average, **by)[:3]
        areas = oracle.roc_auc_score(TRUTH, PROBABILITIES, average=average, multi_class="ovr", **by)
        assert_allclose([(row.precision, row.recall, row.f1, row.auc) for row in rows], np.c_[(*expected, areas)])


@with_and_without_weights
@pytest.mark.parametrize("place", range(3))
def test_curves_match_scikit_learn(weights, place):
    curves = class_curves(results_of(PROBABILITIES, TRUTH, weights), place)
    members, scores = place == TRUTH, PROBABILITIES[:, place]
    roc = oracle.roc_curve(members, scores, sample_weight=weights, drop_intermediate=False)
    assert_allclose([curves.roc.x, curves.roc.y], roc[:2], atol=1e-12)
    precision, recall, _ = oracle.precision_recall_curve(members, scores, sample_weight=weights)
    drawn = np.array([curves.precision_recall.x, curves.precision_recall.y])
    assert_allclose(drawn[:, :0:-1], [recall[:-1], precision[:-1]], atol=1e-12)
    if weights is None:
        assert_allclose([curves.calibration.y, curves.calibration.x], calibration_curve(members, scores, n_bins=10))


def test_undefined_figures_are_none():
    results = results_of([[0.9, 0.1, 0], [0.8, 0.2, 0]], [0, 0])
    found = measure(results)
    assert (found.kappa, found.auc, class_curves(results, 0)) == (None, None, None)
    assert (found.per_class["B"].precision, found.per_class["B"].recall, found.macro.f1) == (None, None, 1)


def test_a_row_without_an_answer_is_wrong_in_a_column_of_its_own():
    results = results_of([[1, 0, 0], [0, 0, 0]], [0, 1])
    found = measure(results)
    assert (found.accuracy, found.unanswered, found.mean_cost, results.in_cell(1, 3).tolist()) == (0.5, 1, 0.5, [1])
    assert found.log_loss == pytest.approx(-np.log(1e-15) / 2)


def test_costs_and_doubts():
    rows = [[0.5, 0.3, 0.2], [0.98, 0.01, 0.01], [0.1, 0.8, 0.1], [0, 0.1, 0.9]]
    results = results_of(rows, [1, 2, 1, 2], costs={"C": {"A": 1.2}}, unsure_below=0.6)
    found = measure(results)
    assert_allclose([found.mean_cost, found.sure_share, found.sure_accuracy], [2.2 / 4, 3 / 4, 2 / 3])


def test_the_record_has_the_baseline_the_interval_and_the_bands():
    results = results_of(PROBABILITIES, TRUTH)
    record, confidence = results.record, PROBABILITIES.max(1)
    assert (record.commonest, record.baseline) == ("A", (TRUTH == 0).mean())
    assert_allclose(record.interval, binomtest(int(results.right.sum()), 150).proportion_ci(method="wilson"), 1e-6)
    within, band = (confidence >= 0.5) & (confidence < 0.6), record.band_of(0.55)
    assert (band.rows, band.right, record.band_of(1)) == (within.sum(), results.right[within].sum(), None)


@with_and_without_weights
def test_gains_interpolate_the_cumulative_counts_of_tied_scores(weights):
    found = measure(results_of(PROBABILITIES, TRUTH, weights)).gains
    for index, name in enumerate(CLASSES):
        ranks = np.unique(-PROBABILITIES[:, index], return_inverse=True)[1]
        counted = np.ones(150) if weights is None else weights
        rows, caught = (
            np.append(0, np.bincount(ranks, part).cumsum()) for part in (counted, counted * (index == TRUTH))
        )
        assert_allclose(found[name], np.interp(np.arange(1, 11) / 10, rows / rows[-1], caught / caught[-1]))


def test_sensitivity_and_specificity_have_wilson_intervals():
    found = measure(results_of(PROBABILITIES, TRUTH)).per_class["B"]
    is_b, says_b = TRUTH == 1, PROBABILITIES.argmax(1) == 1
    assert found.specificity == pytest.approx(oracle.recall_score(~is_b, ~says_b))
    for interval, right in ((found.sensitivity_interval, says_b[is_b]), (found.specificity_interval, ~says_b[~is_b])):
        assert_allclose(interval, binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson"), 1e-6)


def test_the_interval_of_the_auc_covers_the_true_one():
    generator, truth = np.random.default_rng(1), np.arange(120) < 40
    true_auc = norm.cdf(1.2 / np.sqrt(2))
    areas = [oracle.roc_auc_score(truth, generator.normal(1.2 * truth)) for _ in range(300)]
    covered = [low < true_auc < high for low, high in (auc_interval(area, 40, 80) for area in areas)]
    assert 0.92 < np.mean(covered) < 0.99 and 0.8 < auc_interval(1.0, 20, 20)[0] < 1
