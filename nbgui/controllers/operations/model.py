"""Training, extending, opening and saving the model, and asking before an unsaved one is lost."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from nbgui.core.choices import DataChoices, Source
from nbgui.core.messages import Notice
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import Settings, Variant
from nbgui.models.preferences import Preferences
from nbgui.models.state import Lane, Page, Problem
from nbgui.models.workspace import Workspace
from nbgui.presentation.language import _
from nbgui.presentation.wording import sentence
from nbgui.views.dialogs import MODEL, Dialogs
from nbgui.workers.runner import JobRunner

if TYPE_CHECKING:
    from nbgui.core.model.classifier import Classifier
    from nbgui.core.workflows.train import Trained


@dataclass
class ModelOperations:
    workspace: Workspace
    runner: JobRunner
    preferences: Preferences
    dialogs: Dialogs

    def train(self) -> None:
        """From the pages about the data, it goes on to the result."""
        state = self.workspace.state
        self._train(state.settings, Page.MODEL if state.page in (Page.WELCOME, Page.DATA, Page.EXPLORE) else state.page)

    def find_best(self) -> None:
        self._train(replace(self.workspace.state.own_settings, variant=Variant.BEST, stage=None), Page.MODEL)

    def add_data(self, source: Source, choices: DataChoices | None = None) -> None:
        reading = (choices or DataChoices()).reading

        def work(classifier: Classifier, progress: Progress) -> Trained:
            from nbgui.core.workflows.additions import add_source

            return add_source(classifier, source, reading, progress)

        problem = partial(Problem, retry=partial(self.add_data, source), choices=DataChoices(reading), source=source)
        self._extend(work, lambda notice: self.workspace.show_problem(problem(notice)), source.path)

    def teach(self, cells: dict[str, str], label: str) -> None:
        def work(classifier: Classifier, progress: Progress) -> Trained:
            from nbgui.core.workflows.additions import add_case

            return add_case(classifier, cells, label, progress)

        self._extend(work, self.workspace.report, None)

    def open(self, path: Path) -> None:
        def done(classifier: Classifier) -> None:
            for lane in (Lane.TRAINING, Lane.VALIDATION, Lane.BATCH):
                self.runner.cancel(lane)
            self.preferences.add_recent(str(path))
            self.workspace.open_model(classifier, path)

        self.runner.cancel(Lane.TRAINING)
        self.runner.start(Lane.DATA, partial(read_model, path), done, label=_("Opening the model…"))

    def save(self, *, ask_name: bool = False, then: Callable[[], None] | None = None) -> None:
        state = self.workspace.state
        if (model := state.model) is None:
            return
        path, source = model.path, state.data_path
        if path is None or ask_name:
            path = self.dialogs.file_to_save(_("Save model"), Path(path or source or "model").stem, [MODEL])
        if path is None:
            return

        def work(_progress: Progress) -> None:
            from nbgui.core.storage.model_file import save_model

            refuse_overwriting(path, [source])
            save_model(model.classifier, path)

        def done(_result: None) -> None:
            self.workspace.accept_saving(model, path)
            self.preferences.add_recent(str(path))
            self.workspace.dismiss_problem()
            self.workspace.announce(_("Saved “{file}”.").format(file=path.name))
            if then is not None:
                then()

        self.runner.start(Lane.SAVING, work, done, label=_("Saving…"))

    def before_losing(self, action: Callable[[], None]) -> None:
        """Closes or replaces the open work, unless the user would rather keep what is not saved."""
        dataset = self.workspace.state.dataset
        if (
            dataset is not None
            and dataset.choices.has_row_edits
            and not self.preferences.remembered(dataset.source.path or "")
        ):
            consequence = _(
                "They are only remembered for your own files. “Export cleaned” on the Data page keeps them."
            )
            if not self.dialogs.confirm(_("Lose the excluded and corrected rows?"), consequence):
                return
        self._before_losing_model(action)

    def _before_losing_model(self, action: Callable[[], None]) -> None:
        answer = self.dialogs.save_first() if self.workspace.state.has_unsaved_model else False
        if answer:
            self.save(then=action)
        elif answer is not None:
            action()

    def _train(self, settings: Settings, page: Page) -> None:
        def start() -> None:
            state = self.workspace.state
            dataset, data = state.dataset, state.data
            if dataset is None or data is None or self.runner.is_running(Lane.DATA):
                return

            def work(progress: Progress) -> Trained:
                from nbgui.core.workflows.train import train

                return train(dataset, settings, progress)

            self.runner.cancel(Lane.VALIDATION)
            self.runner.start(
                Lane.TRAINING,
                work,
                lambda trained: self.workspace.accept_training(trained, data, state.settings),
                label=_("Searching…") if settings.searches else _("Training…"),
                shown_early=self.workspace.show_leaderboard,
            )
            self.workspace.begin_training(page, is_search=settings.searches)

        model = self.workspace.state.model
        # Training and the search are repeatable, so any other model can be had again.
        if model is not None and model.is_extended:
            self._before_losing_model(start)
        else:
            start()

    def _extend(
        self, work: Callable[[Classifier, Progress], Trained], refused: Callable[[Notice], None], file: str | None
    ) -> None:
        state = self.workspace.state
        if (model := state.model) is None or state.busy & {Lane.DATA, Lane.TRAINING}:
            return

        def done(trained: Trained) -> None:
            self.workspace.accept_addition(trained, model.id, file)
            added = next(sentence(notice) for notice in trained.notices if notice.code == "rows_added")
            self.workspace.announce(added)
            if file:
                self.workspace.show_page(Page.MODEL)

        self.runner.start(
            Lane.TRAINING, partial(work, model.classifier), done, label=_("Adding rows…"), refused=refused
        )


def read_model(path: Path, progress: Progress) -> Classifier:
    from nbgui.core.storage.model_file import load_model

    return load_model(path, progress)
