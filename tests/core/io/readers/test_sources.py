import datetime
import random

import pytest

from nbgui.core.contract.choices import DataChoices, Kind
from nbgui.core.data import limits
from tests.core.io.opening import (
    book_of,
    cleaned,
    codes,
    fix,
    fixed,
    for_model,
    names,
    notice,
    opened,
    refusal,
    rows,
    saved,
    with_class_file,
)

CHINESE = "内容,评价 / 物流很快，质量很好,好评 / 质量很差，准备退货,差评"
TABLE = [
    ["size", "day", "ok", "class"],
    *([row + 0.5, datetime.date(2024, 1, row), row % 2 == 0, "ab"[row % 2]] for row in range(1, 21)),
]


def workbook(path, **sheets):
    book = book_of(**sheets)
    book.save(path)
    return book


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((CHINESE, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk")),
        ("內容,評價 / 物流很快，品質很好,好評 / 品質很差，準備退貨,差評", "big5"),
        ("город,оценка / Москва,хорошо / Казань,плохо", "cp1251"),
        ("天気,外出 / 晴れ,する / くもり,しない", "cp932"),
        ("날씨,외출 / 맑음,한다 / 흐림,하지 않는다", "cp949"),
        ("內容,評價 / 物流很快，品質很好嘅,好評 / 品質很差，準備退貨,差評", "big5hkscs"),
        ("shop,n / café,1 / José’s crêpes,2", "cp1252"),
        ("name,age,city,bought / François,31,London,yes / O’Neil,45,Leeds,no", "cp1252"),
        *(
            (f"age,workclass,education,marital status,occupation,relationship,income / 1,2,3,4,5,{cells}", encoding)
            for cells, encoding in (("男,是", "gbk"), ("有,無", "big5"), ("да,нет", "cp1251"), ("남,여", "cp949"))
        ),
        ("ville,état / Besançon,très bon / Orléans,médiocre", "cp1252"),
        ("a,b / x,1 / y,2", "utf-16-le"),
    ],
)
def test_encodings(tmp_path, text, encoding):
    dataset = opened(saved(tmp_path, text, "数据 (1).csv", encoding))
    assert [names(dataset), *rows(dataset)] == [line.split(",") for line in text.split(" / ")]
    assert ("encoding_guessed" in codes(dataset)) != encoding.startswith("utf")


def test_chinese_that_starts_late(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 2**14)
    text = "x,label\n" + "1.5,ok\n" * 20_000 + "2.5,异常\n3.5,正常\n"
    assert rows(opened(saved(tmp_path, text, encoding="gbk")))[-2:] == [["2.5", "异常"], ["3.5", "正常"]]


def test_one_damaged_byte_does_not_garble_the_rest(tmp_path):
    path = saved(tmp_path, "内容,评价 / " + "".join(f"第{row}件货物流很快,好评 / " for row in range(100)))
    path.write_bytes(path.read_bytes() + b"\xff," + "好评".encode())
    found = refusal(opened, path)
    assert (found.code, found.parameters["line"]) == ("bad_bytes", 102)
    assert rows(opened(path, fix(found, "replace_bad_bytes")))[-1] == ["�", "好评"]


def test_chosen_encoding(tmp_path):
    path = saved(tmp_path, "город,x / Москва,1", encoding="cp1251")
    assert rows(opened(path, encoding="windows-1251")) == [["Москва", "1"]]
    assert refusal(opened, path, encoding="utf-8").code == "bad_bytes"
    assert rows(opened(saved(tmp_path, "a,b / 嘅,1", "hk.csv", "big5hkscs"), encoding="big5hkscs")) == [["嘅", "1"]]
    assert refusal(opened, path, encoding="klingon").code == "unknown_encoding"


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "empty_file"),
        (b"\xef\xbb\xbf \r\n\r\n", "empty_file"),
        (b"colour,class\n", "no_rows"),
        (b"%PDF-1.7\n1 0 obj", "not_text"),
        (random.Random(0).randbytes(5000), "not_text"),
        (b"<?xml version='1.0'?><feed>", "other_format"),
        (b"PK\x03\x04 and no more", "workbook_damaged"),
    ],
    ids=range(7),
)
def test_files_without_a_table(tmp_path, content, code):
    (tmp_path / "data.csv").write_bytes(content)
    assert refusal(opened, tmp_path / "data.csv").code == code


def test_vanished_and_locked_files(tmp_path, monkeypatch):
    assert refusal(opened, tmp_path / "gone.csv").code == "source_missing"
    path = saved(tmp_path, "a,b / 1,2")

    def locked(*_):
        raise PermissionError

    monkeypatch.setattr(type(path), "open", locked)
    assert refusal(opened, path).code == "source_locked"


def test_limits(tmp_path, monkeypatch):
    for name, value in (("MAX_COLUMNS", 3), ("MAX_CELL_BYTES", 1000), ("MAX_CLASSES", 2), ("MAX_UNPACKED_BYTES", 100)):
        monkeypatch.setattr(limits, name, value)
    assert refusal(opened, "a,b,c,d / 1,2,3,4").code == "too_many_columns"
    assert refusal(opened, "a,b / 1," + "x" * 2000).code == "cell_too_long"
    assert refusal(opened, "a,b / 1,x / 2,y / 3,z", DataChoices(target="b")).code == "class_limit"
    workbook(tmp_path / "book.xlsx", data=TABLE)
    assert refusal(opened, tmp_path / "book.xlsx").code == "workbook_too_large"


