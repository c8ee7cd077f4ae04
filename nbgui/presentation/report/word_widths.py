"""Fits a table to the width of a Word page. A word processor would break a figure that its column cannot hold."""

import re
from collections.abc import Sequence

import numpy as np

from nbgui.core.runtime.arrays import Floats
from nbgui.presentation.formats import display_width
from nbgui.presentation.report.layout import Cell, TableBlock
from nbgui.presentation.report.word_styles import CELL_SIZES, TEXT_WIDTH

CELL_MARGIN = 3.5  # points, on each side
_SLACK = 3.0  # points in each column, for a wide sign such as %
_LETTER = 0.63  # of the font's size; wide enough for the fonts that stand in where Times New Roman is missing
_WIDEST, _LONGEST_WORD, _SHORTEST_LINE = 70, 24, 4  # letters
_SIZES_FOR_ONE_LINE = 2


def fitted(table: TableBlock) -> tuple[str, list[float]]:
    """Return the style of a table's cells, and the widths of its columns in points.

    The text gets smaller until short cells fit on one line or, failing that, until no word is broken.
    """
    columns = list(zip(table.headings, *table.rows, strict=True))
    words = np.array([max(_longest_word(cell.text) for cell in cells) for cells in columns], float)
    lines = np.maximum(words, [_longest_short_cell(cells[1:]) for cells in columns])
    whole = np.maximum(lines, [min(max(display_width(cell.text) for cell in cells), _WIDEST) for cells in columns])
    padding = 2 * CELL_MARGIN + _SLACK
    room = TEXT_WIDTH.pt - padding * len(columns)
    letters = {style: room / (_LETTER * size) for style, size in CELL_SIZES.items()}
    styles = list(letters)
    fitting = [style for style in styles[:_SIZES_FOR_ONE_LINE] if lines.sum() <= letters[style]]
    fitting += [style for style in styles[1:] if words.sum() <= letters[style]]
    style = next(iter(fitting), styles[-1])
    widths = _grown(_grown(words, lines, letters[style]), whole, letters[style])
    return style, (room * widths / widths.sum() + padding).tolist()


def _grown(widths: Floats, wanted: Floats, total: float) -> Floats:
    """Move the widths towards those that are wanted, as far as the total allows."""
    lacking = wanted - widths
    return np.asarray(widths + lacking * np.clip((total - widths.sum()) / (lacking.sum() or 1), 0, 1))


def _longest_short_cell(cells: Sequence[Cell]) -> int:
    return max((display_width(cell.text) for cell in cells if not cell.wraps and cell.align != "center"), default=0)


def _longest_word(text: str) -> int:
    """Measure what cannot wrap. Chinese can wrap anywhere, but not well after every character."""
    longest = max(map(len, re.findall(r"[!-~À-ɏ−]+", text)), default=0)
    return max(min(longest, _LONGEST_WORD), min(display_width(text), _SHORTEST_LINE), 1)
