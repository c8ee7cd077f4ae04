"""Above a textbook's size, no table that is exported or printed shows a single row's value."""

import numpy as np
import pytest

from nbgui.core.explore.disclosure import rounded_extremes
from nbgui.core.explore.scope import Scope
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.explore.by_class import by_class_exhibit
from nbgui.presentation.explore.overview import overview_grid
from nbgui.presentation.explore.two_columns import CrossTabCells, pair_view
from nbgui.presentation.model.model_tables import all_grids
from tests.building import dataset_of, model_of
from tests.core.storage.test_single_rows import staff


def tables_of(rows):
    dataset = dataset_of(staff(rows))
    scope = Scope(dataset, "class")
    return {
        "overview": [overview_grid(scope, Progress())],
        "by class": [by_class_exhibit(scope, Progress()).grid],
        "pair": [pair_view(scope, "salary", "class", CrossTabCells.OF_ROW, Progress()).exhibit.grid],
        "model": list(all_grids(model_of(dataset))),
    }


def shows_the_salary(grids):
    written = "".join(str(batch.to_pylist()) for grid in grids for batch, _ in grid.sheet(Progress()).batches)
    return "187654" in written.replace(",", "")


@pytest.mark.parametrize("name", ["overview", "by class", "pair", "model"])
def test_the_salary_of_a_class_of_one_is_shown_only_in_a_textbook_table(name):
    assert shows_the_salary(tables_of(20)[name])
    assert not shows_the_salary(tables_of(200)[name])


def test_an_extreme_is_rounded_outwards_unless_several_rows_share_it():
    assert rounded_extremes(np.array([*[18.0] * 5, 40, 87, np.nan]), are_days=False) == (18, 90)
    days = np.array(["1961-03-14", "2004-02-11", "1961-03-01", "2004-02-29"], "datetime64[D]").astype(float)
    assert rounded_extremes(days[:2], are_days=True) == tuple(days[2:])
