"""Runs work on other threads, so that it uses every core and Cancel need not wait for it."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import wraps
from itertools import chain, islice
from typing import ParamSpec, TypeVar

from nbgui.core.runtime.progress import Progress

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 8)
_FEWEST_ROWS_FOR_THREADS = 20_000
_SECONDS_BETWEEN_CHECKS = 0.05


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], threads: int = THREADS) -> Iterator[Result]:
    """`map` on threads, in order. Only a few items are in flight, so memory and the wait on Cancel stay small."""
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Result]] = deque()
        for item in chain(first, items):
            running.append(pool.submit(work, item))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def each_column(work: Callable[[Item], Result], items: Sequence[Item], rows: int, progress: Progress) -> list[Result]:
    # On short columns, threads would only queue for the interpreter.
    spread = in_parallel if rows >= _FEWEST_ROWS_FOR_THREADS else map
    return list(spread(work, progress.each(items)))


def abandonable(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Run a function on a thread of its own, so that Cancel need not wait for one long library call in it.

    It must take a `Progress` and write no file. The caller gets `Cancelled` at once.
    The work runs on to its own next check, and is dropped.
    """

    @wraps(work)
    def watched(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        progress = next(value for value in (*arguments, *named.values()) if isinstance(value, Progress))
        pool = ThreadPoolExecutor(1)
        future = pool.submit(work, *arguments, **named)
        pool.shutdown(wait=False)
        try:
            while not wait([future], _SECONDS_BETWEEN_CHECKS).done:
                progress.check()
        except KeyboardInterrupt:
            progress.cancel.set()
            raise
        return future.result()

    return watched
