"""Finds rows by their positions in the source, which a sample or a table with rows left out does not all hold."""

from collections.abc import Collection

import numpy as np

from nbgui.core.runtime.arrays import Flags, Ints


def find_positions(held: Ints, wanted: Ints) -> tuple[Ints, Flags]:
    """Return the indices in the ascending `held` of those `wanted` that it has, and which of `wanted` those are."""
    rows = np.searchsorted(held, wanted)
    is_held = rows < len(held)
    is_held[is_held] = held[rows[is_held]] == wanted[is_held]
    return rows[is_held], is_held


def rows_at(held: Ints, wanted: Collection[int]) -> Ints:
    """Return, ascending, the indices in the ascending `held` of those `wanted` that it has."""
    return find_positions(held, np.sort(np.fromiter(wanted, np.int64, len(wanted))))[0]
