"""Related rows are never on both sides of a split, so random labels score as chance."""

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import binomtest

from nbgui.core.contract.choices import DataChoices, Source
from nbgui.core.contract.settings import Decision, Method, Settings, Validation, Variant
from nbgui.core.data import limits
from nbgui.core.io.open import open_dataset
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.train import train
from nbgui.core.workflows.validate import validate
from nbgui.presentation.evaluate.headlines import headline, headline_detail
from tests.building import csv_file, csv_text, fold_notice_codes, mixed_dataset, mixed_table, refused, rows_of

SHUFFLED = [Validation(folds=5), Validation(Method.RANDOM), Validation(Method.SET_ASIDE)]
every_shuffle = pytest.mark.parametrize("method", SHUFFLED, ids=lambda method: method.method)
PLAIN = Settings(Variant.CATEGORICAL)


def noise(rows, columns=12):
    random = np.random.default_rng(0)
    table = {f"q{column}": [f"v{value}" for value in random.integers(0, 10, rows)] for column in range(columns)}
    return table | {"class": random.choice(["yes", "no"], rows).tolist()}


def dated(rows, labels):
    days = np.datetime64("2021-01-01") + np.arange(rows)
    table = {"when": days.astype(str), "sign": np.array(["up", "down"])[np.arange(rows) % 2], "class": labels}
    return rows_of(table, np.random.default_rng(0).permutation(rows))


def opened(table, **roles):
    return open_dataset(Source(text=csv_text(table)), DataChoices(target="class", **roles), Progress(), health=False)


def evaluated(table, method=None, settings=PLAIN, **roles):
    return validate(opened(table, **roles), settings, method or Validation(), Progress())


def folds_by_copy(evaluation, copies):
    return evaluation.fitted_folds.split.folds.reshape(copies, -1)


@every_shuffle
def test_the_copies_of_a_pasted_table_share_a_fold(method):
    evaluation = evaluated(rows_of(noise(200), [*range(200)] * 3), method)
    folds = folds_by_copy(evaluation, 3)
    assert (folds == folds[0]).all() and "repeats_kept_together" in fold_notice_codes(evaluation)
    assert evaluation.record.accuracy < 0.68
    assert evaluation.record.sample_size == pytest.approx(evaluation.record.rows / 3)


def test_rows_alike_by_chance_are_independent():
    evaluation = evaluated(noise(600, columns=2))
    assert evaluation.fitted_folds.split.groups is None and evaluation.record.effective_rows is None


@every_shuffle
def test_a_group_shares_a_fold_and_counts_once(method):
    table = noise(300) | {"zq": [str(row % 60) for row in range(300)]}
    evaluation = evaluated(table, method, group="zq")
    folds = folds_by_copy(evaluation, 5)
    assert (folds == folds[0]).all() and "groups_kept_together" in fold_notice_codes(evaluation)
    assert evaluation.record.sample_size == pytest.approx(evaluation.record.rows / 5)


def test_leaving_one_out_leaves_out_a_group_and_blanks_are_in_none():
    table = noise(12) | {"zq": [*"aaabbbcc", "", "", "", ""]}
    assert evaluated(table, Validation(Method.LEAVE_ONE_OUT), group="zq").fitted_folds.split.fold_count == 7


def test_a_single_group_is_refused_by_name():
    with refused("one_group", "zq"):
        evaluated(noise(20) | {"zq": ["a"] * 20}, group="zq")


def test_texts_with_the_same_words_share_a_fold():
    forms = ("alpha{0} beta{0} gamma", "Alpha{0}, beta{0} gamma.", "gamma beta{0} alpha{0}!")
    table = {"text": [form.format(number) for form in forms for number in range(40)], "class": list("AB") * 60}
    folds = folds_by_copy(evaluated(table, settings=Settings(Variant.MULTINOMIAL)), 3)
    assert (folds == folds[0]).all() and len(set(folds[0])) == 10


@pytest.mark.parametrize(("shared_texts", "groups"), [(1, 49), (49, 50)], ids=["joined", "a chain is not followed"])
def test_groups_that_share_a_text_are_joined(shared_texts, groups):
    texts = [f"note number{row} here" for row in range(100)]
    for person in range(shared_texts):
        texts[2 * person + 2] = texts[2 * person + 1]
    table = {"text": texts, "zq": [f"p{row // 2}" for row in range(100)], "class": list("AB") * 50}
    split = evaluated(table, settings=Settings(Variant.MULTINOMIAL), group="zq").fitted_folds.split
    assert len(set(split.groups)) == groups


def test_a_weighted_row_stays_whole_and_the_interval_uses_kish():
    weights = np.random.default_rng(1).integers(500, 3000, 200)
    evaluation = evaluated(noise(200) | {"w": weights}, weight="w")
    assert len(evaluation.positions) == 200 and fold_notice_codes(evaluation) == ["weights_stay_whole"]
    assert evaluation.record.sample_size == pytest.approx(weights.sum() ** 2 / (weights @ weights))
    assert "effective sample size" in headline_detail(evaluation.record)


def test_counts_are_independent_cases_when_asked():
    table = {"x": list("aabb"), "n": [30, 10, 10, 30], "class": list("ABAB")}
    record = evaluated(table, Validation(weights_are_repeats=True), weight="n").record
    assert record.interval == pytest.approx(tuple(binomtest(60, 80).proportion_ci(method="wilson")), 1e-6)
    fractions = evaluated(table | {"n": [1.5, 1, 1, 2]}, Validation(weights_are_repeats=True), weight="n")
    assert "weights_cannot_repeat" in fold_notice_codes(fractions)


