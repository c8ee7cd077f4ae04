"""The checks that every model passes, whatever its family, however it was chosen, with classes or with tags."""

import csv
import re
from dataclasses import dataclass, field

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose, assert_array_equal

from nbgui.core.contract.choices import ReadOptions, Source
from nbgui.core.contract.settings import Family, Settings, Stage, Variant
from nbgui.core.data.cases import Cases
from nbgui.core.data.tag_lists import join_tags, split_tags
from nbgui.core.explain.explanation import explain
from nbgui.core.model.decisions import posterior
from nbgui.core.model.prediction import classify_table
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import load_model, save_model
from nbgui.core.workflows.corrected_export import open_to_add
from nbgui.core.workflows.train import follow_smoothing, train
from nbgui.core.workflows.update import add_rows
from nbgui.presentation.answers_file import AnswerLayout, export_answers
from nbgui.presentation.predictions import notes
from tests.building import (
    ALL_SETTINGS,
    MIXED_KINDS,
    cases_of,
    csv_file,
    dataset_for,
    dataset_of,
    mixed_table,
    refused,
    rows_of,
)
from tests.core.labelling.texts import topic_texts
from tests.short_texts import spending


@dataclass
class Example:
    """Settings, with rows to train on and other rows of the same source."""

    settings: Settings
    known: dict = field(default_factory=lambda: mixed_table(300))
    new: dict = field(default_factory=lambda: mixed_table(12, seed=5))

    def dataset(self, table):
        return dataset_of(table, **{name: kind for name, kind in MIXED_KINDS.items() if name in table})

    def trained(self, table=None, **changes):
        return train(self.dataset(table or self.known), replace(self.settings, **changes), Progress()).model


def with_tags(table):
    """Each row's class is one of its tags, and a red row has another. So has its share of the blank ones."""
    colours = [colour or ("red" if row % 4 == 0 else "") for row, colour in enumerate(table["colour"])]
    pairs = zip(table["class"], colours, strict=True)
    return table | {"class": [join_tags([name, "warm"] if colour == "red" else [name]) for name, colour in pairs]}


def tagged(settings):
    return Example(settings, with_tags(mixed_table(300)), with_tags(mixed_table(12, seed=5)))


def few_labels():
    texts, topics = topic_texts(1212, vocabulary=60)
    known = {"note": texts[:1200], "class": topics[:24] + [""] * 1176}
    return Example(Settings(), known, {"note": texts[1200:], "class": topics[1200:]})


def merchants(settings, has_tags=False):
    def table(rows, seed):
        paid = spending(rows, seed)
        pairs = zip(paid["class"], paid["text"], strict=True)
        classes = [join_tags([name, "online"] if has_tags and text < "k" else [name]) for name, text in pairs]
        return {"note": paid["text"], "class": classes}

    return Example(settings, table(500, 0), table(12, 5))


EXAMPLES = {
    **{name: Example(settings) for name, settings in ALL_SETTINGS.items()},
    **{
        f"weighted-{variant}": Example(Settings(variant, learn_weights=True))
        for variant in (Variant.AUTO, Variant.KERNEL, Variant.COMPLEMENT, Variant.TAN, Variant.AODE)
    },
    "calibrated": Example(Settings(calibrate=True)),
    "searched": Example(Settings(Variant.BEST)),
    "semi-supervised": few_labels(),
    "merchants": merchants(Settings()),
    "merchants-additive": merchants(Settings(Variant.ADDITIVE, stage=Stage.CHARACTERS)),
    "merchants-with-tags": merchants(Settings(), has_tags=True),
    "tags": tagged(Settings()),
    "tags-standard": tagged(Settings(Variant.STANDARD)),
    "tags-unsmoothed": tagged(Settings(Variant.STANDARD, smoothing=0)),
    "tags-additive": tagged(Settings(Variant.ADDITIVE, stage=Stage.PAIRS)),
}


@pytest.fixture(scope="module", params=EXAMPLES.values(), ids=EXAMPLES)
def example(request):
    return request.param


@pytest.fixture(scope="module")
def model(example):
    return example.trained()


@pytest.fixture
def cells(example):
    return {name: column for name, column in example.new.items() if name != "class"}


