"""Where a histogram's bars begin and end."""

import numpy as np

from nbgui.core.explore.grouping import are_whole
from nbgui.core.runtime.arrays import Floats

_FEWEST_BARS, _MOST_BARS = 6, 40
_TAIL = 0.005  # of the rows, at each end
_FARTHEST = 2  # times the width of the rest
_ROWS_FOR_SPAN = 50_000


def histogram_edges(numbers: Floats, most: int = _MOST_BARS) -> Floats:
    """Choose equal-width bins for numbers without blanks. Integers get an integer width, to avoid aliasing."""
    if not len(numbers):
        return np.zeros(0)
    low, high = float(numbers.min()), float(numbers.max())
    bars = int(np.clip(np.sqrt(len(numbers)) * 1.2, _FEWEST_BARS, most))
    if are_whole(numbers):
        width = float(np.ceil((high - low + 1) / bars))
        return np.arange(low - 0.5, high + width, width, dtype=float)
    margin = 0 if high > low else abs(low) / 10
    return np.unique(np.linspace(low - margin, high + margin, bars + 1))


def usual_span(numbers: Floats) -> tuple[float, float]:
    """Find the span outside which numbers lie so far off that the rest would all fall in one bar."""
    low, high = np.quantile(numbers[:: len(numbers) // _ROWS_FOR_SPAN + 1], [_TAIL, 1 - _TAIL], method="nearest")
    reach = _FARTHEST * (high - low) or np.inf
    return float(low - reach), float(high + reach)
