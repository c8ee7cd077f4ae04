import bz2
import datetime
import gzip
import io
import json
import lzma
import os
import tarfile
import zipfile
from functools import partial

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from nbgui.core.contract.choices import Kind
from nbgui.core.data import limits
from nbgui.core.io.readers.isolation import in_own_process
from nbgui.core.runtime.progress import Progress
from nbgui.self_test.specimens import CLASSES, class_cells, specimens
from tests.core.io.opening import cleaned, fixed, for_model, names, notice, opened, refusal, rows, saved

FRAME = pd.DataFrame({"size": [1.125, 2.5, None, 4.0], "code": ["007", "012", "007", "100"], "label": list("abab")})
ROWS = [["1.125", "007", "a"], ["2.5", "012", "b"], ["", "007", "a"], ["4", "100", "b"]]
CSV = "size,code,label\n" + "".join(",".join(row) + "\n" for row in ROWS)
WRITERS = {
    "sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "zsav": lambda path: pyreadstat.write_sav(FRAME, path, compress=True),
    "dta": lambda path: FRAME.to_stata(path, write_index=False, version=118),
    "old.dta": lambda path: FRAME.to_stata(path, write_index=False, version=114),
    "xpt": lambda path: pyreadstat.write_xport(FRAME, path),
    "parquet": lambda path: FRAME.set_index(pd.Index([5, 3, 9, 1])).to_parquet(path),
    "jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    **{
        f"{shape}.json": lambda path, shape=shape: FRAME.to_json(path, orient=shape, index=shape != "table" and None)
        for shape in ("records", "columns", "index", "split", "table")
    },
    "lists.json": lambda path: path.write_text(json.dumps(FRAME.to_dict("list"))),
    "reply.json": lambda path: path.write_text(json.dumps({"ok": 1, "result": {"items": FRAME.to_dict("records")}})),
    "xls": lambda path: FRAME.to_html(path, index=False, na_rep=""),
    "xlsx": lambda path: FRAME.to_excel(path, index=False),
    "csv": lambda path: path.write_text(CSV),
}


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def kinds(dataset):
    return [column.kind for column in dataset.schema.columns]


@pytest.mark.parametrize("ending", WRITERS)
def test_every_format_gives_the_same_table_bare_or_packed(tmp_path, ending):
    WRITERS[ending](path := tmp_path / f"fruit.{ending}")
    (packed := tmp_path / f"fruit.{ending}.gz").write_bytes(gzip.compress(path.read_bytes()))
    archive = zipped(tmp_path / "a.zip", {f"in/{path.name}": path.read_bytes(), "in/README.txt": "x", "__MACOSX/a": ""})
    for source in (path, packed, archive):
        dataset = opened(source)
        assert names(dataset) == ["size", "code", "label"] and dataset.schema.target == "label"
        assert [cleaned(dataset, name) for name in names(dataset)] == [list(cells) for cells in zip(*ROWS, strict=True)]
    assert cleaned(for_model(opened(CSV), path, labelled=True), "size") == [row[0] for row in ROWS]


