"""Folds made from merged counts answer as models trained on their rows alone."""

from collections import Counter

import numpy as np
import pytest
from msgspec.structs import astuple, replace
from numpy.testing import assert_allclose

from nbgui.core.contract.settings import Decision, Method, Prior, Settings, Validation, Variant
from nbgui.core.fitting.fit import fit_recipe
from nbgui.core.runtime import arrays
from nbgui.core.runtime.progress import Cancelled, Progress
from nbgui.core.workflows import folds
from nbgui.core.workflows import validate as validation
from nbgui.core.workflows.validate import accuracy_by_smoothing, validate
from tests.building import (
    PLAIN_SETTINGS,
    SHAPES,
    csv_file,
    dataset_of,
    every_setting,
    fold_notice_codes,
    mixed_dataset,
    mixed_table,
    model_of,
    probabilities_of,
    refused,
    rows_of,
)
from tests.short_texts import spending

TABLE = mixed_table(60)
TABLE["class"][50] = "AA"
DATASET = mixed_dataset(TABLE)
REPEATED = {"x": list("aabbcc"), "n": [7, 1, 2, 9, 4, 3], "class": list("ABABAB")}
LEAVING_ONE_OUT = Validation(Method.LEAVE_ONE_OUT)


def evaluated(dataset, method=None, settings=None):
    return validate(dataset, settings or Settings(Variant.STANDARD), method or Validation(), Progress())


def assert_equals_retraining(evaluation, table, most_folds=3, opened=mixed_dataset):
    split, answers = evaluation.fitted_folds.split, evaluation.results.answers
    for fold in range(min(split.fold_count, most_folds)):
        training, tested = split.selection(split.folds != fold), split.folds[split.tested] == fold
        repeats = 1 if training.weights is None else training.weights.astype(int)
        model = model_of(opened(rows_of(table, training.positions.repeat(repeats))), evaluation.fitted_folds.settings)
        found = answers.probabilities[[answers.classes.index(name) for name in model.classes]][:, tested]
        assert_allclose(found.T, probabilities_of(model, rows_of(table, evaluation.positions[tested])), atol=1e-9)


@every_setting
@pytest.mark.parametrize(
    "method",
    [Validation(folds=3), Validation(Method.RANDOM), Validation(Method.FIRST_ROWS, training_rows=45)],
    ids=lambda method: method.method,
)
def test_each_fold_equals_retraining(settings, method):
    assert_equals_retraining(evaluated(DATASET, method, settings), TABLE)


@every_setting
def test_leaving_one_out_equals_retraining(settings):
    table = rows_of(TABLE, range(50, 38, -1))
    assert_equals_retraining(evaluated(mixed_dataset(table), LEAVING_ONE_OUT, settings), table, 2)


@pytest.mark.parametrize("name", ["standard", "bernoulli", "tfidf"])
def test_folds_too_large_to_keep_give_the_same_answers(name, monkeypatch):
    kept = evaluated(DATASET, Validation(folds=5), PLAIN_SETTINGS[name])
    monkeypatch.setattr(folds, "MOST_CELLS_KEPT", 10)
    remade = evaluated(DATASET, Validation(folds=5), PLAIN_SETTINGS[name])
    assert remade.fitted_folds.classifiers is None and kept.fitted_folds.classifiers
    assert_allclose(remade.results.answers.probabilities, kept.results.answers.probabilities)
    for evaluation in (kept, remade):
        (found,) = probabilities_of(evaluation.classifier_of(7, Progress()), rows_of(TABLE, [7]))
        assert found.max() == pytest.approx(kept.results.answers.confidence[7])


