"""Chooses the rows to label next: varied ones first, then those that teach most."""

from typing import Any

import numpy as np

from nbgui.core.fitting.word_space import Dense
from nbgui.core.labelling.pool import Pool
from nbgui.core.model.decisions import Answers
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.progress import Progress

VARIED_ROWS = 60
"""Until so many rows are labelled, the model's doubts are not worth following."""
_TYPICAL_ROWS = 20  # before any strange one is asked
_MOST_COMPARED = 1500
_MOST_DOUBTFUL = 1000
_ONE_IN_DOUBT = 7
_MOST_LIKELY = 10
_KNOWN_AT_A_TIME = 64
_TURNS = 5
_RARE_TURN, _STRANGE_TURN = 2, 4
_RARE_SHARE = 0.5  # of an even share of the labels


def choose_rows(
    pool: Pool,
    is_labelled: Flags,
    is_open: Flags,
    answers: Answers | None,
    class_counts: Floats,
    count: int,
    progress: Progress,
) -> Ints:
    """Choose up to `count` of the pool's open rows, the most useful first.

    Most turns take the row that best stands for many that no labelled row is like: at first among all rows, later among
    the model's most doubtful. One turn in five takes the strangest row, which may be of a class not yet met, and
    another looks for more of a class with few labels. `class_counts` has the labels of each class of `answers`.
    """
    open_rows = np.random.default_rng(1).permutation(np.flatnonzero(is_open))
    known = np.flatnonzero(is_labelled)[-_MOST_COMPARED:]

    def coverage(rows: Ints) -> _Coverage:
        return _Coverage(pool.vectors, rows, pool.vectors[known])

    varied = coverage(open_rows[:_MOST_COMPARED])
    strange = _Strangeness(pool, open_rows, known)
    doubtful = rare = None
    if answers is not None:
        by_doubt = open_rows[np.argsort(answers.margins[open_rows], kind="stable")]
        doubtful = coverage(by_doubt[: min(count + len(by_doubt) // _ONE_IN_DOUBT, _MOST_DOUBTFUL)])
        rarest = int(class_counts.argmin())
        if class_counts[rarest] < _RARE_SHARE * class_counts.mean():
            by_likelihood = open_rows[np.argsort(-answers.probabilities[rarest, open_rows], kind="stable")]
            rare = coverage(by_likelihood[:_MOST_LIKELY])

    chosen: list[int] = []
    labelled = int(is_labelled.sum())
    for turn in progress.quiet().each(range(labelled, labelled + min(count, len(open_rows)))):
        special = {_RARE_TURN: rare, _STRANGE_TURN: strange}.get(turn % _TURNS) if turn >= _TYPICAL_ROWS else None
        usual = doubtful if turn >= VARIED_ROWS else varied
        row = next((source.best() for source in (special, usual, varied) if source and source.has_rows), None)
        if row is None:
            break
        chosen.append(row)
        for source in (varied, strange, doubtful, rare):
            if source is not None:
                source.add(row)
    rest = open_rows[~np.isin(open_rows, chosen)]
    return np.append(np.array(chosen, np.intp), rest[: count - len(chosen)])


def random_rows(is_open: Flags, count: int) -> Ints:
    """The next open rows in a random order that nothing about the rows has a part in."""
    order = np.random.default_rng(2).permutation(len(is_open))
    return order[is_open[order]][:count]


class _Coverage:
    """Greedy facility location: how well some rows are covered by the labelled rows most like them."""

    def __init__(self, vectors: Dense, rows: Ints, known: Dense) -> None:
        self._vectors, self._rows, self._own = vectors, rows, vectors[rows]
        self._likeness = _likeness(self._own, self._own)
        self._covered = _likeness(known, self._own).max(0, initial=0)
        self._is_free = np.ones(len(rows), bool)

    @property
    def has_rows(self) -> bool:
        return bool(self._is_free.any())

    def best(self) -> int:
        """The row that would add the most cover."""
        gains = np.maximum(self._likeness - self._covered, 0).sum(1)
        return int(self._rows[np.where(self._is_free, gains, -1).argmax()])

    def add(self, row: int) -> None:
        self._covered = np.maximum(self._covered, _likeness(self._vectors[[row]], self._own)[0])
        self._is_free &= self._rows != row


class _Strangeness:
    """Farthest-point sampling. Texts are compared word by word, as a rare topic has no latent dimension of its own."""

    def __init__(self, pool: Pool, rows: Ints, known: Ints) -> None:
        self._vectors: Any = pool.vectors if pool.texts is None else pool.texts
        if pool.texts is not None and len(rows):  # a text of a few odd words is strange, but tells of no class
            sizes = np.diff(pool.texts.indptr)[rows]
            rows = rows[sizes >= max(np.median(sizes) / 2, 1)]
        self._rows, self._own = rows, self._vectors[rows]
        self._nearest = np.full(len(rows), -np.inf)
        for start in range(0, len(known), _KNOWN_AT_A_TIME):
            self._approach(known[start : start + _KNOWN_AT_A_TIME])

    @property
    def has_rows(self) -> bool:
        return bool((self._nearest < np.inf).any())

    def best(self) -> int:
        """The row least like any labelled one."""
        return int(self._rows[self._nearest.argmin()])

    def add(self, row: int) -> None:
        self._approach(np.array([row]))
        self._nearest[self._rows == row] = np.inf

    def _approach(self, rows: Ints) -> None:
        vectors = self._vectors[rows]
        dense = vectors if isinstance(vectors, np.ndarray) else vectors.toarray()
        self._nearest = np.maximum(self._nearest, (self._own @ dense.T).max(1))


def _likeness(first: Dense, second: Dense) -> Dense:
    """The squared cosine, or 0 for rows that point apart. Squaring lets near rows count far more than middling ones."""
    return np.asarray(np.square(np.maximum(first @ second.T, 0)))
