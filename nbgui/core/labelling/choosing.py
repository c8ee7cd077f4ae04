"""Chooses the rows to label next: varied ones first, then those that teach most."""

import numpy as np

from nbgui.core.fitting.word_space import Dense
from nbgui.core.model.guesses import Guesses
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.progress import Progress

VARIED_ROWS = 60
"""Until so many rows are labelled, the model's doubts are not worth following."""
_MOST_COMPARED = 1500
_MOST_DOUBTFUL = 1000
_MOST_LIKELY = 30
_TURNS = 10
_EXPLORING_TURN, _RARE_TURNS = 4, (2, 7)
_RARE_SHARE = 0.5  # of an even share of the labels


def choose_rows(
    vectors: Dense,
    is_labelled: Flags,
    is_open: Flags,
    guesses: Guesses | None,
    class_counts: Floats,
    count: int,
    progress: Progress,
) -> Ints:
    """Choose up to `count` of the open rows, the most useful first.

    Each is the row that best stands for many that no labelled row is like. At first those are all the rows; later, the
    model's most doubtful ones. Some turns still look everywhere for a class that has not been met, and some look for
    more of a class with few labels. `class_counts` has the labels of each of the classes of `guesses`.
    """
    open_rows = np.random.default_rng(1).permutation(np.flatnonzero(is_open))
    known = vectors[np.flatnonzero(is_labelled)[-_MOST_COMPARED:]]
    everywhere = _Coverage(vectors, open_rows[:_MOST_COMPARED], known)
    doubtful = rare = everywhere
    if guesses is not None:
        by_doubt = open_rows[np.argsort(guesses.margins[open_rows], kind="stable")]
        doubtful = rare = _Coverage(vectors, by_doubt[:_MOST_DOUBTFUL], known)
        rarest = int(class_counts.argmin())
        if class_counts[rarest] < _RARE_SHARE * class_counts.mean():
            by_likelihood = open_rows[np.argsort(-guesses.probabilities[rarest, open_rows], kind="stable")]
            rare = _Coverage(vectors, by_likelihood[:_MOST_LIKELY], known)

    chosen: list[int] = []
    labelled = int(is_labelled.sum())
    for turn in progress.quiet().each(range(labelled, labelled + min(count, len(open_rows)))):
        is_exploring = turn < VARIED_ROWS or turn % _TURNS == _EXPLORING_TURN
        source = (
            rare if turn % _TURNS in _RARE_TURNS and rare is not doubtful else everywhere if is_exploring else doubtful
        )
        row = source.best() if source.has_rows else everywhere.best() if everywhere.has_rows else None
        if row is None:
            break
        chosen.append(row)
        for coverage in {everywhere, doubtful, rare}:
            coverage.add(row)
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


def _likeness(first: Dense, second: Dense) -> Dense:
    """The squared cosine, or 0 for rows that point apart. Squaring lets near rows count far more than middling ones."""
    return np.asarray(np.square(np.maximum(first @ second.T, 0)))
