import numpy as np
import pytest
from numpy.testing import assert_allclose

from nbgui.core.contract.choices import ColumnChoice, DataChoices, Kind, Source
from nbgui.core.contract.settings import (
    Decision,
    Family,
    Prior,
    Settings,
    Stage,
    Tokenizer,
    TokenizerOptions,
    Validation,
    Variant,
)
from nbgui.core.data import limits
from nbgui.core.data.cases import TrainingData
from nbgui.core.features.features import BinsOf
from nbgui.core.features.word_features import WordsOf
from nbgui.core.fitting import sampling
from nbgui.core.io.open import open_dataset
from nbgui.core.runtime.progress import Cancelled, Progress
from nbgui.core.workflows.train import train
from nbgui.core.workflows.validate import validate
from nbgui.presentation.model.search_tables import leaderboard_grid
from nbgui.presentation.wording import sentence
from tests.building import SHAPES, csv_text, dataset_of, mixed_dataset, mixed_table, model_of, probabilities_of

BEST = Settings(Variant.BEST)


def parity_table(rows, seed=0):
    """No column says anything alone, and no pair does; the three together say everything."""
    bits = np.random.default_rng(seed).integers(0, 2, (3, rows))
    columns = {name: np.array(["no", "yes"])[column] for name, column in zip("abc", bits, strict=True)}
    return columns | {"class": np.array(["even", "odd"])[bits.sum(0) % 2]}


def crossed_table(rows, seed=0):
    """The class is whether two numbers have the same sign."""
    x, y, noise = np.random.default_rng(seed).normal(size=(3, rows)).round(3)
    return {"x": x, "y": y, "noise": noise, "class": np.where(x * y > 0, "same", "differ")}


def random_texts(random, rows):
    return [" ".join(f"w{word}" for word in words) for words in random.integers(0, 400, (rows, 8))]


def codes(trained):
    return [notice.code for notice in trained.notices]


@pytest.fixture(scope="module")
def crossed():
    boards = []
    dataset = dataset_of(crossed_table(500))
    return dataset, train(dataset, BEST, Progress(on_partial=boards.append)), boards


def test_finds_what_naive_bayes_cannot_see_and_says_so(crossed):
    _, trained, _ = crossed
    assert trained.classifier.record.accuracy > 0.9 and trained.classifier.record.rows == 100
    assert trained.leaderboard.entries[0].accuracy < 0.65
    said = " ".join(map(sentence, trained.notices))
    assert "the search chose" in said and "On 100 rows that the search never used" in said


def test_finds_three_columns_that_only_speak_together():
    model = model_of(dataset_of(parity_table(300)), BEST)
    assert model.settings.stage is Stage.TRIPLES and model.record.accuracy == 1


def test_the_leaderboard_grows_live_and_shows_the_winner_first(crossed):
    _, trained, boards = crossed
    assert [len(board.entries) for board in boards] == list(range(1, len(boards) + 1))
    assert boards[-1] is trained.leaderboard and trained.leaderboard.ranked[0].settings == trained.classifier.settings
    names = [line[0] for line in leaderboard_grid(trained.leaderboard).lines()]
    assert len(set(names)) == len(boards) and "Standard naive Bayes" in names


def test_the_chosen_settings_and_a_second_search_give_the_same_model(crossed):
    dataset, trained, _ = crossed
    cells = crossed_table(20, seed=1)
    del cells["class"]
    for settings in (trained.classifier.settings, BEST):
        assert_allclose(
            probabilities_of(model_of(dataset, settings), cells), probabilities_of(trained.classifier, cells)
        )


def test_the_chosen_settings_are_refitted_in_each_fold(crossed):
    dataset, trained, _ = crossed
    assert validate(dataset, trained.classifier.settings, Validation(folds=3), Progress()).metrics.accuracy > 0.9


@pytest.mark.parametrize("kind", ["number", "text"])
def test_reported_accuracy_stays_at_chance_on_random_labels(kind):
    """Each text stands three times, so a search that saw a copy of its test rows would score well."""
    records = []
    for seed in range(4):
        random = np.random.default_rng(seed)
        labels = random.permutation(np.arange(300) % 2)
        if kind == "text":
            table = {"a": random_texts(random, 300) * 3, "class": np.tile(labels, 3)}
        else:
            table = dict(zip("abcd", random.normal(size=(4, 300)).round(3), strict=True)) | {"class": labels}
        records.append(model_of(dataset_of(table, a=kind), BEST).record)
    assert np.mean([record.accuracy for record in records]) == pytest.approx(0.5, abs=0.08)


