"""What follows from training, an edit or a new setting: the pure rules behind the workspace's transitions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from msgspec.structs import replace as replace_fields

from nbgui.core.contract.edits import HeldAnswer
from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.settings import Settings
from nbgui.core.project.editing.new_models import record_after_training
from nbgui.models.model_names import name_changes
from nbgui.models.state import Batch, DataVersion, Problem, State, TrainedModel

if TYPE_CHECKING:
    from nbgui.core.model.model import Model
    from nbgui.core.workflows.train import Trained


def settings_after_training(current: Settings, asked_with: Settings, trained: Trained) -> Settings:
    """Put the settings that training chose in the controls, unless the user has changed those meanwhile."""
    chosen = trained.classifier.settings
    if current.tag == asked_with.tag:  # training picks a tag if none was
        current, asked_with = (replace_fields(settings, tag=chosen.tag) for settings in (current, asked_with))
    if trained.leaderboard is not None and current.with_live_part_of(asked_with) == asked_with:
        return replace_fields(chosen.with_live_part_of(current), smoothing=chosen.smoothing)
    return chosen if current == asked_with else current


def trained_model(state: State, trained: Trained, data: DataVersion) -> TrainedModel:
    old = state.model
    record = record_after_training(state.model_record, state.settings, trained, data.described)
    # Save must not replace unasked a file with added rows, someone else's model, or a model of another column.
    is_successor = (
        old is not None
        and not (old.is_extended or old.is_guest)
        and old.classifier.schema.target == trained.classifier.schema.target
    )
    path = state.model_path if is_successor else None
    return replace_fields(TrainedModel.of(record, trained.model, data), path=path)


def with_whole(model: TrainedModel, whole: Model) -> TrainedModel:
    """Give a model another picked tag. A model that was saved stays so."""
    if model.is_saved:
        return replace_fields(model, whole=whole, saved_settings=whole.classifier.settings)
    return replace_fields(model, whole=whole, saved_settings=None if whole.tags else model.saved_settings)


def with_summary(state: State) -> State:
    """Store in the model the accuracy that is to be reported for it."""
    model = state.model
    if model is None:
        return state
    evaluation = state.evaluation if state.evaluation_is_current else None
    has_these_costs = evaluation is not None and evaluation.results.answers.decision == state.settings.decision
    tested = evaluation.record if evaluation is not None and has_these_costs else None
    summary = model.reported_summary(state.test, tested)
    if summary is None or summary is model.classifier.record:
        return state
    whole = model.whole.with_classifier(model.classifier.with_summary(summary))
    return replace(state, model=replace_fields(model, whole=whole))


def with_live_settings(model: TrainedModel | None, settings: Settings) -> tuple[TrainedModel | None, Problem | None]:
    """Apply λ, priors and costs to a model, or return it unchanged with the reason."""
    if model is None:
        return None, None
    if settings.tag != model.classifier.settings.tag:  # its priors and costs are about other classes
        return model, None
    try:
        whole = model.whole.with_settings(settings)
    except Refusal as refusal:
        is_live_change = model.classifier.settings.with_live_part_of(settings) == settings
        return model, Problem(refusal.notice) if is_live_change else None
    return model if whole is model.whole else replace_fields(model, whole=whole), None


def batch_after_switch(state: State, switched: Sequence[HeldAnswer], held: Sequence[HeldAnswer]) -> Batch | None:
    """Make the batch show the answers that are `held`, once the `switched` ones have come or gone."""
    from nbgui.core.project.editing.held_answers import answers_held_for

    batch = state.batch
    if batch is None or name_changes(state) is not None:
        return batch
    changed = answers_held_for(batch.dataset.table, switched)
    given = {position: label for position, label in batch.given.items() if position not in changed}
    now_held = answers_held_for(batch.dataset.table, [one for one in held if one.position in changed])
    return replace(batch, given=given | now_held)
