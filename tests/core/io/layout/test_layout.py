import pytest

from nbgui.core.contract.choices import DataChoices
from nbgui.core.io.open import open_dataset
from nbgui.core.runtime.progress import Progress
from tests.core.io.opening import cleaned, codes, fix, fixed, for_model, names, notice, opened, refusal, rows, saved

HEADER = ["colour", "size", "class"]
ROWS = [["red", "1.5", "A"], ["blue", "2.5", "B"], ["red", "3.5", "A"], ["blue", "4.5", "B"], ["red", "6", "B"]]
BODY = " / ".join(map(",".join, ROWS))
TABLE = "colour,size,class / " + BODY


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (TABLE.replace(",", ";"), None),
        (TABLE.replace(",", "|"), None),
        (TABLE.replace(",", "，"), None),
        (TABLE.replace(",", "   "), None),
        ("sep=; / " + TABLE.replace(",", ";"), None),
        (TABLE.replace(" / ", "\r"), None),
        (TABLE.replace(" / ", "\r\r\n"), None),
        (TABLE.replace(" / ", ", / ") + ",", None),
        ("colour,size,class / " + BODY.replace(" / ", ", / ") + ",", None),
        ("colour,size,class, / " + BODY, None),
        ("," + TABLE.replace(" / ", " / ,"), None),
        (" /  / " + TABLE.replace("B / ", "B / ,, /    / ") + " / ,, / \x1a", None),
        ("Shapes /  / " + TABLE, "title_rows"),
        ("Shapes,, / ,, / " + TABLE, "title_rows"),
        ("Exported,2024-01-05 / By,Ann /  / " + TABLE, "title_rows"),
        ("Exported,2024-01-05, / By,Ann, / " + TABLE, "title_rows"),
        ("# made by a script, version 2 / # more / " + TABLE, "title_rows"),
        ("Looks,,Answer / " + TABLE, "title_rows"),
        ("colour,size,class / ,cm, / " + BODY, "units_row"),
        ("colour,size,class / -,(cm),- / " + BODY, "units_row"),
        (TABLE.replace("B / red,3.5", "B /  / Second site / colour,size,class / red,3.5"), "repeated_header"),
        (TABLE + " / Total,18,", "total_rows"),
        (TABLE + " / 合计,18", "total_rows"),
        (TABLE + " / Total,18, / Average,3.6, /  / Source: our survey", "total_rows"),
        (TABLE.replace("B / red,3.5", "B / Subtotal,4, / red,3.5"), "total_rows"),
        ("```csv / " + TABLE + " / ```", "note_rows"),
        (TABLE + " / (5 rows)", "note_rows"),
    ],
)
def test_layouts_give_the_same_table(text, said):
    dataset = opened(text)
    assert (names(dataset), rows(dataset)) == (HEADER, ROWS)
    assert said in codes(dataset) if said else not codes(dataset)


def test_markdown_table():
    dataset = opened("| a | class | / |---|:--:| / | 1.5 | x | / | 2.5 | y | / | 3.5 | x |")
    assert (names(dataset), cleaned(dataset, "a")) == (["a", "class"], ["1.5", "2.5", "3.5"])


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "x,s,p / b,s,e / x,y,p / b,y,e",
        ",,A / " + BODY,
        "green,,A,,, / " + " / ".join(["red,x,A,p,q,r"] * 4),
        "?,1.5,A / " + BODY,
        "ham,Are you coming home tonight / spam,Claim your free prize now / ham,See you at the station",
    ],
)
def test_no_row_is_lost_to_a_header_that_is_not_there(text):
    dataset = opened(text)
    assert dataset.row_count == text.count(" / ") + 1
    assert names(dataset)[0] == "Column 1"
    assert fixed(dataset, "no_header", "use_as_header").row_count == dataset.row_count - 1


@pytest.mark.parametrize("header", ["0,1,2", "name,2019,2020", ",a,b"])
def test_headings_may_be_numbers_or_blank(header):
    assert opened(f"{header} / 7,3.5,9 / 4,1.5,8 / 5,2.5,3").row_count == 3


