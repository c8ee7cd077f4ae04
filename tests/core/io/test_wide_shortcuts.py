"""The shortcuts in reading a wide table change no result."""

import numpy as np
import pytest

from nbgui.core.io.inference.alike import AlikeColumns
from tests.building import dataset_of


def test_columns_of_the_same_few_words_read_as_each_would_alone(monkeypatch):
    random = np.random.default_rng(0)
    sets = [
        ["AA", "AG", "GG"],
        ["AA", "GG", "NA", ""],
        ["yes", "Yes", "no"],
        ["x", ""],
        ["低", "中", "高"],
        ["low", "high"],
    ]
    names = ["rs", "comment", "id", "name"]
    table = {}
    for index in range(216):
        words = sets[index % len(sets)]
        table[f"{names[index // 6 % 4]} {index}"] = random.choice(words, 60, p=random.dirichlet([2] * len(words)))
    table["class"] = np.arange(60) % 2
    together = dataset_of(table)
    monkeypatch.setattr(AlikeColumns, "infer", lambda _self, _evidence, _heading, afresh: afresh())
    assert together.schema == dataset_of(table).schema


@pytest.mark.parametrize("text", ["{0}\n{1}\n{1}\n", "{0}\r\n{1}\r\n{1}", "{0}\n{1}\n\n{1}\n", "{0}\r{1}\r{1}\r"])
def test_a_wide_table_reads_alike_however_its_lines_end(text):
    cells = ["", *(f"{index}.5" for index in range(249)), ""]
    heading = ",".join(f"g{index}" for index in range(251))
    dataset = dataset_of(text.format(heading, ",".join(cells)), target="g1")
    assert [column.cells.to_pylist() for column in dataset.table.columns.values()] == [[cell] * 2 for cell in cells]