@pytest.mark.parametrize("weight", [None, "n"])
def test_figures_do_not_depend_on_the_size_of_blocks(weight, monkeypatch):
    table = {"x": list("aabbccabcabb") * 3, "n": [0.5, 1, 2, 3.5] * 9, "class": list("AABBCABCC") * 4}
    dataset = dataset_of(table, weight=weight)
    settings = Settings(decision=Decision({"A": {"B": 3.0}}, unsure_below=0.45))

    def figures():
        evaluation = evaluated(dataset, Validation(folds=3), settings)
        metrics, results = evaluation.metrics, evaluation.results
        bands = [figure for band in results.record.bands for figure in astuple(band)]
        return [
            metrics.log_loss,
            metrics.auc,
            metrics.sure_share,
            metrics.sure_accuracy,
            *results.confusion.flat,
            *bands,
        ]

    at_once = figures()
    monkeypatch.setattr(arrays, "_BLOCK_CELLS", 5)
    monkeypatch.setattr(arrays, "_FEWEST_BLOCK_ROWS", 5)
    assert figures() == pytest.approx(at_once)


@pytest.mark.parametrize("prior", [Prior.TYPED, Prior.UNIFORM, Prior.FREQUENCY])
def test_a_class_that_a_fold_lacks_takes_no_prior(prior):
    settings = Settings(Variant.STANDARD, prior=prior, typed_priors={"A": 1, "AA": 5, "B": 2, "C": 3})
    evaluation = evaluated(DATASET, Validation(folds=3), settings)
    assert_equals_retraining(evaluation, TABLE)
    assert "small_classes" in fold_notice_codes(evaluation)


@pytest.mark.parametrize("method", [Validation(folds=4), Validation(Method.RANDOM), LEAVING_ONE_OUT])
def test_counts_can_be_validated_as_repeats(method):
    def opened(table):
        return dataset_of({name: table[name] for name in ("x", "class")})

    weighted = evaluated(dataset_of(REPEATED, weight="n"), replace(method, weights_are_repeats=True))
    repeated = evaluated(opened(rows_of(REPEATED, np.arange(6).repeat(REPEATED["n"]))), method)
    assert_equals_retraining(weighted, REPEATED, 6, opened)
    assert_allclose(weighted.results.confusion.sum(1), repeated.results.confusion.sum(1))
    if method is LEAVING_ONE_OUT:
        assert weighted.metrics.log_loss == pytest.approx(repeated.metrics.log_loss)


def test_folds_are_stratified_and_seeded():
    dataset = dataset_of({"x": list("ab") * 50, "class": ["A"] * 80 + ["B"] * 20})
    first, again, other = (evaluated(dataset, Validation(seed=seed)).fitted_folds.split for seed in (1, 1, 2))
    assert Counter(Counter(zip(first.folds, first.labels, strict=True)).values()) == {8: 10, 2: 10}
    assert (first.folds == again.folds).all() and (first.folds != other.folds).any()


@pytest.mark.parametrize("method", [Validation(folds=5), Validation(Method.RANDOM), LEAVING_ONE_OUT])
def test_identical_documents_stay_together(method):
    texts = [form.format(number) for form in ("word{} here", " WORD{} here") for number in range(20)]
    split = evaluated(dataset_of({"text": texts, "class": list("AB") * 20}, text="text"), method).fitted_folds.split
    assert (split.folds[:20] == split.folds[20:]).all() and len(set(split.folds)) > 1


def test_rows_that_share_only_a_stock_remark_are_dealt_evenly():
    table = mixed_table(200) | {"note": ["no comment"] * 180 + [f"remark {number}" for number in range(20)]}
    assert np.bincount(evaluated(mixed_dataset(table)).fitted_folds.split.folds).max() < 30


def test_later_rows_that_repeat_a_training_text_are_not_tested():
    dataset = dataset_of("text,class / aa,A / bb,B / aa,A / bb cc,B", text="text")
    evaluation = evaluated(dataset, Validation(Method.FIRST_ROWS, training_rows=2))
    assert (evaluation.positions.tolist(), fold_notice_codes(evaluation)) == ([3], ["related_not_tested"])


def test_few_rows_make_fewer_folds():
    evaluation = evaluated(dataset_of(SHAPES))
    assert evaluation.fitted_folds.split.fold_count == 5 and "fewer_folds" in fold_notice_codes(evaluation)


@every_setting
def test_two_rows_can_be_validated(settings):
    assert evaluated(mixed_dataset(rows_of(TABLE, [49, 50])), settings=settings).metrics.accuracy == 0


