"""Ticks: a mark such as x or √ for yes, and a blank for no."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.strings import is_among
from nbgui.core.runtime.arrays import Ints

CHECK_MARKS = ("√", "✓", "✔", "✔\ufe0f", "☑", "☑\ufe0f", "✅", "●", "•", "■", "○", "〇", "◯", "v", "*")
CROSSES = ("x", "×", "✗", "✘", "☒", "╳")
"""A tick where it is the only mark, and no beside another."""
YES_WORDS = ("yes", "y", "true", "1", "1.0", "checked", "selected", "on", "ja", "oui", "是", "有", "对", "勾选", "已选")
NO_WORDS = ("no", "n", "false", "0", "0.0", "unchecked", "off", "nein", "non", "否", "无", "没有", "☐", "□", "-", "/")

NO, YES, NEITHER = 0, 1, 2


def tick_answers(tidy: pa.Array, ticks: tuple[str, ...]) -> Ints:
    """Read each tidied value as NO, YES or NEITHER. `ticks` are the lower-case marks that the training data used."""
    lower = pc.utf8_lower(tidy)
    is_yes = is_among(lower, (*ticks, *CHECK_MARKS, *YES_WORDS))
    is_no = is_among(lower, ("", *CROSSES, *NO_WORDS))
    return np.where(is_yes, YES, np.where(is_no, NO, NEITHER))
