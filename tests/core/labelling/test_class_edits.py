import pytest

from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.labelling.class_edits import class_name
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


def test_a_merged_class_hands_over_its_keywords_and_gives_up_its_key():
    notes = LabelNotes(("a", "b", "c"), {"a": ("x", "y"), "c": ("y", "z")})
    assert notes.with_classes_renamed({"a": "c"}) == LabelNotes(("b", "c"), {"c": ("y", "z", "x")})
    assert notes.with_classes_renamed({"a": "d"}) == LabelNotes(("d", "b", "c"), {"c": ("y", "z"), "d": ("x", "y")})
