"""A wide table is read in blocks, and must come out just as it does column by column."""

import numpy as np
import pytest

from nbgui.core.data.cells import number_block
from nbgui.core.io.checks import screening
from nbgui.core.io.readers import blocks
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
