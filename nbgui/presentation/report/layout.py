"""The parts that a report is made of, and their HTML."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Literal, TypeAlias

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from nbgui.core.contract.messages import Notice
from nbgui.locations import RESOURCES
from nbgui.presentation.figures import Figure
from nbgui.presentation.formats import display_width, shortened
from nbgui.presentation.grid import Field, Grid
from nbgui.presentation.language import _, current_language, ngettext
from nbgui.presentation.palette import LIGHT, class_colour
from nbgui.presentation.wording import sentence

PAGE_WIDTH = 700  # pixels
_ROWS_IN_A_BLOCK = 32
_LONGEST_TEXT = 200  # anything shorter wraps, and is never cut
_LONGEST_UNWRAPPED = 22
_MOST_NOTICES = 12
_FEW_FIELDS = 5
_DEEPEST_SHADE = 0.5


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar = "paragraph"
    text: str
    role: Literal["h1", "h2", "topic", "eyebrow", "title", "muted", "note"] = "muted"


@dataclass(frozen=True)
class Bullets:
    kind: ClassVar = "bullets"
    points: Sequence[str]


@dataclass(frozen=True)
class Box:
    kind: ClassVar = "box"
    text: str
    role: Literal["verdict", "notice", "warning"]
    lead: str = ""


@dataclass(frozen=True)
class Tiles:
    kind: ClassVar = "tiles"
    figures: Sequence[tuple[str, str, str]]
    """Each has a name, a value and a meaning."""


@dataclass(frozen=True)
class Charts:
    """Charts that stand side by side."""

    kind: ClassVar = "charts"
    figures: Sequence[Figure]
    height: int = 240

    @property
    def width(self) -> int:
        return PAGE_WIDTH // len(self.figures) - 2


@dataclass(frozen=True)
class Cell:
    text: str
    align: str
    shade: str = ""
    swatch: str = ""
    bar: float | None = None
    width: int = 0
    """In percent."""

    @property
    def wraps(self) -> bool:
        """A figure or a short name stays on one line, even if it has a hyphen or is Chinese."""
        return self.align == "left" and display_width(self.text) > _LONGEST_UNWRAPPED


@dataclass(frozen=True)
class TableBlock:
    kind: ClassVar = "cells"
    headings: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    is_compact: bool


Part: TypeAlias = Paragraph | Bullets | Box | Tiles | Charts | TableBlock
Block: TypeAlias = list[Part]
"""Parts that stay together on a page."""

NEW_PAGE: Block = []
"""What follows it starts a page."""


def led_by(lead: Paragraph, blocks: Iterable[Block]) -> Iterator[Block]:
    for index, block in enumerate(blocks):
        yield block if index else [lead, *block]


def notice_blocks(notices: Sequence[Notice]) -> Iterator[Block]:
    for notice in notices[:_MOST_NOTICES]:
        yield [Box(sentence(notice), "warning" if notice.warning else "notice")]
    if (more := len(notices) - _MOST_NOTICES) > 0:
        text = ngettext("{count:,} more notice is left out.", "{count:,} more notices are left out.", more)
        yield [Paragraph(text.format(count=more), "note")]


def table_blocks(grid: Grid, most: int | None = None, *, compact: bool = False) -> Iterator[Block]:
    """Lay out the first `most` rows of a grid, in blocks that each fit a page."""
    rows = grid.rows()[:most].tolist()
    headings = [_heading(field, len(grid.fields), compact) for field in grid.fields]
    cut = _("Showing {shown:,} of {rows:,} rows").format(shown=len(rows), rows=len(grid))
    note = " · ".join(filter(None, (grid.note, cut if len(rows) < len(grid) else "")))
    for start in range(0, len(rows), _ROWS_IN_A_BLOCK):
        cells = [[_cell(field, row, compact) for field in grid.fields] for row in rows[start:][:_ROWS_IN_A_BLOCK]]
        block: Block = [Paragraph(shortened(grid.title, _LONGEST_TEXT), "title"), TableBlock(headings, cells, compact)]
        yield [*block, Paragraph(note, "note")] if note and start + _ROWS_IN_A_BLOCK >= len(rows) else block


def as_html(title: str, blocks: Sequence[Block], png_of: Callable[[Figure], bytes], *, in_browser: bool) -> str:
    """Render the blocks as one self-contained HTML page."""
    page = _templates().get_template("page.html")
    return page.render(
        title=title,
        blocks=blocks,
        language=current_language().replace("_", "-"),
        colours=LIGHT,
        in_browser=in_browser,
        lines_of=_heading_lines,
        picture_of=lambda figure: b64encode(png_of(figure)).decode(),
    )


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(RESOURCES / "report")
    return Environment(loader=loader, autoescape=True, trim_blocks=True, undefined=StrictUndefined)


def _heading_lines(heading: str) -> list[Cell]:
    """Put a term in brackets on a line of its own. Chinese would otherwise wrap in the middle of it."""
    return [Cell(line, "left") for line in re.split(r" (?=\()|(?<=.)(?=（)", heading, maxsplit=1)]


def _heading(field: Field, fields: int, compact: bool) -> Cell:
    width = 90 // fields if field.is_figure and fields > _FEW_FIELDS else 0
    text = shortened(field.heading if compact else field.full_heading, _LONGEST_TEXT)
    return Cell(text, _alignment(field, compact), bar=0 if field.bar else None, width=width)


def _alignment(field: Field, compact: bool) -> str:
    if not field.is_figure:
        return "left"
    return "center" if compact else "right"


def _cell(field: Field, row: int, compact: bool) -> Cell:
    text = shortened(field.text(row), _LONGEST_TEXT)
    marked = field.swatch(row) if field.swatch else None
    index, strength = (field.tint and field.tint(row)) or (None, 0.0)
    colour = LIGHT.accent if index is None else class_colour(index)
    tint = _paler(colour, strength * _DEEPEST_SHADE) if strength else ""
    shade = colour if field.bar else tint
    swatch = "" if marked is None else class_colour(marked)
    return Cell(text, _alignment(field, compact), shade, swatch, strength if field.bar else None)


def _paler(colour: str, strength: float) -> str:
    return "#" + bytes(round(255 - (255 - part) * strength) for part in bytes.fromhex(colour[1:])).hex()
