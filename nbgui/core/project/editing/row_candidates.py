"""Measures how well a table's columns tell its rows apart, and narrows it to the rows that some keys could mean."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.store import Cells
from nbgui.core.data.hashing import MULTIPLIER, Hashes
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.project.editing.row_keys import batches_of, cell_hashes, in_pieces, sample_rows
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.progress import Progress

_NUMBERED = r"^\D{0,12}(?:\d+[^\d.,]{1,4})?(?P<number>\d{1,15})\D{0,4}$"
_RARE_ENOUGH = 1e-6


@dataclass(frozen=True)
class ColumnTraits:
    """What a sample of a table's rows says of each of its columns."""

    sample: Hashes
    """(rows, columns)"""
    chance: Floats
    """That two rows have the same cell."""
    size: Floats
    """The mean bytes of a cell."""
    is_counter: Flags
    """It only numbers the rows, so its values may have been given out again."""
    is_id: Flags
    """It names a row, and says nothing about it."""

    @classmethod
    def of(cls, raw: RawTable, columns: Sequence[Cells], is_named_id: Flags) -> Self:
        rows = sample_rows(raw)
        sample = cell_hashes(columns, rows)
        chance = np.array([chance_of_equality(hashes) for hashes in sample.T])
        size = np.array([pc.mean(pc.binary_length(cells.at(rows))).as_py() for cells in columns])
        is_counter = np.array(
            [not alike and _counts_rows(cells, rows, raw) for cells, alike in zip(columns, chance, strict=True)]
        )
        return cls(sample, chance, size, is_counter, is_counter | is_named_id)


@dataclass(frozen=True)
class Candidates:
    """Every row that has the ID of a sought row, or its cells in all columns but one."""

    positions: Ints
    hashes: Hashes
    """(rows, columns)"""

    @classmethod
    def of(
        cls, raw: RawTable, indices: Sequence[int], sought: Hashes, groups: Collection[Ints], progress: Progress
    ) -> Self:
        """Keep the rows that equal one of `sought` in any group of columns. `indices` are the columns to use."""
        wanted = [pa.array(combined(sought, group)) for group in groups]
        positions, hashes = [], []
        for batch in batches_of(raw, progress):
            columns = [batch.columns[index] for index in indices]
            is_kept = np.zeros(len(batch.positions), np.bool_)
            for group, values in zip(groups, wanted, strict=True):
                pieces = []
                for rows in in_pieces(np.arange(len(is_kept)), len(group)):
                    progress.check()
                    pieces.append(_mixed(cell_hashes([columns[index] for index in group], rows), group).sum(axis=1))
                is_kept |= np.asarray(pc.is_in(pa.chunked_array(pieces, pa.uint64()), values))
            positions.append(batch.positions[is_kept])
            for rows in in_pieces(np.flatnonzero(is_kept), len(columns)):
                progress.check()
                hashes.append(cell_hashes(columns, rows))
        return cls(np.concatenate(positions), np.concatenate(hashes))


def telling_halves(traits: ColumnTraits, content: Ints) -> list[Ints]:
    """Deal the most varied columns into two groups, until each tells rows apart. One changed cell spoils only one.

    A column that is most of the row is a group too.
    """
    by_variety = content[np.lexsort((-traits.size[content], traits.chance[content]))]
    halves = [half for half in (by_variety[::2], by_variety[1::2]) if len(half)]
    groups = [half[: 1 + (np.cumprod(traits.chance[half]) > _RARE_ENOUGH).sum()] for half in halves]
    longest = content[[traits.size[content].argmax()]]
    is_a_group = any(np.array_equal(group, longest) for group in groups)
    is_most_of_row = 2 * traits.size[longest].sum() > traits.size[content].sum()
    return [*groups, longest] if is_most_of_row and not is_a_group else groups


def combined(hashes: Hashes, columns: Ints) -> Hashes:
    """Hash each row's cells in those columns together. The hashes of separate columns add up."""
    total = np.zeros(len(hashes), np.uint64)
    for group in np.array_split(columns, hashes.size // 2**22 + 1):
        total += _mixed(hashes[:, group], group).sum(axis=1)
    return total


def chance_of_equality(values: Hashes) -> float:
    counts = np.unique(values, return_counts=True)[1]
    return float((counts * (counts - 1)).sum() / max(len(values) * (len(values) - 1), 1))


def occurrences(values: Hashes, among: Hashes) -> Ints:
    ordered = np.sort(among)
    return np.searchsorted(ordered, values, "right") - np.searchsorted(ordered, values, "left")


def sole_matches(old: Hashes, new: Hashes) -> Ints:
    """Find each old value's index among the new ones, or -1 unless each side has it just once."""
    indices = np.asarray(pc.index_in(pa.array(old), pa.array(new)).fill_null(-1))
    return np.where((occurrences(old, new) == 1) & (occurrences(old, old) == 1), indices, -1)


def _mixed(hashes: Hashes, columns: Ints) -> Hashes:
    """Make each hash depend on its column, so that swapped cells are another row."""
    mixed = (hashes + columns.astype(np.uint64) * MULTIPLIER) * MULTIPLIER
    return mixed ^ (mixed >> np.uint64(32))


def _counts_rows(cells: Cells, rows: Ints, raw: RawTable) -> bool:
    """Tell whether the numbers in those cells run in even steps with few gaps, in whatever order and form."""
    found = pc.extract_regex(pc.utf8_trim_whitespace(cells.at(rows)), _NUMBERED)
    if found.null_count or len(rows) < 2:
        return False
    gaps = np.diff(np.sort(pc.struct_field(found, "number").cast(pa.int64()).to_numpy()))
    return bool(gaps.all() and gaps.sum() / np.gcd.reduce(gaps) < 2 * raw.row_count)
