"""CSV and other delimited text, and text of one document a line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace as replace_field
from functools import partial

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from nbgui.core.contract.choices import LINES, ReadOptions
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data import limits
from nbgui.core.data.cells.number_block import WIDE_COLUMNS
from nbgui.core.io.layout.header import HEAD_ROWS, Header, Row, row_holding
from nbgui.core.io.layout.names import matched
from nbgui.core.io.layout.row_source import Expectation, RowBatch, RowSource, header_for, streamed_size
from nbgui.core.io.readers.blocks import FEW_VALUED, BlockParser, Parsed, RecordBlock, too_long, whole_records
from nbgui.core.io.readers.records import Dialect, count_lines, end_of_whole_records, split_records
from nbgui.core.io.readers.separators import best_fit, dialect_for, known_separator, usual_width
from nbgui.core.io.readers.source_file import SourceFile
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress

_HEAD_BYTES = 2**15
_LONG_HEAD_BYTES = 2**20
_LEAST_HEAD_ROWS = 20
_ANY_SEPARATOR = Dialect(",;\t|")
_LEAST_ROWS_IN_BLOCK = 500
_SEPARATOR_LINE = re.compile(rb'"?sep=(.)"?[,;\t]*(\r\n?|\n)', re.IGNORECASE)
_FORMULA_SIGN = re.compile(rb'=(?<![^,;\t|\r\n]=)(?="[^"\r\n]*"(?![^,;\t|\r\n]))')
_QUOTED_FORMULA = re.compile(rb'"=""(?<![^,;\t|\r\n]"="")([^"\r\n]*)"""')
_LINE_END = re.compile(rb"\r\n?|\n")


def read_delimited(file: SourceFile, options: ReadOptions, expected: Expectation | None) -> RowSource:
    """Detect the dialect and header of a text file, and prepare to read its rows in blocks."""
    head = _head(file, options.header_row or 0)
    declared = _SEPARATOR_LINE.match(head)
    if declared:
        head = b"\n" + head[declared.end() :]
    # Exports that wrap their cells do so from the first rows, which spares other files the search.
    bare = head if options.quotes is False else _unwrapped(head)
    head, is_wrapped = bare, bare != head
    dialect = _dialect(head, file, options, declared[1].decode() if declared else None, expected)
    records = split_records(head, dialect)
    if np.diff(records.starts).max() > limits.MAX_COLUMNS:
        raise Refusal("too_many_columns", count=int(np.diff(records.starts).max()), limit=limits.MAX_COLUMNS)
    rows = records.rows(HEAD_ROWS + (options.header_row or 0))
    if not any(cell.strip() for row in rows for cell in row):
        raise Refusal("empty_file", file=file.name) if file.name else Refusal("empty_text")

    header = header_for(rows, usual_width([len(row) for row in rows if any(row)]), options, expected)
    first = max(header.first_data_row, 1 if declared else 0)
    body = [row for row in rows[first:] if any(row)]
    header, width, least_cells = _shape(header, body)
    skipped_lines = int(records.lines[first]) if first < len(records) else count_lines(head) + 1
    is_large = file.size > limits.BLOCK_BYTES
    encodes = is_large and width < WIDE_COLUMNS
    types = [FEW_VALUED if encodes and _is_few_valued(body, index) else pa.string() for index in range(width)]
    parser = BlockParser(dialect, types, least_cells)
    # Each block costs something for each column, so a wide table needs longer blocks.
    block_bytes = max(limits.BLOCK_BYTES, min(2 * limits.BLOCK_BYTES, width * 4 * _LEAST_ROWS_IN_BLOCK))
    layout = replace(
        options,
        encoding=file.encoding if file.name else None,
        separator=dialect.separator,
        header_row=0 if header.row is None else header.row + 1,
        sheet=None,
        quotes=dialect.quotes,
    )
    return RowSource(
        layout,
        header,
        width,
        partial(_batches, file, dialect, parser, skipped_lines, block_bytes, is_wrapped),
        file.encoding_notices(options),
        streamed_bytes=streamed_size(file.size, _row_estimate(file, len(records) / len(head))),
        declared=header.declared,
        keeps_blank_rows=expected is not None and width == 1 and _has_blank_cells(file, rows[first:]),
    )


