"""Progress and cancellation for long work."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from threading import Event
from typing import Self, TypeVar

Item = TypeVar("Item")

_MOST_REPORTS = 2000  # of one loop: for a wide table's columns, a report can cost more than the work


class Cancelled(Exception):
    """The user stopped the job."""


def _ignore(_: object) -> None:
    pass


class _Turns:
    """Lets a waiting thread, such as the window's, have the interpreter.

    Many short NumPy calls starve it: each lets go of the GIL too briefly to be taken, and restarts the other's wait.
    """

    _SECONDS_BETWEEN, _SECONDS_OFFERED = 0.02, 0.0001
    _due = 0.0

    def offer(self) -> None:
        if time.monotonic() > self._due:
            time.sleep(self._SECONDS_OFFERED)
            self._due = time.monotonic() + self._SECONDS_BETWEEN


_turns = _Turns()


@dataclass(frozen=True)
class Progress:
    """One part of a job's progress bar. Safe to use from any thread."""

    on_fraction: Callable[[float], None] = _ignore
    on_partial: Callable[[object], None] = _ignore
    """Receives what is worth showing before the job ends, such as a file's first rows."""
    cancel: Event = field(default_factory=Event)
    finish_early: Event = field(default_factory=Event)
    """Asks a search to stop and return the best that it has."""
    start: float = 0.0
    end: float = 1.0

    def check(self) -> None:
        if self.cancel.is_set():
            raise Cancelled
        _turns.offer()

    def report(self, done: float) -> None:
        """Say that the share `done` of this part is finished. Raises `Cancelled` if the user has asked."""
        self.check()
        self.on_fraction(self._at(done))

    def part(self, start: float, end: float) -> Self:
        return replace(self, start=self._at(start), end=self._at(end))

    def each(self, items: Sequence[Item]) -> Iterator[Item]:
        step = len(items) // _MOST_REPORTS + 1
        for position, item in enumerate(items):
            if position % step == 0:
                self.report(position / len(items))
            yield item

    def shared(self, items: Sequence[Item]) -> Iterator[tuple[Item, Self]]:
        """Yield each item with an equal part of the progress."""
        for position, item in enumerate(self.each(items)):
            yield item, self.part(position / len(items), (position + 1) / len(items))

    def quiet(self) -> Self:
        """Return a progress that can be cancelled but reports nothing."""
        return replace(self, on_fraction=_ignore, on_partial=_ignore)

    def _at(self, done: float) -> float:
        return self.start + (self.end - self.start) * done