def answers_of(model, cells):
    return model.classify(Cases(cases_of(model, cells)), Progress())


def notes_of(model, cells):
    table = cases_of(model, cells)
    return notes(classify_table(model, table, Progress()).remarks, len(table)).to_pylist()


def assert_alike(first, second):
    assert first.classes == second.classes
    assert_allclose(first.probabilities, second.probabilities, rtol=1e-7, atol=1e-12)
    assert first.cells.to_pylist() == second.cells.to_pylist()


def exported(model, table, path, given_in=None):
    export_answers(model, dataset_for(model, table), AnswerLayout(given_in=given_in), path, Progress())
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    return {heading: [row[heading] for row in rows] for heading in rows[0]}


def test_the_examples_cover_every_variant_and_the_models_that_are_no_variant():
    assert {example.settings.variant for example in EXAMPLES.values()} == set(Variant)
    assert Family.INFERRED_WORDS in [term.family for term in EXAMPLES["semi-supervised"].trained().classifier.terms]
    assert set(EXAMPLES["tags-standard"].trained().tags) == {"A", "B", "C", "warm"}


def test_probabilities_are_valid_and_decide_the_answer(model, cells):
    answers = answers_of(model, cells)
    assert answers.classes == model.classes
    assert ((answers.probabilities >= 0) & (answers.probabilities <= 1)).all()
    for classifier in model.classifiers:
        own = answers_of(classifier, cells)
        answered = own.chosen >= 0
        assert answered.all() or classifier.can_rule_out
        assert_allclose(own.probabilities.sum(0), answered)
        assert_allclose(own.confidence, own.probabilities.max(0))
    named = [[name for name, given in zip(model.classes, row, strict=True) if given] for row in answers.given.T]
    assert list(map(split_tags, answers.cells.to_pylist())) == named
    assert_alike(model.decide(answers.probabilities), answers)


def test_it_beats_always_giving_the_commonest_answer(model, example):
    labelled = rows_of(example.known, np.flatnonzero(example.known["class"]))
    truth = [frozenset(split_tags(cell)) for cell in labelled.pop("class")]
    given = [frozenset(split_tags(cell)) for cell in answers_of(model, labelled).cells.to_pylist()]
    assert sum(one == other for one, other in zip(truth, given, strict=True)) > 1.3 * max(map(truth.count, set(truth)))


def test_the_order_of_rows_and_columns_changes_no_answer(model, cells):
    order = np.random.default_rng(0).permutation(12)
    shuffled = dict(reversed(rows_of(cells, order).items()))
    assert_alike(answers_of(model, shuffled), answers_of(model, cells)[order])


def test_a_row_gets_the_same_answer_and_note_alone_as_among_others(model, cells):
    answers, said = answers_of(model, cells), notes_of(model, cells)
    for row in range(12):
        assert_alike(answers_of(model, rows_of(cells, [row])), answers[row : row + 1])
        (alone,) = notes_of(model, rows_of(cells, [row]))
        assert sorted(re.findall(r"\w+", alone)) == sorted(re.findall(r"\w+", said[row]))  # named words have no order


def test_training_again_gives_the_same_model(model, example, cells):
    assert_alike(answers_of(example.trained(), cells), answers_of(model, cells))


