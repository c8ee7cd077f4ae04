"""The named transitions of the state. They alone decide what each change outdates. Used on the GUI thread only."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace as replace_fields

from nbgui.core.contract.edits import HeldAnswer
from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Method, Settings, Validation
from nbgui.core.project.document.model_record import ModelRecord
from nbgui.core.project.editing.new_models import record_after_adding, validation_after_training
from nbgui.core.project.editing.undo import UndoStep, references_after_edit, with_answers_switched, with_runs_switched
from nbgui.models.consequences import (
    batch_after_switch,
    settings_after_training,
    trained_model,
    with_live_settings,
    with_summary,
    with_whole,
)
from nbgui.models.display import Display
from nbgui.models.model_names import in_data_names, in_model_names, with_model, with_references
from nbgui.models.state import Batch, DataVersion, Page, Problem, State, Test, TrainedModel, document_parts

if TYPE_CHECKING:
    from nbgui.core.io.open import SourceDataset
    from nbgui.core.model.model import Model
    from nbgui.core.project.document.project import Run, SourceRecord
    from nbgui.core.project.storing.opening import OpenedWork
    from nbgui.core.project.storing.session import Session
    from nbgui.core.project.storing.undo_history import Step
    from nbgui.core.search.leaderboard import Leaderboard
    from nbgui.core.workflows.train import Trained
    from nbgui.core.workflows.validate import Evaluation


class Workspace(Display):
    # Opening and closing

    def show_preview(self, first_rows: SourceDataset) -> None:
        self._publish(replace(self.state, preview=first_rows))

    def open(self, opened: OpenedWork, page: Page, model_path: Path | None = None) -> None:
        """Replace the open work. `model_path` is the file that its model has just been read from."""
        from nbgui.models.records import model_of

        project, dataset = opened.project, opened.dataset
        state = replace(
            self._start_over(Page.MODEL if dataset is None and page is Page.DATA else page),
            session=opened.session,
            undo=opened.session.history.undo,
            redo=opened.session.history.redo,
            offer=opened.notice,
            problem=Problem(opened.problem) if opened.problem else None,
            dataset=dataset,
            data_notices=dataset.notices if dataset else (),
            checked_choices=dataset.choices if dataset else None,
            **document_parts(project),
        )
        if project.model is not None and opened.model is not None:
            model = model_of(project.model, opened.model, state.data)
            saved_settings = model.classifier.settings if model_path else None
            state = replace(state, model=replace_fields(model, path=model_path, saved_settings=saved_settings))
        self._publish(state)

    def close_all(self) -> None:
        self._start_over(Page.WELCOME)

    def make_offer(self, offer: Notice | None) -> None:
        self._publish(replace(self.state, offer=offer))

    def accept_storing(self, session: Session, failure: Notice | None) -> None:
        """Record whether the latest write to the automatic store failed."""
        state = self.state
        if session is state.session and (failure is None) != (state.store_failure is None):
            self._publish(replace(state, store_failure=failure))

    # Editing

    def revise_data(
        self,
        dataset: SourceDataset,
        undo: tuple[Step, ...],
        redo: tuple[Step, ...],
        returns_to: UndoStep | None = None,
        source: SourceRecord | None = None,
    ) -> None:
        """Accept the data under new choices, with all that names its columns and classes.

        `returns_to` is the step that Undo or Redo went to. `source` is given if the data was read again.
        """
        state = self.state
        if state.dataset is not None:
            state = with_references(state, references_after_edit(state.references, state.dataset, dataset, returns_to))
        offer = state.offer if state.offer is not None and state.offer.warning else None
        state = replace(state, dataset=dataset, source=source or state.source, undo=undo, redo=redo)
        if state.model is not None and state.model.data == state.data:  # it is the data's model again
            state = replace(state, model=with_live_settings(state.model, state.settings)[0])
        self._publish(replace(state, preview=None, pending_choices=None, problem=None, offer=offer))

    def accept_checks(self, dataset: SourceDataset, notices: tuple[Notice, ...]) -> None:
        if dataset is self.state.dataset:
            self._publish(replace(self.state, data_notices=notices, checked_choices=dataset.choices))

    # The model

    def change_settings(self, settings: Settings) -> None:
        """Apply λ, priors and costs to the model at once. Any other change leaves it out of date."""
        model, problem = with_live_settings(self.state.model, in_model_names(self.state, settings))
        state = replace(self.state, model=model, settings=settings, problem=problem)
        if problem is not None and problem.notice.code == "complement_needs_smoothing" and state.needs_refit:
            state = replace(state, problem=None)  # the refit chooses terms that do without
        self._publish(with_summary(state))

    def change_decision(self, **changes: object) -> None:
        """Change fields of the `Decision`, such as the costs. They name the classes as the model does."""
        state = self.state
        settings = in_model_names(state, state.settings)
        asked = replace_fields(settings, decision=replace_fields(settings.decision, **changes))
        renamed, _validation = in_data_names(state, asked, state.validation)
        self.change_settings(replace_fields(state.settings, decision=renamed.decision))

    def pick_tag(self, tag: str) -> None:
        """Show another tag of the data, and the model's classifier for it. A current model stays current."""
        from nbgui.core.workflows.tasks import settings_for

        state, model = self.state, self.state.model
        settings = settings_for(state.settings, tag)
        if model is not None and tag in model.whole.tags:
            is_as_trained = model.classifier.settings == in_model_names(state, state.settings)
            model = replace_fields(with_whole(model, model.whole.pick(tag)), leaderboard=None, before=None)
            settings = model.classifier.settings if is_as_trained else settings
            settings, _validation = in_data_names(state, settings, state.validation)
        if settings.tag != state.settings.tag:
            self._publish(with_summary(replace(state, model=model, settings=settings)))

    def begin_training(self, page: Page, *, is_search: bool) -> None:
        self._publish(replace(self.state, page=page, is_searching=is_search, leaderboard=None, problem=None))

    def show_leaderboard(self, leaderboard: Leaderboard) -> None:
        """Show how far the running search has come."""
        self._publish(replace(self.state, leaderboard=leaderboard))

    def accept_training(self, trained: Trained, data: DataVersion, asked_with: Settings) -> None:
        """Make a newly trained classifier the model, unless other data has been opened meanwhile."""
        state = self.state
        if data.opening != state.opening:
            return
        settings = settings_after_training(state.settings, asked_with, trained)
        new = trained_model(state, trained, data)
        validation = validation_after_training(state.validation, state.model_record, new.record)
        state = with_model(state, new)
        model, problem = with_live_settings(new, in_model_names(state, settings))
        self._publish(
            with_summary(replace(state, model=model, settings=settings, validation=validation, problem=problem))
        )

    def accept_addition(self, trained: Trained, model_id: str, file: str | None) -> None:
        """Replace the model `model_id` with one that has counted more rows."""
        old = self.state.model
        if old is None or old.id != model_id:
            return
        model = TrainedModel.of(record_after_adding(old.record, trained, file), trained.model, old.data)
        model = replace_fields(model, path=old.path, before=replace_fields(old, before=None))
        settings = self.state.settings.with_live_part_of(trained.classifier.settings)
        self._publish(replace(self.state, model=model, settings=settings, problem=None))

    def undo_addition(self) -> None:
        model = self.state.model
        if model is None or model.before is None:
            return
        saved = model.before.saved_settings if model.saved_settings is None else None
        before, problem = with_live_settings(replace_fields(model.before, saved_settings=saved), self.state.settings)
        self._publish(replace(self.state, model=before, problem=problem, message=""))

    def accept_refit(self, trained: Trained, model_id: str) -> None:
        """Take the model that was trained again for a new λ, unless it has been replaced meanwhile."""
        state, old = self.state, self.state.model
        if old is None or old.data is None or old.id != model_id:
            return
        new = trained_model(state, trained, old.data)
        new = replace_fields(new, path=old.path, saved_settings=old.saved_settings, before=old.before)
        model, problem = with_live_settings(new, in_model_names(state, state.settings))
        self._publish(with_summary(replace(state, model=model, problem=problem or state.problem)))

    def accept_guest(self, guest: Model, path: Path) -> None:
        """Make a saved model the current one, to be tested on the open data."""
        record = ModelRecord.of(guest)
        settings, validation = record.settings, Validation(Method.TEST_FILE)
        model = replace_fields(TrainedModel.of(record, guest, None), is_guest=True, path=path, saved_settings=settings)
        self._publish(
            replace(self.state, page=Page.EVALUATE, model=model, settings=settings, validation=validation, problem=None)
        )

    def accept_saving(self, saved: TrainedModel, path: Path) -> None:
        model = self.state.model
        if model is not None and model.id == saved.id:
            model = replace_fields(model, path=path, saved_settings=saved.classifier.settings)
            self._publish(replace(self.state, model=model))

    # Validation

    def change_validation(self, validation: Validation) -> None:
        self._publish(replace(self.state, validation=validation, problem=None))

    def choose_test_file(self, validation: Validation) -> None:
        """Change the validation and outdate its result, since a file of the same name may hold new rows."""
        self._publish(replace(self.state, validation=validation, evaluated=None, problem=None))

    def accept_evaluation(self, evaluation: Evaluation, test: Test) -> None:
        """Keep a validation's result and add it to the history, unless it is already out of date."""
        from nbgui.models.records import with_run

        state = self.state
        if test != state.test or state.model is None:
            return
        if test.model_id is not None and state.needs_refit:
            return  # the model that replaces this one will be tested
        # New costs make no new run, but a test file that was chosen again may hold other rows.
        is_new = state.evaluation is None or evaluation.fitted_folds is not state.evaluation.fitted_folds
        state = with_summary(replace(state, evaluation=evaluation, evaluated=test))
        if is_new and state.model is not None:
            state = replace(state, runs=with_run(state.runs, state.model, evaluation.validation, evaluation.metrics))
        self._publish(state)

    def apply_evaluation(self) -> None:
        """Give the model its accuracy again, when the settings have come back to those that were evaluated."""
        if (state := with_summary(self.state)) is not self.state:
            self._publish(state)

    # The history

    def restore_run(self, run: Run, stored: Model) -> None:
        """Make a run's model the current one, with its settings and its validation."""
        from nbgui.models.records import model_of

        model = model_of(run.model, stored, self.state.data)
        state = with_model(self.state, model)
        settings, validation = in_data_names(state, model.classifier.settings, run.validation)
        self._publish(replace(state, settings=settings, validation=validation, problem=None))

    def name_run(self, run_id: str, name: str) -> None:
        runs = tuple(replace_fields(run, name=name) if run.id == run_id else run for run in self.state.runs)
        self._publish(replace(self.state, runs=runs))

    def switch(self, step: UndoStep, undo: tuple[Step, ...], redo: tuple[Step, ...]) -> None:
        """Take away a step's runs and held answers, or bring them back."""
        state = replace(self.state, undo=undo, redo=redo)
        if step.runs:
            state = replace(state, runs=with_runs_switched(state.runs, step.runs))
        if step.answers:
            held = with_answers_switched(state.held_answers, step.answers)
            state = replace(state, held_answers=held, batch=batch_after_switch(state, step.answers, held))
        self._publish(state)

    # Classifying

    def set_case(self, cells: dict[str, str]) -> None:
        self._publish(replace(self.state, case=cells))

    def ask_right_at_least(self, share: float) -> None:
        self._publish(replace(self.state, right_at_least=share))

    def accept_learning(self, learned: Sequence[HeldAnswer]) -> None:
        """Mark the held answers that the model has counted. Undo cannot take them out of it, so their steps go."""
        state = self.state
        held = tuple(replace_fields(one, is_learned=True) if one in learned else one for one in state.held_answers)
        undo, redo = (tuple(step for step in steps if not step.answers) for steps in (state.undo, state.redo))
        self._publish(replace(state, held_answers=held, undo=undo, redo=redo))

    def accept_batch(self, batch: Batch) -> None:
        self._publish(replace(self.state, batch=batch, problem=None))

    def change_batch(self, batch: Batch | None) -> None:
        """Replace the batch without a request having succeeded, so that a problem on show stays."""
        self._publish(replace(self.state, batch=batch))

    def _start_over(self, page: Page) -> State:
        # Hidden pages see an empty state too, so that none holds on to the old work or shows it for a moment.
        self._publish(State(page, self.state.busy, opening=self.state.opening + 1), hidden_too=True)
        return self.state
