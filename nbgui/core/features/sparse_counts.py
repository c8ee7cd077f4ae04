"""Holds a (classes, labels) table by its cells that are not zero, where many classes meet many labels."""

from typing import TYPE_CHECKING, Protocol, TypeAlias, runtime_checkable

import numpy as np

from nbgui.core.runtime.arrays import Flags, Floats, Ints

if TYPE_CHECKING:
    from scipy.sparse import csc_array

    SparseCells: TypeAlias = csc_array[np.float64]
    Cells: TypeAlias = Floats | SparseCells
else:

    @runtime_checkable
    class Cells(Protocol):
        """A dense or a sparse array. It is one type at run time, so that reading a model need not import SciPy."""

        shape: tuple[int, ...]


MOST_DENSE_CELLS = 2_000_000
_FEWEST_SPARSE_CLASSES = 8  # with fewer, a label's zeros take no more room than the places of its counts


def suits_sparse(shape: tuple[int, ...], *, early: bool = False) -> bool:
    """With `early`, as soon as sparse counts are quicker: for work that has to import SciPy in any case."""
    most = MOST_DENSE_CELLS // 20 if early else MOST_DENSE_CELLS
    return len(shape) == 2 and shape[0] >= _FEWEST_SPARSE_CLASSES and shape[0] * shape[1] > most


def to_dense(cells: Cells) -> Floats:
    return cells if isinstance(cells, np.ndarray) else cells.toarray(order="C")


def keep_labels(cells: Cells, kept: Flags, axis: int = 1) -> Cells:
    """Keep the marked labels. A dense result stays class by class in memory, which indexing would not leave it."""
    return cells.compress(kept, axis) if isinstance(cells, np.ndarray) else cells[:, kept]


def sum_cells(amounts: Floats, classes: Ints, labels: Ints, shape: tuple[int, ...]) -> "SparseCells":
    """Add up amounts by their class and label."""
    from scipy.sparse import csc_array

    return csc_array((amounts, (classes.astype(np.int32), labels.astype(np.int32))), shape=(shape[0], shape[1]))


def move_labels(cells: Cells, places: Ints, size: int) -> "SparseCells":
    """Put each label's counts at its place in a table of `size` labels."""
    from scipy.sparse import coo_array

    listed = coo_array(cells)
    return sum_cells(listed.data, listed.row, places[listed.col], (cells.shape[0], size))


def take_classes(cells: "SparseCells", sources: Ints, scale: float) -> Cells:
    """Return `scale` times the rows at `sources`, and zeros where that is -1. A small result is dense."""
    targets = np.flatnonzero(sources >= 0)
    selector = sum_cells(np.full(len(targets), scale), targets, sources[targets], (len(sources), cells.shape[0]))
    taken = selector @ cells
    return taken if suits_sparse(taken.shape, early=True) else to_dense(taken)
