import random
import zipfile

import pytest

from nbgui.core.contract.choices import DataChoices, ReadOptions
from nbgui.core.contract.messages import Refusal
from nbgui.core.data import limits
from nbgui.core.io.combining.file_names import in_time_order, labels_of
from nbgui.core.io.open import open_dataset
from nbgui.core.runtime.progress import Progress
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
    source_of,
    stacked,
)


def claims(start, stop):
    chance = random.Random(0)
    lines = [f"C{row:04},{chance.random() * 900:.2f},{chance.choice('ab')}" for row in range(stop)]
    return "\n".join(["id,amount,class", *lines[start:]])


def test_each_file_is_read_on_its_own(tmp_path):
    saved(tmp_path, "amount,day,地区,class / 1234.5,25/01/2024,北京,a / 2.25,02/01/2024,上海,b", "January.csv")
    february = "Export of February / Class;地区;Day;AMOUNT / a;北京市;02/13/2024;1.234,75 / b;上海市;02/03/2024;1.500"
    saved(tmp_path, february, "February.csv", "utf-16")
    march = [["class", "amount", "day", "地区"], ["b", 3.125, "03/03/2024", "天津"]]
    book_of(data=march).save(tmp_path / "March.xlsx")
    dataset = opened(tmp_path)
    assert names(dataset) == ["amount", "day", "地区", "class", "file"]
    assert dataset.table["amount"].numbers.tolist() == [1234.5, 2.25, 1234.75, 1500, 3.125]
    assert cleaned(dataset, "day") == ["2024-01-25", "2024-01-02", "2024-02-13", "2024-02-03", "2024-03-03"]
    assert cleaned(dataset, "file") == ["January", "January", "February", "February", "March"]
    assert dataset.table["file"].magnitudes.tolist() == [0, 0, 1, 1, 2]
    assert (dataset.schema.target, dataset.schema.file_column) == ("class", "file")
    assert "file" not in [column.name for column in dataset.schema.predictors]


@pytest.mark.parametrize(
    "ordered",
    [
        ["2023-12.csv", "2024-2.csv", "2024-10.csv"],
        ["Dec 2023.xlsx", "Jan 2024.csv", "February 2024.csv"],
        ["spend_nov23.csv", "spend_feb24.csv", "spend_apr24.csv"],
        ["一月", "二月", "十一月", "十二月"],
        ["12-2023.csv", "01-2024.csv"],
        ["to 31 Jan 2024.csv", "to 29 Feb 2024.csv", "to 1 Mar 2024.csv", "to 31 Mar 2024.csv"],
        ["31.12.2023.csv", "31.01.2024.csv", "29.02.2024.csv", "04.03.2024.csv"],
        ["bank_01-31-2024.csv", "bank_02-29-2024.csv", "bank_03-04-2024.csv"],
    ],
)
def test_names_sort_in_time_order(ordered):
    assert in_time_order(ordered[::-1]) == ordered


def test_columns_of_some_files_are_named_and_can_be_paired(tmp_path):
    first = saved(tmp_path, "Directorate,n,class / Parks,1,a / Roads,2,b", "1.csv")
    second = saved(tmp_path, "n,Directorates,class / 3,Roads,a", "2.csv")
    dataset = opened(first, sources=stacked(second))
    partial = [one for one in dataset.notices if one.code == "columns_in_some_files"]
    assert [(one.parameters["columns"], one.parameters["files"]) for one in partial] == [
        (("Directorate",), ("2.csv",)),
        (("Directorates",), ("1.csv",)),
    ]
    paired = opened(first, fix(partial[1], "pair_columns"))
    assert rows(paired) == [["Parks", "1", "a", "1"], ["Roads", "2", "b", "1"], ["Roads", "3", "a", "2"]]


