from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from nbgui.core.explore.scope import Scope, whole_scope
from nbgui.core.explore.summaries import blank_patterns, summarise_columns, summarise_numbers
from nbgui.core.runtime.progress import Progress
from tests.building import dataset_of, quickly

TABLE = "x,colour,n,class / 1.5,red,1,A / 2.5,red,2, / ,blue,4,B / 9.5,,1,B / ,,3,A / 7.5,blue,0,A"


def summaries(scope):
    return {summary.name: summary for summary in summarise_columns(scope, Progress())}


@quickly
@given(st.lists(st.tuples(st.integers(-50, 50), st.integers(1, 5)), min_size=2, max_size=30))
def test_numbers_match_scipy_and_whole_weights_are_repeats(rows):
    numbers, weights = np.array(rows, float).T
    repeated = np.repeat(numbers, weights.astype(int))
    expected = [stats.tmean(repeated), stats.tstd(repeated), *stats.scoreatpercentile(repeated, [0, 25, 50, 75, 100])]
    assert astuple(summarise_numbers(repeated, None)) == pytest.approx(expected, abs=1e-9)
    assert astuple(summarise_numbers(numbers, weights, are_repeats=True)) == pytest.approx(expected, abs=1e-9)


def test_equal_fractional_weights_change_nothing():
    numbers = np.random.default_rng(0).normal(size=41)
    assert astuple(summarise_numbers(numbers, np.full(41, 0.3))) == pytest.approx(
        astuple(summarise_numbers(numbers, None))
    )


def test_rows_without_a_class_count_and_rows_without_weight_do_not():
    found = summaries(whole_scope(dataset_of(TABLE, weight="n", x="number")))
    assert (found["x"].missing, found["x"].distinct, found["x"].numbers.mean) == (7, 3, 4)
    assert found["colour"].commonest == ("blue", 4 / 7)
    assert found["n"].numbers.mean == pytest.approx(11 / 5)


def test_a_filter_leaves_only_its_rows():
    found = summaries(Scope(dataset_of(TABLE, x="number"), None, find_positions=lambda: np.array([0, 1, 4])))
    assert (found["x"].missing, found["x"].numbers.max, found["colour"].distinct) == (1, 2.5, 1)


def test_columns_that_are_blank_together():
    found = blank_patterns(whole_scope(dataset_of(TABLE, weight="n", x="number")), Progress())
    expected = {("x",): 4, ("x", "colour"): 3, ("class",): 2, (): 1, ("colour",): 1}
    assert dict(zip(map(tuple, found.patterns), found.rows, strict=True)) == expected


def test_an_empty_record_is_a_blank_of_every_column():
    found = summaries(whole_scope(dataset_of("x,class / 1.5,A / , / ,B / 2.5,B")))
    assert (found["x"].missing, found["class"].missing) == (2, 1)
