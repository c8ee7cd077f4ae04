"""Finds rows that are identical beyond what chance explains, as in a table that was pasted twice."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.strings import flags_of
from nbgui.core.data.hashing import MULTIPLIER, Hashes, mix_into, row_hashes, sampled_text_hashes
from nbgui.core.data.table import Column, Table
from nbgui.core.runtime.arrays import Flags, Ints, Rows
from nbgui.core.runtime.progress import Progress

_NARROWING_STEPS = (4, 16, 64, 256, 1024)
_BYTES_HASHED = 12
_SAMPLE_ROWS = 20_000
_MOST_COLUMNS_DROPPED = 40
_MOST_PARENTS = 3
_STOCK_SHARE, _FEWEST_STOCK_ROWS = 0.02, 10


def repeated_rows(table: Table, names: Sequence[str], progress: Progress) -> Ints | None:
    """Return, for each row, the first row that it repeats in the named columns, or its own index.

    Rows that are alike by chance, as in a table of age and sex, are not repeats. None if no row is one.
    """
    columns = [table[name] for name in names]
    if not columns:
        return None
    rows, hashes = _identical_rows(columns, len(table), progress.part(0, 0.6))
    if not len(rows):
        return None
    patterns = _codes(hashes)
    sizes = np.bincount(patterns)
    firsts = np.empty(len(sizes), np.int64)
    firsts[patterns[::-1]] = rows[::-1]
    originals = np.arange(len(table))
    originals[rows] = firsts[patterns]
    distinct = np.flatnonzero(originals == np.arange(len(table)))
    # A row that very many share, such as one left blank, is a stock answer.
    is_stock = sizes > max(_STOCK_SHARE * len(table), _FEWEST_STOCK_ROWS)
    if is_stock.all():
        return None
    is_repeat = ~is_stock
    # Copies are few, or all rows have equally many. The rows of each city, say, vary in number.
    is_pasted = len(distinct) > len(table) / 2 or np.bincount(sizes).max() > 0.8 * len(distinct)
    chance = _Chance(columns, distinct, firsts[~is_stock], is_pasted, progress.part(0.6, 1))
    is_repeat[~is_stock] = chance.unexplained(len(table))
    by_chance = rows[~is_repeat[patterns]]
    originals[by_chance] = by_chance
    return originals if is_repeat.any() else None


def beyond_chance(table: Table, names: Sequence[str], share: float) -> bool:
    """Whether chance fails to explain that this `share` of pairs of such rows match in the named columns."""
    if not (names and len(table) and share):
        return False
    rows = np.sort(np.random.default_rng(0).choice(len(table), min(len(table), _SAMPLE_ROWS), replace=False))
    distinct = rows[np.unique(row_hashes(table.take(rows), names, Progress()), return_index=True)[1]]
    is_varied = len(distinct) > len(rows) / 2
    chance = _Chance([table[name] for name in names], distinct, rows[:0], is_varied, Progress()).of_a_match.mean()
    return bool(chance * len(table) < 1 and share > 3 * chance)


def _identical_rows(columns: list[Column], row_count: int, progress: Progress) -> tuple[Ints, Hashes]:
    """Return the rows that equal some other row, and a hash of each. Most rows are ruled out by a few columns."""
    columns = sorted(columns, key=lambda column: column.type.has_labels)
    wordy = next((column for column in columns if column.type.is_verbatim), None)
    rows: Rows = slice(None)
    if wordy is not None and row_count and not pa.types.is_dictionary(wordy.cells.type):
        rows = _shared(np.concatenate([sampled_text_hashes(chunk, _BYTES_HASHED) for chunk in wordy.cells.chunks]))
    hashes = np.zeros(row_count if isinstance(rows, slice) else len(rows), np.uint64)
    for step, column in enumerate(progress.each(columns), 1):
        if not len(hashes):
            break
        mix_into(hashes, column.comparable(rows).view(np.uint64))
        if step in _NARROWING_STEPS or step == len(columns):
            still = _shared(hashes)
            rows, hashes = (still if isinstance(rows, slice) else rows[still]), hashes[still]
    return np.arange(row_count)[rows], hashes


class _Chance:
    """How likely rows are to match by chance. `distinct` has one row of each pattern; `repeated` are those to judge.

    A row's chance of a match is the product of its values' frequencies. Those are counted over the distinct rows,
    so that copies do not make themselves look likely. Related columns make matches likelier than that product,
    but they also give rows that differ in one column only, and those give a second estimate.
    """

    def __init__(
        self, columns: list[Column], distinct: Ints, repeated: Ints, may_be_copies: bool, progress: Progress
    ) -> None:
        size = self._size = min(len(distinct), _SAMPLE_ROWS)
        self._scale = len(distinct) / size
        rows = np.concatenate([np.sort(np.random.default_rng(0).choice(distinct, size, replace=False)), repeated])
        self.of_a_match = np.ones(len(rows))
        """For a sample of the distinct rows, and then for `repeated`."""
        self._row_hashes = np.zeros(size, np.uint64)
        self._column_hashes: list[tuple[Hashes, float]] = []
        parents: list[Ints] = []
        for index, column in enumerate(progress.each(sorted(columns, key=_category_count, reverse=True))):
            values = column.comparable(rows)
            codes = _codes(values.view(np.uint64))
            # A province says nothing that its city has not said.
            if any(_determines(parent, codes[:size]) for parent in parents):
                continue
            names_each_row = may_be_copies and codes[:size].max() >= size / 2
            if column.type.has_labels and len(parents) < _MOST_PARENTS and not names_each_row:
                parents.append(codes[:size])
            self._add_column(index, codes, column.type.least_agreement(values[:size]))

    def _add_column(self, index: int, codes: Ints, least_agreement: float) -> None:
        size = self._size
        others = np.bincount(codes[:size], minlength=codes.max() + 1)[codes] - 1
        frequencies = others / max(size - 1, 1)
        agreement = max(float(frequencies[:size].mean()), least_agreement)
        self.of_a_match *= np.maximum(frequencies, agreement)
        hashes = np.full(size, index + 1, np.uint64) * MULTIPLIER
        mix_into(hashes, codes[:size].astype(np.uint64))
        mix_into(hashes, hashes >> np.uint64(29))
        self._row_hashes += hashes
        if agreement < 1 and len(self._column_hashes) < _MOST_COLUMNS_DROPPED:
            self._column_hashes.append((hashes, min(agreement / (1 - agreement), 2)))

    def unexplained(self, row_count: int) -> Flags:
        """Mark the repeated rows that should have no match, if there are far more of them than chance gives."""
        matches = self.of_a_match * (row_count - 1)
        is_rare, found = matches[: self._size] < 1, matches[self._size :] < 1
        by_frequency = matches[: self._size][is_rare].sum() / 2 * self._scale
        near = (odds * is_rare[_shared(self._row_hashes - hashes)].sum() / 2 for hashes, odds in self._column_hashes)
        expected = max(by_frequency, max(near, default=0) * self._scale**2)
        return np.asarray(found & (found.sum() > 2 * expected + 3 * np.sqrt(expected)))


def _category_count(column: Column) -> int:
    return len(column.categories.labels) if column.type.has_labels else 0


def _determines(parent: Ints, child: Ints) -> bool:
    """Whether rows with the same `parent` code always have the same `child` code."""
    children = np.zeros(parent.max() + 1, child.dtype)
    children[parent] = child
    return bool((children[parent] == child).all())


def _codes(hashes: Hashes) -> Ints:
    return np.asarray(pa.array(hashes).dictionary_encode().indices)


def _shared(hashes: Hashes) -> Ints:
    """Return the indices of the hashes that occur more than once."""
    ordered = np.sort(hashes)
    twice = ordered[1:][ordered[1:] == ordered[:-1]]
    return np.flatnonzero(flags_of(pc.is_in(hashes, pa.array(twice)))) if len(twice) else np.zeros(0, np.int64)
