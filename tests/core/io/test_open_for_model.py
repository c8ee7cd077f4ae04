import pytest

from nbgui.core.contract.choices import Kind
from nbgui.core.io.open_for_model import table_of_cells
from tests.core.io.opening import cleaned, codes, fix, for_model, names, notice, opened, refusal, rows, saved

SHAPES = "colour,mass,rooms,class / red,3750.5,1,A / blue,4200,2,B / red,3900,1,A / blue,5100,2,B"
MESSAGES = "text,label / see you at home,ham / claim your free prize,spam"


def test_columns_match_by_name_and_keep_their_cells():
    dataset = for_model(opened(SHAPES), "ref,MASS ,Colour / 007, 12.0,RED / 008,heavy,green")
    assert names(dataset) == ["ref", "mass", "colour"]
    assert [column.heading for column in dataset.table.columns.values()] == ["ref", "MASS ", "Colour"]
    assert rows(dataset) == [["007", " 12.0", "RED"], ["008", "heavy", "green"]]
    assert (cleaned(dataset, "mass"), cleaned(dataset, "colour")) == (["12", ""], ["red", "green"])
    assert dataset.table["mass"].unreadable.tolist() == [False, True]
    assert notice(dataset, "columns_missing").parameters["columns"] == ("rooms",)


def test_kinds_are_never_guessed_again():
    dataset = for_model(opened(SHAPES), 'mass,rooms / 1,2.0 / 1,"1,0"')
    assert dataset.table["mass"].reading.kind is Kind.NUMBER
    assert cleaned(dataset, "rooms") == ["2", "1"]


def test_codes_that_a_spreadsheet_stripped_still_match():
    model = opened("zip,class / 01234,A / 08123,B / 01234,A")
    assert cleaned(for_model(model, "zip / 1234 / 8123"), "zip") == ["01234", "08123"]


@pytest.mark.parametrize(
    ("cells", "numbers"), [("3.750,5 / 12,5", [3750.5, 12.5]), ("3.750 / 4.200", [3750, 4200]), ("3,750", [3750])]
)
def test_numbers_in_another_convention(cells, numbers):
    text = " / ".join(f"{cell};red" for cell in cells.split(" / "))
    assert for_model(opened(SHAPES), "mass;colour / " + text).table["mass"].numbers.tolist() == numbers


def test_german_model_reads_a_clean_file():
    model = opened("x;class / 1,5;A / 2,25;B")
    assert cleaned(for_model(model, "x / 1.125 / 2.375")) == ["1.125", "2.375"]
    assert cleaned(for_model(model, "x / 1,5 / 2,5")) == ["1.5", "2.5"]


def test_percent_signs_and_fractions_meet():
    assert cleaned(for_model(opened("x,class / 0.25,A / 0.5,B"), "x / 50%")) == ["0.5"]
    assert cleaned(for_model(opened("x,class / 25.5,A / 50,B"), "x / 50%")) == ["50"]
    assert cleaned(for_model(opened("x,class / 25.5%,A / 50%,B"), "x / 0.5")) == ["50"]


def test_another_unit_is_not_read_as_the_models():
    assert "not_numbers" in codes(for_model(opened("x,class / 2.5 kg,A / 3.5 kg,B"), "x / 300 g"))


def test_date_order_is_the_files_or_else_the_models():
    model = opened("x,class / 25/03/2024,A / 01/02/2024,B")
    assert cleaned(for_model(model, "x / 03/25/2024 / 01/02/2024")) == ["2024-03-25", "2024-01-02"]
    assert cleaned(for_model(model, "x / 01/02/2024")) == ["2024-02-01"]


@pytest.mark.parametrize(
    "text", ["red,4000,1 / blue,5000,2", "red,4000,1,A / blue,5000,2,B", "red,,1", "red,4000,", ",4000,1"]
)
def test_without_a_header_columns_match_by_position(text):
    dataset = for_model(opened(SHAPES), text)
    assert names(dataset)[:3] == ["colour", "mass", "rooms"]
    assert dataset.row_count == text.count(" / ") + 1


