import zipfile

import numpy as np
import pytest
from msgspec.structs import replace

from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.contract.settings import Settings, Variant
from nbgui.core.data.cases import Cases
from nbgui.core.data.tag_lists import NO_TAG, join_tags, split_tags
from nbgui.core.data.tagging import for_tag, has_tags, tags_of, with_tags_decided
from nbgui.core.labelling.class_edits import relabel
from nbgui.core.labelling.learning import learn
from nbgui.core.model.prediction import classify_table
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import load_model, save_model
from nbgui.core.workflows.train import train
from nbgui.core.workflows.update import add_rows
from nbgui.presentation import predictions
from tests.building import dataset_of, model_of, refused
from tests.core.labelling.texts import TAG_WORDS, partly_labelled, tagged_texts

TEXTS, LISTS = tagged_texts(300)


def classes(*cells):
    return dataset_of({"x": ["1"] * len(cells), "class": cells})


@pytest.fixture(scope="module")
def dataset():
    return dataset_of({"text": TEXTS, "class": LISTS}, text="text")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (("口味", "速度", "口味、速度", "速度，口味"), True),
        (("a; b", "b", "a|c", "c"), True),
        (("Yes, often", "Yes, seldom", "No", "Yes"), False),
        (("male, old", "male, young", "female, old", "female, young"), False),
        (("Paris, France", "Lyon, France", "Berlin", "Rome"), False),
        (("1,000", "1", "2,000", "2"), False),
        (("a",) * 100 + ("b",) * 100 + ("a, b",), False),
    ],
)
def test_lists_are_told_from_names_with_commas(cells, expected):
    assert has_tags(classes(*cells, *cells)) is expected
    assert has_tags(with_tags_decided(classes(*cells), has_tags=not expected)) is not expected


def test_a_tag_is_read_whatever_its_case_order_or_separator():
    dataset = classes("taste, speed", "Speed；taste", "speed", "speed", NO_TAG, "", "tasteless")
    assert tags_of(dataset) == {"speed": 4, "taste": 2, "tasteless": 1}
    cells = for_tag(dataset, "taste").table["class"].cleaned.to_pylist()
    assert cells == ["taste: yes"] * 2 + ["taste: no"] * 3 + ["", "taste: no"]


def test_each_tag_is_the_model_of_its_own_yes_or_no_column(dataset):
    settings = Settings(Variant.STANDARD)
    tags = train(dataset, settings, Progress()).model
    answers = tags.classify(Cases(dataset.table), Progress())
    assert set(tags.classes) == set(TAG_WORDS)
    for tag, probabilities in zip(tags.classes, answers.probabilities, strict=True):
        alone = dataset_of({"text": TEXTS, "class": [int(tag in split_tags(cell)) for cell in LISTS]}, text="text")
        assert probabilities == pytest.approx(model_of(alone).probabilities(Cases(alone.table), Progress())[1])


def test_the_answer_joins_the_tags_and_survives_saving(dataset, tmp_path):
    save_model(train(dataset, Settings(), Progress()).model, tmp_path / "model")
    answers = load_model(tmp_path / "model").classify(Cases(dataset.table), Progress()).cells.to_pylist()
    assert [set(split_tags(cell)) for cell in answers] == [set(split_tags(cell)) for cell in LISTS]


