"""Shares a table's width among its columns, and finds how many lines its names and headings then need."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from nbgui.presentation.grid import Field
from nbgui.views.widgets.grid_painting import BAR_WIDTH, SPARKLINE_WIDTH, SWATCH_WIDTH, WIDEST_SHARE
from nbgui.views.wrapping import Wrapper

MOST_LINES = 3
_WIDEST, _WIDEST_HEADING, _MOST_PADDING = 360, 200, 90
_NARROWEST_TEXT, _NARROWEST_HEADING = 110, 56  # shorter ones are never wrapped
_MOST_SQUEEZED, _MOST_FIGURES_SQUEEZED = 8, 13  # columns; more of them scroll instead
_LONGEST_NAME = 160  # characters; a column with longer cells holds prose, which keeps to one line


class ColumnNeeds:
    """The widths that one column asks for, judged by some rows and its extremes. None includes the padding."""

    def __init__(self, field: Field, rows: Sequence[int], plain: Wrapper, strong: Wrapper) -> None:
        self.field, self._plain, self._strong = field, plain, strong
        cells = (
            set() if field.sparkline else {field.text(row)[: _LONGEST_NAME + 1] for row in (*rows, *field.extreme_rows)}
        )
        self._cells = {cell: plain.width(cell) for cell in cells}
        self._marks = SWATCH_WIDTH * bool(field.swatch)
        self.is_text = not (field.is_figure or field.sparkline)
        self._wraps = self.is_text and not field.is_prose and max(map(len, cells), default=0) <= _LONGEST_NAME

    @cached_property
    def cells(self) -> int:
        """For every cell to be whole on one line."""
        if self.field.sparkline:
            return SPARKLINE_WIDTH
        if self.field.bar:
            return math.ceil(self._plain.width(WIDEST_SHARE)) + BAR_WIDTH
        return math.ceil(max(self._cells.values(), default=0)) + self._marks + 2

    @cached_property
    def wanted(self) -> int:
        heading = self.heading(1)
        if heading > max(self.cells, _WIDEST_HEADING):
            heading = self.heading(2)
        return max(min(self.cells, _WIDEST), min(heading, _WIDEST_HEADING))

    def heading(self, lines: int) -> int:
        """For the heading to take that many lines."""
        whole = self._strong.width(self.field.heading)
        wrapped = max(self._strong.least_width(self.field.heading, lines), min(whole, _NARROWEST_HEADING))
        return math.ceil(max(wrapped, self._plain.width(self.field.caption))) + 2

    def least(self, heading_lines: int, cell_lines: int) -> int:
        """For the heading and the names to take that many lines. A bar shrinks to its figure, and prose is cut."""
        cells = self.cells - BAR_WIDTH if self.field.bar else self.cells
        if self.is_text and cell_lines > 1:
            long = [cell for cell, width in self._cells.items() if self._wraps and width > _NARROWEST_TEXT]
            names = math.ceil(max((self._plain.least_width(cell, cell_lines) for cell in long), default=0))
            cells = min(cells, max(names, _NARROWEST_TEXT) + self._marks + 2)
        return min(self.wanted, max(cells, self.heading(heading_lines)))

    def lines_at(self, width: int) -> tuple[int, int]:
        """Count the lines of the heading and of the tallest cell."""
        room = width - self._marks
        long = [cell for cell, cell_width in self._cells.items() if self._wraps and cell_width > room]
        cell_lines = max((len(self._plain.lines(cell, room)) for cell in long), default=1)
        return len(self._strong.lines(self.field.heading, width)), cell_lines


@dataclass(frozen=True)
class GridLayout:
    widths: list[int]
    """Without the padding."""
    heading_lines: int
    row_lines: int


def laid_out(columns: Sequence[ColumnNeeds], room: int) -> GridLayout:
    """Fit columns into `room` pixels. A table that cannot fit with every name whole scrolls instead."""
    widths = [column.wanted for column in columns]
    is_of_figures = not any(column.is_text for column in columns[1:])
    is_squeezed = len(columns) <= (_MOST_FIGURES_SQUEEZED if is_of_figures else _MOST_SQUEEZED)
    if sum(widths) <= room:
        widths = _widened(columns, room - sum(widths))
    elif is_squeezed:
        widths = _squeezed(columns, sum(widths) - room)
    lines = [column.lines_at(width) for column, width in zip(columns, widths, strict=True)]
    heading_lines = max(heading for heading, _cells in lines)
    row_lines = max(cells for _heading, cells in lines) if is_squeezed else 1
    return GridLayout(widths, min(max(heading_lines, 1), MOST_LINES), min(row_lines, MOST_LINES))


def _widened(columns: Sequence[ColumnNeeds], spare: int) -> list[int]:
    """Give spare room to the texts that are still cut, or else to the bars, or else a little to every column."""
    cut = [column for column in columns if column.cells > column.wanted]
    takers = cut or [column for column in columns if column.field.bar]
    if takers:
        return [column.wanted + spare // len(takers) * (column in takers) for column in columns]
    return [column.wanted + min(spare // len(columns), _MOST_PADDING) for column in columns]


def _squeezed(columns: Sequence[ColumnNeeds], excess: int) -> list[int]:
    """Take room in the order of least harm: from bars, by wrapping headings, and by wrapping names."""
    widths = [column.wanted for column in columns]
    for heading_lines, cell_lines in ((1, 1), (2, 1), (2, 2), (MOST_LINES, 2), (MOST_LINES, MOST_LINES)):
        for index in sorted(range(len(columns)), key=lambda index: -widths[index]):
            if excess > 0:
                given = max(min(excess, widths[index] - columns[index].least(heading_lines, cell_lines)), 0)
                widths[index] -= given
                excess -= given
    return widths
