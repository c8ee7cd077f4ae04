import random

import msgspec
import numpy as np
import pytest

from nbgui.core.contract.choices import ColumnChoice, DataChoices, Kind
from nbgui.core.io.open import open_dataset
from nbgui.core.runtime.progress import Progress
from tests.core.io.opening import cleaned, codes, fixed, for_model, notice, opened, saved


def table(extra, count=60):
    """A harmless measurement, the column under test and a class."""
    noise = random.Random(3)
    lines = (f"{(x := noise.random() * 9):.4f},{extra(row, x)},{'ab'[row % 2]}" for row in range(count))
    return " / ".join(["x,extra,class", *lines])


def test_healthy_table_gets_no_notice():
    assert not codes(opened(table(lambda row, x: "pqr"[row % 3])))


@pytest.mark.parametrize(
    ("extra", "code"),
    [
        (lambda row, x: "same", "constant_columns"),
        (lambda row, x: "pq"[row] if row < 2 else "", "nearly_empty_columns"),
        (lambda row, x: ("yes", "no")[row % 2], "gives_answer_away"),
        (lambda row, x: f"{row % 2 * 100 + x:.2f}", "gives_answer_away"),
        (lambda row, x: f"{round(x, 4) * 100:.2f}", "twin_columns"),
    ],
)
def test_column_is_named_and_can_be_left_out(extra, code):
    dataset = opened(table(extra))
    assert notice(dataset, code).parameters["columns"] == ("extra",)
    after = fixed(dataset, code, "leave_out")
    assert not after.table["extra"].reading.used and not codes(after)


def test_sorted_file_gives_nothing_away():
    assert not codes(opened(" / ".join(["x,class", *(f"{'pq'[row % 2]},{'ab'[row // 20]}" for row in range(40))])))


def test_repeats_rare_classes_and_unlabelled_rows():
    text = table(lambda row, x: "pqr"[row % 3]) + " / 1.5,p,a / 1.50,p,a / 2.5,q,c / 3.5,r,"
    dataset = opened(text)
    assert notice(dataset, "unlabelled_rows").parameters == {"count": 1, "row": 64}
    assert fixed(dataset, "repeated_rows", "exclude_repeats").choices.excluded_rows == {61}
    after = fixed(dataset, "classes_with_few_rows", "exclude_rare_classes")
    assert (len(after.table), len(after.included)) == (64, 63)
    assert "classes_with_few_rows" not in codes(after)


def test_measurement_as_class_can_be_cut_into_ranges():
    dataset = opened(table(lambda row, x: "pqr"[row % 3]), DataChoices(target="x"))
    cut = fixed(dataset, "class_is_measurement", "cut_into_ranges")
    categories = cut.table["x"].categories
    assert len(categories.labels) == 2 and abs(categories.codes.sum() - 30) <= 2
    other = categories.labels[1 - int(categories.codes[0])].as_py()
    corrected = opened(table(lambda row, x: "p"), msgspec.structs.replace(cut.choices, edited_cells={"x": {0: other}}))
    assert cleaned(corrected)[0] == other


def test_changed_choices_reuse_the_file_and_its_columns(tmp_path):
    path = saved(tmp_path, table(lambda row, x: row % 3))
    first = opened(path)
    path.unlink()
    choices = DataChoices(
        columns={"extra": ColumnChoice(Kind.NUMBER)}, excluded_rows=frozenset({1}), edited_cells={"class": {0: "c"}}
    )
    second = open_dataset(first.source, choices, Progress(), first)
    assert second.table["x"] is first.table["x"]
    assert second.table["extra"].reading.kind is Kind.NUMBER
    assert second.included["class"].cleaned.to_pylist()[:2] == ["c", "a"]
    assert second.included.positions[:2].tolist() == [0, 2]
    undone = open_dataset(first.source, first.choices, Progress(), second)
    assert cleaned(undone, "class")[0] == "a"
    chosen = open_dataset(first.source, DataChoices(target="extra"), Progress(), first)
    assert chosen.table["class"] is first.table["class"]


def test_repeated_texts_are_told_from_similar_ones():
    texts = [f"a long opening that all share {number} and the same long ending" for number in (1, 2, 3, 2)]
    assert notice(opened(" / ".join(["text,label", *(f"{text},a" for text in texts)])), "repeated_rows").parameters == {
        "count": 1,
        "row": 4,
    }


def test_suspect_values_are_blanked_in_their_column_alone():
    lines = (f"{999 if row in (3, 8) else 20 + row},{900 + 11 * row},{'ab'[row % 2]}" for row in range(30))
    dataset = opened(" / ".join(["age,price,class", *lines]))
    assert notice(dataset, "suspect_codes").parameters == {"column": "age", "values": ("999",), "row": 4}
    after = fixed(dataset, "suspect_codes", "blank_suspects")
    assert (after.table["age"].missing, after.table["price"].numbers[9]) == (2, 999)
    assert "suspect_codes" not in codes(after)
    assert cleaned(for_model(after, "age,price / 999,999 / 30,950"), "age") == ["", "30"]
    assert fixed(after, "codes_blanked", "keep_markers_as_values").table["age"].missing == 0


@pytest.mark.parametrize("extra", [lambda row: int(row % 3 == 0), lambda row: f"{row * 7 % 50}.5" * (row % 3 == 0)])
def test_column_that_gives_one_class_away_is_named(extra):
    dataset = opened(" / ".join(["extra,class", *(f"{extra(row)},{'abc'[row % 3]}" for row in range(60))]))
    assert notice(dataset, "gives_class_away").parameters == {"columns": ("extra",), "classes": ("a",)}


def leaks_in(values, classes, copies=1):
    lines = [f"{value},{name}" for value, name in zip(values, classes, strict=True)]
    dataset = opened(" / ".join(["extra,class", *lines * copies]))
    return {one.code: one.parameters.get("classes") for one in dataset.notices if one.code.endswith("_away")}


@pytest.mark.parametrize("seed", range(3))
def test_a_near_copy_a_code_and_a_range_give_the_class_away(seed):
    random = np.random.default_rng(seed)
    truth = random.integers(0, 2, 900)
    near_copy = truth ^ (random.random(900) < 0.02)
    codes = [f"k{2 * code + one}x" for code, one in zip(random.integers(0, 120, 900), truth, strict=True)]
    assert leaks_in(near_copy, truth) == leaks_in(codes, truth) == {"gives_answer_away": None}
    amounts = random.uniform(0, 100, 900).round(2)
    classes = np.where(abs(amounts - 50) < 5, "middle", random.choice(["a", "b"], 900))
    assert leaks_in(amounts, classes) == {"gives_class_away": ("middle",)}


@pytest.mark.parametrize("seed", range(3))
def test_a_fair_predictor_noise_and_copied_rows_give_nothing_away(seed):
    random = np.random.default_rng(seed)
    truth = random.integers(0, 2, 200)
    assert not leaks_in(truth ^ (random.random(200) < 0.2), truth)
    assert not leaks_in([f"k{code}x" for code in random.integers(0, 100, 200)], truth)
    assert not leaks_in(random.normal(size=200).round(9), truth, copies=12)
