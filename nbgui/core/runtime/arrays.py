"""The array types that the engine passes around, and the size in which it works on long ones."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Singles: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Rows: TypeAlias = Ints | slice

_BLOCK_CELLS = 1 << 17
_FEWEST_BLOCK_ROWS = 2048
_MOST_BLOCK_CELLS = 1 << 18


def blocks(rows: int, width: int = 1) -> list[slice]:
    """Runs of rows whose work stays in the processor's cache, where whole columns would each need a passing copy."""
    step = max(_BLOCK_CELLS // width, min(_FEWEST_BLOCK_ROWS, _MOST_BLOCK_CELLS // width), 1)
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def count_codes(codes: Ints, size: int) -> Ints:
    """How often each of `size` codes occurs; -1 is not counted. `np.bincount` would first copy all the codes."""
    counts = np.zeros(size + 1, np.int64)
    np.add.at(counts, codes, 1)
    return counts[:-1]


def index_type(most: int) -> type[np.signedinteger[Any]]:
    """For a sparse matrix of at `most` that many cells."""
    return np.int32 if most < 2**31 else np.int64


def share(part: Floats, whole: Floats | float) -> Floats:
    """`part / whole`, and 0 where there is no whole."""
    return part / np.where(whole == 0, 1.0, whole)


def highest_first(scores: Floats) -> Ints:
    """Order scores that are not negative, at single precision, with ties in their own order.

    Sorting each score's bits joined to its place is ten times as fast as a stable `argsort`.
    """
    bits = np.abs(scores).astype(np.float32).view(np.int32).astype(np.int64)
    return np.sort((-bits << 32) | np.arange(len(scores))) & 0xFFFFFFFF


def take_rows(values: Floats, sources: Ints) -> Floats:
    """The rows of `values` at `sources`, and zeros where that is -1."""
    if not len(values):
        return np.zeros((len(sources), *values.shape[1:]))
    result = values[sources]
    result[sources < 0] = 0
    return result


def round_at(numbers: Floats, digits: Floats, to_whole: Callable[[Floats], Floats] = np.rint) -> Floats:
    """Round each number to its own `digits` decimals, which may be negative. Exact powers of ten keep results short."""
    up, down = 10.0 ** np.maximum(digits, 0), 10.0 ** np.maximum(-digits, 0)
    return to_whole(numbers * up / down) * down / up


def round_step(most: float) -> float:
    """Return the largest of 1, 2 or 5 times a power of ten that does not exceed a positive number."""
    power = 10.0 ** np.floor(np.log10(most))
    return float(max(factor * power for factor in (0.5, 1, 2, 5) if factor * power <= most))
