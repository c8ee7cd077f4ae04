"""The summary by class, held to SciPy."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

from nbgui.core.explore.scope import whole_scope
from nbgui.core.io.export import export
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.explore.by_class import by_class_exhibit, by_class_table
from tests.building import dataset_of

SCALE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
QUESTION = "Q7. Which of these ways of getting to work do you use? (tick all that apply)"
ROWS = 400


def survey(seed=0):
    random = np.random.default_rng(seed)
    group = random.choice(["a", "b", "c"], ROWS)
    ticks = [[way for way in ("Bike", "Bus", "Car") if random.random() < 0.45] for _ in range(ROWS)]
    return pd.DataFrame(
        {
            "town": random.choice(["north", "south", "west", ""], ROWS),
            "income": (random.normal(3000, 400, ROWS) + 150 * (group == "a")).round(2),
            "stars": random.integers(1, 6, ROWS),
            "easy": random.choice([*SCALE, "Don't know"], ROWS),
            "kind": random.choice(SCALE[1:], ROWS),
            QUESTION: [";".join(ways) for ways in ticks],
            "w": random.integers(1, 9, ROWS),
            "class": group,
        }
    )


def scope_of(frame, are_repeats=False, **choices):
    return whole_scope(dataset_of(frame.to_dict("list"), **choices), weights_are_repeats=are_repeats)


def columns_of(scope):
    return {column.name: column for column in by_class_table(scope, Progress()).columns}


def assert_same(test, expected):
    assert (test.association.statistic, test.association.p_value) == pytest.approx(
        (expected.statistic, expected.pvalue)
    )


def chi_square(values, classes):
    return stats.chi2_contingency(pd.crosstab(values, classes), correction=False)


def anova(numbers, classes):
    return stats.f_oneway(*(part.dropna() for _name, part in numbers.groupby(classes)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("are_repeats", [False, True])
def test_each_test_is_scipys(seed, are_repeats):
    frame = survey(seed)
    found = columns_of(scope_of(frame, are_repeats, **({"weight": "w"} if are_repeats else {})))
    if are_repeats:
        frame = frame.loc[frame.index.repeat(frame.w)].reset_index(drop=True)
    classes, answered = frame["class"], frame[QUESTION][frame[QUESTION] != ""]
    assert_same(found["town"].test, chi_square(frame.town[frame.town != ""], classes))
    assert_same(found["income"].numbers.test, anova(frame.income, classes))
    assert_same(found["stars"].numbers.test, anova(frame.stars, classes))
    assert [option.condition.label for option in found[QUESTION].values] == ["Bike", "Bus", "Car"]
    for option in found[QUESTION].values:
        ticked = answered.str.contains(option.condition.label)
        assert_same(option.test, chi_square(ticked, classes))
        assert (option.observed[0], option.shares[0]) == pytest.approx((ticked.sum(), ticked.mean()))
    for name in ("easy", "kind"):  # "kind" has no lowest answer, and is scored like the other
        scores = frame[name].map({answer: score for score, answer in enumerate(SCALE, 1)})
        assert_same(found[name].numbers.test, anova(scores, classes))
        whole = found[name].numbers.summaries[0]
        assert (whole.mean, whole.sd) == pytest.approx((scores.mean(), scores.std()))


def test_a_survey_has_unweighted_counts_weighted_shares_and_tests_of_its_effective_size():
    frame = survey().assign(w=lambda rows: rows.w * 13.7)
    scope, filled = scope_of(frame, weight="w"), frame[frame.town != ""]
    weighed = pd.crosstab(filled.town, filled["class"], filled.w, aggfunc="sum")
    expected = stats.chi2_contingency(weighed * frame.w.sum() / (frame.w**2).sum(), correction=False)
    north = by_class_exhibit(scope, Progress(), columns=["town"]).grid.lines()[3]
    share = weighed.loc["north"].sum() / filled.w.sum()
    assert north[:3] == ["town", "north", f"{(frame.town == 'north').sum()} ({share:.1%})"]
    assert north[-2:] == [f"χ²(4) = {expected.statistic:.2f}", f"{expected.pvalue:.3f}"]


def test_figures_are_rounded_to_the_spread_of_their_column():
    frame = survey()
    lines = by_class_exhibit(scope_of(frame), Progress(), columns=["stars", "income"]).grid.lines()
    assert lines[1][:3] == ["income", "mean (SD)", f"{frame.income.mean():,.0f} ({frame.income.std():.0f})"]
    assert lines[-1][1:3] == ["mean (SD)", f"{frame.stars.mean():.2f} ({frame.stars.std():.2f})"]


def test_years_have_no_comma():
    frame = survey().assign(year=np.tile(np.arange(1960, 2000), 10))
    lines = by_class_exhibit(scope_of(frame, year="number"), Progress(), columns=["year"]).grid.lines()
    assert [line[2] for line in lines[1:]] == ["1979.5 (11.6)", "1979.5 [1969.8, 1989.2]"]


def test_a_test_of_too_few_rows_is_marked():
    grid = by_class_exhibit(scope_of(survey()[:15]), Progress(), columns=["easy"]).grid
    assert grid.lines()[1][-1].endswith("‡") and "‡ Many cells" in grid.note


def test_a_wide_table_starts_with_its_most_telling_columns_in_their_own_order():
    random, classes = np.random.default_rng(0), survey()["class"]
    table = {f"q{number}": random.choice(list("vwxyz"), ROWS) for number in range(40)}
    table["q39"] = np.where(random.random(ROWS) < 0.5, classes, table["q39"])
    scope = scope_of(pd.DataFrame(table | {"class": classes}))
    names, grid = list(columns_of(scope)), by_class_exhibit(scope, Progress()).grid
    assert names[-1] == "q39" and len(grid) <= 61 and f"{len(names)} of 40 columns" in grid.note
    assert len(by_class_exhibit(scope, Progress(), columns=list(table)).grid) == 1 + 39 * 5 + 8


def test_a_workbook_has_the_notes_and_the_key_under_the_table(tmp_path):
    export(tmp_path / "table.xlsx", by_class_exhibit(scope_of(survey()), Progress()).grid.sheet(Progress()))
    *_, note, key = (row[0] for row in openpyxl.load_workbook(tmp_path / "table.xlsx").active.values)
    assert "Pearson" in note and key.startswith("Q7 ") and key.endswith(QUESTION)
