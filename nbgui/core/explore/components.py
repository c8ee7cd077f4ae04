"""The first two principal components of mixed columns. Centring is implicit, so sparse blocks stay sparse."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.data.values import Bag, Categories
from nbgui.core.explore.grouping import commonest
from nbgui.core.explore.scope import Scope
from nbgui.core.features.features import CategoryOf, DatePartOf
from nbgui.core.features.text.tf_idf import inverse_frequency, weighted_amounts
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress

Block: TypeAlias = Any
"""Some columns of the design matrix, as a dense or sparse array with one row an example."""

_MOST_VALUES = 100
_WIDEST_SOLVED_WHOLE = 64
_TOLERANCE, _NOTHING = 1e-6, 1e-9


@dataclass(frozen=True)
class Components:
    scores: Floats
    """(2, rows)"""
    explained: Floats
    """(2,) shares of the whole variance."""


def principal_components(
    scope: Scope, examples: Examples, names: Sequence[str], progress: Progress
) -> Components | None:
    """Project the rows on their first two principal components; None if the rows do not differ.

    Numbers are standardised, categories are one-hot encoded, and a text is its unit-length TF-IDF vector.
    """
    if len(examples) < 2:
        return None
    numbers, categories, blocks = list[Floats](), list[Categories](), list[Block]()
    for name, subprogress in progress.part(0, 0.8).shared(names):
        column_type = scope.type(name)
        if column_type.cycles:
            categories += [DatePartOf(name, cycle).read(examples) for cycle in column_type.cycles]
        elif column_type.has_scale:
            numbers.append(_standardised(scope.numbers(examples, name)))
        elif column_type.has_labels:
            categories.append(commonest(CategoryOf(name).read(examples), _MOST_VALUES))
        elif column_type.has_words:
            blocks.append(_tf_idf(scope.words(examples, name, subprogress)))
    blocks += [np.stack(numbers).T] if numbers else []
    blocks += [_indicators(categories)] if categories else []
    return _first_two(blocks, progress) if blocks else None


def _first_two(blocks: list[Block], progress: Progress) -> Components | None:
    from scipy.sparse.linalg import LinearOperator, eigsh

    means = np.concatenate([block.mean(0) for block in blocks])
    rows, width = blocks[0].shape[0], len(means)
    cuts = np.cumsum([block.shape[1] for block in blocks])[:-1]
    variance = sum(float((block * block).sum()) for block in blocks) / rows - means @ means
    if variance < _NOTHING:
        return None

    def projected(axes: Floats) -> Floats:
        parts = zip(blocks, np.split(axes, cuts), strict=True)
        return np.asarray(sum(block @ part for block, part in parts) - means @ axes)

    def times_covariance(axes: Floats) -> Floats:
        progress.check()
        scores = projected(axes)
        return np.asarray(np.concatenate([block.T @ scores for block in blocks]) / rows)

    if width <= _WIDEST_SOLVED_WHOLE:
        variances, axes = np.linalg.eigh(times_covariance(np.eye(width)))
    else:
        covariance: Any = LinearOperator((width, width), times_covariance, dtype=float)
        variances, axes = eigsh(covariance, 2, v0=np.random.default_rng(0).normal(size=width), tol=_TOLERANCE)
    first = np.argsort(-variances)[:2]
    first = first[variances[first] > _NOTHING * variance]
    axes = axes[:, first]
    axes *= np.sign(axes[np.abs(axes).argmax(0), np.arange(len(first))])  # the same way up every time
    scores, explained = np.zeros((2, rows)), np.zeros(2)
    scores[: len(first)] = projected(axes).T
    explained[: len(first)] = np.minimum(variances[first] / variance, 1)
    return Components(scores, explained)


def _standardised(numbers: Floats) -> Floats:
    """Return z-scores, with blanks imputed by the mean."""
    filled = numbers[~np.isnan(numbers)]
    if not len(filled) or filled.min() == filled.max():
        return np.zeros(len(numbers))
    scale = np.abs(filled).max()  # squares of very large numbers would overflow
    return np.asarray(np.nan_to_num((numbers / scale - (filled / scale).mean()) / (filled / scale).std()))


def _indicators(columns: list[Categories]) -> Block:
    from scipy.sparse import csr_array

    firsts = np.cumsum([0, *(len(column.labels) for column in columns)])
    codes = np.stack([column.codes for column in columns], axis=1)
    filled = codes >= 0
    cells = (np.ones(filled.sum()), (codes + firsts[:-1])[filled], np.append(0, np.cumsum(filled.sum(1))))
    return csr_array(cells, shape=(len(codes), firsts[-1]))


def _tf_idf(bag: Bag) -> Block:
    words, indices, document_counts = np.unique(bag.matrix.indices, return_inverse=True, return_counts=True)
    rows, ends = len(bag.filled), bag.matrix.indptr
    amounts = weighted_amounts(bag, inverse_frequency(rows, document_counts)[indices])
    return type(bag.matrix)((amounts, indices, ends), shape=(rows, len(words)))
