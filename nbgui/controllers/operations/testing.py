"""Testing the current model, for the Evaluate page and for the report."""

from nbgui.core.contract.messages import Notice
from nbgui.core.project.document.testing import validate_in_project, validation_caveats
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.validate import Evaluation
from nbgui.models.state import State, Test, TrainedModel


def run_test(state: State, progress: Progress) -> Evaluation:
    """Run the state's `test` on the worker."""
    test, classifier = state.test, state.classifier
    assert test is not None and classifier is not None and state.model is not None
    holdouts = state.session.holdouts if state.session else {}
    return validate_in_project(state.model, classifier, state.dataset, test.validation, holdouts, progress)


def evaluation_notices(model: TrainedModel, test: Test, evaluation: Evaluation) -> list[Notice]:
    notices = [notice.without_fixes() for notice in evaluation.fitted_folds.notices]
    return [*notices, *validation_caveats(model, test.validation)]