@pytest.mark.parametrize("ending", ["sav", "dta", "parquet", "records.json"])
def test_file_cut_short_is_refused(tmp_path, ending):
    WRITERS[ending](path := tmp_path / f"fruit.{ending}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert refusal(opened, path).code in ("file_damaged", "json_damaged")


def test_spss_labels_missing_codes_and_measures(tmp_path):
    frame = pd.DataFrame({"age": [23, 999, 90, 41] * 5, "stars": [1, 2, 3, 2] * 5, "cooks": [1, 2, 9, 1] * 5})
    pyreadstat.write_sav(
        frame.assign(day=datetime.date(2024, 3, 5)),
        path := tmp_path / "survey.sav",
        variable_value_labels={"age": {90: "90 or older"}, "cooks": {1: "从不", 2: "Daily", 9: "Refused"}},
        missing_ranges={"age": [999], "cooks": [9]},
        variable_measure={"age": "scale", "stars": "scale"},
    )
    dataset = opened(path)
    assert rows(dataset)[:3] == [
        ["23", "1", "从不", "2024-03-05"],
        ["", "2", "Daily", "2024-03-05"],
        ["90", "3", "", "2024-03-05"],
    ]
    assert kinds(dataset) == [Kind.NUMBER, Kind.NUMBER, Kind.CATEGORY, Kind.DATE]


def test_stata_value_labels(tmp_path):
    pd.DataFrame({"label": pd.Categorical(["no", "yes", None]), "n": [1, 2, 3]}).to_stata(
        tmp_path / "a.dta", write_index=False
    )
    assert rows(opened(tmp_path / "a.dta")) == [["no", "1"], ["yes", "2"], ["", "3"]]


def test_parquet_types(tmp_path):
    table = {
        "when": pa.array([datetime.datetime(2024, 3, 5, 9, 30)], pa.timestamp("ns")),
        "took": pa.array([datetime.timedelta(days=1, minutes=30)], pa.duration("ns")),
        "tags": [["a", "b"]],
        "place": [{"town": "York", "floor": 2}],
        "single": pa.array([0.1], pa.float32()),
        "ok": [True],
        "picture": [b"\x89\xff"],
    }
    pq.write_table(pa.table(table), tmp_path / "a.parquet")
    dataset = opened(tmp_path / "a.parquet")
    assert names(dataset)[3:5] == ["place.town", "place.floor"]
    assert rows(dataset) == [["2024-03-05 09:30:00", "24:30:00", "a;b", "York", "2", "0.1", "TRUE", ""]]


def test_large_parquet_file_is_streamed(tmp_path, monkeypatch):
    for name, value in (
        ("LARGEST_HELD_BYTES", 9000),
        ("SAMPLE_BYTES", 4000),
        ("BLOCK_BYTES", 999),
        ("BATCH_BYTES", 999),
    ):
        monkeypatch.setattr(limits, name, value)
    pq.write_table(pa.table({"x": [n + 0.5 for n in range(3000)], "label": ["a", "b"] * 1500}), tmp_path / "a.parquet")
    dataset = opened(tmp_path / "a.parquet")
    assert dataset.is_sample and len(dataset.table) < 1000
    assert sum(table["x"].numbers.sum() for table, _ in dataset.batches(Progress())) == 3000**2 / 2


def test_json_records_may_nest_and_differ(tmp_path):
    text = '{"a": {"b": 1.50}, "tags": ["x", "y"]}\n\n{"c": "\\ud83d", "a": {"b": null}}\n'
    dataset = opened(saved(tmp_path, text, "a.txt"))
    assert [names(dataset), *rows(dataset)] == [["a.b", "tags", "c"], ["1.50", "x;y", ""], ["", "", "?"]]
    assert refusal(opened, saved(tmp_path, text + '{"a": }', "a.jsonl")).parameters["line"] == 4


def test_web_page_with_a_title_spans_and_several_tables(tmp_path):
    body = "".join(f"<tr><td rowspan=2>店{n}<td>{n}.5<td>a<tr><td>{n}.75<td>b<br>c" for n in range(15))
    page = "<meta charset=gbk><table><tr><td>菜单</table>"
    page += f"<table><tr><td colspan=3>销售报表<tr><th>门店<th>金额<th>类别{body}"
    dataset = opened(saved(tmp_path, page + "<tr><td>合计<td>228.75<td></table>", "报表.xls", "gbk"))
    assert names(dataset) == ["门店", "金额", "类别"] and dataset.row_count == 30
    assert rows(dataset)[:2] == [["店0", "0.5", "a"], ["店0", "0.75", "b c"]]
    assert notice(dataset, "table_guessed").parameters["sheet"] == "Table 2"
    assert refusal(opened, saved(tmp_path, "<html><p>Sorry", "a.xls")).code == "no_table"


def test_excel_2003_xml(tmp_path):
    lines = ("<Cell><Data>a</Data></Cell><Cell><Data>b</Data></Cell>", '<Cell ss:Index="2"><Data>1.125</Data></Cell>')
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    table = "".join(f"<Row>{line}</Row>" for line in lines)
    text = f'<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}">'
    text += f"<Worksheet><Table>{table}</Table></Worksheet></Workbook>"
    assert rows(opened(saved(tmp_path, text, "a.xls"))) == [["", "1.125"]]


ARFF = """% about it
@RELATION my fruit
@attribute 'pips seen'\tINTEGER [0,9]
@attribute grade{1,2,30}
@attribute picked date "yyyy-MM-dd"
@attribute note string
@attribute kind {lime, 'big pear'}
@data
1,30,2024-03-05,'ripe, soft',lime
% more
?,2,?,hard,'big pear'
{0 1.5, 2 2024-03-06, 3 x}
"""


def test_arff_kinds_are_not_guessed_again(tmp_path):
    dataset = opened(saved(tmp_path, ARFF, "a.arff"))
    assert kinds(dataset) == [Kind.NUMBER, Kind.CATEGORY, Kind.DATE, Kind.TEXT, Kind.CATEGORY]
    assert rows(dataset)[1:] == [["", "2", "", "hard", "big pear"], ["1.5", "1", "2024-03-06", "x", "lime"]]
    assert dataset.schema.target == "kind"
    assert refusal(opened, saved(tmp_path, ARFF + "1,7,?,a,lime", "a.arff")).parameters["line"] == 13


@pytest.mark.parametrize(
    "header",
    ["kind\tpips\ttag\tshade / d\tc\ts\tgrey blue / class\t\tmeta\t", "cD#kind\tC#pips\tmS#tag\tshade"],
)
def test_orange_headers(tmp_path, header):
    body = (f"{'ab'[n % 2]}\t{n % 2 + 1}\tt{n % 3}\t{('grey', 'blue')[n // 6]}" for n in range(12))
    path = saved(tmp_path, " / ".join([header, *body]), "a.tab")
    dataset = opened(path)
    assert (names(dataset), dataset.row_count, dataset.schema.target) == (["kind", "pips", "tag", "shade"], 12, "kind")
    assert [(one.name, one.kind) for one in dataset.schema.predictors] == [
        ("pips", Kind.NUMBER),
        ("shade", Kind.CATEGORY),
    ]
    assert fixed(dataset, "declared_left_out", "use_anyway").table["tag"].reading.used
    assert rows(for_model(dataset, path)) == rows(dataset)


def test_letters_and_sharps_are_not_orange_markers():
    assert opened("a,b / c,d / m,w / d,s / c,c").row_count == 4
    assert names(opened("C#,C# years,S#no / 1,2,3 / 4,5,6")) == ["C#", "C# years", "S#no"]


def test_fasttext_labels(tmp_path):
    text = '__label__a one, "two / __label__a __label__b three / four __label__好 / __label__2 , five'
    dataset = opened(path := saved(tmp_path, text, "a.txt"))
    assert rows(dataset) == [['one, "two', "a"], ["three", "a;b"], ["four", "好"], ["five", "2"]]
    model = opened("review,mood / one two three,a / four five six,b")
    assert cleaned(for_model(model, path, labelled=True), "review")[1] == "three"


@pytest.mark.parametrize("files", [("pos.txt", "neg.txt"), ("polarity.pos", "polarity.neg")])
def test_one_file_of_lines_for_each_class(tmp_path, files):
    contents = dict(zip(files, ("很好，喜欢\r\n\r\n不错".encode("gbk"), b"bad\ndull\n"), strict=True)) | {
        "README": b"a\nb"
    }
    (folder := tmp_path / "reviews").mkdir()
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    for source in (folder, zipped(tmp_path / "a.zip", contents)):
        dataset = opened(source)
        assert rows(dataset) == [["bad", "neg"], ["dull", "neg"], ["很好，喜欢", "pos"], ["不错", "pos"]]
        assert dataset.schema.target == "class"


def test_one_table_for_each_class(tmp_path):
    saved(tmp_path, "title,n / one,1.5 / two,2.5", "Fake.csv")
    saved(tmp_path, "title,n / six,6.5", "True.csv")
    dataset = opened(tmp_path)
    assert rows(dataset) == [["one", "1.5", "Fake"], ["two", "2.5", "Fake"], ["six", "6.5", "True"]]
    assert dataset.schema.target == "class"


def test_loose_documents_are_not_classes(tmp_path):
    for number in range(12):
        saved(tmp_path, "one / two", f"{number}.txt")
    assert refusal(opened, tmp_path).code == "folder_without_documents"


def test_archive_of_several_tables(tmp_path):
    path = zipped(tmp_path / "a.zip", {"test.csv": CSV + CSV[16:], "train.csv": CSV, "notes.pdf": "x"})
    dataset = opened(path)
    assert (dataset.layout.sheet, dataset.row_count) == ("train.csv", 4)
    assert fixed(dataset, "member_guessed", "use_sheet").row_count == 8
    assert for_model(dataset, path).row_count == 8


def test_class_folders_in_a_windows_zip_and_a_tar(tmp_path):
    path = zipped(tmp_path / "a.zip", {"top/AAAAAAAA/1.txt": "good", "top/BBBBBBBB/1.txt": "bad"})
    content = path.read_bytes().replace(b"A" * 8, "正面评价".encode("gbk")).replace(b"B" * 8, "负面评价".encode("gbk"))
    path.write_bytes(content)
    assert [row[1:] for row in rows(opened(path))] == [["good", "正面评价"], ["bad", "负面评价"]]
    with tarfile.open(tmp_path / "a.tgz", "w:gz") as archive:
        for name in ("top/a/1.txt", "top/b/1.txt"):
            (entry := tarfile.TarInfo(name)).size = 4
            archive.addfile(entry, io.BytesIO(b"text"))
    assert cleaned(opened(tmp_path / "a.tgz"), "class") == ["a", "b"]


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_unpacking_stops_at_the_limit_and_at_damage(tmp_path, monkeypatch, compress):
    (path := tmp_path / "a.packed").write_bytes(compress(CSV.encode()))
    assert rows(opened(path)) == ROWS
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 30)
    assert refusal(opened, path).code == "archive_too_large"
    assert refusal(opened, zipped(tmp_path / "a.zip", {"a.csv": CSV})).code == "archive_too_large"
    path.write_bytes(path.read_bytes()[:30])
    assert refusal(opened, path).code == "file_damaged"


@pytest.mark.parametrize("name", specimens())
def test_specimens_of_the_self_test(tmp_path, name):
    (tmp_path / name).write_bytes(specimens()[name])
    assert class_cells(opened(tmp_path / name)) == CLASSES


def test_crash_of_a_reader_does_not_end_the_program():
    with pytest.raises(ChildProcessError):
        in_own_process(partial(os._exit, 1), Progress())


def test_spss_portable_file(tmp_path):
    pyreadstat.write_por(FRAME, tmp_path / "a.por")
    assert rows(opened(tmp_path / "a.por")) == ROWS
