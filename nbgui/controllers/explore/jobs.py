"""Keeps one part of the Explore page in step with the data."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from nbgui.controllers.services import Services
from nbgui.core.choices import Kind
from nbgui.core.runtime.progress import Progress
from nbgui.models.state import State
from nbgui.presentation.language import _
from nbgui.views.pages.explore import ExplorePage

Result = TypeVar("Result")

_QUICK_CELLS, _QUICK_TEXTS = 200_000, 5000  # beyond these a job shows progress


class Part(Generic[Result]):
    """Works out what is asked for, unless it is shown already. `show` gets None as soon as the data changes."""

    def __init__(self, page: ExplorePage, services: Services, show: Callable[[Result | None], None]) -> None:
        self._page, self._services, self._show = page, services, show
        self._asked: object = None
        self._waiting: Callable[[], None] | None = None
        """Starts the job whose result has not come yet."""
        self._data: object = None
        page.resume.clicked.connect(self._resume)
        services.workspace.watch(lambda state: (state.data, state.busy), self._follow)

    def ask(self, question: object, work: Callable[[Progress], Result | None]) -> None:
        """`question` is all that the result depends on, beside the data and how texts are split."""
        state = self._services.workspace.state
        self._follow(state)
        if (question, state.settings.tokenizing) != self._asked:
            self._asked, label = (question, state.settings.tokenizing), _("Exploring…") if _is_slow(state) else ""
            self._waiting = partial(self._services.runner.start, self, work, self._finish, label=label)
            self._start()
        else:
            self._resume()

    def _finish(self, result: Result | None) -> None:
        self._waiting = None
        self._show(result)

    def _resume(self) -> None:
        if self._is_stopped:
            self._start()

    def _start(self) -> None:
        assert self._waiting is not None
        self._page.stopped.hide()
        self._waiting()

    @property
    def _is_stopped(self) -> bool:
        return self._waiting is not None and not self._services.runner.is_running(self)

    def _follow(self, state: State) -> None:
        if state.data != self._data:
            self._data, self._asked, self._waiting = state.data, None, None
            self._services.runner.cancel(self)
            self._page.stopped.hide()
            self._show(None)
        elif self._is_stopped:
            self._page.stopped.show()


def _is_slow(state: State) -> bool:
    assert state.dataset is not None
    rows, columns = len(state.dataset.table), state.dataset.schema.columns
    has_text = any(column.kind is Kind.TEXT for column in columns)
    return rows * len(columns) > _QUICK_CELLS or (has_text and rows > _QUICK_TEXTS)
