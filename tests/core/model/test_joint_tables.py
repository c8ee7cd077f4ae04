"""A search winner of release 1.0 answers by tables of points, and still counts added rows in its joint tables."""

import csv
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from msgspec.structs import replace as replace_fields
from numpy.testing import assert_allclose

from nbgui.core.contract.settings import Prior
from nbgui.core.model.joint_tables import as_counted, with_merged_tables
from nbgui.core.model.model import Model
from nbgui.core.model.prediction import classify_table
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import load_model, save_model
from nbgui.launch import main
from tests.building import cases_of, mixed_table

RELEASED = Path(__file__).parents[1] / "storage" / "saved" / "format-1"
WINNER = RELEASED / "weighted.nbmodel"
ANSWERS_OF_RELEASE_2 = [
    [0.999321113, 0.0004545766606, 9.02035569e-06, 0.0002152899822],
    [1.876365294e-07, 0.00403946174, 0.9959051628, 5.518781155e-05],
]
"""For the first two cases, after `added_rows` were added."""


def added_rows(path):
    """Rows with a new class and a new colour."""
    table = mixed_table(120, seed=7)
    table["class"][:15], table["colour"][:10] = ["D"] * 15, ["pink"] * 10
    table["day"] = [f"2024-{1 + row % 12:02}-{1 + row % 28:02}" for row in range(120)]
    with path.open("w", newline="") as stream:
        csv.writer(stream).writerows([table, *zip(*table.values(), strict=True)])
    return path


def saved_terms(path):
    with zipfile.ZipFile(path) as archive:
        return [term["type"] for term in json.loads(archive.read("model.json"))["terms"]]


def test_added_rows_are_counted_into_the_joint_tables_which_are_saved_again(tmp_path):
    updated, answers = tmp_path / "updated.nbmodel", tmp_path / "answers.csv"
    assert main(["update", str(WINNER), str(added_rows(tmp_path / "more.csv")), "-o", str(updated)]) == 0
    assert "Joint" in saved_terms(updated) and saved_terms(updated) == saved_terms(WINNER)
    assert main(["predict", str(updated), str(RELEASED / "cases.csv"), "-o", str(answers)]) == 0
    rows = list(csv.DictReader(answers.read_text("utf-8-sig").splitlines()))[:2]
    assert_allclose([[float(row[f"P({name})"]) for name in "ABCD"] for row in rows], ANSWERS_OF_RELEASE_2, rtol=1e-7)


def test_a_changed_setting_is_saved_with_the_joint_tables(tmp_path):
    winner, path = load_model(WINNER).classifier, tmp_path / "changed.nbmodel"
    save_model(Model.of(winner.with_settings(replace_fields(winner.settings, prior=Prior.UNIFORM))), path)
    assert load_model(path).classifier.settings.prior is Prior.UNIFORM and saved_terms(path) == saved_terms(WINNER)


def test_a_column_that_only_counts_with_others_gives_no_evidence_alone():
    counted = as_counted(load_model(WINNER).classifier)
    of_several = np.array([len(term.columns) > 1 for term in counted.terms])
    tuning = replace_fields(counted.tuning, weights=counted.tuning.weights * of_several[:, None])
    model = Model.of(with_merged_tables(replace(counted, tuning=tuning)))
    cases = cases_of(model.classifier, {"length": [str(length / 4) for length in range(12, 44)]})
    (remark,) = (one for one in classify_table(model, cases, Progress()).remarks if one.code == "prior_only")
    assert of_several.any() and len(remark.about) == len(cases)
