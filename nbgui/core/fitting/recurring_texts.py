"""Scores a fold's whole texts by the rows that came before them."""

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.features.sparse_counts import sum_cells
from nbgui.core.features.word_features import RareWords, WholeTextOf
from nbgui.core.runtime.arrays import Floats, Ints, take_rows


def earlier_holders(feature: WholeTextOf, trained: Examples, tested: Examples) -> Floats:
    """Return (tested,) how many earlier rows have each text, or 0 where the model would not keep it.

    The rows before a tested one include the tested rows above it. Folds may keep equal texts together, and then only
    the first of them stands for a new text; the others show what it is worth to have seen one.
    """
    known, values = feature.read(trained).codes, feature.read(tested)
    in_training = np.bincount(known + 1, minlength=len(values.labels) + 1)[values.codes + 1]
    holders = in_training + _sums_above(values.codes, np.ones(len(tested)))
    fewest = 2 if feature.rare_words is RareWords.DROPPED else 1
    return np.where((holders >= fewest) & (values.codes >= 0), holders, 0.0)


def whole_text_logs(feature: WholeTextOf, trained: Examples, tested: Examples, smoothing: float) -> Floats:
    """Return the (classes, tested) log likelihoods of `WholeText` from those earlier rows, less a constant a row."""
    known, values = feature.read(trained).codes, feature.read(tested)
    classes, seen = len(trained.classes), np.flatnonzero(earlier_holders(feature, trained, tested))
    by_text = sum_cells(trained.row_weights, trained.labels, known + 1, (classes, len(values.labels) + 1))
    own = take_rows(np.eye(classes, dtype=np.float32), tested.labels) * tested.row_weights[:, None]
    counts = by_text[:, values.codes[seen] + 1].toarray() + _sums_above(values.codes, own)[seen].T
    sizes = trained.class_weights + tested.class_weights
    shares = np.where(sizes > 0, sizes / sizes.sum(), 1.0)
    logs = np.zeros((classes, len(tested)))
    logs[:, seen] = np.log1p(np.maximum(counts, 0) / (smoothing * shares[:, None]))
    return logs


def _sums_above(codes: Ints, amounts: Floats) -> Floats:
    """For each row, add up the (rows, ...) amounts of the rows above it that have its code."""
    order = np.argsort(codes, kind="stable")
    before = np.cumsum(amounts[order], 0) - amounts[order]
    sums = np.empty_like(before)
    sums[order] = before - before[np.searchsorted(codes[order], codes[order])]
    return sums
