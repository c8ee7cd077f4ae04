"""The headline of a model whose class of interest is rare."""

import numpy as np
import pytest

from nbgui.core.contract.settings import Decision
from nbgui.core.evaluation.metrics import measure
from nbgui.core.evaluation.results import Results
from nbgui.core.model.decisions import Answers
from nbgui.presentation.evaluate.headlines import headline, headline_detail, reliability


def results_of(is_fraud, chances):
    answers = Answers.of(("fraud", "ok"), np.array([chances, 1 - chances]), Decision())
    return Results(answers, answers.classes, np.where(is_fraud, 0, 1), None)


def test_the_headline_says_what_the_top_tenth_finds():
    places = np.arange(1000)
    results = results_of((places < 20) | (places >= 970), 0.4 - places / 4000)
    record = results.record
    assert (record.top_tenth.found, record.top_tenth.precision) == pytest.approx((0.4, 0.2))
    assert record.top_tenth.found == measure(results).gains["fraud"][0]
    assert "finds 40% of “fraud”; chance finds 10%" in headline(record)
    detail = headline_detail(record)
    assert "20.0% of that tenth were “fraud”, against 5.0% of all 1,000 rows" in detail
    assert "Rank by" in detail and "guessing" not in detail


def test_a_rare_answer_does_not_borrow_the_record_of_the_common_one():
    places = np.arange(1000)
    record = results_of((places < 2) | (places >= 950), np.where(places < 20, 0.65, 0.35)).record
    assert "the answer “fraud” was right 10% of the time (2 of 20)" in reliability(record, "fraud", 0.65)
    assert "60% to 70% confident were right 93%" in reliability(record, "ok", 0.65)


def test_a_ranking_by_chance_is_called_so():
    record = results_of(np.arange(1000) % 20 == 0, np.full(1000, 0.05)).record
    assert "finds 10% of" in headline(record) and "not clearly better than chance" in headline_detail(record)


@pytest.mark.parametrize("every", [2, 5])
def test_a_common_class_that_is_told_well_keeps_its_accuracy(every):
    is_fraud = np.arange(1000) % every == 0
    assert headline(results_of(is_fraud, np.where(is_fraud, 0.9, 0.1)).record).startswith("Right 100%")
