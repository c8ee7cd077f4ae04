"""Opens data, a project, a model or earlier work in place of the open work, which stays until that has succeeded."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from nbgui.controllers.operations.data import DataOperations
from nbgui.controllers.operations.model import ModelOperations
from nbgui.controllers.operations.storing import StoringOperations
from nbgui.core.contract.choices import NEW_TABLE, DataChoices, Source, TableSource
from nbgui.core.contract.edits import AddedColumn
from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Settings
from nbgui.core.runtime.progress import Progress
from nbgui.models.preferences import Preferences
from nbgui.models.state import Lane, Page, Problem
from nbgui.models.workspace import Workspace
from nbgui.presentation.language import _
from nbgui.views.dialogs import Dialogs
from nbgui.workers.runner import JobRunner

if TYPE_CHECKING:
    from nbgui.core.io.open import SourceDataset
    from nbgui.core.project.storing.opening import OpenedWork
    from nbgui.core.project.storing.resuming import WorkFinder
    from nbgui.core.project.storing.store import Store

_NEW_TABLE_ROWS = 10


@dataclass
class OpeningOperations:
    workspace: Workspace
    runner: JobRunner
    preferences: Preferences
    dialogs: Dialogs
    data: DataOperations
    model: ModelOperations
    storing: StoringOperations

    def automatic_store(self) -> Store:
        """Call this on a worker, or once the engine has loaded."""
        from nbgui.core.project.storing.store import Store

        return Store(self.preferences.folder / "work")

    def before_closing(self, action: Callable[[], object]) -> None:
        """Close or replace the open work once it is safe, or once the user has said what to do about it."""

        def when_applied() -> None:
            state = self.workspace.state
            if not self.storing.store_now():
                answer = self.dialogs.save_project_first()
                if answer:
                    self.storing.save_project(ask_name=True, then=action)
                elif answer is not None:
                    action()
            elif state.dataset is None and not (state.session and state.session.is_saved_as_project):
                self.model.before_losing(action)
            else:
                action()

        self.data.after_revising(when_applied)

    def open_data(
        self,
        source: Source,
        choices: DataChoices | None = None,
        *,
        settings: Settings | None = None,
        is_sample: bool = False,
        resume: bool = True,
        page: Page = Page.DATA,
    ) -> None:
        """Open a source, with the earlier work on it. A sample starts afresh unless its table was edited."""
        first_choices, remembered = choices or DataChoices(), self.preferences.release_1_choices()

        def work(finder: WorkFinder, progress: Progress) -> OpenedWork:
            from nbgui.core.project.document.project import Project
            from nbgui.core.project.storing.opening import open_data

            fresh = Project(choices=first_choices, settings=settings or Settings())
            return open_data(finder, source, fresh, progress, resume=resume, edits_only=is_sample, release_1=remembered)

        retry = partial(self.open_data, source, settings=settings, is_sample=is_sample, resume=resume, page=page)
        problem = partial(Problem, retry=retry, choices=first_choices, source=source, replaces_work=True)
        then = self._join_if_same_rows if first_choices.reading.sources else None
        self._open(work, None if is_sample else source.path, page, problem, then=then)

    def _join_if_same_rows(self) -> None:
        """Join two stacked files that share only an ID. Undo stacks them again."""
        dataset = self.workspace.state.dataset
        if dataset is None or len(dataset.raw.parts) < 2 or dataset.choices.has_edits:
            return

        def work(progress: Progress) -> list[TableSource] | None:
            from nbgui.core.io.combining.side_by_side import joined_instead

            return joined_instead(dataset.raw.parts, progress)

        def done(sources: list[TableSource] | None) -> None:
            if sources is not None and self.workspace.state.dataset is dataset:
                self.data.read_as(dataset.choices.reading.with_sources(sources))

        self.runner.start("joining", work, done)

    def new_table(self) -> None:
        names = (_("Column 1"), _("Column 2"), _("Class"))
        columns = tuple(map(AddedColumn, names))
        self.open_data(NEW_TABLE, DataChoices(target=names[-1], added_rows=_NEW_TABLE_ROWS, added_columns=columns))

    def open_project(self, path: Path, *, resume: bool = True) -> None:
        def work(finder: WorkFinder, progress: Progress) -> OpenedWork:
            from nbgui.core.project.storing.opening import open_project

            return open_project(finder, path, progress, resume=resume)

        self._open(work, str(path), Page.DATA)

    def open_model(self, path: Path) -> None:
        def work(finder: WorkFinder, progress: Progress) -> OpenedWork:
            from nbgui.core.project.storing.opening import open_model

            return open_model(finder, path, progress)

        self._open(work, str(path), Page.MODEL, model_path=path)

    def open_work(self, work_id: str, source: Source | None = None, page: Page = Page.DATA) -> None:
        """Resume work from the store. With a `source`, carry its edits over to that data."""

        def work(finder: WorkFinder, progress: Progress) -> OpenedWork:
            from nbgui.core.project.storing.opening import open_work

            return open_work(finder, work_id, progress, source)

        self._open(work, source.path if source else None, page)

    def undo(self) -> None:
        """Take back the last change. After starting afresh, that is to go back to the earlier work."""
        replaced = self.workspace.state.replaced_work
        if replaced is None or self.runner.is_running(Lane.DATA):
            self.data.undo()
        else:
            self.before_closing(partial(self.open_work, replaced))

    def refresh(self, source: Source | None = None) -> None:
        """Read the data again, or `source` in its place, keeping the edits, the settings and the history."""
        state = self.workspace.state
        if state.session is not None and state.dataset is not None:
            reopen = partial(self.open_work, state.session.info.id, source or state.dataset.source)
            self.data.after_revising(reopen)

    def close(self) -> None:
        self._cancel_jobs()
        self.storing.end_session()
        self.workspace.close_all()

    def _open(
        self,
        work: Callable[[WorkFinder, Progress], OpenedWork],
        recent: str | None,
        page: Page,
        problem: Callable[[Notice], Problem] = Problem,
        model_path: Path | None = None,
        then: Callable[[], None] | None = None,
    ) -> None:
        session, page_before = self.workspace.state.session, self.workspace.state.page

        def run(progress: Progress) -> OpenedWork:
            from nbgui.core.project.storing.resuming import WorkFinder

            finder = WorkFinder(self.automatic_store(), session, session.current() if session else None)
            opened = work(finder, progress)
            progress.check()
            if (damage := finder.problem()) is None:
                return opened
            is_plainly_resumed = opened.notice is not None and opened.notice.code == "work_resumed"
            return replace(opened, problem=damage, notice=None if is_plainly_resumed else opened.notice)

        def done(opened: OpenedWork) -> None:
            self._cancel_jobs()
            self.storing.end_session(opened.session)
            if recent is not None:
                self.preferences.add_recent(recent)
            self.workspace.open(opened, page, model_path)
            if then is not None:
                then()

        def refused(notice: Notice) -> None:
            self.workspace.show_page(page_before)
            self.workspace.show_problem(problem(notice))

        def preview(first_rows: SourceDataset) -> None:
            self.workspace.show_preview(first_rows)
            self.workspace.show_page(Page.DATA)

        self.data.abandon()
        self.runner.cancel(Lane.TRAINING)
        self.runner.start(Lane.DATA, run, done, label=_("Reading…"), refused=refused, shown_early=preview)

    def _cancel_jobs(self) -> None:
        for lane in (Lane.DATA, Lane.TRAINING, Lane.VALIDATION, Lane.BATCH, "checking"):
            self.runner.cancel(lane)
