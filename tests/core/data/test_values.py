import numpy as np
import pytest

from nbgui.core.contract.choices import ColumnChoice, Kind
from tests.core.io.opening import cleaned, codes, column_of, fixed, notice, opened

MEASURES = [f"{row * 1.37:.2f}" for row in range(1, 60)]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,5", "2,25", "3"], [1.5, 2.25, 3]),
        (["1,234.5", "12", "1,234,567"], [1234.5, 12, 1234567]),
        (["1.234,5", "2.500", "7"], [1234.5, 2500, 7]),
        (["1 234,5", "1\xa0000", "2\u202f500"], [1234.5, 1000, 2500]),
        (["1'234.5", "12,34,567", "+3"], [1234.5, 1234567, 3]),
        (["$1,200.50", "-$3", "($4.50)", "$-2", "7"], [1200.5, -3, -4.5, -2, 7]),
        (["12,5 €", "3 €", "4,25€"], [12.5, 3, 4.25]),
        (["￥12.5", "¥3", "4.5"], [12.5, 3, 4.5]),
        (["45%", "7.5 %", "０．５％"], [45, 7.5, 0.5]),
        (["45%", "50%", "0.25"], [45, 50, 25]),
        (["3.5 kg", "4kg", "5.5 kg"], [3.5, 4, 5.5]),
        (["１２．５", "−3", "5.5-", " 4 ", "1e-3", "1,5E+2", ".5"], [12.5, -3, -5.5, 4, 0.001, 150, 0.5]),
        (["1.5", "2,5", "3.5"], [1.5, 2.5, 3.5]),
        (["1.5万", "8000", "2亿", "2.5k"], [15000, 8000, 2e8, 2500]),
    ],
)
def test_numbers_as_people_write_them(cells, numbers):
    column = column_of(cells).table["x"]
    assert (column.reading.kind, column.numbers.tolist()) == (Kind.NUMBER, numbers)


def test_thousands_or_decimals_is_asked():
    dataset = column_of(["1,234", "2,500", "12,750"])
    assert cleaned(dataset) == ["1234", "2500", "12750"]
    settled = fixed(dataset, "point_guessed", "use_comma")
    assert cleaned(settled) == ["1.234", "2.5", "12.75"]
    assert not any(notice.warning for notice in settled.notices)


def test_other_columns_settle_the_decimal_mark():
    assert cleaned(opened("x;y / 1,234;0,5 / 2,500;1,25"), "x") == ["1.234", "2.5"]
    assert cleaned(opened("x;y / 1.234;0,5 / 2.500;1,25"), "x") == ["1234", "2500"]
    assert cleaned(opened("x;y / 1,234;0.5 / 2,500;1.25"), "x") == ["1234", "2500"]


@pytest.mark.parametrize("marker", ["?", "n/a", "NA", "-", "#DIV/0!", "inf", "-Infinity", "NaN", "1e999"])
def test_markers_among_numbers_are_blanks(marker):
    dataset = column_of([*MEASURES, marker])
    assert (dataset.table["x"].reading.kind, dataset.table["x"].missing) == (Kind.NUMBER, 1)
    assert {"markers_blanked", "not_numbers"} & set(codes(dataset))


@pytest.mark.parametrize("word", ["about 5", "14.6 9", "5 kg", "<5"])
def test_stray_word_is_blank_and_named(word):
    dataset = column_of([*MEASURES, word])
    assert dataset.table["x"].unreadable.nonzero()[0].tolist() == [59]
    assert notice(dataset, "not_numbers").parameters == {"column": "x", "count": 1, "values": (word,), "row": 60}


@pytest.mark.parametrize("answer", ["5more", "3+", "<5", "None"])
def test_recurring_answer_among_few_values_is_a_category(answer):
    dataset = column_of(["1", "2", answer] * 5)
    assert (dataset.table["x"].reading.kind, cleaned(dataset)[2]) == (Kind.CATEGORY, answer)


def test_recurring_bound_among_many_values_is_asked():
    dataset = column_of(["<5", "<5", "<5", *MEASURES])
    assert cleaned(dataset)[0] == "5"
    assert cleaned(fixed(dataset, "bounds_as_numbers", "blank_bounds"))[0] == ""
    assert cleaned(fixed(dataset, "bounds_as_numbers", "read_as_category"))[0] == "<5"


