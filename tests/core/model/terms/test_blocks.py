"""The terms of a wide table, computed in blocks, give what they give one by one."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.naive_bayes import GaussianNB

from nbgui.core.contract.settings import Family, Prior, Settings, Validation, Variance, Variant
from nbgui.core.data.cases import Cases, Examples, TrainingData
from nbgui.core.data.table import Table
from nbgui.core.explain.explanation import explain
from nbgui.core.features.features import ordinals
from nbgui.core.features.limits import Limits
from nbgui.core.model.importance import importance_of
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import decode_model, encode_model
from nbgui.core.workflows.validate import validate
from tests.building import dataset_for, dataset_of, model_of, probabilities_of

ROWS = 120
CLASSES = np.arange(ROWS) % 3


def genes(seed=0):
    """Normal, skewed and categorical columns, with blanks, constants, a code and a class that never fills one."""
    random = np.random.default_rng(seed)
    normal = random.normal(CLASSES * 0.3, size=(90, ROWS)).round(3)
    normal[0], normal[1, CLASSES == 0], normal[2, CLASSES == 1] = 2.5, 1.5, np.nan
    normal[3, :8], normal[4, 5] = -999, 19850312
    skewed = random.lognormal(CLASSES * 0.3, 1.2, (70, ROWS)).round(3)
    numbers = np.vstack([normal, skewed])
    numbers[random.random(numbers.shape) < 0.03] = np.nan
    table = {f"g{index}": np.where(np.isnan(row), "", row.astype(str)) for index, row in enumerate(numbers)}
    letters = np.array(["", "AA", "AG", "GG", "GT", f"T{seed}"])
    table |= {f"s{index}": letters[random.integers(0, 4, ROWS) + CLASSES] for index in range(50)}
    return table | {"weight": random.integers(1, 4, ROWS), "class": CLASSES}


@pytest.mark.parametrize(
    ("settings", "weight"),
    [
        (Settings(), None),
        (Settings(Variant.STANDARD, smoothing=0, variance=Variance.SAMPLE), "weight"),
        (Settings(Variant.BERNOULLI, threshold=0.5), None),
    ],
)
def test_blocks_count_and_score_as_single_terms_do(settings, weight):
    dataset = dataset_of(genes(), weight=weight)
    model, rows = model_of(dataset, settings), TrainingData(dataset).sample
    for term, (counted,) in zip(model.terms, model.statistics.terms, strict=True):
        (alone,) = term.count(rows)
        for name in set(counted.__struct_fields__) - {"axes"}:
            assert_allclose(getattr(counted, name), getattr(alone, name), rtol=1e-9, atol=1e-12)
    model = decode_model(encode_model(Model.of(model)), "model", Progress()).classifier
    new = Cases(dataset_for(model, genes(1)).table)
    blend = model.blend(new)
    one_by_one = model.start_of(blend) + sum(model.term_scores(new, term, blend) for term in range(len(model.terms)))
    assert_allclose(model.scores(new), one_by_one)


def test_a_wide_table_matches_scikit_learn_and_validates():
    numbers = np.random.default_rng(0).normal(CLASSES * 0.05, size=(210, ROWS)).round(3)
    table = {f"g{index}": row for index, row in enumerate(numbers)}
    dataset, settings = dataset_of(table | {"class": CLASSES}), Settings(Variant.STANDARD, prior=Prior.FREQUENCY)
    oracle = GaussianNB(var_smoothing=0).fit(numbers.T, CLASSES)
    assert_allclose(probabilities_of(model_of(dataset, settings), table), oracle.predict_proba(numbers.T))
    evaluation = validate(dataset, settings, Validation(folds=3), Progress())
    tested = evaluation.fitted_folds.split.folds == 1
    expected = oracle.fit(numbers.T[~tested], CLASSES[~tested]).predict_proba(numbers.T[tested])
    assert_allclose(evaluation.results.answers.probabilities[:, tested].T, expected)


def test_auto_chooses_by_shape_shares_one_weight_and_ignores_wild_values():
    dataset = dataset_of(genes())
    model = model_of(dataset, Settings())
    families = {term.columns[0]: term.family for term in model.terms if term.features[0].unit != "blank"}
    assert np.mean([families[f"g{index}"] is Family.GAUSSIAN for index in range(4, 90)]) > 0.9
    assert all(families[f"g{index}"] is Family.CATEGORICAL for index in (3, *range(90, 160)))
    assert len(np.unique(model.tuning.weights)) == 1
    wild, blank = (probabilities_of(model, {"g4": "1", "g5": cell, "g100": cell}) for cell in ("1e9", ""))
    assert_allclose(wild, blank)
    steps = explain(model, dataset.table.take(np.array([0])), Progress()).steps
    assert {step.term.columns[0] for step in steps} == set(model.columns)
    for ref in model.table_refs:
        weights, sizes = model.weights_of(ref.term), model.statistics.class_weights
        alone = importance_of(model.table(ref), ref.features[0], weights, sizes)
        assert ref.importance == pytest.approx(alone, rel=0.3, abs=1e-9)


@pytest.mark.parametrize("is_small", [False, True])
@pytest.mark.parametrize("rows", [3, 12, 60, 400])
def test_limits_of_many_columns_are_those_of_each(is_small, rows):
    random = np.random.default_rng(rows)
    numbers = random.lognormal(0, random.uniform(0.1, 3, (300, 1)), (300, rows)).round(1)
    numbers[:100, :2] = random.choice([99, -999, 1e7, -40, 30, np.nan], (100, 2))
    numbers[100], numbers[101], numbers[102:130, rows // 3 :] = np.nan, 4, np.nan
    examples = Examples(Table({}, np.arange(rows)), classes=ordinals(2), labels=(np.arange(rows) < 2) * 1)
    expected = [Limits.of(column, examples, is_small=is_small) for column in numbers]
    assert Limits.of_columns(numbers, np.sort(numbers), examples, is_small=is_small) == expected
