import random

import msgspec
import pytest

from nbgui.core.contract.choices import ColumnChoice, DataChoices, Kind
from tests.core.io.opening import codes, column_of, fixed, opened, refusal

SHUFFLED = random.Random(0).sample(range(1, 61), 60)


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("x", [1, 2, 3], Kind.NUMBER),
        ("x", [-1, 2, 3], Kind.NUMBER),
        ("x", [5, 5, 5], Kind.CATEGORY),
        ("x", [1, 2, 3] * 5, Kind.CATEGORY),
        ("x", list(range(16)) * 20, Kind.NUMBER),
        ("x", [0.5, 1.5] * 20, Kind.NUMBER),
        ("year", range(1990, 2020), Kind.NUMBER),
        ("x", range(1, 18), Kind.ID),
        ("x", SHUFFLED, Kind.ID),
        ("编号", [3, 17, 9], Kind.ID),
        ("userId", ["u7", "k2", "p9"], Kind.ID),
        ("paid", [30, 170, 95], Kind.NUMBER),
        ("x", [f"D{day}" for day in range(1, 15)], Kind.ID),
        ("x", [13800000007 + row * 977 for row in range(10)], Kind.ID),
        ("x", [f"{row:04}-AB{row * 7}x" for row in SHUFFLED], Kind.ID),
        ("zip", [10000 + row % 20 * 37 for row in range(60)], Kind.CATEGORY),
        ("x", ["TRUE", "FALSE"] * 7, Kind.CATEGORY),
        ("x", ["Bank transfer (automatic)", "No internet service"] * 30, Kind.CATEGORY),
        ("x", ["my dog has fleas", "stop posting stupid garbage"], Kind.TEXT),
        ("x", ["周六 公司 一起 聚餐", "优惠 返利 打折"], Kind.TEXT),
        ("x", ["球队夺得冠军", "股市今日大涨", "新款手机发布", "高考成绩公布"], Kind.TEXT),
        ("review", ["good food here", "slow and cold"] * 30, Kind.TEXT),
    ],
)
def test_kinds(name, cells, kind):
    reading = column_of(cells, name).table[name].reading
    assert (reading.kind, reading.used) == (kind, kind is not Kind.ID)


def test_small_integers_are_a_category_that_still_has_numbers():
    column = column_of([1, 2, "NA"] * 5).table["x"]
    assert column.reading.is_numeric and column.numbers[:2].tolist() == [1, 2] and column.missing == 5


def test_an_id_can_be_used_after_all():
    dataset = fixed(column_of(range(1, 20)), "id_left_out", "read_as_number")
    assert dataset.table["x"].reading.used and "id_left_out" not in codes(dataset)


@pytest.mark.parametrize(
    ("header", "row", "target"),
    [
        ("a,label,b", "{0},{0},{0}", "label"),
        ("a,类别,b", "{0},{0},{0}", "类别"),
        ("a,b,c", "{0},{0},{0}", "c"),
        ("a,b,c", "{0},{0},{1}.5", "a"),
        ("a,b,c", "{1}.5,{0},200{2}", "b"),
        ("a,b,c", "{1}.5,{0},{3}", "b"),
        ("x,y,kind", "{1}.5,{1}.25,{0}", "kind"),
        ("a,b", "{1}.5,{1}.25", None),
    ],
)
def test_class_column(header, row, target):
    lines = (row.format("pq"[n % 2], n, n % 3, "rs"[n % 2] * (n < 4)) for n in range(30))
    assert opened(" / ".join([header, *lines])).schema.target == target


def test_chosen_columns_match_loosely_or_are_refused():
    dataset = opened("a b,n,Y / 1.5,1,0 / 2.5,1,1", DataChoices(target=" y", weight="N"))
    assert (dataset.schema.target, dataset.schema.weight) == ("Y", "n")
    assert [column.kind for column in dataset.schema.columns] == [Kind.NUMBER, Kind.NUMBER, Kind.CATEGORY]
    for choices in (DataChoices(target="z"), DataChoices(weight="z"), DataChoices(columns={"z": ColumnChoice()})):
        assert refusal(opened, "a,b / 1,2", choices).parameters["column"] == "z"


def test_schema_holds_no_cell_of_text_ids_or_unused_columns():
    text = "id,note,town,class / k17,secret old words,Hid,A / k29,some more talk,Hid,B / k31,a quiet chat,Hid,B"
    schema = msgspec.json.encode(opened(text, DataChoices(columns={"town": ColumnChoice(used=False)})).schema)
    assert not any(word in schema for word in (b"k17", b"secret", b"Hid"))


@pytest.mark.parametrize(
    ("heading", "first"),
    [("joined", "2024-03-29"), ("Seen on", "2024-03-29"), ("day", "2024-03-29"), ("steps a day", "45380")],
)
def test_day_counts_under_the_heading_of_an_event_are_dates(heading, first):
    lines = [f"{heading},class", *(f"{45380 - 17 * row},{'ab'[row % 2]}" for row in range(20))]
    assert opened(" / ".join(lines)).table[heading].cleaned[0].as_py() == first
