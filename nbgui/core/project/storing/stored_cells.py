"""A table's cells, and how they were read, as a project file stores them."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pyarrow as pa
from msgspec import field

from nbgui.core.contract.choices import Kind, ReadOptions, Source, TableSource
from nbgui.core.contract.saved import Saved
from nbgui.core.data.cells.store import Cells
from nbgui.core.io.layout.declared import Declared
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.runtime.progress import Progress

_BYTES_AT_A_TIME = 32 << 20


class TableRecord(Saved, frozen=True):
    """How the stored cells were read from their source."""

    headings: tuple[str, ...] = field(name="headings")
    layout: ReadOptions = field(name="layout")
    empty_rows: int = field(name="empty_rows")
    kinds: dict[str, Kind] = field(name="kinds")
    unused: frozenset[str] = field(name="unused")
    target: str | None = field(name="target")
    has_typed_numbers: bool = field(name="has_typed_numbers")
    is_documents: bool = field(name="is_documents")
    file_column: str | None = field(name="file_column", default=None)
    weight: str | None = field(name="weight", default=None)
    orders: dict[str, tuple[str, ...]] = field(name="orders", default_factory=dict)

    @classmethod
    def of(cls, raw: RawTable) -> Self:
        declared = raw.declared
        return cls(
            raw.headings,
            raw.layout,
            raw.empty_rows,
            dict(declared.kinds),
            declared.unused,
            declared.target,
            declared.has_typed_numbers,
            declared.is_documents,
            declared.file_column,
            declared.weight,
            dict(declared.orders),
        )


class PartRecord(Saved, frozen=True):
    """Where one stored part of a table came from. See `TablePart`."""

    entry: TableSource = field(name="entry")
    origin: TableSource = field(name="origin")
    source: Source = field(name="source")


def encode_cells(raw: RawTable, progress: Progress) -> memoryview:
    """Write the cells as a compressed Arrow stream."""
    table = pa.table([cells.strings for cells in progress.part(0, 0.2).each(raw.columns)], list(raw.names))
    step = max(len(table) * _BYTES_AT_A_TIME // max(table.nbytes, 1), 1)
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
        for start in progress.part(0.2, 1).each(range(0, len(table), step)):
            writer.write_table(table.slice(start, step))
    return memoryview(sink.getvalue())


def decode_cells(content: bytes, record: TableRecord) -> RawTable:
    """Read what `encode_cells` wrote. Raises `ValueError` or Arrow's errors if it is damaged."""
    table = pa.ipc.open_stream(content).read_all()
    table.validate(full=True)
    names: Sequence[str] = table.column_names
    if not all(map(_holds_strings, table.columns)):
        raise ValueError("cells must be strings")
    if not len(set(names)) == len(names) == len(record.headings) or {record.target, record.file_column} - {
        None,
        *names,
    }:
        raise ValueError("the cells do not fit their record")
    return RawTable(
        names=tuple(names),
        headings=record.headings,
        columns=tuple(map(Cells, table.columns)),
        positions=np.arange(table.num_rows),
        row_count=table.num_rows,
        layout=record.layout.listed[0].reading,
        sheets=(),
        notices=(),
        declared=Declared(
            record.kinds,
            record.unused,
            record.target,
            record.has_typed_numbers,
            record.is_documents,
            record.file_column,
            weight=record.weight,
            orders=record.orders,
        ),
        empty_rows=record.empty_rows,
    )


def _holds_strings(column: pa.ChunkedArray) -> bool:
    """Tell whether a column is plain or dictionary-encoded strings, without nulls."""
    is_coded = pa.types.is_dictionary(column.type) and pa.types.is_signed_integer(column.type.index_type)
    has_nulls = column.null_count or (is_coded and any(chunk.dictionary.null_count for chunk in column.chunks))
    return not has_nulls and (column.type.value_type if is_coded else column.type) == pa.string()
