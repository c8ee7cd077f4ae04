"""Where a histogram's bars begin and end."""

import numpy as np

from nbgui.core.explore.grouping import are_whole
from nbgui.core.runtime.arrays import Floats

_FEWEST_BARS, _MOST_BARS = 6, 40
_ROUND_WIDTHS = np.array([1, 2, 5, 10])
_TAIL = 0.005  # of the rows, at each end
_FARTHEST = 2  # times the width of the rest
_ROWS_FOR_SPAN = 50_000


def histogram_edges(numbers: Floats, most: int = _MOST_BARS) -> Floats:
    """Choose bins of one round width, each holding its lower edge. Integers get their edges at the halves."""
    if not len(numbers):
        return np.zeros(0)
    low, high = float(numbers.min()), float(numbers.max())
    bars = int(np.clip(np.sqrt(len(numbers)) * 1.2, _FEWEST_BARS, most))
    if are_whole(numbers):
        width = float(np.ceil((high - low + 1) / bars))
        return np.arange(low - 0.5, high + width, width, dtype=float)
    rough = (high - low) / bars or abs(low) / 10
    widths = 10 ** np.floor(np.log10(rough)) * _ROUND_WIDTHS
    width = widths[np.searchsorted(widths, 0.8 * rough)]
    steps = np.arange(np.floor(low / width) - 1, np.floor(high / width) + 3)
    edges = np.array([float(f"{edge:.15g}") for edge in (steps * width).tolist()])  # or 3 × 0.1 would not be 0.3
    first = edges[edges <= low].max(initial=low - width)
    last = edges[edges > high].min(initial=max(high + width, np.nextafter(high, np.inf)))
    return np.unique([first, *edges[(edges > first) & (edges < last)], last])


def usual_span(numbers: Floats) -> tuple[float, float]:
    """Find the span outside which numbers lie so far off that the rest would all fall in one bar."""
    low, high = np.quantile(numbers[:: len(numbers) // _ROWS_FOR_SPAN + 1], [_TAIL, 1 - _TAIL], method="nearest")
    reach = _FARTHEST * (high - low) or np.inf
    return float(low - reach), float(high + reach)