def test_a_test_that_leaves_no_rows_is_refused():
    with refused("nothing_to_test"):
        evaluated(dataset_of(SHAPES), Validation(Method.FIRST_ROWS, training_rows=5))


def test_leaving_out_rows_one_by_one_has_a_lower_limit_if_each_needs_learning(monkeypatch):
    monkeypatch.setattr(validation, "MAX_RELEARNED_FOLDS", 101)
    with refused("too_many_to_leave_out", "101"):
        evaluated(mixed_dataset(mixed_table(120)), LEAVING_ONE_OUT, Settings(Variant.BINNED))


def test_labels_that_only_the_test_file_has_are_named_and_can_be_mapped(tmp_path):
    dataset = dataset_of("x,class / a,spam / a,spam / b,ham / b,ham")
    path = str(csv_file(tmp_path / "test.csv", "x,class / a,spams / b,ham / a,spam"))
    plain = evaluated(dataset, Validation(Method.TEST_FILE, test_file=path))
    assert plain.fitted_folds.unknown_labels == (("spams", "spam"),) and plain.metrics.accuracy == pytest.approx(2 / 3)
    mapped = evaluated(dataset, Validation(Method.TEST_FILE, test_file=path, label_map={"spams": "spam"}))
    assert mapped.results.confusion.tolist() == [[1, 0, 0], [0, 2, 0]]


def test_the_training_rows_are_marked_as_seen():
    assert not evaluated(DATASET, Validation(Method.TRAINING)).results.record.unseen


def test_other_smoothings_and_costs_need_no_new_validation():
    evaluation, decision = evaluated(DATASET, method := Validation(folds=3)), Decision({"B": {"A": 500, "C": 500}})
    ladder = accuracy_by_smoothing(evaluation, Progress())
    assert (
        ladder[100]
        == evaluated(DATASET, method, Settings(Variant.STANDARD, smoothing=100)).metrics.accuracy
        != ladder[1]
    )
    costly = evaluated(DATASET, method, Settings(Variant.STANDARD, decision=decision)).metrics
    assert evaluation.decided(decision).metrics == costly != evaluation.metrics


@pytest.mark.parametrize("name", ["standard", "tfidf", "aode"])
def test_progress_rises_and_cancel_is_heard(name):
    fractions, settings = [], PLAIN_SETTINGS[name]
    validate(mixed_dataset(TABLE), settings, Validation(folds=3), Progress(fractions.append))
    assert np.diff(fractions).min() > -1e-9 and 0.8 < fractions[-1] <= 1
    progress = Progress(lambda done: done > 0.5 and progress.cancel.set())
    with pytest.raises(Cancelled):
        validate(DATASET, settings, Validation(folds=3), progress)


def test_folds_that_are_fitted_side_by_side_answer_as_those_fitted_in_turn(monkeypatch):
    def probabilities(is_worth_threads):
        monkeypatch.setattr(folds, "is_worth_threads", lambda _: is_worth_threads)
        evaluation = validate(
            dataset_of(spending(1200)), Settings(variant=Variant.AUTO), Validation(folds=4), Progress()
        )
        return evaluation.results.answers.probabilities

    assert np.array_equal(probabilities(True), probabilities(False))


def test_slow_folds_share_recipes_that_never_saw_their_rows_and_test_as_well(monkeypatch):
    dataset, learned_from = dataset_of(spending(1200)), []

    def recorded(training, *others):
        learned_from.append(training.selection.positions)
        return fit_recipe(training, *others)

    def tested(is_slow):
        monkeypatch.setattr(folds, "is_worth_threads", lambda _: is_slow)
        return validate(dataset, Settings(variant=Variant.AUTO), Validation(folds=10), Progress())

    monkeypatch.setattr(folds, "fit_recipe", recorded)
    own, shared = tested(False), tested(True)
    split = shared.fitted_folds.split
    unseen = sorted(np.unique(split.folds[~np.isin(split.positions, rows)]).tolist() for rows in learned_from)
    assert unseen == [[fold, fold + 5] for fold in range(5)]
    assert shared.record.accuracy == pytest.approx(own.record.accuracy, abs=0.01)
