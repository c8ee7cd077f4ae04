"""Calls controllers back when the parts of the state that they show have changed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from nbgui.models.state import DataVersion, Page, State, Test

_COMPARED_BY_VALUE = (int, float, str, frozenset, Struct, DataVersion, Test, Path)

Select = Callable[[State], tuple[object, ...]]


@dataclass
class _Watcher:
    select: Select
    react: Callable[[State], None]
    page: Page | None
    seen: tuple[object, ...] | None = None

    def update(self, state: State) -> None:
        selected = self.select(state)
        if self.seen is None or not all(map(_is_same, selected, self.seen)):
            self.seen = selected
            self.react(state)


class WatchedState:
    """Holds the current state and the watchers of its parts."""

    def __init__(self) -> None:
        self._state = State()
        self._watchers: list[_Watcher] = []
        self._is_notifying = False

    @property
    def state(self) -> State:
        return self._state

    def watch(self, select: Select, react: Callable[[State], None], page: Page | None = None) -> None:
        """Call `react` now and whenever the selected values change; with a `page`, only while that one is shown."""
        self._watchers.append(_Watcher(select, react, page))
        self._publish(self._state)

    def forget_watchers(self) -> None:
        self._watchers = []

    def _publish(self, state: State, *, hidden_too: bool = False) -> None:
        """Replace the state and notify. If a reaction changes it again, every watcher catches up before the return."""
        self._state = state
        if self._is_notifying:
            return
        self._is_notifying = True
        try:
            shown = None
            while shown is not self._state:
                shown = self._state
                for watcher in list(self._watchers):
                    if hidden_too or watcher.page in (None, self._state.page):
                        watcher.update(self._state)
        finally:
            self._is_notifying = False


def _is_same(new: object, old: object) -> bool:
    return new is old or (isinstance(new, _COMPARED_BY_VALUE) and new == old)
