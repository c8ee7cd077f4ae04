"""Rows as unit vectors, so that the dot product of two says how alike they are."""

from collections.abc import Sequence

import numpy as np

from nbgui.core.data.table import Column
from nbgui.core.explore.grouping import commonest
from nbgui.core.fitting.word_space import Dense, unit_rows
from nbgui.core.runtime.arrays import Floats

_MOST_VALUES = 20
_MOST_DIMENSIONS = 200
_SHARE_BESIDE_TEXT = 0.2


def row_vectors(texts: Dense | None, columns: Sequence[Column], row_count: int) -> Dense:
    """(rows, dimensions) from the texts' latent vectors and the other columns. An empty row is all zeros."""
    cells = unit_rows(_cell_vectors(columns, row_count))
    if texts is None:
        return cells
    return unit_rows(np.hstack([unit_rows(texts), cells * np.float32(np.sqrt(_SHARE_BESIDE_TEXT))]))


def _cell_vectors(columns: Sequence[Column], row_count: int) -> Dense:
    """Wide tables are projected at random, which keeps angles nearly as they were."""
    random = np.random.default_rng(0)
    vectors = np.zeros((row_count, 0), np.float32)
    for column in columns:
        block = _column_vectors(column)
        if not column.blank.all():
            block -= block[~column.blank].mean(0)
        block[column.blank] = 0
        if vectors.shape[1] + block.shape[1] <= _MOST_DIMENSIONS:
            vectors = np.hstack([vectors, block])
        else:
            projection = random.standard_normal((block.shape[1], vectors.shape[1]), np.float32)
            vectors += block @ projection / np.float32(np.sqrt(vectors.shape[1]))
    return vectors


def _column_vectors(column: Column) -> Dense:
    if column.type.has_scale:
        return _on_half_circle(column.magnitudes)
    values = commonest(column.categories, _MOST_VALUES)
    return np.asarray(values.codes[:, None] == np.arange(len(values.labels)), np.float32)


def _on_half_circle(numbers: Floats) -> Dense:
    """Place numbers by rank, so that neither their unit nor a wild value matters."""
    ordered = np.sort(numbers[~np.isnan(numbers)])
    ranks = (np.searchsorted(ordered, numbers, "left") + np.searchsorted(ordered, numbers, "right")) / 2
    angles = np.pi * ranks / max(len(ordered), 1)
    return np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)
