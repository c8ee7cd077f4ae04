"""Where texts recur, a test gives the accuracy on those seen before and on new ones."""

from itertools import product

import numpy as np
import pytest

from nbgui.core.contract.settings import CutOff, Decision, Settings, Variant
from nbgui.presentation.evaluate.headlines import headline_detail
from tests.core.evaluation.test_splits import evaluated

WORDS = ["".join(letters) for letters in product("bdgkmpt", "aeiou", repeat=2)]
COUNTS = Settings(Variant.MULTINOMIAL)


def texts_with_random_classes(count, rows):
    """`rows` says which of the texts each row has."""
    random = np.random.default_rng(0)
    texts = np.array([" ".join(random.choice(WORDS, 8)) for _ in range(count)])
    return {"text": texts[rows], "class": random.choice(["a", "b"], count)[rows]}


def test_payees_that_keep_coming_are_tested_as_they_come():
    table = texts_with_random_classes(120, np.random.default_rng(0).integers(0, 120, 1500))
    evaluation = evaluated(table, settings=COUNTS)
    seen, new = evaluation.record.on_texts
    assert seen > 0.98 and evaluation.record.accuracy > 0.98 and new < 0.72
    assert "on texts seen before" in headline_detail(evaluation.record)
    always = evaluation.decided(Decision(cut_off=CutOff("a", 0)))
    other = always.results.other_texts
    assert always.record.on_texts[1] == pytest.approx(np.mean(other.truth == 0))


@pytest.mark.parametrize("reference", ["ref {}", "INV{}", "#a{0}f{0}"])
def test_messages_that_differ_in_a_reference_number_are_one_text(reference):
    table = texts_with_random_classes(200, np.arange(800) % 200)
    table["text"] = [f"{text} {reference.format(10_000 + row)}" for row, text in enumerate(table["text"])]
    record = evaluated(table, settings=COUNTS).record
    assert record.on_texts[0] > 0.95 and record.on_texts[1] == record.accuracy < 0.62
    assert record.sample_size == pytest.approx(200)


def test_in_time_order_a_text_is_seen_if_an_earlier_period_has_it():
    rows = np.where(np.arange(800) % 2, np.arange(800), np.arange(800) % 100)
    days = (np.datetime64("2020-01-01") + np.arange(800)).astype(str)
    evaluation = evaluated(texts_with_random_classes(800, rows) | {"when": days}, settings=COUNTS)
    right = evaluation.results.right
    assert len(right) == 400 and evaluation.record.on_texts == (right[::2].mean(), right[1::2].mean())


def test_texts_that_do_not_recur_have_one_figure():
    assert evaluated(texts_with_random_classes(300, np.arange(300)), settings=COUNTS).record.on_texts is None