def test_a_file_that_lacks_or_repeats_a_tag_is_damaged(dataset, tmp_path):
    save_model(train(dataset, Settings(Variant.STANDARD), Progress()).model, tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model") as archive:
        first = archive.read("tags/0.nbmodel")
    for names in (["tags/1.nbmodel"], ["tags/0.nbmodel", "tags/1.nbmodel"]):
        with zipfile.ZipFile(tmp_path / "bad", "w") as archive:
            for name in names:
                archive.writestr(name, first)
        with refused("damaged_model", "bad"):
            load_model(tmp_path / "bad")


def test_added_rows_count_for_every_tag_and_a_new_tag_is_named(dataset):
    tags = train(dataset, Settings(Variant.STANDARD), Progress()).model
    added = add_rows(tags, dataset_of({"text": ["a", "b"], "class": ["taste, box", "price"]}, text="text"), Progress())
    for old, new in zip(tags.classifiers, added.model.classifiers, strict=True):
        gained = new.statistics.class_weights - old.statistics.class_weights
        assert gained.tolist() == ([2, 0] if old.settings.tag == "speed" else [1, 1])
    assert {notice.code: notice.parameters for notice in added.notices}["new_tags_not_learned"] == {"tags": ["box"]}


def test_a_tag_on_every_row_is_left_out_and_said_to_be():
    lists = [join_tags([*split_tags(cell), "all"]) for cell in LISTS]
    trained = train(dataset_of({"text": TEXTS, "class": lists}, text="text"), Settings(Variant.STANDARD), Progress())
    assert "all" not in trained.model.tags and "tags_left_out" in [notice.code for notice in trained.notices]


def test_a_tag_left_in_the_settings_does_not_reach_plain_classes():
    trained = train(classes("a", "b"), replace(Settings(), tag="taste"), Progress())
    assert trained.classifier.classes == ("a", "b") and trained.classifier.settings.tag is None


def test_keywords_alone_give_tags():
    notes = LabelNotes(tuple(TAG_WORDS), {tag: tuple(words) for tag, words in TAG_WORDS.items()}, has_tags=True)
    answers = learn(partly_labelled(TEXTS, LISTS, [], notes), Settings(), Progress()).answers
    assert np.mean(answers.given == [[tag in cell for cell in LISTS] for tag in answers.classes]) > 0.9


def test_renaming_merging_or_deleting_a_tag_keeps_the_others_of_each_row():
    dataset = classes("a, b", "a", "b", "b, c", "c", "")
    assert relabel(dataset, {}, "a", "z") == {0: "z, b", 1: "z"}
    assert relabel(dataset, {}, "a", "b") == {0: "b", 1: "b"}
    assert relabel(dataset, {5: "a, c", 1: "c"}, "a", None) == {0: "b", 5: "c"}
    assert relabel(dataset, {}, "a", None) == {0: "b", 1: NO_TAG}


def combinations_of(tags, lengths, rows):
    random = np.random.default_rng(0)
    lists = [[f"t{tag}" for tag in random.choice(tags, random.choice(lengths), replace=False)] for _ in range(rows)]
    return {"text": [" ".join(f"about{tag}" for tag in row) for row in lists], "class": list(map(join_tags, lists))}


@pytest.mark.parametrize(("lengths", "rows"), [((1, 2, 3, 4), 4_000), ((3,), 3_000), ((5, 6), 21_000)])
def test_tags_are_learned_however_they_combine(lengths, rows):
    table = combinations_of(20, lengths, rows)
    assert len(set(table["class"])) > 2_000
    dataset = dataset_of(table, text="text")
    model = train(dataset, Settings(Variant.BERNOULLI), Progress()).model
    answers = model.classify(Cases(dataset.table), Progress()).cells.to_pylist()
    assert [set(split_tags(cell)) for cell in answers] == [set(split_tags(cell)) for cell in table["class"]]


def test_the_limit_is_on_tags_and_the_refusal_counts_them():
    assert len(tags_of(dataset_of(combinations_of(200, (1, 2, 3), 4_000), text="text"))) == 200
    with refused("tag_limit", "201"):
        dataset_of(combinations_of(201, (1, 2, 3), 4_000), text="text")


def test_many_lists_are_too_many_classes_if_they_are_numbers_or_said_to_be_no_tags():
    with refused("class_limit"):
        classes(*(f"{whole},{part}" for whole in range(10, 70) for part in range(10, 70)))
    dataset = with_tags_decided(dataset_of(combinations_of(20, (3,), 3_000), text="text"), has_tags=False)
    with refused("class_limit"):
        train(dataset, Settings(), Progress())


def test_a_column_named_as_the_class_is_guessed_whatever_the_number_of_its_lists():
    table = combinations_of(20, (1, 2, 3, 4), 4_000) | {"shop": ["north", "south"] * 2_000}
    assert dataset_of(table, target=None).schema.target == "class"


def test_a_note_about_one_tags_answer_names_that_tag():
    dataset = classes("a, b", "a", "b", "a")
    model = train(with_tags_decided(dataset, has_tags=True), Settings(Variant.CATEGORICAL), Progress()).model
    remarks = classify_table(model, dataset.table, Progress()).remarks
    note = predictions.notes(remarks, 4)[0].as_py()
    assert note.startswith("[b] A tie") and "[a]" not in note
