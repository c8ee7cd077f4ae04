"""Opens a source as data to train on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from dataclasses import replace as replace_field
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from nbgui.core.cells.strings import strings_of, tidied
from nbgui.core.choices import DEFAULT_MISSING_MARKERS, ColumnChoice, DataChoices, Kind, Source
from nbgui.core.dataset import Dataset, Schema
from nbgui.core.messages import Fix, Notice, Refusal
from nbgui.core.parallel import in_parallel
from nbgui.core.progress import Progress
from nbgui.core.reading import folder, limits, names
from nbgui.core.reading.class_file import with_class_file
from nbgui.core.reading.columns import Conventions, Settled, conventions_of, settle
from nbgui.core.reading.fixes import column_fix, rebased
from nbgui.core.reading.formats import number_clues
from nbgui.core.reading.health import health_notices
from nbgui.core.reading.kinds import Profile
from nbgui.core.reading.raw import RawTable
from nbgui.core.reading.sources import read_raw
from nbgui.core.reading.streaming import read_values, streamed, with_labels
from nbgui.core.reading.target import guess_target
from nbgui.core.reading.value_notices import value_notices
from nbgui.core.table import Column, Table

Item = TypeVar("Item")
Result = TypeVar("Result")

_LEAST_ROWS_FOR_THREADS = 20_000
_MOST_NUMBERED_CLASSES = 30
_FOLDER_KINDS = {folder.FILE: Kind.ID, folder.TEXT: Kind.TEXT, folder.CLASS: Kind.CATEGORY}


@dataclass(frozen=True)
class _Groundwork:
    raw: RawTable
    profiles: dict[str, Profile]
    settled: dict[tuple[object, ...], Settled] = field(default_factory=dict)
    """By all that went into each."""
    columns: dict[str, Column] = field(default_factory=dict)


def open_dataset(
    source: Source, choices: DataChoices, progress: Progress, reuse: Dataset | None = None, *, health: bool = True
) -> Dataset:
    """With `reuse`, of the same source read in the same way, only what the changed choices need is done again."""
    earlier = reuse.groundwork if reuse and (reuse.source, reuse.choices.reading) == (source, choices.reading) else None
    if isinstance(earlier, _Groundwork):
        return _interpret(source, choices, earlier, progress, health)

    def show(first_rows: RawTable) -> None:
        shown = _interpret(source, DataChoices(choices.reading), _groundwork(first_rows), progress.quiet(), False)
        progress.on_partial(replace_field(shown, notices=(), groundwork=None))

    with fixes_keeping(choices):
        is_watched = progress.on_partial is not Progress().on_partial
        raw = read_raw(source, choices.reading, progress.part(0, 0.6), on_first_rows=show if is_watched else None)
        if choices.reading.class_file is not None:
            raw = with_class_file(raw, choices.reading, progress.part(0.6, 0.6))
    return _interpret(source, choices, _groundwork(raw), progress.part(0.6, 1), health)


@contextmanager
def fixes_keeping(choices: DataChoices) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        refusal.notice = rebased(refusal.notice, choices)
        raise


def each_column(work: Callable[[Item], Result], items: Sequence[Item], rows: int, progress: Progress) -> list[Result]:
    """On short columns, threads would only queue for the interpreter."""
    run = in_parallel if rows >= _LEAST_ROWS_FOR_THREADS else map
    return list(run(work, progress.each(items)))


def _groundwork(raw: RawTable) -> _Groundwork:
    unnamed_first = bool(raw.layout.header_row) and not raw.headings[0].strip()
    columns = enumerate(zip(raw.names, raw.columns, strict=True))
    return _Groundwork(
        raw, {name: Profile(name, cells, unnamed_first and not place) for place, (name, cells) in columns}
    )


def _interpret(source: Source, choices: DataChoices, earlier: _Groundwork, progress: Progress, health: bool) -> Dataset:
    raw, profiles = earlier.raw, earlier.profiles
    choices = _with_true_names(choices, raw.names)
    rows = len(raw.positions)
    each_column(
        lambda one: one.may_be_numbers and number_clues(one.cells), list(profiles.values()), rows, progress.part(0, 0.3)
    )
    conventions = conventions_of(list(profiles.values()), raw.layout, _markers(choices))
    groundwork = _Groundwork(raw, profiles)
    settle_column = partial(_settled, choices=choices, conventions=conventions, earlier=earlier, now=groundwork)

    target = choices.target or (raw.names[-1] if choices.reading.class_file else None)
    roles = {choices.weight: Kind.NUMBER, target: Kind.CATEGORY}
    headings = dict(
        zip(raw.names, raw.headings if raw.layout.header_row != 0 else [None] * len(raw.names), strict=True)
    )
    found = each_column(
        lambda name: settle_column(name, headings[name], roles.get(name)), raw.names, rows, progress.part(0.3, 0.8)
    )
    settled = dict(zip(raw.names, found, strict=True))
    if target is None:
        target = guess_target([one.column for name, one in settled.items() if name != choices.weight], rows)
        if target is not None:
            settled[target] = settle_column(target, headings[target], Kind.CATEGORY)

    table = Table({name: one.column for name, one in settled.items()}, raw.positions)
    schema = Schema(tuple(column.reading for column in table.columns.values()), target, choices.weight)
    notices = [rebased(notice, choices) for notice in raw.notices]
    if raw.stream is not None:
        notices.append(Notice("sample_shown", {"count": raw.row_count, "shown": rows}))
    notices += _of_unused(table.columns.values(), choices)
    notices += value_notices(settled.values(), choices, raw.positions)
    if target is not None:
        notices += _of_target(settled[target], choices)
    stream = raw.stream and partial(streamed, raw.stream, table, target, choices.corrected_labels)
    dataset = Dataset(
        source,
        choices,
        raw.layout,
        raw.sheets,
        schema,
        table,
        stream is not None,
        raw.row_count,
        (),
        stream,
        groundwork,
    )
    if health:
        notices += health_notices(dataset.included, schema, choices, dataset.is_sample, progress.part(0.8, 1))
    return replace_field(dataset, notices=tuple(notices))


def _settled(
    name: str,
    heading: str | None,
    role: Kind | None,
    *,
    choices: DataChoices,
    conventions: Conventions,
    earlier: _Groundwork,
    now: _Groundwork,
) -> Settled:
    raw, profile, choice = now.raw, now.profiles[name], choices.columns.get(name, ColumnChoice())
    if choice.kind is None and raw.layout.header_row is None:
        choice = replace(choice, kind=_FOLDER_KINDS.get(name))
    labels = choices.corrected_labels if role is Kind.CATEGORY else {}
    key = (name, choice, conventions, role, tuple(labels.items()))
    settled = earlier.settled.get(key)
    if settled is None:
        if labels:
            profile = Profile(name, with_labels(profile.cells, raw.positions, labels))
        settled = settle(profile, heading, choice, conventions, role)
        # A new role or choice often comes to the same reading.
        same = earlier.columns.get(name) or now.columns.get(name)
        if same is not None and same.store is settled.column.store and same.reading == settled.column.reading:
            settled = replace_field(settled, column=same)
        read_values(settled.column)
    now.columns[name] = settled.column
    now.settled[key] = settled
    return settled


def _with_true_names(choices: DataChoices, present: Sequence[str]) -> DataChoices:
    known = set(present)

    def true(name: str) -> str:
        return name if name in known else names.resolved(name, present)

    target, weight = (None if name is None else true(name) for name in (choices.target, choices.weight))
    if weight is not None and weight == target:
        raise Refusal("class_is_weight", column=weight)
    columns = {true(name): choice for name, choice in choices.columns.items()}
    return replace(choices, target=target, weight=weight, columns=columns)


def _markers(choices: DataChoices) -> tuple[str, ...]:
    if choices.missing_markers is None:
        return DEFAULT_MISSING_MARKERS
    return tuple(tidied(strings_of(choices.missing_markers)).to_pylist())


def _of_unused(columns: Iterable[Column], choices: DataChoices) -> Iterator[Notice]:
    unused = [column.reading for column in columns if not column.reading.used and not column.reading.kind_is_chosen]
    for reading in [reading for reading in unused if reading.kind is Kind.ID][:10]:
        kinds = (Kind.NUMBER if reading.is_numeric else Kind.TEXT, Kind.CATEGORY)
        fixes = (column_fix(f"read_as_{kind}", choices, [reading.name], kind=kind) for kind in kinds)
        yield Notice("id_left_out", {"column": reading.name}, fixes=tuple(fixes))
    empty = tuple(
        reading.name
        for reading in unused
        if reading.kind is not Kind.ID and choices.columns.get(reading.name, ColumnChoice()).used is None
    )
    if empty:
        yield Notice("empty_left_out", {"columns": empty}, fixes=(column_fix("use_anyway", choices, empty, used=True),))


def _of_target(settled: Settled, choices: DataChoices) -> Iterator[Notice]:
    column, name = settled.column, settled.column.reading.name
    count, fixes = column.distinct, tuple[Fix, ...]()
    if settled.guess.kind is Kind.NUMBER and not column.reading.range_edges:
        filled = len(column.store) - column.missing
        has_fractions = bool((column.numbers % 1 > 0).any())
        if (
            (has_fractions and count > 10)
            or (count > _MOST_NUMBERED_CLASSES and not names.names_the_class(name))
            or count > max(filled / 3, 10)
        ):
            cuts = [(ranges, column_fix("cut_into_ranges", choices, [name], ranges=ranges)) for ranges in (2, 3, 5)]
            fixes = tuple(replace_field(fix, parameters={"count": ranges}) for ranges, fix in cuts)
    if count > limits.MAX_CLASSES:
        raise Refusal("class_limit", fixes=fixes, column=name, count=count, limit=limits.MAX_CLASSES)
    if fixes:
        yield Notice("class_is_measurement", {"column": name, "count": count}, True, fixes)
