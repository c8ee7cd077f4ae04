"""Runs the reader's heavy steps on other threads, so that they use every core and Cancel need not wait for them."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from nbgui.core.parallel import in_parallel
from nbgui.core.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_LEAST_ROWS_FOR_THREADS = 20_000
_SECONDS_BETWEEN_CHECKS = 0.05


def each_column(work: Callable[[Item], Result], items: Sequence[Item], rows: int, progress: Progress) -> list[Result]:
    # On short columns, threads would only queue for the interpreter.
    if rows < _LEAST_ROWS_FOR_THREADS:
        return list(map(work, progress.each(items)))
    return cancellably(lambda: list(in_parallel(work, progress.each(items))), progress)


def cancellably(work: Callable[[], Result], progress: Progress) -> Result:
    """For work with a long library call in it. Once cancelled it runs on to its own next check, and is dropped."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    try:
        while not wait([future], _SECONDS_BETWEEN_CHECKS).done:
            progress.check()
    except KeyboardInterrupt:
        progress.cancel.set()
        raise
    return future.result()