def _head(file: SourceFile, rows_skipped: int) -> bytes:
    """Read enough whole records to judge the layout by."""
    pieces, size, wanted = [], 0, _HEAD_BYTES
    for piece, done in file.pieces(_HEAD_BYTES):
        pieces.append(piece)
        size += len(piece)
        if size < wanted or done >= 1:
            continue
        head = b"".join(pieces)
        head = head[: end_of_whole_records(head, _ANY_SEPARATOR)[0]]
        if size > limits.MAX_CELL_BYTES:
            if not head:
                raise too_long()
            return head
        least = rows_skipped + (_LEAST_HEAD_ROWS if size < _LONG_HEAD_BYTES else 3)
        if count_lines(head) >= least and np.count_nonzero(split_records(head, _ANY_SEPARATOR).used_widths()) >= least:
            return head
        wanted = min(2 * size, limits.MAX_CELL_BYTES + 1)
    return b"".join(pieces)


def _unwrapped(text: bytes) -> bytes:
    """Turn ="007", which an export writes so that a spreadsheet keeps the zeros, into an ordinary quoted cell."""
    return _QUOTED_FORMULA.sub(rb'"\1"', _FORMULA_SIGN.sub(b"", text))


def _row_estimate(file: SourceFile, rows_per_byte: float) -> int:
    """Estimate the rows from the first ones. Where that alone would stream the file, its lines are counted too."""
    rows = int(file.size * rows_per_byte)
    if rows > limits.MOST_HELD_ROWS and file.size <= limits.LARGEST_HELD_BYTES:
        return min(rows, sum(count_lines(piece) for piece, _ in file.pieces(limits.BLOCK_BYTES)))
    return rows


def _dialect(
    head: bytes, file: SourceFile, options: ReadOptions, declared: str | None, expected: Expectation | None
) -> Dialect:
    is_table_file = file.suffix in (".csv", ".tsv")
    quotes = options.quotes is not False
    if (chosen := options.separator or declared) is not None:
        separator = known_separator(chosen)
    else:
        may_be_spaces = file.suffix != ".csv" and not (expected and expected.wants_documents)
        fit = best_fit(head, quotes, may_be_spaces)
        separator = fit.separator
        if expected is not None and separator == LINES:
            separator = _separator_between_names(head, expected.names)
        elif expected is not None:
            rows = split_records(head, Dialect(separator, quotes)).rows(HEAD_ROWS)
            is_even = fit.even == 1 and (separator == "\t" or (is_table_file and len(rows) > 1))
            separator = LINES if _is_one_column(rows, expected, is_even, is_table_file or fit.even > 0.5) else separator
        elif not is_table_file and separator != "\t" and fit.even < (1 if options.has_class_file else 0.4):
            # Prose has commas too, but not the same number in each line.
            separator = LINES
    if separator == LINES and options.quotes is None:
        return Dialect(LINES, quotes=is_table_file)
    return dialect_for(head, separator, quotes) if options.quotes is None else Dialect(separator, quotes)


def _separator_between_names(head: bytes, names: Sequence[str]) -> str:
    """Find the separator from a header of the model's columns, even if no row under it has one."""
    line = _LINE_END.split(head[:_HEAD_BYTES], 1)[0].decode(errors="replace")
    return next((mark for mark in _ANY_SEPARATOR.marks if len(matched(names, line.split(mark))) > 1), LINES)


