import math
from collections import Counter

import numpy as np
import pytest

from nbgui.core.data.cases import Examples
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.table import Table
from nbgui.core.features.binning import bins_of, supervised_edges
from nbgui.core.features.features import BinsOf
from nbgui.core.features.limits import Limits


def edges_of(numbers, labels=None, weights=None):
    labels = np.zeros(len(numbers), np.intp) if labels is None else np.array(labels)
    rows = Table({}, np.arange(len(numbers)))
    examples = Examples(rows, classes=strings_of(list("ABC")), labels=labels, weights=weights)
    return supervised_edges(np.array(numbers, float), examples)


def bits(labels):
    return -sum(count / len(labels) * math.log2(count / len(labels)) for count in Counter(labels).values())


def mdl_sizes(labels):
    """Fayyad and Irani's rule as published, on the labels of distinct ascending values."""
    size = len(labels)
    if size < 2:
        return [size]
    left, cut = min(((at * bits(labels[:at]) + (size - at) * bits(labels[at:])) / size, at) for at in range(1, size))
    whole, low, high = (len(set(part)) * bits(part) for part in (labels, labels[:cut], labels[cut:]))
    if bits(labels) - left <= (math.log2(size - 1) + math.log2(3 ** len(set(labels)) - 2) - whole + low + high) / size:
        return [size]
    return mdl_sizes(labels[:cut]) + mdl_sizes(labels[cut:])


@pytest.mark.parametrize("seed", range(5))
def test_supervised_cuts_follow_the_published_rule(seed):
    random = np.random.default_rng(seed)
    labels = random.integers(0, 3, 150)
    numbers = random.normal(labels * seed, 1)
    sizes = np.bincount(np.searchsorted(edges_of(numbers, labels), numbers))
    assert sizes.tolist() == mdl_sizes(labels[np.argsort(numbers)].tolist())


def test_a_value_that_piles_up_gets_its_own_bin():
    numbers = np.append(np.zeros(60), np.linspace(-5, 9, 100))
    bins = np.searchsorted(edges_of(numbers), numbers)
    assert set(numbers[bins == bins[0]]) == {0}


@pytest.mark.parametrize("start_at_edges", [True, False])
def test_each_code_gets_its_own_bin_on_either_side(start_at_edges):
    limits = Limits(-20, 30, 0, 10, codes=(-999, -99, 99, 999))
    bins = BinsOf("x", None, limits=limits).cut_at((5.0,), start_at_edges=start_at_edges)
    found = bins_of(np.array([-999, -99, 0, 5, 10, 99, 999.0]), bins.tops)
    assert found.tolist() == [0, 1, 2, 2 + start_at_edges, 3, 4, 5]


def test_whole_weights_cut_as_repeats_do():
    random = np.random.default_rng(0)
    labels, repeats = random.integers(0, 2, 40), random.integers(1, 6, 40)
    numbers = random.normal(labels * 2, 1)
    assert edges_of(numbers, labels, repeats * 1.0) == edges_of(numbers.repeat(repeats), labels.repeat(repeats)) != ()


@pytest.mark.parametrize("count", [0, 1, 100, 101, 127, 128, 300])
def test_a_number_is_in_the_first_bin_whose_edge_it_does_not_exceed(count):
    edges = tuple(map(float, range(count)))
    numbers = [*np.arange(-1, count + 1, 0.5), math.nan]
    expected = [sum(number > edge for edge in edges) for number in numbers[:-1]]
    assert bins_of(np.array(numbers), edges).tolist() == [*expected, -1]
