"""Markdown tables, printed row by row as the figures come in."""

from collections.abc import Iterable, Sequence

_MOST_GROWTH = 15  # ten times the size, with room for caches and for n log n
_SHORTEST_JUDGED = 0.2  # seconds


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column holds names and the others figures."""
    print()
    _print_row(headings)
    _print_row(["---", *["---:"] * (len(headings) - 1)])
    for row in rows:
        _print_row(row)


def marked(figure: str, *, holds: bool) -> str:
    """A figure that misses its target is bold."""
    return figure if holds else f"**{figure}**"


def growth_cell(tenth: float, whole: float) -> str:
    """Give the seconds at full size, and how many times those at a tenth of it they are."""
    growth = whole / tenth
    holds = growth <= _MOST_GROWTH or whole < _SHORTEST_JUDGED
    return marked(f"{whole:.2f} ({growth:.{int(growth < 1)}f}×)", holds=holds)


def _print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
