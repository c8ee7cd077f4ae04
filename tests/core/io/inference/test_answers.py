import numpy as np
import pytest

from nbgui.core.contract.choices import Kind
from nbgui.core.io.open_for_model import table_of_cells
from tests.core.io.opening import cleaned, codes, column_of, fixed, for_model


@pytest.mark.parametrize("mark", ["x", "√", "✓", "Y", "1", "Fever"])
def test_ticks_and_blanks_are_yes_and_no(mark):
    dataset = column_of([mark, "", "", "?"] * 5)
    assert cleaned(dataset)[:4] == ["yes", "no", "no", ""]
    assert "constant_columns" not in codes(dataset)
    assert cleaned(fixed(dataset, "ticks_as_answers", "blank_is_unknown"))[:2] == [mark, ""]


@pytest.mark.parametrize("cells", [["√", "×", ""], ["no", ""], ["UK"] * 9 + [""], ["7", ""]])
def test_other_columns_keep_their_blanks_unknown(cells):
    assert cleaned(column_of(cells * 4))[: len(cells)] == cells


def test_ticks_in_a_file_to_classify_and_in_a_typed_case():
    training = column_of(["√", ""] * 5, "投诉")
    new = for_model(training, "投诉,n / ✓,1 / ,2 / ×,3 / 是,4 / 也许,5")
    assert cleaned(new, "投诉") == ["是", "否", "否", "是", "也许"]
    assert cleaned(for_model(training, "投诉,n / ,1 / ,2"), "投诉") == ["否", "否"]
    assert table_of_cells(training.schema, {"投诉": ["", "否", "是"]})["投诉"].categories.codes.tolist() == [-1, 0, 1]


@pytest.mark.parametrize("separator", [";", ", ", "；", "|", "┋", "、"])
def test_ticked_options_are_read_one_by_one(separator):
    lists = [["Bus"], ["Bus", "Car"], ["Car", "On foot"], ["Car"], [], ["Bus", "Car", "On foot"]]
    dataset = column_of([separator.join(one) for one in lists * 3])
    bag = dataset.table["x"].options
    assert bag.labels.to_pylist() == ["Bus", "Car", "On foot"]
    assert bag.matrix.toarray()[:3].tolist() == [[1, 0, 0], [1, 1, 0], [0, 1, 1]]
    assert bag.filled[:6].tolist() == [True, True, True, True, False, True]
    assert not fixed(dataset, "options_split", "keep_cells_whole").table["x"].reading.option_separator


@pytest.mark.parametrize(
    "cells",
    [
        ["Leeds, UK", "York, UK", "Leeds, US", "York, US"],
        ["物流很快，质量很好", "质量很好，值得推荐", "物流很快，值得推荐"],
        ["1,5", "2,5", "5,1", "1", "2"],
    ],
)
def test_other_cells_with_commas_are_not_options(cells):
    assert not column_of(cells * 5).table["x"].reading.option_separator


@pytest.mark.parametrize(
    ("name", "cells", "numbers"),
    [
        ("x", ["07:30", "16:45", "0:06", "23:00:36"], [7.5, 16.75, 0.1, 23.01]),
        ("x", ["7:30 PM", "12:15 am", "12:00 p.m.", "9 AM"], [19.5, 0.25, 12, 9]),
        ("x", ["下午3:30", "上午9点15分", "8点", "中午12:30"], [15.5, 9.25, 8, 12.5]),
        ("x", ["1 day, 2:30:00", "26:45:00", "2 days 00:00:00", "-1:30:00"], [26.5, 26.75, 48, -1.5]),
        ("x", ["1h 30m", "45 min", "2小时15分钟", "PT1H6M"], [1.5, 0.75, 2.25, 1.1]),
        ("x", ["3:30", "59:15", "1:02:30", "0:45"], [3.5, 59.25, 62.5, 0.75]),
        ("duration", ["3:30", "4:15", "2:06", "0:45"], [3.5, 4.25, 2.1, 0.75]),
    ],
)
def test_times_and_durations_are_numbers(name, cells, numbers):
    training = column_of(cells, name)
    assert training.table[name].reading.kind is Kind.NUMBER
    np.testing.assert_allclose(training.table[name].numbers, numbers)
    new = for_model(training, f"{name}\tn / {cells[1]}\t1 / 2.5\t2")
    np.testing.assert_allclose(new.table[name].numbers, [numbers[1], 2.5])


def test_a_few_time_slots_are_a_category_and_metres_are_no_minutes():
    assert column_of(["09:00", "14:00"] * 9).table["x"].reading.kind is Kind.CATEGORY
    assert column_of(["45 m", "12 m", "7.5 m"]).table["x"].numbers.tolist() == [45, 12, 7.5]


def test_repeated_short_comments_are_text():
    comments = ["好", "我很高兴，东西好", "今天高兴", "差", "真的不高兴"]
    assert column_of(comments * 3, "评论").table["评论"].reading.kind is Kind.TEXT
    assert column_of(["good", "bad", "fair"] * 5, "review").table["review"].reading.kind is Kind.CATEGORY
