"""Works out one part of a page in the background, and only when what it depends on has changed."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from nbgui.core.contract.messages import Notice
from nbgui.core.runtime.progress import Progress
from nbgui.workers.runner import JobRunner

Result = TypeVar("Result")


class Part(Generic[Result]):
    """Runs a job once for each question. `show` gets its result, or None when the part is cleared."""

    def __init__(
        self,
        runner: JobRunner,
        show: Callable[[Result | None], None],
        refused: Callable[[Notice], None] | None = None,
    ) -> None:
        self._runner, self._show, self._refused = runner, show, refused or runner.refused.emit
        self.result: Result | None = None
        """The answer to the latest question, once it has come."""
        self._asked: tuple[object] | None = None
        self._waiting: Callable[[], None] | None = None
        """Starts the job whose result has not come yet."""

    @property
    def is_running(self) -> bool:
        return self._runner.is_running(self)

    @property
    def is_stopped(self) -> bool:
        """Its job was cancelled before it answered."""
        return self._waiting is not None and not self.is_running

    def was_asked(self, question: object) -> bool:
        return (question,) == self._asked

    def ask(self, question: object, work: Callable[[Progress], Result | None], *, label: str = "") -> None:
        """Run `work` unless it has answered this `question`, or is doing so. The question is all that it depends on."""
        if self.was_asked(question):
            self.resume()
            return
        self._asked, self.result = (question,), None
        self._waiting = partial(self._runner.start, self, work, self._finish, label=label, refused=self._refuse)
        self._waiting()

    def resume(self) -> None:
        if self._waiting is not None and not self.is_running:
            self._waiting()

    def clear(self) -> None:
        self._asked = self._waiting = self.result = None
        self._runner.cancel(self)
        self._show(None)

    def _finish(self, result: Result | None) -> None:
        self._waiting, self.result = None, result
        self._show(result)

    def _refuse(self, notice: Notice) -> None:
        self._waiting = None
        self._refused(notice)
