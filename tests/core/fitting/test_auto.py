import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

from nbgui.core.contract.settings import Binning, Family, Method, Settings, Stage, Validation, Variant, Words
from nbgui.core.data.cases import TrainingData
from nbgui.core.explain.scorecard import scorecard
from nbgui.core.features.features import Unit
from nbgui.core.fitting.log_loss import fit_weights
from nbgui.core.model.model import Model
from nbgui.core.model.prediction import classify_table
from nbgui.core.model.tuning import Fallback
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.train import follow_smoothing, train
from nbgui.core.workflows.update import add_rows
from nbgui.core.workflows.validate import validate
from nbgui.presentation.model.choices import auto_choices
from nbgui.presentation.wording import sentence
from tests.building import cases_of, dataset_for, dataset_of, mixed_dataset, mixed_table, model_of, probabilities_of

AUTO = Settings()
CHOOSING = pytest.mark.parametrize(
    "settings", [AUTO, Settings(Variant.ADDITIVE, stage=Stage.PAIRS)], ids=["auto", "additive"]
)


def patients(rows=1500, seed=0):
    """A bell-shaped marker that is right 84% of the time, and an age that says nothing."""
    random = np.random.default_rng(seed)
    ill = random.random(rows) < 0.5
    table = {"marker": random.normal(2 * ill).round(2), "age": random.integers(18, 80, rows)}
    return table | {"class": np.where(ill, "ill", "well")}, ill, random


def accuracy(model, table):
    cells = {name: column for name, column in table.items() if name != "class"}
    return np.mean(np.array(model.classes)[probabilities_of(model, cells).argmax(1)] == table["class"])


def feature_of(model, column):
    return next(term.features[0] for term in model.terms if term.columns == (column,))


def test_each_number_gets_the_family_that_suits_it_and_the_page_says_so():
    table, ill, random = patients()
    table["spend"] = random.lognormal(3 + ill, 1.5).round(2)
    table["shop"] = random.permutation(np.arange(1000, 9000, 40))[
        2 * random.integers(0, 60, len(ill)) + (ill ^ (random.random(len(ill)) < 0.2))
    ]
    model = model_of(dataset_of(table), AUTO)
    assert [feature_of(model, name).unit for name in ("marker", "spend", "shop")] == [Unit.NUMBER, Unit.BIN, Unit.VALUE]
    assert "ranges for “spend”" in auto_choices(model) and "categories for “shop”" in auto_choices(model)


def test_whatever_the_user_sets_wins():
    table = mixed_table(200)
    settings = Settings(families={"length": Family.KERNEL}, binning=Binning(False, 3), words=Words.COUNT)
    model = model_of(mixed_dataset(table), settings)
    families = {term.columns[0]: term.family for term in model.terms}
    assert (families["length"], families["note"]) == (Family.KERNEL, Family.MULTINOMIAL)
    assert feature_of(model, "visits").binning == Binning(False, 3)
    assert feature_of(model_of(mixed_dataset(table), Settings(chooses_ngrams=False)), "note").tokenizing.ngrams == 1


def test_under_a_hundred_rows_it_is_the_standard_model():
    dataset, new = mixed_dataset(mixed_table(99)), mixed_table(40, seed=3)
    assert (probabilities_of(model_of(dataset, AUTO), new) == probabilities_of(model_of(dataset), new)).all()


@CHOOSING
@pytest.mark.parametrize("rows", [60, 1500])
@pytest.mark.parametrize("wild", [19850312, -999])
def test_one_wild_value_does_not_decide_the_model(settings, rows, wild):
    (table, _, _), (new, _, _) = patients(rows), patients(seed=1)
    table["age"][7] = wild
    assert accuracy(model_of(dataset_of(table), settings), new) > 0.78


@CHOOSING
@pytest.mark.parametrize("rows", [60, 1500])
def test_a_wild_value_in_a_case_counts_as_blank_and_is_named(settings, rows):
    model = model_of(dataset_of(patients(rows)[0]), settings)
    wild, blank = probabilities_of(model, {"marker": ["-999", ""], "age": [40, 40]})
    assert_allclose(wild, blank)
    remarks = classify_table(Model.of(model), cases_of(model, {"marker": "-999"}), Progress()).remarks
    assert [remark.about.values.to_pylist() for remark in remarks if remark.code == "wild_value"] == [["-999"]]


@CHOOSING
def test_a_frequent_code_gets_a_bin_of_its_own(settings):
    table, ill, random = patients()
    table["marker"][~ill & (random.random(len(ill)) < 0.2)] = 99
    model = model_of(dataset_of(table), settings)
    coded, high = probabilities_of(model, {"marker": [99, 4], "age": [40, 40]})[:, 0]
    assert coded < 0.1 and high > 0.9


@pytest.mark.parametrize(
    "settings",
    [AUTO, Settings(Variant.STANDARD, learn_weights=True), Settings(Variant.ADDITIVE, stage=Stage.PAIRS)],
    ids=["auto", "weights", "additive"],
)
@pytest.mark.parametrize("known", ["a", "ab", "abcde"])
def test_any_number_of_copies_of_a_column_gives_that_columns_share(settings, known):
    said = ["yes", "yes", "yes", "no", "no", "no", "no", "yes"] * 100
    model = model_of(dataset_of(dict.fromkeys("abcde", said) | {"class": "AAAABBBB" * 100}), settings)
    assert probabilities_of(model, dict.fromkeys(known, "yes"))[0, 0] == pytest.approx(0.75, abs=0.04)


