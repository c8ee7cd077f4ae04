"""Finds numbers that are probably no measurements: codes for "no answer" such as 99 or −999, and wild values."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.runtime.arrays import Flags, Floats, Ints

_NINES = [10**digits - 1 for digits in range(1, 11)]
_POSITIVE_CODES = [
    *_NINES,
    *(nines - less for nines in _NINES[1:6] for less in (1, 2)),
    *(nines // 9 * digit for nines in _NINES[1:6] for digit in (7, 8)),
    *(99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99, 999.25),
]
USUAL_CODES = frozenset(map(float, (*_POSITIVE_CODES, *(-code for code in _POSITIVE_CODES), -1, -2, -7, -8)))

_FEWEST_ROWS = 8
_SAMPLE_ROWS = 2000
_WILD_SHARE = 0.02
_WILD_GAP = 2
"""In ranges of the other values."""
_TAIL_GAP = 9
"""In the gaps that the tail's own spacing predicts."""
_TAIL_VALUES = 20


@dataclass(frozen=True)
class Suspects:
    """Distinct values, ascending."""

    codes: tuple[float, ...] = ()
    wild: tuple[float, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.codes or self.wild)

    def mask(self, numbers: Floats) -> Flags:
        """Mark the numbers that are suspect."""
        return np.isin(numbers, (*self.codes, *self.wild))


def find_suspects(numbers: Floats) -> Suspects:
    """Find the codes and wild values among `numbers`, in which NaN is a blank.

    Both lie beyond all other values, across a gap. The long tail of a skewed column is not suspect.
    """
    if (is_blank := np.isnan(numbers)).any():
        numbers = numbers[~is_blank]
    if len(numbers) < _FEWEST_ROWS or not _may_have_suspects(numbers):
        return Suspects()
    values, counts = np.unique(numbers, return_counts=True)
    is_code, is_wild = np.zeros((2, len(values)), np.bool_)
    # A wild value can hide a code, and a code a wild value.
    for marked, count_at_top in ((is_wild, _wild_at_top), (is_code, _codes_at_top)) * 2:
        for sign in (1, -1):
            rest = np.flatnonzero(~(is_code | is_wild))[::sign]
            found = count_at_top(values[rest] * sign, counts[rest], sign)
            marked[rest[len(rest) - found :]] = True
    is_code |= is_wild & np.isin(values, list(USUAL_CODES))
    return Suspects(tuple(values[is_code].tolist()), tuple(values[is_wild & ~is_code].tolist()))


def codes_off_the_scale(values: tuple[float, ...]) -> list[float]:
    """Find the likely codes among a question's ascending answers: -1 below 0 to 4, or 8 and 9 above 1 to 5."""
    answers = [value for value in values if value >= 0]
    below = [value for value in values if value < 0]
    steps = next((at for at in range(1, len(answers)) if answers[at] != answers[0] + at), len(answers))
    # From -2 to 2 is a scale of its own.
    if steps < 2 or answers[0] > 1 or below == [-value for value in reversed(answers[:steps]) if value]:
        return []
    above = answers[steps:]
    # A count has gaps too, but goes on after them with ordinary numbers.
    if not USUAL_CODES.intersection(above) or set(above) - USUAL_CODES - {7, 8}:
        above = []
    if any(value < -9 and value not in USUAL_CODES for value in below):
        below = []
    return below + above


def may_be_suspect(lowest: Floats, highest: Floats, core_low: Floats, core_high: Floats) -> Flags:
    """Screen columns by their extremes and by the ends of their middle four fifths."""
    reach = _WILD_GAP * (core_high - core_low)
    is_far = (highest - core_high > reach) | (core_low - lowest > reach)
    return np.asarray(is_far | np.isin([lowest, highest], list(USUAL_CODES)).any(0))


def _may_have_suspects(numbers: Floats) -> bool:
    sample = np.sort(numbers[:: max(len(numbers) // _SAMPLE_ROWS, 1)])
    tail = len(sample) // 10 + 1
    return bool(may_be_suspect(numbers.min(), numbers.max(), sample[tail], sample[-1 - tail]))


def _codes_at_top(values: Floats, counts: Ints, sign: int) -> int:
    """Count the highest of the ascending `values` that are codes. `sign` is −1 if they were negated."""
    run = 0
    while run < len(values) - 2 and sign * values[-1 - run] in USUAL_CODES:
        run += 1
    return next((size for size in range(run, 0, -1) if _are_codes(values, counts, size, sign)), 0)


def _are_codes(values: Floats, counts: Ints, size: int, sign: int) -> bool:
    rest, first, rows = values[:-size], values[-size], counts[-size:].sum()
    if first <= 0 or rows > 4 * counts[:-size].sum():
        return False
    tail = slice(-min(len(rest), 6), None)
    gap, steps = first - rest[-1], np.diff(rest[tail])
    is_frequent = rows >= 3
    is_far = gap >= rest[-1] - _core_bottom(rest, counts[:-size]) and gap > 2 * steps.max()
    is_spike = is_frequent and len(rest) >= 6 and rows > 3 * counts[:-size][tail].mean()
    is_only_negative = sign < 0 and rest[-1] <= 0 and len(rest) >= 10
    if is_spike and (gap > 3 * np.median(steps) or is_only_negative):
        return True
    # A lone 9 above small counts is a count.
    return bool(is_far and (is_frequent or first > 9 or sign < 0))


def _wild_at_top(values: Floats, counts: Ints, sign: int) -> int:
    """Count the highest of the ascending `values` that are wild."""
    if len(values) < 3:
        return 0
    rows_from = np.cumsum(counts[::-1])[::-1]
    bottom = _core_bottom(values, counts)
    is_gap = (np.diff(values) > _WILD_GAP * (values[:-1] - bottom)) & (values[:-1] > bottom)
    # One value that recurs far from the others is a code of the file's own.
    is_few = rows_from[1:] <= _most_wild_rows(counts)
    is_few[-1] |= len(values) > _TAIL_VALUES and counts[-1] <= counts.sum() / 10 and values[-1] != 0
    for last in np.flatnonzero(is_gap & is_few):
        if _breaks_the_tail(values[: last + 2], counts[: last + 1], bottom):
            return int(len(values) - 1 - last)
    return 0


def _most_wild_rows(counts: Ints) -> float:
    return max(_WILD_SHARE * int(counts.sum()), 2 if counts.sum() >= 20 else 1)


def _core_bottom(values: Floats, counts: Ints) -> float:
    """Return the lowest value that cannot itself be wild."""
    index = int(np.searchsorted(np.cumsum(counts), _most_wild_rows(counts), "right"))
    return float(values[min(index, len(values) - 1)])


def _breaks_the_tail(values: Floats, counts: Ints, bottom: float) -> bool:
    """Whether the gap below the last value is far wider than the spacing of the others predicts.

    On a logarithmic scale even a heavy tail is about exponential: its k-th gap from the top is 1/k of the first.
    """
    rest = values[:-1]
    if len(rest) < 7:
        return bool(
            np.median(counts) > 1
            and np.sort(counts)[-2] > 2
            and values[-1] - rest[-1] > 3 * _WILD_GAP * (rest[-1] - bottom)
        )
    low, middle, high = np.quantile(rest, [0.25, 0.5, 0.75])
    tail = values[-min(len(rest) // 2, _TAIL_VALUES) - 2 :]
    gaps = np.diff(np.arcsinh((tail - middle) / (2 * (high - low))))[::-1]
    usual = np.mean(gaps[1:] * np.arange(1, len(gaps)))
    return bool(gaps[0] > _TAIL_GAP * usual)
