"""The one rule for what may be called a finding: a value must foretell a class in rows that it has not yet counted.

The rows with a value are taken one by one, and each is foretold from those before it. The evidence is how much likelier
that makes their classes than the overall shares do. It follows from the counts alone, in any order of the rows, and is
1 for a value that one row has. Chance seldom makes it large, and the more values are tried, the larger it must be.
"""

from typing import TYPE_CHECKING

import numpy as np

from nbgui.core.features.sparse_counts import sum_cells
from nbgui.core.runtime.arrays import Flags, Floats, Ints

if TYPE_CHECKING:
    from nbgui.core.features.sparse_counts import SparseCells

MOST_TABLES_JUDGED = 300
"""Of a wide table's columns or a wide model's tables, only so many of the strongest are judged."""

_LEAST_EVIDENCE = 10
_HEAD_STARTS = np.array([[1.0], [10.0], [100.0]])  # rows at the overall share, to suit large and small differences
_RUNS = (2, 4, 8)
_FEWEST_ROWS = 2


def confirmed_cells(counts: Floats, sizes: Floats | None = None, *, is_ordered: bool = False, tables: int = 1) -> Flags:
    """Mark the (classes, values) cells whose value makes the class likelier, beyond chance.

    `counts` are of independent rows. `sizes` are the classes' rows, if a row can have several values. Ranges that
    are in order also count together with their neighbours. `tables` is how many such tables were looked through.
    """
    sizes = counts.sum(1) if sizes is None else sizes
    level = max(_LEAST_EVIDENCE, tables)
    confirmed = _confirmed(counts, sizes, level)
    if is_ordered and (rows := counts.sum(0)).any():
        ranks = (np.cumsum(rows) - rows / 2) / rows.sum()
        for count in (count for count in _RUNS if count < len(rows)):
            runs = np.minimum(ranks * count, count - 1).astype(np.intp)
            confirmed |= _confirmed(counts @ np.eye(count)[runs], sizes, level * len(_RUNS))[:, runs]
    return confirmed


def confirmed_sparse_cells(counts: "SparseCells", sizes: Floats | None, *, tables: int) -> "SparseCells":
    """As `confirmed_cells`, for a table too large to hold whole. A confirmed cell is 1."""
    cells, sizes = counts.tocoo(), counts.sum(1) if sizes is None else sizes
    kept = _kept(cells.row, cells.col, cells.data, counts.sum(0), sizes, max(_LEAST_EVIDENCE, tables))
    return sum_cells(np.ones(len(kept)), cells.row[kept], cells.col[kept], counts.shape)


def _confirmed(counts: Floats, sizes: Floats, level: float) -> Flags:
    confirmed = np.zeros(counts.shape, np.bool_)
    classes, values = np.nonzero(counts >= _FEWEST_ROWS)
    kept = _kept(classes, values, counts[classes, values], counts.sum(0), sizes, level)
    confirmed[classes[kept], values[kept]] = True
    return confirmed


def _kept(classes: Ints, values: Ints, hits: Floats, rows: Floats, sizes: Floats, level: float) -> Ints:
    """Choose the most cells whose evidence is at least `level` times the cells tried for each one that is chosen.

    Each cell has a class, a value and its `hits`. `rows` are those of each value.
    """
    total = float(sizes.sum())
    if not total:
        return np.zeros(0, np.intp)
    expected = sizes[classes] / total * rows[values]
    cells = np.flatnonzero((hits >= _FEWEST_ROWS) & (hits > expected * (1 + 1e-9)))
    logs = _log_evidence(hits[cells], rows[values[cells]], sizes[classes[cells]], total)
    order = np.argsort(-logs)
    # With two classes, a value can only speak for one of them.
    tried = np.count_nonzero(rows >= _FEWEST_ROWS) * max(int(np.count_nonzero(sizes)) - 1, 1)
    passing = np.flatnonzero(logs[order] >= np.log(level * tried / np.arange(1, len(order) + 1)))
    return cells[order[: passing.max(initial=-1) + 1]]


def _log_evidence(hits: Floats, rows: Floats, size: Floats, total: float) -> Floats:
    """Compare `hits` of a class among `rows` with its `size` among all. The smaller side is foretold."""
    from scipy.special import betaln

    is_larger = 2 * rows > total
    hits, rows = np.where(is_larger, size - hits, hits).clip(0), np.where(is_larger, total - rows, rows).clip(0)
    misses, share = (rows - hits).clip(0), size / total
    for_class, against = _HEAD_STARTS * share, _HEAD_STARTS * (1 - share)
    foretold = betaln(hits + for_class, misses + against) - betaln(for_class, against)
    rest = _log_likelihood((size - hits).clip(0), (total - size - misses).clip(0))
    mixed = np.logaddexp.reduce(foretold, axis=0) - np.log(len(_HEAD_STARTS))
    return np.asarray(mixed + rest - _log_likelihood(size, total - size))


def _log_likelihood(hits: Floats, misses: Floats) -> Floats:
    """Return that of some rows' classes under their own shares."""
    from scipy.special import xlogy

    return np.asarray(xlogy(hits, hits) + xlogy(misses, misses) - xlogy(hits + misses, hits + misses))
