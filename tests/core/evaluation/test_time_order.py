"""Rows that have a time are tested, weighted and searched in that order."""

import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.naive_bayes import CategoricalNB

from nbgui.core.contract.choices import ColumnChoice, DataChoices, Source
from nbgui.core.contract.settings import Method, Prior, Settings, Validation, Variant
from nbgui.core.data import limits
from nbgui.core.evaluation.periods import periods_of
from nbgui.core.fitting import fit
from nbgui.core.fitting.count import training_data
from nbgui.core.fitting.sampling import distinct_rows, folds_of, sampled
from nbgui.core.io.open import open_dataset
from nbgui.core.runtime.progress import Progress
from nbgui.core.search.incumbent import Incumbent
from nbgui.core.workflows.train import train
from nbgui.core.workflows.validate import validate
from nbgui.presentation.evaluate.headlines import headline, headline_detail
from tests.building import csv_file, fold_notice_codes, refused, rows_of
from tests.core.evaluation.test_splits import PLAIN, evaluated, noise, opened

ROWS = 800
DAYS = np.arange(ROWS)
SHUFFLE = np.random.default_rng(1).permutation(ROWS)


def dates(days):
    return (np.datetime64("2020-01-01") + days).astype(str)


def time_of(table):
    return training_data(opened(table), Progress())[0].time


def test_each_of_the_last_four_eighths_is_answered_by_a_model_of_all_before_it():
    table = noise(ROWS, 3)
    dataset = opened(rows_of(table | {"when": dates(DAYS)}, SHUFFLE), columns={"when": ColumnChoice(used=False)})
    evaluation = validate(dataset, replace(PLAIN, prior=Prior.FREQUENCY), Validation(), Progress())
    assert (evaluation.validation.method, evaluation.validation.by) == (Method.TIME_ORDER, "when")
    cells = np.array([[int(value[1]) for value in table[f"q{column}"]] for column in range(3)]).T
    peers = {start: CategoricalNB().fit(cells[:start], table["class"][:start]) for start in range(400, ROWS, 100)}
    expected = np.vstack([peer.predict_proba(cells[start : start + 100]) for start, peer in peers.items()])
    days = SHUFFLE[evaluation.positions]
    assert pytest.approx(expected[days - 400]) == evaluation.results.answers.probabilities.T
    assert headline(evaluation.record).endswith("on later rows")


@pytest.mark.parametrize("shares_recipes", [False, True])
def test_auto_s_folds_count_only_earlier_rows(monkeypatch, shares_recipes):
    if shares_recipes:
        monkeypatch.setattr(fit, "_WEIGHTING_ROWS", (200, 200))
    evaluation = evaluated(noise(ROWS, 3) | {"when": dates(DAYS)}, settings=Settings())
    counted = [one.statistics.class_weights.sum() for one in evaluation.fitted_folds.classifiers]
    assert counted == [400, 500, 600, 700]


