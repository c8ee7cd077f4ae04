import numpy as np
import pytest

from tests.core.io.opening import opened

VALUES = {
    "flag": ["0", "1"],
    "left": ["Stayed", "Left"],
    "kind": ["Blue", "Gold", "Silver"],
    "amount": [f"{cents / 7:.2f}" for cents in range(500)],
    "order": [f"SO-{40100 + number}" for number in range(25)],
}


def guessed(**columns):
    random = np.random.default_rng(0)
    cells = [[name, *random.choice(VALUES[values], 120)] for name, values in columns.items()]
    dataset = opened("\n".join(map(",".join, zip(*cells, strict=True))))
    others = (notice.parameters["others"] for notice in dataset.notices if notice.code == "class_in_doubt")
    return dataset.schema.target, next(others, ())


@pytest.mark.parametrize("outcome", ["Attrition_Flag", "FraudFound_P", "is_churned", "是否流失"])
def test_an_outcome_comes_before_the_category_of_a_plan(outcome):
    assert guessed(**{outcome: "left"}, Plan_Category="kind", spend="amount") == (outcome, ("Plan_Category",))


def test_a_ticket_s_class_is_offered_beside_the_outcome():
    assert guessed(**{"class": "kind"}, fare="amount", survived="flag") == ("survived", ("class",))
    assert guessed(survived="flag", fare="amount", **{"class": "kind"}) == ("class", ("survived",))


def test_a_last_column_of_yes_and_no_is_weighed_against_a_weak_heading():
    assert guessed(price="amount", product_category="kind", returned="flag") == ("returned", ("product_category",))
    assert guessed(price="amount", fraud_history="flag", paid="flag") == ("fraud_history", ("paid",))
    assert guessed(price="amount", 交易分类="kind", 方式="left") == ("交易分类", ())


def test_a_column_that_is_only_about_the_outcome_is_passed_over():
    assert guessed(Churn="flag", spend="amount", churn_reason="kind") == ("Churn", ())


def test_a_status_comes_before_an_order_s_number():
    for columns in ({"ref": "order", "shop": "kind"}, {"shop": "kind"}):
        assert guessed(**columns, status="left", way="kind", total="amount", doc="order")[0] == "status"
    assert guessed(marital_status="kind", age="amount", income="left")[0] == "income"
