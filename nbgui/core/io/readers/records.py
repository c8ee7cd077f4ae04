"""Cuts a block of delimited text into records and cells, however uneven its lines or careless its quotes.

A quotation mark wraps a cell only if it opens the cell and its partner closes it. Any other is an ordinary
character, so one that is never closed cannot swallow the lines after it.
"""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from numpy.typing import NDArray

from nbgui.core.contract.choices import LINES, SPACES
from nbgui.core.data import limits
from nbgui.core.data.cells.strings import flags_of, is_blank, matches
from nbgui.core.io.readers.encodings import as_one_value
from nbgui.core.runtime.arrays import Flags, Ints

_STAND_IN = "\x1f"
"""For a separator of several bytes."""
_MOST_STEPS_BACK = 50
_LF, _CR = ord("\n"), ord("\r")


class Dialect(Struct, frozen=True):
    separator: str
    quotes: bool = True
    line_breaks_in_cells: bool = True

    @property
    def marks(self) -> str:
        """The single bytes that end a cell within a line."""
        return {SPACES: " \t", LINES: ""}.get(self.separator, self.separator if self.separator.isascii() else _STAND_IN)


@dataclass(frozen=True)
class Records:
    cells: pa.StringArray
    starts: Ints
    """(records + 1,) where each record's cells start. An empty line is a record of one empty cell."""
    lines: Ints
    """(records,) the line that each starts on, from 0."""
    unclosed: Ints
    """The lines that have a cell with an opening quotation mark and no closing one."""

    def __len__(self) -> int:
        return len(self.lines)

    def used_widths(self) -> Ints:
        """(records,) the number of cells up to the last filled one."""
        ends = np.where(is_blank(self.cells), 0, np.arange(1, len(self.cells) + 1))
        return np.asarray(np.maximum(np.maximum.reduceat(ends, self.starts[:-1]) - self.starts[:-1], 0))

    def rows(self, most: int) -> list[list[str]]:
        starts = self.starts[: most + 1].tolist()
        cells = self.cells[: starts[-1]].to_pylist()
        return [cells[start:end] for start, end in pairwise(starts)]


def split_records(block: bytes, dialect: Dialect) -> Records:
    if not block.endswith((b"\n", b"\r")):
        block += b"\n"
    block = _with_stand_ins(block, dialect)
    data = np.frombuffer(block, np.uint8)
    quoted = _quoted_bytes(block, dialect, may_continue=False)
    line_ends, halves = _line_ends(data)
    is_end = line_ends.copy()
    for mark in dialect.marks.encode():
        is_end |= data == mark
    is_end &= ~quoted
    halves &= ~quoted

    ends = np.flatnonzero(is_end)
    firsts = np.append(0, ends[:-1] + 1)
    lengths = ends - firsts - halves[ends - 1]
    offsets = np.append(0, np.cumsum(lengths)).astype(np.int32)
    cells = pa.StringArray.from_buffers(len(ends), pa.py_buffer(offsets), pa.py_buffer(data[~(is_end | halves)]))
    is_quoted, ends_record = quoted[firsts], line_ends[ends]
    if dialect.separator == SPACES:
        kept = _cells_between_spaces(lengths > 0, ends_record)
        records: Ints = (np.cumsum(ends_record) - ends_record)[kept]
        cells, is_quoted, firsts = cells.filter(kept), is_quoted[kept], firsts[kept]
        ends_record = np.append(records[1:] != records[:-1], True)

    starts = np.append(0, np.flatnonzero(ends_record) + 1)
    line_end_offsets = np.flatnonzero(line_ends)
    unclosed = np.zeros(0, np.int64)
    if dialect.quotes and b'"' in block:
        unclosed = np.searchsorted(line_end_offsets, firsts[~is_quoted & matches(cells, '^ *"[^"]*$')])
        cells = _strip_quotes(cells, is_quoted)
    if dialect.marks == _STAND_IN:
        cells = pc.replace_substring(cells, _STAND_IN, dialect.separator)
    return Records(cells, starts, np.searchsorted(line_end_offsets, firsts[starts[:-1]]), unclosed)


def count_lines(block: bytes) -> int:
    data = np.frombuffer(block, np.uint8)
    return int(np.count_nonzero(_line_ends(data)[0] if b"\r" in block else data == _LF))


