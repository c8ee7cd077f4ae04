"""Fast 64-bit hashes of rows and texts, for finding those that are equal."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from nbgui.core.data.table import Table
from nbgui.core.runtime.progress import Progress

Hashes: TypeAlias = NDArray[np.uint64]

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def row_hashes(table: Table, names: Sequence[str], progress: Progress) -> Hashes:
    """Hash each row's values in the named columns. Within one process, equal rows of any tables hash alike."""
    hashes = np.zeros(len(table), np.uint64)
    for name in progress.each(list(names)):
        column = table[name]
        mix_into(hashes, column.type.hashes(column).view(np.uint64))
    return hashes


def mix_into(hashes: Hashes, values: NDArray[np.unsignedinteger]) -> None:
    """Make each hash depend on one more value, in place."""
    hashes ^= values
    hashes ^= hashes >> np.uint64(32)
    hashes *= MULTIPLIER


def sampled_text_hashes(texts: pa.StringArray, byte_count: int) -> Hashes:
    """Hash each text by its length and so many bytes spread over it, which costs the same however long it is.

    An empty text gives 0. Saved models hold sums of these hashes, so the result must never change.
    """
    if not len(texts):
        return np.zeros(0, np.uint64)
    offsets = np.frombuffer(texts.buffers()[1], np.int32)[texts.offset : texts.offset + len(texts) + 1]
    starts, lengths = offsets[:-1], np.diff(offsets).astype(np.int64)
    hashes = lengths.astype(np.uint64)
    if lengths.any():
        data = np.frombuffer(texts.buffers()[2], np.uint8)
        for step in range(byte_count):
            hashes *= MULTIPLIER
            hashes += data.take(starts + lengths * step // byte_count, mode="clip")
    return hashes * (lengths > 0)
