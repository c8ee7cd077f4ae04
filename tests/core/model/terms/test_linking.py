"""TAN and AODE against brute force."""

from itertools import combinations, product
from math import prod

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import minimum_spanning_tree
from sklearn.metrics import mutual_info_score

from nbgui.core.contract.settings import Prior, Variant
from nbgui.core.data.cases import Cases
from nbgui.core.model.terms import aode
from nbgui.core.model.terms.conditional import Conditional
from nbgui.core.runtime.progress import Cancelled, Progress
from tests.building import cases_of, dataset_of, model_of, probabilities_of

NAMES = "wxyz"
CASES = dict(zip(NAMES, zip(*product(["v0", "v2", "new", ""], repeat=4), strict=True), strict=True))


def chained(seed, blanks):
    random = np.random.default_rng(seed)
    classes, table = random.integers(0, 2, 120), {}
    codes = classes
    for name in random.permutation(list(NAMES)).tolist():
        codes = np.where(random.random(120) < 0.6, (codes + classes) % 3, random.integers(0, 3, 120))
        table[name] = np.where(random.random(120) < blanks, "", np.char.add("v", codes.astype(str)))
    return table | {"class": classes}


def chance(table, label, case, name, parent=None):
    if not case[name].startswith("v"):
        return 1
    rows = (table["class"] == label) & (table[name] != "")
    if parent and case[parent].startswith("v"):
        rows &= table[parent] == case[parent]
    return ((table[name][rows] == case[name]).sum() + 0.5) / (rows.sum() + 3 * 0.5)


def assert_follows(model, table, likelihood):
    cases = [dict(zip(NAMES, cells, strict=True)) for cells in zip(*CASES.values(), strict=True)]
    joint = np.array([[(table["class"] == c).mean() * likelihood(c, case) for c in (0, 1)] for case in cases])
    assert_allclose(probabilities_of(model, CASES), joint / joint.sum(1, keepdims=True))


def linked(table, variant):
    return model_of(dataset_of(table), variant=variant, smoothing=0.5, prior=Prior.FREQUENCY)


def parents_in(model):
    return {term.feature.column: term.parent.column for term in model.terms if isinstance(term, Conditional)}


@pytest.mark.parametrize("seed", range(3))
def test_the_tree_spans_the_most_conditional_information(seed):
    table, strength = chained(seed, 0), np.zeros((4, 4))
    for (first, x), (second, y) in combinations(enumerate(NAMES), 2):
        for rows in (table["class"] == 0, table["class"] == 1):
            strength[first, second] += rows.mean() * mutual_info_score(table[x][rows], table[y][rows])
    tree = zip(*minimum_spanning_tree(-strength).nonzero(), strict=True)
    found = parents_in(linked(table, Variant.TAN)).items()
    assert set(map(frozenset, found)) == {frozenset((NAMES[first], NAMES[second])) for first, second in tree}


def test_tan_multiplies_each_column_given_its_parent():
    model = linked(table := chained(0, 0.1), Variant.TAN)
    parents = parents_in(model)
    assert_follows(model, table, lambda c, case: prod(chance(table, c, case, x, parents.get(x)) for x in NAMES))


def test_aode_averages_over_the_known_cells_as_parents():
    def averaged(label, case):
        parents = [name for name in NAMES if case[name].startswith("v")]
        return np.mean([prod(chance(table, label, case, x, x != p and p) for x in NAMES) for p in parents] or [1])

    table = chained(1, 0.1)
    assert_follows(linked(table, Variant.AODE), table, averaged)


def test_columns_whose_pairs_would_not_fit_stay_naive(monkeypatch):
    monkeypatch.setattr(aode.AODE, "most_cells", 2 * 3 * 9)
    assert [len(term.columns) for term in linked(chained(0, 0), Variant.AODE).terms] == [3, 1]


def test_aode_can_be_cancelled_within_its_one_term():
    model, progress = linked(chained(0, 0), Variant.AODE), Progress()
    progress.cancel.set()
    with pytest.raises(Cancelled):
        model.likelihood(0).score(Cases(cases_of(model, CASES), progress=progress))
