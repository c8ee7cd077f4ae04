"""Conditions on rows, in words."""

import math
from collections.abc import Sequence

from nbgui.core.explore.conditions import Between, Blank, Condition, Equals, HasOption, HasWord, OnDatePart, OtherThan
from nbgui.core.explore.scope import Scope
from nbgui.core.features.features import DatePartOf
from nbgui.presentation import formats
from nbgui.presentation.feature_names import value_name
from nbgui.presentation.kind_wording import KIND_WORDING, KindWording
from nbgui.presentation.language import _
from nbgui.presentation.short_names import short_name


def column_name(scope: Scope, column: str) -> str:
    return short_name(scope.dataset.schema, column)


def measure_name(scope: Scope, column: str) -> str:
    """Name a column as a number, which for a text is its length."""
    return KIND_WORDING[scope.kind(column)].measure_name(column_name(scope, column))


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
    return condition.name or _range_name(condition, KIND_WORDING[scope.kind(condition.column)])


def conditions_text(scope: Scope, conditions: Sequence[Condition]) -> str:
    """Write conditions as in: Contract = Month-to-month, tenure < 7."""
    return joined([_condition_text(scope, condition) for condition in conditions])


def joined(parts: Sequence[str]) -> str:
    return _("{first}, {rest}").format(first=parts[0], rest=joined(parts[1:])) if len(parts) > 1 else "".join(parts)


def _condition_text(scope: Scope, condition: Condition) -> str:
    column, value = column_name(scope, condition.column), formats.shortened(group_name(scope, condition), 60)
    if isinstance(condition, HasWord | HasOption):
        return _("{column} contains “{word}”").format(column=column, word=value)
    if isinstance(condition, Blank):
        return (_("{column} is blank") if condition.is_blank else _("{column} is filled")).format(column=column)
    column = measure_name(scope, condition.column)
    if not isinstance(condition, Between) or condition.name or condition.is_one_value:
        return f"{column} = {value}"
    if math.isinf(condition.low) or math.isinf(condition.high):
        return f"{column} {value}"
    return _("{column} is {value}").format(column=column, value=value)


def _range_name(between: Between, wording: KindWording) -> str:
    low, high = between.low, between.high
    if math.isinf(low):
        return _("(filled)") if math.isinf(high) else f"< {wording.exact(high)}"
    if math.isinf(high):
        return f"≥ {wording.exact(low)}"
    if between.is_one_value:
        return wording.exact(low)
    return _("{low} to {high}").format(low=wording.exact(low), high=wording.exact(high - between.is_whole))