def test_the_file_is_the_class_only_when_no_column_is_likelier(tmp_path):
    for folder, (one, other), headings, target in (
        ("news", ("Fake", "True"), "title,subject / x,politics / y,left / z,world / w,news", "class"),
        ("shops", ("North", "South"), "title,paid / x,yes / y,no / z,no / w,yes", "paid"),
        ("months", ("May", "June"), "title,subject / x,politics / y,left / z,world / w,news", None),
    ):
        (path := tmp_path / folder).mkdir()
        head, *lines = headings.split(" / ")
        saved(path, " / ".join([head, *lines[:2]]), f"{one}.csv")
        saved(path, " / ".join([head, *lines[2:]]), f"{other}.csv")
        dataset = opened(path)
        assert (dataset.schema.target == dataset.schema.file_column) == (target == "class")
        assert target in (None, dataset.schema.target)
    news = opened(tmp_path / "news")
    assert cleaned(for_model(news, tmp_path / "news", labelled=True), "class") == ["Fake", "Fake", "True", "True"]
    assert names(fixed(news, "rows_by_class_file", "files_are_not_classes"))[-1] == "file"


def test_a_file_added_twice_is_refused_and_a_copy_in_a_folder_is_left_out(tmp_path):
    first, copy = saved(tmp_path, claims(0, 9), "2024-01.csv"), saved(tmp_path, claims(0, 9), "2024-01 (1).csv")
    assert refusal(opened, first, sources=stacked(first)).code == "added_twice"
    found = refusal(opened, first, sources=stacked(copy))
    assert (found.code, fix(found, "remove_source").reading) == ("same_as_other_source", ReadOptions())
    saved(tmp_path, claims(9, 20), "2024-02.csv")
    saved(tmp_path, "id,amount,class", "2024-03.csv")
    saved(tmp_path, "code,meaning / a,paid", "lookup.csv")
    dataset = opened(tmp_path)
    assert dataset.row_count == 20
    assert {"copy_left_out", "empty_table_left_out", "unlike_table_left_out"} <= set(codes(dataset))


def test_overlapping_exports_keep_each_row_once(tmp_path):
    twice = claims(0, 60) + "\n" + claims(2, 3).splitlines()[1]
    saved(tmp_path, twice, "1.csv")
    saved(tmp_path, claims(45, 100), "2.csv")
    dataset = opened(tmp_path)
    assert notice(dataset, "files_overlap").parameters == {"count": 15, "files": ("1.csv", "2.csv")}
    once = fixed(dataset, "files_overlap", "keep_each_row_once")
    assert once.choices.excluded_rows == set(range(61, 76)) and "files_overlap" not in codes(once)


def test_rows_alike_by_chance_are_no_overlap(tmp_path):
    chance = random.Random(1)
    for month in (1, 2):
        lines = (",".join(chance.choice("ab") for _ in range(3)) for _ in range(100))
        saved(tmp_path, "\n".join(["sex,smokes,class", *lines]), f"{month}.csv")
    assert "files_overlap" not in codes(opened(tmp_path))


def test_like_sheets_and_archived_files_are_stacked(tmp_path):
    def sheet(start, stop):
        return [line.split(",") for line in claims(start, stop).splitlines()]

    book_of(Jan=sheet(0, 30), Feb=sheet(30, 50), Outcomes=[["id", "paid"], ["C0001", "x"]]).save(tmp_path / "a.xlsx")
    dataset = opened(tmp_path / "a.xlsx")
    assert cleaned(dataset, "file") == ["Jan"] * 30 + ["Feb"] * 20
    assert fixed(dataset, "some_sheets_stacked", "use_sheet").row_count == 30
    for apart in ({"train": sheet(0, 30), "test": sheet(30, 50)}, {"claims": sheet(0, 30), "top": sheet(0, 25)}):
        book_of(**apart).save(tmp_path / "b.xlsx")
        assert opened(tmp_path / "b.xlsx").row_count == 30
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("data_2024_10.csv", claims(30, 50))
        archive.writestr("data_2024_9.csv", claims(0, 30))
    assert rows(opened(tmp_path / "a.zip"))[0][::3] == ["C0000", "data_2024_9"]


def test_a_fault_in_one_file_is_named_and_mended_in_that_file_alone(tmp_path):
    saved(tmp_path, claims(0, 9), "1.csv")
    saved(tmp_path, claims(9, 20) + "\nC1,2,a,extra\n" + claims(20, 21).splitlines()[1], "2.csv")
    found = refusal(opened, tmp_path)
    assert found.parameters["files"] == ("2.csv",)
    mended = fix(found, "skip_uneven_rows")
    assert [one.reading.uneven_rows for one in mended.reading.sources] == [None, "skip"]
    assert opened(tmp_path, mended).row_count == 21
    assert opened(tmp_path, fix(found, "remove_source")).row_count == 9


