"""In the scoring workbook a telling blank counts as it does in a file, and a column that no row has is unknown."""

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

from nbgui.core.contract.settings import Settings, Stage, Variant
from nbgui.core.data.cases import Cases
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.typed_case import columns_with_telling_blanks
from nbgui.presentation.scorer import workbook
from tests.building import dataset_for, dataset_of, model_of
from tests.presentation.scorer.recalculating import recalculate
from tests.table_shapes import telling_blanks

NEW = {
    "age": ["30", "40", "50", "60", "70", "45"],
    "income": ["", "55", "?", "plenty", "N/A", "1e9"],
    "home": ["own", "", "?", "boat", "rented", ""],
}
PASTES = {"whole": NEW, "lacking": {"age": NEW["age"], "home": NEW["home"]}}


def test_the_workbook_agrees_with_a_file(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    table = telling_blanks(random, 1000)
    table["home"] = [random.choice(["own", "rented", *[""] * (1 + 5 * (one == "k1"))]) for one in table["class"]]
    monkeypatch.setattr(workbook, "_FEWEST_ROWS", 6)
    monkeypatch.setattr(workbook, "_MOST_ROWS", 6)
    expected = {}
    for settings in Settings(), Settings(Variant.ADDITIVE, stage=Stage.COLUMNS):
        model = model_of(dataset_of(table), settings)
        assert set(columns_with_telling_blanks(model)) == {"income", "home"}
        for paste, columns in PASTES.items():
            path = tmp_path / f"{settings.variant}-{paste}.xlsx"
            workbook.export_scorer(model, path, Progress())
            book = openpyxl.load_workbook(path)
            for heading in book.worksheets[0][1]:
                for row, cell in enumerate(columns.get(heading.value, ()), 2):
                    book.worksheets[0].cell(row, heading.column, cell or None)
            book.save(path)
            cases = Cases(dataset_for(model, columns | {"class": ["k0"] * 6}).table)
            expected[path.stem] = model.probabilities(cases, Progress())[1]
    for name, columns in recalculate(tmp_path, expected).items():
        assert_allclose(columns["P(k1)"], expected[name], atol=1e-9, err_msg=name)
    assert expected["auto-whole"][0] != pytest.approx(expected["auto-lacking"][0], abs=0.1)
