import numpy as np
import pytest

from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.contract.settings import Settings
from nbgui.core.labelling import pool as pool_module
from nbgui.core.labelling.accuracy import LearningCurve, Point, is_check_due, measure_curve
from nbgui.core.labelling.keywords import find_topics, suggest_words
from nbgui.core.labelling.learning import learn
from nbgui.core.runtime.progress import Progress
from tests.building import dataset_of
from tests.core.labelling.texts import TOPICS, accuracy, partly_labelled, topic_texts, word

TEXTS, LABELS = topic_texts(900, vocabulary=40)


def lesson_of(dataset):
    return learn(dataset, Settings(), Progress())


def next_positions(lesson, count):
    return lesson.pool.table.positions[lesson.teaching_rows(count, Progress())].tolist()


def test_only_open_rows_are_offered_and_each_once():
    texts = [*TEXTS[:58], "", ""]
    notes = LabelNotes(skipped=(10, 11))
    lesson = lesson_of(
        partly_labelled(texts, ["a", "b"] * 30, range(10), notes, excluded=(12, 13), n=["1"] * 58 + ["", ""])
    )
    assert sorted(next_positions(lesson, 100)) == list(range(14, 58))
    assert sorted(lesson.pool.table.positions[lesson.checking_rows(100)]) == list(range(14, 58))


def test_copies_of_a_text_are_not_asked_again():
    lesson = lesson_of(partly_labelled([TEXTS[0]] * 300 + TEXTS[:300], LABELS[:600], []))
    assert sum(position <= 300 for position in next_positions(lesson, 30)) == 1


def test_a_rare_class_is_found_and_followed_up():
    texts, labels = topic_texts(3000, (0.4, 0.3, 0.29, 0.01), vocabulary=30)
    rows = []
    for _ in range(5):
        rows += next_positions(lesson_of(partly_labelled(texts, labels, rows)), 20)
    assert sum(labels[row] == "staff" for row in rows) >= 5  # random rows would hold one


def test_a_table_is_covered_first_and_then_its_border():
    random = np.random.default_rng(0)
    x, y = random.random((2, 1500))
    region = random.choice(["north", "south", "island"], 1500, p=[0.49, 0.49, 0.02])
    labels = np.where(x > 0.6, "high", "low")

    def lesson(rows):
        table = {
            "x": x.round(4),
            "y": y.round(4),
            "region": region,
            "class": np.where(np.isin(np.arange(1500), rows), labels, ""),
        }
        return lesson_of(dataset_of(table))

    first = next_positions(lesson([]), 60)
    assert set(region[first[:20]]) == {"north", "south", "island"}
    later = next_positions(lesson(first), 20)
    assert np.median(np.abs(x[later] - 0.6)) < 0.12  # 0.25 for random rows


def test_a_large_table_is_worked_on_through_a_sample(monkeypatch):
    monkeypatch.setattr(pool_module, "MOST_TEXTS", 400)
    texts, labels = topic_texts(900, vocabulary=30)
    dataset = partly_labelled(texts, labels, range(870, 900))
    lesson = lesson_of(dataset)
    assert len(lesson.pool.table) == 430 and lesson.is_labelled.sum() == 30
    assert accuracy(lesson.model, dataset, labels) > 0.9
    assert max(next_positions(lesson, 50)) < 870


def test_the_main_groups_are_named_by_their_own_words():
    topics = find_topics(lesson_of(partly_labelled(*topic_texts(600, vocabulary=12), [])).pool, Progress())
    named = [{topic for topic in TOPICS if any(one.endswith(topic) for one in group.words[:2])} for group in topics]
    assert set().union(*named) == {"food", "speed", "price"} and all(len(own) <= 1 for own in named)
    assert sum(group.share for group in topics) == pytest.approx(1)


def test_suggested_words_belong_to_the_class_and_are_not_those_already_decided():
    keywords = {topic: (word(topic, 1),) for topic in TOPICS[:3]}
    texts, labels = topic_texts(900, vocabulary=30)

    def suggested(**notes):
        notes = LabelNotes(TOPICS[:3], keywords, **notes)
        return suggest_words(lesson_of(partly_labelled(texts, labels, [], notes)), Progress())["food"]

    words = suggested()
    assert words and all(one.endswith("food") for one in words) and word("food", 1) not in words
    assert words[0] not in suggested(rejected_words={"food": words[:1]})


def test_one_row_in_four_is_a_check_and_later_one_in_ten():
    checked, totals = 0, {}
    for asked in range(1400):
        checked += is_check_due(asked, checked)
        totals[asked + 1] = checked
    assert (totals[3], totals[4], totals[100], totals[400], totals[1400]) == (0, 1, 25, 100, 200)


def curve_of(labels, asked, checked):
    notes = LabelNotes(asked=tuple(asked), checked=tuple(checked))
    return measure_curve(lesson_of(partly_labelled(TEXTS, labels, asked, notes)), None, Progress())


def test_the_accuracy_counts_the_checked_rows_alone():
    # Every other label is right, and three of the twelve checked ones are wrong.
    labels = list(LABELS)
    for row in (0, 4, 8):
        labels[row] = "food" if labels[row] != "food" else "speed"
    curve = curve_of(labels, range(48), range(0, 48, 4))
    assert [point.labels for point in curve.points] == [10, 20, 40, 48]
    assert (curve.checked, curve.points[-1].accuracy) == (12, 9 / 12)


def test_no_model_is_tested_on_a_row_that_it_learned():
    labels = np.random.default_rng(0).choice(["a", "b"], 900).tolist()
    assert curve_of(labels, range(80), range(80)).points[-1].accuracy < 0.65


def test_no_accuracy_is_given_on_a_handful_of_rows():
    assert curve_of(LABELS, range(40), range(4)).points == ()


@pytest.mark.parametrize(
    ("checked", "accuracies", "has_levelled_off"),
    [(50, (0.7, 0.8, 0.8), True), (50, (0.7, 0.8, 0.86), False), (20, (0.7, 0.8, 0.8), False)],
)
def test_labelling_has_stopped_paying_when_doubling_it_gained_nothing(checked, accuracies, has_levelled_off):
    points = tuple(map(Point, (40, 80, 160), accuracies))
    assert LearningCurve(checked, points).has_levelled_off is has_levelled_off