@CHOOSING
def test_a_case_with_nothing_filled_gets_the_priors(settings):
    model = model_of(mixed_dataset(mixed_table(200)), settings)
    assert_allclose(probabilities_of(model, {"colour": ""})[0], model.priors)


def test_the_weights_follow_a_new_smoothing_as_a_fresh_training_would():
    dataset = mixed_dataset(mixed_table(200))
    moved = model_of(dataset, AUTO).with_settings(Settings(smoothing=20))
    assert moved.is_stale and "learned for λ = 1" in auto_choices(moved)
    followed, fresh = (
        follow_smoothing(Model.of(moved), dataset, moved.settings, Progress()).classifier,
        model_of(dataset, Settings(smoothing=20)),
    )
    assert not followed.is_stale
    assert_allclose(followed.tuning.weights, fresh.tuning.weights, atol=1e-5)


def test_added_rows_are_counted_and_the_notices_say_what_was_kept():
    model = model_of(mixed_dataset(mixed_table(200)), AUTO)
    added = add_rows(Model.of(model), dataset_for(model, mixed_table(50, seed=2)), Progress())
    assert added.classifier.statistics.rows == 250
    assert {"kept_choices", "kept_weights"} <= {notice.code for notice in added.notices}


@CHOOSING
def test_traditional_characters_read_as_simplified_and_emoji_count(settings):
    texts = [f"房间{word} {face} 第{row}天" for row in range(60) for word, face in (("很脏", "😡"), ("干净", "😀"))]
    model = model_of(dataset_of({"text": texts, "class": "AB" * 60}, text="text"), settings)
    old, new, face = probabilities_of(model, {"text": ["房間很髒", "房间很脏", "😀"]})
    assert_allclose(old, new)
    assert old[0] > 0.5 and face[1] > 0.5


def test_leaving_one_out_works_past_a_hundred_rows_and_claims_chance_on_noise():
    table, _, random = patients(240)
    table["class"] = random.permutation(table["class"])
    record = validate(dataset_of(table), AUTO, Validation(Method.LEAVE_ONE_OUT), Progress()).record
    assert record.rows == 240 and record.accuracy < 0.6


def test_folds_that_share_a_recipe_test_as_well_as_those_with_their_own(monkeypatch):
    dataset = dataset_of(patients(5000)[0])
    own = validate(dataset, AUTO, Validation(), Progress()).metrics
    monkeypatch.setattr("nbgui.core.workflows.folds.weighting_limit", lambda _training: 2000)
    shared = validate(dataset, AUTO, Validation(), Progress()).metrics
    assert shared.log_loss == pytest.approx(own.log_loss, abs=0.005)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"variant": Variant.COMPLEMENT, "prior": "uniform"}, "idle_prior"),
        ({"threshold": 2.0}, "idle_threshold"),
        ({"binning": Binning(False, 4)}, "idle_bins"),
        ({"variance": "sample"}, "idle_variance"),
        ({"variant": Variant.BERNOULLI, "denominator": "two"}, "idle_denominator"),
    ],
)
def test_a_setting_without_effect_says_so(fields, code):
    dataset = dataset_of("text,class / a b,A / b c,B", text="text")
    (notice,) = train(dataset, Settings(**fields), Progress()).notices
    assert notice.code == code and "no effect" in sentence(notice)


def test_weights_agree_with_logistic_regression_but_are_never_negative():
    random = np.random.default_rng(0)
    signals = random.normal(size=(3, 3000))
    labels = ([1.5, 0.5, -1] @ signals + 0.4 + random.logistic(size=3000) > 0).astype(int)
    rows = TrainingData(dataset_of({"x": signals[0], "class": labels})).sample
    scores = np.stack([np.zeros_like(signals), signals], axis=1).astype(np.float32)
    found = fit_weights(scores, rows, np.zeros((2, 1)), Progress(), anchors=0.0, l2=1.0)
    oracle = LogisticRegression().fit(signals[:2].T, labels)
    assert_allclose([*found.weights, np.diff(found.offsets)[0]], [*oracle.coef_[0], 0, *oracle.intercept_], atol=0.02)


def test_a_column_of_mostly_single_values_is_not_called_important():
    table, _, random = patients(600)
    table["ticket"] = [f"T{number}" for number in np.where(random.random(600) < 0.9, np.arange(600), 0)]
    dataset = dataset_of(table, ticket="category")
    importances = {one.columns[0]: one.importance for one in scorecard(model_of(dataset, AUTO)).tables}
    assert "ticket" not in importances and importances["marker"] > 0.8


def test_a_row_with_no_more_blanks_than_usual_gets_the_fitted_weights():
    overlap = 1 - np.eye(3)
    fallback = Fallback(overlap, np.ones(3), np.zeros((3, 2)), usual=np.ones(3))
    blend = fallback.blend(np.array([[True, True, True], [True, True, False], [True, False, False]]))
    assert blend.fitted.T.tolist() == [[1, 1, 1], [1, 1, 0], [0, 0, 0]]
    assert blend.alone.T.tolist() == [[0, 0, 0], [0, 0, 0], [1, 0, 0]]


def test_the_offsets_do_not_favour_the_classes_that_happened_to_be_scored():
    # In so many classes only some of the rows are scored. The classes are equal and the column says nothing.
    table = {"shop": ["a"] * 4000 + ["b"] * 4000, "class": [f"c{row % 2000}" for row in range(8000)]}
    assert model_of(dataset_of(table), AUTO).tuning.offsets.std() < 0.15
