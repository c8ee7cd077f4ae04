"""Changes to the list of a table's sources. Each returns the reading options of the table that results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from nbgui.core.contract.choices import OPENED, ReadOptions, Source, TableSource

if TYPE_CHECKING:
    from nbgui.core.io.open import SourceDataset


def sources_of(dataset: SourceDataset) -> tuple[TableSource, ...]:
    """List each file and sheet of the table: the stacked ones in the order of their rows, then the joined ones."""
    return dataset.choices.reading.sources or tuple(part.entry for part in dataset.raw.parts)


def entry_for(source: Source, opened: Source) -> TableSource:
    return TableSource(OPENED if source == opened else source)


def in_time_order(sources: Sequence[Source]) -> list[Source]:
    from nbgui.core.io.combining import file_names  # not before the first window

    return [Source(path) for path in file_names.in_time_order([source.path or "" for source in sources])]


def opened_together(sources: Sequence[Source]) -> tuple[Source, ReadOptions]:
    """Stack several files in time order. Return the first, which counts as opened, and the reading of all."""
    first, *others = in_time_order(sources)
    return first, ReadOptions().with_sources([TableSource(OPENED), *map(TableSource, others)])


def with_sources_added(dataset: SourceDataset, added: Sequence[TableSource], *, keeps_class: bool) -> ReadOptions:
    """Add sources. With `keeps_class`, the files' names do not come to be the class, nor stop being it."""
    reading, schema = dataset.choices.reading, dataset.schema
    if keeps_class and schema.target is not None:
        declared = dataset.raw.declared
        reading = replace(
            reading, files_are_classes=declared.target is not None and declared.target == declared.file_column
        )
    return reading.with_sources([*sources_of(dataset), *added])


def with_source_changed(dataset: SourceDataset, index: int, entry: TableSource | None) -> ReadOptions:
    """Put `entry` in the place of one source, or with None remove that."""
    sources = sources_of(dataset)
    return dataset.choices.reading.with_sources([*sources[:index], *([entry] if entry else []), *sources[index + 1 :]])


def unused_sheets(dataset: SourceDataset) -> list[TableSource]:
    """List the other sheets of the table's workbooks, and the other files of its archives."""
    used = {(part.source, part.raw.layout.sheet) for part in dataset.raw.parts}
    others = (
        TableSource(part.entry.source, ReadOptions(sheet=sheet))
        for part in dataset.raw.parts
        for sheet in part.raw.sheets
        if (part.source, sheet) not in used
    )
    return list(dict.fromkeys(others))