def test_a_streamed_file_gives_the_same_answers(tmp_path, monkeypatch):
    table = noise(3000) | {"when": dates(np.arange(3000) // 5)}
    held = evaluated(table)
    for limit in ("LARGEST_HELD_BYTES", "SAMPLE_BYTES", "BLOCK_BYTES", "BATCH_BYTES"):
        monkeypatch.setattr(limits, limit, 40_000)
    source = Source(str(csv_file(tmp_path / "long.csv", table)))
    dataset = open_dataset(source, DataChoices(target="class"), Progress(), health=False)
    streamed = validate(dataset, PLAIN, Validation(), Progress())
    assert dataset.is_sample and streamed.record.ordered_by == "when"
    assert streamed.results.answers.probabilities == pytest.approx(held.results.answers.probabilities)


def test_the_interval_is_as_wide_as_the_periods_differ():
    is_up = DAYS % 2 == 0
    is_reversed = (DAYS >= 700) & (DAYS < 720)
    table = {
        "when": dates(DAYS),
        "sign": np.where(is_up, "up", "down"),
        "class": np.where(is_up ^ is_reversed, "a", "b"),
    }
    record = evaluated(table).record
    assert record.accuracy == 0.95 and record.period_spread == pytest.approx(0.1)
    assert record.interval == pytest.approx((0.73, 1)) and "how periods differ" in headline_detail(record)


def test_one_later_period_may_differ_from_the_next_as_the_classes_did():
    is_rare = np.where(DAYS < 400, DAYS % 5 == 0, DAYS % 10 == 0)
    record = evaluated(noise(ROWS, 1) | {"year": 2020 + DAYS // 400, "class": np.where(is_rare, "a", "b")}).record
    assert record.rows == 400 and record.period_spread == pytest.approx(np.std([0.2, 0.1], ddof=1))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"x": dates(SHUFFLE)}, "x"),
        ({"Date of birth": dates(DAYS)}, None),
        ({"JoinDate": dates(DAYS)}, None),
        ({"入职日期": dates(DAYS)}, None),
        ({"x": dates(-25 * SHUFFLE)}, None),
        ({"x": dates(-SHUFFLE), "months": SHUFFLE // 30}, None),
        ({"x": np.where(DAYS % 3, dates(DAYS), "")}, None),
        ({"paid": dates(SHUFFLE), "ordered": dates(-DAYS), "born": dates(DAYS)}, "ordered"),
        ({"Survey year": 2000 + DAYS // 100}, "Survey year"),
        ({"year": 2000 + DAYS % 8}, "year"),
        ({"year": 2000 + SHUFFLE // 100}, None),
        ({"year": 1 + DAYS // 200}, None),
        ({"x": dates(DAYS * 0)}, None),
        ({"x": dates(DAYS), "class": np.where(DAYS < 500, "ham", "spam")}, None),
    ],
)
def test_the_time_of_a_row_is_told_from_other_dates(columns, expected):
    assert time_of(noise(ROWS, 2) | columns) == expected


def test_a_small_table_is_cross_validated_unless_the_user_asks():
    table = noise(80) | {"when": dates(np.arange(80))}
    assert evaluated(table).validation.method is Method.FOLDS
    assert evaluated(table, Validation(Method.TIME_ORDER)).positions.tolist() == list(range(40, 80))
    with refused("nothing_to_test"):
        evaluated(table | {"when": ["2020-01-01"] * 80}, Validation(Method.TIME_ORDER))


def test_equal_times_are_one_period_and_blank_ones_come_first():
    assert periods_of(np.array([np.nan, 1, 1, 1, 2, 2, 2, 3, 3])).tolist() == [0, 0, 0, 0, 1, 1, 1, 2, 2]


def test_people_who_come_back_train_but_are_not_tested_again():
    people = np.where(DAYS % 10 == 0, DAYS % 100, DAYS + 100)
    evaluation = evaluated(noise(ROWS) | {"when": dates(DAYS), "zq": [f"p{one}" for one in people]}, group="zq")
    assert evaluation.positions.tolist() == [day for day in range(400, ROWS) if day % 10]
    assert evaluation.fitted_folds.classifiers[-1].statistics.class_weights.sum() == 700
    assert "related_not_tested" in fold_notice_codes(evaluation)


def test_the_same_people_throughout_are_tested_by_groups_unless_the_user_asks():
    table = noise(ROWS) | {"when": dates(DAYS), "zq": [f"p{day % 50}" for day in DAYS]}
    assert evaluated(table, group="zq").validation.method is Method.FOLDS
    assert "groups_on_both_sides" in fold_notice_codes(evaluated(table, Validation(Method.TIME_ORDER), group="zq"))


def test_auto_s_weights_are_learned_on_blocks_of_time():
    training, _ = training_data(opened(rows_of(noise(ROWS, 3) | {"when": dates(DAYS)}, SHUFFLE)), Progress())
    sample = sampled(training)
    folds = folds_of(sample, distinct_rows(sample, Progress()), 4)
    assert [sorted(SHUFFLE[tested]) for _, tested in folds] == DAYS.reshape(4, -1).tolist()


def test_the_search_sets_the_latest_rows_aside_unless_the_user_shuffles():
    dataset, best = opened(rows_of(noise(ROWS, 3) | {"when": dates(DAYS)}, SHUFFLE)), Settings(Variant.BEST)
    model = train(dataset, best, Progress()).classifier
    evaluation = validate(dataset, model.settings, Validation(Method.SET_ASIDE, by="when"), Progress())
    assert sorted(SHUFFLE[evaluation.positions]) == list(range(640, ROWS))
    assert evaluation.record == model.record and model.record.ordered_by == "when"
    shuffled = train(dataset, best, Progress(), Incumbent(validation=Validation(Method.FOLDS)))
    assert shuffled.classifier.record.ordered_by is None


def test_a_class_that_only_the_latest_rows_have_is_no_fault_of_the_model():
    table = noise(ROWS, 2) | {"when": dates(DAYS)}
    table["class"][-5:] = ["new"] * 5
    assert fold_notice_codes(evaluated(table)) == ["classes_came_later"]


def test_later_rows_are_compared_with_all_the_rows_before_their_period():
    # The last three eighths repeat the one before them, which the first fold has not trained on.
    copies = np.concatenate([np.arange(400), np.tile(np.arange(400, 500), 4)])
    table = rows_of(noise(500) | {"zq": [f"p{row}" for row in range(500)]}, copies) | {"when": dates(DAYS)}
    unused = {"when": ColumnChoice(used=False)}
    evaluation = evaluated(table, Validation(Method.TIME_ORDER, by="when"), group="zq", columns=unused)
    assert evaluation.results.seen.tolist() == [False] * 100 + [True] * 300
    (notice,) = [one for one in evaluation.fitted_folds.notices if one.code == "groups_on_both_sides"]
    assert (notice.parameters["count"], notice.parameters["rows"]) == (300, 400)
