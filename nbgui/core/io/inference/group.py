"""Guesses which column says that several rows are about one person, customer or the like.

A person's rows agree in most of the other columns: the same card has the same age, sex and town. A shop's do not.
"""

import math
from collections.abc import Container, Sequence

import numpy as np

from nbgui.core.data.cells.number_block import has_fractions
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.cells.strings import matches
from nbgui.core.data.table import Column
from nbgui.core.io.layout import names
from nbgui.core.runtime.arrays import Floats, Ints

_FEWEST_SAMPLED = 2000
_SAMPLED_BY_ROOT = 15  # times the root of the rows, which draws about 100 pairs if every person has two rows
_COLUMNS_AT_AN_END = 15
_FEWEST_PAIRS, _FEWEST_PEOPLE, _FEWEST_NAMED_PEOPLE = 20, 20, 6
_FEWEST_FIXED = 3  # a payee fixes its account, and a city its province
_LARGEST_GROUP_SHARE = 0.25
_MOST_DISAGREEMENT = 0.1  # as a share of that between unrelated rows
_EVEN_SPREAD, _NARROW_SPAN, _LONG_NUMBER = 0.15, 0.2, 1e7


def guess_group(columns: Sequence[Column], barred: Container[str]) -> str | None:
    """Name the column that identifies a person, among those that are not `barred`.

    Of several, one that is no predictor anyway comes first, and then the one with the fewest values, which ties the
    most rows together: the patient, not the session.
    """
    row_count = len(columns[0].store) if columns else 0
    size = min(row_count, max(_FEWEST_SAMPLED, int(_SAMPLED_BY_ROOT * math.sqrt(row_count))))
    rows = np.sort(np.random.default_rng(0).choice(row_count, size, replace=False))
    # In a wide table, what describes a person stands before or after the measurements.
    ends = list(dict.fromkeys([*columns[:_COLUMNS_AT_AN_END], *columns[-_COLUMNS_AT_AN_END:]]))
    ranks = {}
    for column in columns:
        name = column.reading.name
        if has_fractions(column.store) or name in barred or column.type.is_time or column.reading.ticks:
            continue
        is_named = names.may_name_a_person(name) and _holds_codes(column, rows)
        if not (is_named or (column in ends and _may_identify(column, rows))):
            continue
        values = column.comparable(rows)
        sizes = np.unique(values[~np.isnan(values)], return_counts=True)[1]
        if len(sizes) < _FEWEST_NAMED_PEOPLE or not 1 < sizes.max() <= _LARGEST_GROUP_SHARE * sizes.sum():
            continue
        # Where only measurements stand beside a code, nothing but its heading tells a patient from a shop.
        is_named = is_named and _repeats_often(sizes, row_count)
        if is_named or _fixes_others(column, _pairs_of_equals(values, rows), ends):
            ranks[name] = (not is_named and column.type.is_evidence, len(sizes))
    return min(ranks, key=ranks.__getitem__, default=None)


def _holds_codes(column: Column, rows: Ints) -> bool:
    """Whether the cells are like 1041 or P-17. Under "customer" they may be "new" and "regular" instead."""
    cells = Cells(column.store.at(rows)).distinct
    return bool(matches(cells.tidy, r"^(\D{0,12}\d[\w-]*)?$").mean() > 0.9)


def _repeats_often(sizes: Ints, row_count: int) -> bool:
    """Whether more than a stray row in fifty repeats a value, judging by a sample with these group sizes."""
    sampled_share = sizes.sum() / row_count
    return bool(sizes.sum() - len(sizes) >= max(0.02 * row_count * sampled_share**2, 2))


def _may_identify(column: Column, rows: Ints) -> bool:
    """Whether a column is an ID or a code with more values than each has rows."""
    fewest = max(_FEWEST_PEOPLE, math.sqrt(len(column.store)))
    if column.type.has_labels:
        return len(column.reading.spellings or column.store.distinct.values) >= fewest
    if column.type.is_quantity:
        numbers = column.numbers[rows]
        return _look_like_serial_numbers(numbers[~np.isnan(numbers)], fewest)
    return not column.type.is_evidence


def _look_like_serial_numbers(numbers: Floats, fewest: float) -> bool:
    """Tell card numbers from an income, which is rounded or bunched, and must stay a predictor."""
    if len(numbers) < fewest or np.ptp(numbers) < fewest - 1 or numbers.min() < 0 or (numbers % 1).any():
        return False
    values = np.unique(numbers)
    if len(values) < fewest or np.mean(values % 5 == 0) > 0.5:
        return False
    low, span = values[0], np.ptp(values)
    unevenness = np.abs((values - low) / span - np.linspace(0, 1, len(values))).max()
    return bool(unevenness < _EVEN_SPREAD or span < _NARROW_SPAN * low or low >= _LONG_NUMBER)


def _pairs_of_equals(values: Floats, rows: Ints) -> Ints:
    """Return (2, pairs) rows with the same value. Each is paired with the next such row."""
    order = np.argsort(values, kind="stable")
    firsts = np.flatnonzero(values[order][1:] == values[order][:-1])
    return np.stack([rows[order[firsts]], rows[order[firsts + 1]]])


def _fixes_others(column: Column, pairs: Ints, columns: list[Column]) -> bool:
    """Whether rows that share the column's value agree in most other columns or, for an unused ID, in any."""
    others = [other for other in columns if other is not column and other.type.is_evidence]
    if pairs.shape[1] < _FEWEST_PAIRS or not others:
        return False
    values = np.stack([other.comparable(pairs.ravel()).view(np.int64).reshape(pairs.shape) for other in others])
    # Copies of a row agree in everything, whichever column is asked.
    values = values[:, :, (values[:, 0] != values[:, 1]).any(0)]
    if values.shape[2] < _FEWEST_PAIRS:
        return False
    firsts, seconds = values[:, 0], values[:, 1]
    within = (firsts != seconds).sum(1)
    between = (firsts != seconds[:, np.random.default_rng(0).permutation(values.shape[2])]).sum(1)
    varies = between >= _FEWEST_PAIRS / 4
    fixed = np.count_nonzero(varies & (within <= _MOST_DISAGREEMENT * between))
    needed = max(_FEWEST_FIXED, np.count_nonzero(varies) / 2) if column.type.is_evidence else 1
    return bool(fixed >= needed)
