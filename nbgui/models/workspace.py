"""The named transitions of the state. They alone decide what each change outdates. Used on the GUI thread only."""

from __future__ import annotations

from collections.abc import Collection, Hashable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace as replace_fields

from nbgui.core.choices import DataChoices
from nbgui.core.messages import Notice, Refusal
from nbgui.core.project.provenance import TrainedOn
from nbgui.core.settings import Decision, Method, Prior, Settings, Validation
from nbgui.models.state import Batch, DataVersion, Lane, Model, Page, Problem, RowFilter, State, Test, new_model_id
from nbgui.models.watching import WatchedState

if TYPE_CHECKING:
    from nbgui.core.data.dataset import Dataset
    from nbgui.core.io.open import SourceDataset
    from nbgui.core.model.tag_model import AnyModel, TagModel
    from nbgui.core.project.document import Run, SourceRecord
    from nbgui.core.project.opening import Opened
    from nbgui.core.project.session import Session
    from nbgui.core.search.leaderboard import Leaderboard
    from nbgui.core.workflows.train import Trained
    from nbgui.core.workflows.validate import Evaluation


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

    def show_preview(self, first_rows: SourceDataset) -> None:
        self._publish(replace(self.state, preview=first_rows))

    def open(self, opened: Opened, page: Page, model_path: Path | None = None) -> None:
        """Replace the open work. `model_path` is the file that its model has just been read from."""
        from nbgui.models.records import model_of

        project, dataset = opened.project, opened.dataset
        state = replace(
            self._start_over(Page.MODEL if dataset is None and page is Page.DATA else page),
            session=opened.session,
            offer=opened.notice,
            problem=Problem(opened.problem) if opened.problem else None,
            source=project.source,
            dataset=dataset,
            data_notices=dataset.notices if dataset else (),
            checked_choices=dataset.choices if dataset else None,
            settings=project.settings,
            validation=project.validation,
            runs=project.runs,
            case=project.case,
        )
        if project.model is not None and opened.classifier is not None:
            model = model_of(project.model, opened.classifier, state.data)
            saved_settings = model.classifier.settings if model_path else None
            state = replace(state, model=replace(model, path=model_path, saved_settings=saved_settings))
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
        undo: tuple[DataChoices, ...],
        redo: tuple[DataChoices, ...],
        source: SourceRecord | None = None,
    ) -> None:
        """Accept the data under new choices. `source` is given if it was read again."""
        state = self.state
        settings = state.settings if state.dataset is None else _settings_for(dataset, state.dataset, state.settings)
        offer = state.offer if state.offer is not None and state.offer.warning else None
        state = replace(state, dataset=dataset, source=source or state.source, undo=undo, redo=redo, settings=settings)
        self._publish(replace(state, preview=None, problem=None, offer=offer))
        model = state.model
        if model is not None and model.before is not None and model.data != model.before.data == state.data:
            self.undo_addition()  # the row of a taught case was taken back

    def accept_checks(self, dataset: SourceDataset, notices: tuple[Notice, ...]) -> None:
        if dataset is self.state.dataset:
            self._publish(replace(self.state, data_notices=notices, checked_choices=dataset.choices))

    # The model

    def change_settings(self, settings: Settings) -> None:
        """Apply λ, priors and costs to the model at once. Any other change leaves it out of date."""
        model, problem = _with_live_settings(self.state.model, settings)
        self._publish(_with_summary(replace(self.state, model=model, settings=settings, problem=problem)))

    def pick_tag(self, tag: str) -> None:
        """Show another tag of the data, and the model's classifier for it. A current model stays current."""
        from nbgui.core.workflows.tags import settings_for

        state, model = self.state, self.state.model
        if tag == state.settings.tag:
            return
        settings = settings_for(state.settings, tag)
        if model is not None and model.tags is not None and tag in model.tags.classes:
            is_as_trained = model.classifier.settings == state.settings
            model = replace(_with_whole(model, model.whole, tag), leaderboard=None, before=None)
            settings = model.classifier.settings if is_as_trained else settings
        self._publish(_with_summary(replace(state, model=model, settings=settings)))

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

    def accept_addition(
        self, trained: Trained, model_id: str, file: str | None, taught: tuple[DataVersion, DataVersion] | None = None
    ) -> None:
        """Replace the model `model_id` with one that has counted more rows.

        `taught` is the data before and after, if the new row was added to the open data too.
        """
        old = self.state.model
        if old is None or old.id != model_id:
            return
        model = Model(
            trained.classifier,
            old.data,
            trained.notices,
            trained_on=old.trained_on,
            is_guest=old.is_guest,
            added_files=(*old.added_files, file) if file else old.added_files,
            is_extended=old.is_extended or taught is None,
            path=old.path,
            tags=_tags_of(trained),
            before=replace(old, before=None),
        )
        if taught is not None and old.data == taught[0]:
            data = taught[1]
            model = replace(
                model, data=data, trained_on=TrainedOn.of(data.version, data.choices), was_searched=old.was_searched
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

    def accept_refit(self, model_id: str, refitted: AnyModel) -> None:
        """Take the weights that were learned again for a new λ, unless the model or λ has moved on."""
        model, settings = self.state.model, self.state.settings
        if model is None or model.id != model_id:
            return
        new = _with_whole(model, refitted, model.classifier.settings.tag)
        if new.classifier.settings.smoothing != model.classifier.settings.smoothing:
            return
        model, _problem = _with_live_settings(replace(new, id=new_model_id()), settings)
        self._publish(_with_summary(replace(self.state, model=model)))

    def accept_guest(self, guest: AnyModel, path: Path) -> None:
        """Make a saved model the current one, to be tested on the open data."""
        from nbgui.core.model.tag_model import as_tags, classifier_for

        classifier = classifier_for(guest)
        settings, validation = classifier.settings, Validation(Method.TEST_FILE)
        model = Model(classifier, None, is_guest=True, path=path, saved_settings=settings, tags=as_tags(guest))
        self._publish(
            replace(self.state, page=Page.EVALUATE, model=model, settings=settings, validation=validation, problem=None)
        )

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
        from nbgui.models.records import with_run

        state = self.state
        if test != state.test or state.model is None:
            return
        # New costs make no new run, but a test file that was chosen again may hold other rows.
        is_new = state.evaluation is None or evaluation.fitted_folds is not state.evaluation.fitted_folds
        state = _with_summary(replace(state, evaluation=evaluation, evaluated=test))
        if is_new and state.model is not None:
            state = replace(state, runs=with_run(state.runs, state.model, test, evaluation.metrics))
        self._publish(state)

    def apply_evaluation(self) -> None:
        """Give the model its accuracy again, when the settings have come back to those that were evaluated."""
        if (state := _with_summary(self.state)) is not self.state:
            self._publish(state)

    # The history

    def restore_run(self, run: Run, stored: AnyModel) -> None:
        """Make a run's model the current one, with its settings and its validation."""
        from nbgui.models.records import model_of

        model = model_of(run.model, stored, self.state.data)
        self._publish(
            replace(
                self.state, model=model, settings=model.classifier.settings, validation=run.validation, problem=None
            )
        )

    def name_run(self, run_id: str, name: str) -> None:
        runs = tuple(replace_fields(run, name=name) if run.id == run_id else run for run in self.state.runs)
        self._publish(replace(self.state, runs=runs))

    def delete_runs(self, run_ids: Collection[str]) -> None:
        self._publish(replace(self.state, runs=tuple(run for run in self.state.runs if run.id not in run_ids)))

    # Classifying

    def set_case(self, cells: dict[str, str]) -> None:
        self._publish(replace(self.state, case=cells))

    def accept_batch(self, batch: Batch) -> None:
        self._publish(replace(self.state, batch=batch, problem=None))

    def _start_over(self, page: Page) -> State:
        # Hidden pages see an empty state too, so that none holds on to the old work or shows it for a moment.
        self._publish(State(page, self.state.busy, opening=self.state.opening + 1), hidden_too=True)
        return self.state


def _settings_for(new: Dataset, old: Dataset, settings: Settings) -> Settings:
    """Follow renamed columns, and drop the priors and costs that were typed for other classes."""
    old_names, new_names = list(old.table.columns), list(new.table.columns)
    renamed = dict(zip(old_names, new_names, strict=True)) if len(old_names) == len(new_names) else {}
    if settings.families and old_names != new_names:
        families = {renamed.get(name, name): family for name, family in settings.families.items()}
        settings = replace_fields(settings, families=families)
    old_target = old.schema.target and renamed.get(old.schema.target, old.schema.target)
    if (old_target, _class_naming(old)) == (new.schema.target, _class_naming(new)):
        return settings
    prior = Prior.SMOOTHED if settings.prior is Prior.TYPED else settings.prior
    return replace_fields(settings, prior=prior, typed_priors={}, decision=Decision())


def _class_naming(dataset: Dataset) -> object:
    """Return what decides the names of the classes, apart from the cells."""
    if dataset.schema.target is None:
        return None
    reading = dataset.table[dataset.schema.target].reading
    return reading.range_edges, reading.renamed_values


def _settings_after_training(current: Settings, asked_with: Settings, trained: Trained) -> Settings:
    """Put the settings that training chose in the controls, unless the user has changed those meanwhile."""
    chosen = trained.classifier.settings
    if current.tag == asked_with.tag:  # training picks a tag if none was
        current, asked_with = (replace_fields(settings, tag=chosen.tag) for settings in (current, asked_with))
    if trained.leaderboard is not None and current.with_live_part_of(asked_with) == asked_with:
        return replace_fields(chosen.with_live_part_of(current), smoothing=chosen.smoothing)
    return chosen if current == asked_with else current


def _validation_after_training(state: State, trained: Trained, data: DataVersion) -> Validation:
    """After a search, test on the rows that it set aside, since all the others helped to choose the settings."""
    old = state.model
    validation = Validation() if old is not None and old.is_guest else state.validation
    if trained.leaderboard is not None and trained.classifier.record is not None:
        has_test_file = validation.method is Method.TEST_FILE and validation.test_file is not None
        return validation if has_test_file else replace_fields(validation, method=Method.SET_ASIDE)
    is_same = old is not None and old.data == data and old.classifier.settings == trained.classifier.settings
    if validation.method is Method.SET_ASIDE and not is_same:
        return replace_fields(validation, method=Method.FOLDS)
    return validation


def _trained_model(state: State, trained: Trained, data: DataVersion) -> Model:
    old, classifier = state.model, trained.classifier
    # Save must not replace unasked a file with added rows, someone else's model, or a model of another column.
    is_successor = (
        old is not None
        and not (old.is_extended or old.is_guest)
        and old.classifier.schema.target == classifier.schema.target
    )
    path = state.model_path if is_successor else None
    model = Model(
        classifier,
        data,
        trained.notices,
        trained_on=TrainedOn.of(data.version, data.choices),
        path=path,
        tags=_tags_of(trained),
    )
    if trained.leaderboard is not None:
        was_searched = classifier.record is not None
        return replace(
            model, leaderboard=trained.leaderboard, searched_from=state.own_settings, was_searched=was_searched
        )
    if old is not None and old.data == data and not old.is_extended:
        model = replace(model, was_searched=old.was_searched)
        tried = (
            [entry.settings.with_live_part_of(classifier.settings) for entry in old.leaderboard.entries]
            if old.leaderboard
            else []
        )
        if classifier.settings in tried:
            return replace(model, leaderboard=old.leaderboard, searched_from=old.searched_from)
    return model


def _tags_of(trained: Trained) -> TagModel | None:
    from nbgui.core.model.tag_model import as_tags
    from nbgui.core.workflows.tags import whole_of

    return as_tags(whole_of(trained))


def _with_whole(model: Model, whole: AnyModel, tag: str | None) -> Model:
    """Give a model other classifiers, and pick that of `tag`. A model that was saved stays so."""
    from nbgui.core.model.tag_model import as_tags, classifier_for

    classifier = classifier_for(whole, tag)
    saved_settings = classifier.settings if model.is_saved else None if model.tags else model.saved_settings
    return replace(model, classifier=classifier, tags=as_tags(whole), saved_settings=saved_settings)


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
    if settings.tag != model.classifier.settings.tag:  # its priors and costs are about other classes
        return model, None
    try:
        classifier = model.classifier.with_settings(settings)
    except Refusal as refusal:
        is_live_change = model.classifier.settings.with_live_part_of(settings) == settings
        return model, Problem(refusal.notice) if is_live_change else None
    return model if classifier is model.classifier else replace(model, classifier=classifier), None
