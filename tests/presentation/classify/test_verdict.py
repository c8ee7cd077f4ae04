import pytest

from nbgui.locations import RESOURCES
from nbgui.presentation.classify.verdict import flip_sentence, verdict
from nbgui.presentation.figures import Boxes
from tests.building import SHAPES, dataset_of, every_setting, explained, mixed_dataset, mixed_table, model_of

TEXTBOOK = (RESOURCES / "samples" / "two_features.csv").read_text().strip()


@pytest.mark.parametrize(
    ("smoothing", "lines"),
    [
        (0, ["9/15 × 3/9 × 1/9 = 1/45", "6/15 × 2/6 × 3/6 = 1/15", "P(x) = 1/15 + 1/45 = 4/45", "= 3/4 = 75.0%"]),
        (1, ["10/17 × 4/12 × 2/12 = 5/153", "7/17 × 3/9 × 4/9 = 28/459", "= 28/43 = 65.1%"]),
    ],
)
def test_the_textbook_case_reads_in_exact_fractions(smoothing, lines):
    model = model_of(dataset_of(TEXTBOOK, "Y"), smoothing=smoothing)
    calculation = verdict(explained(model, {"X1": "2", "X2": "S"}), None).calculation
    assert [line for line in lines if line not in calculation] == []


def test_certain_impossible_tied_and_skipped():
    model = model_of(dataset_of(SHAPES), smoothing=0)
    assert verdict(explained(model, {"colour": "red", "size": "small"}), None).answer == "A · 100%"
    impossible = verdict(explained(model, {"colour": "red", "size": "big"}), None)
    assert impossible.answer == "No answer" and "colour = red" in impossible.remarks
    assert "green" in verdict(explained(model, {"colour": "green"}), None).skipped
    even = model_of(dataset_of("x,class / a,A / a,B / b,A / b,B"))
    assert verdict(explained(even, {"x": "a"}), None).answer == "A tie"


def test_a_blank_case_is_not_said_to_resist_every_change():
    model = model_of(dataset_of(TEXTBOOK, "Y"))
    assert flip_sentence(explained(model, {"X1": "", "X2": ""}), None) == ""
    assert flip_sentence(explained(model, {"X1": "2", "X2": "S"}), None).startswith("No single change")


def test_a_long_text_uses_logs_and_is_not_rounded_to_certainty():
    model = model_of(dataset_of("text,class / good day,A / bad day,B", text="text"))
    shown = verdict(explained(model, {"text": "good " * 5000}), None)
    assert shown.answer == "A · >99.9%" and "ln P(x)" in shown.calculation


@every_setting
def test_the_evidence_chart_ends_at_the_posterior_odds(settings):
    table = mixed_table(90)
    model = model_of(mixed_dataset(table), settings)
    explanation = explained(model, {name: cells[4] for name, cells in table.items() if name != "class"})
    odds, figure = explanation.pull(explanation.scores), verdict(explanation, None).evidence
    last = max((mark for mark in figure.marks if isinstance(mark, Boxes)), key=lambda boxes: boxes.top.max())
    assert last.right[-1] == pytest.approx(odds, abs=0.006) or (odds == float("inf") and last.right[-1] > 0)
