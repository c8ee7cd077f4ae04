"""Looks for a better model than the user's, where that takes only a few seconds."""

from dataclasses import dataclass

from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Settings
from nbgui.core.data.dataset import Dataset
from nbgui.core.fitting.count import training_data
from nbgui.core.runtime.progress import Progress
from nbgui.core.search.incumbent import Incumbent
from nbgui.core.workflows.train import Trained, train

_MOST_ROWS = 100_000
_MOST_WORK = 12_000_000


@dataclass(frozen=True)
class BetterModel:
    trained: Trained
    comparison: Notice
    """How it and the user's model did on the same rows."""


def better_model(dataset: Dataset, settings: Settings, incumbent: Incumbent, progress: Progress) -> BetterModel | None:
    """Search with `settings` if that is quick. Return the winner only if it clearly beats the `incumbent`."""
    if not _is_quick_to_search(dataset, progress):
        return None
    trained = train(dataset, settings, progress, incumbent)
    comparison = next((notice for notice in trained.notices if notice.parameters.get("is_clear")), None)
    return None if comparison is None else BetterModel(trained, comparison)


def _is_quick_to_search(dataset: Dataset, progress: Progress) -> bool:
    from nbgui.core.search.finding import work_of_fold

    if dataset.is_sample or dataset.row_count > _MOST_ROWS:
        return False
    training, _weighting = training_data(dataset, progress.quiet())
    return work_of_fold(training) <= _MOST_WORK
