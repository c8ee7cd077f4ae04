"""The tables of a web page, and Excel 2003's XML: both are often exported under the name .xls."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from dataclasses import replace as replace_field
from typing import Any

from lxml import etree
from msgspec.structs import replace

from nbgui.core.contract.choices import ReadOptions
from nbgui.core.contract.messages import Refusal
from nbgui.core.data import limits
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.io.layout.row_source import Expectation, RowSource
from nbgui.core.io.readers.sheets import (
    PREVIEW_ROWS,
    Preview,
    chosen_sheet,
    guess_notices,
    likeliest_sheet,
    sheet_source,
)
from nbgui.core.io.readers.source_file import SourceFile, refusing_damage
from nbgui.core.runtime.progress import Progress

_SPREADSHEET_XML = "urn:schemas-microsoft-com:office:spreadsheet"

_SS = f"{{{_SPREADSHEET_XML}}}"
_WIDEST_SPAN = 1000


@dataclass(frozen=True)
class _Cell:
    text: str
    columns: int = 1
    rows: int = 1
    index: int = 0
    """The first column that it may be in."""


def read_web_page(
    file: SourceFile, options: ReadOptions, expected: Expectation | None, progress: Progress
) -> RowSource:
    with refusing_damage(file, "HTML"):
        page = etree.fromstring(file.whole_text(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
        etree.strip_elements(page, "script", "style", etree.Comment, with_tail=False)
        for element in page.iter("br", "p", "div", "li"):
            element.tail = " " + (element.tail or "")
        # A table that holds others only lays out the page.
        inner = [table for table in page.iter("table") if table.find(".//table") is None]
        tables = {
            f"Table {number}": _grid(file, map(_html_cells, table.iter("tr")), progress)
            for number, table in enumerate(inner, 1)
        }
    return _source(file, tables, options, expected, progress)


def read_spreadsheet_xml(
    file: SourceFile, options: ReadOptions, expected: Expectation | None, progress: Progress
) -> RowSource:
    with refusing_damage(file, "Excel XML"):
        book = etree.fromstring(file.whole_text().lstrip(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
        tables = {
            sheet.get(_SS + "Name", str(number)): _grid(file, map(_xml_cells, sheet.iter(_SS + "Row")), progress)
            for number, sheet in enumerate(book.iter(_SS + "Worksheet"), 1)
        }
    source = _source(file, tables, options, expected, progress)
    return replace_field(source, declared=replace_field(source.declared, has_typed_numbers=True))


def _html_cells(row: Any) -> Iterator[_Cell]:
    for cell in row.iter("td", "th"):
        text = " ".join("".join(cell.itertext()).split())
        yield _Cell(text, _number(cell.get("colspan"), 1), _number(cell.get("rowspan"), 1))


def _xml_cells(row: Any) -> Iterator[_Cell]:
    for cell in row.iterfind(_SS + "Cell"):
        text = "".join(piece for data in cell.iterfind(_SS + "Data") for piece in data.itertext())
        across, down, index = (_number(cell.get(_SS + name), 0) for name in ("MergeAcross", "MergeDown", "Index"))
        yield _Cell(text.removesuffix("T00:00:00.000"), across + 1, down + 1, index - 1)


def _number(written: str | None, default: int) -> int:
    return max(int(written[:9]), default) if written and written.isdecimal() else default


def _grid(file: SourceFile, rows: Iterable[Iterable[_Cell]], progress: Progress) -> list[list[str]]:
    """Lay the cells out. One that spans rows is the value of each; one that spans columns is in the first."""
    grid: list[list[str]] = []
    spanning: dict[int, tuple[str, int]] = {}
    width = 0
    for number, cells in enumerate(rows):
        progress.check()
        spanning = {index: span for index, span in spanning.items() if span[1] > number}
        row, index = {index: text for index, (text, _) in spanning.items()}, 0
        for cell in cells:
            index = max(index, min(cell.index, limits.MAX_COLUMNS))
            while index in row:
                index += 1
            for offset in range(min(cell.columns, _WIDEST_SPAN)):
                row[index + offset] = "" if offset else cell.text
                if cell.rows > 1:
                    spanning[index + offset] = (row[index + offset], number + cell.rows)
        width = max(width, max(row, default=-1) + 1)
        if width * (number + 1) > limits.MAX_SHEET_CELLS:
            raise Refusal("too_many_cells", file=file.name, limit=limits.MAX_SHEET_CELLS)
        grid.append([row.get(index, "") for index in range(max(row, default=-1) + 1)])
    return [row + [""] * (width - len(row)) for row in grid] if width else []


def _source(
    file: SourceFile,
    tables: dict[str, list[list[str]]],
    options: ReadOptions,
    expected: Expectation | None,
    progress: Progress,
) -> RowSource:
    names = tuple(tables)
    chosen = chosen_sheet(file, options, names)

    def preview(name: str) -> Preview:
        return Preview(name, tables[name][:PREVIEW_ROWS], len(tables[name]))

    name = likeliest_sheet(names if chosen is None else [chosen], preview, expected, progress)
    if name is None:
        raise Refusal("no_table", file=file.name)
    source = sheet_source(file, [strings_of(cells) for cells in zip(*tables[name], strict=True)], 0, options, expected)
    guessed = guess_notices("table_guessed", name, names) if chosen is None else ()
    has_several = len(names) > 1
    return replace_field(
        source,
        layout=replace(source.layout, encoding=file.encoding, sheet=name if has_several else None),
        sheets=names if has_several else (),
        notices=(*file.encoding_notices(options), *source.notices, *guessed),
    )
