"""The solvers behind Find best model, held to scikit-learn's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder

from nbgui.core.data.cases import TrainingData
from nbgui.core.features.features import CategoryOf
from nbgui.core.fitting.additive import regression
from nbgui.core.fitting.additive.axes import ColumnAxis, Smoothness
from nbgui.core.fitting.additive.regression import CellTable, fit_tables
from nbgui.core.runtime.progress import Progress
from tests.building import dataset_of

VARIANCE = 0.4


def examples_and_axes(seed):
    """Three classes that depend on `a` alone and on `b` with `c`; `d` is noise."""
    random = np.random.default_rng(seed)
    codes = random.integers(0, 3, (4, 600))
    labels = np.where(random.random(600) < 0.5, codes[0], (codes[1] + codes[2]) % 3)
    table = dict(zip("abcd", np.array(["x", "y", "z"])[codes], strict=True))
    rows = TrainingData(dataset_of(table | {"class": np.array(["p", "q", "r"])[labels]})).sample
    return rows, [ColumnAxis.of(CategoryOf(name), rows, Smoothness(1, 1, 1)) for name in "abcd"]


def table_of(axes, *columns):
    return CellTable(columns, tuple(axes[column] for column in columns), VARIANCE)


def fitted(tables, rows, intercept_share):
    start, shares = np.zeros((len(rows), 3), np.float32), np.full(len(rows), intercept_share)
    return fit_tables(tables, np.zeros(3, np.float32), rows, start, shares, Progress())


@pytest.mark.parametrize("seed", range(3))
def test_tables_of_categories_are_penalised_logistic_regression(seed, monkeypatch):
    monkeypatch.setattr(regression, "_TOLERANCE", 1e-7)
    rows, axes = examples_and_axes(seed)
    tables = [table_of(axes, 0), table_of(axes, 3), table_of(axes, 1, 2)]
    scores = sum(table.points(table.coefficients)[table.cells] for table in fitted(tables, rows, 0.0).tables)
    indicators = [OneHotEncoder(sparse_output=False).fit_transform(table.cells[:, None]) for table in tables]
    # A category of three values has two free contrasts.
    bases = [table.points(np.eye(2 ** len(table.axes), dtype=np.float32)) for table in tables]
    design = np.hstack([cells @ basis for cells, basis in zip(indicators, bases, strict=True)])
    oracle = LogisticRegression(C=VARIANCE, fit_intercept=False, tol=1e-9, max_iter=1000).fit(design, rows.labels)
    assert_allclose(softmax(scores, 1), oracle.predict_proba(design), atol=2e-3)


@pytest.mark.parametrize("seed", range(3))
def test_only_a_true_interaction_has_evidence(seed):
    rows, axes = examples_and_axes(seed)
    fit = fitted([table_of(axes, column) for column in range(4)], rows, 1.0)
    assert fit.evidence_for(table_of(axes, 1, 2))[0] > 20
    assert fit.evidence_for(table_of(axes, 1, 3))[0] < 2
