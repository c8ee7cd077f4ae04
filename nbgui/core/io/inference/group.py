"""Guesses which column says that several rows are about one person, customer or the like."""

from collections.abc import Iterable

import numpy as np

from nbgui.core.data.cells.number_block import has_fractions
from nbgui.core.data.cells.strings import is_blank, matches
from nbgui.core.data.table import Column
from nbgui.core.io.layout import names

_FEWEST_GROUPS = 5
_FEWEST_UNNUMBERED_GROUPS = 20
_LEAST_REPEATED_SHARE = 0.02


def guess_group(columns: Iterable[Column]) -> str | None:
    """Guess by the heading, since a shop's or a product's code repeats just like a person's and is a fair predictor.

    Of several, the one with the fewest values ties the most rows together: the patient, not the session.
    """
    counts = {column.reading.name: _group_count(column) for column in columns}
    return min((name for name, count in counts.items() if count), key=counts.__getitem__, default=None)


def _group_count(column: Column) -> int:
    """Count the groups that the column gives, or 0 if it is no repeating identifier."""
    name = column.reading.name
    if has_fractions(column.store) or not names.may_name_a_group(name) or column.type.is_time or column.reading.ticks:
        return 0
    distinct = column.store.distinct
    sizes = distinct.counts[~is_blank(distinct.values) & (distinct.counts > 0)]
    rows = sizes.sum()
    if not _FEWEST_GROUPS <= len(sizes) <= (1 - _LEAST_REPEATED_SHARE) * rows or 2 * sizes.max() > rows:
        return 0
    if column.reading.is_numeric and (np.nan_to_num(column.numbers) % 1).any():
        return 0
    if names.names_an_individuals_id(name):
        return len(sizes)
    # "Customer" may hold "new" and "regular", "subject" the lines of e-mails, and "child" a count.
    is_numbered = matches(distinct.tidy, r"^\D{0,12}\d[\w-]*$").mean() > 0.9
    if is_numbered:
        return len(sizes) if len(sizes) >= 2 * _FEWEST_GROUPS and 4 * sizes.max() <= rows else 0
    return len(sizes) if names.names_an_individual(name) and len(sizes) >= _FEWEST_UNNUMBERED_GROUPS else 0
