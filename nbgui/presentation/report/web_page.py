"""A report as HTML: one web page, or the pieces that a PDF is set from. Also one table, for pasting into Word."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from nbgui.locations import RESOURCES
from nbgui.presentation.figures import Figure
from nbgui.presentation.grid import Field
from nbgui.presentation.language import current_language
from nbgui.presentation.palette import LIGHT
from nbgui.presentation.report.layout import Block, Cell, Report, TableBlock

_ROWS_IN_A_PIECE = 32


def as_html(report: Report, png_of: Callable[[Figure], bytes], *, in_browser: bool = True) -> str:
    """Render a report as one self-contained page."""
    page = _templates().get_template("page.html")
    return page.render(
        title=report.title,
        blocks=report.blocks,
        language=current_language().replace("_", "-"),
        colours=LIGHT,
        in_browser=in_browser,
        lines_of=_heading_lines,
        picture_of=lambda figure: b64encode(png_of(figure)).decode(),
    )


def html_pieces(report: Report, png_of: Callable[[Figure], bytes]) -> list[str | None]:
    """Render a report in pieces that each fit a page. None starts a page."""
    pieces = (piece for block in report.blocks for piece in _cut(block))
    return [as_html(Report("", [piece]), png_of, in_browser=False) if piece else None for piece in pieces]


def three_line_table(fields: Sequence[Field], rows: Sequence[int]) -> str:
    """Render cells as they are shown, with rules above and below the table and under its headings."""
    return _templates().get_template("copied_table.html").render(fields=fields, rows=rows)


def _cut(block: Block) -> Iterator[Block]:
    """Cut a block wherever a table is too long for one piece."""
    piece: Block = []
    for part in block:
        while isinstance(part, TableBlock) and len(part.rows) > _ROWS_IN_A_PIECE:
            yield [*piece, replace(part, rows=part.rows[:_ROWS_IN_A_PIECE])]
            piece, part = [], replace(part, title="", rows=part.rows[_ROWS_IN_A_PIECE:])
        piece.append(part)
    yield piece


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(RESOURCES / "report")
    return Environment(loader=loader, autoescape=True, trim_blocks=True, undefined=StrictUndefined)


def _heading_lines(heading: str) -> list[Cell]:
    """Put a term in brackets on a line of its own. Chinese would otherwise wrap in the middle of it."""
    return [Cell(line, "left") for line in re.split(r" (?=\()|(?<=.)(?=（)", heading, maxsplit=1)]
