"""Saved values as JSON text. It uses the standard library's encoder, because a file's name may not be valid Unicode."""

import json
from typing import Any

import msgspec

from nbgui.core.contract.messages import Refusal


def to_json(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value))


def from_json(text: str, kind: Any) -> Any:
    """Decode and validate a value of type `kind`. Raises `ValueError` if the text holds anything else."""
    try:
        return msgspec.convert(json.loads(text), kind, str_keys=True)
    except (msgspec.MsgspecError, Refusal, RecursionError) as error:
        raise ValueError("not the expected value") from error
