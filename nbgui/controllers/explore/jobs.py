"""Keeps one part of the Explore page in step with the data."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from nbgui.controllers.services import Services
from nbgui.core.explore.scope import Scope
from nbgui.core.runtime.progress import Progress
from nbgui.models.state import State
from nbgui.presentation.explore.scopes import filtered_scope
from nbgui.presentation.language import _
from nbgui.views.pages.explore.page import ExplorePage

Result = TypeVar("Result")

_QUICK_CELLS, _QUICK_TEXTS = 200_000, 5000  # beyond these a job shows progress


def scope_inputs(state: State) -> tuple[object, ...]:
    """Select all that the explored rows depend on."""
    return state.data, state.settings.tag, state.settings.effective_tokenizing, state.split_by, state.row_filter


def scope_in(state: State) -> Scope | None:
    if (dataset := state.modelled_dataset) is None:
        return None
    search, column = state.row_filter.search, state.row_filter.column
    return filtered_scope(dataset, state.settings.effective_tokenizing, state.split_by, search, column)


class Part(Generic[Result]):
    """Runs one panel's job, skipping it while its inputs are unchanged. `show` gets None when the scope changes."""

    def __init__(self, page: ExplorePage, services: Services, show: Callable[[Result | None], None]) -> None:
        self._page, self._services, self._show = page, services, show
        self._asked: object = None
        self._waiting: Callable[[], None] | None = None
        """Starts the job whose result has not come yet."""
        self._inputs: object = None
        page.resume.clicked.connect(self._resume)
        services.workspace.watch(lambda state: (*scope_inputs(state), state.busy), self._follow)

    def ask(self, question: object, work: Callable[[Progress], Result | None]) -> None:
        """Run `work` unless it was last run for this `question`, which is all it depends on beside the scope."""
        state = self._services.workspace.state
        self._follow(state)
        if (question,) != self._asked:
            self._asked = (question,)
            label = _("Exploring…") if _is_slow(state) else ""
            self._waiting = partial(self._services.runner.start, self, work, self._finish, label=label)
            self._start()
        else:
            self._resume()

    def clear(self) -> None:
        self._asked = self._waiting = None
        self._services.runner.cancel(self)
        self._page.stopped.hide()
        self._show(None)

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
        if (inputs := scope_inputs(state)) != self._inputs:
            is_blank = self._inputs is not None and self._asked is None
            self._inputs = inputs
            if not is_blank:
                self.clear()
        elif self._is_stopped:
            self._page.stopped.show()


def _is_slow(state: State) -> bool:
    assert state.dataset is not None
    rows, columns = len(state.dataset.table), state.dataset.schema.columns
    has_text = any(column.type.has_words for column in columns)
    return rows * len(columns) > _QUICK_CELLS or (has_text and rows > _QUICK_TEXTS)
