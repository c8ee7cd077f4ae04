import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.naive_bayes import GaussianNB

from nbgui.core.contract.settings import Prior, Variant
from tests.building import dataset_of, model_of, probabilities_of

densities = pytest.mark.parametrize("variant", [Variant.GAUSSIAN, Variant.KERNEL])


def numbers_model(values, classes, variant=Variant.GAUSSIAN, **others):
    dataset = dataset_of({"x": values, **others, "class": list(classes)}, x="number")
    return model_of(dataset, variant=variant, prior=Prior.FREQUENCY)


def test_it_matches_scikit_learn_with_weights():
    random = np.random.default_rng(0)
    classes, weights = np.arange(60) % 3, random.random(60)
    numbers = random.normal(classes[:, None], [1, 1000])
    table = {"x": numbers[:, 0], "y": numbers[:, 1]}
    model = model_of(dataset_of(table | {"n": weights, "class": classes}, weight="n"), prior=Prior.FREQUENCY)
    oracle = GaussianNB(var_smoothing=0).fit(numbers, classes, weights)
    assert_allclose(probabilities_of(model, table), oracle.predict_proba(numbers))


@densities
@pytest.mark.parametrize(("scale", "shift"), [(1e-30, 0), (1e30, 0), (1, 1e9), (-1, 0)])
def test_units_change_nothing_even_with_a_constant_class(variant, scale, shift):
    values, cases = np.array([1, 2, 4, 3, 3, 3, 5, 7, 8.0]), np.array([2.5, 3, 4.5])
    plain = probabilities_of(numbers_model(values, "AAABBBCCC", variant), {"x": cases})
    moved = numbers_model(values * scale + shift, "AAABBBCCC", variant)
    assert_allclose(probabilities_of(moved, {"x": cases * scale + shift}), plain, atol=1e-4 if scale > 0 else 0.02)


@densities
@pytest.mark.parametrize("constant", [0, 0.1, 1e15])
def test_a_constant_column_gives_no_evidence(variant, constant):
    model = numbers_model([constant] * 7, "AAAABBB", variant)
    assert_allclose(probabilities_of(model, {"x": [constant, 6]})[:, 0], 4 / 7)


@pytest.mark.parametrize("last", [5, 5.000000000000001])
def test_a_class_that_hardly_varies_does_not_veto_the_other_columns(last):
    sides = {name: ["left"] * 20 + ["right"] * 20 for name in "pq"}
    model = numbers_model([5] * 19 + [last] + [3, 4, 6, 7] * 5, "A" * 20 + "B" * 20, **sides)
    assert probabilities_of(model, {"x": 5.5, "p": "left", "q": "left"})[0, 0] > 0.9


def test_a_narrow_class_keeps_its_own_variance():
    model = numbers_model([4.99, 5.01, 0, 10], "AABB")
    assert_allclose(model.table(model.table_refs[0]).spreads, [0.01, 5])


def test_a_class_that_is_wholly_blank_takes_the_distribution_of_all():
    table = (model := numbers_model([1, 3, 5, 7, "", ""], "AABBCC")).table(model.table_refs[0])
    assert_allclose([table.means[2], table.spreads[2] ** 2], [4, 5])


@densities
def test_a_blank_is_skipped_in_training_and_in_scoring(variant):
    model = numbers_model([1, 3, "", 5, 7], "AAABB", variant)
    assert_allclose(model.table(model.table_refs[0]).means, [2, 6])
    assert_allclose(probabilities_of(model, {"x": ["", 4]})[:, 0], 3 / 5, atol=0.01)


@densities
def test_a_far_value_still_gets_an_answer(variant):
    model = numbers_model([1e-30, 3e-30, 5e-30, 9e-30], "AABB", variant)
    assert_allclose(probabilities_of(model, {"x": [1e90, -1e90]}).sum(1), 1)
