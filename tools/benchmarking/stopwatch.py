"""Times one call of the engine, and how long a user who cancels it could have to wait."""

import time
from collections.abc import Callable
from threading import Event
from typing import NamedTuple, TypeVar

from nbgui.core.runtime.progress import Progress

Result = TypeVar("Result")


class Timing(NamedTuple):
    seconds: float
    unchecked: float
    """The longest stretch in which no thread looked for Cancel."""


class _WatchedCancel(Event):
    def __init__(self) -> None:
        super().__init__()
        self.last, self.longest = time.perf_counter(), 0.0

    def is_set(self) -> bool:
        now = time.perf_counter()
        self.last, self.longest = now, max(self.longest, now - self.last)
        return False


def timed(work: Callable[[Progress], Result]) -> tuple[Result, Timing]:
    cancel, started = _WatchedCancel(), time.perf_counter()
    progress = Progress(cancel=cancel)
    result = work(progress)
    progress.check()
    return result, Timing(time.perf_counter() - started, cancel.longest)
