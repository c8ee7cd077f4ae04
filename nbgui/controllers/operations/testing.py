"""Testing the current model, for the Evaluate page and for the report."""

from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Method
from nbgui.core.data.tagging import for_tag
from nbgui.core.io.open_for_model import read_for_model
from nbgui.core.project.document.holdouts import stored_test_cells
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.validate import Evaluation, validate, validate_model
from nbgui.models.state import State, Test, TrainedModel


def run_test(state: State, progress: Progress) -> Evaluation:
    """Run the state's `test` on the worker."""
    test, classifier = state.test, state.classifier
    assert test is not None and classifier is not None and state.model is not None
    if state.model.is_guest and state.dataset is not None and test.validation.test_file is None:
        rows = read_for_model(state.dataset, classifier.schema, progress.part(0, 0.3), needed=classifier.columns)
        return validate_model(classifier, None, test.validation, progress.part(0.3, 1), test_data=rows)
    # A guest did not learn from the open data.
    dataset = None if state.dataset is None or state.model.is_guest else for_tag(state.dataset, classifier.settings.tag)
    if test.model_id is not None or dataset is None:
        cells = stored_test_cells(test.validation, state.session.holdouts if state.session else {})
        return validate_model(classifier, dataset, test.validation, progress, state.model.added_files, test_cells=cells)
    return validate(dataset, state.settings, test.validation, progress)


def evaluation_notices(model: TrainedModel, test: Test, evaluation: Evaluation) -> list[Notice]:
    notices = [notice.without_fixes() for notice in evaluation.fitted_folds.notices]
    if test.model_id is None and model.was_searched and test.validation.method is not Method.SET_ASIDE:
        notices.append(Notice("searched_on_these_rows"))
    if test.model_id is None and model.is_extended:
        notices.append(Notice("added_rows_not_tested"))
    return notices
