"""Where a histogram's bars begin and end."""

import numpy as np

from nbgui.core.runtime.arrays import Floats

_FEWEST_BARS, _MOST_BARS = 6, 40


def histogram_edges(numbers: Floats) -> Floats:
    """Choose equal-width bins for numbers without blanks. Integers get an integer width, to avoid aliasing."""
    if not len(numbers):
        return np.zeros(0)
    low, high = float(numbers.min()), float(numbers.max())
    bars = int(np.clip(np.sqrt(len(numbers)) * 1.2, _FEWEST_BARS, _MOST_BARS))
    if max(abs(low), abs(high)) < 1e12 and not np.mod(numbers, 1).any():
        width = float(np.ceil((high - low + 1) / bars))
        return np.arange(low - 0.5, high + width, width, dtype=float)
    margin = 0 if high > low else abs(low) / 10
    return np.unique(np.linspace(low - margin, high + margin, bars + 1))
