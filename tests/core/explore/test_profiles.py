import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from nbgui.core.explore.classes import explored_rows
from nbgui.core.explore.profiles import distribution, words_in
from nbgui.core.explore.words import telling_words, word_page
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import TokenizerOptions
from tests.building import dataset_of


def spread_of(table, name, part="month", **options):
    return distribution(explored_rows(dataset_of(table, **options)), name, TokenizerOptions(), part, Progress())


def test_a_histogram_counts_each_class_and_leaves_out_the_far_off():
    numbers = np.random.default_rng(0).normal(size=600).round(3)
    histogram = spread_of({"x": [*numbers, 1e9, ""], "class": list("AB" * 301)}, "x")
    assert histogram.beyond == 1 and histogram.landmarks[2] == 1e9
    assert histogram.counts.tolist() == [np.histogram(numbers[one::2], histogram.edges)[0].tolist() for one in (0, 1)]


def test_weights_count_in_bars_and_the_median():
    histogram = spread_of("x,n,class / 1,1,A / 2,1,B / 3,9,B", "x", weight="n", x="number")
    assert histogram.counts.tolist() == [[1, 0, 0], [0, 1, 9]] and histogram.landmarks.tolist() == [1, 3, 3]


def test_dates_by_month_and_weekday():
    table = "day,class / 2024-01-01,A / 2024-03-04,A / 2024-03-10,B"
    assert spread_of(table, "day", day="date").counts[:, :3].tolist() == [[1, 0, 1], [0, 0, 1]]
    assert spread_of(table, "day", "weekday", day="date").counts[:, [0, 6]].tolist() == [[2, 0], [0, 1]]


def test_telling_words_are_those_commoner_inside_the_class():
    table = "note,class / the good day,A / the good food,A / the bad day,B / the bad bad food,B / the food,B / ,B"
    examples = explored_rows(dataset_of(table, note="text"))
    first, second = telling_words(examples, words_in(examples, "note", TokenizerOptions(), Progress()), Progress())
    assert first.words.to_pylist() == ["good", "day"] and second.words.to_pylist() == ["bad", "food"]
    assert (first.strength[0], second.inside[0], second.outside[0]) == pytest.approx((1, 2 / 3, 0))


def test_pages_of_words_make_up_the_whole_table():
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in random.integers(0, 300, 20)) for _ in range(60)]
    examples = explored_rows(dataset_of({"note": texts, "class": list("AB" * 30)}, note="text"))
    bag = words_in(examples, "note", TokenizerOptions(), Progress())
    pages = [word_page(bag, "", page) for page in range(2)]
    words, counts = pages[0].words + pages[1].words, np.vstack([page.counts for page in pages])
    assert len(words) == pages[0].found and (np.diff(counts.sum(1)) <= 0).all()
    assert (CountVectorizer(vocabulary=words).transform(texts).toarray() == counts.T).all()
    assert set(word_page(bag, "W299 w123", 0).words) == {"w299", "w123"} & set(words)