def test_the_rows_set_aside_play_no_part_in_the_search():
    table = crossed_table(200)
    dataset = dataset_of(table)
    sample = sampling.sampled(TrainingData(dataset))
    _, set_aside = sampling.folds_of(sample, sampling.distinct_rows(sample, Progress()), 5)[0]
    table["x"][set_aside] *= -1
    boards = [train(data, BEST, Progress()).leaderboard for data in (dataset, dataset_of(table))]
    assert_allclose(*([entry.log_loss for entry in board.entries] for board in boards))


def test_a_tie_goes_to_the_simplest_model():
    trained = train(dataset_of({"x": [*range(30), *range(1000, 1030)], "class": "A" * 30 + "B" * 30}), BEST, Progress())
    assert trained.classifier.settings.variant is Variant.STANDARD and "search_kept_standard" in codes(trained)


def test_stopping_early_keeps_the_best_so_far(crossed):
    progress = Progress(on_partial=lambda board: len(board.entries) == 2 and progress.finish_early.set())
    trained = train(crossed[0], BEST, progress)
    assert len(trained.leaderboard.entries) == 2 and "search_stopped" in codes(trained)
    assert trained.classifier.settings == trained.leaderboard.winner.settings and trained.classifier.record


def test_cancelling_ends_the_search(crossed):
    progress = Progress(on_partial=lambda _: progress.cancel.set())
    with pytest.raises(Cancelled):
        train(crossed[0], BEST, progress)


def test_progress_only_rises(crossed):
    fractions = []
    train(crossed[0], BEST, Progress(fractions.append))
    assert (np.diff(fractions) > -1e-9).all() and 0.9 < fractions[-1] <= 1


def test_too_few_rows_give_the_standard_model_and_claim_no_accuracy():
    trained = train(dataset_of(SHAPES), BEST, Progress())
    assert trained.classifier.settings.variant is Variant.STANDARD and trained.classifier.record is None
    assert codes(trained) == ["too_few_to_search"]


def test_the_users_choices_stand_in_every_candidate():
    tokenizing = TokenizerOptions(stop_words=("good",), user_words=("late cheap",))
    given = Settings(
        Variant.BEST,
        tokenizing=tokenizing,
        families={"length": Family.GAUSSIAN},
        prior=Prior.UNIFORM,
        decision=Decision(unsure_below=0.6),
    )
    columns = {"size": ColumnChoice(used=False), "visits": ColumnChoice(kind=Kind.CATEGORY)}
    dataset = open_dataset(
        Source(text=csv_text(mixed_table(150))), DataChoices(target="class", columns=columns), Progress()
    )
    trained = train(dataset, given, Progress())
    assert (trained.classifier.settings.prior, trained.classifier.settings.decision) == (given.prior, given.decision)
    for entry in trained.leaderboard.entries:
        model = model_of(dataset, entry.settings)
        assert "size" not in model.columns
        assert all(term.family == "gaussian" for term in model.terms if "length" in term.columns)
        for feature in (feature for term in model.terms for feature in term.features):
            assert not isinstance(feature, BinsOf)
            if isinstance(feature, WordsOf):
                read = feature.tokenizing
                assert (read.tokenizer, read.stop_words, read.user_words) == (
                    Tokenizer.AUTO,
                    ("good",),
                    ("late cheap",),
                )


@pytest.mark.parametrize("weights", [None, [1, 3], [0.5, 1.7], [40_000, 90_000]], ids=str)
def test_mixed_columns_with_blanks_dates_weights_and_a_class_of_one_row(weights):
    table = mixed_table(120)
    table["class"][7] = "rare"
    table |= {"day": [f"2024-{row % 12 + 1:02}-{row % 28 + 1:02}" for row in range(120)], "same": ["1"] * 120}
    table |= {"w": weights * 60} if weights else {}
    model = model_of(mixed_dataset(table, weight="w" if weights else None, day="date", same="number"), BEST)
    assert model.classes == ("A", "B", "C", "rare") and model.record.accuracy > 0.7
    assert_allclose(probabilities_of(model, {"note": ["", "unheard of"]}).sum(1), 1)


def test_large_data_is_searched_in_a_sample_and_counted_whole(monkeypatch):
    monkeypatch.setattr(sampling, "_MOST_ROWS", 300)
    trained = train(dataset_of(crossed_table(900)), BEST, Progress())
    assert trained.classifier.statistics.rows == 900 and trained.classifier.record.rows == 60
    assert "a sample of 300 rows" in sentence(trained.notices[-1])


def test_a_streamed_file_is_searched_in_its_sample_and_counted_whole(tmp_path, monkeypatch):
    for name, size in {"LARGEST_HELD": 20_000, "SAMPLE": 10_000, "BLOCK": 1000, "BATCH": 20_000}.items():
        monkeypatch.setattr(limits, f"{name}_BYTES", size)
    dataset = dataset_of(crossed_table(3000), path=tmp_path / "large.csv")
    model = model_of(dataset, BEST)
    assert dataset.is_sample and model.statistics.rows == 3000 and model.record.accuracy > 0.85
