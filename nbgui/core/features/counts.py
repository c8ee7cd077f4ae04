"""Sufficient statistics: unsmoothed counts that can be merged.

Merging gives a live λ, streaming, adding data later and cheap cross-validation. The class is the first axis of every
array here and in the likelihoods.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Self, TypeAlias, cast

import numpy as np
import pyarrow as pa
from msgspec import field

from nbgui.core.contract.saved import Saved
from nbgui.core.data.cases import Examples
from nbgui.core.data.values import Bag, Categories, positions_in, unite_labels
from nbgui.core.features.sparse_counts import (
    Cells,
    keep_labels,
    move_labels,
    suits_sparse,
    sum_cells,
    take_classes,
    to_dense,
)
from nbgui.core.runtime.arrays import Floats, Ints, blocks, share, take_rows


class Crosstab(Saved, frozen=True, eq=False, tag="Crosstab", gc=False):
    """A contingency table of the class against one or more columns of labels."""

    axes: tuple[pa.StringArray, ...] = field(name="axes")
    cells: Cells = field(name="counts")
    """(classes, *axes); sparse if there is one axis and the table is large."""

    def __post_init__(self) -> None:
        if self.cells.shape[1:] != tuple(map(len, self.axes)):
            raise ValueError("counts do not fit their labels")

    @property
    def counts(self) -> Floats:
        """(classes, *axes) as a dense array, however large."""
        return to_dense(self.cells)

    @property
    def totals(self) -> Floats:
        """(*axes) over all classes."""
        return np.asarray(self.cells.sum(0))

    @classmethod
    def of(cls, examples: Examples, *columns: Categories) -> Self:
        axes = tuple(column.labels for column in columns)
        if suits_sparse(shape := (len(examples.classes), *map(len, axes))):
            kept = np.flatnonzero(columns[0].codes >= 0)
            return cls(
                axes, sum_cells(examples.row_weights[kept], examples.labels[kept], columns[0].codes[kept], shape)
            )
        # Blanks are counted at an extra first place on each axis and cut off, which is quicker than masking rows.
        shape = (len(examples.classes), *(len(column.labels) + 1 for column in columns))
        counts = np.zeros(shape)
        for rows in blocks(len(examples), 4):
            cells = examples.labels[rows]
            for column, size in zip(columns, shape[1:], strict=True):
                cells = np.multiply(cells, size, dtype=np.intp)
                cells += column.codes[rows]
                cells += 1
            np.add.at(counts.reshape(-1), cells, 1.0 if examples.weights is None else examples.weights[rows])
        filled = counts[(slice(None), *(slice(1, None) for _ in columns))]
        return cls(axes, filled.copy())

    @classmethod
    def of_bag(cls, examples: Examples, bag: Bag, *, sparse_early: bool = False) -> Self:
        shape = (len(examples.classes), len(bag.labels))
        if suits_sparse(shape, early=sparse_early):
            members = sum_cells(
                examples.row_weights, examples.labels, np.arange(len(examples)), (shape[0], len(examples))
            )
            return cls((bag.labels,), (members.tocsr() @ bag.matrix).tocsc())
        counts = np.zeros(shape)
        for rows in blocks(len(examples), len(bag.cells.indices) // max(len(examples), 1) + 1):
            some = bag[rows]
            cells = np.repeat(np.multiply(examples.labels[rows], shape[1], dtype=np.intp), some.lengths)
            cells += some.cells.indices
            weights = 1 if examples.weights is None else np.repeat(examples.weights[rows], some.lengths)
            np.add.at(counts.reshape(-1), cells, some.cells.data * weights)
        return cls((bag.labels,), counts)

    def merged(self, other: Self) -> Self:
        is_dense = isinstance(self.cells, np.ndarray) and isinstance(other.cells, np.ndarray)
        is_aligned = all(mine is theirs for mine, theirs in zip(self.axes, other.axes, strict=True))
        if is_aligned and type(self.cells) is type(other.cells):
            return type(self)(self.axes, cast(Cells, self.cells + other.cells))
        axes, places = zip(*map(unite_labels, self.axes, other.axes), strict=True)
        shape = (self.cells.shape[0], *map(len, axes))
        if not is_dense or suits_sparse(shape):
            mine = move_labels(self.cells, np.arange(len(self.axes[0])), shape[1])
            return type(self)(axes, mine + move_labels(other.cells, places[0], shape[1]))
        counts = np.zeros(shape)
        counts[tuple(map(slice, self.counts.shape))] = self.counts
        counts[np.ix_(np.arange(len(counts)), *places)] += other.counts
        return type(self)(axes, counts)

    def take_rows(self, sources: Ints, scale: float) -> Self:
        if isinstance(self.cells, np.ndarray):
            return type(self)(self.axes, take_rows(self.cells, sources) * scale)
        return type(self)(self.axes, take_classes(self.cells, sources, scale))

    def restricted_to(self, labels: pa.StringArray, axes: Iterable[int]) -> Self:
        """Drop every other label from the given axes."""
        kept_axes, cells = list(self.axes), self.cells
        for axis in axes:
            kept = positions_in(labels, self.axes[axis]) >= 0
            if not kept.all():
                kept_axes[axis] = self.axes[axis].filter(kept)
                cells = keep_labels(cells, kept, axis + 1)
        return type(self)(tuple(kept_axes), cells)

    def relabelled(self, old: pa.StringArray, new: pa.StringArray) -> Self:
        """In a table of one axis, move the counts of each of the `old` labels to the `new` one beside it."""
        places = positions_in(old, self.axes[0])
        moves = places >= 0
        if not moves.any():
            return self
        staying = type(self)((self.axes[0].filter(~moves),), keep_labels(self.cells, ~moves))
        return staying.merged(type(self)((new.take(places[moves]),), keep_labels(self.cells, moves)))

    def is_sound(self, class_count: int) -> bool:
        """Whether a table read from a file has distinct labels, the right shape and no negative count."""
        distinct = all(len(axis.unique()) == len(axis) for axis in self.axes)
        stored = self.cells if isinstance(self.cells, np.ndarray) else self.cells.data
        return distinct and self.cells.shape[:1] == (class_count,) and bool((stored >= 0).all())


class Moments(Saved, frozen=True, eq=False, tag="Moments", gc=False):
    """A number's count, mean and sum of squared deviations in each class. Each array is (classes,).

    For a block of columns they are (classes, columns).
    """

    count: Floats = field(name="count")
    mean: Floats = field(name="mean")
    squares: Floats = field(name="squares")

    @classmethod
    def of(cls, examples: Examples, numbers: Floats) -> Self:
        parts = (cls.of_columns(some, numbers[None, rows]) for rows, some in examples.in_blocks)
        with np.errstate(over="ignore", invalid="ignore"):
            return reduce(cls.merged, parts).by_column()[0]

    @classmethod
    def of_columns(cls, examples: Examples, numbers: Floats) -> Self:
        """As `of`, for (columns, rows) numbers."""
        order, met, sizes = examples.by_class
        starts = np.cumsum(sizes) - sizes
        values, weights = numbers.take(order, 1), None if examples.weights is None else examples.weights[order]
        blank = np.isnan(values)
        if has_blanks := blank.any():
            weights = ~blank * (1.0 if weights is None else weights)
            values[blank] = 0

        def sums(cells: Floats) -> Floats:
            return np.add.reduceat(cells if weights is None else cells * weights, starts, axis=1)

        count = np.broadcast_to(
            sizes * 1.0 if weights is None else np.add.reduceat(weights, starts, -1), (len(values), len(met))
        )
        with np.errstate(over="ignore", invalid="ignore"):
            rough = share(sums(values), count)
            values -= rough.repeat(sizes, 1)
            if has_blanks:
                values[blank] = 0
            # The second pass removes the first one's rounding, so that a constant has no variance.
            correction = share(sums(values), count)
            squares = np.maximum(sums(np.square(values, out=values)) - correction**2 * count, 0)
        whole = np.zeros((3, len(examples.classes), len(values)))
        whole[:, met] = count.T, (rough + correction).T, squares.T
        return cls(*whole)

    @classmethod
    def stacked(cls, columns: Sequence[Self]) -> Self:
        arrays = [one.count for one in columns], [one.mean for one in columns], [one.squares for one in columns]
        return cls(*(np.concatenate(part).reshape(len(columns), -1).T.copy() for part in arrays))

    def by_column(self) -> list[Self]:
        return list(map(type(self), self.count.T.copy(), self.mean.T.copy(), self.squares.T.copy()))

    def merged(self, other: Self) -> Self:
        """Combine two sets of moments by Chan's parallel formula."""
        count, gap = self.count + other.count, other.mean - self.mean
        theirs = share(other.count, count)
        return type(self)(count, self.mean + gap * theirs, self.squares + other.squares + gap**2 * self.count * theirs)

    def take_rows(self, sources: Ints, scale: float) -> Self:
        count, mean, squares = (take_rows(values, sources) for values in (self.count, self.mean, self.squares))
        return type(self)(count * scale, mean, squares * scale)

    def pooled(self) -> tuple[Floats, Floats]:
        """Return the mean and variance over all classes."""
        shares = share(self.count, self.count.sum(0))
        mean = (shares * self.mean).sum(0)
        return mean, (shares * (share(self.squares, self.count) + (self.mean - mean) ** 2)).sum(0)

    def is_sound(self, class_count: int) -> bool:
        shaped = self.count.shape == self.mean.shape == self.squares.shape == (class_count,)
        return shaped and bool((self.count >= 0).all() and (self.squares >= 0).all())


