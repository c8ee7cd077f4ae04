"""Printing: results to standard output, notices and progress to standard error."""

import json
import re
import sys
from collections.abc import Iterable

import msgspec

from nbgui.core.contract.messages import Notice

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_line(text: str = "") -> None:
    print(_inert(text))


def print_json(content: object) -> None:
    # PowerShell decodes what is piped to it with the console's code page, which only ASCII survives.
    print(json.dumps(msgspec.to_builtins(content), ensure_ascii=sys.platform == "win32", indent=2))


def json_count(rows: float) -> float:
    """Return a count as a whole number, unless weights have given it a fraction."""
    return rows if rows % 1 else int(rows)


def print_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        from nbgui.presentation.wording import sentence  # most runs have nothing to say

        print(_inert(sentence(notice)), file=sys.stderr)


def print_progress(done: float) -> None:
    """Only on a terminal, where the next line overwrites it."""
    if sys.stderr.isatty():
        print(f"{done:4.0%}", end="\r", file=sys.stderr, flush=True)


def _inert(text: str) -> str:
    """A cell must not be able to steer the terminal."""
    return _CONTROL.sub("\ufffd", text)
