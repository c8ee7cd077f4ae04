"""The parts that a report is made of. Word, the PDF and the web page are each written from these."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, count
from typing import ClassVar, Literal, Self, TypeAlias

from nbgui.core.contract.messages import Notice
from nbgui.presentation import formats
from nbgui.presentation.figures import Figure
from nbgui.presentation.formats import display_width, shortened
from nbgui.presentation.grid import Field, Grid
from nbgui.presentation.language import _, ngettext, sentences
from nbgui.presentation.palette import LIGHT, class_colour
from nbgui.presentation.wording import sentence

ENDINGS = (".docx", ".pdf", ".html", ".htm")
PAGE_WIDTH = 700  # pixels
_CHART_HEIGHT, _LEAST_CHART_HEIGHT, _AXIS_HEIGHT = 200, 130, 70
_LONGEST_TEXT, _LONGEST_PROSE = 200, 1000  # anything shorter wraps, and is never cut
_LONGEST_UNWRAPPED = 22
_MOST_NOTICES = 12
_FEW_FIELDS, _MANY_FIELDS = 5, 9
_DEEPEST_SHADE = 0.5


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar = "paragraph"
    text: str
    role: Literal["h1", "h2", "topic", "eyebrow", "title", "body", "note"] = "body"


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
    is_tight: bool = False
    """Its table has so many columns that even a short text must wrap."""

    @property
    def wraps(self) -> bool:
        """A figure or a short name stays on one line, even if it has a hyphen or is Chinese."""
        return self.align == "left" and (self.is_tight or display_width(self.text) > _LONGEST_UNWRAPPED)


@dataclass(frozen=True)
class TableBlock:
    kind: ClassVar = "cells"
    title: str
    headings: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    is_compact: bool


Part: TypeAlias = Paragraph | Bullets | Box | Tiles | Charts | TableBlock
Block: TypeAlias = list[Part]
"""Parts that stay together on a page."""

NEW_PAGE: Block = []
"""What follows an empty block starts a page."""


@dataclass(frozen=True)
class Report:
    title: str
    blocks: Sequence[Block]

    @classmethod
    def numbered(cls, title: str, blocks: Iterable[Block]) -> Self:
        """Number the tables and the charts, so that a reader can cite them."""
        tables, charts = count(1), count(1)

        def chart_with_number(figure: Figure) -> Figure:
            return replace(figure, title=_("Figure {number}. {title}").format(number=next(charts), title=figure.title))

        def with_number(part: Part) -> Part:
            if isinstance(part, TableBlock):
                return replace(part, title=_("Table {number}. {title}").format(number=next(tables), title=part.title))
            if isinstance(part, Charts):
                return replace(part, figures=list(map(chart_with_number, part.figures)))
            return part

        return cls(title, [list(map(with_number, block)) for block in blocks])

    @property
    def charts(self) -> list[Charts]:
        return [part for block in self.blocks for part in block if isinstance(part, Charts)]


def words_of(blocks: Iterable[Block]) -> Iterator[str]:
    """Yield every text in which some blocks can name a column."""
    for part in chain.from_iterable(blocks):
        match part:
            case Paragraph():
                yield part.text
            case Box():
                yield from (part.lead, part.text)
            case Bullets():
                yield from part.points
            case TableBlock():
                yield from (part.title, *(cell.text for cell in chain(part.headings, *part.rows)))
            case Charts():
                for figure in part.figures:
                    yield from (figure.title, figure.x.title, figure.y.title)
                    yield from (name for _place, name in figure.y.ticks or ())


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
    """Lay out the first `most` rows of a grid with its note, unless it has no row."""
    if not (rows := grid.rows()[:most].tolist()):
        return
    fields = list(map(_with_round_counts, grid.fields))
    headings = [_heading(field, len(fields), compact) for field in fields]
    cells = [[_cell(field, row, compact) for field in fields] for row in rows]
    if len(grid.fields) >= _MANY_FIELDS:
        cells = [[replace(cell, is_tight=True) for cell in line] for line in cells]
    table = TableBlock(shortened(grid.title, _LONGEST_TEXT), headings, cells, compact)
    cut = _("Only the first {shown:,} of {rows:,} lines are shown.").format(shown=len(rows), rows=len(grid))
    note = sentences(grid.note, cut if len(rows) < len(grid) else "")
    yield [table, Paragraph(note, "note")] if note else [table]


def chart_block(figure: Figure, note: str = "") -> Block:
    """Lay out one chart across the page, as tall as its rows need."""
    height = figure.least_height + _AXIS_HEIGHT if figure.least_height else _CHART_HEIGHT
    chart = Charts([figure], max(height, _LEAST_CHART_HEIGHT))
    return [chart, Paragraph(note, "note")] if note else [chart]


def topic(title: str, *parts: Part) -> Block:
    return [Paragraph(title, "topic"), *parts]


def _with_round_counts(field: Field) -> Field:
    """Give weighted counts one decimal, where the window shows five digits."""
    if field.format not in (formats.count, formats.sparse_count) or not (field.values % 1).any():
        return field
    return replace(field, format=partial(formats.fixed, decimals=1)) if field.values.max() >= 1 else field


def _heading(field: Field, fields: int, compact: bool) -> Cell:
    width = 90 // fields if field.is_figure and fields > _FEW_FIELDS else 0
    text = shortened(field.heading if compact else field.full_heading, _LONGEST_TEXT)
    return Cell(text, _alignment(field, compact), bar=0 if field.bar else None, width=width)


def _alignment(field: Field, compact: bool) -> str:
    if not field.is_figure:
        return "left"
    return "center" if compact else "right"


def _cell(field: Field, row: int, compact: bool) -> Cell:
    text = shortened(field.text(row), _LONGEST_PROSE if field.is_prose else _LONGEST_TEXT)
    marked = field.swatch(row) if field.swatch else None
    index, strength = (field.tint and field.tint(row)) or (None, 0.0)
    colour = LIGHT.accent if index is None else class_colour(index)
    tint = _paler(colour, strength * _DEEPEST_SHADE) if strength else ""
    shade = colour if field.bar else tint
    swatch = "" if marked is None else class_colour(marked)
    return Cell(text, _alignment(field, compact), shade, swatch, strength if field.bar else None)


def _paler(colour: str, strength: float) -> str:
    return "#" + bytes(round(255 - (255 - part) * strength) for part in bytes.fromhex(colour[1:])).hex()
