"""Turns the engine's coded notices, refusals and fixes into sentences."""

from nbgui.core.evaluation.record import Record
from nbgui.core.messages import Fix, Notice
from nbgui.core.settings import Settings
from nbgui.presentation.formats import percent
from nbgui.presentation.language import _
from nbgui.presentation.wording import data, engine, search, window

TEMPLATES = data.TEMPLATES | engine.TEMPLATES | search.TEMPLATES | window.TEMPLATES
_MOST_LISTED = 6
_LONGEST_QUOTE = 60


def sentence(message: Notice | Fix) -> str:
    """Whole numbers get thousands separators; a list or tuple becomes “a”, “b” and 3 more."""
    return _(TEMPLATES[message.code]).format_map({name: _worded(value) for name, value in message.parameters.items()})


def listed(items: list[object] | tuple[object, ...]) -> str:
    shown = _(", ").join(_quoted(item) if isinstance(item, str) else str(item) for item in items[:_MOST_LISTED])
    if len(items) <= _MOST_LISTED:
        return shown
    return _("{items} and {count:,} more").format(items=shown, count=len(items) - _MOST_LISTED)


def _quoted(text: str) -> str:
    return f"“{text}”" if len(text) <= _LONGEST_QUOTE else f"“{text[:_LONGEST_QUOTE]}…”"


def _worded(value: object) -> object:
    if isinstance(value, Notice):
        return sentence(value)
    if isinstance(value, Record):
        return percent(value.accuracy)
    if isinstance(value, Settings):
        return search.recipe_name(value)
    if isinstance(value, list | tuple):
        return listed(value)
    return f"{value:,}" if isinstance(value, int) else value
