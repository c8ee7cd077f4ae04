"""What an .xlsx sheet says beside its values: hidden rows and columns, uncalculated formulas, and number formats."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import IO
from xml.etree import ElementTree

import pyarrow as pa

from nbgui.core.contract.messages import Notice
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.io.layout.names import column_names
from nbgui.core.io.layout.row_source import RowSource
from nbgui.core.io.readers.source_file import SourceFile
from nbgui.core.io.readers.workbook_size import column_number
from nbgui.core.runtime.progress import Progress

_CHUNK_BYTES = 2**20
_PERCENT = "%"
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col) [^>]*hidden="(?:1|true)"[^>]*>')
_ATTRIBUTE = re.compile(rb'(\w+)="([^"]*)"')
_FORMULA = re.compile(rb'c r="([A-Z]+)\d+"([^>]*)><(?:\w+:)?f\b[^>]*>(?:[^<]*</(?:\w+:)?f>)?(?:<(?:\w+:)?v>([^<]*))?')
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[+-]\d{1,3})?")


@dataclass
class SheetDetails:
    """Rows and columns count from 0, at A1."""

    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    uncalculated_columns: set[int] = field(default_factory=set)
    formats: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    """By column and row: "%" for a percentage, or the zeros that a code is padded to."""

    def formatted(self, columns: list[pa.Array], top: int, left: int) -> list[pa.Array]:
        """Write codes and percentages as the sheet shows them, 00501 and 7%. The columns start at `top`, `left`."""
        columns = list(columns)
        for index, formats in self.formats.items():
            if 0 <= index - left < len(columns):
                cells = enumerate(columns[index - left].to_pylist(), top)
                columns[index - left] = strings_of(_formatted(cell, formats.get(row)) for row, cell in cells)
        return columns

    def notices(self, source: RowSource, left: int) -> Iterator[Notice]:
        names = list(enumerate(column_names(source.header.headings or [""] * source.width), left))
        if uncalculated := tuple(name for index, name in names if index in self.uncalculated_columns):
            yield Notice("formulas_not_calculated", {"columns": uncalculated}, warning=True)
        if rows := [row for row in self.hidden_rows if row >= source.header.first_data_row]:
            yield Notice("hidden_rows", {"count": len(rows), "row": rows[0] + 1}, warning=True)
        if hidden := tuple(name for index, name in names if any(index in span for span in self.hidden_columns)):
            yield Notice("hidden_columns", {"columns": hidden}, warning=True)


def read_details(file: SourceFile, sheet: str, progress: Progress) -> SheetDetails:
    """Scan one sheet's XML. Other kinds of workbook give no details."""
    details = SheetDetails()
    if not file.start(2).startswith(b"PK"):
        return details
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        member = _sheet_member(archive, sheet)
        if member is None:
            return details
        styles = _styles(archive)
        styled = re.compile(rb'c r="([A-Z]+)(\d+)"(?: t="n")? s="(%b)"(?: t="n")?>' % b"|".join(styles))
        results: dict[int, set[bytes]] = defaultdict(set)
        with archive.open(member) as xml:
            for chunk in _whole_rows(xml):
                progress.check()
                if b"hidden=" in chunk:
                    _add_hidden(details, chunk)
                if b"f>" in chunk:
                    _add_formula_results(results, chunk)
                for letters, row, style in styled.findall(chunk) if styles else ():
                    details.formats[column_number(letters) - 1][int(row) - 1] = styles[style]
        # Some programs write 0 for every result, and leave it to Excel to calculate when the file is opened.
        are_zeros = b"fullCalcOnLoad" in archive.read("xl/workbook.xml") and all(
            one == {b"0"} for one in results.values()
        )
        details.uncalculated_columns = {index for index, found in results.items() if are_zeros or b"" in found}
    return details


def _sheet_member(archive: zipfile.ZipFile, sheet: str) -> str | None:
    members = set(archive.namelist())
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= members:
        return None
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for entry in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        if entry.get("name") == sheet:
            link = next((value for key, value in entry.items() if key.endswith("}id")), None)
            member = "xl/" + targets.get(link, "").removeprefix("/").removeprefix("xl/")
            return member if member in members else None
    return None


def _styles(archive: zipfile.ZipFile) -> dict[bytes, str]:
    """Return the numbers of the cell styles that show a percentage or pad with zeros, each with its format."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    root = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = root.iterfind("{*}numFmts/{*}numFmt")
    codes = _BUILT_IN_FORMATS | {one.get("numFmtId", ""): one.get("formatCode", "") for one in own}
    styles = {}
    for number, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        code = re.sub(r"_.|\[\w*\]", "", codes.get(style.get("numFmtId", ""), "").split(";")[0]).strip()
        if re.fullmatch(r"[+#0,.]+ ?%|0{2,30}", code):
            styles[b"%d" % number] = _PERCENT if code.endswith(_PERCENT) else code
    return styles


def _whole_rows(xml: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while chunk := xml.read(_CHUNK_BYTES):
        rows, end, rest = (rest + chunk).rpartition(b"row>")
        yield rows + end
    yield rest


def _add_hidden(details: SheetDetails, chunk: bytes) -> None:
    for found in _HIDDEN.finditer(chunk):
        numbers = {name: int(value) for name, value in _ATTRIBUTE.findall(found[0]) if value.isdigit()}
        if found[1] == b"col":
            details.hidden_columns.append(range(numbers.get(b"min", 0) - 1, numbers.get(b"max", 0)))
        elif b"r" in numbers and not found[0].endswith(b"/>"):
            details.hidden_rows.append(numbers[b"r"] - 1)


def _add_formula_results(results: dict[int, set[bytes]], chunk: bytes) -> None:
    """Note whether each column's formulas gave nothing, 0 or something else. Empty text is a result."""
    for letters, attributes, value in set(_FORMULA.findall(chunk)):
        is_other = value not in (b"", b"0") or b't="str"' in attributes
        results[column_number(letters) - 1].add(b"other" if is_other else value)


def _formatted(cell: str, code: str | None) -> str:
    if code is None or not _NUMBER.fullmatch(cell):
        return cell
    if code == _PERCENT:
        return f"{(Decimal(cell) * 100).normalize():f}%"
    return cell.zfill(len(code)) if cell.isdigit() else cell
