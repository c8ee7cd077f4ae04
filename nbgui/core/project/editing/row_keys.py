"""Identifies rows by their ID and content, so that edits can follow them into a changed source."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.contract.edits import RowKey
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.positions import rows_at
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress

_ROWS_AT_A_TIME = 20_000
_HINT_CHARACTERS = 32
_SEPARATOR = "\x1f"
_TRAILING_ZEROS = r"^(-?\d+)(?:\.0*|(\.\d*[1-9])0+)$"

_Located = tuple[int, str, str]
"""A row's position, ID and digest."""


def keys_of(raw: RawTable, positions: Sequence[int], id_column: str | None) -> dict[int, RowKey]:
    """Make the key of each of those rows that the table holds."""
    rows = rows_at(raw.positions, positions)
    columns = dict(zip(raw.names, raw.columns, strict=True))
    return {
        position: RowKey(id_column, row_id, _digest(content), content[:_HINT_CHARACTERS].replace(_SEPARATOR, ", "))
        for position, row_id, content in _contents(columns, raw.names, id_column, raw.positions, rows)
    }


def find_rows(
    keys: Sequence[tuple[int, RowKey]], raw: RawTable, old_names: Sequence[str], progress: Progress
) -> dict[int, int]:
    """Find the present position of each (old position, key), by its index in `keys`. No row is found twice."""
    column_sets = [raw.names]
    if set(old_names) <= set(raw.names) and tuple(old_names) != raw.names:
        column_sets.insert(0, tuple(old_names))
    found: dict[int, int] = {}
    searches = [(names, id_column) for names in column_sets for id_column in {key.id_column for _, key in keys}]
    for (names, id_column), subprogress in progress.shared(searches):
        sought = {
            index: pair for index, pair in enumerate(keys) if index not in found and pair[1].id_column == id_column
        }
        if sought:
            _search(sought, raw, names, id_column if id_column in raw.names else None, found, subprogress)
    return found


def _search(
    sought: Mapping[int, tuple[int, RowKey]],
    raw: RawTable,
    names: Sequence[str],
    id_column: str | None,
    found: dict[int, int],
    progress: Progress,
) -> None:
    """Add matches to `found`, the surest first."""
    digests = {key.digest for _, key in sought.values()}
    ids = {key.id for _, key in sought.values()} - {""}
    rows = [row for row in _all_rows(raw, names, id_column, progress) if row[2] in digests or row[1] in ids]
    taken = set(found.values())

    def match(parts: slice, *, only_if_unique: bool = False) -> None:
        candidates: dict[object, deque[int]] = defaultdict(deque)
        for row in rows:
            if only_if_unique or row[0] not in taken:
                candidates[row[parts]].append(row[0])
        for index, (position, key) in sought.items():
            waiting = candidates.get((position, key.id, key.digest)[parts])
            if index in found or not waiting or waiting[0] in taken:
                continue
            if not only_if_unique or (key.id and len(waiting) == 1):
                found[index] = waiting.popleft()
                taken.add(found[index])

    match(slice(0, 3))  # the same row in the same place
    match(slice(1, 3))  # the same row elsewhere
    if id_column is None or _is_row_number(raw.columns[raw.names.index(id_column)], raw.positions):
        match(slice(2, 3))  # the same content, renumbered
    else:
        match(slice(1, 2), only_if_unique=True)  # the same ID, with other cells


def _is_row_number(cells: Cells, positions: Ints) -> bool:
    """Tell whether a column only counts the rows. Such numbers may have been given out again."""
    offsets = cells.plain.numbers - positions
    return bool(offsets[0] in (0, 1) and (offsets == offsets[0]).all())


def _all_rows(raw: RawTable, names: Sequence[str], id_column: str | None, progress: Progress) -> Iterator[_Located]:
    batches = (
        ((batch.columns, batch.positions) for batch in raw.stream(progress))
        if raw.stream
        else [(list(raw.columns), raw.positions)]
    )
    for cells, positions in batches:
        columns = dict(zip(raw.names, cells, strict=True))
        for position, row_id, content in _contents(columns, names, id_column, positions, np.arange(len(positions))):
            if position % _ROWS_AT_A_TIME == 0:
                progress.report(position / raw.row_count)
            yield position, row_id, _digest(content)


def _contents(
    columns: Mapping[str, Cells], names: Sequence[str], id_column: str | None, positions: Ints, rows: Ints
) -> Iterator[tuple[int, str, str]]:
    """Yield each row's position, its ID, and its other cells joined."""
    for start in range(0, len(rows), _ROWS_AT_A_TIME):
        some = rows[start : start + _ROWS_AT_A_TIME]
        blanks = pa.repeat("", len(some))
        cells = [_normalised(columns[name].at(some)) for name in names if name != id_column]
        joined = pc.binary_join_element_wise(*(cells or [blanks]), _SEPARATOR)
        ids = blanks if id_column is None else _normalised(columns[id_column].at(some))
        yield from zip(positions[some].tolist(), ids.to_pylist(), joined.to_pylist(), strict=True)


def _normalised(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Remove the outer spaces and trailing zeros that a spreadsheet changes when it saves a file again."""
    distinct = pc.utf8_trim_whitespace(cells).combine_chunks().dictionary_encode()
    return pc.replace_substring_regex(distinct.dictionary, _TRAILING_ZEROS, r"\1\2").take(distinct.indices)


def _digest(content: str) -> str:
    return blake2b(content.encode(), digest_size=8).hexdigest()
