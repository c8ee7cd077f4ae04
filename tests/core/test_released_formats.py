"""Model files as released versions wrote them. Never regenerate these: add a folder for each new format version."""

import csv
from pathlib import Path
from typing import get_args

import pytest

from nbgui.core.likelihoods import SavedTerm
from nbgui.core.model_file import VERSION, load_model
from nbgui.launch import main

SAVED = Path(__file__).parent / "saved"


def answers(path):
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    return [row["predicted"] for row in rows], [float(row[name] or -1) for row in rows for name in row if "P(" in name]


@pytest.mark.parametrize("model", sorted(SAVED.glob("*/*.nbmodel")), ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_released_model_gives_the_answers_that_it_gave(model, tmp_path):
    assert main(["predict", str(model), str(model.with_name("cases.csv")), "-o", str(tmp_path / "out.csv")]) == 0
    (predicted, probabilities), expected = answers(tmp_path / "out.csv"), answers(model.with_suffix(".csv"))
    assert predicted == expected[0] and probabilities == pytest.approx(expected[1], rel=1e-7)


def test_every_version_and_every_kind_of_term_has_a_file():
    assert {folder.name for folder in SAVED.iterdir()} == {f"format-{number + 1}" for number in range(VERSION)}
    kinds = {type(term) for path in SAVED.glob(f"format-{VERSION}/*.nbmodel") for term in load_model(path).terms}
    assert kinds == set(get_args(SavedTerm))
