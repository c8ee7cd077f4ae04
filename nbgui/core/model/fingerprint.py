"""Recognises rows that a model has already counted, without keeping any of them.

The rows' hashes are summed in a count sketch. The inner product of two sketches estimates how many rows they share,
in any order. There are several rows to each counter, so the sketch says almost nothing about a single row.
"""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np
import pyarrow as pa
from msgspec import field

from nbgui.core.contract.saved import Saved
from nbgui.core.data.cases import Examples
from nbgui.core.data.hashing import MULTIPLIER, Hashes, sampled_text_hashes
from nbgui.core.data.table import Column
from nbgui.core.data.values import Categories
from nbgui.core.runtime.arrays import Floats

_MOST_COLUMNS = 6
_MOST_COUNTERS, _ROWS_PER_COUNTER = 4096, 4
_MOST_COMPARED_ROWS = 20_000
_STANDARD_ERRORS, _SMALLEST_SHARE = 5, 0.1


class Fingerprint(Saved, frozen=True, eq=False):
    columns: tuple[str, ...] = field(name="columns")
    """The columns that are hashed, beside the class."""
    checksums: tuple[int, ...] = field(name="checksums")
    """One for each set of rows that was counted."""
    sketch: Floats = field(name="sketch")
    rows: int = field(name="rows")
    match_rate: float = field(name="match_rate")
    """The chance that two different rows are equal."""

    def __post_init__(self) -> None:
        if self.sketch.ndim != 1 or len(self.sketch).bit_count() != 1 or self.rows < 1:
            raise ValueError("a sketch has a power of two of counters")

    @classmethod
    def of(cls, examples: Examples, columns: Sequence[str]) -> Self:
        """Fingerprint the rows by the few of `columns` that tell them apart best."""
        chosen = tuple(sorted(columns, key=lambda name: -_variety(examples.table[name]))[:_MOST_COLUMNS])
        hashes = _row_hashes(examples, chosen)
        counters = min(2 ** int(math.log2(max(len(hashes) // _ROWS_PER_COUNTER, 1))), _MOST_COUNTERS)
        return cls(chosen, (_checksum(hashes),), _sketch(hashes, counters), len(hashes), _match_rate(hashes))

    def has_counted(self, examples: Examples) -> bool:
        """Whether these are rows that were counted before, or share more with them than chance explains."""
        hashes = _row_hashes(examples, self.columns)
        if _checksum(hashes) in self.checksums:
            return True
        sketch = _sketch(hashes, len(self.sketch))
        by_chance = self.rows * len(hashes) * self.match_rate
        noise = math.sqrt((sketch @ sketch) * (self.sketch @ self.sketch) / len(sketch) + by_chance)
        shared = sketch @ self.sketch - by_chance
        return bool(
            shared > max(_STANDARD_ERRORS * noise, _SMALLEST_SHARE * min(self.rows, len(hashes)), by_chance / 4)
        )

    def with_rows(self, examples: Examples) -> Self:
        hashes = _row_hashes(examples, self.columns)
        sketch = self.sketch + _sketch(hashes, len(self.sketch))
        checksums = (*self.checksums, _checksum(hashes))
        return type(self)(self.columns, checksums, sketch, self.rows + len(hashes), self.match_rate)


def _variety(column: Column) -> float:
    return len(column.reading.spellings) if column.type.has_labels else math.inf


def _row_hashes(examples: Examples, columns: Sequence[str]) -> Hashes:
    hashes = _string_hashes(examples.classes)[examples.labels]
    for name in filter(examples.table.columns.__contains__, columns):
        hashes *= MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
        hashes += _cell_hashes(examples.table[name])[examples.rows]
    return _mix(hashes)


def _cell_hashes(column: Column) -> Hashes:
    values = column.type.lasting_form(column)
    if isinstance(values, Categories):
        return np.append(_string_hashes(values.labels), np.uint64(0))[values.codes]
    if isinstance(values, pa.ChunkedArray):
        return np.concatenate([_string_hashes(chunk) for chunk in values.chunks])
    return values.view(np.uint64)


def _string_hashes(strings: pa.StringArray) -> Hashes:
    return _mix(sampled_text_hashes(strings, 16))


def _mix(hashes: Hashes) -> Hashes:
    for shift in (32, 29):
        hashes ^= hashes >> np.uint64(shift)
        hashes *= MULTIPLIER
    hashes ^= hashes >> np.uint64(32)
    return hashes


def _checksum(hashes: Hashes) -> int:
    return int(hashes.sum() >> np.uint64(32))


def _sketch(hashes: Hashes, counters: int) -> Floats:
    signed = np.bincount((hashes & np.uint64(2 * counters - 1)).view(np.int64), minlength=2 * counters)
    return np.asarray(signed[:counters] - signed[counters:], float)


def _match_rate(hashes: Hashes) -> float:
    some = hashes[:: -(-len(hashes) // _MOST_COMPARED_ROWS)]
    counts = np.unique(some, return_counts=True)[1]
    return float((counts * (counts - 1)).sum() / max(len(some) * (len(some) - 1), 1))
