"""The named transitions of the state. They alone decide what each change outdates. Used on the GUI thread only."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace as replace_fields

from nbgui.core.choices import DataChoices
from nbgui.core.messages import Notice, Refusal
from nbgui.core.settings import Decision, Method, Prior, Settings, Validation
from nbgui.models.state import Batch, DataVersion, Lane, Model, Page, Problem, RowFilter, Run, State, Test
from nbgui.models.watching import WatchedState

if TYPE_CHECKING:
    from nbgui.core.data.dataset import Dataset
    from nbgui.core.model.classifier import Classifier
    from nbgui.core.search.leaderboard import Leaderboard
    from nbgui.core.workflows.train import Trained
    from nbgui.core.workflows.validate import Evaluation

_MOST_RUNS = 50


class Workspace(WatchedState):
    # What the window shows

    def show_page(self, page: Page) -> None:
        self._publish(replace(self.state, page=page))

    def focus_row(self, position: int) -> None:
        """Go to the Data page, and ask it to select the row at this source position."""
        self._publish(replace(self.state, page=Page.DATA, focused_row=position))

    def clear_focused_row(self) -> None:
        self._publish(replace(self.state, focused_row=None))

    def filter_rows(self, row_filter: RowFilter) -> None:
        self._publish(replace(self.state, row_filter=row_filter))

    def split_by(self, column: str | None) -> None:
        self._publish(replace(self.state, split_by=column))

    def announce(self, message: str) -> None:
        """Say in the status bar what was just done."""
        self._publish(replace(self.state, message=message))

    def report(self, notice: Notice) -> None:
        self.show_problem(Problem(notice))

    def show_problem(self, problem: Problem) -> None:
        self._publish(replace(self.state, problem=problem))

    def dismiss_problem(self) -> None:
        self._publish(replace(self.state, problem=None))

    def set_busy(self, lanes: frozenset[Hashable]) -> None:
        """Record the running jobs, and drop the early results of those that have ended."""
        state = self.state
        is_searching = state.is_searching and Lane.TRAINING in lanes
        started = lanes - state.busy - {Lane.VALIDATION, Lane.BATCH}
        self._publish(
            replace(
                state,
                busy=lanes,
                message="" if started else state.message,
                preview=state.preview if Lane.DATA in lanes else None,
                is_searching=is_searching,
                leaderboard=state.leaderboard if is_searching else None,
            )
        )

    # Opening and closing

    def show_preview(self, first_rows: Dataset) -> None:
        self._publish(replace(self.state, preview=first_rows))

    def open_data(self, dataset: Dataset, settings: Settings, notices: tuple[Notice, ...] = ()) -> None:
        empty = self._start_over(Page.DATA)
        self._publish(replace(empty, dataset=dataset, settings=settings, data_notices=notices))

    def open_model(self, classifier: Classifier, path: Path | None) -> None:
        settings = classifier.settings
        model = Model(classifier, None, path=path, saved_settings=settings if path else None)
        empty = self._start_over(Page.MODEL)
        self._publish(replace(empty, model=model, settings=settings, validation=Validation(Method.TEST_FILE)))

    def restore(
        self, model: Model | None, settings: Settings, validation: Validation, case: dict[str, str], page: Page
    ) -> None:
        """Put back the work of a window that did not close."""
        self._publish(replace(self.state, model=model, settings=settings, validation=validation, case=case, page=page))

    def close_all(self) -> None:
        self._start_over(Page.WELCOME)

    def revise_data(self, dataset: Dataset, undo: tuple[DataChoices, ...], redo: tuple[DataChoices, ...]) -> None:
        state, settings = self.state, self.state.settings
        if state.dataset is not None and _classes_of(state.dataset) != _classes_of(dataset):
            # Priors and costs were typed for the old classes.
            prior = Prior.SMOOTHED if settings.prior is Prior.TYPED else settings.prior
            settings = replace_fields(settings, prior=prior, typed_priors={}, decision=Decision())
        revised = replace(state, dataset=dataset, undo=undo, redo=redo, settings=settings)
        self._publish(replace(revised, preview=None, problem=None, data_notices=()))

    # The model

    def change_settings(self, settings: Settings) -> None:
        """Apply λ, priors and costs to the model at once. Any other change leaves it out of date."""
        model, problem = _with_live_settings(self.state.model, settings)
        self._publish(_with_summary(replace(self.state, model=model, settings=settings, problem=problem)))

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
        settings = _settings_after_training(state.settings, asked_with, trained)
        model, problem = _with_live_settings(_trained_model(state, trained, data), settings)
        validation = _validation_after_training(state, trained, data)
        self._publish(
            _with_summary(replace(state, model=model, settings=settings, validation=validation, problem=problem))
        )

    def accept_addition(self, trained: Trained, model_id: str, file: str | None) -> None:
        """Replace the model `model_id` with one that has counted more rows."""
        old = self.state.model
        if old is None or old.id != model_id:
            return
        model = Model(
            trained.classifier,
            old.data,
            trained.notices,
            added_files=(*old.added_files, file) if file else old.added_files,
            is_extended=True,
            path=old.path,
            before=replace(old, before=None),
        )
        settings = self.state.settings.with_live_part_of(trained.classifier.settings)
        self._publish(replace(self.state, model=model, settings=settings, problem=None))

    def undo_addition(self) -> None:
        model = self.state.model
        if model is None or model.before is None:
            return
        saved = model.before.saved_settings if model.saved_settings is None else None
        before, problem = _with_live_settings(replace(model.before, saved_settings=saved), self.state.settings)
        self._publish(replace(self.state, model=before, problem=problem, message=""))

    def accept_saving(self, saved: Model, path: Path) -> None:
        model = self.state.model
        if model is not None and model.id == saved.id:
            model = replace(model, path=path, saved_settings=saved.classifier.settings)
            self._publish(replace(self.state, model=model))

    # Validation

    def change_validation(self, validation: Validation) -> None:
        self._publish(replace(self.state, validation=validation, problem=None))

    def choose_test_file(self, validation: Validation) -> None:
        """Change the validation and outdate its result, since a file of the same name may hold new rows."""
        self._publish(replace(self.state, validation=validation, evaluated=None, problem=None))

    def accept_evaluation(self, evaluation: Evaluation, test: Test) -> None:
        """Keep a validation's result and add it to the history, unless it is already out of date."""
        state = self.state
        if test != state.test or state.model is None:
            return
        runs = state.runs
        # New costs make no new run, but a test file that was chosen again may hold other rows.
        is_new = state.evaluation is None or evaluation.fitted_folds is not state.evaluation.fitted_folds
        if is_new and not any(run.test == test and run.metrics == evaluation.metrics for run in runs):
            target = state.model.classifier.schema.target or ""
            run = Run(runs[0].number + 1 if runs else 1, test, state.settings, target, evaluation.metrics)
            runs = (run, *runs)[:_MOST_RUNS]
        self._publish(_with_summary(replace(state, evaluation=evaluation, evaluated=test, runs=runs)))

    def apply_evaluation(self) -> None:
        """Give the model its accuracy again, when the settings have come back to those that were evaluated."""
        if (state := _with_summary(self.state)) is not self.state:
            self._publish(state)

    # Classifying

    def set_case(self, cells: dict[str, str]) -> None:
        self._publish(replace(self.state, case=cells))

    def accept_batch(self, batch: Batch) -> None:
        self._publish(replace(self.state, batch=batch, problem=None))

    def _start_over(self, page: Page) -> State:
        # Hidden pages see an empty state too, so that none holds on to the old work or shows it for a moment.
        self._publish(State(page, self.state.busy, opening=self.state.opening + 1), hidden_too=True)
        return self.state


