"""Chooses the pairs and triples of columns that explain what the model so far gets wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from nbgui.core.fitting.additive.axes import ColumnAxis
from nbgui.core.fitting.additive.regression import CellTable, Fit
from nbgui.core.runtime.progress import Progress

MOST_FOR_TWO_CLASSES = 10

_MOST_PAIRS_FOR_TWO_CLASSES = 7
_MOST_TABLES = {2: 70, 3: 50}
_ROWS_PER_TABLE = {2: 10, 3: 50}
_MOST_WORK = 60_000_000  # rows × classes × tables
_MOST_POINTS = 30_000  # cells × classes
_PAIRED_COLUMNS, _TRIPLED_COLUMNS, _EXTENDED_PAIRS = 20, 8, 14
_LEAST_EVIDENCE = 4.0  # a log Bayes factor
_VARIANCE_SHARE = 0.5  # the best of many candidates flatters its own variance


def choose_interactions(
    fit: Fit, axes: dict[int, dict[int, ColumnAxis]], size: int, variance: float, progress: Progress
) -> list[CellTable]:
    """Return new tables of up to `size` columns. `axes` has, by that size, the columns' axes, the strongest first.

    With two classes only a few are taken, each on its own evidence. With more classes, different pairs tell
    different classes apart, so many are taken, all with the same `variance`.
    """
    rows, classes = fit.residuals.shape
    tables = (
        CellTable(columns, tuple(axes[len(columns)][column] for column in columns), variance)
        for columns in _candidates(fit, list(axes[size]), size, reconsider_pairs=classes == 2)
    )
    small_enough = [table for table in tables if table.size * classes <= _MOST_POINTS and min(table.shape) > 1]
    scored = [(*fit.evidence_for(table), replace(table)) for table in progress.each(small_enough)]
    scored.sort(key=lambda entry: -entry[0])
    if classes > 2:
        room = min(
            _MOST_TABLES[size],
            max(rows // _ROWS_PER_TABLE[size], MOST_FOR_TWO_CLASSES),
            max(_MOST_WORK // (rows * classes) - len(fit.tables), 0),
        )
        return [table for _, _, table in scored[:room]]
    taken = sum(len(table.columns) > 1 for table in fit.tables)
    room = (_MOST_PAIRS_FOR_TWO_CLASSES if size == 2 else MOST_FOR_TWO_CLASSES) - taken
    best = (entry for entry in scored[:room] if entry[0] > _LEAST_EVIDENCE)
    return [replace(table, variance=own * _VARIANCE_SHARE) for _, own, table in best]


def _candidates(fit: Fit, columns: Sequence[int], size: int, *, reconsider_pairs: bool) -> list[tuple[int, ...]]:
    found: list[tuple[int, ...]] = []
    if size == 2 or reconsider_pairs:
        found += combinations(sorted(columns[:_PAIRED_COLUMNS]), 2)
    if size == 3:
        found += combinations(sorted(columns[:_TRIPLED_COLUMNS]), 3)
        found += _extended_pairs(fit, columns[:_TRIPLED_COLUMNS])
    taken = {table.columns for table in fit.tables}
    return [candidate for candidate in dict.fromkeys(found) if candidate not in taken]


def _extended_pairs(fit: Fit, partners: Sequence[int]) -> Iterator[tuple[int, ...]]:
    pairs = [table for table in fit.tables if len(table.columns) == 2 and table.coefficients is not None]
    pairs.sort(key=lambda table: -float(np.square(table.coefficients).sum()))  # type: ignore[arg-type]
    for table in pairs[:_EXTENDED_PAIRS]:
        yield from (tuple(sorted((*table.columns, partner))) for partner in partners if partner not in table.columns)
