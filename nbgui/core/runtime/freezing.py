"""Spares Python's cycle collector what the libraries hold. Imports nothing heavy."""

import gc
from functools import cache


@cache
def freeze_libraries() -> None:
    """Leave all that exists out of every later collection. Done again, it would keep a closed window for good."""
    gc.freeze()
