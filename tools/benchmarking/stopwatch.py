"""Times one call of the engine, and how long a user who cancels it could have to wait."""

import time
from collections.abc import Callable
from threading import Event
from typing import Any, NamedTuple

from nbgui.core.contract.messages import Refusal
from nbgui.core.runtime.progress import Progress


class Timing(NamedTuple):
    seconds: float
    """Of processor time, over all threads, so that other work on the machine hardly moves it."""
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


class Stopwatch:
    def __init__(self) -> None:
        self.timings: dict[str, Timing | None] = {}
        """By name. None where the engine refused."""

    def measure(self, name: str, work: Callable[[Progress], Any]) -> Any:
        """Time the work, and return its result."""
        cancel, started = _WatchedCancel(), time.process_time()
        progress = Progress(cancel=cancel)
        try:
            result = work(progress)
        except Refusal:
            self.timings[name] = None
            return None
        progress.check()
        self.timings[name] = Timing(time.process_time() - started, cancel.longest)
        return result
