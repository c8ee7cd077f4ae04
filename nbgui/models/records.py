"""Converts between the window's state and the project document. Importing this loads the engine."""

from uuid import uuid4

from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Decision, Validation
from nbgui.core.evaluation.metrics import Metrics
from nbgui.core.model.model import Model
from nbgui.core.project.document.model_record import ModelRecord
from nbgui.core.project.document.project import Project, Run
from nbgui.models.state import DataVersion, State, TrainedModel, document_parts
from nbgui.presentation.wording import sentence


def project_of(state: State) -> Project:
    choices = DataChoices() if state.dataset is None else state.dataset.choices
    return Project(choices=choices, model=state.model_record, **document_parts(state))


def model_of(record: ModelRecord, stored: Model, data: DataVersion | None) -> TrainedModel:
    """Rebuild a model. It belongs to the open `data` only if it was trained on exactly that."""
    fits = data is not None and record.learned_from(data.described)
    notices = tuple(saved for saved in record.saved_notices if _can_be_worded(saved.notice()))
    return TrainedModel.of(replace(record, saved_notices=notices), stored, data if fits else None)


def with_run(runs: tuple[Run, ...], model: TrainedModel, validation: Validation, metrics: Metrics) -> tuple[Run, ...]:
    """Add a validation's result to the history, unless the same test is there with the same result."""
    number = runs[0].number + 1 if runs else 1
    run = Run(uuid4().hex, number, model.classifier.schema.target or "", model.record, validation, metrics)
    return runs if any(_outcome(run) == _outcome(earlier) for earlier in runs) else (run, *runs)


def _can_be_worded(notice: Notice) -> bool:
    """A project from another release may hold a notice that this one has no sentence for."""
    try:
        return bool(sentence(notice))
    except (LookupError, ValueError, TypeError):
        return False


def _outcome(run: Run) -> tuple[object, ...]:
    model = run.model
    learned_from = model.id if model.is_extended or model.trained_on is None else model.trained_on.digest
    return learned_from, replace(model.settings, decision=Decision()), run.validation, run.metrics
