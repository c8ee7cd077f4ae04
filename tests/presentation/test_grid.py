import pytest

from nbgui.core.io.clipboard import pasteable
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.data.data_tables import data_grid
from nbgui.presentation.grid import Query
from tests.building import dataset_of

GRID = data_grid(dataset_of('n,town,class / 10,York,A / 9,,B / ,"New\tYork",A / -2,york,B', n="number", town="text"))


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        (Query(sort=(1, False)), [3, 1, 0, 2]),
        (Query(sort=(1, True)), [0, 1, 3, 2]),
        (Query("YORK"), [0, 2, 3]),
        (Query("=york", 2), [0, 3]),
        (Query("=", 2), [1]),
        (Query("<10", 1, (1, False)), [3, 1]),
        (Query(".*"), []),
    ],
)
def test_sorting_and_searching(query, rows):
    assert GRID.arranged(query, Progress()).tolist() == rows


def test_copied_cells_keep_their_shape():
    assert pasteable(GRID.sheet(Progress(), GRID.rows()[2:], [1, 2])) == 'n\ttown\n\t"New\tYork"\n-2\tyork'
    assert pasteable(GRID.sheet(Progress(), GRID.rows()[:1], [2])) == "York"
