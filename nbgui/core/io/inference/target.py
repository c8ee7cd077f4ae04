"""Guesses which column is the class."""

from collections.abc import Sequence

import numpy as np

from nbgui.core.choices import Kind
from nbgui.core.data import limits
from nbgui.core.data.table import Column
from nbgui.core.io.layout import names

_FEW_CLASSES = 30
_MOST_CLASSES_AT_AN_END = 100


def guess_target(columns: Sequence[Column], row_count: int) -> str | None:
    """Guess the class: a few-valued column named like one, else the last or first. Never an ID, year or blank."""
    columns = [column for column in columns if column.reading.used]

    def qualifies(column: Column, most: int) -> bool:
        kind = column.reading.kind
        if kind is Kind.DATE or 2 * column.missing > row_count or not 2 <= column.distinct <= most:
            return False
        if kind is Kind.NUMBER:
            return column.distinct <= row_count / 3 and bool((column.numbers[~column.blank] % 1 == 0).all())
        return kind is Kind.CATEGORY or 2 * column.distinct <= row_count

    for is_named in (names.names_the_class, names.names_a_likely_class):
        for column in reversed(columns):
            is_axis = column.reading.name.lower() == "y" and column.reading.kind is Kind.NUMBER
            if is_named(column.reading.name) and not is_axis and qualifies(column, limits.MAX_CLASSES):
                return column.reading.name

    def is_candidate(column: Column, most: int) -> bool:
        return column.reading.kind is Kind.CATEGORY and qualifies(column, most) and not _is_period(column)

    # A year or a remark after the class does not stop it being the last.
    ends = [column for column in columns if 2 * column.missing <= row_count and not _is_period(column)]
    for column in (*ends[-1:], *ends[:1]):
        if is_candidate(column, _MOST_CLASSES_AT_AN_END) and (column.distinct < row_count or row_count < 4):
            return column.reading.name
    for most in (_FEW_CLASSES, _MOST_CLASSES_AT_AN_END):
        for column in reversed(columns):
            if is_candidate(column, most):
                return column.reading.name
    return None


def _is_period(column: Column) -> bool:
    if names.names_a_period(column.reading.name) or column.reading.kind is Kind.DATE:
        return True
    if column.reading.kind is not Kind.CATEGORY or not column.reading.is_numeric or not column.distinct:
        return False
    return bool(np.nanmin(column.numbers) >= 1900 and np.nanmax(column.numbers) <= 2100)
