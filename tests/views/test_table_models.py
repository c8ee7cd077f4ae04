import numpy as np

from nbgui.presentation import formats
from nbgui.presentation.grid import Grid, figures, texts
from nbgui.views.table_models.grid_model import GridTableModel
from nbgui.views.table_models.number_model import NumberTableModel


def test_the_grid_model_keeps_qts_rules(qtmodeltester):
    model, grid = GridTableModel(), Grid("", [texts("name", ["a", "b"]), figures("n", [1, None], formats.number)])
    model.show(grid, np.array([1, 0]))
    qtmodeltester.check(model)
    assert [model.index(0, field).data() for field in (0, 1)] == ["b", "undefined"]


def test_the_number_model_keeps_qts_rules(qtmodeltester):
    model = NumberTableModel()
    model.show(("a", "b"), ("a", "b"), 1 - np.eye(2))
    qtmodeltester.check(model)
    assert model.setData(model.index(0, 1), "２,５") and model.numbers[0, 1] == 2.5
