import csv

import pytest

from nbgui.core.contract.choices import ReadOptions, Source
from nbgui.core.io.open_for_model import open_for_model
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.corrected_export import open_to_add
from nbgui.core.workflows.update import add_rows
from nbgui.presentation.answers_file import AnswerLayout, export_answers
from tests.building import csv_file, dataset_of, model_of, refused
from tests.core.labelling.texts import partly_labelled, topic_texts

TEXTS, LABELS = topic_texts(260, vocabulary=20)


@pytest.fixture(scope="module")
def classifier():
    return model_of(dataset_of({"text": TEXTS[:200], "class": LABELS[:200]}, text="text"))


@pytest.fixture
def exported(classifier, tmp_path):
    source = Source(str(csv_file(tmp_path / "new.csv", {"text": TEXTS[200:]})))
    dataset = open_for_model(source, classifier.schema, ReadOptions(), Progress(), needed=classifier.columns)
    export_answers(Model.of(classifier), dataset, AnswerLayout(), tmp_path / "out.csv", Progress())
    return tmp_path / "out.csv"


def edit(path, column, cells):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    for row, cell in cells.items():
        rows[row][column] = cell
    csv_file(path, {name: [row.get(name, "") for row in rows] for name in dict.fromkeys([*rows[0], column])})


def added(classifier, path):
    """The rows that each class gained, and the notices by code."""
    trained = add_rows(
        Model.of(classifier),
        open_to_add(Model.of(classifier), Source(str(path)), ReadOptions(), Progress()),
        Progress(),
    )
    before = dict(zip(classifier.classes, classifier.statistics.class_weights, strict=True))
    after = zip(trained.classifier.classes, trained.classifier.statistics.class_weights, strict=True)
    gained = {name: rows - before.get(name, 0) for name, rows in after if rows != before.get(name)}
    return gained, {notice.code: notice.parameters for notice in trained.notices}


def test_an_untouched_export_is_refused(classifier, exported):
    with refused("export_not_corrected", "predicted"):
        added(classifier, exported)


def test_a_corrected_export_is_added_less_the_answers_that_were_erased(classifier, exported):
    edit(exported, "predicted", {0: "staff", 1: "staff", 2: ""})
    gained, notices = added(classifier, exported)
    assert gained["staff"] == 2 and sum(gained.values()) == 59
    assert notices["corrected_export_added"] == {"answers": "predicted", "corrected": 2, "confirmed": 57}


def test_a_class_column_beside_the_answers_says_which_rows_were_reviewed(classifier, exported):
    edit(exported, "class", {0: "food", 5: "staff"})
    assert added(classifier, exported)[0] == {"food": 1, "staff": 1}


def test_filled_in_answers_are_taken_only_where_they_were_corrected(classifier, tmp_path):
    export_answers(
        Model.of(classifier),
        partly_labelled(TEXTS[200:], LABELS[200:], [0]),
        AnswerLayout(given_in="class"),
        tmp_path / "out.csv",
        Progress(),
    )
    edit(tmp_path / "out.csv", "answer", {7: "staff"})
    assert added(classifier, tmp_path / "out.csv")[0] == {LABELS[200]: 1, "staff": 1}


def test_any_other_file_still_needs_its_class_column(classifier, tmp_path):
    with refused("class_column_missing"):
        added(classifier, csv_file(tmp_path / "new.csv", {"text": TEXTS[200:], "predicted": LABELS[200:]}))
