import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.feature_extraction.text import CountVectorizer

from nbgui.core.explore.conditions import Blank, meeting
from nbgui.core.explore.histograms import histogram_edges
from nbgui.core.explore.profiles import class_rates, distribution
from nbgui.core.explore.scope import whole_scope
from nbgui.core.explore.word_counts import telling_words, word_page
from nbgui.core.runtime.progress import Progress
from tests.building import dataset_of, quickly


def spread_of(table, name, part="month", **options):
    return distribution(whole_scope(dataset_of(table, **options)), name, part, Progress())


def test_a_histogram_counts_each_class_and_leaves_out_the_far_off():
    numbers = np.random.default_rng(0).normal(size=600).round(3)
    histogram = spread_of({"x": [*numbers, 1e9, ""], "class": list("AB" * 301)}, "x")
    assert histogram.beyond == 1
    assert histogram.counts.tolist() == [np.histogram(numbers[one::2], histogram.edges)[0].tolist() for one in (0, 1)]


def test_weights_count_in_bars():
    histogram = spread_of("x,n,class / 1,1,A / 2,1,B / 3,9,B", "x", weight="n", x="number")
    assert histogram.counts.tolist() == [[1, 0, 0], [0, 1, 9]]


def test_dates_by_month_and_weekday():
    table = "day,class / 2024-01-01,A / 2024-03-04,A / 2024-03-10,B"
    assert spread_of(table, "day", day="date").counts[:, :3].tolist() == [[1, 0, 1], [0, 0, 1]]
    assert spread_of(table, "day", "weekday", day="date").counts[:, [0, 6]].tolist() == [[2, 0], [0, 1]]


def test_telling_words_are_those_commoner_inside_the_class():
    table = "note,class / the good day,A / the good food,A / the bad day,B / the bad bad food,B / the food,B / ,B"
    scope = whole_scope(dataset_of(table, note="text"))
    first, second = telling_words(scope.labelled, scope.words(scope.labelled, "note"), Progress())
    assert first.words.to_pylist() == ["good", "day"] and second.words.to_pylist() == ["bad", "food"]
    assert (first.strength[0], second.inside[0], second.outside[0]) == pytest.approx((1, 2 / 3, 0))
    nobody = scope.labelled[:0]
    assert not any(len(found.words) for found in telling_words(nobody, scope.words(nobody, "note"), Progress()))


def test_pages_of_words_make_up_the_whole_table():
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in random.integers(0, 300, 20)) for _ in range(60)]
    scope = whole_scope(dataset_of({"note": texts, "class": list("AB" * 30)}, note="text"))
    bag = scope.words(scope.labelled, "note")
    pages = [word_page(bag, "", page) for page in range(2)]
    words, counts = pages[0].words + pages[1].words, np.vstack([page.counts for page in pages])
    assert len(words) == pages[0].found and (np.diff(counts.sum(1)) <= 0).all()
    assert (CountVectorizer(vocabulary=words).transform(texts).toarray() == counts.T).all()
    assert set(word_page(bag, "W299 w123", 0).words) == {"w299", "w123"} & set(words)


def test_rates_have_wilsons_interval_and_a_group_of_blanks():
    table = {"x": ["a"] * 30 + ["b"] * 10 + [""] * 5, "class": list("A" * 12 + "B" * 28 + "A" * 5)}
    found = class_rates(whole_scope(dataset_of(table)), "x", "time", Progress())
    assert found.rates[0].tolist() == [0.4, 0, 1] and found.conditions[-1] == Blank("x")
    expected = [binomtest(*counts).proportion_ci(method="wilson") for counts in ((12, 30), (0, 10), (5, 5))]
    assert pytest.approx(np.array(expected), abs=1e-6) == found.intervals(0).T


def test_fractional_weights_widen_an_interval_to_the_effective_size():
    scope = whole_scope(dataset_of("x,n,class / a,100.5,A / a,100.5,B / a,201,B", weight="n"))
    found = class_rates(scope, "x", "time", Progress())
    assert found.rates[0].tolist() == [0.25] and found.observations == pytest.approx([16 / 6])


@pytest.mark.parametrize(
    ("days", "first"), [(20, "2023-11-15"), (200, "2023-11-13"), (900, "2023-11"), (3000, "2023Q4")]
)
def test_dates_over_time_take_the_period_that_suits_their_span(days, first):
    dates = np.datetime64("2023-11-15") + np.arange(days)
    found = spread_of({"day": dates.astype(str), "class": list("AB" * (days // 2))}, "day", "time", day="date")
    assert found.conditions[0].name == first and found.counts.sum() == days


@pytest.mark.parametrize("count", [distribution, class_rates])
@pytest.mark.parametrize("name", ["whole", "real", "pile", "few", "day", "value", "note"])
def test_each_groups_condition_finds_just_the_rows_that_it_counts(count, name):
    random = np.random.default_rng(0)
    table = {
        "whole": random.integers(-40, 90, 500),
        "real": ["", *random.normal(size=499).round(2)],
        "pile": np.where(random.random(500) < 0.8, 0, random.random(500).round(3)),
        "few": random.choice([0.5, 1.25, 7], 500),
        "day": (np.datetime64("2020-01-01") + random.integers(0, 800, 500)).astype(str),
        "value": random.choice(["a", "b", ""], 500),
        "note": [" ".join(["word"] * length) for length in random.integers(0, 40, 500)],
        "class": random.choice(["A", "B", ""], 500),
    }
    scope = whole_scope(dataset_of(table, few="number", note="text"))
    found = count(scope, name, "time", Progress())
    met = [meeting(scope, scope.labelled, [condition]).sum() for condition in found.conditions]
    assert len(met) > 1 and met == found.counts.sum(0).tolist()


@quickly
@given(st.lists(st.floats(-1e100, 1e100).filter(lambda value: abs(value) > 1e-100), min_size=1, max_size=30))
@example([1e15, 1e15 + 0.125])
@example([0.3])
def test_a_histograms_edges_rise_and_hold_every_number(numbers):
    edges = histogram_edges(np.array(numbers))
    assert 2 <= len(edges) < 15 and (np.diff(edges) > 0).all() and edges[0] <= min(numbers) <= max(numbers) < edges[-1]


def test_a_histograms_edges_are_round():
    assert histogram_edges(np.array([0.3, 0.47, 0.9])).tolist() == [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]


def test_ticked_options_are_counted_one_by_one_and_lead_to_their_rows():
    travel = ["Bus;Car", "Bus", "Car;Bike", "Bike", "Bus;Bike", "Bus;Car;Bike", "Car", ""] * 10
    scope = whole_scope(dataset_of({"travel": travel, "class": list("AB" * 40)}))
    found = class_rates(scope, "travel", "time", Progress())
    counts = {one.label: column for one, column in zip(found.conditions, found.counts.T.tolist(), strict=True)}
    assert counts == {"Bus": [20, 20], "Car": [30, 10], "Bike": [20, 20]}
    for one in found.conditions:
        assert meeting(scope, scope.labelled, [one]).tolist() == [one.label in cell for cell in travel]
