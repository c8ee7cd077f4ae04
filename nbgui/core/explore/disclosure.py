"""Keeps a single row's value out of the statistics in tables, which are exported and printed in reports."""

import math

import numpy as np

from nbgui.core.data.limits import TEXTBOOK_ROWS
from nbgui.core.explore.scope import Scope
from nbgui.core.runtime.arrays import Floats, round_step

FEWEST_SUMMARISED = 5
_STEPS_IN_A_SPAN = 5


def guards_rows(scope: Scope) -> bool:
    return scope.dataset.row_count >= TEXTBOOK_ROWS


def would_disclose(scope: Scope, numbers: Floats) -> bool:
    """Whether the filled numbers are so few that their mean and quartiles would be single rows' values."""
    return guards_rows(scope) and 0 < int(np.count_nonzero(~np.isnan(numbers))) < FEWEST_SUMMARISED


def rounded_extremes(numbers: Floats, *, are_days: bool) -> tuple[float, float]:
    """Return the least and the greatest. Unless several rows share it, each moves out to a round number or a month."""
    least, greatest = float(np.nanmin(numbers)), float(np.nanmax(numbers))
    low, high = least, greatest
    if are_days:
        months = np.array([least, greatest]).astype("datetime64[D]").astype("datetime64[M]") + np.array([0, 1])
        low, high = (months.astype("datetime64[D]").astype(float) - [0, 1]).tolist()
    elif least < greatest:
        step = round_step((greatest - least) / _STEPS_IN_A_SPAN)
        low, high = math.floor(least / step) * step, math.ceil(greatest / step) * step
    return (
        least if np.count_nonzero(numbers == least) >= FEWEST_SUMMARISED else low,
        greatest if np.count_nonzero(numbers == greatest) >= FEWEST_SUMMARISED else high,
    )
