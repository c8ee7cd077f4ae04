import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from nbgui.core.explore.scatter import component_scatter
from nbgui.core.explore.scope import whole_scope
from nbgui.core.runtime.progress import Progress
from tests.building import dataset_of


def components_of(columns, **kinds):
    rows = len(next(iter(columns.values())))
    dataset = dataset_of(columns | {"class": ["AB"[row % 2] for row in range(rows)]}, **kinds)
    return component_scatter(whole_scope(dataset), Progress())


def assert_like_scikit_learn(scatter, matrix):
    oracle = PCA(2, svd_solver="full").fit(matrix)
    assert [scatter.x.explained, scatter.y.explained] == pytest.approx(oracle.explained_variance_ratio_)
    assert np.column_stack([scatter.x.values, scatter.y.values]) == pytest.approx(oracle.transform(matrix), abs=1e-4)


@pytest.mark.parametrize("width", [3, 100])
def test_numbers_are_standardised(width):
    random = np.random.default_rng(0)
    numbers = random.normal(size=(80, 3)) @ random.normal(size=(3, width)) + random.normal(size=(80, width))
    numbers = (numbers * np.arange(1, width + 1) + 500).round(4)
    scatter = components_of({f"x{place}": column.tolist() for place, column in enumerate(numbers.T)})
    assert_like_scikit_learn(scatter, StandardScaler().fit_transform(numbers))


def test_text_categories_and_numbers_together():
    random = np.random.default_rng(1)
    texts = [" ".join(f"w{word}" for word in random.integers(0, 60, 9) + 40 * (row % 3)) for row in range(90)]
    colours, lengths = random.choice(["red", "blue", "green"], 90), random.normal(size=90).round(4)
    columns = {"note": texts, "colour": colours.tolist(), "length": lengths.tolist()}
    blocks = [
        TfidfVectorizer().fit_transform(texts).toarray(),
        OneHotEncoder().fit_transform(colours[:, None]).toarray(),
        StandardScaler().fit_transform(lengths[:, None]),
    ]
    assert_like_scikit_learn(components_of(columns, note="text"), np.hstack(blocks))


def test_one_column_has_one_component_and_a_blank_stands_at_the_mean():
    scatter = components_of({"x": [1, 3, "", 2]}, x="number")
    assert (scatter.x.explained, scatter.y.explained) == pytest.approx((1, 0))
    assert scatter.x.values == pytest.approx(np.array([-1, 1, 0, 0]) * 1.5**0.5)
    assert not scatter.y.values.any()


def test_rows_that_do_not_differ_have_none():
    columns = {"x": [0.1] * 6, "colour": ["red"] * 6, "note": ["the same words"] * 6}
    assert components_of(columns, x="number", colour="category", note="text") is None
