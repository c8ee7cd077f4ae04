"""Values as the text that preferences and recovery keep. The standard encoder, as a file's name may not be Unicode."""

import json
from typing import Any

import msgspec

from nbgui.core.messages import Refusal


def as_text(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value))


def from_text(text: str, kind: Any) -> Any:
    """None if it is not such a value."""
    try:
        return msgspec.convert(json.loads(text), kind, str_keys=True)
    except (ValueError, msgspec.MsgspecError, Refusal):
        return None
