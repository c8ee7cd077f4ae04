import random

import pandas as pd
import pytest

from nbgui.core.data import limits
from nbgui.core.runtime.progress import Progress
from tests.core.io.opening import (
    cleaned,
    codes,
    for_model,
    joined,
    names,
    notice,
    opened,
    refusal,
    rows,
    saved,
    with_class_file,
)

CLAIMS = "policy,age / 007,30 /  AB-1 ,41 / 12,52 / x9,63 / ,74"


def test_ids_match_as_people_write_them(tmp_path):
    outcomes = saved(tmp_path, "fraud,number / no,12.0 / yes,ab-1 / maybe,7 / never,55 / blank,", "outcomes.csv")
    dataset = opened(saved(tmp_path, CLAIMS), sources=joined(outcomes))
    assert [row[1:] for row in rows(dataset)] == [["30", "maybe"], ["41", "yes"], ["52", "no"], ["63", ""], ["74", ""]]
    assert notice(dataset, "joined_by_two_names").parameters["matched"] == 3
    assert notice(dataset, "rows_without_match").parameters["ids"] == ("x9", "")
    assert notice(dataset, "joined_rows_unused").parameters["ids"] == ("55", "")


@pytest.mark.parametrize("seed", range(8))
def test_a_join_is_the_left_merge_of_pandas(tmp_path, seed):
    """Both files also number their rows, and the ages lie among the IDs."""
    chance = random.Random(seed)
    ids = chance.sample(range(1, 400), 300)
    ours = pd.DataFrame({"No": range(1, 301), "age": chance.choices(range(18, 90), k=300), "policy": ids})
    ours["policy"] = chance.choices(ids, k=300) if seed % 2 else ids
    known = chance.sample(range(1, 400), 360)
    theirs = pd.DataFrame({"No": range(1, 361), "policy": known, "paid": chance.choices("abc", k=360)})
    ours.to_csv(tmp_path / "ours.csv", index=False)
    theirs.to_csv(tmp_path / "theirs.csv", index=False)
    dataset = opened(tmp_path / "ours.csv", sources=with_class_file(tmp_path / "theirs.csv"))
    assert cleaned(dataset, "paid") == ours.merge(theirs, "left", "policy").paid.fillna("").tolist()
    assert (names(dataset), dataset.schema.target) == (["No", "age", "policy", "paid"], "paid")


def test_conflicting_rows_are_refused_and_equal_ones_are_not(tmp_path):
    data = saved(tmp_path, CLAIMS)
    outcomes = saved(tmp_path, "policy,fraud / 12,no / 7,no / 012,yes", "outcomes.csv")
    found = refusal(opened, data, sources=joined(outcomes))
    assert (found.code, found.parameters["id"], found.parameters["column"]) == ("conflicting_rows", "012", "fraud")
    saved(tmp_path, "policy,fraud / 12,no / 7,yes / 12,no / 5,a / 5,b", "outcomes.csv")
    assert cleaned(opened(data, sources=joined(outcomes)), "fraud") == ["yes", "", "no", "", ""]


def test_ids_that_differ_only_in_case_stay_apart_if_both_files_keep_them_so(tmp_path):
    outcomes = saved(tmp_path, "id,won / Ab1,no / aB1,yes / c2,no", "outcomes.csv")
    dataset = opened(saved(tmp_path, "id,size / aB1,1 / Ab1,2 / c2,3"), sources=joined(outcomes))
    assert cleaned(dataset, "won") == ["yes", "no", "no"]


def test_position_is_used_only_for_a_lone_column(tmp_path):
    data = saved(tmp_path, CLAIMS)
    lone = opened(data, sources=with_class_file(saved(tmp_path, "fraud / a / b / a / b / b", "lone.csv")))
    assert cleaned(lone, "fraud") == list("ababb") and "joined_by_position" in codes(lone)
    other_ids = saved(tmp_path, "ref,fraud / k1,a / k2,b / k3,a / k4,b / k5,b", "other.csv")
    assert refusal(opened, data, sources=with_class_file(other_ids)).code == "no_shared_id"
    assert refusal(opened, data, sources=joined(other_ids, "policy", "ref")).code == "no_id_matches"
    assert refusal(opened, data, sources=joined(other_ids, "policy", "nr")).code == "no_such_id_column"


