"""Categories and priors against exact arithmetic."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.naive_bayes import CategoricalNB

from nbgui.core.contract.settings import Prior
from tests.building import SHAPES, dataset_of, model_of, probabilities_of, quickly, refused

cells = st.sampled_from(["p", "q", "r", ""])
tables = st.lists(st.tuples(cells, cells, st.sampled_from("ABC"), st.integers(1, 3)), min_size=3, max_size=12)


def exact_posterior(rows, case, smoothing, prior):
    classes, products = sorted({row[2] for row in rows}), []
    for name in classes:
        count = sum(row[3] for row in rows if row[2] == name)
        product = {Prior.SMOOTHED: count + smoothing, Prior.FREQUENCY: count, Prior.UNIFORM: 1}[prior]
        for place, value in enumerate(case):
            filled = [row for row in rows if row[place]]
            values = {row[place] for row in filled}
            own = [row for row in filled if row[2] == name] or filled
            if value in values:
                hits = sum(row[3] for row in own if row[place] == value)
                product *= (hits + smoothing) / (sum(row[3] for row in own) + len(values) * smoothing)
        products.append(product)
    return [float(product / (sum(products) or 1)) for product in products]


@quickly
@given(
    tables,
    st.sampled_from([Fraction(0), Fraction(1, 2), Fraction(1), Fraction(7)]),
    st.sampled_from([Prior.SMOOTHED, Prior.FREQUENCY, Prior.UNIFORM]),
)
def test_posteriors_are_the_exact_fractions(rows, smoothing, prior):
    assume(len({row[2] for row in rows}) > 1 and any(row[0] for row in rows))
    table = dict(zip(["x", "y", "class", "n"], zip(*rows, strict=True), strict=True))
    model = model_of(dataset_of(table, weight="n", x="category", y="category"), smoothing=float(smoothing), prior=prior)
    cases = [(x, y) for x in ("p", "q", "new", "") for y in ("p", "r", "")]
    found = probabilities_of(model, dict(zip("xy", zip(*cases, strict=True), strict=True)))
    assert_allclose(found, [exact_posterior(rows, case, smoothing, prior) for case in cases], rtol=1e-12)


def test_it_matches_scikit_learn():
    random = np.random.default_rng(0)
    codes, classes = random.integers(0, 4, (80, 3)), random.integers(0, 3, 80)
    table = {name: [f"v{code}" for code in column] for name, column in zip("xyz", codes.T, strict=True)}
    model = model_of(dataset_of(table | {"class": classes}), smoothing=0.3, prior=Prior.FREQUENCY)
    assert_allclose(probabilities_of(model, table), CategoricalNB(alpha=0.3).fit(codes, classes).predict_proba(codes))


def test_typed_priors_are_normalised():
    model = model_of(dataset_of(SHAPES), prior=Prior.TYPED, typed_priors={"A": 1, "B": 3})
    assert_allclose(probabilities_of(model, {"colour": ""}), [[0.25, 0.75]])


@pytest.mark.parametrize(("priors", "code"), [({"A": 1}, "priors_missing"), ({"A": 0, "B": 0}, "priors_all_zero")])
def test_typed_priors_must_cover_the_classes(priors, code):
    with refused(code):
        model_of(dataset_of(SHAPES), prior=Prior.TYPED, typed_priors=priors)


def test_a_date_is_its_month_and_weekday():
    table = "day,class / 2024-01-01,A / 2024-01-08,A / 1969-07-20,B / 2024-07-07,B"
    model = model_of(dataset_of(table, day="date"))
    assert [model.table(table_ref).labels[0].to_pylist() for table_ref in model.table_refs] == [["1", "7"], ["1", "7"]]
    assert_allclose(probabilities_of(model, {"day": ["2025-01-06", "2025-01-07"]})[:, 0], [9 / 10, 3 / 4])


def test_rows_without_a_class_or_a_weight_are_left_out():
    model = model_of(dataset_of("x,n,class / a,1,A / b,1,B / c,1, / d,0,C / e,,A", weight="n", x="category"))
    assert (model.classes, model.statistics.rows) == (("A", "B"), 2)
    assert model.table(model.table_refs[0]).labels[0].to_pylist() == ["a", "b"]


def test_weights_that_are_not_whole_are_brought_to_mean_one():
    model = model_of(dataset_of("x,n,class / a,0.01,A / b,0.03,B", weight="n", x="category"))
    assert_allclose(model.statistics.class_weights, [0.5, 1.5])
