"""A wide table is read in blocks, and must come out just as it does column by column."""

import numpy as np
import pytest

from nbgui.core.data.cells import number_block
from nbgui.core.io.checks import screening
from nbgui.core.io.inference.alike import AlikeColumns
from nbgui.core.io.readers import blocks
from tests.building import dataset_of
from tests.core.io.opening import cleaned, codes, names, opened, rows

ROWS = 60


def wide_table(seed, separator):
    random = np.random.default_rng(seed)
    classes = np.arange(ROWS) % 3
    base = random.normal(size=ROWS).round(4)

    def gaps(cells, marker):
        return np.where(random.random(ROWS) < 0.2, marker, cells.astype(str))

    makers = [
        lambda: random.normal(size=ROWS).round(3),
        lambda: [f"{value:.3f}" for value in random.uniform(2, 9, ROWS)],
        lambda: random.integers(-50, 500, ROWS),
        lambda: random.integers(0, 3, ROWS),
        lambda: random.integers(0, 8, ROWS) * 10,
        lambda: random.integers(0, 30, ROWS).astype(float),
        lambda: gaps(random.lognormal(size=ROWS).round(2), ""),
        lambda: gaps(random.normal(size=ROWS).round(2), "NA"),
        lambda: gaps(random.integers(1, 4, ROWS), "?"),
        lambda: random.choice(['"north"', "south"], ROWS),
    ]
    columns = {f"c{index}": makers[index % len(makers)]() for index in range(260)}
    columns |= {
        "number": np.arange(ROWS) + 1,
        "zip": random.integers(10000, 10020, ROWS),
        "padded": [f"{value:03}" for value in random.integers(0, 20, ROWS)],
        "tick": random.choice(["1", ""], ROWS),
        "stray": ["inf", "oops", *base[2:] + random.random(ROWS - 2).round(2)],
        "same": [4] * ROWS,
        "base": base,
        "twin": (base * 100).round(2),
        "leak": classes * 10 + random.random(ROWS).round(2),
        "one class": (classes == 1).astype(int),
        "coded": [-999, *random.normal(size=ROWS - 1).round(2)],
        "label": np.array(["a", "b", "c"])[classes],
    }
    return "\r\n".join(separator.join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)])


@pytest.mark.parametrize(("seed", "separator"), [(0, ","), (1, ";"), (2, "\t")])
def test_blocks_give_what_single_columns_give(monkeypatch, seed, separator):
    text = wide_table(seed, separator)
    together = opened(text)
    assert sum(column.store.is_parsed for column in together.table.columns.values()) > 200
    assert {"twin_columns", "gives_answer_away", "gives_class_away", "suspect_codes", "constant_columns"} <= set(
        codes(together)
    )
    for module in (number_block, screening, blocks):
        monkeypatch.setattr(module, "WIDE_COLUMNS", 10**6)
    apart = opened(text)
    assert together.schema == apart.schema
    assert together.notices == apart.notices
    assert rows(together) == rows(apart)
    assert all(cleaned(together, name) == cleaned(apart, name) for name in names(apart))


def test_quoted_separator_in_a_wide_table_shifts_nothing():
    lines = [[f"c{index}" for index in range(250)], *([f'"{row},x"', *["1.5"] * 249] for row in range(3))]
    assert rows(opened("\n".join(map(",".join, lines))))[2][:2] == ["2,x", "1.5"]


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
