"""How much a word tells of a class: the one measure by which Explore, the model's tables and labelling rank words."""

import numpy as np

from nbgui.core.runtime.arrays import Floats, Singles


def telling_strengths(holders: Floats | Singles, sizes: Floats) -> Floats:
    """Return the (classes, words) share of the uncertainty about being in a class that a word's presence removes.

    `holders` counts each word by class, out of the classes' `sizes`. A word tells nothing of a class in which it is
    no commoner than elsewhere.
    """
    total, totals = sizes.sum(), holders.sum(0, dtype=float)
    strengths = np.zeros(holders.shape)
    for index, size in enumerate(sizes.tolist()):
        if not 0 < size < total:
            continue
        words = np.flatnonzero(holders[index] > totals * (size / total * (1 + 1e-6)))
        inside = holders[index, words].astype(float)
        outside = totals[words] - inside
        left = _uncertainty(inside, outside) + _uncertainty(size - inside, total - size - outside)
        strengths[index, words] = np.clip(1 - left / _uncertainty(size, total - size), 0, 1)
    return strengths


def _uncertainty(inside: Floats | float, outside: Floats | float) -> Floats:
    """Return the entropy of being inside or outside, times the number of both."""
    inside, outside = np.maximum(inside, 1e-200), np.maximum(outside, 1e-200)
    both = inside + outside
    return np.asarray(inside * np.log(both / inside) + outside * np.log(both / outside))
