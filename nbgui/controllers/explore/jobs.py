"""Keeps one part of the Explore page in step with the data."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from nbgui.controllers.explore.answers import final_classes_in, uses_answers, wants_answers
from nbgui.controllers.parts import Part
from nbgui.controllers.services import Services
from nbgui.core.explore.scope import Scope, whole_scope
from nbgui.core.runtime.progress import Progress
from nbgui.core.summary.answered_scope import with_answers
from nbgui.models.state import State
from nbgui.presentation.explore.scopes import filtered_scope
from nbgui.presentation.language import _
from nbgui.views.pages.explore.page import ExplorePage

Result = TypeVar("Result")

_QUICK_CELLS, _QUICK_TEXTS = 200_000, 5000  # beyond these a job shows progress


def scope_inputs(state: State) -> tuple[object, ...]:
    """Select all that the explored rows depend on."""
    reading = state.settings.tag, state.settings.effective_tokenizing, state.validation.weights_are_repeats
    answering = (True, *state.parameters) if wants_answers(state) else (False, None, None)
    return state.data, *reading, *answering, state.split_by, state.row_filter


def scope_in(state: State) -> Scope | None:
    if (dataset := state.modelled_dataset) is None:
        return None
    whole = whole_scope(
        dataset, state.settings.effective_tokenizing, weights_are_repeats=state.validation.weights_are_repeats
    )
    if uses_answers(state):
        whole = with_answers(whole, partial(final_classes_in, state))
    return filtered_scope(whole, state.split_by, state.row_filter.search, state.row_filter.column)


class ExplorePart(Part[Result]):
    """A part that is cleared when the scope changes, and whose stopped job can be resumed from the page."""

    def __init__(
        self,
        page: ExplorePage,
        services: Services,
        show: Callable[[Result | None], None],
        find_scope: Callable[[], Scope | None],
    ) -> None:
        super().__init__(services.runner, show)
        self._page, self._workspace, self._find_scope = page, services.workspace, find_scope
        self._inputs: object = None
        page.resume.clicked.connect(self.resume)
        services.workspace.watch(lambda state: (*scope_inputs(state), state.busy), self._follow)

    def ask(self, question: object, work: Callable[[Progress], Result | None], *, label: str = "") -> None:
        """The `question` is all that `work` depends on beside the scope."""
        state = self._workspace.state
        self._follow(state)
        if not self.was_asked(question):
            self._page.stopped.hide()
        prepared = partial(_after_preparing, self._find_scope(), work)
        super().ask(question, prepared, label=_("Exploring…") if _is_slow(state) else label)

    def resume(self) -> None:
        if self.is_stopped:
            self._page.stopped.hide()
        super().resume()

    def clear(self) -> None:
        super().clear()
        self._page.stopped.hide()

    def _follow(self, state: State) -> None:
        if (inputs := scope_inputs(state)) != self._inputs:
            is_blank = self._inputs is not None and self._asked is None
            self._inputs = inputs
            if not is_blank:
                self.clear()
        elif self.is_stopped:
            self._page.stopped.show()


def _after_preparing(scope: Scope | None, work: Callable[[Progress], Result], progress: Progress) -> Result:
    if scope is None or scope.prepare is None:
        return work(progress)
    scope.prepare(progress.part(0, 0.5))
    return work(progress.part(0.5, 1))


def _is_slow(state: State) -> bool:
    assert state.dataset is not None
    rows, columns = len(state.dataset.table), state.dataset.schema.columns
    has_text = any(column.type.has_words for column in columns)
    return rows * len(columns) > _QUICK_CELLS or (has_text and rows > _QUICK_TEXTS)
