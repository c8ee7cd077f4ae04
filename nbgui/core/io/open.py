"""Opens a source as data to train on."""

from collections.abc import Sequence
from dataclasses import replace as replace_field
from functools import partial

from msgspec.structs import replace

from nbgui.core.choices import DEFAULT_MISSING_MARKERS, ColumnChoice, DataChoices, Kind, Source
from nbgui.core.data.cells.strings import strings_of, tidied
from nbgui.core.data.dataset import Dataset, Schema
from nbgui.core.data.fixes import rebase_fixes
from nbgui.core.data.table import Column, Table
from nbgui.core.io.checks.health import health_notices
from nbgui.core.io.checks.roles import class_notices, refuse_plainly_too_many_classes, role_notices, unused_notices
from nbgui.core.io.checks.value_notices import value_notices
from nbgui.core.io.inference.columns import InferredColumn, conventions_of, infer_column
from nbgui.core.io.inference.formats import number_clues
from nbgui.core.io.inference.group import guess_group
from nbgui.core.io.inference.kinds import KindEvidence
from nbgui.core.io.inference.target import TargetGuess, guess_target
from nbgui.core.io.layout import names
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.io.readers.class_file import with_class_file
from nbgui.core.io.readers.sources import read_raw
from nbgui.core.io.streaming import read_values, streamed, with_labels
from nbgui.core.messages import Fix, Notice, Refusal
from nbgui.core.runtime.file_versions import version_of
from nbgui.core.runtime.parallel import abandonable, each_column
from nbgui.core.runtime.progress import Progress


@abandonable
def open_dataset(
    source: Source, choices: DataChoices, progress: Progress, reuse: Dataset | None = None, *, health: bool = True
) -> Dataset:
    """Read a source, infer its columns and roles, and check its health. Raises `Refusal`.

    With `reuse`, a dataset of the same source and reading options, only what the changed choices need is redone.
    """
    is_same = reuse is not None and (reuse.source, reuse.choices.reading) == (source, choices.reading)
    if reuse is not None and is_same and isinstance(reuse.inference_cache, InferenceCache):
        cache = InferenceCache(reuse.inference_cache.raw, choices, progress, reuse.inference_cache)
        return replace_field(_dataset(source, cache, progress, health), version=reuse.version)
    version = version_of(source.path)
    if reuse is not None and version != reuse.version and choices.has_row_edits:
        raise Refusal("file_changed")

    def show(first_rows: RawTable) -> None:
        quiet = progress.quiet()
        shown = _dataset(source, InferenceCache(first_rows, DataChoices(choices.reading), quiet), quiet, health=False)
        progress.on_partial(replace_field(shown, notices=(), inference_cache=None))

    is_watched = progress.on_partial is not Progress().on_partial
    try:
        raw = read_raw(source, choices.reading, progress.part(0, 0.6), on_first_rows=show if is_watched else None)
        if choices.reading.class_file is not None:
            raw = with_class_file(raw, choices.reading, progress.part(0.6, 0.6))
    except Refusal as refusal:
        refusal.notice = rebase_fixes(refusal.notice, choices)
        raise
    progress = progress.part(0.6, 1)
    return replace_field(_dataset(source, InferenceCache(raw, choices, progress), progress, health), version=version)


