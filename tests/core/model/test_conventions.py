from statistics import NormalDist

import pytest

from nbgui.core.contract.settings import Denominator, Variance, Variant
from nbgui.core.explain.explanation import explain
from nbgui.core.explain.scorecard import scorecard
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.classify.verdict import verdict
from nbgui.presentation.model.score_tables import table_grid
from tests.building import cases_of, dataset_of, model_of, probabilities_of


def note_of(model):
    card = scorecard(model)
    return table_grid(card, card.tables[0]).note


def test_the_sample_variance_divides_by_n_minus_one_and_the_formula_says_so():
    first, second = [1.0, 2.5, 3.0], [4.0, 5.5, 7.5]
    dataset = dataset_of({"x": first + second, "class": "AAABBB"})
    model = model_of(dataset, variant=Variant.GAUSSIAN, variance=Variance.SAMPLE)
    a, b = (NormalDist.from_samples(values).pdf(3.4) for values in (first, second))
    assert probabilities_of(model, {"x": 3.4})[0, 0] == pytest.approx(a / (a + b))
    assert note_of(model).endswith("n − 1") and note_of(model_of(dataset)).endswith("by n")


def test_a_denominator_of_two_is_worked_in_the_table_that_is_copied():
    """“a” is (2 + 1) / (3 + 2) in A and (0 + 1) / (2 + 2) in B, so A gets 12/17."""
    dataset = dataset_of("text,class / a a b,<A> / c d,B", text="text")
    model = model_of(dataset, variant=Variant.MULTINOMIAL, denominator=Denominator.TWO)
    assert probabilities_of(model, {"text": "a"})[0, model.classes.index("<A>")] == pytest.approx(12 / 17)
    assert "do not sum to 1" in note_of(model)
    shown = verdict(explain(model, cases_of(model, {"text": "a"}), Progress()), None)
    assert "“a”\t(2 + 1) / (3 + 2×1) = 0.6000\t(0 + 1) / (2 + 2×1) = 0.2500" in shown.table_text
    assert "<table" in shown.table_html and "&lt;A&gt;" in shown.table_html and "do not sum to 1" in shown.table_html
