"""What a ranked list has in common, and what sets each of its rows apart."""

import numpy as np
import pytest

from nbgui.core.model.listing import Listing
from nbgui.core.model.model import Model
from nbgui.core.model.prediction import classify_table
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.classify.shared_reasons import ListReasons, all_reasons
from tests.building import cases_of, dataset_of, model_of


@pytest.fixture(scope="module")
def model():
    random = np.random.default_rng(0)
    leaves = random.random(3000) < 0.3

    def marked(among_leavers, among_others, mark, other):
        return np.where(random.random(3000) < np.where(leaves, among_leavers, among_others), mark, other).tolist()

    table = {
        "plan": marked(0.9, 0.1, "monthly", "yearly"),
        "complained": marked(0.3, 0.1, "yes", "no"),
        "price": random.normal(50 + 15 * leaves, 10).round(1).tolist(),
        "class": np.where(leaves, "leaves", "stays").tolist(),
    }
    return model_of(dataset_of(table))


def parted(model, cells):
    classified = classify_table(Model.of(model), cases_of(model, cells), Progress())
    rows = np.arange(len(classified.table))
    return ListReasons.of(all_reasons(classified, rows, Listing("leaves", 10, 2), Progress()), 2)


def test_what_most_rows_share_is_said_once_and_each_row_keeps_what_sets_it_apart(model):
    reasons = parted(
        model,
        {
            "plan": ["monthly"] * 6,
            "complained": ["yes", "yes", "no", "no", "no", "no"],
            "price": ["90", "70", "90", "70", "70", "30"],
        },
    )
    assert reasons.common == {"plan is monthly": 6, "price is high": 5}
    assert "6 rows share: plan is monthly (6 rows); price is high (5 rows)." in reasons.sentence
    assert list(zip(*(column.to_pylist() for column in reasons.own), strict=True)) == [
        ("complained is yes", "price is high (90)"),
        ("complained is yes", ""),
        ("price is high (90)", ""),
        *[("Only the shared reasons", "")] * 3,
    ]
    assert reasons.shared.to_pylist()[-2:] == ["plan is monthly; price is high (70)", "plan is monthly"]


@pytest.mark.parametrize("rows", [0, 2])
def test_a_few_rows_keep_all_their_reasons(model, rows):
    reasons = parted(model, {"plan": ["monthly"] * rows, "complained": ["no"] * rows, "price": ["30"] * rows})
    assert (reasons.sentence, reasons.own[0].to_pylist()) == ("", ["plan is monthly"] * rows)
