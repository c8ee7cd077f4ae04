import pytest

from nbgui.core.data.tag_lists import split_tags
from nbgui.core.data.tagging import for_tag, has_tags, lists_with_answers, tags_of
from nbgui.core.labelling.class_edits import relabel
from tests.building import dataset_of

LISTS = [["price"], ["price", "speed"], ["speed"], ["speed", "taste", "price"], ["taste"]] * 4


def labelled(cells):
    return dataset_of({"x": [f"v{row % 3}" for row in range(len(cells))], "class": cells})


@pytest.mark.parametrize(
    "write",
    ["#".join, repr, lambda tags: repr(tags).replace("'", '"'), lambda tags: " ".join(f"#{tag}" for tag in tags)],
)
def test_tags_joined_by_hashes_or_in_brackets(write):
    dataset = labelled(list(map(write, LISTS)))
    assert has_tags(dataset) and tags_of(dataset) == {"price": 12, "speed": 12, "taste": 8}
    assert for_tag(dataset, "taste").table["class"].categories.codes[:5].tolist() == [0, 0, 0, 1, 1]
    assert lists_with_answers(dataset, {}, "price", {3: "price: no"}) == {3: "speed, taste"}
    assert split_tags(relabel(dataset, {}, "speed", "pace")[1]) == ["price", "pace"]


def test_an_empty_list_is_a_row_without_tags():
    dataset = labelled([*map(repr, LISTS), "[]"])
    assert len(tags_of(dataset)) == 3 and for_tag(dataset, "price").table["class"].categories.codes[-1] == 0


@pytest.mark.parametrize("names", [("FOOD#PRICE", "FOOD#TASTE", "STAFF#SPEED"), ("C#", "F#", "Java")])
def test_a_hash_within_a_tag_stays(names):
    dataset = labelled([*names, f"{names[0]};{names[1]}", f"{names[1]};{names[2]}"] * 4)
    assert has_tags(dataset) and set(tags_of(dataset)) == set(names)
