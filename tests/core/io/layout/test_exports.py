"""The shapes that banks, shops and survey tools give their exports."""

import pytest

from nbgui.core.contract.choices import ReadOptions
from nbgui.core.io.readers.sources import read_raw
from nbgui.core.runtime.progress import Progress
from tests.core.io.opening import codes, for_model, names, opened, rows, saved, source_of

HEADER = "date,shop,amount,kind"
ROWS = [[f"2025-02-{day:02}", "pqr"[day % 3], f"{day}.5", "ab"[day % 2]] for day in range(1, 13)]
BODY = " / ".join(map(",".join, ROWS))


@pytest.mark.parametrize(
    "above",
    [
        "Column1,Column2,Column3,Column4 / My wallet,,, / ,,,",
        "列1,列2,列3,列4",
        "account,opening,in,out / 1234,10.5,20.5,3.5 / ",
        "Summary / kind,count / a,6 / b,6 /  / Details",
        "account,opening,closing / 1234,10.5,20.5",
        "currency,rows,in,out,net / EUR,12,1.5,2.5,3.5 / USD,2,1.5,2.5,3.5 / ",
    ],
)
def test_what_stands_above_the_header_is_left_out(tmp_path, above):
    dataset = opened(saved(tmp_path, f"{above} / {HEADER} / {BODY}"))
    assert [names(dataset), *rows(dataset)] == [HEADER.split(","), *ROWS]
    assert "title_rows" in codes(dataset)


@pytest.mark.parametrize(
    "below",
    [
        ' / 本币合计,,"84.00",',
        "Total spent,84",
        "Closing balance,,912.5,",
        "共12笔,,84,",
        "本表只作核对之用,,,",
        "* Pending payments are not shown,,, / End of report,,,",
        "制表人：张三,,审核：李四,",
        "----------,,,",
    ],
)
def test_what_stands_below_the_table_is_left_out(tmp_path, below):
    dataset = opened(saved(tmp_path, f"{HEADER} / {BODY} / {below}"))
    assert rows(dataset) == ROWS and {"total_rows", "note_rows"} & set(codes(dataset))


@pytest.mark.parametrize("last", ["Total Recall,1990,7.5", "Brazil,,"])
def test_last_rows_that_are_data_stay(last):
    assert opened(f"film,year,stars / Alien,1979,8.5 / Heat,1995,8.3 / {last}").row_count == 3


def test_placeholder_names_stay_when_no_other_header_follows():
    assert names(opened(f"Column1,Column2,Column3,Column4 / {BODY}"))[0] == "Column1"


@pytest.mark.parametrize("line", ["{0}\t,{1},{2}\t,{3}", '"\t{0}","\t{1}",{2},{3}', "{0}\t,{1}\t,{2}\t,{3}\t"])
def test_tabs_that_pad_cells_are_not_the_separator(tmp_path, line):
    dataset = opened(saved(tmp_path, " / ".join([HEADER, *(line.format(*row) for row in ROWS)])))
    assert [[cell.strip() for cell in row] for row in rows(dataset)] == ROWS


@pytest.mark.parametrize("count", [1, 12])
def test_qualtrics_header_rows(count):
    ids = ",".join(f'"{{""ImportId"":""{name}""}}"' for name in HEADER.split(","))
    text = " / ".join([HEADER, "date,Which shop?,How much?,What kind?", ids, *map(",".join, ROWS[:count])])
    dataset = opened(text)
    assert [names(dataset), *rows(dataset)] == [HEADER.split(","), *ROWS[:count]]
    assert rows(for_model(dataset, text)) == ROWS[:count]


@pytest.mark.parametrize("last", [",,, / p,,,", "p", "Note: call back,,,", " / a rather long name of a new shop,,,"])
def test_sparse_last_row_is_classified(last):
    training = opened(" / ".join(["shop,amount,n,kind", *(f"{row[1]},{row[2]},1,{row[3]}" for row in ROWS)]))
    new = for_model(training, f"shop,amount,n,kind / q,1.5,1, / r,2.5,1, / {last}")
    assert new.row_count == 3 and rows(new)[-1][0] == last.split(" / ")[-1].rstrip(",")


def test_a_markdown_fence_is_no_row_to_classify():
    text = " / ".join([HEADER, *map(",".join, ROWS)])
    assert rows(for_model(opened(text), f"```csv / {text} / ```")) == ROWS


@pytest.mark.parametrize("gap", ["", " / "])
def test_empty_records_between_rows_are_counted(gap):
    text = f"a,b / , / 1,2 / , / {gap}, / 3,4 / ,"
    assert read_raw(source_of(text), ReadOptions(), Progress()).empty_rows == 2
