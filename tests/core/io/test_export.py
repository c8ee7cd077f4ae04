import csv

import openpyxl
import pyarrow as pa
import pytest

from nbgui.core.io import export as exporting
from nbgui.core.io.export import Sheet, export, export_workbook
from nbgui.core.runtime.progress import Cancelled, Progress
from tests.building import refused

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "＝1", "-inf", "-A1", "+5", "-"]
HARMLESS = ["-5", "-1.5e3", "-1,234.50", "-5%", "007", "a,b", 'say "hi"', "two\nlines", "，好", ""]


def sheet(columns, name="rows", numeric=(), progress=None):
    return Sheet(name, [(pa.table(columns), progress or Progress())], frozenset(numeric))


def csv_rows(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def worksheets(path):
    return {worksheet.title: list(worksheet.values) for worksheet in openpyxl.load_workbook(path)}


@pytest.mark.parametrize("encoded", [False, True])
@pytest.mark.parametrize("cells", [FORMULAS + HARMLESS, ["-5", "-inf"], ["-5", "3"], ["", ""]])
def test_in_csv_only_formulas_get_an_apostrophe(cells, encoded, tmp_path):
    column = pa.array(cells * 2).dictionary_encode() if encoded else pa.array(cells * 2)
    export(path := tmp_path / "out.csv", sheet({"=head": column, "p": [1 / 3] * len(column)}))
    expected = [["'" * (cell in FORMULAS) + cell, str(1 / 3)] for cell in cells * 2]
    assert csv_rows(path) == [["'=head", "p"], *expected]


def test_batches_have_one_heading_line_and_keep_their_order(tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "_CELLS_AT_A_TIME", 3)
    tables = [pa.table({"n": pa.array(rows, pa.int64())}) for rows in ([], range(10), range(10, 25))]
    export(path := tmp_path / "out.CSV", Sheet("rows", [(table, Progress()) for table in tables]))
    assert csv_rows(path) == [["n"], *([str(number)] for number in range(25))]


def test_in_a_workbook_text_stays_text(tmp_path):
    cells = ["=1+1", "{=A1}", "007", "-5", "http://example.org", "<r>x</r>", "好", " padded "]
    export(path := tmp_path / "out.xlsx", sheet({"=head": cells}))
    written = [cell for (cell,) in openpyxl.load_workbook(path).active]
    assert [cell.value for cell in written] == ["=head", *cells]
    assert {(cell.data_type, cell.hyperlink) for cell in written} == {("s", None)}


def test_numbers_become_numbers_only_if_nothing_is_lost(tmp_path):
    cells = ["1.5", "-20", "007", "1234567890123456789", "1,5", "123456789012.3456789"]
    export(path := tmp_path / "out.xlsx", sheet({"n": cells}, numeric=["n"]))
    assert [cell for (cell,) in worksheets(path)["rows"][1:]] == [1.5, -20, *cells[2:]]


def test_rows_past_excels_limit_go_on_in_another_worksheet(tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "EXCEL_ROWS", 3)
    export(path := tmp_path / "out.xlsx", sheet({"n": [1, 2, 3, 4]}))
    assert worksheets(path) == {"rows": [("n",), (1,), (2,)], "rows (2)": [("n",), (3,), (4,)]}


def test_any_name_can_title_a_worksheet(tmp_path):
    names = ["a/b", "A:B", "'", "History", "x" * 40, "x" * 41, "a" + "😀" * 30]
    export_workbook(path := tmp_path / "out.xlsx", [sheet({"n": [place]}, name) for place, name in enumerate(names)])
    assert [rows[1][0] for rows in worksheets(path).values()] == list(range(7))


@pytest.mark.parametrize(
    ("name", "columns", "code"),
    [
        ("out.xlsx", {"text": ["fits", "😀" * 16_384]}, "too_long_for_excel"),
        ("out.xlsx", dict.fromkeys("abcd", (1,)), "too_wide_for_excel"),
        ("out.xls", {"n": [1]}, "wrong_ending"),
    ],
)
def test_what_excel_cannot_hold_is_refused(name, columns, code, tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "EXCEL_COLUMNS", 3)
    with refused(code):
        export(tmp_path / name, sheet(columns))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("name", "rows"), [("out.csv", 100), ("out.xlsx", 100), ("out.xlsx", 20_000)])
def test_a_cancelled_export_leaves_nothing(name, rows, tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "_CELLS_AT_A_TIME", 80)
    progress = Progress(lambda _: progress.cancel.set())
    with pytest.raises(Cancelled):
        export(tmp_path / name, sheet({"n": range(rows)}, progress=progress))
    assert not list(tmp_path.iterdir())
