"""Explanations, flips and the nomogram agree with the scorer."""

from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nbgui.core.contract.settings import Decision, Prior, Settings, Stage, TokenizerOptions, Variant
from nbgui.core.explain.counterfactuals import Change, smallest_counterfactual
from nbgui.core.explain.explanation import explain, tinted_texts
from nbgui.core.explain.nomogram import has_nomogram, nomogram
from nbgui.core.features.text.spans import word_spans
from nbgui.core.io.open_for_model import table_of_cells
from nbgui.core.model.terms.base import Use
from nbgui.core.model.terms.tables import log_sum
from nbgui.core.runtime.progress import Progress
from tests.building import (
    SHAPES,
    dataset_of,
    every_setting_and_weights,
    explained,
    mixed_dataset,
    mixed_table,
    model_of,
    probabilities_of,
    rows_of,
)

DATASET, NEW = mixed_dataset(mixed_table(90)), mixed_table(6, seed=1)
NEW["colour"][0], NEW["note"][0], NEW["note"][1], NEW["length"][1] = "violet", "good odd good", "", ""
REVIEWS = "text,class / good café,A / very good,A / 质量很好,A / bad,B / very bad,B / 质量很差,B"


@every_setting_and_weights
def test_each_factor_is_what_its_shown_ratio_or_parts_give(settings):
    model = model_of(DATASET, settings)
    for row in range(len(NEW["colour"])):
        explanation = explained(model, rows_of(NEW, [row]))
        for evidence in (step.evidence for step in explanation.steps):
            if evidence.ratio is not None:
                power = -evidence.times if evidence.ratio.inverted else evidence.times
                assert_allclose(evidence.ratio.value**power, np.exp(evidence.log_factor))
            if evidence.parts:
                products = np.array([sum(factor.log_factor for factor in part) for part in evidence.parts])
                assert_allclose(log_sum(products) - np.log(len(products)), evidence.log_factor)


def test_the_tints_of_the_weighted_model_add_up():
    model = model_of(mixed_dataset(mixed_table(300)), variant=Variant.BEST, stage=Stage.CHARACTERS)
    explanation = explained(model, {"note": "good fine late"})
    (tinted,) = tinted_texts(explanation)
    from_text = sum(step.added for step in explanation.steps if step.term.columns == ("note",))
    assert sum(pull for _, pull in tinted.words) == pytest.approx(explanation.pull(from_text))


def test_steps_say_what_was_skipped():
    steps = explained(model_of(dataset_of(SHAPES)), {"colour": "green", "size": ""}).steps
    assert [(step.evidence.use, step.evidence.values) for step in steps] == [
        (Use.UNSEEN, ("green",)),
        (Use.BLANK, ("",)),
    ]


@pytest.mark.parametrize("ngrams", [1, 2])
def test_tints_lie_on_the_words_as_typed_and_add_up(ngrams):
    model = model_of(dataset_of(REVIEWS, text="text"), tokenizing=TokenizerOptions(ngrams=ngrams))
    explanation = explained(model, {"text": "Very ＧＯＯＤ, odd Cafe\u0301! 很差 good"})
    (tinted,) = tinted_texts(explanation)
    pulls = {tinted.text[span.start : span.end]: pull for span, pull in tinted.words}
    assert pulls["odd"] is None and pulls["ＧＯＯＤ"] > 0 and pulls["Cafe\u0301"] > 0 and pulls["很差"] < 0
    assert sum(pull or 0 for pull in pulls.values()) == pytest.approx(explanation.pull(explanation.scores))