def test_repeated_and_blank_headings_get_names():
    dataset = opened("a,a,,a (2) / 1,2,3,4 / 5,6,7,8")
    assert names(dataset) == ["a", "a (3)", "Column 3", "a (2)"]
    assert [column.heading for column in dataset.table.columns.values()] == ["a", "a", "", "a (2)"]


def test_group_names_tell_repeated_headings_apart():
    dataset = opened(",Left,,Right, / day,min,max,min,max / mon,1,2,3,4 / tue,5,6,7,8 / wed,1,3,5,7")
    assert names(dataset) == ["day", "Left min", "Left max", "Right min", "Right max"]


@pytest.mark.parametrize(
    "text",
    [
        "rating,score,class / good,1.5,A / poor,2.5,B / average,3.5,A",
        "rating,score,class / good,1.5, / poor,2.5, / average,3.5,",
        "text,label / very nice,1 / so poor,0 / total,1",
        "text,label / very nice, / so poor, / Note: call me,",
        "x,text / unknown,one two / 2.5,three four / 3.5,five six",
    ],
)
def test_rows_that_only_resemble_totals_notes_or_units_stay(text):
    assert opened(text).row_count == 3


def test_what_was_left_out_can_be_kept():
    assert fixed(opened(TABLE + " / Total,18,"), "total_rows", "keep_all_rows").row_count == 6


@pytest.mark.parametrize(("line", "kept"), [("red,1,5,A", ["red", "1", "5,A"]), ("red,A", ["red", "A", ""])])
def test_uneven_line_is_named_and_can_be_skipped_or_kept(line, kept):
    text = f'Title /  / colour,size,class / "two\nlines",2,B / {line} / {BODY}'
    found = refusal(opened, text, DataChoices(target="class"))
    assert (found.code, found.parameters["lines"]) == ("uneven_rows", (6,))
    skipped = opened(text, fix(found, "skip_uneven_rows"))
    assert rows(skipped)[1:] == ROWS and "uneven_rows_skipped" in codes(skipped)
    assert skipped.choices.target == "class"
    assert rows(opened(text, fix(found, "keep_uneven_rows")))[1] == kept


def test_decimal_commas_in_a_comma_file_are_refused():
    assert refusal(opened, "a,b / 1,5,2,5 / 3,5,4,5 / 5,5,6,5").parameters["line"] == 2


def test_separator_before_a_blank_last_cell_is_raised():
    dataset = opened("text,label / good one,a / hello, world, / bad one,b / fine one,a")
    assert notice(dataset, "odd_line_ends").parameters["lines"] == (3,)


def test_row_names_from_r_shift_nothing():
    dataset = opened('"size","class" / "1",2.5,"A" / "2",3.5,"B" / "3",1.5,"A"')
    assert cleaned(dataset, "size") == ["2.5", "3.5", "1.5"]


def test_unclosed_quote_keeps_every_row():
    dataset = opened('label,text / a,one / b,"never closed / a,two / b,"three, four"')
    assert [row[1] for row in rows(dataset)] == ["one", '"never closed', "two", "three, four"]
    assert notice(dataset, "unclosed_quote").parameters["lines"] == (3,)


def test_unclosed_quote_before_a_separator_is_refused():
    found = refusal(opened, 'label,text / a,one / b,"never, closed / a,two / b,three')
    assert (found.code, found.parameters["line"]) == ("uneven_row_with_quote", 3)


@pytest.mark.parametrize(
    "text",
    [
        'label,text / a,one / b,two / b,"open / a,three / b,size 5" / a,four',
        'text,label / one,a / two,b / "open,b / three,a / size 5",b / four,a',
    ],
)
def test_quote_closed_by_chance_rows_later_is_raised(text):
    dataset = opened(text)
    assert notice(dataset, "rows_inside_cell").parameters["row"] == 3
    assert fixed(dataset, "rows_inside_cell", "ignore_quotes").row_count == 6


