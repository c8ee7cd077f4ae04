"""Finds rows by the keys of project format 1, which have one hash for all of a row's cells outside its ID."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b

import numpy as np
import pyarrow as pa

from nbgui.core.contract.edits import RowKey
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.io.layout.raw import RawBatch, RawTable
from nbgui.core.project.editing.row_keys import cell_hashes, hints_of, ids_and_contents, in_pieces, packed
from nbgui.core.project.editing.row_matching import SoughtRows
from nbgui.core.runtime.progress import Progress

_NAMES = ("id", "beginning", "digest")


def as_three_columns(sought: SoughtRows, raw: RawTable, progress: Progress) -> tuple[SoughtRows, RawTable]:
    """Restate both sides as tables of the three things that such a key knows, to be matched like any others.

    The keys share one ID column. If another column has gone, the digest cannot be made, and the beginning must do.
    """
    id_column = sought.keys[0].id_column
    places = {name: index for index, name in enumerate(raw.names)}
    names = [name for name in sought.names if name in places] or list(raw.names)
    has_digest = len(set(names) - {id_column}) == len(set(sought.names) - {id_column})
    kept = [index for index, is_known in enumerate((id_column in places, True, has_digest)) if is_known]

    def restated(columns: Sequence[Cells]) -> list[Cells]:
        shared, pieces = [columns[places[name]] for name in names], []
        for rows in in_pieces(np.arange(len(shared[0])), len(names)):
            progress.check()
            ids, contents = ids_and_contents(names, shared, id_column, rows)
            digests = map(_digest, contents.to_pylist())
            pieces.append((ids, strings_of(hints_of(contents)), strings_of(digests)))
        return [Cells(pa.chunked_array([piece[index] for piece in pieces], pa.string())) for index in kept]

    def stream(progress: Progress) -> Iterator[RawBatch]:
        assert raw.stream is not None
        return (replace(batch, columns=restated(batch.columns)) for batch in raw.stream(progress))

    known = zip(*((key.id, key.hint, key.digest) for key in sought.keys), strict=True)
    hashes = cell_hashes([Cells(strings_of(cells)) for cells in known], np.arange(len(sought.keys)))
    keys = [RowKey("id", hint=key.hint, cells=packed(row)) for key, row in zip(sought.keys, hashes, strict=True)]
    table_names, columns = tuple(_NAMES[index] for index in kept), tuple(restated(raw.columns))
    table = replace(raw, names=table_names, columns=columns, stream=raw.stream and stream)
    return replace(sought, keys=keys, names=_NAMES), table


def is_as_keyed(key: RowKey, names: Sequence[str], raw: RawTable, position: int) -> bool:
    """Tell whether a row still has, in those of the named columns that remain, the cells of such a key."""
    shared = [name for name in names if name in raw.names]
    columns = [raw.columns[raw.names.index(name)] for name in shared]
    contents = ids_and_contents(shared, columns, key.id_column, np.searchsorted(raw.positions, [position]))[1]
    return _digest(contents[0].as_py()) == key.digest


def _digest(content: str) -> str:
    return blake2b(content.encode(), digest_size=8).hexdigest()
