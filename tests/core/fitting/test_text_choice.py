"""Auto and the search on merchants, stock phrases and many small classes."""

from fractions import Fraction

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose

from nbgui.core.contract.settings import Family, Prior, Settings, Stage, Variant
from nbgui.core.data import limits
from nbgui.core.data.cases import Cases, TrainingData
from nbgui.core.explain.explanation import explain, tinted_texts
from nbgui.core.explain.scorecard import scorecard
from nbgui.core.features.word_features import RareWords, WholeTextOf
from nbgui.core.fitting.recipe import Recipe
from nbgui.core.fitting.recurring_texts import earlier_holders, whole_text_logs
from nbgui.core.model.listing import Listing
from nbgui.core.model.model import Model
from nbgui.core.model.prediction import classify_table
from nbgui.core.model.terms.whole_text import WholeText
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.classify.calculation import skipped
from nbgui.presentation.classify.calculation_table import evidence_lines
from nbgui.presentation.classify.reasons import reason_columns
from nbgui.presentation.model.choices import auto_choices
from nbgui.presentation.model.examples import examples_grid
from nbgui.presentation.model.score_tables import table_grid
from tests.building import cases_of, dataset_of, model_of, probabilities_of
from tests.short_texts import WORDS, spending, topics

LEARNERS = {"auto": Settings(), "additive": Settings(Variant.ADDITIVE, stage=Stage.CHARACTERS, smoothing=0.3)}
learners = pytest.mark.parametrize("settings", LEARNERS.values(), ids=LEARNERS)


def answers(model, texts):
    return np.array(model.classes)[probabilities_of(model, {"text": list(texts)}).argmax(1)]


def right(model, table):
    return np.mean(answers(model, table["text"]) == np.array(table["class"]))


@pytest.fixture(scope="module")
def coded():
    dataset = dataset_of(spending(1500))
    return model_of(dataset, Settings()), dataset


def test_a_whole_text_alone_gives_its_own_shares_drawn_towards_the_prior():
    dataset = dataset_of(
        "text,class / Tea Room,A / tea  room,A / tea room,B / bus,B / bus,B / rail,C / ,C", text="text"
    )
    recipe = Recipe((WholeText(WholeTextOf("text", rare_words=RareWords.DROPPED)),))
    typed = {"A": 2.0, "B": 3.0, "C": 1.0}
    model = recipe.counted(TrainingData(dataset), Settings(prior=Prior.TYPED, typed_priors=typed), Progress())
    prior = [Fraction(2, 6), Fraction(3, 6), Fraction(1, 6)]
    expected = [[(count + share) / 4 for count, share in zip((2, 1, 0), prior, strict=True)], prior]
    assert_allclose(probabilities_of(model, {"text": ["TEA ROOM ", "rail"]}), np.array(expected, float))


@pytest.mark.parametrize("rare_words", [RareWords.SEALED, RareWords.DROPPED])
def test_a_held_out_text_is_scored_as_the_model_of_all_earlier_rows_would(rare_words):
    random = np.random.default_rng(0)
    texts = random.choice(["", *WORDS[:25]], 60)
    table = {"text": texts, "class": random.choice(list("ABC"), 60), "w": random.integers(1, 4, 60)}
    rows, feature = TrainingData(dataset_of(table, weight="w", text="text")).sample, WholeTextOf("text")
    feature = replace(feature, rare_words=rare_words)
    logs, holders = whole_text_logs(feature, rows[:20], rows[20:], 0.5), earlier_holders(feature, rows[:20], rows[20:])
    shares = rows.class_weights / rows.class_weights.sum()
    for row in range(20, 60):
        same = [one for one in range(row) if texts[one] == texts[row] != ""]
        same = same if len(same) > 1 or rare_words is RareWords.SEALED else []
        counts = np.bincount(rows.labels[same], rows.weights[same], 3)
        assert holders[row - 20] == len(same)
        assert_allclose(logs[:, row - 20], np.log((counts + 0.5 * shares) / (0.5 * shares)), atol=1e-6)


@pytest.mark.parametrize("variant", [Variant.AUTO, Variant.BEST])
def test_stock_phrases_are_looked_up_though_their_words_say_nothing(variant):
    random = np.random.default_rng(0)
    stock = {"text": [" ".join(random.choice(WORDS[:12], 6)) for _ in range(150)], "class": list("ABCDE") * 30}
    rows = random.integers(0, 150, 1500)
    model = model_of(dataset_of({name: np.array(cells)[rows] for name, cells in stock.items()}), Settings(variant))
    assert right(model, stock) > 0.98