def _classes_of(dataset: Dataset) -> object:
    """Return what decides the names of the classes."""
    target = dataset.schema.target
    return target and (target, dataset.table[target].reading.range_edges)


def _settings_after_training(current: Settings, asked_with: Settings, trained: Trained) -> Settings:
    """Put the settings that training chose in the controls, unless the user has changed those meanwhile."""
    chosen = trained.classifier.settings
    if trained.leaderboard is not None and current.with_live_part_of(asked_with) == asked_with:
        return replace_fields(chosen.with_live_part_of(current), smoothing=chosen.smoothing)
    return chosen if current == asked_with else current


def _validation_after_training(state: State, trained: Trained, data: DataVersion) -> Validation:
    """After a search, test on the rows that it set aside, since all the others helped to choose the settings."""
    validation, old = state.validation, state.model
    if trained.leaderboard is not None and trained.classifier.record is not None:
        has_test_file = validation.method is Method.TEST_FILE and validation.test_file is not None
        return validation if has_test_file else replace_fields(validation, method=Method.SET_ASIDE)
    is_same = old is not None and old.data == data and old.classifier.settings == trained.classifier.settings
    if validation.method is Method.SET_ASIDE and not is_same:
        return replace_fields(validation, method=Method.FOLDS)
    return validation


def _trained_model(state: State, trained: Trained, data: DataVersion) -> Model:
    old, classifier = state.model, trained.classifier
    # A file with added rows holds what training cannot give again, so Save must not replace it unasked.
    path = None if old is not None and old.is_extended else state.model_path
    model = Model(classifier, data, trained.notices, path=path)
    if trained.leaderboard is not None:
        was_searched = classifier.record is not None
        return replace(
            model, leaderboard=trained.leaderboard, searched_from=state.own_settings, was_searched=was_searched
        )
    if old is not None and old.data == data and not old.is_extended:
        return replace(model, was_searched=old.was_searched)
    return model


def _with_summary(state: State) -> State:
    """Store in the model the accuracy that is to be reported for it."""
    model = state.model
    if model is None:
        return state
    evaluation = state.evaluation if state.evaluation_is_current else None
    tested = (
        evaluation.record if evaluation and evaluation.results.answers.decision == state.settings.decision else None
    )
    summary = model.reported_summary(state.test, tested)
    if summary is None or summary is model.classifier.record:
        return state
    return replace(state, model=replace(model, classifier=model.classifier.with_summary(summary)))


def _with_live_settings(model: Model | None, settings: Settings) -> tuple[Model | None, Problem | None]:
    """Apply λ, priors and costs to a model, or return it unchanged with the reason."""
    if model is None:
        return None, None
    try:
        classifier = model.classifier.with_settings(settings)
    except Refusal as refusal:
        is_live_change = model.classifier.settings.with_live_part_of(settings) == settings
        return model, Problem(refusal.notice) if is_live_change else None
    return model if classifier is model.classifier else replace(model, classifier=classifier), None
