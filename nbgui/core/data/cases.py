"""Rows to score, and rows to learn from."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import Table
from nbgui.core.runtime.arrays import Floats, Ints, Rows, blocks, count_codes
from nbgui.core.runtime.caching import locked_cached_property
from nbgui.core.runtime.progress import Progress

_LARGEST_WEIGHT = 1e12


@dataclass(frozen=True, eq=False)
class Cases:
    """Some rows of a table. Choosing rows copies nothing, so folds share the table's parsed values and words."""

    table: Table
    rows: Rows = field(default_factory=lambda: slice(None))
    progress: Progress = field(default_factory=Progress)
    """Lets a slow term check for Cancel."""

    def __len__(self) -> int:
        return len(range(len(self.table))[self.rows] if isinstance(self.rows, slice) else self.rows)

    @locked_cached_property
    def binned(self) -> dict[Hashable, Ints]:
        """A cache of these rows' bins by column and edges, since many tables of a weighted model share them."""
        return {}

    @property
    def own_table(self) -> Table:
        """A table of these rows alone."""
        is_whole = isinstance(self.rows, slice) and len(self) == len(self.table)
        return self.table if is_whole else self.table.take(self.rows)

    def __getitem__(self, rows: Rows) -> Self:
        if not isinstance(self.rows, slice):
            return replace(self, rows=self.rows[rows])
        span = range(len(self.table))[self.rows]
        if isinstance(rows, slice):
            return replace(self, rows=slice(span[rows].start, span[rows].stop, span[rows].step))
        return replace(self, rows=span.start + rows * span.step)


@dataclass(frozen=True, eq=False, kw_only=True)
class Examples(Cases):
    """Rows that have a class."""

    classes: pa.StringArray
    labels: Ints
    """(rows,) positions in `classes`."""
    weights: Floats | None = None
    """(rows,) positive; None when every row counts once."""

    def __getitem__(self, rows: Rows) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        return replace(super().__getitem__(rows), labels=self.labels[rows], weights=weights)

    @cached_property
    def class_weights(self) -> Floats:
        return np.bincount(self.labels, self.weights, len(self.classes)).astype(float)

    @locked_cached_property
    def in_blocks(self) -> list[tuple[slice, Self]]:
        """At least one run of rows. They are kept, so that each is sorted `by_class` once for all columns."""
        return [(rows, self[rows]) for rows in blocks(len(self)) or [slice(0)]]

    @locked_cached_property
    def by_class(self) -> tuple[Ints, Ints, Ints]:
        """The rows in order of class, the classes that have any, and how many each has."""
        sizes = count_codes(self.labels, len(self.classes))
        narrow = self.labels.astype(np.min_scalar_type(len(self.classes)))  # which NumPy sorts in linear time
        return np.argsort(narrow, kind="stable"), np.flatnonzero(sizes), sizes[sizes > 0]

    @property
    def row_weights(self) -> Floats:
        return np.ones(len(self)) if self.weights is None else self.weights

    def at_most(self, count: int) -> Self:
        """A repeatable random sample, in order."""
        if len(self) <= count:
            return self
        return self[np.sort(np.random.default_rng(0).choice(len(self), count, replace=False))]


@dataclass(frozen=True)
class Selection:
    """Some rows of a source, and how much each counts."""

    positions: Ints
    """Ascending."""
    weights: Floats | None


@dataclass(frozen=True, eq=False)
class TrainingData:
    """The labelled rows of a dataset, or a selection of them, whether in memory or streamed."""

    dataset: Dataset
    weight_scale: float = 1.0
    selection: Selection | None = None
    found: list[Notice] = field(default_factory=list)
    """The notices from the latest pass over a streamed file."""
    time: str | None = None
    """The column that tells when each row arose. It is settled on the whole dataset, so every fold has the same."""

    @cached_property
    def sample(self) -> Examples:
        """The examples in memory: all of them, unless the file is streamed."""
        return self.examples(self.dataset.included)

    def batches(self, progress: Progress) -> Iterator[tuple[Examples, Progress]]:
        for table, subprogress in self.dataset.batches(progress):
            self.found[:] = table.notices
            yield self.examples(table) if self.dataset.is_sample else self.sample, subprogress

    def examples(self, table: Table) -> Examples:
        """The rows of `table` that are selected or, without a selection, have a class and a positive weight."""
        schema = self.dataset.schema
        assert schema.target is not None
        classes = table[schema.target].categories
        if self.selection is not None:
            rows, chosen = locate(self.selection.positions, table)
            weights = None if self.selection.weights is None else self.selection.weights[chosen]
            return Examples(table, rows, classes=classes.labels, labels=classes.codes[rows], weights=weights)
        weights = _weights(table, schema.weight) * self.weight_scale if schema.weight in table.columns else None
        examples = Examples(table, classes=classes.labels, labels=classes.codes, weights=weights)
        usable = classes.codes >= 0 if weights is None else (classes.codes >= 0) & (weights > 0)
        return examples if usable.all() else examples[np.flatnonzero(usable)]


def locate(positions: Ints, table: Table) -> tuple[Rows, Rows]:
    """The rows of `table` that are at the ascending source `positions`, and which of the positions those are."""
    if not len(table):
        return positions[:0], slice(0)
    first, last = table.positions[0], table.positions[-1]
    within = spanned(positions, table)
    if last - first + 1 == len(table):
        rows = positions[within] - first
        whole = len(rows) == len(table) and np.diff(rows).all()
        return slice(None) if whole else rows, within
    rows = np.searchsorted(table.positions, positions[within])
    found = np.flatnonzero(table.positions[rows] == positions[within])
    return rows[found], within.start + found


def spanned(positions: Ints, table: Table) -> slice:
    """Those of the ascending source `positions` that lie from the first row of `table` to its last."""
    ends = [table.positions[0], table.positions[-1] + 1] if len(table) else [0, 0]
    return slice(*np.searchsorted(positions, ends))


def _weights(table: Table, name: str | None) -> Floats:
    assert name is not None
    column = table[name]
    weights = column.numbers
    wrong = np.flatnonzero((weights < 0) | (weights > _LARGEST_WEIGHT) | column.unreadable)
    if len(wrong):
        row = int(table.positions[wrong[0]]) + 1
        raise Refusal("bad_weight", column=name, row=row, value=column.cells[wrong[0]].as_py())
    return weights
