"""What a project keeps when it gets a new model. The window and the command line both follow these rules."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from nbgui.core.contract.settings import Method, Settings, Validation
from nbgui.core.project.document.model_record import ModelRecord
from nbgui.core.project.document.provenance import TrainedOn
from nbgui.core.search.incumbent import Incumbent

if TYPE_CHECKING:
    from nbgui.core.workflows.train import Trained


def record_after_training(
    old: ModelRecord | None, settings: Settings, trained: Trained, data: TrainedOn
) -> ModelRecord:
    """Describe a model that was trained on `data`, in a project that had the `old` one and these `settings`."""
    record = replace(ModelRecord.of(trained.model, trained.notices), trained_on=data)
    if trained.leaderboard is not None:
        was_searched = old.was_searched if old is not None and _is_same(old, record) else record.summary is not None
        return replace(
            record,
            leaderboard=trained.leaderboard,
            searched_from=settings_before_search(old, settings),
            was_searched=was_searched,
        )
    if old is None or old.is_extended or not old.learned_from(data):
        return record
    record = replace(record, was_searched=old.was_searched)
    candidates = [entry.settings for entry in old.leaderboard.entries] if old.leaderboard else []
    if any(candidate.with_live_part_of(record.settings) == record.settings for candidate in candidates):
        return replace(record, leaderboard=old.leaderboard, searched_from=old.searched_from)
    return record


def record_after_adding(old: ModelRecord | None, trained: Trained, file: str | None) -> ModelRecord:
    """Describe a model that has counted more rows, which the project's data does not hold."""
    record = ModelRecord.of(trained.model, trained.notices)
    if old is not None:
        record = replace(record, trained_on=old.trained_on, is_guest=old.is_guest, added_files=old.added_files)
    added_files = (*record.added_files, file) if file else record.added_files
    return replace(record, added_files=added_files, is_extended=True)


def validation_after_training(validation: Validation, old: ModelRecord | None, new: ModelRecord) -> Validation:
    """After a search, test on the rows that it set aside, since all the others helped to choose the settings.

    A test file stays, as the search saw none of its rows. So does any test of a model that the search left as it was.
    """
    if old is not None and old.is_guest:
        validation = Validation()
    if old is not None and _is_same(old, new):
        return validation
    if new.summary is not None:  # only a search tests a model while training it
        has_test_file = validation.method is Method.TEST_FILE and validation.test_file is not None
        return validation if has_test_file else replace(validation, method=Method.SET_ASIDE, by=new.summary.ordered_by)
    if validation.method is Method.SET_ASIDE:
        return replace(validation, method=Method.AUTO, by=None)
    return validation


def _is_same(old: ModelRecord, new: ModelRecord) -> bool:
    return old.learned_from(new.trained_on) and old.settings == new.settings


def incumbent_of(model: ModelRecord | None, data: TrainedOn, validation: Validation) -> Incumbent:
    """What a search on `data` must beat: the project's model, if that was trained on it."""
    if model is not None and model.is_guest:
        return Incumbent()
    return Incumbent(model.settings if model is not None and model.learned_from(data) else None, validation)


def settings_before_search(model: ModelRecord | None, settings: Settings) -> Settings:
    """Return the user's own settings from before a search, unless `settings` have been changed since it."""
    if model is None or model.searched_from is None or model.settings != settings:
        return settings
    return replace(model.searched_from.with_live_part_of(settings), smoothing=model.searched_from.smoothing)