@learners
def test_what_was_coded_the_same_way_twice_is_answered_so_whatever_its_words_say(settings):
    table = spending(1500)
    exception = "grocer market superstore"
    table = {"text": [*table["text"], exception, exception], "class": [*table["class"], "post", "post"]}
    model = model_of(dataset_of(table), settings)
    assert answers(model, [exception, "grocer market superstore 2"]).tolist() == ["post", "food"]


def test_texts_that_recur_with_unsteady_classes_still_follow_their_words():
    def remarks(seed):
        stock = np.random.default_rng(0).integers(0, 30, (900, 3))
        random = np.random.default_rng(seed)
        words = stock[random.integers(0, 900, 2500)]
        is_a = random.random(2500) < 0.2 + 0.6 * np.mean(words % 2, 1)
        return {"text": [" ".join(WORDS[word] for word in text) for text in words], "class": np.where(is_a, "A", "B")}

    past, new = dataset_of(remarks(1), text="text"), remarks(2)
    assert right(model_of(past, Settings()), new) > right(model_of(past), new) - 0.01


def test_a_new_merchant_is_known_by_its_words_or_by_their_parts(coded):
    new = ["railways 9912", "www.northrailways.co.uk", "thegrocermarket"]
    assert answers(coded[0], new).tolist() == ["travel", "travel", "food"]


@learners
def test_one_more_row_changes_little(settings):
    past, new = topics(1000, seed=0), topics(300, seed=1)
    fewer = {name: cells[:999] for name, cells in past.items()}
    settings = replace(settings, stage=settings.stage and Stage.COLUMNS)
    before, after = (right(model_of(dataset_of(table), settings), new) for table in (fewer, past))
    assert after > max(before, right(model_of(dataset_of(past)), new)) - 0.03


def test_auto_says_what_it_chose_and_shows_one_table(coded):
    model, dataset = coded
    assert {term.family for term in model.terms} == {
        Family.NGRAM_COMPLEMENT,
        Family.NGRAM_MULTINOMIAL,
        Family.WHOLE_TEXT,
    }
    assert "a tenth of λ" in auto_choices(model) and "look-up of whole texts" in auto_choices(model)
    card = scorecard(model)
    (table,) = card.tables
    grid, parts = table_grid(card, table), card.parts(table)
    fields = {field.heading: field for field in grid.fields}
    assert {"run of characters", "whole text"} < set(fields["Kind"].arrow().to_pylist())
    words = parts[0].table
    size, counts = words.ratio.size, model.likelihood(0).counts
    expected = (words.counts[0] + 1) / (counts[0].sum() + size)
    assert_allclose(fields["P(w | food)"].arrow().to_numpy()[: len(expected)], expected)
    commonest = int(parts[-1].rows.argmax())
    assert len(examples_grid(parts[-1], commonest, dataset, Progress())) == parts[-1].rows[commonest]


def test_a_known_text_is_the_main_reason_and_its_explanation_adds_up(coded):
    model, dataset = coded
    texts = dataset.table["text"].texts.to_pylist()
    known = max(set(texts), key=texts.count)
    for text in (known.upper(), "www.northrailways.co.uk/tickets 12"):
        explanation = explain(model, cases_of(model, {"text": text}), Progress())
        lines = evidence_lines(explanation, tinted_texts(explanation))
        assert_allclose(explanation.start + sum(step.added for step in explanation.steps), explanation.scores)
        assert_allclose(explanation.start + sum(lines.values()), explanation.scores, atol=0.01)
        assert (f"text = {text}" in lines) == (text == known.upper())
    classified = classify_table(Model.of(model), cases_of(model, {"text": [known, "railways 9912"]}), Progress())
    (reasons,) = reason_columns(classified, None, Listing(reasons=1), Progress())
    assert reasons.to_pylist() == [f"text is “{known}”, as in earlier rows", "text has “railways”"]


def test_moving_the_smoothing_moves_every_part(coded):
    model, dataset = coded
    moved, cases = model.with_settings(replace(model.settings, smoothing=5.0)), Cases(dataset.table)
    for term in range(len(model.terms)):
        spreads = [np.ptp(one.term_scores(cases, term, None), axis=0).mean() for one in (moved, model)]
        assert spreads[0] < spreads[1]


def test_unlabelled_rows_do_not_cost_the_look_up():
    table = spending(1500)
    texts, classes = [*table["text"], *["grocer market superstore"] * 3], [*table["class"], *["post"] * 3]
    model = model_of(dataset_of({"text": texts, "class": [""] * 1100 + classes[1100:]}), Settings())
    assert answers(model, ["grocer market superstore"]).tolist() == ["post"]