def _is_one_column(rows: Sequence[Row], expected: Expectation, is_even: bool, may_have_header: bool) -> bool:
    """Whether what seemed to be separators are only the commas in a model's one predictor."""
    header_row = row_holding(expected.names, rows)
    if header_row is not None and (may_have_header or header_row == 0):
        return len(rows[header_row]) == 1
    if expected.wants_documents:
        return not is_even and not all(expected.is_data(row) for row in rows[:10] if any(row))
    return expected.wants_one_column and not any(map(expected.is_data, rows[:10]))


def _shape(header: Header, body: Sequence[Row]) -> tuple[Header, int, int]:
    """Return the header padded to the width, the width, and the fewest cells that a row may have."""
    usual = usual_width([len(row) for row in body])
    if header.row is None:
        ends_blank = all(len(row) < usual or not row[usual - 1].strip() for row in body)
        return header, usual, max(usual - ends_blank, 1)
    headings = header.headings
    named = max(index for index, heading in enumerate(headings, 1) if heading.strip())
    first_cells = {row[0] for row in body}
    if usual == len(headings) + 1 and len(first_cells) == len(body) > 1 and _has_row_names(body, usual):
        notices = (*header.notices, Notice("row_names", warning=True))
        return replace_field(header, headings=("", *headings), notices=notices), usual, usual
    # Separators at the end of each row make columns too, and the fast reader has to know.
    padded = usual > len(headings) and all(not "".join(row[len(headings) :]).strip() for row in body)
    width = len(headings)
    if padded or named <= usual < width:
        width = usual
    # A row may lack a separator that only ends the others.
    has_trailing_separator = not any("".join(row[named:]).strip() for row in body)
    least_cells = min(named if has_trailing_separator else len(headings), width)
    return replace_field(header, headings=(*headings, *[""] * width)[:width]), width, least_cells


def _has_row_names(body: Sequence[Row], width: int) -> bool:
    """Whether the rows start with a number that has no heading, as R writes them."""
    return all(len(row) == width and row[0].strip().isdigit() for row in body) and any(row[-1].strip() for row in body)


def _is_few_valued(body: Sequence[Row], index: int) -> bool:
    values = [row[index] for row in body if index < len(row)]
    return 2 * len(set(values)) <= len(values)


def _has_blank_cells(file: SourceFile, rows: Sequence[Row]) -> bool:
    """Whether empty lines are the blank cells of a one-column spreadsheet, rather than spacing."""
    is_blank = [not any(row) for row in rows]
    double_spaced = len(rows) > 3 and (all(is_blank[::2]) or all(is_blank[1::2]))
    return file.suffix in (".csv", ".tsv") and not double_spaced


def _batches(
    file: SourceFile,
    dialect: Dialect,
    parser: BlockParser,
    skipped_lines: int,
    block_bytes: int,
    is_wrapped: bool,
    progress: Progress,
) -> Iterator[RowBatch]:
    def parse(block: RecordBlock) -> tuple[Parsed, float, bool]:
        if is_wrapped:
            block = replace_field(block, text=_unwrapped(block.text), is_regular=False)
        return parser.parse(block), block.done, block.is_last

    lines_before = skipped_lines
    blocks = whole_records(_after_lines(file.pieces(block_bytes), skipped_lines), dialect)
    spread = in_parallel if file.size > block_bytes else map
    for parsed, done, is_last in spread(parse, blocks):
        progress.check()
        yield RowBatch(
            parsed.columns, done, is_last, parsed.flaws and parsed.flaws.moved(lines_before), parsed.spans_lines
        )
        lines_before += parsed.line_count


def _after_lines(pieces: Iterator[tuple[bytes, float]], count: int) -> Iterator[tuple[bytes, float]]:
    rest = b""
    for piece, done in pieces:
        rest += piece
        start = 0
        # A CR at the end of a piece may be half of a line end.
        while count and (end := _LINE_END.search(rest, start)) and (end.end() < len(rest) or done >= 1):
            start, count = end.end(), count - 1
        rest = rest[start:]
        if not count:
            yield rest, done
            rest = b""
