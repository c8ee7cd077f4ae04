"""Scores rows from sparse counts, without ever making the (classes, labels) table of log factors.

Where a count is zero, every family's log factor is a part for the class plus a part for the label. Only the other cells
need a value of their own.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from nbgui.core.runtime.arrays import Flags, Floats, Ints, blocks

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from nbgui.core.features.sparse_counts import SparseCells

    Amounts: TypeAlias = csr_array[np.float64, tuple[int, int]]
    """(rows, labels)"""

Formula: TypeAlias = Callable[[Floats, Floats, Floats], Floats]
"""Gives the value of cells from their counts, their classes' totals and their labels' totals."""


class SparseLogs:
    """A table of log factors. Those of minus infinity are counted apart, as inf - inf would be NaN."""

    def __init__(self, counts: "SparseCells", totals: Floats, formula: Formula, *, pools: bool) -> None:
        """With `pools`, a class whose total is zero takes the counts of all classes."""
        from scipy.sparse import csc_array, vstack

        label_totals: Floats = np.asarray(counts.sum(0))
        self._sources = np.arange(len(totals))
        if pools and not totals.all():
            self._sources = np.where(totals > 0, self._sources, len(totals))
            counts = vstack([counts, csc_array(label_totals[None])], format="csc")
            totals = np.append(totals, totals.sum())
        at_cells = label_totals.repeat(np.diff(counts.indptr))
        for cells in blocks(counts.nnz):  # in place, and in runs, as the formula makes several copies
            at_cells[cells] = formula(counts.data[cells], totals[counts.indices[cells]], at_cells[cells])
        zero, one_class, one_label = np.zeros(1), totals.max(keepdims=True), label_totals.max(keepdims=True, initial=0)
        by_class = formula(np.zeros(len(totals)), totals, one_label)
        by_label = formula(np.zeros(len(label_totals)), one_class, label_totals)
        parts = (at_cells, by_class, by_label, formula(zero, one_class, one_label))
        self._vetoes = None
        if any(np.isneginf(part).any() for part in parts):
            self._vetoes = _Table(counts, *(np.isneginf(part).astype(float) for part in parts))
            parts = tuple(np.where(np.isneginf(part), 0, part) for part in parts)  # type: ignore[assignment]
        self._finite = _Table(counts, *parts)

    def sum_over_present(self, amounts: "Amounts") -> Floats:
        """Return (classes, rows): the factors of each row's labels, times their amounts."""
        return self._summed(_Table.times, amounts)

    def sum_over_absent(self, presence: "Amounts") -> Floats:
        """Return (classes, rows): the factors of the labels that each row lacks."""
        return self._summed(lambda table, held: table.class_sums()[:, None] - table.times(held), presence)

    def rules_out(self) -> Flags:
        """Mark the labels whose factor rules out some class."""
        if self._vetoes is None:
            return np.zeros(len(self._finite.by_label), bool)
        return self._vetoes.label_sums(self._gathered(np.ones(len(self._sources)))) > 0

    def label_sums(self, weights: Floats, veto: float) -> Floats:
        """Return each label's factors, summed over the classes with these weights. Minus infinity counts as `veto`."""
        sums = self._finite.label_sums(self._gathered(weights))
        return sums if self._vetoes is None else sums + veto * self._vetoes.label_sums(self._gathered(weights))

    def at(self, classes: Ints, labels: Ints, veto: float) -> Floats:
        """Return the factor of each pair of a class and a label. Minus infinity counts as `veto`."""
        factors = self._finite.at(self._sources[classes], labels)
        return factors if self._vetoes is None else factors + veto * self._vetoes.at(self._sources[classes], labels)

    def _summed(self, add_up: Callable[["_Table", "Amounts"], Floats], amounts: "Amounts") -> Floats:
        logs = add_up(self._finite, amounts)
        if self._vetoes is not None:
            logs[add_up(self._vetoes, amounts.sign()) > 0] = -np.inf
        return logs if len(logs) == len(self._sources) else logs[self._sources]

    def _gathered(self, weights: Floats) -> Floats:
        return np.bincount(self._sources, weights, len(self._finite.by_class)).astype(float)


class _Table:
    """Each value is `by_class` + `by_label` + a sparse remainder."""

    def __init__(
        self, counts: "SparseCells", at_cells: Floats, by_class: Floats, by_label: Floats, at_both: Floats
    ) -> None:
        from scipy.sparse import csr_array

        self.by_class, self.by_label = by_class, by_label - at_both
        remainder = at_cells  # taken over, as it is large
        remainder -= by_class[counts.indices]
        remainder -= self.by_label.repeat(np.diff(counts.indptr))
        self._remainder = csr_array((remainder, counts.indices, counts.indptr), shape=counts.shape[::-1])

    def times(self, amounts: "Amounts") -> Floats:
        sums: Floats = (amounts @ self._remainder).toarray()
        sums += np.asarray(amounts @ self.by_label)[:, None]
        sums += np.outer(amounts.sum(1), self.by_class)
        return np.asarray(sums.T)

    def class_sums(self) -> Floats:
        return np.asarray(self._remainder.sum(0) + self.by_class * len(self.by_label) + self.by_label.sum())

    def label_sums(self, weights: Floats) -> Floats:
        return np.asarray(self._remainder @ weights + self.by_class @ weights + self.by_label * weights.sum())

    def at(self, classes: Ints, labels: Ints) -> Floats:
        remainder = self._remainder[labels, classes] if len(labels) else 0
        return np.asarray(self.by_class[classes] + self.by_label[labels] + remainder)
