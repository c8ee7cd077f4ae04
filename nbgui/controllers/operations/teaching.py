"""Gives the model more rows with classes. They join its table if that is open, and else are counted into it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from nbgui.controllers.operations.data import DataOperations
from nbgui.controllers.operations.model import ModelOperations
from nbgui.core.contract.choices import DataChoices, Source
from nbgui.core.contract.messages import Notice
from nbgui.core.runtime.progress import Progress
from nbgui.models.model_names import name_changes
from nbgui.models.state import Lane, Page, Problem
from nbgui.models.workspace import Workspace
from nbgui.presentation.language import _
from nbgui.presentation.wording import sentence
from nbgui.workers.runner import JobRunner

if TYPE_CHECKING:
    from nbgui.core.model.model import Model
    from nbgui.core.project.editing.joining_rows import Addition
    from nbgui.core.workflows.train import Trained


@dataclass
class TeachingOperations:
    workspace: Workspace
    runner: JobRunner
    data: DataOperations
    model: ModelOperations

    def add_data(self, source: Source, choices: DataChoices | None = None, *, again: bool = False) -> None:
        """Learn from a labelled file. Rows that a model has counted before are added only `again`, after asking."""
        state, reading = self.workspace.state, (choices or DataChoices()).reading
        model, dataset, changes = state.model, state.dataset, name_changes(state)

        def count(whole: Model, progress: Progress) -> Trained:
            from nbgui.core.workflows.corrected_export import open_to_add
            from nbgui.core.workflows.update import add_rows

            rows = open_to_add(whole, source, reading, progress.part(0, 0.5))
            return add_rows(whole, rows, progress.part(0.5, 1), again=again)

        def stack(progress: Progress) -> Addition:
            from nbgui.core.project.editing.joining_rows import addition_of

            assert model is not None and dataset is not None and changes is not None and state.session is not None
            addition = addition_of(source, reading, dataset, model.whole, changes, progress)
            copies = state.session.store.kept.in_place_of(addition.sources, addition.rows, dataset)
            return replace(addition, sources=copies)

        def refused(notice: Notice) -> None:
            if notice.code == "rows_already_counted":
                add_again = partial(self.add_data, source, choices, again=True)
                self.workspace.show_problem(Problem(notice, remedy=(_("Add them again"), add_again)))
            else:
                retry = partial(self.add_data, source)
                self.workspace.show_problem(Problem(notice, retry, DataChoices(reading), source))

        if model is None or dataset is None or changes is None:
            self._extend(count, refused, source.path, partial(self.workspace.show_page, Page.MODEL))
        elif not self._is_busy:
            self.runner.start(Lane.TRAINING, stack, self._add_to_table, label=_("Adding rows…"), refused=refused)

    def teach(self, cells: dict[str, str], label: str) -> None:
        """Learn from one typed case."""
        from nbgui.core.project.editing.taught import row_for_case
        from nbgui.core.workflows.additions import add_case

        state = self.workspace.state
        if state.dataset is None or state.classifier is None or (changes := name_changes(state)) is None:
            self._extend(lambda model, progress: add_case(model, cells, label, progress), self.workspace.report)
        elif not self._is_busy:
            row = row_for_case(state.dataset, state.classifier, changes, cells, label)
            self.data.add_rows(row, then=self.model.train)

    def learn_held_answers(self) -> None:
        """Count the answers that no table holds into the model."""
        from nbgui.core.workflows.additions import add_answers

        waiting = [answer for answer in self.workspace.state.held_answers if not answer.is_learned]
        mark = partial(self.workspace.accept_learning, waiting)
        self._extend(lambda model, progress: add_answers(model, waiting, progress), self.workspace.report, then=mark)

    @property
    def _is_busy(self) -> bool:
        return self.runner.is_running(Lane.DATA) or self.runner.is_running(Lane.TRAINING)

    def _add_to_table(self, addition: Addition) -> None:
        def train() -> None:
            self.workspace.show_page(Page.MODEL)
            self.model.train(then=partial(self._tell, addition.notices))

        if addition.sources:
            self.data.add_sources(addition.sources, then=train)
        else:
            self.data.label(addition.labels, then=train)

    def _tell(self, notices: Sequence[Notice]) -> None:
        for notice in notices:
            self.workspace.report(notice)

    def _extend(
        self,
        work: Callable[[Model, Progress], Trained],
        refused: Callable[[Notice], None],
        file: str | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        model = self.workspace.state.model
        if model is None or self._is_busy:
            return

        def done(trained: Trained) -> None:
            self.workspace.accept_addition(trained, model.id, file)
            self.workspace.announce(next(sentence(one) for one in trained.notices if one.code == "rows_added"))
            if then is not None:
                then()

        self.runner.start(Lane.TRAINING, partial(work, model.whole), done, label=_("Adding rows…"), refused=refused)
