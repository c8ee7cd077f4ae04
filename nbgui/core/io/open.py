"""Opens a source as data to train on, in four stages: read, edit, infer, check. A change redoes only what it must."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from dataclasses import replace as replace_field
from functools import partial

import numpy as np
from msgspec.structs import replace

from nbgui.core.contract.choices import NEW_TABLE, DataChoices, ReadOptions, Source
from nbgui.core.contract.messages import Fix, Notice, Refusal
from nbgui.core.data.dataset import Dataset, Schema
from nbgui.core.data.fixes import rebase_fixes
from nbgui.core.data.table import Table
from nbgui.core.io.checks.health import health_notices
from nbgui.core.io.checks.roles import class_notices, role_notices, unused_notices
from nbgui.core.io.checks.value_notices import value_notices
from nbgui.core.io.combining.parts import NOTHING_HELD, Held
from nbgui.core.io.combining.table import read_table
from nbgui.core.io.edited import edit_table
from nbgui.core.io.inferred import Inference
from nbgui.core.io.layout import names
from nbgui.core.io.layout.declared import Declared
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.io.streaming import streamed
from nbgui.core.runtime.parallel import abandonable
from nbgui.core.runtime.progress import Progress


@dataclass(frozen=True, kw_only=True)
class SourceDataset(Dataset):
    """A dataset that keeps its stages, so that it can be edited without reading the source again."""

    inference: Inference = field(repr=False, compare=False)

    @property
    def raw(self) -> RawTable:
        return self.inference.edited.raw


@abandonable
def open_dataset(
    source: Source, choices: DataChoices, progress: Progress, reuse: SourceDataset | None = None, *, health: bool = True
) -> SourceDataset:
    """Run every stage. Raises `Refusal`.

    With `reuse`, a dataset of the same source and reading options, only what the changed choices need is redone.
    """
    if reuse is not None and (reuse.source, reuse.choices.reading) == (source, choices.reading):
        dataset = revise_dataset(reuse, choices, progress.part(0, 0.8))
    else:
        raw = read_source(source, choices, progress.part(0, 0.6))
        dataset = build_dataset(source, raw, choices, progress.part(0.6, 0.9))
    return replace_field(dataset, notices=check_dataset(dataset, progress.part(0.9, 1), health=health))


def read_source(source: Source, choices: DataChoices, progress: Progress, held: Held = NOTHING_HELD) -> RawTable:
    """Read the cells of the table's sources. The first rows go early, as a dataset, to `progress.on_partial`."""
    reading = choices.reading

    def show(first_rows: RawTable) -> None:
        progress.on_partial(build_dataset(source, first_rows, DataChoices(reading), progress.quiet()))

    if source == NEW_TABLE and not reading.sources:
        return RawTable((), (), (), np.arange(0), 0, ReadOptions(header_row=1), (), (), Declared())
    is_watched = progress.on_partial is not Progress().on_partial
    try:
        return read_table(source, reading, progress, held=held, on_first_rows=show if is_watched else None)
    except Refusal as refusal:
        refusal.notice = rebase_fixes(refusal.notice, choices)
        raise


def build_dataset(
    source: Source,
    raw: RawTable,
    choices: DataChoices,
    progress: Progress,
    version: str = "",
    earlier: Inference | None = None,
) -> SourceDataset:
    """Apply the edits and infer the columns and roles. The result has no notices: see `check_dataset`."""
    choices = _resolve_names(choices, choices.column_names(raw.names))
    edited = edit_table(raw, choices, progress.part(0, 0.3), earlier.edited if earlier else None)
    inference = Inference(edited, progress.part(0.3, 1), earlier)
    table = Table({name: one.column for name, one in inference.columns.items()}, edited.positions)
    readings = tuple(column.reading for column in table.columns.values())
    if inference.target is not None:
        list(class_notices(inference.columns[inference.target], choices))  # refuses too many classes
    return SourceDataset(
        source,
        choices,
        raw.layout,
        raw.sheets,
        Schema(readings, inference.target, inference.weight, inference.group),
        table,
        is_sample=raw.stream is not None,
        row_count=raw.row_count + choices.added_rows,
        notices=(),
        stream=None if raw.stream is None else partial(streamed, edited.stream, table),
        empty_rows=raw.empty_rows,
        version=version,
        inference=inference,
    )


def revise_dataset(dataset: SourceDataset, choices: DataChoices, progress: Progress) -> SourceDataset:
    """Rebuild a dataset under other choices with the same reading options, reusing every unchanged column."""
    return build_dataset(dataset.source, dataset.raw, choices, progress, dataset.version, dataset.inference)


def check_dataset(dataset: SourceDataset, progress: Progress, *, health: bool = True) -> tuple[Notice, ...]:
    """Find what the user should know about the reading and about the rows in use."""
    raw, choices, schema, inference = dataset.raw, dataset.choices, dataset.schema, dataset.inference
    in_use = {name: inference.in_use(name) for name in inference.columns}
    rows, positions = inference.rows_in_use, dataset.table.positions
    notices = [rebase_fixes(notice, choices) for notice in raw.notices]
    if choices.unplaced:
        notices.append(Notice("edits_unplaced", {"count": len(choices.unplaced)}, warning=True))
    if dataset.is_sample:
        notices.append(Notice("sample_shown", {"count": dataset.row_count, "shown": len(positions)}))
    # A column that the user has just added is empty for a good reason.
    added = {column.name for column in choices.added_columns}
    read = replace(schema, columns=tuple(column for column in schema.columns if column.name not in added))
    notices += unused_notices(read, choices, raw.declared.unused)
    notices += role_notices(schema, choices, inference.target_guess)
    judged = positions if rows is None else positions[rows]
    notices += value_notices(in_use.values(), choices, judged, is_sample=dataset.is_sample)
    if schema.target is not None:
        notices += class_notices(in_use[schema.target], choices)
    if health:
        notices += health_notices(dataset.included, schema, choices, dataset.is_sample, progress)
    if health and schema.file_column is not None and not dataset.is_sample:
        from nbgui.core.io.checks.overlaps import with_overlaps_named

        notices = with_overlaps_named(notices, dataset, raw, progress.part(1, 1))
    return tuple(notice for notice in notices if dataset.source != NEW_TABLE or notice.code != "unlabelled_rows")


def _resolve_names(choices: DataChoices, present: Sequence[str]) -> DataChoices:
    """Match the column names in `choices` to those of the table, and refuse unknown ones."""
    known = set(present)

    def true(name: str) -> str:
        if name in known:
            return name
        if found := names.matched([name], present):
            return found[name]
        fix = Fix("guess_columns_again", DataChoices(choices.reading, missing_markers=choices.missing_markers))
        raise Refusal("no_such_column", fixes=(fix,), column=name, columns=tuple(present))

    target, weight = (name and true(name) for name in (choices.target, choices.weight))
    if weight is not None and weight == target:
        raise Refusal("class_is_weight", column=weight)
    group = choices.group and true(choices.group)
    if group and group in (target, weight):
        raise Refusal("group_has_another_role", column=group)
    columns = {true(name): choice for name, choice in choices.columns.items()}
    return replace(choices, target=target, weight=weight, group=group, columns=columns)
