"""The one gateway through which the choices about the open data change, so that every change can be undone."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.edits import HeldAnswer
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.project.editing.operations import rebase_fix, within_table
from nbgui.core.project.editing.renaming import Names
from nbgui.core.project.editing.undo import UndoStep, with_answers_switched
from nbgui.core.runtime.progress import Progress
from nbgui.models.state import Lane, Problem
from nbgui.models.workspace import Workspace
from nbgui.presentation.language import _
from nbgui.workers.runner import JobRunner

if TYPE_CHECKING:
    from nbgui.core.io.open import SourceDataset
    from nbgui.core.project.storing.sources import LoadedProject
    from nbgui.core.project.storing.undo_history import Step

History = tuple["Step", ...]
Then = Callable[[], object] | None

_MOST_UNDO_STEPS = 200


@dataclass(frozen=True)
class _Revision:
    choices: DataChoices
    undo: History
    redo: History
    waiting: tuple[Callable[[], object], ...] = ()
    """What is to be done once it has been applied."""
    returns_to: UndoStep | None = None
    """The step that Undo or Redo went to."""


@dataclass
class Revisions:
    workspace: Workspace
    runner: JobRunner
    _running: _Revision | None = field(default=None, init=False)
    _reads_again: bool = field(default=False, init=False)

    @property
    def choices(self) -> DataChoices:
        """The latest that were asked for, so that quick edits build on each other."""
        return self._latest().choices

    @property
    def is_revising(self) -> bool:
        return self._running is not None and self.runner.is_running(Lane.DATA)

    @property
    def is_reading(self) -> bool:
        """A source is being read, so the rows on screen may not be those that an edit would reach."""
        return self.runner.is_running(Lane.DATA) and (self._running is None or self._reads_again)

    def abandon(self) -> None:
        """Forget the running revision, because another job is taking its lane."""
        self._running = None

    def after_revising(self, action: Callable[[], object]) -> None:
        """Do something once the edits that were asked for have been applied."""
        latest = self._latest()
        if self.is_revising and not self._reads_again:
            self._running = dataclasses.replace(latest, waiting=(*latest.waiting, action))
        else:
            action()

    def revise(
        self, choices: DataChoices, then: Then = None, *, as_given: bool = False, joins_step: bool = False
    ) -> None:
        """Apply new choices as one undo step. With new reading options, the other choices are carried over.

        A change to a column also fixes a guessed class column, unless the choices are to be taken `as_given`.
        With `joins_step`, they complete the last step instead, and are undone with it.
        """
        latest, dataset = self._latest(), self.workspace.state.dataset
        if choices.reading != latest.choices.reading:
            choices = _read_as(latest.choices, choices)
        elif self.is_reading:
            return
        elif dataset is not None:
            choices = within_table(choices, dataset.raw.names, dataset.raw.row_count)
            if choices.columns != latest.choices.columns and not as_given:
                choices = self.with_class_fixed(choices)
        if choices != latest.choices and dataset is not None:
            undo = latest.undo if joins_step else (*latest.undo, self._present_step())[-_MOST_UNDO_STEPS:]
            waiting = (*latest.waiting, *([then] if then else []))
            self._start(_Revision(choices, undo, (), waiting, latest.returns_to), carry=True)
        elif then is not None:
            self.after_revising(then)

    def edit(
        self, change: Callable[[DataChoices], DataChoices], then: Then = None, *, joins_step: bool = False
    ) -> bool:
        """Apply a change to the latest choices, or say why it cannot be made. Return whether it was accepted."""
        if self.workspace.state.dataset is None or self.is_reading:
            return False
        before = self.with_class_fixed(self.choices)
        try:
            changed = change(before)
        except Refusal as refusal:
            self.workspace.report(refusal.notice)
            return False
        self.revise(self.choices if changed == before else changed, then, joins_step=joins_step)
        return True

    def apply_fix(self, fixed: DataChoices) -> None:
        """Apply a notice's button. The notice may be older than the latest edits, which stay."""
        checked = self.workspace.state.checked_choices
        self.revise(fixed if checked is None else rebase_fix(fixed, checked, self.choices))

    def with_class_fixed(self, choices: DataChoices) -> DataChoices:
        """Make a guessed class column the chosen one, or an edit could move the guess elsewhere."""
        dataset = self.workspace.state.dataset
        if dataset is None or choices.target is not None or dataset.choices.target is not None:
            return choices
        return replace(choices, target=dataset.schema.target)

    def delete_runs(self, run_ids: Collection[str]) -> None:
        """Delete runs from the history, as one undo step."""

        def delete() -> None:
            state = self.workspace.state
            runs = tuple(run for run in state.runs if run.id in run_ids)
            if runs and not self.is_reading:
                self._switch(UndoStep.without_references(self.choices, runs))
                self.workspace.announce(_("Deleted. Undo, in the Edit menu, brings them back."))

        self.after_revising(delete)

    def hold_answers(self, change: Callable[[tuple[HeldAnswer, ...]], tuple[HeldAnswer, ...]]) -> None:
        """Change the answers that no table holds, as one undo step."""

        def hold() -> None:
            held = self.workspace.state.held_answers
            if switched := with_answers_switched(held, change(held)):
                self._switch(UndoStep.without_references(self.choices, answers=switched))

        self.after_revising(hold)

    def undo(self) -> None:
        latest = self._latest()
        if not latest.undo or self.is_reading:
            return
        step = latest.undo[-1].seen_from(latest.choices)
        if not step.is_switch:
            self._return_to(step, latest.undo[:-1], (*latest.redo, self._present_step()))
        elif self.is_revising:
            self.after_revising(self.undo)
        else:
            self.workspace.switch(step, latest.undo[:-1], (*latest.redo, step))

    def redo(self) -> None:
        latest = self._latest()
        if not latest.redo or self.is_reading:
            return
        step = latest.redo[-1].seen_from(latest.choices)
        if not step.is_switch:
            self._return_to(step, (*latest.undo, self._present_step()), latest.redo[:-1])
        elif self.is_revising:
            self.after_revising(self.redo)
        else:
            self.workspace.switch(step, (*latest.undo, step), latest.redo[:-1])

    def _switch(self, step: UndoStep) -> None:
        self.workspace.switch(step, (*self.workspace.state.undo, step)[-_MOST_UNDO_STEPS:], ())

    def _return_to(self, step: UndoStep, undo: History, redo: History) -> None:
        self._start(_Revision(step.choices, undo, redo, returns_to=step), carry=False)

    def _present_step(self) -> UndoStep:
        state = self.workspace.state
        assert state.dataset is not None
        return UndoStep(self.choices, state.references, Names.of(state.dataset.choices, state.dataset.schema))

    def _latest(self) -> _Revision:
        state = self.workspace.state
        if self._running is not None and self.is_revising:
            return self._running
        return _Revision(state.dataset.choices if state.dataset else DataChoices(), state.undo, state.redo)

    def _start(self, revision: _Revision, *, carry: bool) -> None:
        state = self.workspace.state
        old, session, choices = state.dataset, state.session, revision.choices
        if old is None or (self.runner.is_running(Lane.DATA) and self._running is None):
            return

        def refused(notice: Notice) -> None:
            self.workspace.show_problem(Problem(notice, self.revise, choices))

        self._running, self._reads_again = revision, choices.reading != old.choices.reading
        if not self._reads_again:
            work = partial(_revised, old, choices, is_edit=carry)
            self.runner.start(Lane.DATA, work, self._accept, label=_("Updating…"), refused=refused)
            self.workspace.show_pending(choices)
            return

        def read(progress: Progress) -> LoadedProject:
            from nbgui.core.project.storing.sources import read_again

            assert session is not None
            return read_again(session.current(), choices, progress, carry=carry, parts=session.parts())

        preview = self.workspace.show_preview
        self.runner.start(
            Lane.DATA, read, self._accept_reading, label=_("Reading…"), refused=refused, shown_early=preview
        )

    def _accept(self, dataset: SourceDataset) -> None:
        revision, self._running = self._running, None
        assert revision is not None
        self.workspace.revise_data(dataset, revision.undo, revision.redo, revision.returns_to)
        self.runner.start("checking", partial(_notices_of, dataset), partial(self.workspace.accept_checks, dataset))
        for action in revision.waiting:
            action()

    def _accept_reading(self, loaded: LoadedProject) -> None:
        revision, self._running = self._running, None
        assert revision is not None
        self.workspace.revise_data(
            loaded.dataset, revision.undo, revision.redo, revision.returns_to, loaded.project.source
        )
        self.workspace.accept_checks(loaded.dataset, loaded.dataset.notices)
        for action in revision.waiting:
            action()


def _read_as(latest: DataChoices, asked: DataChoices) -> DataChoices:
    """Take the reading options that were asked for. A new class file becomes the class."""
    has_new_classes = asked.reading.has_class_file and not latest.reading.has_class_file
    return replace(latest, reading=asked.reading, target=None if has_new_classes else latest.target or asked.target)


def _revised(dataset: SourceDataset, choices: DataChoices, progress: Progress, *, is_edit: bool) -> SourceDataset:
    from nbgui.core.io.open import revise_dataset
    from nbgui.core.project.editing.column_uses import revise_keeping_uses

    revise = revise_keeping_uses if is_edit else revise_dataset  # Undo and Redo go to exactly the choices they hold
    return revise(dataset, choices, progress)


def _notices_of(dataset: SourceDataset, progress: Progress) -> tuple[Notice, ...]:
    from nbgui.core.io.open import check_dataset

    progress.cancel.wait(0.05)  # the edit is drawn first, and a quick next one replaces this job
    progress.check()
    return check_dataset(dataset, progress)
