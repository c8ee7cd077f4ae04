import pytest
from msgspec.structs import replace

from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.io.open import open_dataset
from nbgui.core.labelling.class_edits import class_name
from nbgui.core.project.editing.classes import rename_class
from nbgui.core.runtime.progress import Progress
from nbgui.core.summary.rounds import Round, rounds_of
from tests.building import dataset_of, refused

DATASET = dataset_of({"x": ["1", "2"], "class": ["", ""]})


@pytest.mark.parametrize(
    ("typed", "classes", "expected"),
    [
        ("  late  food ", (), "late food"),
        ("TASTE.", ("Taste",), "Taste"),
        ("2.50", ("1",), "2.5"),
        ("NA", ("EU",), "NA"),
    ],
)
def test_a_name_is_written_as_the_class_column_will_read_it(typed, classes, expected):
    assert class_name(typed, classes, DATASET) == expected


@pytest.mark.parametrize(("typed", "classes"), [("?", ()), ("\u200b", ()), ("NA", ("1", "2")), ("1", ("n/a",))])
def test_a_name_that_would_lose_labels_is_refused(typed, classes):
    with refused("unfit_class_name"):
        class_name(typed, classes, DATASET)


@pytest.mark.parametrize("new", ["cost", "taste", None])
def test_the_model_stays_as_often_right_after_a_tag_is_renamed_merged_or_deleted(new):
    said = dict(enumerate(["price, taste", "price", "taste", "price, wait"]))
    notes = LabelNotes(("price", "taste", "wait"), has_tags=True, model_said=said)
    table = {"x": list("abcd"), "class": ["price, taste", "price", "taste", "price"]}
    unchecked = dataset_of(table)
    dataset = open_dataset(unchecked.source, replace(unchecked.choices, label_notes={"class": notes}), Progress())
    choices = rename_class(dataset.choices, dataset, notes, "price", new)
    renamed = open_dataset(dataset.source, choices, Progress())
    assert rounds_of(renamed) == rounds_of(dataset) == [Round(None, rows=4, checked=4, right=3)]


def test_a_merged_class_hands_over_its_keywords_and_gives_up_its_key():
    notes = LabelNotes(("a", "b", "c"), {"a": ("x", "y"), "c": ("y", "z")})
    assert notes.with_classes_renamed({"a": "c"}) == LabelNotes(("b", "c"), {"c": ("y", "z", "x")})
    assert notes.with_classes_renamed({"a": "d"}) == LabelNotes(("d", "b", "c"), {"c": ("y", "z"), "d": ("x", "y")})
