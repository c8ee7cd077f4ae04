"""Runs work in other processes. This one stays small, as a child's peak memory starts from its parent's."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple, TypeVar

Result = TypeVar("Result")

NBGUI = Path(sys.executable).with_name("nbgui")
_MEMORY_UNITS_IN_MB = 2**20 if sys.platform == "darwin" else 2**10


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(*command: object) -> Cost:
    """From the start of the process to its end."""
    started = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        said = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(process.args)} failed:\n{said.decode(errors='replace')}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / _MEMORY_UNITS_IN_MB)


def apart(work: Callable[..., Result], *arguments: object) -> Result:
    """The result of `work`, from a fresh process."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()
