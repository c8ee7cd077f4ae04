"""Rounds each number of an array at its own decimal place."""

from collections.abc import Callable

import numpy as np

from nbgui.core.runtime.arrays import Floats


def round_at(numbers: Floats, digits: Floats, to_whole: Callable[[Floats], Floats] = np.rint) -> Floats:
    """Round to `digits` decimals, which may be negative. Only exact powers of ten are used, so results print short."""
    up, down = 10.0 ** np.maximum(digits, 0), 10.0 ** np.maximum(-digits, 0)
    return to_whole(numbers * up / down) * down / up