def test_a_run_of_characters_is_a_reason_only_where_no_word_is(coded):
    model, texts = coded[0], ["northrailways", "railways"]
    classified = classify_table(Model.of(model), cases_of(model, {"text": texts}), Progress())
    first, second = (one.to_pylist() for one in reason_columns(classified, None, Listing(reasons=2), Progress()))
    assert first[0].removeprefix("text has “").removesuffix("”") in "railways" and len(first[0]) > len("text has “”")
    assert first[1] == "text has “railways”" and second == ["", ""]


def test_unlabelled_rows_are_tested_before_use_though_some_classes_have_one_row():
    random = np.random.default_rng(0)
    merchants = (random.random(1500) ** 2 * 60).astype(int)
    texts = [f"{WORDS[one]} {WORDS[100 + one % 7]}" for one in merchants]
    classes = ["usual" if one % 3 else f"k{one}" for one in merchants]
    table = {"text": texts, "class": [*classes[:300], *"abcdefgh", *[""] * 1192]}
    model = model_of(dataset_of(table, text="text"), Settings())
    without = model_of(dataset_of({name: cells[:308] for name, cells in table.items()}, text="text"), Settings())
    later = {"text": texts[400:], "class": classes[400:]}
    assert right(model, later) > right(without, later) - 0.01


def test_a_streamed_file_counts_as_one_in_memory(tmp_path, monkeypatch):
    table = spending(3000, seed=3)
    in_memory = model_of(dataset_of(table), Settings())
    for name, size in {"LARGEST_HELD": 40_000, "SAMPLE": 30_000, "BLOCK": 1000, "BATCH": 20_000}.items():
        monkeypatch.setattr(limits, f"{name}_BYTES", size)
    dataset = dataset_of(table, path=tmp_path / "large.csv")
    streamed = Recipe(in_memory.terms).counted(TrainingData(dataset), Settings(), Progress())
    cases = Cases(dataset_of(spending(50, seed=1), text="text").table)
    for term in range(len(streamed.terms)):
        assert_allclose(streamed.likelihood(term).score(cases), in_memory.likelihood(term).score(cases))
    trained = model_of(dataset, Settings())
    assert dataset.is_sample and any(term.family is Family.WHOLE_TEXT for term in trained.terms)
    assert trained.statistics.rows == 3000 and right(trained, table) > 0.99


@learners
def test_blank_texts_are_no_values_and_odd_ones_are_looked_up(settings):
    table = spending(300)
    odd = ["", "  ", "\u200b", "?!", "\U0001f600", "a\nb", "x" * 5000] * 3
    dataset = dataset_of({"text": table["text"] + odd, "class": table["class"] + ["post"] * len(odd)}, text="text")
    model = model_of(dataset, settings)
    assert (WholeTextOf("text").read(Cases(dataset.table)).codes[-7:] < 0).tolist() == [True] * 3 + [False] * 4
    assert answers(model, odd[3:7]).tolist() == ["post"] * 4
    assert model.probabilities(Cases(dataset.table.take(np.arange(0))), Progress()).shape == (3, 0)


def test_a_new_word_whose_parts_count_is_not_said_to_give_no_evidence(coded):
    model, case = coded[0], cases_of(coded[0], {"text": "northrailways"})
    assert skipped(explain(model, case, Progress())) == [
        "Never seen in training, so counted only by their parts: “northrailways”"
    ]
    remarks = classify_table(Model.of(model), case, Progress()).remarks
    assert [remark.code for remark in remarks if remark.code.startswith("unseen")] == ["unseen_words_by_runs"]


def test_a_table_of_many_classes_names_each_words_commonest():
    card = scorecard(model_of(dataset_of(topics(200, seed=0, classes=10)), Settings()))
    words, *fields = table_grid(card, card.tables[0]).fields
    commonest = next(field for field in fields if field.heading == "Most often in")
    assert commonest.arrow()[words.arrow().index(WORDS[100 + 12 * 7]).as_py()].as_py() == "k7"


def test_two_earlier_rows_are_reason_enough():
    table, text = spending(600), "grocer market superstore"
    model = model_of(
        dataset_of({"text": [*table["text"], text, text], "class": [*table["class"], "post", "post"]}), Settings()
    )
    classified = classify_table(Model.of(model), cases_of(model, {"text": text}), Progress())
    assert reason_columns(classified, None, Listing(reasons=1), Progress())[0].to_pylist() == [
        f"text is “{text}”, as in earlier rows"
    ]
