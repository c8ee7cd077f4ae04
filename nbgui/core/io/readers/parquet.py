"""Parquet files. A large one is streamed, like delimited text."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from nbgui.core.contract.choices import Kind, ReadOptions
from nbgui.core.contract.messages import Refusal
from nbgui.core.data import limits
from nbgui.core.io.layout.row_source import Expectation, RowBatch, RowSource, streamed_size
from nbgui.core.io.readers.source_file import SourceFile, refusing_damage
from nbgui.core.io.readers.typed import text_column, typed_source
from nbgui.core.runtime.progress import Progress

_BYTES_A_CELL = 8
_FEWEST_ROWS_IN_A_BATCH = 500


def read_parquet(file: SourceFile, options: ReadOptions, _: Expectation | None, _progress: Progress) -> RowSource:
    with refusing_damage(file, "Parquet"), file.open() as stream:
        parquet = ParquetFile(stream)
        about, schema = parquet.metadata, _flattened(parquet.schema_arrow.empty_table()).schema
        stored = sum(about.row_group(index).total_byte_size for index in range(about.num_row_groups))
        headings, kinds = schema.names, [_declared_kind(field.type) for field in schema]
    if about.num_rows <= 0:
        raise Refusal("no_rows", file=file.name)
    size = max(stored, about.num_rows * len(schema) * _BYTES_A_CELL, 1)
    step = max(about.num_rows * limits.BLOCK_BYTES // size, _FEWEST_ROWS_IN_A_BATCH)
    source = typed_source(file, headings, kinds, partial(_batches, file, step), options)
    return replace(source, streamed_bytes=streamed_size(size, about.num_rows))


def _batches(file: SourceFile, step: int, progress: Progress) -> Iterator[RowBatch]:
    with refusing_damage(file, "Parquet"), file.open() as stream:
        parquet, count = ParquetFile(stream), 0
        total = parquet.metadata.num_rows
        for batch in parquet.iter_batches(step):
            progress.check()
            batch.validate(full=True)
            count += len(batch)
            columns = _flattened(pa.Table.from_batches([batch])).columns
            yield RowBatch([_as_text(column.chunk(0)) for column in columns], count / total, count >= total)
        if count != total:
            raise ValueError("the rows are not as many as the footer says")


def _flattened(table: pa.Table) -> pa.Table:
    """Give each field of a record its own column, and drop the row numbers that pandas saves."""
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table.select(
        [index for index, name in enumerate(table.column_names) if not name.startswith("__index_level_")]
    )


def _declared_kind(stored: pa.DataType) -> Kind | None:
    """Whole numbers and strings are left to be guessed: they hold IDs and classes as often as measurements."""
    if pa.types.is_dictionary(stored):
        return Kind.CATEGORY
    return Kind.DATE if pa.types.is_date(stored) or pa.types.is_timestamp(stored) else None


def _as_text(column: pa.Array) -> pa.StringArray:
    types = pa.types
    if types.is_dictionary(column.type):
        column = column.dictionary_decode()
    stored = column.type
    if types.is_timestamp(stored):
        column = column.cast(pa.timestamp("s", stored.tz), safe=False)
    elif types.is_duration(stored) or types.is_time64(stored):
        column = column.cast(pa.duration("us") if types.is_duration(stored) else pa.time64("us"), safe=False)
    elif types.is_binary(stored) or types.is_large_binary(stored):
        # Some writers store text without saying so. Pictures and the like become blank.
        texts = (cell and cell.decode(errors="replace") for cell in column.to_pylist())
        return text_column([None if not text or "\ufffd" in text else text for text in texts])
    elif types.is_floating(stored):
        return pc.if_else(pc.is_nan(column), "", column.cast(pa.string())).fill_null("")
    elif types.is_integer(stored) or types.is_string(stored) or types.is_large_string(stored) or types.is_date(stored):
        return column.cast(pa.string()).fill_null("")
    return text_column(column.to_pylist())
