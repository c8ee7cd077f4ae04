"""Guesses which column is the class."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbgui.core.data import limits
from nbgui.core.data.cells.number_block import has_fractions
from nbgui.core.data.table import Column
from nbgui.core.io.layout import names

_FEW_CLASSES = 30
_MOST_CLASSES_AT_AN_END = 100
_MOST_RIVALS = 3
_MOST_CANDIDATES = 200
_PLACEHOLDERS = ("/", "\\", "-", "--", "—", ".")


@dataclass(frozen=True)
class TargetGuess:
    name: str
    rivals: tuple[str, ...] = ()
    """Columns that are about as likely to be the class. With any, the guess is doubtful."""


def guess_target(columns: Sequence[Column], row_count: int) -> TargetGuess | None:
    """Guess the class: a few-valued column named like one, else the last or first. Never an ID, year or remark."""
    in_use = [column for column in columns if column.reading.used]
    used = [column for column in in_use if not column.reading.option_separator]
    named = [column for column in in_use if not column.type.is_quantity or not has_fractions(column.store)]
    for is_named in (names.names_the_class, names.names_a_likely_class):
        for column in reversed(named):
            is_axis = column.reading.name.lower() == "y" and column.type.is_quantity
            if not is_axis and is_named(column.reading.name) and _may_hold_classes_or_tags(column, row_count):
                return TargetGuess(column.reading.name)
    # Someone has begun to label the rows, or has made the column for it.
    for column in reversed(columns):
        name = column.reading.name
        is_named_so = column.type.has_labels and name.lower() != "y" and names.names_the_class(name)
        if is_named_so and 2 * column.missing > row_count and column.distinct <= limits.MAX_CLASSES:
            return TargetGuess(name)
    return _guess_by_position(used, row_count) or _first_labels(used) or _tags_beside_texts(in_use)


def _guess_by_position(columns: Sequence[Column], row_count: int) -> TargetGuess | None:
    categories = [column for column in columns if column.type.has_labels]
    candidates = [
        column
        for column in categories[:1] + categories[1:][-_MOST_CANDIDATES:]
        if _is_few_valued(column, _MOST_CLASSES_AT_AN_END, row_count) and _may_be_the_class(column, row_count)
    ]
    # A column of ticks is the class only where nothing else can be.
    candidates = [column for column in candidates if not column.reading.ticks] or candidates
    if not candidates:
        return None
    first, last = (
        next(
            column
            for column in order
            if _may_be_the_class(column, row_count) and (column in candidates or not column.reading.ticks)
        )
        for order in (columns, reversed(columns))
    )
    ends = [
        column for column in (last, first) if column in candidates and (column.distinct < row_count or row_count < 4)
    ]
    if len(ends) == 2 and _is_in_a_series(last, columns) and not _is_in_a_series(first, columns):
        ends.reverse()
    inner = sorted(candidates, key=lambda column: column.distinct <= _FEW_CLASSES)[::-1]
    best, *rivals = dict.fromkeys((*ends, *inner))
    if best is last and last in ends and not _is_in_a_series(last, columns):
        # The last column is the custom. Only a first one with fewer values casts doubt on it.
        rivals = [first] if first in rivals and first.distinct < last.distinct else []
    return TargetGuess(best.reading.name, tuple(column.reading.name for column in rivals[:_MOST_RIVALS]))


def _first_labels(columns: Sequence[Column]) -> TargetGuess | None:
    """Find a mostly blank last column of a few repeating values, beside texts."""
    if not any(column.type.has_words for column in columns):
        return None
    last = columns[-1]
    if not last.type.has_labels or names.names_a_remark(last.reading.name):
        return None
    repeats = last.distinct < len(last.store) - last.missing
    return TargetGuess(last.reading.name) if repeats and 2 <= last.distinct <= _FEW_CLASSES else None


def _tags_beside_texts(columns: Sequence[Column]) -> TargetGuess | None:
    """Find a column of lists beside texts, where nothing else can be the class."""
    lists = [column.reading.name for column in columns if column.reading.option_separator]
    has_text = any(column.type.has_words and not column.reading.option_separator for column in columns)
    return TargetGuess(lists[-1]) if lists and has_text else None


def _may_hold_classes_or_tags(column: Column, row_count: int) -> bool:
    if column.distinct > limits.MAX_CLASSES:
        return bool(column.reading.option_separator)
    return _is_few_valued(column, limits.MAX_CLASSES, row_count)


def _is_few_valued(column: Column, most: int, row_count: int) -> bool:
    if column.type.is_time or 2 * column.missing > row_count or not 2 <= column.distinct <= most:
        return False
    if column.type.is_quantity:
        return column.distinct <= row_count / 3 and bool((column.numbers[~column.blank] % 1 == 0).all())
    return column.type.has_labels or 2 * column.distinct <= row_count


def _may_be_the_class(column: Column, row_count: int) -> bool:
    """Whether it counts as the first or last column: a year or a remark after the class does not."""
    return 2 * column.missing <= row_count and not _is_period(column) and not _is_remark(column)


def _is_in_a_series(column: Column, columns: Sequence[Column]) -> bool:
    """Whether its heading is numbered like another, as X3 is like X2."""
    stem = re.sub(r"\d+$", "", column.reading.name)
    if stem == column.reading.name or names.is_generated(column.reading.name):
        return False
    series = re.compile(re.escape(stem) + r"\d+")
    return any(other is not column and series.fullmatch(other.reading.name) for other in columns)


def _is_remark(column: Column) -> bool:
    if not column.type.has_labels or not column.distinct:
        return False
    categories = column.categories
    commonest = categories.labels[int(np.bincount(categories.codes[~column.blank]).argmax())].as_py()
    # "-" beside "+" is a class.
    is_mostly_void = commonest in _PLACEHOLDERS and "+" not in column.reading.spellings
    return is_mostly_void or names.names_a_remark(column.reading.name)


def _is_period(column: Column) -> bool:
    if names.names_a_period(column.reading.name) or column.type.is_time:
        return True
    if not column.type.has_labels or not column.reading.is_numeric or not column.distinct:
        return False
    return bool(np.nanmin(column.numbers) >= 1900 and np.nanmax(column.numbers) <= 2100)
