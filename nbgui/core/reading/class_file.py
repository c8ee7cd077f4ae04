"""Adds the class column from a second file that has one row for each row of the first."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from nbgui.core.cells.store import Cells
from nbgui.core.choices import LINES, ReadOptions, Source
from nbgui.core.messages import Refusal
from nbgui.core.progress import Progress
from nbgui.core.reading.fixes import reading_fix
from nbgui.core.reading.names import column_names, names_the_class
from nbgui.core.reading.raw import RawBatch, RawTable
from nbgui.core.reading.sources import read_raw


def with_class_file(raw: RawTable, options: ReadOptions, progress: Progress) -> RawTable:
    """`raw` with the classes as its last column."""
    assert options.class_file is not None
    source, undo = Source(options.class_file), (reading_fix("forget_class_file", options, class_file=None),)
    try:
        classes = read_raw(source, ReadOptions(), progress)
        if classes.layout.separator == " " and not names_the_class(classes.names[-1]):
            classes = read_raw(source, ReadOptions(separator=LINES), progress)
        # The number of rows shows whether the first is a header.
        if abs(classes.row_count - raw.row_count) == 1:
            header_row = int(classes.row_count > raw.row_count)
            first = classes.columns[-1].strings[0].as_py() if header_row else classes.headings[-1]
            is_label = classes.columns[-1].strings.cast("string").to_pylist().count(first) > header_row
            if (
                bool(classes.layout.header_row) != bool(header_row)
                and not (header_row and is_label)
                and (header_row or not names_the_class(first))
            ):
                classes = read_raw(
                    source, ReadOptions(separator=classes.layout.separator, header_row=header_row), progress
                )
    except Refusal as refusal:
        raise Refusal(refusal.notice.code, fixes=undo, **refusal.notice.parameters) from None
    if classes.row_count != raw.row_count or classes.stream is not None:
        name = Path(options.class_file).name
        raise Refusal("class_file_length", fixes=undo, file=name, count=classes.row_count, expected=raw.row_count)
    place = next((place for place, name in enumerate(classes.names) if names_the_class(name)), -1)
    heading, labels = classes.headings[place].strip() or "class", classes.columns[place]
    stream = raw.stream

    def with_classes(progress: Progress) -> Iterator[RawBatch]:
        assert stream is not None
        for batch in stream(progress):
            yield replace(batch, columns=[*batch.columns, Cells(labels.at(batch.positions))])

    return replace(
        raw,
        names=tuple(column_names([*raw.names, heading])),
        headings=(*raw.headings, heading),
        columns=(*raw.columns, Cells(labels.at(raw.positions))),
        stream=None if stream is None else with_classes,
    )