def test_cell_of_several_lines_is_not_suspected():
    assert not codes(opened('label,text / a,"Dear Ann,\nthanks, truly" / b,one two / a,three four'))


def test_bare_quotes_in_a_tab_file_are_characters():
    dataset = opened('label\ttext / a\t"Hello there / b\tfine / a\tso long" / b\t"Hi" he said')
    assert [row[1] for row in rows(dataset)] == ['"Hello there', "fine", 'so long"', '"Hi" he said']


def test_quotes_after_a_space():
    assert rows(opened('name, place / Ann, "Bath, UK" / Bo, "Rome"')) == [["Ann", "Bath, UK"], ["Bo", "Rome"]]


def test_long_documents_of_many_lines(tmp_path):
    document = "a line of prose\n" * 10_000
    path = saved(tmp_path, "text,label" + "".join(f'\n"{document}{row}",{"ab"[row % 2]}' for row in range(4)))
    assert rows(opened(path)) == [[f"{document}{row}", "ab"[row % 2]] for row in range(4)]


def test_csv_is_never_split_on_spaces(tmp_path):
    assert names(opened(saved(tmp_path, "a b / 1 2 / 3 4"))) == ["a b"]


def test_overrides_stand():
    dataset = opened("x;y / a,b;c / d,e;f", separator=",", header_row=2)
    assert (names(dataset), rows(dataset)) == (["a", "b;c"], [["d", "e;f"]])
    assert refusal(opened, TABLE, header_row=40).code == "no_such_header_row"
    assert refusal(opened, TABLE, separator="::").code == "unknown_separator"


def test_headings_that_are_also_values():
    assert names(opened("fever,cough,class / fever,,flu / ,cough,cold / fever,cough,flu"))[0] == "fever"


def test_questions_under_short_names():
    dataset = opened("Q1,Q2 / Gender?,Would you buy? / " + " / ".join(["m,yes", "f,no"] * 4))
    assert (names(dataset), dataset.row_count) == (["Q1", "Q2"], 8)


def test_header_with_merged_cells():
    dataset = opened("成绩表,,, / 姓名,成绩,,等级 / ,语文,数学, / 张三,90,80,A / 李四,70,60,B / 王五,88,77,A")
    assert (names(dataset), dataset.row_count) == (["姓名", "语文", "数学", "等级"], 3)


def test_second_header_in_another_order_is_raised():
    dataset = opened(TABLE + " / size,colour,class / 7.5,red,A")
    assert notice(dataset, "header_changes").parameters["row"] == 6


@pytest.mark.parametrize("pairs", [3, 150])
@pytest.mark.parametrize("gap", ["", ",,", ",, / Regions,,"])
def test_a_second_table_below_the_first_is_raised(pairs, gap):
    first = "age,town,label" + " / 30,York,yes / 41,Hull,no" * pairs
    dataset = opened(f"{first} / {gap} / region,manager,goal / North,Ann,5 / South,Bob,7")
    assert names(dataset) == ["age", "town", "label"]
    assert notice(dataset, "second_table").parameters["headings"] == ("region", "manager", "goal")
    fixed = open_dataset(dataset.source, notice(dataset, "second_table").fixes[0].choices, Progress())
    assert (fixed.row_count, fixed.table["town"].reading.spellings) == (2 * pairs, ("Hull", "York"))
    assert notice(fixed, "rows_cut_off").parameters["row"] == 2 * pairs


def test_empty_rows_between_groups_are_no_second_table():
    dataset = opened("age,town,label" + " / 30,York,yes / 41,Hull,no" * 5 + " / ,, / 52,Bath,maybe")
    assert "second_table" not in [found.code for found in dataset.notices]


def test_lines_saved_whole_in_one_column(tmp_path):
    path = saved(tmp_path, '"' + TABLE.replace(" / ", '" / "') + '"')
    dataset = opened(path)
    assert (names(dataset), rows(dataset)) == (HEADER, ROWS)
    assert rows(for_model(dataset, path)) == ROWS
    assert len(names(fixed(dataset, "lines_unpacked", "keep_one_column"))) == 1