def is_regular(block: bytes | memoryview, dialect: Dialect) -> bool:
    """Whether every cell that opens with a quotation mark is wrapped just as the CSV standard has it."""
    ends = "".join(f"\\x{mark:02x}" for mark in dialect.marks.encode()) + r"\r\n"
    inside = '[^"]' if dialect.line_breaks_in_cells else r'[^"\r\n]'
    cell = rf'(?:"(?:{inside}|"")*"| *(?:[^ "{ends}][^{ends}]*)?)'
    return bool(flags_of(pc.match_substring_regex(as_one_value(block), rf"\A(?:{cell}[{ends}])*{cell}\z"))[0])


def end_of_whole_records(block: bytes, dialect: Dialect) -> tuple[int, bool]:
    """Find the end of the last whole record in `block`, or 0, and whether the text before it is known to be regular."""
    end = _after_last_line(block, len(block))
    if not (dialect.quotes and b'"' in block):
        return end, True
    if not dialect.line_breaks_in_cells:
        return end, False
    if dialect.marks != _STAND_IN:
        for guess in dict.fromkeys((_after_paired_quotes(block, end), end)):
            if guess and is_regular(memoryview(block)[:guess], dialect):
                return guess, True
    padded = _with_stand_ins(block[:end], dialect, same_length=True)
    quoted = _quoted_bytes(padded, dialect, may_continue=len(block) <= limits.MAX_CELL_BYTES)
    ends = np.flatnonzero(_line_ends(np.frombuffer(padded, np.uint8))[0] & ~quoted)
    return (int(ends[-1]) + 1 if len(ends) else 0), False


def _after_paired_quotes(block: bytes, end: int) -> int:
    """Find the end of a line shortly before `end` that has an even number of quotation marks before it, or 0."""
    quotes = np.flatnonzero(np.frombuffer(block, np.uint8)[:end] == ord('"'))
    for _ in range(_MOST_STEPS_BACK):
        before = int(np.searchsorted(quotes, end))
        if before % 2 == 0:
            return end
        end = _after_last_line(block, int(quotes[before - 1]))
    return 0


def _after_last_line(block: bytes, before: int) -> int:
    # A final CR may be half of a line end.
    feed = block.rfind(b"\n", 0, before)
    return max(feed, block.rfind(b"\r", feed + 1, min(before, len(block) - 1))) + 1


def _with_stand_ins(block: bytes, dialect: Dialect, same_length: bool = False) -> bytes:
    if dialect.marks != _STAND_IN:
        return block
    separator = dialect.separator.encode()
    return block.replace(separator, _STAND_IN.encode() * (len(separator) if same_length else 1))


def _line_ends(data: NDArray[np.uint8]) -> tuple[Flags, Flags]:
    """Which bytes end a line, and which are the CR of a CR LF."""
    feeds, returns = data == _LF, data == _CR
    halves = returns.copy()
    halves[:-1] &= feeds[1:]
    halves[-1:] = False
    return feeds | (returns & ~halves), halves


def _quoted_bytes(block: bytes, dialect: Dialect, may_continue: bool) -> Flags:
    if not (dialect.quotes and b'"' in block):
        return np.zeros(len(block), np.bool_)
    pieces = _quoted_cell(dialect, may_continue).split(block)
    lengths = np.fromiter(map(len, pieces), np.int64, len(pieces))
    return np.repeat(np.arange(len(pieces)) % 2 == 1, lengths)


@cache
def _quoted_cell(dialect: Dialect, may_continue: bool) -> re.Pattern[bytes]:
    ends = re.escape(dialect.marks) + r"\r\n"
    inside = '[^"]' if dialect.line_breaks_in_cells else r'[^"\r\n]'
    padding = "" if dialect.separator == SPACES else " *+"
    closing = rf'"{padding}(?![^{ends}])' + (r"|\Z" if may_continue else "")
    return re.compile(rf'(?<![^{ends}])({padding}"{inside}*+(?:""{inside}*+)*+(?:{closing}))'.encode())


def _cells_between_spaces(is_filled: Flags, ends_record: Flags) -> Flags:
    """The filled cells, and one cell of each line that has none."""
    filled_so_far = np.cumsum(is_filled)[ends_record]
    kept = is_filled.copy()
    kept[np.flatnonzero(ends_record)[np.diff(filled_so_far, prepend=0) == 0]] = True
    return kept


def _strip_quotes(cells: pa.Array, is_quoted: Flags) -> pa.Array:
    inner = pc.utf8_slice_codeunits(pc.ascii_trim(cells.filter(is_quoted), " "), 1, -1)
    return pc.replace_with_mask(cells, is_quoted, pc.replace_substring(inner, '""', '"'))