class ClassRows(Saved, frozen=True, eq=False, tag="ClassRows", gc=False):
    """Which row of a term's fitted table each class has. It follows the classes as they are sorted or added."""

    rows: Floats = field(name="rows")
    """(classes,) whole numbers; -1 for a class that has none."""

    def merged(self, other: Self) -> Self:
        return type(self)(np.maximum(self.rows, other.rows))

    def take_rows(self, sources: Ints, scale: float) -> Self:
        return type(self)(np.append(self.rows, -1)[sources])

    def is_sound(self, class_count: int) -> bool:
        return self.rows.shape == (class_count,)


Counted: TypeAlias = Crosstab | Moments | ClassRows
Counts: TypeAlias = tuple[Counted, ...]
"""All that one term has counted."""


class SufficientStatistics(Saved, frozen=True, eq=False):
    """The counts of every term of a model."""

    classes: pa.StringArray = field(name="classes")
    class_weights: Floats = field(name="class_weights")
    terms: tuple[Counts, ...] = field(name="terms")
    rows: int = field(name="rows")

    def merged(self, other: Self) -> Self:
        classes, _ = unite_labels(self.classes, other.classes)
        mine, theirs = self.for_classes(classes), other.for_classes(classes)
        terms = tuple(map(_merged, mine.terms, theirs.terms))
        return type(self)(classes, mine.class_weights + theirs.class_weights, terms, self.rows + other.rows)

    def for_classes(self, classes: pa.StringArray, scale: float = 1.0) -> Self:
        """Reorder the class axis to match `classes`, and multiply every count by `scale`."""
        if scale == 1 and classes.equals(self.classes):
            return self
        return self.take_rows(classes, positions_in(self.classes, classes), scale)

    def take_rows(self, classes: pa.StringArray, sources: Ints, scale: float = 1.0) -> Self:
        """Give each of `classes` the counts at its index in `sources`, or zeros for -1."""
        terms = tuple(map_parts(lambda part: part.take_rows(sources, scale), counts) for counts in self.terms)
        return type(self)(classes, take_rows(self.class_weights, sources) * scale, terms, self.rows)


def crosstabs(counts: Counts) -> list[Crosstab]:
    return [part for part in counts if isinstance(part, Crosstab)]


def map_parts(change: Callable[..., Counted], *counts: Counts) -> Counts:
    """Change each part of a term's counts, given that part of all `counts`. Parts that were one object stay one."""
    changed: dict[tuple[int, ...], Counted] = {}
    results = []
    for parts in zip(*counts, strict=True):
        if (key := tuple(map(id, parts))) not in changed:
            changed[key] = change(*parts)
        results.append(changed[key])
    return tuple(results)


def _merged(first: Counts, second: Counts) -> Counts:
    return map_parts(lambda mine, theirs: mine.merged(theirs), first, second)