def test_a_streamed_file_keeps_groups_together(tmp_path, monkeypatch):
    for limit in ("LARGEST_HELD_BYTES", "SAMPLE_BYTES", "BLOCK_BYTES", "BATCH_BYTES"):
        monkeypatch.setattr(limits, limit, 20_000)
    path = csv_file(tmp_path / "long.csv", noise(3000) | {"zq": [f"p{row % 1000}" for row in range(3000)]})
    dataset = open_dataset(Source(str(path)), DataChoices(target="class", group="zq"), Progress(), health=False)
    folds = folds_by_copy(validate(dataset, PLAIN, Validation(folds=3), Progress()), 3)
    assert dataset.is_sample and (folds == folds[0]).all()


def test_the_latest_rows_are_tested_and_suggested_when_the_rule_changes():
    table = dated(500, np.where((np.arange(500) % 2 == 0) ^ (np.arange(500) >= 400), "a", "b"))
    assert evaluated(table, Validation(Method.FOLDS)).record.drifts_with == "when"
    latest = evaluated(table, Validation(Method.LATEST, test_share=0.2))
    assert (latest.record.rows, latest.record.accuracy, latest.validation.by) == (100, 0, "when")
    assert latest.record.drifts_with is None and "worse than guessing" in headline_detail(latest.record)


@pytest.mark.parametrize(("slope", "drifts_with"), [(0, None), (0.5, "when")])
def test_class_shares_that_move_with_time_are_noticed(slope, drifts_with):
    chances = 0.2 + slope * np.linspace(0, 1, 1500)
    labels = np.where(np.random.default_rng(0).random(1500) < chances, "a", "b")
    assert evaluated(dated(1500, labels), Validation(Method.FOLDS)).record.drifts_with == drifts_with


def test_equal_times_stay_together_and_blank_ones_train():
    table = noise(12) | {"wave": [1, 1, 1, 1, 2, 2, 2, 3, 3, 3, "", ""]}
    evaluation = evaluated(table, Validation(Method.LATEST, test_share=0.2, by="wave"))
    assert evaluation.positions.tolist() == [7, 8, 9] and "undated_rows_train" in fold_notice_codes(evaluation)


@pytest.mark.parametrize(
    ("by", "code"), [(None, "no_time_column"), ("q1", "cannot_order_by"), ("?", "cannot_order_by")]
)
def test_a_column_that_gives_no_order_is_refused(by, code):
    with refused(code):
        evaluated(noise(20), Validation(Method.LATEST, by=by))


def test_a_test_file_s_repeats_are_counted_and_never_called_unseen(tmp_path):
    table = noise(400)
    path = str(csv_file(tmp_path / "test.csv", rows_of(table, range(200, 400))))
    evaluation = evaluated(rows_of(table, range(300)), Validation(Method.TEST_FILE, test_file=path))
    assert evaluation.record.seen_rows == 100 and "not seen" not in headline(evaluation.record)
    assert evaluation.record.unseen_accuracy == evaluation.results.right[100:].mean()


def test_a_test_file_that_matches_by_chance_is_unseen(tmp_path):
    table = noise(600, columns=2)
    path = str(csv_file(tmp_path / "test.csv", rows_of(table, range(400, 600))))
    assert evaluated(rows_of(table, range(400)), Validation(Method.TEST_FILE, test_file=path)).record.seen_rows == 0


def test_later_rows_that_are_mostly_related_are_tested_with_a_warning():
    first_rows = Validation(Method.FIRST_ROWS, training_rows=200)
    pasted = evaluated(rows_of(noise(200), [*range(200)] * 2), first_rows).record
    assert pasted.seen_rows == 200 and not pasted.unseen
    visits = evaluated(noise(300) | {"zq": [f"p{row % 60}" for row in range(300)]}, first_rows, group="zq")
    assert visits.record.rows == 100 and fold_notice_codes(visits) == ["groups_on_both_sides"]


def test_the_rows_set_aside_give_the_search_s_own_figure_at_any_cut_off():
    dataset = mixed_dataset(mixed_table(150))
    model = train(dataset, Settings(Variant.BEST), Progress()).classifier
    evaluation = validate(dataset, model.settings, Validation(Method.SET_ASIDE), Progress())
    assert evaluation.record == model.record
    costly = replace(model.settings, decision=Decision({"A": {"B": 9.0}}))
    again = validate(dataset, costly, Validation(Method.SET_ASIDE), Progress())
    assert (again.positions == evaluation.positions).all()


@pytest.mark.parametrize(("matched", "seen_rows"), [(3, 0), (12, 12)])
def test_test_rows_that_match_no_more_than_the_training_rows_do_are_unseen(tmp_path, matched, seen_rows):
    """Two training rows have a twin, which is too few to be more than chance."""
    table = noise(1500, columns=6)
    path = str(csv_file(tmp_path / "test.csv", rows_of(table, [*range(10, 10 + matched), *range(1000, 1500)])))
    training = rows_of(table, [0, 1, *range(1000)])
    assert evaluated(training, Validation(Method.TEST_FILE, test_file=path)).record.seen_rows == seen_rows


@pytest.mark.parametrize(("rows", "has_figure"), [(9, False), (10, True)])
def test_the_headline_gives_no_figure_from_a_handful_of_rows(rows, has_figure):
    assert ("%" in headline(evaluated(noise(rows)).record)) == has_figure
