"""Makes the keys by which rows are found again: a one-way hash of each of their cells."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.contract.choices import Kind
from nbgui.core.contract.edits import RowKey
from nbgui.core.data.cells.store import Cells, spread_rows
from nbgui.core.data.cells.strings import in_one_piece
from nbgui.core.data.hashing import Hashes
from nbgui.core.data.positions import rows_at
from nbgui.core.io.layout.raw import RawBatch, RawTable
from nbgui.core.io.open import SourceDataset
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress

SEPARATOR = "\x1f"

_CELLS_AT_A_TIME = 100_000
_HINT_CHARACTERS = 32
_SAMPLE_ROWS = 200
_TRAILING_ZEROS = r"^(-?\d+)(?:\.0*|(\.\d*[1-9])0+)$"
_SAVED_HASH = np.dtype("<u8")


def complete_keys(dataset: SourceDataset, edited_rows: Collection[int], known: dict[int, RowKey]) -> dict[int, RowKey]:
    """Add the keys that `known` lacks: those of the edited rows, and of a sample by which the table is recognised."""
    raw = dataset.raw
    edited = [row for row in edited_rows if row not in known or not known[row].describes_row]
    sampled = [row for row in raw.positions[sample_rows(raw)].tolist() if row not in known or not known[row].cells]
    id_column = _id_column(dataset) if sampled or edited else None
    anonymous = {row: RowKey(id_column, cells=key.cells) for row, key in keys_of(raw, sampled, id_column).items()}
    added = anonymous | keys_of(raw, edited, id_column)
    return known | added if added else known


def sample_rows(raw: RawTable) -> Ints:
    """Choose rows from all over the table, with the last, which any renumbering reaches."""
    held = len(raw.positions)
    most = min(_SAMPLE_ROWS, max(_CELLS_AT_A_TIME // max(len(raw.names), 1), 20))
    return np.union1d(spread_rows(held, most), np.arange(held)[-8:])


def keys_of(raw: RawTable, positions: Collection[int], id_column: str | None) -> dict[int, RowKey]:
    """Make the key of each of those rows that the table holds."""
    rows = rows_at(raw.positions, positions)
    keys = {}
    for some in in_pieces(rows, len(raw.names)):
        ids, contents = ids_and_contents(raw.names, raw.columns, id_column, some)
        hashes = cell_hashes(raw.columns, some)
        described = zip(raw.positions[some].tolist(), ids.to_pylist(), hints_of(contents), hashes, strict=True)
        for position, row_id, hint, cells in described:
            keys[position] = RowKey(id_column, row_id, hint=hint, cells=packed(cells))
    return keys


def ids_and_contents(
    names: Sequence[str], columns: Sequence[Cells], id_column: str | None, rows: Ints
) -> tuple[pa.Array, pa.Array]:
    """Return each row's ID, and its other cells joined."""
    cells = _normalised(_gathered(columns, rows))
    by_name = {name: cells.slice(index * len(rows), len(rows)) for index, name in enumerate(names)}
    blanks = pa.repeat("", len(rows))
    ids = by_name.pop(id_column or "", blanks)
    return ids, pc.binary_join_element_wise(*(list(by_name.values()) or [blanks]), SEPARATOR)


def hints_of(contents: pa.Array) -> list[str]:
    beginnings = pc.utf8_slice_codeunits(contents, 0, _HINT_CHARACTERS)
    return list(pc.replace_substring(beginnings, SEPARATOR, ", ").to_pylist())


def cell_hashes(columns: Sequence[Cells], rows: Ints) -> Hashes:
    """(rows, columns)"""
    hashes = [
        text_hashes(_gathered(columns, some)).reshape(len(columns), len(some)).T
        for some in in_pieces(rows, len(columns))
    ]
    return np.concatenate(hashes) if hashes else np.zeros((0, len(columns)), np.uint64)


def text_hashes(cells: pa.Array) -> Hashes:
    """Hash each cell. Projects hold these hashes, so the result must never change."""
    distinct = cells.dictionary_encode()
    texts = _normalised(distinct.dictionary).cast(pa.binary()).to_pylist()
    digests = b"".join([blake2b(text, digest_size=8).digest() for text in texts])
    hashes: Hashes = np.frombuffer(digests, _SAVED_HASH)[distinct.indices.to_numpy()]
    return hashes


def packed(hashes: Hashes) -> bytes:
    return hashes.astype(_SAVED_HASH).tobytes()


def unpacked(keys: Sequence[RowKey]) -> Hashes:
    """(keys, columns) The hashes of keys that were made from the same columns."""
    return np.frombuffer(b"".join(key.cells for key in keys), _SAVED_HASH).reshape(len(keys), -1)


def in_pieces(rows: Ints, width: int) -> list[Ints]:
    step = max(_CELLS_AT_A_TIME // max(width, 1), 100)
    return [rows[start : start + step] for start in range(0, len(rows), step)]


def batches_of(raw: RawTable, progress: Progress) -> Iterator[RawBatch]:
    """Yield every row of the table, held or not."""
    if raw.stream is None:
        yield RawBatch(list(raw.columns), raw.positions, 1, is_last=True)
    else:
        yield from raw.stream(progress)


def holding(raw: RawTable, positions: Collection[int], progress: Progress) -> RawTable:
    """Return a table that holds these rows, reading a file that is too large to hold once more if need be."""
    if raw.stream is None or len(rows_at(raw.positions, positions)) == len(positions):
        return raw
    parts, held = [], []
    for batch in raw.stream(progress):
        rows = rows_at(batch.positions, positions)
        parts.append([in_one_piece(cells.at(rows)) for cells in batch.columns])
        held.append(batch.positions[rows])
    columns = tuple(Cells(pa.chunked_array(chunks)) for chunks in zip(*parts, strict=True))
    return replace(raw, columns=columns, positions=np.concatenate(held))


def renewed_keys(raw: RawTable, moved: Mapping[int, RowKey], progress: Progress) -> dict[int, RowKey]:
    """Make keys from the present cells of the rows at these positions, with the IDs that their old keys used."""
    held = holding(raw, moved.keys(), progress)
    keys: dict[int, RowKey] = {}
    for id_column in {key.id_column for key in moved.values()}:
        positions = [position for position, key in moved.items() if key.id_column == id_column]
        keys |= keys_of(held, positions, id_column if id_column in raw.names else None)
    return keys


def _id_column(dataset: SourceDataset) -> str | None:
    """Find the first of the source's columns that holds IDs. Names that recur are no IDs of rows."""
    raw = dataset.raw
    for name, cells, reading in zip(raw.names, raw.columns, dataset.schema.columns, strict=False):
        if reading.kind is Kind.ID and 2 * len((sample := cells.at(sample_rows(raw))).unique()) > len(sample):
            return name
    return None


def _gathered(columns: Sequence[Cells], rows: Ints) -> pa.Array:
    """Put the cells of those rows in one array, column after column."""
    return in_one_piece(pa.chunked_array([chunk for cells in columns for chunk in cells.at(rows).chunks], pa.string()))


def _normalised(cells: pa.Array) -> pa.Array:
    """Remove the outer spaces and trailing zeros that a spreadsheet changes when it saves a file again."""
    cells = pc.utf8_trim_whitespace(cells)
    may_change = pc.and_(pc.match_substring(cells, "."), pc.or_(pc.ends_with(cells, "0"), pc.ends_with(cells, ".")))
    changed = pc.replace_substring_regex(cells.filter(may_change), _TRAILING_ZEROS, r"\1\2")
    return pc.replace_with_mask(cells, may_change, changed)
