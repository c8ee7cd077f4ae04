"""Names the numbers that look like codes for "no answer" or like slips, and offers to blank them."""

import numpy as np

from nbgui.core.contract.choices import ColumnChoice, DataChoices
from nbgui.core.contract.messages import Notice
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.fixes import column_fix
from nbgui.core.data.suspects import find_suspects
from nbgui.core.data.table import Column
from nbgui.core.runtime.arrays import Ints

_MOST_VALUES = 1000


def suspect_notice(column: Column, positions: Ints, choices: DataChoices) -> Notice | None:
    reading = column.reading
    if not reading.is_numeric or not (suspects := find_suspects(column.numbers)):
        return None
    # Among numbered categories, a far number is only one more category.
    if not reading.type.is_quantity and not suspects.codes:
        return None
    rows = np.flatnonzero(suspects.mask(column.numbers))
    distinct = Cells(column.store.at(rows)).distinct
    values = tuple(dict.fromkeys(distinct.tidy[:_MOST_VALUES].to_pylist()))
    earlier = choices.columns.get(reading.name, ColumnChoice()).missing_codes
    fix = column_fix("blank_suspects", choices, [reading.name], missing_codes=(*earlier, *values))
    parameters = {"column": reading.name, "values": values, "row": int(positions[rows[0]]) + 1}
    return Notice("wild_values" if suspects.wild else "suspect_codes", parameters, True, (fix,))
