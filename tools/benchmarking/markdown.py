"""Markdown tables, printed row by row as the figures come in."""

from collections.abc import Iterable, Sequence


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


def _print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
