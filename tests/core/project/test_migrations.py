"""A project of format 1 keeps a test that its user chose, and otherwise gets the automatic one."""

import json
import zipfile
from io import BytesIO
from pathlib import Path

import pytest
from msgspec.structs import replace

from nbgui.core.contract.settings import Method, Validation
from nbgui.core.project.document.provenance import TrainedOn
from nbgui.core.project.storing.migrations import project_1_to_2
from nbgui.core.project.storing.project_file import load_project

TEN_FOLDS, FIVE_FOLDS = Validation(Method.FOLDS), Validation(Method.FOLDS, folds=5)


@pytest.mark.parametrize(
    ("saved", "tried", "expected"),
    [
        (TEN_FOLDS, TEN_FOLDS, Validation(Method.AUTO)),
        (TEN_FOLDS, Validation(Method.LATEST, by="when"), TEN_FOLDS),
        (FIVE_FOLDS, TEN_FOLDS, FIVE_FOLDS),
        (Validation(Method.SET_ASIDE, by="when"), TEN_FOLDS, Validation(Method.SET_ASIDE)),
    ],
)
def test_only_a_test_that_nobody_chose_becomes_automatic(saved, tried, expected):
    project = load_project(Path(__file__).parent / "saved" / "format-1" / "shop.nbproject")[0].project
    project = replace(project, validation=saved, runs=(replace(project.runs[0], validation=tried),))
    upgraded = project_1_to_2(project, lambda model_id: None)
    assert (upgraded.validation, upgraded.runs[0].validation) == (expected, tried)


def test_a_guessed_class_stays_the_one_that_the_model_predicts():
    project = load_project(Path(__file__).parent / "saved" / "format-1" / "shop.nbproject")[0].project
    guessed = replace(project.choices, target=None)
    record = replace(project.model, trained_on=TrainedOn.of(project.source.version, guessed))
    first = guessed.column_names(project.source.columns)[0]
    with zipfile.ZipFile(model_file := BytesIO(), "w") as archive:
        archive.writestr("model.json", json.dumps({"schema": {"target": first}}))
    upgraded = project_1_to_2(replace(project, choices=guessed, model=record), lambda model_id: model_file.getvalue())
    assert upgraded.choices.target == first
    assert upgraded.model.learned_from(TrainedOn.of(project.source.version, upgraded.choices))
