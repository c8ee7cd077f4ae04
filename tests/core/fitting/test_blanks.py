"""A blank that tells is evidence. A column that a file or a typed case lacks is not."""

import numpy as np
import pytest

from nbgui.core.contract.settings import Settings, Stage, Variant
from nbgui.core.data.cases import Cases
from nbgui.core.explain.counterfactuals import smallest_counterfactual
from nbgui.core.explain.explanation import explain
from nbgui.core.explain.scorecard import scorecard
from nbgui.core.model.listing import Listing
from nbgui.core.model.model import Model
from nbgui.core.model.prediction import classify_table
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import decode_model, encode_model
from nbgui.core.workflows.additions import add_case
from nbgui.core.workflows.typed_case import LEFT_BLANK, columns_with_telling_blanks, typed_case
from nbgui.presentation.classify.calculation import calculation
from nbgui.presentation.classify.reasons import reason_columns
from nbgui.presentation.model.effect_sentences import effect_sentence
from nbgui.presentation.model.score_tables import table_grid, table_name
from tests.building import dataset_for, dataset_of, model_of
from tests.table_shapes import idle_blanks, telling_blanks

VALUES = {
    "number": str,
    "category": lambda cell: "own" if float(cell) > 50 else "rented",
    "date": lambda cell: f"2020-{int(float(cell)) % 12 + 1:02}-05",
    "text": lambda cell: f"about w{int(float(cell))}x a year",
}


@pytest.fixture(scope="module", params=[Variant.AUTO, Variant.ADDITIVE])
def settings(request):
    return Settings(request.param, stage=Stage.COLUMNS if request.param is Variant.ADDITIVE else None)


@pytest.fixture(scope="module")
def model(settings):
    trained = model_of(dataset_of(telling_blanks(np.random.default_rng(0), 2000)), settings)
    return decode_model(encode_model(Model.of(trained)), "saved", Progress()).classifier


def chance_in_file(model, columns):
    table = dataset_for(model, columns | {"class": ["k0"] * len(columns["age"])}).table
    return model.probabilities(Cases(table), Progress())[1]


def chance_typed(model, cells):
    return model.probabilities(Cases(typed_case(model, cells)), Progress())[1, 0]


@pytest.mark.parametrize("kind", VALUES)
def test_a_blank_gives_its_share_in_a_column_of_any_kind(settings, kind):
    table = telling_blanks(np.random.default_rng(0), 2000)
    filled = VALUES[kind]("50")
    table["income"] = [cell and VALUES[kind](cell) for cell in table["income"]]
    model = model_of(dataset_of(table, income=kind), settings)
    found = chance_in_file(model, {"age": [40, 40], "income": ["", filled]})
    assert found == pytest.approx([0.8 / 0.9, 0.2 / 1.1], abs=0.08)
    for cell in ("", LEFT_BLANK, filled):
        explanation = explain(model, typed_case(model, {"income": cell}), Progress())
        assert explanation.start + sum(step.added for step in explanation.steps) == pytest.approx(explanation.scores)
        smallest_counterfactual(explanation, Progress())
    card = scorecard(model)
    assert all(len(table_grid(card, table)) and effect_sentence(card, table) for table in card.tables)


def test_a_typed_case_agrees_with_a_file(model):
    assert chance_typed(model, {"income": LEFT_BLANK, "age": "40"}) == chance_in_file(
        model, {"age": [40], "income": [""]}
    )
    unknown = chance_typed(model, {"income": "", "age": "40"})
    assert unknown == pytest.approx(0.5, abs=0.06)
    assert unknown == chance_in_file(model, {"age": [40], "income": ["plenty"]})


def test_a_file_that_lacks_the_column_says_nothing():
    table = telling_blanks(np.random.default_rng(0), 2000)
    table["age"] = [int(age) + 5 * (label == "k1") for age, label in zip(table["age"], table["class"], strict=True)]
    model = model_of(dataset_of(table), Settings())
    assert chance_in_file(model, {"age": [50]}) == chance_typed(model, {"age": "50"}) == pytest.approx(0.5, abs=0.06)


def test_the_pages_name_the_blank_once(model):
    def worked(cell):
        return calculation(explain(model, typed_case(model, {"income": cell, "age": "40"}), Progress()), ["", ""])

    assert "income is blank" in worked(LEFT_BLANK) and "skipped: income" not in worked(LEFT_BLANK)
    assert "income is" not in worked("") and worked("").count("income") == 1
    card = scorecard(model)
    assert table_name(card, card.tables[0]) == "income (filled or blank)"
    assert "income is blank" in effect_sentence(card, card.tables[0])
    table = dataset_for(model, {"age": [40, 40], "income": ["", "50"], "class": ["k0"] * 2}).table
    (reasons,) = reason_columns(
        classify_table(Model.of(model), table, Progress()), None, Listing(reasons=1), Progress()
    )
    assert reasons.to_pylist() == ["income is blank", "income is filled"]


def test_a_taught_case_counts_as_blank_only_if_it_says_so(model):
    def counted(cell):
        taught = add_case(Model.of(model), {"income": cell, "age": "40"}, "k1", Progress()).classifier
        place = next(ref.term for ref in model.table_refs)
        return (taught.statistics.terms[place][0].counts - model.statistics.terms[place][0].counts)[1].tolist()

    assert [counted(cell) for cell in ("", "50", LEFT_BLANK)] == [[0, 0], [1, 0], [0, 1]]


@pytest.mark.parametrize("seed", range(3))
def test_blanks_that_fall_at_random_get_no_table(settings, seed):
    assert not columns_with_telling_blanks(
        model_of(dataset_of(idle_blanks(np.random.default_rng(seed), 300)), settings)
    )
