import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbgui.core.data.ranges import equal_edges, equal_edges_of_columns
from tests.building import quickly


def sizes(numbers, edges):
    return np.bincount(np.searchsorted(edges, numbers[~np.isnan(numbers)], "right")).tolist()


def test_edges_are_round():
    assert equal_edges(np.linspace(0.37, 99.2, 1000), 4) == (25, 50, 75)
    assert equal_edges(np.linspace(-0.29, 0.31, 1000), 2) == (0,)
    assert equal_edges(np.append(np.zeros(900), np.arange(114.0, 214)), 2) == (100,)
    assert equal_edges(np.arange(1.0, 6), 10) == (2, 3, 4, 5)


def test_ranges_are_equally_full_but_for_the_slack():
    numbers = np.random.default_rng(0).lognormal(size=1000)
    assert sizes(numbers, equal_edges(numbers, 8, slack=0)) == [125] * 8
    assert np.cumsum(sizes(numbers, equal_edges(numbers, 8))) == pytest.approx(np.arange(1, 9) * 125, abs=0.15 * 125)


def test_a_value_that_piles_up_gets_a_range_and_the_others_share_the_rest():
    numbers = np.append(np.zeros(600), np.linspace(-5, 9, 100))
    assert sizes(numbers, equal_edges(numbers, 4, slack=0)) == [36, 600, 31, 33]
    assert equal_edges(np.append(np.zeros(600), np.arange(1.0, 91)), 4) == (1, 30, 60)


def test_columns_with_piles_and_blanks_are_cut_together():
    columns = np.array([np.arange(8.0), [0] * 7 + [5], [1] + [5] * 7, [2] * 8, [1, 2, 3, 4] + [np.nan] * 4])
    edges = equal_edges_of_columns(columns, 4)
    assert list(map(sizes, columns, edges)) == [[2, 2, 2, 2], [7, 1], [1, 7], [8], [1, 1, 1, 1]]
    assert equal_edges(np.full(3, np.nan), 4) == equal_edges(np.zeros(0), 4) == ()


@pytest.mark.parametrize("count", [2, 3, 5, 20])
def test_a_column_has_the_same_edges_alone_among_others_and_as_weighted_values(count):
    random = np.random.default_rng(count)
    columns = random.lognormal(0, random.uniform(0.1, 3, (300, 1)), (300, 24))
    columns[:200] = columns[:200].round()
    columns[random.random(columns.shape) < random.random((300, 1))] = np.nan
    for column, edges in zip(columns, equal_edges_of_columns(np.sort(columns), count), strict=True):
        values, repeats = np.unique(column, return_counts=True)
        assert edges == equal_edges(column, count) == equal_edges(values, count, repeats / 7)
        assert len(edges) + 1 == max(min(count, np.count_nonzero(~np.isnan(values))), 1)
        assert not edges or (len(sizes(column, edges)) == len(edges) + 1 and all(sizes(column, edges)))


@quickly
@given(st.lists(st.floats(-1e100, 1e100), min_size=1, max_size=9, unique=True))
def test_few_values_get_a_range_each_however_close(numbers):
    numbers = np.unique([*numbers, np.nextafter(numbers[0], np.inf)])
    assert sizes(numbers, equal_edges(np.append(numbers, np.nan), 10)) == [1] * len(numbers)