@every_setting_and_weights
def test_a_suggested_flip_really_flips(settings):
    model, flips = model_of(DATASET, settings), 0
    for case in (rows_of(NEW, [row]) for row in range(4)):
        explanation = explained(model, case)
        if counterfactual := smallest_counterfactual(explanation, Progress()):
            words, flips = case[counterfactual.column][0].split(), flips + 1
            cell = {
                Change.SET: counterfactual.value,
                Change.ADD_WORD: " ".join([*words, counterfactual.value]),
                Change.REMOVE_WORD: " ".join(word for word in words if word != counterfactual.value),
            }[counterfactual.change]
            (changed,) = probabilities_of(model, case | {counterfactual.column: [cell]})
            assert changed.argmax() == counterfactual.answer != explanation.answers.chosen[0]
            assert changed.max() == pytest.approx(counterfactual.probability)
    assert flips


@pytest.mark.parametrize("cells", [{"note": "!!!"}, {"colour": "red"}], ids=["no word", "no column"])
def test_a_case_without_words_is_explained(cells):
    model = model_of(DATASET, prior=Prior.TYPED, typed_priors={"A": 2, "B": 1, "C": 1})
    case = table_of_cells(model.schema, {name: [cell] for name, cell in cells.items()})
    explanation = explain(model, case, Progress())
    assert tinted_texts(explanation)[0].words == [] and smallest_counterfactual(explanation, Progress()).answer != 0


def test_a_number_flips_just_past_the_boundary():
    model = model_of(dataset_of("x,class / 1.0,A / 3.0,A / 7.0,B / 9.0,B", x="number"))
    assert 5 < float(smallest_counterfactual(explained(model, {"x": 2.5}), Progress()).value) <= 5.2


def test_a_flip_follows_the_costs():
    model = model_of(dataset_of(SHAPES), decision=Decision({"A": {"B": 100}}))
    assert smallest_counterfactual(explained(model, {"colour": "blue", "size": "small"}), Progress()) is None


def test_a_date_flips_to_the_nearest_day_that_does():
    table = "day,class / 2024-01-01,A / 2024-01-08,A / 2024-01-03,B / 2024-01-10,B"
    explanation = explained(model_of(dataset_of(table, day="date")), {"day": "2024-01-15"})
    assert smallest_counterfactual(explanation, Progress()).value == "2024-01-17"


@every_setting_and_weights
def test_every_nomogram_mark_is_a_number(settings):
    model = model_of(DATASET, settings)
    assert has_nomogram(model) == (settings.variant is not Variant.AODE)
    for scale in nomogram(model, 2, 0, Progress()).scales if has_nomogram(model) else []:
        assert len(scale.labels) == len(scale.points) and not np.isnan(scale.points).any()


@pytest.mark.parametrize("variant", [Variant.AUTO, Variant.KERNEL, Variant.BERNOULLI])
def test_a_mark_moves_the_log_odds_by_its_points(variant):
    def log_odds(cells):
        probabilities = probabilities_of(model, cells)
        return np.log(probabilities[:, 2] / probabilities[:, 0])

    model = model_of(DATASET, variant=variant)
    drawn = nomogram(model, 2, 0, Progress())
    for scale in drawn.scales:
        (column,) = scale.part.features[0].columns
        if variant is Variant.BERNOULLI and column in ("length", "visits"):
            continue
        without = log_odds({column: "unknownword" if column == "note" else ""})
        found = log_odds({column: [label for (label,) in scale.labels]}) - without
        assert_allclose(found, scale.points, atol=0.02)
        assert drawn.start == pytest.approx(log_odds({"note": "unknownword"})[0])


def test_each_text_of_a_case_is_split_once_in_the_search_for_a_change():
    texts = ["good fine day", "bad poor day"] * 6
    columns = {f"note{number}": texts for number in range(8)}
    dataset = dataset_of(columns | {"class": ["yes", "no"] * 6}, **dict.fromkeys(columns, "text"))
    explanation = explained(model_of(dataset, Settings(Variant.STANDARD)), dict.fromkeys(columns, texts[:1]))
    with patch("nbgui.core.explain.explanation.word_spans", wraps=word_spans) as split:
        smallest_counterfactual(explanation, Progress())
    assert split.call_count == len(columns)
