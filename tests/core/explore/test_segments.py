from itertools import combinations

import numpy as np
import pytest

from nbgui.core.explore.conditions import Between, Equals, HasWord, meeting
from nbgui.core.explore.scope import whole_scope
from nbgui.core.explore.segments import find_segments
from nbgui.core.runtime.progress import Progress
from tests.building import dataset_of


def columns_of(random, rows):
    table = {f"q{index}": random.choice(list("abc"), rows) for index in range(6)}
    return table | {"age": random.integers(18, 80, rows), "spend": random.random(rows).round(4)}


def segments_of(table, chances, random, copies=1, **options):
    table = table | {"class": np.where(random.random(len(table["age"])) < chances, "yes", "no")}
    scope = whole_scope(dataset_of({name: np.tile(cells, copies) for name, cells in table.items()}, **options))
    return scope, find_segments(scope, Progress())


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("form", ["plain", "copied", "whole weights", "uneven weights"])
def test_noise_has_none(seed, form):
    random = np.random.default_rng(seed)
    weights = {"whole weights": random.integers(1, 9, 1500), "uneven weights": random.lognormal(3, 1, 1500).round(2)}
    table = columns_of(random, 1500) | ({"n": weights[form]} if form in weights else {})
    copies = 4 if form == "copied" else 1
    assert segments_of(table, 0.3, random, copies, weight="n" if form in weights else None)[1] == []


def test_planted_groups_are_found_with_no_idle_condition_and_do_not_repeat():
    random = np.random.default_rng(0)
    table = columns_of(random, 9000)
    first = (table["q1"] == "a") & (table["q4"] == "b") & (table["age"] < 40)
    second = (table["q2"] == "c") & (table["spend"] >= 0.8)
    scope, found = segments_of(table, np.where(first, 0.9, np.where(second, 0.5, 0.1)), random)
    best, next_best = (segment for segment in found if segment.class_name == "yes")
    assert set(best.conditions) == {Equals("q1", "a"), Equals("q4", "b"), Between("age", high=40, is_whole=True)}
    assert best.rows == first.sum() and best.share == pytest.approx((scope.labelled.labels[first] == 1).mean())
    assert set(next_best.columns) == {"q2", "spend"}
    for one, other in combinations(found, 2):
        rows, others = (meeting(scope, scope.labelled, segment.conditions) for segment in (one, other))
        assert one.class_name != other.class_name or (rows & others).sum() < min(one.rows, other.rows) / 2


def test_two_bounds_on_a_number_are_one_range():
    random = np.random.default_rng(1)
    table = columns_of(random, 4000)
    _scope, found = segments_of(table, np.where((table["age"] >= 30) & (table["age"] < 40), 0.8, 0.1), random)
    assert found[0].conditions == (Between("age", 30, 40, is_whole=True),)


def test_a_word_can_be_a_condition():
    random = np.random.default_rng(2)
    notes = [" ".join(f"w{word}" for word in random.integers(0, 60, 8)) for _ in range(1500)]
    chances = np.array([0.9 if "w7" in note.split() else 0.1 for note in notes])
    _scope, found = segments_of(columns_of(random, 1500) | {"note": notes}, chances, random, note="text")
    assert found[0].conditions == (HasWord("note", "w7"),)


def test_a_table_of_frequencies_stands_for_its_repeats():
    table = "sex,n,class / f,340,lived / f,130,died / m,370,lived / m,1360,died"
    best = find_segments(whole_scope(dataset_of(table, weight="n"), weights_are_repeats=True), Progress())[0]
    assert (best.conditions, best.class_name, best.rows, best.share) == ((Equals("sex", "f"),), "lived", 470, 340 / 470)
