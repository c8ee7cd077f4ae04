"""Reads every row of a file that is too large to hold, as the sample's columns were read."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import pyarrow as pa

from nbgui.core.contract.messages import Notice
from nbgui.core.data.derived import with_derived_columns
from nbgui.core.data.table import Column, Table
from nbgui.core.io.checks.value_notices import condense_notices, unreadable_notice
from nbgui.core.io.layout.raw import RawBatch
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress


def read_values(column: Column) -> Column:
    """Parse the column's values now, on this thread, so that later users find them cached."""
    if column.reading.used and not column.type.has_words and not column.store.is_parsed:
        _ = column.missing, column.unreadable
    return column


def streamed(
    stream: Callable[[Progress], Iterator[RawBatch]],
    sample: Table,
    progress: Progress,
) -> Iterator[tuple[Table, Progress]]:
    """Yield each batch as a table with the sample's column readings. The last carries the notices of all."""
    unreadable: dict[str, Notice] = {}
    given = [column for column in sample.columns.values() if column.reading.derivation is None]
    done = 0.0
    for batch in stream(progress):
        columns = (Column(like.reading, cells, like.heading) for like, cells in zip(given, batch.columns, strict=True))
        read = {column.reading.name: column for column in in_parallel(read_values, columns)}
        read = with_derived_columns(read, (like.reading for like in sample.columns.values()))
        table = Table({name: read[name] for name in sample.columns}, batch.positions)
        for name, column in table.columns.items():
            if column.reading.used and column.unreadable.any():
                found = unreadable_notice(column, int(batch.positions[column.unreadable.argmax()]))
                unreadable[name] = _add_counts(unreadable[name], found) if name in unreadable else found
        if batch.is_last:
            table = replace(table, notices=tuple(condense_notices(unreadable.values())))
        yield table, progress.part(done, batch.done)
        done = batch.done
    pa.default_memory_pool().release_unused()  # or Arrow keeps what the batches took from whatever comes next


def _add_counts(earlier: Notice, later: Notice) -> Notice:
    count = sum(count for notice in (earlier, later) if isinstance(count := notice.parameters["count"], int))
    return replace(earlier, parameters={**earlier.parameters, "count": count})
