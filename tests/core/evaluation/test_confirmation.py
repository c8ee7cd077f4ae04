"""What counts as more than chance."""

import math
from fractions import Fraction

import numpy as np
import pytest

from nbgui.core.evaluation.confirmation import _log_evidence, confirmed_cells


def test_the_evidence_is_that_of_foretelling_each_row_from_those_before():
    def foretold(head_start):
        chance, hits = Fraction(1), 0
        for seen, is_hit in enumerate([1, 0, 1, 1, 1]):
            expected = (hits + Fraction(head_start, 4)) / (seen + head_start)
            chance, hits = chance * (expected if is_hit else 1 - expected), hits + is_hit
        return chance

    rest, overall = Fraction(6, 35) ** 6 * Fraction(29, 35) ** 29, Fraction(1, 4) ** 10 * Fraction(3, 4) ** 30
    exact = sum(map(foretold, (1, 10, 100))) / 3 * rest / overall
    assert _log_evidence(np.array([4.0]), np.array([5.0]), np.array([10.0]), 40) == pytest.approx([math.log(exact)])


@pytest.mark.parametrize(
    ("shares", "values", "rows"),
    [([0.5, 0.5], 2, 100), ([0.94, 0.06], 7, 3000), ([0.7, 0.3], 400, 1500), ([0.02] * 50, 30, 1000)],
)
@pytest.mark.parametrize("is_ordered", [False, True])
def test_noise_is_seldom_confirmed(shares, values, rows, is_ordered):
    random, sizes = np.random.default_rng(0), 1 / np.arange(1, values + 1)
    tables = random.multinomial(rows, np.outer(shares, sizes / sizes.sum()).ravel(), 300).astype(float)
    assert sum(confirmed_cells(one.reshape(-1, values), is_ordered=is_ordered).any() for one in tables) <= 6


def test_only_the_values_that_differ_are_confirmed_each_for_its_class():
    counts = np.array([[60.0, 100, 140, 1, 0], [140, 100, 60, 0, 1]])
    assert np.argwhere(confirmed_cells(counts)).tolist() == [[0, 2], [1, 0]]


def test_a_gentle_slope_is_confirmed_by_neighbouring_ranges_together():
    rising = np.linspace(8, 16, 40).round()
    counts = np.array([rising, 24 - rising])
    assert not confirmed_cells(counts).any()
    assert confirmed_cells(counts, is_ordered=True)[:, [0, -1]].tolist() == [[False, True], [True, False]]
