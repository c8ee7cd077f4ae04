import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

from nbgui.core.explore.ranking import rank_all_columns
from nbgui.core.explore.scope import whole_scope
from nbgui.core.runtime.progress import Progress
from tests.building import dataset_of

ROWS = 1500


def scores_of(table, **options):
    dataset = dataset_of(table, **options)
    ranking = rank_all_columns(whole_scope(dataset, weights_are_repeats=True), Progress())
    assert sorted(ranking.scores, reverse=True) == list(ranking.scores)
    return dict(zip(ranking.names, ranking.scores, strict=True))


def test_the_same_hint_scores_alike_in_every_kind():
    random = np.random.default_rng(0)
    classes = random.integers(0, 2, ROWS)
    hint = classes ^ (random.random(ROWS) < 0.15)
    table = {
        "category": np.array(["low", "high"])[hint],
        "number": (hint + random.random(ROWS) * 0.9).round(4),
        "date": [f"2020-{1 + 6 * one:02}-{random.integers(1, 29):02}" for one in hint],
        "text": [f"{('bad', 'good')[one]} w{random.integers(30)} w{random.integers(30)}" for one in hint],
    }
    scores = scores_of(table | {"class": classes}, **{kind: kind for kind in table})
    expected = mutual_info_score(classes, hint) / mutual_info_score(classes, classes)
    assert list(scores.values()) == pytest.approx([expected] * 4, abs=0.04)


def test_many_values_earn_nothing():
    random = np.random.default_rng(1)
    classes = random.integers(0, 3, ROWS)
    table = {
        "id": np.arange(ROWS),
        "unique": [f"u{row}" for row in range(ROWS)],
        "many": [f"v{value}" for value in random.integers(0, 150, ROWS)],
        "noise": random.random(ROWS).round(5),
        "words": [" ".join(f"w{word}" for word in random.integers(0, 3000, 8)) for _ in range(ROWS)],
        "weak": np.where(random.random(ROWS) < 0.3, classes, random.integers(0, 3, ROWS)),
        "class": classes,
    }
    scores = scores_of(table, id="id", unique="category", many="category", words="text")
    assert scores.pop("weak") > 0.05 and max(scores.values()) < 0.015


def test_a_repeated_text_does_not_give_away_its_twin():
    random = np.random.default_rng(2)
    texts = [" ".join(f"w{word}" for word in random.integers(0, 5000, 8)) for _ in range(500)]
    assert scores_of({"text": texts * 3, "class": random.integers(0, 2, 500).tolist() * 3}, text="text")["text"] < 0.03


def test_whole_weights_are_repeats():
    weighted = scores_of("x,n,class / a,30,A / a,10,B / b,5,A / b,35,B", weight="n")
    repeated = scores_of({"x": list("a" * 40 + "b" * 40), "class": list("A" * 30 + "B" * 10 + "A" * 5 + "B" * 35)})
    assert weighted == pytest.approx(repeated) and weighted["x"] > 0.25


def test_a_date_tells_by_its_trend_too():
    days = np.arange(1460)
    table = {"day": (np.datetime64("2020-01-01") + days).astype(str), "class": np.where(days < 731, "old", "new")}
    assert scores_of(table, day="date")["day"] > 0.9