class InferenceCache:
    """The inferred columns of a raw table under one set of choices. Unchanged ones are reused from `earlier`."""

    def __init__(
        self, raw: RawTable, choices: DataChoices, progress: Progress, earlier: "InferenceCache | None" = None
    ) -> None:
        self.raw, self.choices = raw, _resolve_names(choices, raw.names)
        self._evidence: dict[str, KindEvidence] = (
            earlier._evidence if earlier else _measure_columns(raw, progress.part(0, 0.3))
        )
        self._conventions = conventions_of(self._evidence.values(), raw, _markers(choices))
        self._headings = dict(zip(raw.names, raw.headings, strict=True)) if raw.layout.header_row != 0 else {}
        self._by_choice: dict[tuple[object, ...], InferredColumn] = {}
        self.columns: dict[str, InferredColumn] = {}
        self.group = self.choices.group or None
        declared = raw.names[-1] if choices.reading.class_file else raw.declared.target
        self.target = self.choices.target or (None if declared in (self.choices.weight, self.group) else declared)
        self.target_guess: TargetGuess | None = None
        self._infer_all(earlier or self, progress.part(0.3, 0.8))

    def _infer_all(self, earlier: "InferenceCache", progress: Progress) -> None:
        weight, rows = self.choices.weight, len(self.raw.positions)
        if self.target is not None:
            refuse_plainly_too_many_classes(self._evidence[self.target], self.choices)
        roles = {weight: Kind.NUMBER, self.target: Kind.CATEGORY}
        found = each_column(lambda name: self._infer(name, roles.get(name), earlier), self.raw.names, rows, progress)
        self.columns = dict(zip(self.raw.names, found, strict=True))
        if self.choices.group is None:
            chosen = {name for name, one in self.choices.columns.items() if one.used or one.kind not in (None, Kind.ID)}
            chosen -= {name for name, one in self.choices.columns.items() if one.used is False}
            free = (one.column for name, one in self.columns.items() if name not in roles and name not in chosen)
            self.group = guess_group(free)
            if self.group is not None:
                self.columns[self.group] = self._infer(self.group, None, earlier)
        if self.target is None:
            free = (one.column for name, one in self.columns.items() if name not in (weight, self.group))
            self.target_guess = guess_target(list(free), rows)
            if self.target_guess is not None:
                self.target = self.target_guess.name
                self.columns[self.target] = self._infer(self.target, Kind.CATEGORY, earlier)

    def _infer(self, name: str, role: Kind | None, earlier: "InferenceCache") -> InferredColumn:
        evidence, choice = self._evidence[name], self.choices.columns.get(name, ColumnChoice())
        if name == self.group or (choice.used is None and name in self.raw.declared.unused):
            choice = replace(choice, used=False)
        reading = self.choices.reading
        day_first = reading.day_first if choice.day_first is None else choice.day_first
        choice = replace(choice, decimal_mark=choice.decimal_mark or reading.decimal_mark, day_first=day_first)
        labels = self.choices.corrected_labels if role is Kind.CATEGORY else {}
        key = (name, choice, self._conventions, role, tuple(labels.items()))
        inferred = earlier._by_choice.get(key)
        if inferred is None:
            if labels:
                evidence = evidence.with_cells(with_labels(evidence.cells, self.raw.positions, labels))
            inferred = infer_column(evidence, self._headings.get(name), choice, self._conventions, role)
            # A new role or choice often comes to the same reading.
            old = earlier.columns.get(name)
            if old is not None and _are_alike(old.column, inferred.column):
                inferred = replace_field(inferred, column=old.column)
            read_values(inferred.column)
        self._by_choice[key] = inferred
        return inferred


def _dataset(source: Source, cache: InferenceCache, progress: Progress, health: bool) -> Dataset:
    raw, choices = cache.raw, cache.choices
    inferred, target = cache.columns, cache.target
    table = Table({name: one.column for name, one in inferred.items()}, raw.positions)
    schema = Schema(tuple(column.reading for column in table.columns.values()), target, choices.weight, cache.group)
    notices = [rebase_fixes(notice, choices) for notice in raw.notices]
    if raw.stream is not None:
        notices.append(Notice("sample_shown", {"count": raw.row_count, "shown": len(table)}))
    notices += unused_notices(schema, choices, raw.declared.unused)
    notices += role_notices(schema, choices, cache.target_guess)
    notices += value_notices(inferred.values(), choices, raw.positions, is_sample=raw.stream is not None)
    if target is not None:
        notices += class_notices(inferred[target], choices)
    dataset = Dataset(
        source,
        choices,
        raw.layout,
        raw.sheets,
        schema,
        table,
        is_sample=raw.stream is not None,
        row_count=raw.row_count,
        notices=(),
        stream=raw.stream and partial(streamed, raw.stream, table, target, choices.corrected_labels),
        inference_cache=cache,
    )
    if health:
        notices += health_notices(dataset.included, schema, choices, dataset.is_sample, progress.part(0.8, 1))
    return replace_field(dataset, notices=tuple(notices))


def _measure_columns(raw: RawTable, progress: Progress) -> dict[str, KindEvidence]:
    def measured(index: int) -> KindEvidence:
        is_unnamed_first = index == 0 and bool(raw.layout.header_row) and not raw.headings[0].strip()
        name = raw.names[index]
        evidence = KindEvidence(name, raw.columns[index], is_unnamed_first, raw.declared.kinds.get(name))
        if evidence.may_be_numbers:
            number_clues(evidence.cells)
        return evidence

    return dict(zip(raw.names, each_column(measured, range(len(raw.names)), len(raw.positions), progress), strict=True))


def _are_alike(first: Column, second: Column) -> bool:
    return first.store is second.store and first.reading == second.reading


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

    target, weight = (None if name is None else true(name) for name in (choices.target, choices.weight))
    if weight is not None and weight == target:
        raise Refusal("class_is_weight", column=weight)
    group = choices.group and true(choices.group)
    if group and group in (target, weight):
        raise Refusal("group_has_another_role", column=group)
    columns = {true(name): choice for name, choice in choices.columns.items()}
    return replace(choices, target=target, weight=weight, group=group, columns=columns)


def _markers(choices: DataChoices) -> tuple[str, ...]:
    if choices.missing_markers is None:
        return DEFAULT_MISSING_MARKERS
    return tuple(tidied(strings_of(choices.missing_markers)).to_pylist())
