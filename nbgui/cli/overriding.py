"""Lays the options that were given on the command line over a project's own choices and settings."""

from collections.abc import Collection
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

Value = TypeVar("Value", bound=Struct)


def overridden(saved: Value, asked: Value, flags: Collection[str]) -> Value:
    """Take from `asked` each field that is not the default or is among the `flags`, and the rest from `saved`."""
    default, changes = type(saved)(), dict[str, Any]()
    for name in saved.__struct_fields__:
        old, new = getattr(saved, name), getattr(asked, name)
        flag = "--" + name.replace("_", "-")
        if isinstance(getattr(default, name), Struct):  # one that may be None, as the cut-off, is taken whole
            changes[name] = overridden(old, new, flags)
        elif isinstance(old, dict):
            changes[name] = old | {key: _entry(old.get(key), value) for key, value in new.items()}
        elif new != getattr(default, name) or (flag in flags and new is not None):
            changes[name] = new
    return replace(saved, **changes)


def _entry(old: object, new: object) -> object:
    """Merge two choices about one column, or the costs of one class."""
    if isinstance(old, Struct) and isinstance(new, Struct):
        return overridden(old, new, ())
    return old | new if isinstance(old, dict) and isinstance(new, dict) else new
