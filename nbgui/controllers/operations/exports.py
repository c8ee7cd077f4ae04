"""Writing a file that the user names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbgui.core.contract.messages import Notice
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.models.workspace import Workspace
from nbgui.presentation.language import _
from nbgui.views.dialogs import Dialogs, FileType
from nbgui.workers.runner import JobRunner


@dataclass(frozen=True)
class Export:
    """The lane of one export, so that a second does not cancel the first."""

    path: Path


@dataclass
class ExportOperations:
    workspace: Workspace
    runner: JobRunner
    dialogs: Dialogs

    @property
    def is_running(self) -> bool:
        return any(isinstance(lane, Export) for lane in self.workspace.state.busy)

    def ask_path(self, title: str, what: str, kinds: Sequence[FileType], after: str | None = None) -> Path | None:
        """Suggests the name of the file `after`, or of the open one, with `what` added."""
        state = self.workspace.state
        opened = after or state.data_path or state.model_path
        return self.dialogs.file_to_save(title, f"{Path(opened).stem} {what}" if opened else what, kinds)

    def write(
        self,
        path: Path | None,
        work: Callable[[Path, Progress], Sequence[Notice] | None],
        shown_early: Callable[[Any], None] | None = None,
    ) -> None:
        """Run `work` on a worker to write the file, unless that is one of the open inputs."""
        if path is None:
            return
        state = self.workspace.state
        datasets = [dataset for dataset in (state.dataset, state.batch and state.batch.dataset) if dataset]
        inputs = [name for data in datasets for name in data.paths]

        def guarded(progress: Progress) -> Sequence[Notice] | None:
            refuse_overwriting(path, [*inputs, state.validation.test_file, state.model_path])
            return work(path, progress)

        def done(notices: Sequence[Notice] | None) -> None:
            self.workspace.dismiss_problem()
            self.workspace.announce(_("Saved “{file}”.").format(file=path.name))
            for notice in notices or ():
                self.workspace.report(notice)

        self.runner.start(Export(path), guarded, done, label=_("Writing…"), shown_early=shown_early)
