"""Refuses a workbook that would not fit in memory, before it is unpacked."""

import re
import zipfile
from typing import IO

from nbgui.core.contract.messages import Refusal
from nbgui.core.data import limits
from nbgui.core.io.readers.source_file import SourceFile
from nbgui.core.runtime.progress import Progress

_CHUNK_BYTES = 2**20
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,10})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,10})"[^>/]*>')


def check_size(file: SourceFile, progress: Progress) -> None:
    too_large = Refusal("workbook_too_large", file=file.name, megabytes=limits.MAX_UNPACKED_BYTES >> 20)
    if file.size > limits.MAX_UNPACKED_BYTES:
        raise too_large
    if not file.start(2).startswith(b"PK"):
        return
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
            raise too_large
        for member in archive.infolist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
                with archive.open(member) as sheet:
                    if _span(sheet, member.file_size, progress) > limits.MAX_SHEET_CELLS:
                        raise Refusal("sheet_too_large", file=file.name, limit=limits.MAX_SHEET_CELLS)


def _span(sheet: IO[bytes], size: int, progress: Progress) -> int:
    """Count the cells from A1 to the last filled one. A sheet is held whole, so a far stray cell costs gigabytes."""
    chunk = sheet.read(_CHUNK_BYTES)
    stated = _DIMENSION.search(chunk)
    # The stated size counts cells that are only formatted, so it can clear a long sheet but not condemn one.
    if size > _CHUNK_BYTES and stated and (span := column_number(stated[1]) * int(stated[2])) <= limits.MAX_SHEET_CELLS:
        return span
    width = height = 0
    while chunk:
        progress.check()
        if cells := _FILLED_CELL.findall(chunk):
            columns, rows = map(set, zip(*cells, strict=True))
            width, height = max(width, *map(column_number, columns)), max(height, *map(int, rows))
        following = sheet.read(_CHUNK_BYTES)
        chunk = following and chunk[-100:] + following
    return width * height


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**index for index, letter in enumerate(reversed(letters)))
