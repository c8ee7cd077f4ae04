import datetime

import pytest
import xlsxwriter

from nbgui.core.contract.choices import SPREADSHEET_ERRORS
from tests.core.io.opening import book_of, codes, notice, opened, refusal, rows

DATA = [["width", "height", "depth", "class"], *([n + 0.5, n * 7 % 11 + 0.5, n % 5, "ab"[n % 2]] for n in range(20))]


def opened_book(book, folder):
    book.save(folder / "book.xlsx")
    return opened(folder / "book.xlsx")


@pytest.mark.parametrize(
    ("name", "first", "repeats"),
    [
        ("Sheet1", [["Name", "Meaning"], *([name, "what it is"] for name in DATA[0]), *[["More", "notes"]] * 30], 1),
        ("ReadMe", [["Topic", "Text"], *([f"topic {n}", "some words"] for n in range(40))], 1),
        ("Totals", DATA[:18], 10),
    ],
)
def test_data_is_chosen_over_a_description_or_summary(tmp_path, name, first, repeats):
    book = book_of(**{name: first, "second": [DATA[0], *DATA[1:] * repeats]})
    assert opened_book(book, tmp_path).layout.sheet == "second"


def test_first_of_two_tables_is_chosen(tmp_path):
    assert opened_book(book_of(one=DATA, two=DATA + DATA[1:]), tmp_path).layout.sheet == "one"


def test_hidden_rows_and_columns_are_read_and_named(tmp_path):
    book = book_of(data=[[None, *row] for row in DATA])
    book["data"].column_dimensions["C"].hidden = True
    for row in (4, 9):
        book["data"].row_dimensions[row].hidden = True
    dataset = opened_book(book, tmp_path)
    assert notice(dataset, "hidden_rows").parameters == {"count": 2, "row": 4} and dataset.row_count == 20
    assert notice(dataset, "hidden_columns").parameters == {"columns": ("height",)}


def test_formulas_that_were_never_calculated_are_named(tmp_path):
    dataset = opened_book(book_of(data=[["a", "twice"], [1, "=A2*2"], [2, "=A3*2"]]), tmp_path)
    assert notice(dataset, "formulas_not_calculated").parameters == {"columns": ("twice",)}
    for results in ((0, 0), (0, 4)):
        with xlsxwriter.Workbook(tmp_path / "other.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["a", 0, 2])
            sheet.write(0, 1, "twice")
            for row, result in enumerate(results, 1):
                sheet.write_formula(row, 1, f"=A{row + 1}*2", None, result)
        assert ("formulas_not_calculated" in codes(opened(tmp_path / "other.xlsx"))) != any(results)


def test_codes_percentages_and_times_keep_their_form(tmp_path):
    row = [501, 0.07, 0.125, datetime.time(7, 5), datetime.timedelta(hours=26, seconds=4.5)]
    book = book_of(data=[[], [None, "zip", "rate", "share", "at", "took"], [None, *row]])
    for cell, code in (("B3", "00000"), ("C3", "0%"), ("D3", "0.0%")):
        book["data"][cell].number_format = code
    assert rows(opened_book(book, tmp_path)) == [["00501", "7%", "12.5%", "07:05:00", "26:00:04.5"]]


def test_every_spreadsheet_error_is_blank(tmp_path):
    book = book_of(data=[["colour", "n"], *([cell, 1] for cell in (*SPREADSHEET_ERRORS, "red", "blue") * 2)])
    assert opened_book(book, tmp_path).table["colour"].missing == 2 * len(SPREADSHEET_ERRORS)


def test_password_is_named_whatever_the_ending(tmp_path):
    (tmp_path / "book.xls").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"))
    assert refusal(opened, tmp_path / "book.xls").code == "workbook_has_password"