@pytest.mark.parametrize("most_rows", [10_000, 1500])
def test_files_that_are_read_ahead_give_the_same_table_and_the_same_fault(tmp_path, monkeypatch, most_rows):
    for month in range(6):
        saved(tmp_path, claims(month * 700, month * 700 + 700), f"2024-{month + 1}.csv")
    monkeypatch.setattr(limits, "MOST_HELD_ROWS", most_rows)
    in_turn = opened(tmp_path)
    monkeypatch.setattr(limits, "BLOCK_BYTES", 2000)
    ahead = opened(tmp_path)
    assert (rows(ahead), ahead.row_count, ahead.is_sample) == (rows(in_turn), 4200, most_rows < 4200)
    saved(tmp_path, claims(0, 700) + "\nC1,2,a,extra\n" + claims(20, 21).splitlines()[1], "2024-2.csv")
    assert refusal(opened, tmp_path).parameters["files"] == ("2024-2.csv",)


def test_a_file_with_no_column_in_common_is_refused(tmp_path):
    other = saved(tmp_path, "p,q / 1,2 / 3,4", "other.csv")
    with pytest.raises(Refusal, match="nothing_to_stack"):
        open_dataset(
            source_of(saved(tmp_path, claims(0, 9))), DataChoices(ReadOptions(sources=stacked(other))), Progress()
        )


@pytest.mark.parametrize(("limit", "value"), [("LARGEST_HELD_BYTES", 20_000), ("MOST_HELD_ROWS", 1500)])
def test_files_that_are_too_large_together_are_streamed(tmp_path, monkeypatch, limit, value):
    for month in range(4):
        saved(tmp_path, claims(month * 700, month * 700 + 700), f"2024-{month + 1}.csv")
    whole = opened(tmp_path)
    monkeypatch.setattr(limits, limit, value)
    monkeypatch.setattr(limits, "SAMPLE_BYTES", limits.LARGEST_HELD_BYTES // 4)
    dataset = opened(tmp_path)
    assert dataset.is_sample and len(dataset.table) < 1000 and dataset.row_count == 2800
    assert rows(dataset) == [rows(whole)[position] for position in dataset.table.positions]
    batches = [table for table, _ in dataset.batches(Progress())]
    for name in names(whole):
        assert [cell for table in batches for cell in table[name].cells.to_pylist()] == whole.table[
            name
        ].cells.to_pylist()


@pytest.mark.parametrize("files", [("batch1", "batch2"), ("Parks", "Roads")])
def test_a_last_column_of_many_values_is_likelier_than_the_files(tmp_path, files):
    chance = random.Random(0)
    for name in files:
        lines = (f"{chance.random() * 99:.2f},purpose {chance.randrange(48)}" for _ in range(400))
        saved(tmp_path, "\n".join(["amount,purpose", *lines]), f"{name}.csv")
    assert opened(tmp_path).schema.target == "purpose"


def test_monthly_tables_that_end_in_txt_are_stacked(tmp_path):
    saved(tmp_path, claims(0, 9).replace(",", "\t"), "2024-01.txt")
    saved(tmp_path, claims(9, 20).replace(",", "\t"), "2024-02.txt")
    assert cleaned(opened(tmp_path), "file") == ["2024-01"] * 9 + ["2024-02"] * 11


def test_a_file_with_the_names_of_a_table_without_a_header_is_matched_by_them(tmp_path):
    first = saved(tmp_path, "1.5,2.5,a / 3.5,4.5,b / 5.5,6.5,a", "seeds.csv")
    second = saved(tmp_path, "Column 1,Column 2,lot / 7.5,8.5,K1 / 9.5,0.5,K2", "new.csv")
    dataset = opened(first, sources=stacked(second))
    assert names(dataset) == ["Column 1", "Column 2", "Column 3", "lot", "file"]
    assert cleaned(dataset, "Column 3") == ["a", "b", "a", "", ""]


def test_rows_that_come_from_no_file_are_named_as_pasted():
    assert labels_of(["may.csv", "", ""], [None] * 3) == ["may", "pasted", "pasted (2)"]
