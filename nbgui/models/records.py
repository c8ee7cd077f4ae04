"""Converts between the window's state and the project document. Importing this loads the engine."""

from uuid import uuid4

from msgspec.structs import replace

from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Decision
from nbgui.core.evaluation.metrics import Metrics
from nbgui.core.model.tag_model import AnyModel, as_tags, classifier_for
from nbgui.core.project.document.project import ModelRecord, Project, Run
from nbgui.core.project.document.provenance import TrainedOn
from nbgui.core.project.document.saved_notices import SavedNotice
from nbgui.models.state import DataVersion, Model, State, Test
from nbgui.presentation.wording import sentence


def project_of(state: State) -> Project:
    model = None if state.model is None else record_of(state.model)
    if state.dataset is None:
        return Project(
            settings=state.settings, validation=state.validation, model=model, runs=state.runs, case=state.case
        )
    return Project(state.source, state.dataset.choices, state.settings, state.validation, model, state.runs, state.case)


def record_of(model: Model) -> ModelRecord:
    return ModelRecord(
        model.id,
        model.classifier.settings,
        summary=model.classifier.record,
        trained_on=model.trained_on,
        notices=tuple(map(SavedNotice.of, model.notices)),
        leaderboard=model.leaderboard,
        searched_from=model.searched_from,
        was_searched=model.was_searched,
        is_guest=model.is_guest,
        added_files=model.added_files,
        is_extended=model.is_extended,
    )


def model_of(record: ModelRecord, stored: AnyModel, data: DataVersion | None) -> Model:
    """Rebuild a model. It belongs to the open `data` only if it was trained on exactly that."""
    trained_on = record.trained_on
    fits = (
        data is not None
        and trained_on is not None
        and trained_on.digest == TrainedOn.of(data.version, data.choices).digest
    )
    return Model(
        classifier_for(stored, record.settings.tag),
        data if fits else None,
        tuple(filter(_can_be_worded, (saved.notice() for saved in record.notices))),
        leaderboard=record.leaderboard,
        searched_from=record.searched_from,
        was_searched=record.was_searched,
        is_guest=record.is_guest,
        added_files=record.added_files,
        is_extended=record.is_extended,
        trained_on=trained_on,
        tags=as_tags(stored),
        id=record.id,
    )


def with_run(runs: tuple[Run, ...], model: Model, test: Test, metrics: Metrics) -> tuple[Run, ...]:
    """Add a validation's result to the history, unless the same test is there with the same result."""
    number = runs[0].number + 1 if runs else 1
    run = Run(uuid4().hex, number, model.classifier.schema.target or "", record_of(model), test.validation, metrics)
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
