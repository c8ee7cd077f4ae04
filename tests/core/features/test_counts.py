"""However the rows arrive, the counts are those of one pass."""

from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from nbgui.core.contract.settings import Prior, Validation
from nbgui.core.data import limits
from nbgui.core.data.cases import TrainingData
from nbgui.core.features.counts import SufficientStatistics
from nbgui.core.fitting.count import count_examples, count_rows, with_met_classes
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.update import add_rows
from nbgui.core.workflows.validate import validate
from tests.building import (
    PLAIN_SETTINGS,
    SHAPES,
    dataset_for,
    dataset_of,
    every_setting,
    mixed_dataset,
    mixed_table,
    model_of,
    probabilities_of,
    quickly,
    rows_of,
)

TABLE, NEW = mixed_table(90), mixed_table(30, seed=1)
MERGING = ["standard", "multinomial", "bernoulli", "complement", "unsmoothed", "pairs"]


def assert_alike(first, second, cases=NEW):
    assert first.classes == second.classes
    assert_allclose(probabilities_of(first, cases), probabilities_of(second, cases), rtol=1e-8, atol=1e-14)


def recounted(model, statistics):
    return type(model)(model.schema, model.settings, model.terms, statistics)


def updated(model, table):
    return add_rows(Model.of(model), dataset_for(model, table), Progress())


@every_setting
def test_parts_with_their_own_labels_merge_to_one_pass(settings):
    model = model_of(dataset := mixed_dataset(TABLE), settings)
    by_class = np.argsort(TABLE["class"])[::-1]
    parts = [TrainingData(mixed_dataset(rows_of(TABLE, rows))) for rows in np.split(by_class, [1, 20, 70])]
    statistics = reduce(SufficientStatistics.merged, [count_rows(model.terms, part, Progress()) for part in parts])
    assert_alike(recounted(model, with_met_classes(statistics, dataset)), model)


@quickly
@given(st.lists(st.integers(0, 9), min_size=4, max_size=20), st.integers(0, 20))
def test_moments_merge_without_losing_digits(digits, cut):
    table = {"x": [10**12 + digit for digit in digits], "class": ["AB"[row % 2] for row in range(len(digits))]}
    model = model_of(dataset := dataset_of(table, x="number"))
    rows = TrainingData(dataset).sample
    parts = [count_examples(model.terms, part, Progress()) for part in (rows[:cut], rows[cut:])]
    (moments,) = reduce(SufficientStatistics.merged, parts).terms[0]
    assert_allclose(moments.squares / moments.count, [np.var(digits[::2]), np.var(digits[1::2])], rtol=1e-3)


@every_setting
def test_whole_weights_are_repeats(settings):
    repeats = np.random.default_rng(0).integers(1, 4, 90)
    weighted = model_of(mixed_dataset(TABLE | {"n": repeats}, weight="n"), settings)
    assert_alike(weighted, model_of(mixed_dataset(rows_of(TABLE, np.arange(90).repeat(repeats))), settings))


@pytest.fixture
def streamed(tmp_path, monkeypatch):
    """Opens a table as a file that is too large to hold."""

    def opened(table, **options):
        for name, size in {"LARGEST_HELD": 100, "SAMPLE": 8000, "BLOCK": 4000, "BATCH": 4000}.items():
            monkeypatch.setattr(limits, f"{name}_BYTES", size)
        dataset = mixed_dataset(table, path=tmp_path / "large.csv", **options)
        assert len(dataset.table) < dataset.row_count and len(list(dataset.batches(Progress()))) > 1
        return dataset

    return opened


@pytest.mark.parametrize("name", [*MERGING, "tfidf"])
def test_streaming_equals_holding_the_rows(name, streamed):
    table, settings = mixed_table(400) | {"n": np.random.default_rng(0).random(400).round(3)}, PLAIN_SETTINGS[name]
    table["colour"][-1], table["class"][-2] = "violet", "AA"
    datasets = mixed_dataset(table, weight="n"), streamed(table, weight="n")
    assert_alike(*(model_of(dataset, settings) for dataset in datasets), NEW | {"colour": ["violet"] * 30})
    held, passing = (validate(dataset, settings, Validation(folds=3), Progress()).results for dataset in datasets)
    assert_allclose(passing.answers.probabilities, held.answers.probabilities, atol=1e-9)


@pytest.mark.parametrize("name", ["kernel", "binned", "tan", "aode"])
def test_what_was_learned_from_a_sample_counts_every_row(name, streamed):
    held = TrainingData(mixed_dataset(table := mixed_table(400)))
    model = model_of(dataset := streamed(table), PLAIN_SETTINGS[name])
    assert_alike(model, recounted(model, count_rows(model.terms, held, Progress())))
    assert validate(dataset, model.settings, Validation(folds=2), Progress()).results.record.rows == 400


@pytest.mark.parametrize("name", MERGING)
@pytest.mark.parametrize(
    "weights", [None, [2] * 45 + [3] * 45, [2] * 45 + [0.3, 0.5, 0.2] * 15, [0.3, 0.5, 0.2] * 15 + [2] * 45]
)
def test_adding_rows_equals_training_once(name, weights):
    table = rows_of(TABLE, np.argsort(TABLE["class"])[::-1]) | ({"n": weights} if weights else {})
    table["colour"][-1], table["note"][-1] = "violet", "brand new words"
    settings, weight = PLAIN_SETTINGS[name], weights and "n"
    first = model_of(mixed_dataset(rows_of(table, range(45)), weight=weight), settings)
    grown = updated(first, rows_of(table, range(45, 90))).classifier
    assert_alike(grown, model_of(mixed_dataset(table, weight=weight), settings), table)


def test_added_values_are_recognised_however_they_are_typed():
    grown = updated(model_of(dataset_of(SHAPES)), "colour,size,class / Green,big,B").classifier
    assert_alike(grown, model_of(dataset_of(SHAPES + " / Green,big,B")), {"colour": ["green", "Green", "RED"]})


@pytest.mark.parametrize(("name", "kept"), [("binned", "bins"), ("kernel", "grid"), ("tfidf", "idf"), ("tan", "links")])
def test_adding_rows_names_what_it_kept(name, kept):
    grown = updated(model_of(mixed_dataset(TABLE), PLAIN_SETTINGS[name]), NEW)
    assert f"kept_{kept}" in [notice.code for notice in grown.notices]
    assert grown.classifier.statistics.class_weights.tolist() == [40, 40, 40]


def test_a_new_class_ends_typed_priors():
    model = model_of(dataset_of(SHAPES), prior=Prior.TYPED, typed_priors={"A": 1, "B": 1})
    assert_allclose(updated(model, "colour,size,class / red,big,C").classifier.priors, [4 / 9, 3 / 9, 2 / 9])
