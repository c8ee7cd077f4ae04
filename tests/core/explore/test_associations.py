import numpy as np
import pandas as pd
import pytest
from scipy import stats

from nbgui.core.explore.pairs import pair_columns
from nbgui.core.explore.scope import whole_scope
from nbgui.core.explore.two_columns import box_plots, cross_table
from nbgui.core.runtime.progress import Progress
from tests.building import dataset_of


def table_of(seed, rows=300):
    random = np.random.default_rng(seed)
    x = random.normal(size=rows)
    table = pd.DataFrame(
        {
            "x": (1e6 + x).round(3),
            "y": (random.normal(size=rows) - 0.2 * x).round(3),
            "colour": np.array(["red", "green", "blue"])[np.digitize(0.2 * x + random.normal(size=rows), [-0.5, 0.5])],
            "class": random.choice(list("ABCD"), rows),
        }
    )
    return table.mask(random.random(table.shape) < 0.1).assign(n=random.integers(1, 4, rows))


def scope_of(table, **options):
    return whole_scope(dataset_of(table.astype(object).fillna("").to_dict("list"), **options), weights_are_repeats=True)


def pairs_of(scope):
    return {pair.columns: pair for pair in pair_columns(scope, Progress()).associations}


@pytest.mark.parametrize("weight", [None, "n"])
@pytest.mark.parametrize("seed", range(3))
def test_every_measure_and_test_matches_scipy(seed, weight):
    table = table_of(seed)
    scope = scope_of(table, weight=weight)
    pairs, rows = pairs_of(scope), table.loc[table.index.repeat(table.n if weight else 1)].reset_index()

    both = rows.dropna(subset=["x", "y"])
    pearson = stats.pearsonr(both.x, both.y)
    assert (pairs["x", "y"].value, pairs["x", "y"].p_value) == pytest.approx((pearson.statistic, pearson.pvalue))

    counts = pd.crosstab(rows.colour, rows["class"]).to_numpy()
    chi_square, found = stats.chi2_contingency(counts, correction=False), pairs["colour", "class"]
    assert (found.statistic, found.p_value, found.degrees) == pytest.approx(chi_square[:3])
    assert found.value == pytest.approx(stats.contingency.association(counts))
    assert cross_table(scope, "colour", "class", Progress()).counts.tolist() == counts.tolist()

    both = rows.dropna(subset=["x", "colour"])
    groups, found = [group.x - 1e6 for _colour, group in both.groupby("colour")], pairs["x", "colour"]
    assert (found.statistic, found.p_value) == pytest.approx(tuple(stats.f_oneway(*groups)))
    assert found.value == pytest.approx(stats.pearsonr(both.x, both.groupby("colour").x.transform("mean")).statistic)
    medians = [box.summary.median - 1e6 for box in box_plots(scope, "x", "colour", Progress())]
    assert medians == pytest.approx([group.median() for group in groups], abs=1e-6)


def test_whiskers_end_at_the_last_values_within_reach():
    table = pd.DataFrame({"x": [1.5, 2.5, 3.5, 4.5, 5.5, 40.5], "class": "A"})
    (box,) = box_plots(scope_of(table), "x", "class", Progress())
    assert box.whiskers == (1.5, 5.5) and box.outliers.tolist() == [40.5]


def test_a_constant_has_no_association_and_a_crowded_category_is_set_aside():
    table = table_of(0).assign(same=0.1, ticket=[f"t{row // 2}" for row in range(300)])
    found = pair_columns(scope_of(table, same="number", ticket="category"), Progress())
    assert all(np.isnan(pair.value) == ("same" in pair.columns) for pair in found.associations)
    assert {name for pair in found.meaningful for name in pair.columns} == {"x", "y", "colour", "class", "n"}


def test_a_wide_table_gives_its_strongest_pairs_of_every_kind():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(400, 120)).round(3)).add_prefix("x")
    table = table.join(pd.DataFrame(random.integers(0, 6, (400, 120))).add_prefix("c").map("v{}".format))
    table["x7"] = (random.normal(size=400) - table.x90).round(3)
    table["c3"] = table.c50.where(random.random(400) < 0.7, table.c3).str.upper()
    table["x20"] = (table.x20 + table.c100.str[1].astype(int) % 3 * 1.5).round(3)
    found = pair_columns(scope_of(table.assign(**{"class": list("AB" * 200)})), Progress())
    assert found.is_screened and len(found.associations) < 1500
    assert {pair.columns for pair in found.associations[:3]} == {("x7", "x90"), ("c3", "c50"), ("x20", "c100")}


def test_two_rows_make_a_cross_table():
    scope = whole_scope(dataset_of("x,class / a,A / b,B", x="category"))
    assert cross_table(scope, "x", "class", Progress()).counts.tolist() == [[1, 0], [0, 1]]
