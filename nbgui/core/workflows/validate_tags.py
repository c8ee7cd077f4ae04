"""Validating a model of tags, one tag at a time."""

from nbgui.core.contract.settings import Settings, Validation
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.tagging import for_tag
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.tags import learnable_tags, settings_for
from nbgui.core.workflows.validate import Evaluation, validate


def validate_tags(
    dataset: Dataset,
    settings: Settings,
    validation: Validation,
    progress: Progress,
    *,
    test_cells: RawTable | None = None,
) -> dict[str, Evaluation]:
    """Validate the classifier of each tag that can be learned."""
    tags, _ = learnable_tags(dataset, settings, progress.quiet())
    return {
        tag: validate(
            for_tag(dataset, tag), settings_for(settings, tag), validation, subprogress, test_cells=test_cells
        )
        for tag, subprogress in progress.shared(tags)
    }
