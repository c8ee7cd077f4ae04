"""Picks the few columns of a wide table that the health checks need to look at, from all of them at once."""

from collections.abc import Sequence

import numpy as np

from nbgui.core.data.cells.number_block import WIDE_COLUMNS
from nbgui.core.data.suspects import USUAL_CODES, may_be_suspect
from nbgui.core.data.table import Column
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress

_CELLS_AT_A_TIME = 200_000
_PLACE_BITS, _BLANK = 0xFF, np.finfo(float).max
_MOST_FOR_A_REASON = 500
"""A notice that named more columns would say nothing more."""


def columns_to_check(columns: Sequence[Column], rows: Ints, classes: Ints | None, progress: Progress) -> list[Column]:
    """Drop the numeric columns that cannot be empty, constant, twins, leaks or suspect."""
    numeric = [column for column in columns if column.reading.is_numeric]
    if len(numeric) < WIDE_COLUMNS:
        return list(columns)
    step = max(_CELLS_AT_A_TIME // len(numeric[0].numbers), 1)

    def screen(start: int) -> tuple[Flags, Floats]:
        some = [column.numbers for column in numeric[start : start + step]]
        numbers = np.concatenate(some).reshape(len(some), -1)
        sample = numbers[:, rows] if len(rows) < numbers.shape[1] else numbers
        ordered = np.sort(sample)
        filled = np.count_nonzero(~np.isnan(sample), axis=1)
        is_flat = ~(np.fmax.reduce(sample, 1) > ordered[:, 0])
        is_sparse = filled <= 0.2 * len(rows)
        leaks = np.zeros(len(sample), np.bool_) if classes is None else _may_leak(sample, classes)
        flags = np.stack([is_flat | is_sparse, leaks, *_may_hold_suspects(numbers, ordered, filled)])
        return flags, _fingerprints(sample, ordered, is_flat)

    reasons, fingerprints = zip(*in_parallel(screen, progress.each(range(0, len(numeric), step))), strict=True)
    chosen = {int(index) for flags in np.hstack(reasons) for index in np.flatnonzero(flags)[:_MOST_FOR_A_REASON]}
    _, groups, sizes = np.unique(np.concatenate(fingerprints), return_inverse=True, return_counts=True, equal_nan=False)
    twins = np.flatnonzero(sizes[groups] > 1)
    chosen.update(twins[np.argsort(groups[twins], kind="stable")][:_MOST_FOR_A_REASON].tolist())
    kept = {numeric[index] for index in chosen}
    return [column for column in columns if column in kept or not column.reading.is_numeric]


def _may_hold_suspects(numbers: Floats, ordered: Floats, filled: Ints) -> tuple[Flags, Flags]:
    """Mark the columns that end in a usual code, and those with a far value."""
    each, tail = np.arange(len(ordered)), filled // 10 + 1
    low, high = np.fmin.reduce(numbers, 1), np.fmax.reduce(numbers, 1)
    core_low, core_high = ordered[each, np.minimum(tail, filled - 1)], ordered[each, np.maximum(filled - 1 - tail, 0)]
    ends_in_code = np.asarray(np.isin([low, high], list(USUAL_CODES)).any(0))
    return ends_in_code, may_be_suspect(low, high, core_low, core_high)


def _may_leak(sample: Floats, classes: Ints) -> Flags:
    """Mark the columns along which some class hardly mixes with the others."""
    labelled = np.random.default_rng(0).permutation(np.flatnonzero(classes >= 0))[:200]
    if len(labelled) < 2:
        return np.zeros(len(sample), np.bool_)
    sizes = np.bincount(classes[labelled])
    # With its place in the lowest bits of each number, a plain sort does the work of a far slower argsort.
    keys = (np.fmin(sample.take(labelled, 1), _BLANK).view(np.int64) & ~_PLACE_BITS) | np.arange(len(labelled))
    ordered = classes[labelled].astype(np.int16).take(np.sort(keys.view(np.float64)).view(np.int64) & _PLACE_BITS)
    changes = (ordered[:, 1:] != ordered[:, :-1]).sum(1)
    by_chance = len(labelled) - (sizes**2).sum() / len(labelled)
    return np.asarray(changes <= max(0.6 * by_chance, np.count_nonzero(sizes)))


def _fingerprints(sample: Floats, ordered: Floats, is_flat: Flags) -> Floats:
    """Give columns that differ only in scale, or only in the names of a few values, the same number."""
    span = np.where(is_flat, np.nan, np.fmax.reduce(sample, 1) - ordered[:, 0])
    has_many = 4 * ((ordered[:, 1:] > ordered[:, :-1]).sum(1) + 1) > sample.shape[1]
    weights = np.random.default_rng(0).integers(1, 2**20, sample.shape[1])
    scaled = np.fmax(np.rint((sample - ordered[:, :1]) * (1e4 / span)[:, None]), -1)
    pattern = np.where(has_many[:, None], scaled, sample == np.roll(sample, 1, axis=1))
    return np.where(is_flat, np.nan, np.einsum("ij,j->i", pattern, weights))
