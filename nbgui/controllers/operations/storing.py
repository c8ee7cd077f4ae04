"""Keeps the open work in the automatic store, and saves it as a project file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.models.preferences import Preferences
from nbgui.models.state import Lane
from nbgui.models.workspace import Workspace
from nbgui.presentation.language import _
from nbgui.views.dialogs import PROJECT, Dialogs
from nbgui.workers.runner import JobRunner

if TYPE_CHECKING:
    from nbgui.core.project.storing.session import Session


@dataclass
class StoringOperations:
    workspace: Workspace
    runner: JobRunner
    preferences: Preferences
    dialogs: Dialogs

    def store(self) -> None:
        """Write the present state on a worker: the edits at once, and then the models, which take longer."""
        if (session := self._note_state()) is None:
            return

        def store_models(_written: None) -> None:
            self.runner.start("storing models", lambda _progress: session.write_models(), stored, refused=failed)

        def stored(_written: None) -> None:
            self.workspace.accept_storing(session, None)

        def failed(notice: Notice) -> None:
            self.workspace.accept_storing(session, notice)

        self.runner.start("storing", lambda _progress: session.write(), store_models, refused=failed)

    def store_now(self) -> bool:
        """Write whatever is not yet stored, on this thread. Return whether the work is safe."""
        if (session := self._note_state()) is None:
            return True
        try:
            session.write()
            session.write_models()
        except Refusal:
            return session.is_saved_as_project
        return True

    def end_session(self, successor: Session | None = None) -> None:
        """Store the open work a last time, and let go of it."""
        if (session := self._note_state()) is not None:
            session.end(successor)

    def save_project(self, *, ask_name: bool = False, then: Callable[[], object] | None = None) -> None:
        state, session = self.workspace.state, self._note_state()
        if session is None:
            return
        file = session.info.project_file
        path = None if file is None or ask_name else Path(file.path)
        is_named_now = path is None
        has_data = state.dataset is not None and not state.dataset.is_sample
        if path is None:
            title = _("Save project, with its data") if has_data else _("Save project")
            stem = Path(file.path if file else state.data_path or state.model_path or _("project")).stem
            path = self.dialogs.file_to_save(title, stem, [PROJECT])
        if path is None:
            return

        def work(progress: Progress) -> None:
            from nbgui.core.project.storing.saving import save_session

            refuse_overwriting(path, [state.data_path, state.model_path])
            save_session(session, path, progress, may_replace_changes=is_named_now)

        def done(_saved: None) -> None:
            message = _("Saved “{file}”. It includes your data, so share it only with those who may see that.")
            if not has_data:
                message = _("Saved “{file}”. It refers to the data file, which is too large to include.")
            if state.dataset is None:
                message = _("Saved “{file}”.")
            self.preferences.add_recent(str(path))
            self.workspace.dismiss_problem()
            self.workspace.announce(message.format(file=path.name))
            self.store()
            if then is not None:
                then()

        self.runner.start(Lane.SAVING, work, done, label=_("Saving…"))

    def _note_state(self) -> Session | None:
        state = self.workspace.state
        if state.session is not None:
            from nbgui.core.project.storing.undo_history import UndoHistory
            from nbgui.models.records import project_of

            whole = None if state.model is None else state.model.whole
            state.session.note(project_of(state), state.dataset, whole, state.page, UndoHistory(state.undo, state.redo))
        return state.session
