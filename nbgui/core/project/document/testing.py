"""How a project's model is tested. The window and the command line both follow these rules."""

from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Method, Validation
from nbgui.core.data.tagging import for_tag
from nbgui.core.io.open import SourceDataset
from nbgui.core.io.open_for_model import read_for_model
from nbgui.core.model.classifier import Classifier
from nbgui.core.project.document.holdouts import Holdouts, stored_test_cells
from nbgui.core.project.document.model_record import Lineage
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.validate import Evaluation, validate, validate_model

_OF_THE_MODEL_ITSELF = (Method.TEST_FILE, Method.TRAINING)


def validate_in_project(
    lineage: Lineage,
    classifier: Classifier,
    dataset: SourceDataset | None,
    validation: Validation,
    holdouts: Holdouts,
    progress: Progress,
) -> Evaluation:
    """Test one of a model's classifiers: as it is or, where the validation splits the data, by its settings."""
    if lineage.is_guest and dataset is not None and validation.test_file is None:
        rows = read_for_model(dataset, classifier.schema, progress.part(0, 0.3), needed=classifier.columns)
        return validate_model(classifier, None, validation, progress.part(0.3, 1), test_data=rows)
    learned = None if dataset is None or lineage.is_guest else for_tag(dataset, classifier.settings.tag)
    if learned is None or validation.method in _OF_THE_MODEL_ITSELF:
        cells = stored_test_cells(validation, holdouts)
        return validate_model(classifier, learned, validation, progress, lineage.added_files, test_cells=cells)
    return validate(learned, classifier.settings, validation, progress)


def validation_caveats(lineage: Lineage, validation: Validation) -> list[Notice]:
    """Say why a split of the project's data may not tell how good this model is."""
    if validation.method in _OF_THE_MODEL_ITSELF:
        return []
    notices = []
    if lineage.was_searched and validation.method is not Method.SET_ASIDE:
        notices.append(Notice("searched_on_these_rows"))
    if lineage.is_extended:
        notices.append(Notice("added_rows_not_tested"))
    return notices
