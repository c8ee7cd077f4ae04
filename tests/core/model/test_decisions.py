import numpy as np
import pytest
from numpy.testing import assert_allclose

from nbgui.core.contract.settings import CutOff, Decision, Variant, Words
from nbgui.core.model import prediction
from nbgui.core.model.decisions import Answers, cut_off_of, posterior
from nbgui.core.model.model import Model
from nbgui.core.model.prediction import classify_table
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.predictions import notes
from tests.building import SHAPES, cases_of, dataset_of, model_of

CLASSES = ("A", "B", "C")


def notes_on(model, cells):
    classified = classify_table(Model.of(model), cases_of(model, cells), Progress())
    return notes(classified.remarks, len(classified.table)).to_pylist()


def test_the_posterior_is_never_nan():
    scores = np.array([[-1e6, -np.inf, -np.inf], [-1e6 + np.log(3), 0, -np.inf]])
    assert_allclose(posterior(scores), [[0.25, 0, 0], [0.75, 1, 0]])


def test_the_answer_has_the_least_expected_cost():
    probabilities = np.random.default_rng(0).dirichlet([1, 1, 1], 200)
    decision = Decision({"A": {"B": 9, "C": 4}, "C": {"A": 0.5}, "gone": {"A": 7}})
    expected = probabilities @ [[0, 9, 4], [1, 0, 1], [0.5, 1, 0]]
    assert (Answers.of(CLASSES, probabilities.T, decision).chosen == expected.argmin(1)).all()
    assert (Answers.of(CLASSES, probabilities.T, Decision()).chosen == probabilities.argmax(1)).all()


def test_ties_doubts_and_impossible_rows_are_marked():
    probabilities = np.array([[0.2, 0.4, 0.1 + 0.3 + 1e-16], [0, 0, 0], [0.1, 0.2, 0.7]]).T
    answers = Answers.of(CLASSES, probabilities, Decision(unsure_below=0.7))
    assert answers.chosen.tolist() == [1, -1, 2]
    assert answers.tied.tolist() == answers.unsure.tolist() == [True, False, False]
    assert [answers.best_classes(row) for row in range(3)] == [[1, 2], [], [2]]


def test_costs_can_tie():
    assert Answers.of(("A", "B"), np.array([[0.25], [0.75]]), Decision({"A": {"B": 3}})).tied[0]


def test_notes_name_the_values_that_rule_out_every_class():
    model = model_of(dataset_of(SHAPES), smoothing=0)
    certain, impossible = notes_on(model, {"colour": ["red", "red"], "size": ["small", "big"]})
    assert certain == ""
    assert all(part in impossible for part in ("λ", "“red”", "“big”"))


@pytest.mark.parametrize("words", Words)
def test_notes_name_what_gave_no_evidence(words, monkeypatch):
    monkeypatch.setattr(prediction, "_ROWS_AT_A_TIME", 1)
    table = "x,colour,text,class / 1,red,good,A / 2,red,good day,A / 4,blue,bad,B / 6,blue,bad day,B / 5,red,bad,B"
    model = model_of(dataset_of(table, x="number", text="text"), words=words)
    known, unknown = notes_on(model, {"x": ["1", "many"], "colour": ["red", "green"], "text": ["good", "odd"]})
    assert known == ""
    assert all(part in unknown for part in ("“many”", "“green”", "odd", "priors"))


def test_notes_name_the_values_that_rule_out_a_class_together():
    table = "x,y,class / a,a,A / b,b,A / a,a,B / b,b,B / a,a,B"
    for variant in (Variant.TAN, Variant.AODE):
        (note,) = notes_on(model_of(dataset_of(table), variant=variant, smoothing=0), {"x": "a", "y": "b"})
        assert "rules out" in note


def test_notes_name_the_absent_word_that_rules_out_a_class():
    table = "text,class / hello you,A / hello me,A / bye you,B / bye me,B"
    model = model_of(dataset_of(table, text="text"), variant=Variant.BERNOULLI, smoothing=0)
    (note,) = notes_on(model, {"text": "you"})
    assert "hello" in note and "bye" in note


def test_a_cut_off_alone_decides_about_its_class():
    probabilities = np.array([[0.5, 0.3, 0.2], [0.2, 0.5, 0.3], [0.3, 0.45, 0.25], [0.05, 0.15, 0.8]]).T
    costs = {"A": {"B": 9.0}, "C": {"A": 50.0, "B": 50.0}}

    def chosen(probability, costs):
        return Answers.of(
            tuple("ABC"), probabilities, Decision(costs, cut_off=CutOff("C", probability))
        ).chosen.tolist()

    assert chosen(0.25, {}) == [0, 2, 1, 2]
    assert chosen(0.9, {}) == [0, 1, 1, 1]
    assert chosen(0.25, costs) == [0, 2, 0, 2]


@pytest.mark.parametrize(("sizes", "expected"), [([9, 1], CutOff("B", 0.2)), ([1, 9], CutOff("A", 0.8))])
def test_costs_imply_a_cut_off_for_the_smaller_of_two_classes(sizes, expected):
    assert cut_off_of(("A", "B"), Decision({"B": {"A": 4.0}}), np.array(sizes)) == expected
