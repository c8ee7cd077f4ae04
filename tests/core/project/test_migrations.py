"""A project of format 1 keeps a test that its user chose, and otherwise gets the automatic one."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from nbgui.core.contract.settings import Method, Validation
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
