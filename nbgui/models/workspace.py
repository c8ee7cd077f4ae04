"""Holds the state, and alone decides what each edit outdates. Used on the GUI thread only."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace as replace_fields

from nbgui.core.choices import DataChoices
from nbgui.core.messages import Notice, Refusal
from nbgui.core.settings import Decision, Method, Prior, Settings, Validation
from nbgui.models.state import DataVersion, HoldoutScore, Lane, Model, Page, Problem, Run, State, Test

if TYPE_CHECKING:
    from nbgui.core.data.dataset import Dataset
    from nbgui.core.model.classifier import Classifier
    from nbgui.core.workflows.train import Trained
    from nbgui.core.workflows.validate import Evaluation

_MOST_RUNS = 50
_COMPARED_BY_VALUE = (int, float, str, frozenset, Struct, DataVersion, Test, Path)


@dataclass
class _Watcher:
    select: Callable[[State], tuple[object, ...]]
    react: Callable[[State], None]
    page: Page | None
    seen: tuple[object, ...] | None = None


class Workspace:
    def __init__(self) -> None:
        self.state = State()
        self._watchers: list[_Watcher] = []
        self._is_notifying = False

    def watch(
        self, select: Callable[[State], tuple[object, ...]], react: Callable[[State], None], page: Page | None = None
    ) -> None:
        """Calls `react` now and whenever the selected values change; with a `page`, only while that one is shown."""
        self._watchers.append(_Watcher(select, react, page))
        self._notify()

    def forget_watchers(self) -> None:
        self._watchers = []

    def change(self, **changes: Any) -> None:
        """For what outdates nothing, such as the page."""
        self.state = replace(self.state, **changes)
        self._notify()

    def set_busy(self, lanes: frozenset[Hashable]) -> None:
        """What a job showed early goes when the job does."""
        state = self.state
        is_searching = state.is_searching and Lane.TRAINING in lanes
        self.change(
            busy=lanes,
            message="" if lanes - state.busy - {Lane.VALIDATION, Lane.BATCH} else state.message,
            preview=state.preview if Lane.DATA in lanes else None,
            is_searching=is_searching,
            leaderboard=state.leaderboard if is_searching else None,
        )

    def report(self, notice: Notice) -> None:
        self.change(problem=Problem(notice))

    def open_data(self, dataset: Dataset, settings: Settings, notices: tuple[Notice, ...] = ()) -> None:
        self._start_over(Page.DATA, dataset=dataset, settings=settings, data_notices=notices)

    def open_model(self, classifier: Classifier, path: Path | None) -> None:
        settings = classifier.settings
        model = Model(classifier, None, path=path, saved_settings=settings if path else None)
        self._start_over(Page.MODEL, model=model, settings=settings, validation=Validation(Method.TEST_FILE))

    def close_all(self) -> None:
        self._start_over(Page.WELCOME)

    def revise_data(self, dataset: Dataset, undo: tuple[DataChoices, ...], redo: tuple[DataChoices, ...]) -> None:
        state, settings = self.state, self.state.settings
        if state.dataset is not None and _classes_of(state.dataset) != _classes_of(dataset):
            # Priors and costs were typed for the old classes.
            prior = Prior.SMOOTHED if settings.prior is Prior.TYPED else settings.prior
            settings = replace_fields(settings, prior=prior, typed_priors={}, decision=Decision())
        self.change(
            dataset=dataset, preview=None, undo=undo, redo=redo, settings=settings, problem=None, data_notices=()
        )

    def change_settings(self, settings: Settings) -> None:
        """λ, priors and costs reach the model at once; anything else leaves it out of date."""
        model, problem = _with_live_settings(self.state.model, settings)
        self.state = replace(self.state, settings=settings, problem=problem)
        self.change(model=self._with_summary(model))

    def accept_training(self, trained: Trained, data: DataVersion, asked_with: Settings) -> None:
        state, chosen = self.state, trained.classifier.settings
        if data.opening != state.opening:
            return
        # A search chooses settings of its own, which the controls take unless the user has moved on.
        settings, old = state.settings, state.model
        if trained.leaderboard is not None and settings.with_live_part_of(asked_with) == asked_with:
            settings = replace_fields(chosen.with_live_part_of(settings), smoothing=chosen.smoothing)
        elif settings == asked_with:
            settings = chosen
        # A file with added rows holds what training cannot give again, so Save must not replace it unasked.
        path = None if old is not None and old.is_extended else state.model_path
        trained_model = Model(trained.classifier, data, trained.notices, path=path)
        if trained.leaderboard is not None:
            record = trained.classifier.record
            holdout = None if record is None else HoldoutScore(chosen.without_doubt(), record)
            trained_model = replace(
                trained_model, leaderboard=trained.leaderboard, searched_from=state.own_settings, holdout=holdout
            )
        elif old is not None and old.data == data and not old.is_extended:
            trained_model = replace(trained_model, holdout=old.holdout)
        model, problem = _with_live_settings(trained_model, settings)
        self.state = replace(state, settings=settings, problem=problem)
        self.change(model=self._with_summary(model))

    def accept_addition(self, trained: Trained, added_to: Classifier, file: str | None) -> None:
        old = self.state.model
        if old is None or old.classifier.statistics is not added_to.statistics:
            return
        model = Model(
            trained.classifier,
            old.data,
            trained.notices,
            added_files=(*old.added_files, *filter(None, [file])),
            is_extended=True,
            path=old.path,
            before=replace(old, before=None),
        )
        settings = self.state.settings.with_live_part_of(trained.classifier.settings)
        self.change(model=model, settings=settings, problem=None)

    def undo_addition(self) -> None:
        if (model := self.state.model) is not None and model.before is not None:
            saved = model.before.saved_settings if model.saved_settings is None else None
            before, problem = _with_live_settings(replace(model.before, saved_settings=saved), self.state.settings)
            self.change(model=before, problem=problem, message="")

    def accept_evaluation(self, evaluation: Evaluation, test: Test) -> None:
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
        self.state = replace(state, evaluation=evaluation, evaluated=test, runs=runs)
        self.change(model=self._with_summary(state.model))

    def apply_evaluation(self) -> None:
        """For when the settings have come back to those that were evaluated."""
        if (model := self._with_summary(self.state.model)) is not self.state.model:
            self.change(model=model)

    def accept_saving(self, classifier: Classifier, path: Path) -> None:
        model = self.state.model
        if model is not None and model.classifier.statistics is classifier.statistics:
            self.change(model=replace(model, path=path, saved_settings=classifier.settings))

    def _with_summary(self, model: Model | None) -> Model | None:
        if model is None:
            return None
        state = replace(self.state, model=model)
        results = state.evaluation.results if state.evaluation is not None and state.evaluation_is_current else None
        tested = results.record if results and results.answers.decision == state.settings.decision else None
        record = model.reported_summary(state.test, tested)
        if record is None or record is model.classifier.record:
            return model
        return replace(model, classifier=model.classifier.with_summary(record))

    def _start_over(self, page: Page, **parts: Any) -> None:
        # Hidden pages see an empty state first, so that none holds on to the old work or shows it for a moment.
        self.state = State(page, self.state.busy, opening=self.state.opening + 1)
        self._notify(hidden_too=True)
        self.change(**parts)

    def _notify(self, *, hidden_too: bool = False) -> None:
        """A reaction may change the state again; every watcher then catches up before this returns."""
        if self._is_notifying:
            return
        self._is_notifying = True
        try:
            shown = None
            while shown is not self.state:
                shown = self.state
                for watcher in list(self._watchers):
                    if hidden_too or watcher.page in (None, self.state.page):
                        self._update(watcher)
        finally:
            self._is_notifying = False

    def _update(self, watcher: _Watcher) -> None:
        selected = watcher.select(self.state)
        if watcher.seen is None or not all(map(_same, selected, watcher.seen)):
            watcher.seen = selected
            watcher.react(self.state)


def _classes_of(dataset: Dataset) -> object:
    """What decides the names of the classes."""
    target = dataset.schema.target
    return target and (target, dataset.table[target].reading.range_edges)


def _same(new: object, old: object) -> bool:
    return new is old or (isinstance(new, _COMPARED_BY_VALUE) and new == old)


def _with_live_settings(model: Model | None, settings: Settings) -> tuple[Model | None, Problem | None]:
    if model is None:
        return None, None
    try:
        classifier = model.classifier.with_settings(settings)
    except Refusal as refusal:
        is_live_change = model.classifier.settings.with_live_part_of(settings) == settings
        return model, Problem(refusal.notice) if is_live_change else None
    return model if classifier is model.classifier else replace(model, classifier=classifier), None
