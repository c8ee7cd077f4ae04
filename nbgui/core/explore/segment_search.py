"""Beam search for the conjunction of conditions under which a class is most unusually common."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nbgui.core.explore.conditions import Condition, HasWord
from nbgui.core.runtime.arrays import Flags, Floats

Bits: TypeAlias = NDArray[np.uint64]
"""A set of rows, one bit for each."""

MOST_CONDITIONS = 3
SHARP, BROAD = 0.6, 1.0
"""Powers of a group's size in its quality. The second makes that a log-likelihood ratio."""
_BEAM_WIDTH, _MOST_TRIED = 6, 50
_PRIOR_ROWS = 15
_LEAST_FACTOR = 1.03  # by which one more condition must raise the quality
_MOST_OVERLAP = 0.4


def bits_of(flags: Flags) -> Bits:
    return np.packbits(np.append(flags, np.zeros(-len(flags) % 64, bool))).view(np.uint64)


def quality(hits: Floats, rows: Floats, overall: float, size_power: float) -> Floats:
    """Score groups by the divergence of their rate from the `overall` one, times a power of their size.

    A power under 1 prefers a sharp group to a large mild one. The rate is first shrunk towards the overall one, so
    that a lucky handful does not win. A group with a lower rate scores 0.
    """
    rate = (hits + _PRIOR_ROWS * overall) / (rows + _PRIOR_ROWS)
    divergence = rate * np.log(rate / overall) + (1 - rate) * np.log((1 - rate) / (1 - overall))
    return np.where(rate > overall, rows**size_power * divergence, 0.0)


def repeats(rows: Bits, earlier: Sequence[Bits]) -> bool:
    """Tell whether much of a group lies in earlier segments, or much of one of those lies in it."""
    if not earlier:
        return False
    others = np.array(earlier)
    is_covered = _count(rows & np.bitwise_or.reduce(others)) > _MOST_OVERLAP * _count(rows)
    return bool(is_covered or (_count(others & rows) > _MOST_OVERLAP * _count(others)).any())


class _Path(NamedTuple):
    score: float
    chosen: tuple[int, ...]
    """Indices of conditions."""
    is_new: bool
    """It does not repeat an earlier segment."""


class SegmentSearch:
    def __init__(self, candidates: Iterable[tuple[Condition, Flags]], fewest_rows: int) -> None:
        self._fewest_rows = fewest_rows
        self._conditions, sets = list[Condition](), list[Bits]()
        for condition, flags in candidates:
            if fewest_rows <= np.count_nonzero(flags) < len(flags):
                self._conditions.append(condition)
                sets.append(bits_of(flags))
        self._sets = np.array(sets)

    def best(self, in_class: Flags, earlier: Sequence[Bits], size_power: float) -> tuple[Condition, ...]:
        """Find the best conjunction that repeats no `earlier` segment, scored on its other rows; () if none."""
        members, overall = bits_of(in_class), float(in_class.mean())
        if not self._conditions or not 0 < overall < 1:
            return ()
        score = partial(quality, overall=overall, size_power=size_power)
        best = _Path(0.0, (), True)
        beam = [best]
        for _depth in range(MOST_CONDITIONS):
            longer = {
                frozenset(one.chosen): one for path in beam for one in self._extend(path, members, score, earlier)
            }
            ranked = sorted(longer.values(), key=lambda path: -path.score)
            best = next((path for path in ranked if path.is_new and path.score > best.score), best)
            beam = ranked[:_BEAM_WIDTH]
        return tuple(self._conditions[index] for index in best.chosen)

    def _extend(
        self, path: _Path, members: Bits, score: Callable[[Floats, Floats], Floats], earlier: Sequence[Bits]
    ) -> Iterator[_Path]:
        """Yield a path with each of the best further conditions.

        Each column or word gives one, or neighbouring cuts of one number would fill the beam. If that one repeats an
        earlier segment, the column gives its best that does not as well.
        """
        within = np.bitwise_and.reduce(self._sets[list(path.chosen)])
        met = self._sets & (within & ~np.bitwise_or.reduce(np.array(earlier, np.uint64)))
        rows = _count(met)
        met &= members
        scores = score(_count(met), rows) * (rows >= self._fewest_rows)
        scores[list(path.chosen)] = 0
        least = path.score * _LEAST_FACTOR if path.is_new else 0
        used: set[tuple[object, bool]] = set()
        for index in np.argsort(-scores, kind="stable")[: min(np.count_nonzero(scores > least), _MOST_TRIED)].tolist():
            condition = self._conditions[index]
            source = condition if isinstance(condition, HasWord) else condition.column
            if (source, True) in used:
                continue
            is_new = not repeats(self._sets[index] & within, earlier)
            if (source, is_new) not in used:
                used.add((source, is_new))
                yield _Path(float(scores[index]), (*path.chosen, index), is_new)
            if sum(was_new for _source, was_new in used) == _BEAM_WIDTH:
                return


def _count(sets: Bits) -> Floats:
    return np.asarray(np.bitwise_count(sets).sum(-1, np.uint32), float)
