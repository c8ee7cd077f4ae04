import numpy as np
import pytest

from nbgui.core.contract.settings import Settings, Validation, Variant
from nbgui.core.evaluation.mislabelled import likely_mislabelled
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.validate import validate
from tests.building import dataset_of
from tests.core.evaluation.test_metrics import results_of

ROWS = 2000
with_each_variant = pytest.mark.parametrize("variant", [Variant.AUTO, Variant.STANDARD])


def listed_rows(table, variant):
    evaluation = validate(dataset_of(table), Settings(variant), Validation(folds=4), Progress())
    return set(evaluation.positions[likely_mislabelled(evaluation.results)])


@pytest.mark.parametrize("seed", range(3))
@with_each_variant
def test_true_cases_of_overlapping_classes_are_not_listed(variant, seed):
    random = np.random.default_rng(seed)
    leaves = random.random(ROWS) < 0.25
    table = {name: random.normal(leaves * 1.0) for name in "abc"}
    assert len(listed_rows({**table, "class": np.where(leaves, "leaves", "stays")}, variant)) <= 2


@with_each_variant
@pytest.mark.parametrize("classes", [2, 4])
def test_nine_in_ten_flipped_labels_of_separate_classes_are_listed(classes, variant):
    found = []
    for random in map(np.random.default_rng, range(3)):
        truth = random.integers(classes, size=ROWS)
        is_flipped = random.random(ROWS) < 0.03
        given = (truth + is_flipped * random.integers(1, classes, ROWS)) % classes
        table = {name: random.normal(truth * 5.0) for name in "ab"}
        listed, flipped = listed_rows({**table, "class": given}, variant), set(np.flatnonzero(is_flipped))
        assert len(listed - flipped) <= 2
        found += [row in listed for row in flipped]
    assert np.mean(found) >= 0.9


def test_missed_cases_of_a_rare_or_mostly_missed_class_are_not_listed():
    says_a, says_b, says_c = [0.998, 0.001, 0.001], [0.001, 0.998, 0.001], [0.001, 0.001, 0.998]
    common, rare = [says_a] * 999 + [says_b], [says_b] * 8 + [says_a] * 2
    missed = [says_c] * 55 + [says_b] * 60
    results = results_of([*common, *rare, *missed], [0] * 1000 + [1] * 10 + [2] * 115)
    assert likely_mislabelled(results).tolist() == [999]


def test_the_surest_mistake_comes_first_and_a_close_call_is_not_listed():
    right = [[0.99, 0.01, 0]] * 50 + [[0.01, 0.99, 0]] * 50
    results = results_of(
        [*right, [0.45, 0.55, 0], [0.01, 0.99, 0], [0, 1, 0], [0, 0, 0]], [0] * 50 + [1] * 50 + [0] * 4
    )
    assert likely_mislabelled(results).tolist() == [102, 101]
