"""Exporting the tables and the answers of a wide model."""

import csv

import numpy as np
import pyarrow as pa
import pytest
from python_calamine import CalamineWorkbook

from nbgui.core.io.export import Sheet, export
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.model.model_tables import export_tables
from tests.building import dataset_of, model_of


def test_very_many_like_tables_share_a_worksheet(tmp_path):
    numbers, classes = np.random.default_rng(0).normal(size=(210, 20)).round(3), np.arange(20) % 2
    table = {f"g{index}": row for index, row in enumerate(numbers)} | {"site": list("nnss") * 5, "class": classes}
    export_tables(Model.of(model_of(dataset_of(table))), path := tmp_path / "tables.xlsx", Progress())
    workbook = CalamineWorkbook.from_path(path)
    _priors, (headings, *curves), (_, *sites) = (
        workbook.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in workbook.sheet_names
    )
    means = {(row[0], row[1]): row[headings.index("Mean")] for row in curves}
    assert len(means) == 2 * 210
    assert means["g7", "1"] == pytest.approx(numbers[7, classes == 1].mean())
    assert sorted(row[:2] for row in sites) == [["site", "n"], ["site", "s"]]


@pytest.mark.parametrize(("cell", "written"), [("-2.5", "-2.5"), ("=1+1", "'=1+1")])
def test_a_formula_is_escaped_in_any_column_of_a_wide_file(tmp_path, cell, written):
    columns = {f"g{index}": ["-1", cell if index == 900 else "3"] for index in range(1100)}
    export(path := tmp_path / "out.csv", Sheet("", [(pa.table(columns), Progress())]))
    _, first, second = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert (first[900], second[899:901]) == ("-1", ["3", written])
