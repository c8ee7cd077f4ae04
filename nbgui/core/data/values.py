"""A column's cells in the forms that likelihoods count."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.runtime.arrays import Flags, Floats, Ints, Rows, index_type
from nbgui.core.runtime.caching import locked_cached_property

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_WORDS_NAMED = 5


@dataclass(frozen=True)
class Categories:
    codes: Ints
    """(rows,) positions in `labels`; -1 for a blank."""
    labels: pa.StringArray
    """Distinct. Some may be in no row."""

    def __getitem__(self, rows: Rows) -> Self:
        return type(self)(self.codes[rows], self.labels)

    def naming(self, marked: Flags) -> tuple[Ints, pa.StringArray]:
        """List the rows that hold a marked label, each with that label."""
        rows = np.flatnonzero(np.append(marked, False)[self.codes])
        return rows, self.labels.take(self.codes[rows])


class CompressedRows(NamedTuple):
    """The arrays of a CSR matrix, under SciPy's names."""

    data: Floats
    indices: Ints
    indptr: Ints


@dataclass(frozen=True)
class Bag:
    """How much of each word every row holds."""

    cells: "CompressedRows | csr_array[np.float64, tuple[int, int]]"
    """(rows, labels), with no stored zero. Counting needs no SciPy, whose import takes as long as a small job."""
    labels: pa.StringArray
    filled: Flags
    """(rows,) False for a blank cell, which is not the same as a text without a known word."""

    @locked_cached_property
    def matrix(self) -> "csr_array[np.float64, tuple[int, int]]":
        from scipy.sparse import csr_array

        if not isinstance(self.cells, CompressedRows):
            return self.cells
        return csr_array(self.cells, shape=(len(self.filled), len(self.labels)))

    @property
    def lengths(self) -> Ints:
        """(rows,) how many distinct words each holds."""
        return np.diff(self.cells.indptr)

    @property
    def owners(self) -> Ints:
        """The row of each stored cell."""
        return np.repeat(np.arange(len(self.filled)), self.lengths)

    def __getitem__(self, rows: Rows) -> Self:
        if isinstance(rows, slice) and rows == slice(None):
            return self
        starts = self.cells.indptr[:-1][rows]
        lengths = self.cells.indptr[1:][rows] - starts
        ends = np.append(0, np.cumsum(lengths))
        if isinstance(rows, slice) and rows.step in (None, 1) and len(starts):
            taken: Rows = slice(starts[0], starts[0] + ends[-1])
        else:
            taken = np.repeat(starts - ends[:-1], lengths)
            taken += np.arange(len(taken))
        cells = CompressedRows(self.cells.data[taken], self.cells.indices[taken], ends.astype(index_type(ends[-1])))
        return type(self)(cells, self.labels, self.filled[rows])

    def with_amounts(self, amounts: Floats) -> Self:
        """Return the bag with its stored values replaced by `amounts`."""
        bag = type(self)(CompressedRows(amounts, self.cells.indices, self.cells.indptr), self.labels, self.filled)
        if amounts.all():
            return bag
        matrix = bag.matrix.copy()
        matrix.eliminate_zeros()
        return type(self)(matrix, self.labels, self.filled)

    def presence(self) -> Self:
        return self.with_amounts(np.ones(len(self.cells.indices)))

    def totals(self, row_weights: Floats) -> Floats:
        """(labels,) over all the rows."""
        return np.asarray(self.matrix.T @ row_weights)

    def naming(self, marked: Flags) -> tuple[Ints, pa.StringArray]:
        """List the rows that hold marked words, each with its first few such words."""
        kept = self.with_amounts(marked[self.matrix.indices].astype(float)).matrix
        lengths = np.diff(kept.indptr)
        rows = np.flatnonzero(lengths)
        words = pa.ListArray.from_arrays(kept.indptr, self.labels.take(kept.indices)).take(rows)
        named = pc.binary_join(pc.list_slice(words, 0, _MOST_WORDS_NAMED), ", ")
        return rows, pc.binary_join_element_wise(named, pc.if_else(lengths[rows] > _MOST_WORDS_NAMED, "…", ""), "")


def positions_in(known: pa.StringArray, labels: pa.StringArray) -> Ints:
    """Where each of `labels` is in `known`, or -1. Both hold distinct strings."""
    if labels is known:
        return np.arange(len(known))
    if len(labels) >= len(known):
        return np.asarray(pc.index_in(labels, known).fill_null(-1), np.intp)
    # Hashing the shorter side keeps one typed sentence quick against a large vocabulary.
    found = np.asarray(pc.index_in(known, labels).fill_null(-1))
    positions = np.full(len(labels), -1)
    positions[found[found >= 0]] = np.flatnonzero(found >= 0)
    return positions


def unite_labels(first: pa.StringArray, second: pa.StringArray) -> tuple[pa.StringArray, Ints]:
    """`first` followed by what is new in `second`, and where each of `second` is in that."""
    positions = positions_in(first, second)
    new = positions < 0
    if not new.any():
        return first, positions
    positions[new] = len(first) + np.arange(new.sum())
    return pa.concat_arrays([first, second.filter(new)]), positions
