"""Names classes and columns for a reader who has not seen the data."""

from collections.abc import Sequence

from nbgui.core.data.dataset import Schema
from nbgui.presentation.formats import display_width, shortened
from nbgui.presentation.language import _
from nbgui.presentation.short_names import short_name

_WIDEST_CODE = 3


def class_phrase(schema: Schema, classes: Sequence[str], index: int, column: str | None = None) -> str:
    """Name a class by itself if its name says something, and otherwise with its column, as in: Churn = Yes."""
    name = shortened(classes[index], 40)
    if not all(map(_is_code, classes)) or any(reading.tag for reading in schema.columns):
        return name
    return f"{short_name(schema, column or schema.target or '')} = {name}"


def quoted_list(names: Sequence[str]) -> str:
    """Write a few names as in: “a”, “b” and “c”."""
    *others, last = (f"“{shortened(name)}”" for name in names)
    return _("{items} and {last}").format(items=_(", ").join(others), last=last) if others else last


def _is_code(name: str) -> bool:
    has_letters = any(character.isalpha() for character in name)
    return not has_letters or display_width(name) <= _WIDEST_CODE or name.casefold() in ("true", "false")
