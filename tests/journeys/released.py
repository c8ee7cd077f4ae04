"""Compares opened work with what the release that saved it showed."""

import csv

import pytest

from nbgui.launch import main


def cells_of(dataset):
    columns = dataset.table.columns.items()
    return {heading: "|".join(column.cleaned.fill_null("").to_pylist()) for heading, column in columns}


def assert_answers(driver, folder, expected):
    driver.command("save_project_as", project := folder / "saved.nbproject")
    driver.command("export_data", cases := folder / "cases.csv")
    assert main(["predict", str(project), str(cases), "-o", str(folder / "answers.csv")]) == 0
    with (folder / "answers.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))[:12]
    assert " ".join(row["predicted"] for row in rows) == expected["predicted"]
    for heading in expected.keys() - {"predicted"}:
        assert [float(row[heading]) for row in rows] == pytest.approx(list(map(float, expected[heading].split())))
