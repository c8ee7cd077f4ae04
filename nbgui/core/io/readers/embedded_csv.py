"""A table whose whole lines sit in one column, as a spreadsheet saves a CSV that it did not split."""

import pyarrow as pa

from nbgui.core.contract.choices import LINES, ReadOptions
from nbgui.core.io.layout.header import HEAD_ROWS, row_holding
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.io.layout.row_source import Expectation
from nbgui.core.io.readers.separators import best_fit

_LONGEST_HEADER = 2**16


def embedded_csv_text(raw: RawTable, options: ReadOptions, expected: Expectation | None) -> str | None:
    """Return the CSV text, header first, if `raw` is a single column of whole CSV lines."""
    heading = raw.headings[0]
    is_chosen = options.separator is not None or options.keep_all_rows or options.has_class_file
    if len(raw.columns) > 1 or raw.layout.header_row is None or raw.stream is not None or is_chosen:
        return None
    cells = raw.columns[0].strings.cast(pa.string())
    lines = cells[:HEAD_ROWS].to_pylist()
    if heading:
        lines.insert(0, heading)
    if len(lines) < 2 or len(lines[0]) > _LONGEST_HEADER:
        return None
    fit = best_fit("\n".join(line[:_LONGEST_HEADER] for line in lines).encode(), quotes=True, may_be_spaces=False)
    if fit.separator == LINES or fit.even < 1:
        return None
    first = lines[0].split(fit.separator)
    if expected is not None and row_holding(expected.names, [first]) is None and not expected.is_data(first):
        return None
    return "\n".join(lines + cells[HEAD_ROWS:].to_pylist())
