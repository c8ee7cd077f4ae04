"""Prints a grid as aligned columns."""

from nbgui.cli.output import print_line
from nbgui.presentation.formats import display_width, shortened
from nbgui.presentation.grid import Grid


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
