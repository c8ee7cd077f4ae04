"""Turns the engine's coded notices, refusals and fixes into sentences."""

import errno
import sys
from collections.abc import Sequence

from nbgui.core.contract.messages import Fix, Notice
from nbgui.core.contract.settings import Family, Settings, Variant
from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.presentation import names
from nbgui.presentation.formats import cut_short, percent
from nbgui.presentation.language import N_, _
from nbgui.presentation.wording import data, engine, labelling, search, sources, validation, window

TEMPLATES = (
    data.TEMPLATES
    | sources.TEMPLATES
    | engine.TEMPLATES
    | labelling.TEMPLATES
    | search.TEMPLATES
    | validation.TEMPLATES
    | window.TEMPLATES
)
_SYSTEM_REASONS: dict[int | None, str] = {
    errno.ENOSPC: N_("the disk is full"),
    errno.EACCES: N_("permission was denied"),
    errno.EPERM: N_("permission was denied"),
    errno.EROFS: N_("the disk is read-only"),
    errno.ENOENT: N_("there is no such file or folder"),
    errno.EISDIR: N_("it is a folder"),
}
_MOST_LISTED = 6
_LONGEST_QUOTE = 60


def sentence(message: Notice | Fix) -> str:
    """Whole numbers get thousands separators; a list or tuple becomes “a”, “b” and 3 more."""
    return _(TEMPLATES[message.code]).format_map({name: _worded(value) for name, value in message.parameters.items()})


def listed(items: Sequence[object]) -> str:
    shown = _(", ").join(_quoted(item) if isinstance(item, str) else str(item) for item in items[:_MOST_LISTED])
    if len(items) <= _MOST_LISTED:
        return shown
    return _("{items} and {count:,} more").format(items=shown, count=len(items) - _MOST_LISTED)


def _quoted(text: str) -> str:
    return f"“{cut_short(text, _LONGEST_QUOTE)}”"


def _worded(value: object) -> object:
    if isinstance(value, Notice):
        return sentence(value)
    if isinstance(value, ValidationSummary):
        return percent(value.accuracy)
    if isinstance(value, Settings):
        return search.recipe_name(value)
    if isinstance(value, Variant | Family):
        return _(names.VARIANTS[Variant(value)])
    if isinstance(value, OSError):
        return _system_reason(value)
    if isinstance(value, list | tuple):
        return listed(value)
    return f"{value:,}" if isinstance(value, int) else value


def _system_reason(error: OSError) -> str:
    if error.errno == errno.EACCES and sys.platform == "win32":  # as for a file that Excel has open
        return _("it is open in another program, or permission was denied")
    return _(_SYSTEM_REASONS[error.errno]) if error.errno in _SYSTEM_REASONS else error.strerror or str(error)