@pytest.mark.parametrize("text", ["p,q,r / red,4000,1", "red,4000 / blue,5000", "p / 1"])
def test_no_matching_column_is_refused(text):
    assert refusal(for_model, opened(SHAPES), text).parameters["needed"] == ("colour", "mass", "rooms")


def test_testing_needs_the_class():
    assert refusal(for_model, opened(SHAPES), "colour / red", labelled=True).parameters["column"] == "class"


@pytest.mark.parametrize("training", [MESSAGES, "id,text,label / 1,see you at home,ham / 2,claim your free prize,spam"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Hello, Ann", "Bye, Bob"],
        ["hi"],
        ['"Well", he said', "a; b; c", "text", "call me, text"],
        ["Total", "# one", "12"],
    ],
)
def test_each_line_is_a_document(tmp_path, training, lines):
    for data in (
        "\n\n".join(lines[:1]) + "\n" + "\n".join(lines[1:]),
        saved(tmp_path, "\r\n".join(["Text", *lines]), "new.txt"),
    ):
        assert rows(for_model(opened(training), data)) == [[line] for line in lines]


def test_tables_for_a_text_model(tmp_path):
    model = opened(MESSAGES)
    one_column = saved(tmp_path, 'text / "a, b" /  / c, d / ')
    assert rows(for_model(model, one_column)) == [["a, b"], [""], ["c, d"]]
    assert rows(for_model(model, "one /  / two")) == [["one"], ["two"]]
    assert cleaned(for_model(model, "hi, there\tham / win\tspam", labelled=True), "text") == ["hi, there", "win"]
    other = saved(tmp_path, "id,content / 1,hello there / 2,good bye")
    assert refusal(for_model, model, other).code == "no_column_matches"


def test_typed_cases():
    cells = {"colour": ["Red ", ""], "mass": ["1,5", "4 lb"], "rooms": ["2.0", "7"]}
    table = table_of_cells(opened(SHAPES).schema, cells)
    assert [column.cleaned.to_pylist() for column in table.columns.values()] == [["red", ""], ["1.5", ""], ["2", "7"]]
    assert table_of_cells(opened(SHAPES).schema, {"mass": ["3.750"]})["mass"].numbers.tolist() == [3.75]
    assert table_of_cells(opened(SHAPES).schema, {"mass": ["4 lb"]})["mass"].unreadable.all()


def test_first_line_that_could_be_a_heading_is_raised():
    dataset = for_model(opened(MESSAGES), "review / hello there")
    assert dataset.row_count == 2
    header_row = fix(notice(dataset, "first_line_classified"), "use_as_header").reading.header_row
    assert cleaned(for_model(opened(MESSAGES), "review / hello there", header_row=header_row), "text") == [
        "hello there"
    ]


def test_header_over_rows_without_their_class_is_not_a_document():
    assert refusal(for_model, opened(MESSAGES), "text,label / hello there / good bye").code == "uneven_rows"


def test_doubtful_dates_and_numbers_can_be_read_the_other_way():
    model, text = opened("day;x;class / 25/03/2024;1500.5;A / 01/02/2024;2500;B"), "day;x / 01/02/2024;1,250"
    dataset = for_model(model, text)
    assert (cleaned(dataset, "day"), cleaned(dataset)) == (["2024-02-01"], ["1250"])
    assert fix(notice(dataset, "day_first_guessed"), "month_first").reading.day_first is False
    assert fix(notice(dataset, "point_guessed"), "use_comma").reading.decimal_mark == ","
    settled = for_model(model, text, day_first=False, decimal_mark=",")
    assert (cleaned(settled, "day"), cleaned(settled), codes(settled)) == (["2024-01-02"], ["1.25"], [])
