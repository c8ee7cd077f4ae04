"""Runs a reader in a process of its own, for a C library that can crash on a damaged file."""

import multiprocessing
from collections.abc import Callable
from typing import Any, TypeVar

from nbgui.core.runtime.progress import Progress

Result = TypeVar("Result")

_SECONDS_BETWEEN_CHECKS = 0.05


def in_own_process(work: Callable[[], Result], progress: Progress) -> Result:
    """Return what `work` returns; both must pickle. Raises `ChildProcessError` if it fails or crashes."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_send_result, args=(work, sender), daemon=True)
    process.start()
    sender.close()
    try:
        while not receiver.poll(_SECONDS_BETWEEN_CHECKS):
            progress.check()
        failure, result = receiver.recv()
    except (EOFError, BrokenPipeError):
        raise ChildProcessError("the reader crashed") from None
    finally:
        receiver.close()
        process.kill()
        process.join()
    if failure:
        raise ChildProcessError(failure)
    return result  # type: ignore[no-any-return]


def _send_result(work: Callable[[], object], sender: Any) -> None:
    try:
        reply = ("", work())
    except Exception as error:
        reply = (repr(error), None)
    sender.send(reply)
