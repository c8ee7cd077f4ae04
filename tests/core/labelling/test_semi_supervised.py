import zipfile

import numpy as np
import pytest
from msgspec.structs import replace

from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.contract.settings import Settings, Validation, Variant
from nbgui.core.model.model import Model
from nbgui.core.model.terms.inferred import InferredWords
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import save_model
from nbgui.core.workflows.train import train
from nbgui.core.workflows.update import add_rows
from nbgui.core.workflows.validate import validate
from nbgui.presentation.model.model_tables import all_grids
from tests.building import dataset_for, dataset_of, model_of, probabilities_of, refused
from tests.core.labelling.texts import TOPICS, accuracy, partly_labelled, topic_texts, word

TEXTS, LABELS = topic_texts(1200, vocabulary=60)


@pytest.fixture(scope="module")
def few():
    dataset = partly_labelled(TEXTS, LABELS, range(24))
    return dataset, train(dataset, Settings(), Progress())


def auto_model(dataset):
    return model_of(dataset, Settings())


def is_inferred(classifier):
    return any(isinstance(term, InferredWords) for term in classifier.terms)


def test_unlabelled_texts_teach_words_that_no_labelled_text_holds(few):
    dataset, trained = few
    assert accuracy(trained.classifier, dataset, LABELS) > 0.95
    assert accuracy(model_of(dataset, variant=Variant.MULTINOMIAL), dataset, LABELS) < 0.85
    assert "learned_from_unlabelled" in [notice.code for notice in trained.notices]


def test_the_one_table_keeps_counted_and_inferred_apart(few):
    classifier = few[1].classifier
    (table,) = (classifier.table(table_ref) for table_ref in classifier.table_refs)
    words = table.labels[0].to_pylist()
    for some_word in (TEXTS[0].split()[0], word("food", 3)):
        holders = [row for row, text in enumerate(TEXTS) if some_word in text.split()]
        counted = [sum(row < 24 and LABELS[row] == name for row in holders) for name in classifier.classes]
        assert table.counts[:, words.index(some_word)].tolist() == counted
        assert table.inferred[:, words.index(some_word)].sum() == pytest.approx(len(holders) - sum(counted), rel=1e-4)


def test_the_model_page_names_both_kinds_of_count(few):
    headings = [field.full_heading for grid in all_grids(few[1].classifier) for field in grid.fields]
    assert {"Count: food", "Inferred: food"} <= set(headings)


def test_the_file_holds_no_lone_word_number_or_excluded_text(tmp_path):
    texts = list(TEXTS)
    texts[0] += " okonkwo"
    texts[500] += " vasquez"
    for row in (501, 502, 503):
        texts[row] += " 13812345678"
    for row in (600, 601, 602):
        texts[row] += " confidential"
    classifier = auto_model(partly_labelled(texts, LABELS, range(24), excluded=(600, 601, 602)))
    save_model(Model.of(classifier), tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert is_inferred(classifier) and word("food", 3).encode() in content
    assert not [secret for secret in (b"okonkwo", b"vasquez", b"13812345678", b"confidential") if secret in content]


def test_it_is_not_used_where_it_tests_worse():
    # The class hangs on one word, and has nothing to do with the topics that the unlabelled texts show.
    random = np.random.default_rng(1)
    labels = random.choice(["yes", "no"], 1200).tolist()
    marks = [{"yes": "refund", "no": "thanks"}[label] for label in labels[:300]] + ["refund thanks"] * 900
    texts = [f"{text} {mark}" for text, mark in zip(topic_texts(1200, (0.5, 0.5), vocabulary=8)[0], marks, strict=True)]
    dataset = partly_labelled(texts, labels, range(300))
    trained = train(dataset, Settings(), Progress())
    assert not is_inferred(trained.classifier)
    assert "unlabelled_tested_worse" in [notice.code for notice in trained.notices]


def test_validation_claims_nothing_on_random_labels():
    labels = np.random.default_rng(2).choice(["yes", "no"], 1200).tolist()
    evaluation = validate(partly_labelled(TEXTS, labels, range(200)), Settings(), Validation(folds=4), Progress())
    assert evaluation.metrics.accuracy < 0.6


def test_validation_tests_the_model_that_learns_from_unlabelled_texts(few):
    assert validate(few[0], Settings(), Validation(folds=4), Progress()).metrics.accuracy > 0.9


def test_keywords_alone_give_a_model():
    keywords = {topic: (word(topic, 1), word(topic, 2)) for topic in TOPICS[:3]}
    dataset = partly_labelled(TEXTS, LABELS, [], LabelNotes(keywords=keywords))
    assert accuracy(auto_model(dataset), dataset, LABELS) > 0.9


def test_keywords_that_no_text_holds_give_no_model():
    with refused("no_labelled_rows"):
        auto_model(partly_labelled(TEXTS, LABELS, [], LabelNotes(keywords={"a": ("(nowhere",), "b": ("x*",)})))


def test_other_columns_still_count():
    # Two classes share a topic, and only the branch tells them apart.
    branches = np.random.default_rng(3).choice(["north", "south"], 1200).tolist()
    labels = [f"food {branch}" if label == "food" else label for label, branch in zip(LABELS, branches, strict=True)]
    dataset = partly_labelled(TEXTS, labels, range(120), branch=branches)
    classifier = auto_model(dataset)
    assert is_inferred(classifier) and accuracy(classifier, dataset, labels) > 0.9


def test_added_rows_move_the_weights_and_may_bring_a_class(few):
    classifier, text = few[1].classifier, " ".join(word("any", number) for number in range(6))
    added = add_rows(
        Model.of(classifier), dataset_for(classifier, {"text": [text] * 30, "class": ["speed"] * 30}), Progress()
    )
    speed = classifier.classes.index("speed")
    assert probabilities_of(added.classifier, {"text": text})[0, speed] > max(
        0.8, probabilities_of(classifier, {"text": text})[0, speed]
    )
    assert "kept_inferred_words" in [notice.code for notice in added.notices]

    widened = add_rows(
        Model.of(classifier), dataset_for(classifier, {"text": [text] * 30, "class": ["a new one"] * 30}), Progress()
    )
    assert probabilities_of(widened.classifier, {"text": text}).argmax() == 0
    assert accuracy(widened.classifier, few[0], LABELS) > 0.9


def test_fully_labelled_data_and_other_variants_are_left_alone(few):
    assert not is_inferred(auto_model(dataset_of({"text": TEXTS[:200], "class": LABELS[:200]}, text="text")))
    assert not is_inferred(model_of(few[0], replace(Settings(), variant=Variant.COMPLEMENT)))
