"""Rows are pasted into the scoring workbook with the values and formats that a spreadsheet gave their cells."""

from datetime import date, timedelta

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

from nbgui.core.contract.settings import Settings, Variant
from nbgui.core.data.cases import Cases
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.scorer import workbook
from tests.building import dataset_for, dataset_of, model_of
from tests.presentation.scorer.recalculating import recalculate

ROWS = 30


def cells_of_row(row, random):
    """By column: the cell as a CSV file has it, and a spreadsheet's value and format for it."""
    label = row % 2
    percent, minutes, seconds = (int(random.integers(1, top) + label * top // 3) for top in (70, 1000, 2500))
    day = date(2023, 1, 1) + timedelta(int(random.integers(0, 200) + 100 * label))
    step = int(random.integers(0, 3) + label)
    return {
        "id": (f"C{row:04}", f"C{row:04}", "General"),
        "class": ("AB"[label], None, "General"),
        "rate": (f"{percent}%", percent / 100, "0%"),
        "growth": (f"{percent * 9}%", percent * 9 / 100, "0%"),
        "cut": (f"{7 * step + 7}%", (7 * step + 7) / 100, "0%"),
        "clock": (f"{minutes // 60}:{minutes % 60:02}", minutes / 1440, "h:mm"),
        "lap": (f"{seconds // 60}:{seconds % 60:02}", seconds / 1440, "[h]:mm:ss"),
        "wait": (f"0:{seconds // 60:02}:{seconds % 60:02}", seconds / 86_400, "h:mm:ss"),
        "slot": (f"{9 + step:02}:20", (9 + step + 1 / 3) / 24, "hh:mm"),
        "code": (f"00{step}", step, "General"),
        "date": (f"{day:%Y%m%d}", int(f"{day:%Y%m%d}"), "General"),
        "joined": (f"{day:%d/%m/%Y}", f"{day:%d/%m/%Y}", "@"),
        "日期": (f"{day.year}年{day.month}月{day.day}日", f"{day:%Y.%m.%d} 09:30\t", "@"),
    }


def rows_of(count, seed):
    random = np.random.default_rng(seed)
    return [cells_of_row(row, random) for row in range(count)]


def as_text(rows):
    return {name: [row[name][0] for row in rows] for name in rows[0]}


NEW = rows_of(ROWS, seed=1)
NAMES = list(NEW[0])
PASTES = {
    "as-they-are": (NAMES, False, True),
    "values-only": (NAMES, False, False),
    "with-headings": (["extra", *reversed(NAMES[2:])], True, True),
    "one-missing": ([name for name in NAMES if name != "rate"], True, True),
}


@pytest.fixture(scope="module")
def pasted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pasted")
    model = model_of(dataset_of(as_text(rows_of(400, seed=0))), Settings(Variant.STANDARD))
    assert set(model.columns) == set(NAMES[2:])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workbook, "_FEWEST_ROWS", ROWS)
        patch.setattr(workbook, "_MOST_ROWS", ROWS)
        workbook.export_scorer(model, folder / "empty.xlsx", Progress())
    for paste, (names, with_headings, with_formats) in PASTES.items():
        book = openpyxl.load_workbook(folder / "empty.xlsx")
        for column, name in enumerate(names, 1):
            if with_headings:
                book.worksheets[0].cell(1, column, f" {name.upper()}")
            for row, cells in enumerate(NEW, 2):
                _, value, shown_as = cells.get(name, ("", "other", "General"))
                cell = book.worksheets[0].cell(row, column, value)
                cell.number_format = shown_as if with_formats else cell.number_format
        book.save(folder / f"{paste}.xlsx")
    return model, recalculate(folder, PASTES)


@pytest.mark.parametrize("paste", PASTES)
def test_pasted_rows_get_the_model_s_answers(pasted, paste):
    model, sheets = pasted
    table = as_text(NEW) | ({"rate": [""] * ROWS} if paste == "one-missing" else {})
    expected = model.classify(Cases(dataset_for(model, table).table), Progress()).probabilities
    found = np.array([sheets[paste]["P(A)"], sheets[paste]["P(B)"]])
    assert_allclose(np.log(found[0] / found[1]), np.log(expected[0] / expected[1]), atol=1e-6)
    assert {note or "" for note in sheets[paste]["note"]} == {"Missing columns: rate" if paste == "one-missing" else ""}
