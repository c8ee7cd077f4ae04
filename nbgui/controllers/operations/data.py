"""Opening data, and changing the choices about it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from nbgui.core.choices import DataChoices, Source
from nbgui.core.messages import Fix, Notice, Refusal
from nbgui.core.runtime.file_versions import version_of
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import Settings
from nbgui.models.preferences import Preferences, Remembered
from nbgui.models.state import Lane, Page, Problem
from nbgui.models.workspace import Workspace
from nbgui.presentation.language import _
from nbgui.workers.runner import JobRunner

if TYPE_CHECKING:
    from nbgui.core.data.dataset import Dataset

History = tuple[DataChoices, ...]


def _nothing() -> None:
    pass


@dataclass
class DataOperations:
    workspace: Workspace
    runner: JobRunner
    preferences: Preferences
    _asked: tuple[DataChoices, History, History] | None = field(default=None, init=False)
    """The choices, undo and redo lists of a revision that is still running, so that quick edits build on each other."""

    @property
    def choices(self) -> DataChoices:
        return self._latest()[0]

    @property
    def is_opening(self) -> bool:
        return self.runner.is_running(Lane.DATA) and self._asked is None

    def open(
        self,
        source: Source,
        choices: DataChoices | None = None,
        *,
        settings: Settings | None = None,
        remember: bool = True,
        remembered: Remembered | None = None,
        then: Callable[[], None] = _nothing,
    ) -> None:
        """Without `choices`, with those last made about the file. The open work stays until this has succeeded."""
        path = source.path if remember else None
        remembered = remembered or (self.preferences.remembered(path) if path and choices is None else None)
        page = self.workspace.state.page

        def work(progress: Progress) -> Dataset:
            earlier = remembered.choices_for(version_of(source.path)) if remembered else DataChoices()
            if earlier != DataChoices():
                try:
                    return _opened(source, earlier, None, progress)
                except Refusal:  # the file has changed since
                    pass
            return _opened(source, choices or DataChoices(), None, progress)

        def done(dataset: Dataset) -> None:
            for lane in (Lane.TRAINING, Lane.VALIDATION, Lane.BATCH):
                self.runner.cancel(lane)
            if path:
                self.preferences.add_recent(path)
                # What was held back stays on offer until the user makes another choice.
                if remembered is None or remembered.choices == dataset.choices:
                    self.preferences.remember(path, Remembered(dataset.choices, dataset.version))
            self.workspace.open_data(dataset, settings or Settings(), _memory_notices(remembered, dataset.choices))
            then()

        def refused(notice: Notice) -> None:
            retry = partial(self.open, source, settings=settings, remember=remember, then=then)
            self.workspace.show_page(page)
            self.workspace.show_problem(Problem(notice, retry, choices or DataChoices(), source, loses_model=True))

        self._asked = None
        self.runner.cancel(Lane.TRAINING)
        self.runner.start(Lane.DATA, work, done, label=_("Reading…"), refused=refused, shown_early=self._preview)

    def revise(self, choices: DataChoices, then: Callable[[], None] = _nothing) -> None:
        (latest, undo, _redo), schema = self._latest(), self.workspace.state.schema
        is_edit = (choices.columns or choices.corrected_labels) and choices.reading == latest.reading
        if is_edit and choices != latest and choices.target is None and schema is not None:
            choices = replace(choices, target=schema.target)  # or the edit could move the guess to another column
        if choices == latest and not self.runner.is_running(Lane.DATA):
            then()
        else:
            self._revise(choices, (*undo, latest), (), then)

    def revise_columns(self, names: Collection[str], **changes: object) -> None:
        """Corrected labels belong to the classes as they were cut, so they go with them."""
        choices = self.choices.with_columns(names, **changes)
        schema = self.workspace.state.schema
        is_recut = schema is not None and schema.target in names and "ranges" in changes
        self.revise(replace(choices, corrected_labels={}) if is_recut else choices)

    def predict(self, target: str) -> None:
        """Corrected labels belong to the old class column, so they go with it."""
        choices, dataset = self.choices, self.workspace.state.dataset
        if dataset is not None and target != (choices.target or dataset.schema.target):
            weight = None if choices.weight == target else choices.weight
            self.revise(replace(choices, target=target, weight=weight, corrected_labels={}))

    def correct(self, labels: dict[int, str], then: Callable[[], None] = _nothing) -> None:
        """`labels` go by source position."""
        self.revise(replace(self.choices, corrected_labels=self.choices.corrected_labels | labels), then)

    def undo(self) -> None:
        latest, undo, redo = self._latest()
        if undo:
            self._revise(undo[-1], undo[:-1], (*redo, latest), _nothing)

    def redo(self) -> None:
        latest, undo, redo = self._latest()
        if redo:
            self._revise(redo[-1], (*undo, latest), redo[:-1], _nothing)

    def _latest(self) -> tuple[DataChoices, History, History]:
        state = self.workspace.state
        if self._asked is not None and self.runner.is_running(Lane.DATA):
            return self._asked
        return state.dataset.choices if state.dataset else DataChoices(), state.undo, state.redo

    def _revise(self, choices: DataChoices, undo: History, redo: History, then: Callable[[], None]) -> None:
        old = self.workspace.state.dataset
        if old is None or self.is_opening:
            return

        def done(dataset: Dataset) -> None:
            self.workspace.revise_data(dataset, undo, redo)
            if (path := dataset.source.path) and self.preferences.remembered(path):
                self.preferences.remember(path, Remembered(choices, dataset.version))
            then()

        def refused(notice: Notice) -> None:
            self.workspace.show_problem(Problem(notice, self.revise, choices))

        self._asked = (choices, undo, redo)
        work = partial(_opened, old.source, choices, old)
        self.runner.start(Lane.DATA, work, done, label=_("Reading…"), refused=refused, shown_early=self._preview)

    def _preview(self, first_rows: Dataset) -> None:
        self.workspace.show_preview(first_rows)
        if self._asked is None:
            self.workspace.show_page(Page.DATA)


def _memory_notices(remembered: Remembered | None, applied: DataChoices) -> tuple[Notice, ...]:
    if remembered is None or remembered.choices == DataChoices():
        return ()
    if remembered.choices == applied:
        return (Notice("choices_remembered", fixes=(Fix("forget_choices", DataChoices()),)),)
    if remembered.choices.without_row_edits() == applied:
        return (Notice("row_edits_held_back", warning=True, fixes=(Fix("apply_row_edits", remembered.choices),)),)
    return (Notice("choices_do_not_fit", warning=True),)


def _opened(source: Source, choices: DataChoices, reuse: Dataset | None, progress: Progress) -> Dataset:
    from nbgui.core.io.open import open_dataset

    return open_dataset(source, choices, progress, reuse)