def test_a_column_that_both_have_is_filled_in_unless_they_disagree(tmp_path):
    data = saved(tmp_path, "id,town,class / k1,York,a / k2,Bath, / k3,Hull,")
    outcomes = saved(tmp_path, "id,town,class / k2,Leeds,b / k1,York,a", "outcomes.csv")
    dataset = opened(data, sources=joined(outcomes))
    assert names(dataset) == ["id", "town", "class", "town (2)"]
    assert cleaned(dataset, "class") == ["a", "b", ""]


def test_a_model_names_the_joined_columns_that_it_needs(tmp_path):
    shops = saved(tmp_path, "shop,region / s1,north / s2,south / s3,north", "shops.csv")
    training = opened(saved(tmp_path, "shop,class" + " / s1,a / s2,b / s3,a" * 4), sources=joined(shops))
    new = saved(tmp_path, "shop,note / s2,x / s1,y", "new.csv")
    assert notice(for_model(training, new), "join_needed").parameters == {"columns": ("region",), "id": "shop"}
    assert cleaned(for_model(training, new, sources=joined(shops)), "region") == ["south", "north"]


def test_a_streamed_table_is_joined_and_a_file_too_large_to_join_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_HELD_ROWS", 1000)
    large = saved(tmp_path, "\n".join(["id,n", *(f"k{row % 50},{row}" for row in range(3000))]))
    small = saved(tmp_path, "\n".join(["id,class", *(f"k{row},{'ab'[row % 2]}" for row in range(49))]), "small.csv")
    dataset = opened(large, sources=joined(small))
    classes = [cell for table, _ in dataset.batches(Progress()) for cell in table["class"].cells.to_pylist()]
    assert dataset.is_sample and classes == [*"ab" * 24, "a", ""] * 60
    assert notice(dataset, "rows_without_match").parameters["count"] == 60
    assert refusal(opened, small, sources=joined(large)).code == "join_too_large"


def test_numbers_under_other_headings_are_found_when_few_rows_have_an_outcome(tmp_path):
    chance = random.Random(0)
    ids = chance.sample(range(1, 4000), 2000)
    data = saved(tmp_path, "\n".join(["age,ref", *(f"{chance.randrange(18, 90)},{one}" for one in ids)]))
    known = saved(tmp_path, "\n".join(["claim,paid", *(f"{one},yes" for one in sorted(ids[:300]))]), "known.csv")
    assert opened(data, sources=joined(known)).table["paid"].cells.to_pylist() == ["yes"] * 300 + [""] * 1700
    only_ids = saved(tmp_path, "\n".join(["ref", *map(str, sorted(ids))]), "ids.csv")
    assert refusal(opened, data, sources=joined(only_ids)).code == "only_ids"


@pytest.mark.parametrize(("key", "is_used"), [("policy", False), ("rating", True), ("remark", True)])
def test_whole_numbers_that_identify_the_joined_rows_are_no_evidence(tmp_path, key, is_used):
    chance = random.Random(0)
    ours = pd.DataFrame({"policy": chance.sample(range(9000), 200), "rating": chance.choices(range(60), k=200)})
    ours["remark"] = [f"a remark of some words on case {row}" for row in range(200)]
    ours["class"] = chance.choices("ab", k=200)
    theirs = ours[[key]].drop_duplicates().assign(region=lambda table: chance.choices("nsew", k=len(table)))
    ours.to_csv(path := tmp_path / "claims.csv", index=False)
    theirs.to_csv(other := tmp_path / "regions.csv", index=False)
    assert opened(path).table[key].reading.used
    assert opened(path, sources=joined(other)).table[key].reading.used == is_used
