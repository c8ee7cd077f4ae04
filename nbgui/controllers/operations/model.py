"""Trains, restores and saves the model."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from nbgui.controllers.operations.data import DataOperations
from nbgui.core.contract.settings import Settings, Variant
from nbgui.core.project.editing.new_models import incumbent_of
from nbgui.core.project.editing.operations import with_choices_of_run
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.models.preferences import Preferences
from nbgui.models.state import Lane, Page
from nbgui.models.workspace import Workspace
from nbgui.presentation.language import _
from nbgui.views.dialogs import MODEL, Dialogs
from nbgui.workers.runner import JobRunner

if TYPE_CHECKING:
    from nbgui.core.model.model import Model
    from nbgui.core.project.document.project import Run
    from nbgui.core.search.leaderboard import Entry
    from nbgui.core.workflows.train import Trained


@dataclass
class ModelOperations:
    workspace: Workspace
    runner: JobRunner
    preferences: Preferences
    dialogs: Dialogs
    data: DataOperations
    _after_refit: Callable[[], object] | None = None

    def train(self, *, stays: bool = False, then: Callable[[], object] | None = None) -> None:
        """Train with the present settings. From a page about the data, go on to the Model page unless it `stays`."""
        state = self.workspace.state
        is_about_data = state.page in (Page.WELCOME, Page.DATA, Page.LABEL, Page.EXPLORE)
        self._train(state.settings, Page.MODEL if is_about_data and not stays else state.page, then)

    def find_best(self) -> None:
        self._train(replace(self.workspace.state.own_settings, variant=Variant.BEST, stage=None), Page.MODEL)

    def use_entry(self, entry: Entry) -> None:
        """Train one of the leaderboard's candidates, with the user's own priors and costs."""
        settings = replace(
            entry.settings.with_live_part_of(self.workspace.state.settings), smoothing=entry.settings.smoothing
        )
        self.workspace.change_settings(settings)
        self._train(settings, Page.MODEL)

    def when_refitted(self, action: Callable[[], object]) -> None:
        """Do something with the model now or, if it was made for another λ, once it has been trained again."""
        if not self.workspace.state.needs_refit:
            action()
            return
        if not self.runner.is_running(Lane.REFITTING):
            self.refit()
        self._after_refit = action

    def refit(self) -> None:
        """Train the model again for the present λ, in the background."""
        state = self.workspace.state
        model, dataset = state.model, state.dataset
        if not self.runner.is_running(Lane.REFITTING):
            self._after_refit = None  # what waited for a cancelled refit is cancelled too
        if model is None or dataset is None or not state.needs_refit:
            self.runner.cancel(Lane.REFITTING)
            return

        def work(progress: Progress) -> Trained:
            from nbgui.core.workflows.train import follow_smoothing

            return follow_smoothing(model.whole, dataset, state.settings, progress)

        def done(trained: Trained) -> None:
            waiting = self._after_refit
            self.workspace.accept_refit(trained, model.id)
            if waiting is not None:
                self.when_refitted(waiting)

        self.runner.start(Lane.REFITTING, work, done, label=_("Updating the model for the new λ…"))

    def open_beside(self, path: Path) -> None:
        """Open a saved model to test it on the open data."""

        def start() -> None:
            done = partial(self.workspace.accept_guest, path=path)
            self.runner.start(Lane.TRAINING, partial(_read_model, path), done, label=_("Opening the model…"))

        self._unless_added_rows_are_lost(start)

    def restore(self, run: Run) -> None:
        """Go back to a run's model, settings and column choices, without training. Edits to rows stay."""
        session, dataset, trained_on = self.workspace.state.session, self.workspace.state.dataset, run.model.trained_on
        if session is None:
            return

        def load(progress: Progress) -> Model:
            from nbgui.core.project.storing.opening import load_recorded_model

            return load_recorded_model(session, run.model, progress)

        def done(stored: Model) -> None:
            restore = partial(self.workspace.restore_run, run, stored)
            if dataset is None or trained_on is None:
                restore()
            else:
                self.data.revise(
                    with_choices_of_run(self.data.choices, trained_on.choices, dataset.raw.names),
                    restore,
                    as_given=True,
                )

        self._unless_added_rows_are_lost(partial(self.runner.start, Lane.TRAINING, load, done, label=_("Restoring…")))

    def export(self, then: Callable[[], object] | None = None) -> None:
        """Write the model to a file of its own, without the data."""
        state = self.workspace.state
        if (model := state.model) is None:
            return
        if state.needs_refit:
            self.when_refitted(partial(self.export, then))
            return
        source = state.data_path
        path = self.dialogs.file_to_save(_("Export the model"), Path(model.path or source or "model").stem, [MODEL])
        if path is None:
            return

        def work(_progress: Progress) -> None:
            from nbgui.core.storage.model_file import save_model

            refuse_overwriting(path, [source])
            save_model(model.whole, path)

        def done(_result: None) -> None:
            self.workspace.accept_saving(model, path)
            self.preferences.add_recent(str(path))
            self.workspace.dismiss_problem()
            self.workspace.announce(_("Saved “{file}”.").format(file=path.name))
            if then is not None:
                then()

        self.runner.start(Lane.SAVING, work, done, label=_("Saving…"))

    def before_losing(self, action: Callable[[], object]) -> None:
        """Offer to export the model, if it has changed, before `action` replaces it."""
        answer = self.dialogs.save_first() if self.workspace.state.has_unsaved_model else False
        if answer:
            self.export(action)
        elif answer is not None:
            action()

    def _train(self, settings: Settings, page: Page, then: Callable[[], object] | None = None) -> None:
        def start() -> None:
            state = self.workspace.state
            dataset, data = state.dataset, state.data
            if dataset is None or data is None or self.runner.is_running(Lane.DATA):
                return

            def work(progress: Progress) -> Trained:
                from nbgui.core.workflows.train import train

                return train(
                    dataset, settings, progress, incumbent_of(state.model_record, data.described, state.validation)
                )

            def done(trained: Trained) -> None:
                self.workspace.accept_training(trained, data, state.settings)
                if then is not None:
                    then()

            self.runner.cancel(Lane.VALIDATION)
            self.runner.start(
                Lane.TRAINING,
                work,
                done,
                label=_("Searching…") if settings.searches else _("Training…"),
                shown_early=self.workspace.show_leaderboard,
            )
            self.workspace.begin_training(page, is_search=settings.searches)

        self._unless_added_rows_are_lost(start)

    def _unless_added_rows_are_lost(self, action: Callable[[], object]) -> None:
        """Ask first if the model has counted rows that the data lacks. Any other model can be trained again."""
        model = self.workspace.state.model
        if model is not None and model.is_extended:
            self.before_losing(action)
        else:
            action()


def _read_model(path: Path, progress: Progress) -> Model:
    from nbgui.core.storage.model_file import load_model

    return load_model(path, progress)
