import numpy as np
import pytest
from numpy.testing import assert_allclose

from nbgui.core.contract.settings import Settings, Stage, Variant
from nbgui.core.data.cases import Cases
from nbgui.core.explain.counterfactuals import Change, smallest_counterfactual
from nbgui.core.explain.explanation import explain, tinted_texts
from nbgui.core.explain.nomogram import nomogram
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.train import train
from nbgui.core.workflows.update import add_rows
from nbgui.presentation.model.model_tables import all_grids
from nbgui.presentation.wording import sentence
from tests.building import (
    SHAPES,
    cases_of,
    dataset_for,
    dataset_of,
    mixed_dataset,
    mixed_table,
    model_of,
    probabilities_of,
)

GROWN = Settings(Variant.ADDITIVE, smoothing=0.3, stage=Stage.TRIPLES)
RECIPES = {
    "grown": GROWN,
    **{
        f"weighted-{variant}": Settings(variant, learn_weights=True)
        for variant in (Variant.AUTO, Variant.KERNEL, Variant.COMPLEMENT, Variant.TAN, Variant.AODE)
    },
    "calibrated": Settings(calibrate=True),
}
NEW = mixed_table(12, seed=5)
CELLS = {name: cells for name, cells in NEW.items() if name != "class"}


@pytest.fixture(scope="module", params=RECIPES.values(), ids=RECIPES)
def model(request):
    return model_of(mixed_dataset(mixed_table(300)), request.param)


def test_added_rows_and_classes_keep_the_weights_and_say_so(model):
    added = add_rows(Model.of(model), dataset_for(model, NEW | {"class": ["0 first", *NEW["class"][1:]]}), Progress())
    assert added.classifier.classes == ("0 first", "A", "B", "C") and added.classifier.statistics.rows == 312
    assert_allclose(added.classifier.tuning.weights[:, 1:], model.tuning.weights)
    assert any("weights were kept" in sentence(notice) for notice in added.notices)
    before, after = probabilities_of(model, CELLS), probabilities_of(added.classifier, CELLS)[:, 1:]
    assert (before.argmax(1) == after.argmax(1)).all()


def test_a_grown_model_reads_as_tables_a_nomogram_and_tinted_words():
    model = model_of(mixed_dataset(mixed_table(300)), GROWN)
    grids = list(all_grids(model))[1:]
    assert len({grid.title for grid in grids}) == len(grids) == len({frozenset(term.columns) for term in model.terms})
    assert all(grid.lines(1) for grid in grids)
    assert {scale.part.features[0].columns[0] for scale in nomogram(model, 0, 1, Progress()).scales} == set(
        model.columns
    )
    explanation = explain(model, cases_of(model, {"note": "good bad fine"}), Progress())
    assert [span.word for span, _ in tinted_texts(explanation)[0].words] == ["good", "bad", "fine"]


def test_the_suggested_change_of_a_word_gives_the_answer_that_it_promises():
    texts = {"text": ["good food 178", "bad food", "good staff 178", "bad staff"] * 30, "class": "ABAB" * 30}
    model = model_of(dataset_of(texts, text="text"), GROWN)
    change = smallest_counterfactual(
        explain(model, cases_of(model, {"text": "bad good bad food"}), Progress()), Progress()
    )
    changed = (
        "bad good bad food".replace(change.value, "")
        if change.change is Change.REMOVE_WORD
        else f"bad good bad food {change.value}"
    )
    assert change.value in ("good", "bad")
    assert probabilities_of(model, {"text": changed})[0, change.answer] == pytest.approx(change.probability)
    assert change.probability > 0.5


@pytest.mark.parametrize("settings", RECIPES.values(), ids=RECIPES)
@pytest.mark.parametrize("rows", [2, 3, 6, 20])
def test_a_handful_of_rows_gives_a_usable_model(settings, rows):
    model = model_of(mixed_dataset(mixed_table(rows, seed=1)), settings)
    assert_allclose(probabilities_of(model, CELLS).sum(1), 1)


def test_a_few_rows_barely_move_the_weights():
    assert_allclose(model_of(dataset_of(SHAPES), learn_weights=True).tuning.weights, 1, atol=0.5)


@pytest.mark.parametrize("option", ["learn_weights", "calibrate"])
def test_copies_of_a_column_are_not_counted_as_fresh_evidence(option):
    """The column is right 3 times in 4, but naive Bayes is 99.6% sure of five copies."""
    said = ["yes", "yes", "yes", "no", "no", "no", "no", "yes"] * 100
    model = model_of(dataset_of(dict.fromkeys("abcde", said) | {"class": "AAAABBBB" * 100}), **{option: True})
    assert probabilities_of(model, dict.fromkeys("abcde", "yes"))[0, 0] == pytest.approx(0.75, abs=0.02)


def test_columns_that_add_nothing_are_left_out_and_named():
    table = {"telling": ["x", "y"] * 40, "constant": ["k"] * 80, "class": "AB" * 40}
    trained = train(dataset_of(table, constant="category"), GROWN, Progress())
    assert trained.classifier.columns == ("telling",) and "“constant”" in sentence(trained.notices[0])


def test_a_category_that_nearly_names_each_row_is_never_crossed_with_another():
    random = np.random.default_rng(0)
    ticket, side = random.integers(0, 150, 900), random.integers(0, 2, 900)
    table = {"ticket": [f"T{n}" for n in ticket], "side": side, "class": (ticket % 2) | side}
    model = model_of(dataset_of(table, ticket="category"), GROWN)
    assert {term.columns for term in model.terms} == {("ticket",), ("side",)}


def test_word_order_is_learned():
    random = np.random.default_rng(0)
    phrases = ["not good but bad", "not bad but good"]
    texts = [f"w{random.integers(50)} {phrases[row % 2]} w{random.integers(50)}" for row in range(80)]
    model = model_of(dataset_of({"text": texts, "class": "AB" * 40}, text="text"), GROWN)
    probabilities = model.probabilities(Cases(cases_of(model, {"text": phrases})), Progress())
    assert (np.diag(probabilities) > 0.9).all()
