"""A model file holds no column that earns nothing, and no single row's number."""

import numpy as np
import pytest

from nbgui.core.contract.settings import Settings, Stage, Variant
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import decode_model, encode_model
from nbgui.core.workflows.update import add_rows
from tests.building import dataset_for, dataset_of, model_of, probabilities_of

SALARY = 187_654.0


def staff(rows):
    random = np.random.default_rng(0)
    is_senior = np.arange(rows) % 2
    salaries = random.normal(40_000 + 20_000 * is_senior, 9000).round()
    return {"salary": [*salaries, SALARY], "class": [*np.where(is_senior, "senior", "junior"), "chief"]}


def saved(classifier):
    return decode_model(encode_model(Model.of(classifier)), "saved", Progress()).classifier


def chiefs_mean(classifier):
    return saved(classifier).statistics.terms[0][0].mean[classifier.classes.index("chief")]


@pytest.mark.parametrize("variant", [Variant.STANDARD, Variant.GAUSSIAN, Variant.KERNEL])
@pytest.mark.parametrize("weight", [None, "w"])
def test_the_mean_of_a_class_of_one_row_is_rounded(variant, weight):
    table = staff(200) | ({"w": [3] * 201} if weight else {})
    model = model_of(dataset_of(table, weight=weight), Settings(variant))
    assert chiefs_mean(model) == 188_000
    assert model.classes[probabilities_of(model, {"salary": SALARY}).argmax()] == "chief"


def test_so_is_that_of_a_class_that_is_added_later():
    table = staff(200)
    model = model_of(dataset_of({name: cells[:-1] for name, cells in table.items()}))
    added = add_rows(Model.of(model), dataset_for(model, {"salary": [SALARY], "class": ["chief"]}), Progress())
    assert chiefs_mean(added.classifier) == 188_000


def test_a_textbook_table_stays_exact():
    assert chiefs_mean(model_of(dataset_of(staff(20)))) == SALARY


@pytest.mark.parametrize("settings", [Settings(), Settings(Variant.ADDITIVE, stage=Stage.COLUMNS)])
@pytest.mark.parametrize("seed", range(3))
def test_a_long_list_that_tells_nothing_is_not_saved(settings, seed):
    table = staff(600)
    table["desk"] = [f"desk-{number}x" for number in np.random.default_rng(seed + 1).integers(0, 150, 601)]
    model = saved(model_of(dataset_of(table, desk="category"), settings))
    assert model.columns == ("salary",)
    assert not any(column.spellings for column in model.schema.columns if column.name == "desk")


def test_auto_saves_a_column_without_weight_only_if_it_tells_alone():
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, 3000)
    signal = random.normal(2 * labels)
    table = {"signal": signal.round(2), "echo": (signal + random.normal(0, 1, 3000)).round(2), "class": labels}
    table |= {f"noise{index}": random.choice(list("abcdefghijklmnopqrstuvwxyz"), 3000) for index in range(12)}
    model = model_of(dataset_of(table), Settings())
    weights = dict(zip(model.columns, model.tuning.weights[:, 0], strict=True))
    assert "echo" in weights and len(weights) < 14
    assert all(weight > 0 for name, weight in weights.items() if name != "echo")
