"""Conditions on rows, in words."""

import math
from collections.abc import Sequence

import numpy as np

from nbgui.core.contract.choices import Kind
from nbgui.core.explore.conditions import Between, Blank, Condition, Equals, HasOption, HasWord, OnDatePart, OtherThan
from nbgui.core.explore.scope import Scope
from nbgui.core.features.features import DatePartOf
from nbgui.presentation import formats
from nbgui.presentation.feature_names import value_name
from nbgui.presentation.language import _


def measure_name(column: str, kind: Kind) -> str:
    """Name a column as a number, which for a text is its length."""
    return _("Words in “{column}”").format(column=column) if kind is Kind.TEXT else column


def day_name(days: float) -> str:
    return str(np.datetime64(math.floor(days), "D"))


def group_name(scope: Scope, condition: Condition) -> str:
    """Name a group without its column, as on an axis."""
    match condition:
        case Equals():
            return condition.label
        case OtherThan():
            return _("(other values)")
        case Blank():
            return _("(blank)") if condition.is_blank else _("(filled)")
        case HasWord():
            return condition.word
        case OnDatePart():
            return value_name(DatePartOf(condition.column, condition.part), str(condition.index + 1))
    return condition.name or _range_name(condition, scope.kind(condition.column) is Kind.DATE)


def conditions_text(scope: Scope, conditions: Sequence[Condition]) -> str:
    """Write conditions as in: Contract = Month-to-month, tenure < 7."""
    return joined([_condition_text(scope, condition) for condition in conditions])


def joined(parts: Sequence[str]) -> str:
    return _("{first}, {rest}").format(first=parts[0], rest=joined(parts[1:])) if len(parts) > 1 else "".join(parts)


def _condition_text(scope: Scope, condition: Condition) -> str:
    column, value = formats.shortened(condition.column, 60), formats.shortened(group_name(scope, condition), 60)
    if isinstance(condition, HasWord | HasOption):
        return _("{column} contains “{word}”").format(column=column, word=value)
    if isinstance(condition, Blank):
        return (_("{column} is blank") if condition.is_blank else _("{column} is filled")).format(column=column)
    column = measure_name(column, scope.kind(condition.column))
    if not isinstance(condition, Between) or condition.name or condition.is_one_value:
        return f"{column} = {value}"
    if math.isinf(condition.low) or math.isinf(condition.high):
        return f"{column} {value}"
    return _("{column} is {value}").format(column=column, value=value)


def _range_name(between: Between, is_date: bool) -> str:
    low, high = between.low, between.high

    def written(value: float) -> str:
        return day_name(value) if is_date else formats.fixed(value, 0) if value % 1 == 0 else formats.number(value, 15)

    if math.isinf(low):
        return _("(filled)") if math.isinf(high) else f"< {written(high)}"
    if math.isinf(high):
        return f"≥ {written(low)}"
    if between.is_one_value:
        return written(low)
    return _("{low} to {high}").format(low=written(low), high=written(high - between.is_whole))
