"""Works out which cells of the open table a paste from a spreadsheet fills."""

import re
from collections.abc import Sequence
from itertools import chain, count

from nbgui.core.contract.messages import Refusal
from nbgui.core.io.layout.names import matched
from nbgui.core.project.editing.operations import MAX_CELLS_IN_AN_EDIT

Rows = list[list[str]]

# A spreadsheet quotes a cell that has a tab or a line break. This program also quotes one that starts with a quote.
_CELL = re.compile(r'(?:"(?=""|(?:[^"\t\n]|"")*+[\t\n])(?P<quoted>(?:[^"]|"")*+)"|(?P<bare>[^\t\n]*))(?P<end>[\t\n])')


def split_cells(text: str) -> Rows:
    """Split a spreadsheet's clipboard text into rows of equally many cells."""
    if text.count("\t") + text.count("\n") > MAX_CELLS_IN_AN_EDIT:
        raise Refusal("too_many_cells_to_edit", limit=MAX_CELLS_IN_AN_EDIT)
    text = re.sub(r"\r\n?", "\n", text).rstrip("\n")
    rows = [line.split("\t") for line in text.split("\n")] if text else []
    if '"' in text:
        unquoted = _unquoted_rows(text)
        # A quotation mark that is never closed can seem to end in a later row. The columns then stay as they were.
        widths = {len(row) for row in rows + unquoted}
        has_swallowed_rows = len(unquoted) < len(rows) and len(widths) == 1 and widths != {1}
        rows = rows if has_swallowed_rows else unquoted
    width = max(map(len, rows), default=0)
    if width * len(rows) > MAX_CELLS_IN_AN_EDIT:
        raise Refusal("too_many_cells_to_edit", limit=MAX_CELLS_IN_AN_EDIT)
    return [row + [""] * (width - len(row)) for row in rows]


def _unquoted_rows(text: str) -> Rows:
    rows: Rows = [[]]
    for cell in _CELL.finditer(text + "\n"):
        rows[-1].append(cell["bare"] if cell["quoted"] is None else cell["quoted"].replace('""', '"'))
        if cell["end"] == "\n":
            rows.append([])
    return rows[:-1]


def columns_by_heading(rows: Rows, names: Sequence[str]) -> dict[str, list[str]] | None:
    """Return the cells by the table's column names, if most of the first row is headings of the table."""
    headings = [heading.strip() for heading in rows[0]]
    pairs = matched(names, filter(None, headings))
    if len(rows) < 2 or 2 * len(pairs) <= len(headings):
        return None
    return {name: [row[headings.index(heading)] for row in rows[1:]] for name, heading in pairs.items()}


def columns_in_order(rows: Rows, names: Sequence[str]) -> dict[str, list[str]]:
    """Give the pasted columns to `names`, from the left."""
    if len(rows[0]) > len(names):
        raise Refusal("paste_too_wide", count=len(rows[0]), room=len(names))
    return {name: list(cells) for name, cells in zip(names, zip(*rows, strict=True), strict=False)}


def block_edits(
    rows: Rows, names: Sequence[str], positions: Sequence[int], row_count: int
) -> tuple[dict[str, dict[int, str]], int]:
    """Lay a block over the columns `names` and the rows at `positions`. Return the edits, and the rows to add."""
    edits = {
        name: dict(zip(chain(positions, count(row_count)), cells, strict=False))
        for name, cells in columns_in_order(rows, names).items()
    }
    return edits, max(len(rows) - len(positions), 0)
