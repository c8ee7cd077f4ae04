"""Guesses which column is the class."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from nbgui.core.data import limits
from nbgui.core.data.cells.number_block import has_fractions
from nbgui.core.data.cells.ticks import NO_WORDS, YES_WORDS
from nbgui.core.data.table import Column
from nbgui.core.io.layout import names

_FEW_CLASSES = 30
_MOST_CLASSES_AT_AN_END = 100
_MOST_RIVALS = 3
_FEWEST_IN_A_BATTERY = 5
_MOST_CANDIDATES = 200
_MOST_ROWS_OF_A_REFERENCE = 10
_LONG_DIGITS = re.compile(r"\d{5}")
_PLACEHOLDERS = ("/", "\\", "-", "--", "—", ".")


class _Hint(IntEnum):
    NONE = 0
    ATTRIBUTE = 1
    """As "card category", which may as well describe the case."""
    LIKELY = 2
    CLASS = 3


@dataclass(frozen=True)
class TargetGuess:
    name: str | None
    """None for a survey, in which no question stands out."""
    rivals: tuple[str, ...] = ()
    """Columns that are about as likely to be the class. With any, the guess is doubtful."""


def guess_target(columns: Sequence[Column], row_count: int) -> TargetGuess | None:
    """Guess the class: a few-valued column named like one, else the last or first. Never an ID, year or remark."""
    in_use = [column for column in columns if column.reading.used]
    used = [column for column in in_use if not column.reading.option_separator]
    hints = {one: _hint(one, row_count) for one in in_use if names.may_name_the_class(one.reading.name)}
    if named := [column for column in reversed(hints) if hints[column]]:
        return _guess_by_name(named, hints, used, row_count)
    # Someone has begun to label the rows, or has made the column for it.
    for column in reversed(columns):
        name = column.reading.name
        is_named_so = column.type.has_labels and name.lower() != "y" and names.names_the_class(name)
        if is_named_so and 2 * column.missing > row_count and column.distinct <= limits.MAX_CLASSES:
            return TargetGuess(name)
    return _guess_by_position(used, row_count) or _first_labels(used) or _tags_beside_texts(in_use)


def _hint(column: Column, row_count: int) -> _Hint:
    """How strongly a heading that may name the class does so, if the column's values allow that."""
    name = column.reading.name
    if column.type.is_quantity and (name.lower() == "y" or has_fractions(column.store)):
        return _Hint.NONE
    if names.names_the_class(name):
        hint = _Hint.CLASS
    elif names.names_a_likely_class(name):
        hint = _Hint.LIKELY
    elif names.names_an_outcome(name):
        # "Churn reason" and "fraud reports" are only about the outcome.
        hint = _Hint.LIKELY if column.distinct == 2 or _is_one_word(column) else _Hint.NONE
    else:
        hint = _Hint.ATTRIBUTE
    return hint if hint and _may_hold_classes_or_tags(column, row_count) else _Hint.NONE


def _guess_by_name(
    named: Sequence[Column], hints: Mapping[Column, _Hint], used: Sequence[Column], row_count: int
) -> TargetGuess:
    """Take the strongest hint, and offer the others. `named` are the columns with one, from the last."""
    last = next((column for column in reversed(used) if _may_be_the_class(column, row_count)), None)
    ranked = sorted(named, key=lambda column: -hints[column])
    best, outcomes = ranked[0], [column for column in named if names.names_an_outcome(column.reading.name)]
    if best.reading.name.lower() == "class" and outcomes:
        # A ticket and a pupil have a class too.
        ranked = [best, *outcomes] if best is last or best.distinct == 2 else [*outcomes, best]
    elif hints[best] is _Hint.CLASS or best is last:
        ranked = [best]
    elif last is not None and _is_yes_or_no(last):
        if hints[best] is _Hint.ATTRIBUTE:
            ranked.insert(0, last)
        elif best in outcomes and not _is_one_word(best):
            ranked.append(last)
    return _guess_of(ranked)


def _guess_of(ranked: Iterable[Column]) -> TargetGuess:
    best, *rivals = dict.fromkeys(column.reading.name for column in ranked)
    return TargetGuess(best, tuple(rivals[:_MOST_RIVALS]))


def _is_one_word(column: Column) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][a-z]*|[A-Z]+|[^ -~]{2}", column.reading.name))


def _is_yes_or_no(column: Column) -> bool:
    if not column.type.has_labels or column.reading.ticks or len(column.reading.spellings) != 2:
        return False
    return {label.lower() for label in column.reading.spellings} <= {*YES_WORDS, *NO_WORDS}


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
    if len(battery := _asked_alike(last, categories)) >= _FEWEST_IN_A_BATTERY:
        others = [column for column in candidates if column not in battery]
        return TargetGuess(None, tuple(column.reading.name for column in [*others[: _MOST_RIVALS - 1], last]))
    if len(ends) == 2 and _is_in_a_series(last, columns) and not _is_in_a_series(first, columns):
        ends.reverse()
    inner = sorted(candidates, key=lambda column: column.distinct <= _FEW_CLASSES)[::-1]
    statuses = [column for column in reversed(candidates) if names.names_a_status(column.reading.name)]
    by_custom = ends[:1] if ends[:1] == [last] else []
    best, *rivals = dict.fromkeys((*by_custom, *statuses, *ends, *inner))
    if best is last and last in ends and not _is_in_a_series(last, columns):
        # The last column is the custom. Only a first one with fewer values casts doubt on it.
        rivals = [first] if first in rivals and first.distinct < last.distinct else []
    return _guess_of([best, *rivals])


def _asked_alike(question: Column, columns: Sequence[Column]) -> list[Column]:
    """List the columns on the same rating scale as this one. In a file without headings, ratings are mere features."""
    scale = question.reading.spellings
    is_rating = len(scale) > 2 and (question.reading.is_numeric or question.reading.order)
    if not is_rating or names.is_generated(question.reading.name):
        return []
    alike = [column for column in columns if column.reading.spellings == scale]
    # After Q1 to Q9, "overall" stands out.
    return [] if alike and _is_in_a_series(alike[0], alike) and not _is_in_a_series(question, alike) else alike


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
    """Whether it counts as the first or last column: a year, a remark or an order's number does not."""
    if 2 * column.missing > row_count:
        return False
    return not (_is_period(column) or _is_remark(column) or _is_reference(column, row_count))


def _is_reference(column: Column, row_count: int) -> bool:
    """Whether it is a code that ties a few rows together, as an order's number does its lines."""
    if not column.type.has_labels or column.distinct <= 2:
        return False
    is_named_so = names.names_an_id(column.reading.name)
    has_long_digits = all(_LONG_DIGITS.search(label) for label in column.reading.spellings[:10])
    has_few_rows = row_count < _MOST_ROWS_OF_A_REFERENCE * column.distinct
    return [is_named_so, has_long_digits, has_few_rows].count(True) >= 2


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
