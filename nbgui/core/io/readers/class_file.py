"""Adds the class column from a second file that has one row for each row of the first."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow as pa

from nbgui.core.contract.choices import LINES, SPACES, ReadOptions, Source
from nbgui.core.contract.messages import Refusal
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.fixes import reading_fix
from nbgui.core.io.layout.names import column_names, names_the_class
from nbgui.core.io.layout.raw import RawBatch, RawTable
from nbgui.core.io.readers.sources import read_raw
from nbgui.core.runtime.progress import Progress


def with_class_file(raw: RawTable, options: ReadOptions, progress: Progress) -> RawTable:
    """Append the class file to `raw` as its last column."""
    assert options.class_file is not None
    undo = (reading_fix("forget_class_file", options, class_file=None),)
    try:
        heading, labels = _classes(Source(options.class_file), raw.row_count, progress)
    except Refusal as refusal:
        raise Refusal(refusal.notice.code, fixes=undo, **refusal.notice.parameters) from None
    if len(labels) != raw.row_count:
        name = Path(options.class_file).name
        raise Refusal("class_file_length", fixes=undo, file=name, count=len(labels), expected=raw.row_count)
    return replace(
        raw,
        names=tuple(column_names([*raw.names, heading])),
        headings=(*raw.headings, heading),
        columns=(*raw.columns, Cells(labels.at(raw.positions))),
        stream=raw.stream and partial(_with_classes, raw.stream, labels),
    )


def _classes(source: Source, row_count: int, progress: Progress) -> tuple[str, Cells]:
    """Read the heading and cells of the column named like a class, or else of the last column."""
    table = read_raw(source, ReadOptions(header_row=0), progress)
    if table.layout.separator == SPACES:
        table = read_raw(source, ReadOptions(separator=LINES, header_row=0), progress)
    firsts = [cells.strings[0].as_py().strip() for cells in table.columns]
    index = next((index for index, first in enumerate(firsts) if names_the_class(first)), -1)
    cells = table.columns[index]
    if table.stream is not None:
        parts = (batch.columns[index].strings.cast(pa.string()) for batch in table.stream(progress.quiet()))
        cells = Cells(pa.chunked_array([chunk for part in parts for chunk in part.chunks]))
    is_only_one = cells.distinct.counts[cells.distinct.codes[0]] == 1
    if is_only_one and (table.row_count == row_count + 1 or names_the_class(firsts[index])):
        return firsts[index] or "class", Cells(cells.strings[1:])
    return "class", cells


def _with_classes(
    stream: Callable[[Progress], Iterator[RawBatch]], labels: Cells, progress: Progress
) -> Iterator[RawBatch]:
    for batch in stream(progress):
        yield replace(batch, columns=[*batch.columns, Cells(labels.at(batch.positions))])