def test_workbook_cells_and_choice_of_sheet(tmp_path):
    path = tmp_path / "book.xlsx"
    workbook(path, notes=[["Read me"], ["Made in May"]], data=[[], *([None, *row] for row in TABLE)])
    dataset = opened(path)
    assert (dataset.sheets, dataset.layout.sheet, dataset.layout.header_row) == (("notes", "data"), "data", 2)
    assert rows(dataset)[0] == ["1.5", "2024-01-01", "FALSE", "b"]
    assert fixed(dataset, "sheet_guessed", "use_sheet").layout.sheet == "notes"
    assert refusal(opened, path, sheet="other").code == "no_such_sheet"
    assert rows(opened(path, sheet="DATA", header_row=2)) == rows(dataset)


def test_merged_cells_errors_and_a_legend(tmp_path):
    path = tmp_path / "book.xlsx"
    content = [["size", "class", None, "Key"], [0.1 + 0.2, "a", None, "a is small"], ["#DIV/0!", None], *[[4, "b"]] * 3]
    book = workbook(path, data=content)
    book["data"].merge_cells("B2:B3")
    book.save(path)
    dataset = opened(path)
    assert rows(dataset)[:3] == [["0.3", "a"], ["#DIV/0!", "a"], ["4", "b"]]
    assert {"cells_beside_table", "markers_blanked"} <= set(codes(dataset))


def test_cell_in_the_far_corner_is_refused(tmp_path):
    book = workbook(tmp_path / "book.xlsx", data=TABLE)
    book["data"]["XFD1000000"] = "stray"
    book.save(tmp_path / "book.xlsx")
    assert refusal(opened, tmp_path / "book.xlsx").code == "sheet_too_large"


def test_xls_and_ods(tmp_path):
    import xlwt
    from odf import opendocument, table, text

    content = [["大小", "class"], ["1.5", "好"], ["2.5", "坏"]]
    old, open_book, open_sheet = xlwt.Workbook(), opendocument.OpenDocumentSpreadsheet(), table.Table(name="data")
    old_sheet = old.add_sheet("data")
    for number, cells in enumerate(content):
        open_sheet.addElement(row := table.TableRow())
        for place, value in enumerate(cells):
            old_sheet.write(number, place, value)
            row.addElement(cell := table.TableCell(valuetype="string"))
            cell.addElement(text.P(text=value))
    open_book.spreadsheet.addElement(open_sheet)
    old.save(tmp_path / "book.xls")
    open_book.save(str(tmp_path / "book.ods"))
    for name in ("book.xls", "book.ods"):
        assert rows(opened(tmp_path / name)) == content[1:]


def test_folder_of_classes(tmp_path):
    for name, text, encoding in (
        ("好评/1.txt", "物流很快，质量很好", "gbk"),
        ("好评/2.txt", "good\nvalue", "utf-8-sig"),
        ("差评/1.txt", "准备退货", "utf-16"),
        ("差评/photo.png", "x", "ascii"),
        ("差评/.DS_Store", "x", "ascii"),
        ("README.txt", "about", "ascii"),
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        saved(tmp_path, text, name, encoding)
    dataset = opened(tmp_path)
    assert [row[1:] for row in rows(dataset)] == [
        ["物流很快，质量很好", "好评"],
        ["good\nvalue", "好评"],
        ["准备退货", "差评"],
    ]
    assert [column.kind for column in dataset.schema.columns] == [Kind.ID, Kind.TEXT, Kind.CATEGORY]
    assert dataset.schema.target == "class"
    assert notice(dataset, "files_skipped").parameters["files"] == ("差评/photo.png", "README.txt")
    model = opened("review,mood / one two three,a / four five six,b")
    assert cleaned(for_model(model, tmp_path, labelled=True), "mood") == ["好评", "好评", "差评"]
    assert for_model(model, tmp_path / "好评").row_count == 2


@pytest.mark.parametrize(
    "labels", ["not spam / spam / spam", "kind / not spam / spam / spam", "id,label / 1,not spam / 2,spam / 3,spam"]
)
def test_class_from_a_second_file(tmp_path, labels):
    documents = saved(tmp_path, "Hi / Well, yes, we could / Buy now, pay later", "documents.txt")
    dataset = opened(documents, sources=with_class_file(saved(tmp_path, labels, "labels.txt")))
    assert rows(dataset) == [["Hi", "not spam"], ["Well, yes, we could", "spam"], ["Buy now, pay later", "spam"]]
    assert dataset.schema.target == names(dataset)[-1]


@pytest.mark.parametrize("labels", ["a / b / a / b", "label / a / b"])
def test_class_file_of_another_length(tmp_path, labels):
    found = refusal(opened, "x,y / 1,2 / 3,4 / 5,6", sources=with_class_file(saved(tmp_path, labels)))
    assert found.code == "class_file_length"
