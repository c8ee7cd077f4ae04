"""What a model's report describes, and the sections that it can have."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from nbgui.core.contract.messages import Notice
from nbgui.core.data.dataset import Dataset
from nbgui.core.evaluation.file_summary import FileSummary
from nbgui.core.explore.scope import Scope
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.core.search.leaderboard import Leaderboard
from nbgui.core.workflows.validate import Evaluation
from nbgui.presentation.language import N_


class Section(StrEnum):
    TEST = "test"
    CUT_OFF = "cut-off"
    MODEL = "model"
    SEGMENTS = "segments"
    FILE = "file"
    DATA = "data"
    SETTINGS = "settings"


SECTIONS = {
    Section.TEST: N_("How good the model is"),
    Section.CUT_OFF: N_("Ranking and the cut-off"),
    Section.MODEL: N_("What the model learned"),
    Section.SEGMENTS: N_("Segments"),
    Section.FILE: N_("The classified file"),
    Section.DATA: N_("The data"),
    Section.SETTINGS: N_("Settings and formulas"),
}


@dataclass(frozen=True)
class Findings:
    """What a report describes: a model, with the data and the test that belong to it."""

    source: str
    """The name of its file, if any."""
    classifier: Classifier
    is_current: bool
    model_notices: Sequence[Notice]
    leaderboard: Leaderboard | None
    record: ValidationSummary | None
    """The accuracy to report."""
    dataset: Dataset | None
    has_added_rows: bool
    """The model has also learned from rows that `dataset` does not hold."""
    data_notices: Sequence[Notice]
    evaluation: Evaluation | None
    evaluation_notices: Sequence[Notice]
    scope: Scope | None
    """The whole of `dataset`, for finding segments."""
    file: FileSummary | None
    file_name: str

    @property
    def class_of_interest(self) -> int | None:
        """The class of the cut-off or else the rarer of two; None among more classes without a cut-off."""
        classes, cut_off = self.classifier.classes, self.classifier.settings.decision.cut_off
        if cut_off is not None and cut_off.name in classes:
            return classes.index(cut_off.name)
        return int(self.classifier.statistics.class_weights.argmin()) if len(classes) == 2 else None