def test_saving_and_loading_changes_nothing(model, cells, tmp_path):
    save_model(model, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    assert (loaded.tags, loaded.classes, loaded.columns) == (model.tags, model.classes, model.columns)
    for old, new in zip(model.classifiers, loaded.classifiers, strict=True):
        assert (new.settings, new.record) == (old.settings, old.record)
    assert_array_equal(answers_of(loaded, cells).probabilities, answers_of(model, cells).probabilities)


def test_a_blank_row_is_answered_by_the_priors_and_says_so(model, cells):
    blank = dict.fromkeys(cells, "")
    for classifier in model.classifiers:
        assert_allclose(answers_of(classifier, blank).probabilities[:, 0], classifier.priors)
    assert "No evidence" in notes_of(model, blank)[0]


@pytest.mark.parametrize(("column", "odd"), [("colour", "mauve"), ("length", "long")])
def test_an_unseen_or_unreadable_cell_counts_as_blank_and_is_named_once(model, example, column, odd):
    cells = {name: cells for name, cells in mixed_table(12, seed=5).items() if name in example.new}
    odd_cells, blank_cells = (cells | {column: [cell] * 12} if column in cells else cells for cell in (odd, ""))
    assert_alike(answers_of(model, odd_cells), answers_of(model, blank_cells))
    assert [note.count(f"“{odd}”") for note in notes_of(model, odd_cells)] == [int(column in model.columns)] * 12


def test_the_explanation_adds_up_to_the_answer(model, cells):
    answers = answers_of(model, cells)
    for row in range(12):
        case = cases_of(model, rows_of(cells, [row]))
        explanations = [explain(classifier, case, Progress()) for classifier in model.classifiers]
        assert_alike(model.joined([one.answers for one in explanations]), answers[row : row + 1])
        for one in explanations:
            scores = one.start + sum(step.added for step in one.steps)
            assert_allclose(scores, one.scores, atol=1e-9)
            assert_allclose(posterior(scores[:, None]), one.answers.probabilities, atol=1e-9)


def test_added_rows_count_once_and_equal_training_on_all_unless_a_notice_says_otherwise(model, example, cells):
    rows = dataset_for(model, example.new)
    added = add_rows(model, rows, Progress())
    assert added.model.classes == model.classes
    for old, new in zip(model.classifiers, added.model.classifiers, strict=True):
        assert new.statistics.rows == old.statistics.rows + 12
    if not any(notice.code.startswith("kept_") for notice in added.notices):
        at_once = example.trained({name: column + example.new[name] for name, column in example.known.items()})
        order = [at_once.classes.index(name) for name in model.classes]
        expected = answers_of(at_once, cells).probabilities[order]
        assert_allclose(answers_of(added.model, cells).probabilities, expected, atol=1e-9)
    with refused("rows_already_counted"):
        add_rows(added.model, rows, Progress())


def test_a_live_smoothing_equals_training_with_it(model, example, cells):
    settings, dataset = replace(model.classifier.settings, smoothing=4), example.dataset(example.known)
    moved = model.with_settings(settings)
    if moved.lags_behind(settings):
        moved = follow_smoothing(moved, dataset, settings, Progress()).model
    assert_alike(answers_of(moved, cells), answers_of(train(dataset, settings, Progress()).model, cells))


def test_the_export_has_the_input_the_answers_and_the_notes(model, example, tmp_path):
    table = {name: [*column, column[0] if name == "class" else ""] for name, column in example.new.items()}
    written, answers = exported(model, table, tmp_path / "out.csv"), answers_of(model, table)
    headings = [f"P({name})" for name in model.classes]
    assert list(written) == [*table, "predicted", *headings, "note 2"]  # the input has a "note"
    assert {name: written[name] for name in table} == table
    assert written["predicted"] == answers.cells.to_pylist()
    assert_allclose([[float(cell or 0) for cell in written[name]] for name in headings], answers.probabilities)
    assert written["note 2"] == notes_of(model, table) and written["note 2"][-1]


def test_a_persons_class_replaces_the_models_answer_in_the_export(model, example, tmp_path):
    given = [model.classes[-1]] * 6
    table = example.new | {"class": given + [""] * 6}
    plain, finished = (exported(model, table, tmp_path / "out.csv", given_in) for given_in in (None, "class"))
    assert finished["answer"] == given + plain["predicted"][6:]
    assert finished["answered by"] == ["person"] * 6 + ["model" if cell else "" for cell in plain["predicted"][6:]]
    assert finished["note 2"] == [""] * 6 + plain["note 2"][6:]
    for heading in (f"P({name})" for name in model.classes):
        assert finished[heading] == plain[heading]


def test_its_own_export_teaches_only_what_a_person_corrected(model, example, tmp_path):
    written = exported(model, example.new, tmp_path / "out.csv") | {"class": [example.new["class"][0]] + [""] * 11}
    row = next(row for row in range(1, 12) if written["predicted"][row])
    written["predicted"][row] = next(name for name in model.classes if name != written["predicted"][row])
    corrected = open_to_add(model, Source(str(csv_file(tmp_path / "back.csv", written))), ReadOptions(), Progress())
    assert np.flatnonzero(~corrected.table["class"].blank).tolist() == [0, row]