def test_missing_markers_are_a_setting():
    dataset = column_of(["NA", "None", "EU", "?"] * 2)
    assert cleaned(dataset)[:4] == ["NA", "None", "EU", ""]
    assert cleaned(fixed(dataset, "markers_blanked", "keep_markers_as_values"))[3] == "?"
    assert cleaned(column_of(["-999", "-999.0", *MEASURES], missing_markers=("-999",)))[:3] == ["", "", "1.37"]


@pytest.mark.parametrize(
    "cells", [["007", "7", "010"], ["12345678901234567890", "12345678901234567891"], ["1.1", "1.10", "a"]]
)
def test_codes_keep_their_digits(cells):
    assert cleaned(column_of(cells * 4))[: len(cells)] == cells


def test_one_category_whatever_the_spaces_forms_or_zeros():
    assert set(cleaned(column_of(["Café A", " Cafe\u0301  A ", "Café\xa0Ａ", "Café A\u200b"]))) == {"Café A"}
    assert column_of(["12", "12.0", "2", "2.00", "-1", "12"] * 9).table["x"].categories.labels.to_pylist() == [
        "-1",
        "2",
        "12",
    ]
    assert cleaned(column_of(["好（A）", "好（A）", "好(A)"])) == ["好（A）"] * 3


def test_labels_are_in_natural_order():
    labels = column_of(["b10", "b2", "A", "10", "9"] * 3).table["x"].categories.labels
    assert labels.to_pylist() == ["9", "10", "A", "b2", "b10"]


def test_stray_spellings_join_and_can_be_parted():
    dataset = column_of(["Yes"] * 8 + ["No"] * 8 + ["yes", "YES", "No."])
    assert cleaned(dataset)[-3:] == ["Yes", "Yes", "No"]
    assert cleaned(fixed(dataset, "spellings_joined", "keep_spellings_apart"))[-3:] == ["yes", "YES", "No."]


def test_codes_that_differ_by_case_stay_apart_and_can_be_joined():
    dataset = column_of(["AA", "Aa"] * 10 + ["aa"])
    assert dataset.table["x"].distinct == 3
    assert fixed(dataset, "spellings_apart", "join_spellings").table["x"].distinct == 1


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-25", "2024/3/25", "2024.03.25", "2024年3月25日", "25/03/2024", "3/25/24", "25.03.2024", "25.03.24"),
        *("25 Mar 2024", "25-Mar-24", "March 25th, 2024", "Mon, 25 Mar 2024 10:00:00 GMT"),
        *("2024-03-25T23:30:00.5+05:30", "3/25/2024 1:05 PM", "2024/3/25 下午 3:10"),
    ],
)
def test_dates(cell):
    dataset = column_of([cell, cell, "n/a"])
    assert (dataset.table["x"].reading.kind, cleaned(dataset)) == (Kind.DATE, ["2024-03-25", "2024-03-25", ""])


@pytest.mark.parametrize("cell", ["20240325", "45376"])
def test_numbers_are_dates_only_under_such_a_heading(cell):
    assert cleaned(column_of([cell] * 2, "order date"), "order date") == ["2024-03-25"] * 2
    assert cleaned(column_of([cell] * 2)) == [cell] * 2


def test_order_of_day_and_month():
    dataset = column_of(["01/02/2024", "03/04/2024"])
    assert cleaned(dataset)[0] == "2024-01-02"
    assert cleaned(fixed(dataset, "month_first_guessed", "day_first"))[0] == "2024-02-01"
    proven = column_of(["01/02/2024", "13/04/2024", "14/04/2024", "31/02/2024"])
    assert cleaned(proven) == ["2024-02-01", "2024-04-13", "2024-04-14", ""]
    assert codes(proven) == ["not_dates"]


@pytest.mark.parametrize("kind", Kind)
def test_every_form_works_for_every_kind(kind):
    column = column_of(["1.5", "", "red", "2024-01-31", " "], columns={"x": ColumnChoice(kind)}).table["x"]
    assert np.array_equal(column.numbers, [1.5, *[np.nan] * 4], equal_nan=True)
    assert column.texts.to_pylist() == ["1.5", "", "red", "2024-01-31", ""]
    assert np.isnat(column.dates).tolist() == [True, True, True, False, True]
    assert column.categories.codes[1] == -1
    assert column.missing + column.distinct == 5
