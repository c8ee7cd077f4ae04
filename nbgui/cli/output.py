"""Printing: results to standard output, notices and progress to standard error."""

import json
import re
import sys
from collections.abc import Iterable

import msgspec

from nbgui.core.messages import Notice
from nbgui.presentation.formats import display_width, shortened
from nbgui.presentation.grid import Grid
from nbgui.presentation.wording import sentence

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_line(text: str = "") -> None:
    print(_inert(text))


def print_json(content: object) -> None:
    # PowerShell decodes what is piped to it with the console's code page, which only ASCII survives.
    print(json.dumps(msgspec.to_builtins(content), ensure_ascii=sys.platform == "win32", indent=2))


def print_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        print(_inert(sentence(notice)), file=sys.stderr)


def print_progress(done: float) -> None:
    """Only on a terminal, where the next line overwrites it."""
    if sys.stderr.isatty():
        print(f"{done:4.0%}", end="\r", file=sys.stderr, flush=True)


def print_grid(grid: Grid, most: int | None = None) -> None:
    lines = [[column.full_heading for column in grid.fields], *grid.lines(most)]
    cells = [[shortened(cell) for cell in line] for line in lines]
    widths = [max(map(display_width, column)) for column in zip(*cells, strict=True)]
    print_line("\n".join(filter(None, (grid.title, grid.note))))
    for line in cells:
        padded = (
            " " * (width - display_width(cell)) + cell
            if column.is_figure
            else cell + " " * (width - display_width(cell))
            for cell, width, column in zip(line, widths, grid.fields, strict=True)
        )
        print_line(("  " + "  ".join(padded)).rstrip())
    print_line(f"  … +{len(grid) - len(lines) + 1:,}\n" if len(grid) >= len(lines) else "")


def _inert(text: str) -> str:
    """A cell must not be able to steer the terminal."""
    return _CONTROL.sub("\ufffd", text)
