"""A model's notices in a form that can be saved. Their parameters are of several types, so each is tagged."""

from typing import Any

import msgspec
from msgspec import field

from nbgui.core.contract.messages import Notice
from nbgui.core.contract.saved import Saved
from nbgui.core.contract.settings import Family, Settings, Variant
from nbgui.core.model.validation_summary import ValidationSummary

_TYPES: dict[str, type] = {"settings": Settings, "summary": ValidationSummary, "variant": Variant, "family": Family}


class SavedNotice(Saved, frozen=True):
    code: str = field(name="code")
    parameters: dict[str, tuple[str, Any]] = field(name="parameters")
    """By name: the tag of the value's type, and the value as JSON."""
    warning: bool = field(name="warning")

    def __post_init__(self) -> None:
        self.notice()  # raises if a parameter is not of its type

    @classmethod
    def of(cls, notice: Notice) -> "SavedNotice":
        return cls(notice.code, {name: _tagged(value) for name, value in notice.parameters.items()}, notice.warning)

    def notice(self) -> Notice:
        return Notice(self.code, {name: _value(*tagged) for name, tagged in self.parameters.items()}, self.warning)


def _tagged(value: object) -> tuple[str, Any]:
    if isinstance(value, Notice):
        return "notice", _as_json(SavedNotice.of(value))
    tag = next((tag for tag, kind in _TYPES.items() if isinstance(value, kind)), "plain")
    return tag, _as_json(value)


def _as_json(value: object) -> Any:
    """Return the value as it will be read back, with lists for tuples, so that a stored record equals the live one."""
    return msgspec.json.decode(msgspec.json.encode(value, enc_hook=lambda number: number.item()))  # NumPy's numbers


def _value(tag: str, value: Any) -> object:
    if tag == "notice":
        return msgspec.convert(value, SavedNotice).notice()
    return msgspec.convert(value, _TYPES[tag]) if tag in _TYPES else value
