"""Puts the rows of several tables under each other, with a column that names each row's file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial

import numpy as np
import pyarrow as pa

from nbgui.core.contract.choices import DEFAULT_MISSING_MARKERS, ColumnChoice, Kind, ReadOptions
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data import limits
from nbgui.core.data.cells.number_block import WIDE_COLUMNS, cells_of_columns
from nbgui.core.data.cells.store import Cells, spread_rows, taken
from nbgui.core.data.cells.strings import in_one_piece, strings_of
from nbgui.core.data.fixes import reading_fix
from nbgui.core.data.table import Column
from nbgui.core.io.combining import file_names
from nbgui.core.io.combining.conventions import Rewrite, rewrites_for
from nbgui.core.io.inference.columns import FileConventions, infer_column
from nbgui.core.io.inference.kinds import KindEvidence
from nbgui.core.io.inference.target import guess_target
from nbgui.core.io.layout import names
from nbgui.core.io.layout.declared import CLASS, FILE, Declared
from nbgui.core.io.layout.raw import RawBatch, RawTable, TablePart
from nbgui.core.io.layout.row_source import Expectation
from nbgui.core.runtime.progress import Progress

_JUDGED_COLUMNS = 50
_USUAL_CONVENTIONS = FileConventions(
    None, has_semicolons=False, has_typed_numbers=False, markers=DEFAULT_MISSING_MARKERS
)
_JUDGED_ROWS = 2000
_MOST_PAIRS_OFFERED = 3
_MOST_NAMES_COMPARED = 100


@dataclass(frozen=True)
class _Layer:
    """One part, and how its columns become the table's."""

    raw: RawTable
    places: dict[str, int]
    """Of its columns, by their names in the table."""
    rewrites: Mapping[str, Rewrite]
    label: str
    start: int
    has_own_classes: bool
    class_place: int | None
    """Of the column that has them."""
    weight: str | None
    """The table's column of weights, if any part declares one. A part without it counts each row once."""

    def arranged(self, columns: Sequence[Cells], table_names: Sequence[str]) -> list[Cells]:
        """Put its columns, or a batch of them, in the table's order, and add the column of files."""
        size, own = len(columns[0]), {name: columns[place] for name, place in self.places.items()}
        own |= {name: rewrite(own[name]) for name, rewrite in self.rewrites.items()}
        if self.weight is not None and self.weight not in own:
            own[self.weight] = _repeated("1", size)
        blank = _repeated("", size)
        return [*(own.get(name, blank) for name in table_names), self._files(columns)]

    def _files(self, columns: Sequence[Cells]) -> Cells:
        if self.class_place is not None:
            return columns[self.class_place]
        return _repeated("" if self.has_own_classes else self.label, len(columns[0]))


def stack(
    parts: Sequence[TablePart], reading: ReadOptions, expected: Expectation | None, streamed_bytes: int
) -> RawTable:
    """Stack the parts, matching their columns by name. With `streamed_bytes`, the result is a sample with a stream."""
    headings, places = _match_columns(parts, dict(reading.paired_columns))
    have_own_classes = [part.entry.has_own_classes for part in parts]
    class_places = _take_own_classes(headings, places, have_own_classes, CLASS if reading.files_are_classes else FILE)
    table_names = list(headings)
    if len(table_names) >= limits.MAX_COLUMNS:
        raise Refusal("too_many_columns", count=len(table_names) + 1, limit=limits.MAX_COLUMNS)
    labels = file_names.labels_of([part.source.path or "" for part in parts], [one.raw.layout.sheet for one in parts])
    starts = np.cumsum([0, *(part.raw.row_count for part in parts)]).tolist()
    raws = [_sampled(part.raw, streamed_bytes) for part in parts]
    weight = _declared_weight(raws, places)
    layer_of = partial(_Layer, weight=weight)
    layers = list(
        map(layer_of, raws, places, rewrites_for(parts, places), labels, starts, have_own_classes, class_places)
    )
    is_whole = all(len(own) == len(table_names) for own in places)
    gives_class = reading.files_are_classes
    if gives_class is None:
        gives_class = is_whole and _are_classes(layers, table_names, reading, expected)
    file_column = names.column_names([*table_names, CLASS if gives_class else FILE])[-1]
    named = [layer.label for layer in layers if not (gives_class and layer.has_own_classes)]
    notices = [_stacked_notice(named, file_column, gives_class, reading)]
    notices += _column_notices(parts, places, reading, weight)
    is_streamed = any(raw.stream for raw in raws)
    return RawTable(
        (*table_names, file_column),
        (*headings.values(), file_column),
        _concatenated([layer.arranged(layer.raw.columns, table_names) for layer in layers]),
        np.concatenate([layer.raw.positions + layer.start for layer in layers]),
        starts[-1],
        parts[0].raw.layout,
        parts[0].raw.sheets,
        tuple(notices),
        _declared(layers, file_column, gives_class),
        partial(_stream, layers, table_names, starts[-1]) if is_streamed else None,
        sum(part.raw.empty_rows for part in parts),
    )


def _match_columns(parts: Sequence[TablePart], paired: dict[str, str]) -> tuple[dict[str, str], list[dict[str, int]]]:
    """Return the table's headings by name, and where each part has which of those columns."""
    headings: dict[str, str] = {}
    places = []
    model = next((part.raw for part in parts if part.raw.layout.header_row != 0), parts[0].raw)
    for part in parts:
        raw = part.raw
        # A header like "Column 1, Column 2, id" was made for the table without one, and matches it by name.
        if raw.layout.header_row == 0 and len(raw.names) == len(model.names) and set(raw.names).isdisjoint(model.names):
            raw = replace(raw, names=model.names, headings=model.headings)
        renamed = [name if paired.get(name, name) in raw.names else paired[name] for name in raw.names]
        own = names.column_names(renamed)
        known = {theirs: ours for ours, theirs in names.matched(headings, own).items()}
        if headings and not known:
            raise Refusal("nothing_to_stack", file=part.name, columns=raw.names, expected=tuple(headings))
        for name, typed, heading in zip(own, raw.names, raw.headings, strict=True):
            headings.setdefault(known.get(name, name), heading if name == typed else name)
        places.append({known.get(name, name): place for place, name in enumerate(own)})
    return headings, places


def _take_own_classes(
    headings: dict[str, str], places: Sequence[dict[str, int]], have_own_classes: Sequence[bool], stem: str
) -> list[int | None]:
    """Take the column that is headed like the column of files from the parts that have their own classes."""
    of_others = {name for own, has_own in zip(places, have_own_classes, strict=True) if not has_own for name in own}
    file_column = names.column_names([*(name for name in headings if name in of_others), stem])[-1]
    headings.pop(file_column, None)
    return [own.pop(file_column, None) for own in places]


def _are_classes(
    layers: Sequence[_Layer], table_names: Sequence[str], reading: ReadOptions, expected: Expectation | None
) -> bool:
    """Whether the files are named after their rows' classes, and no column is likelier to hold those."""
    labels = [layer.label for layer in layers]
    if any(one.join for one in reading.sources) or any(map(names.names_the_class, table_names)):
        return False
    if expected is not None:
        return set(labels) <= set(expected.classes)
    if not file_names.may_be_classes(labels):
        return False
    return not _has_a_class_column(layers, table_names)


def _has_a_class_column(layers: Sequence[_Layer], table_names: Sequence[str]) -> bool:
    """Whether a column is plainly the class, and varies within the files as one that only restates them does not."""
    share = max(_JUDGED_ROWS // len(layers), 20)

    def sample(name: str) -> list[pa.ChunkedArray]:
        columns = (layer.raw.columns[layer.places[name]] for layer in layers)
        return [cells.at(spread_rows(len(cells), share)) for cells in columns]

    def column(name: str) -> Column:
        cells = _one_column(list(map(Cells, sample(name))))
        return infer_column(KindEvidence(name, cells), name, ColumnChoice(), _USUAL_CONVENTIONS).column

    ends = dict.fromkeys((*table_names[:_JUDGED_COLUMNS], *table_names[-_JUDGED_COLUMNS:]))
    columns = list(map(column, ends))
    guess = guess_target(columns, len(columns[0].store))
    if guess is None or guess.name is None or (guess.rivals and guess.name != table_names[-1]):
        return False
    return len(set.intersection(*(set(cells.to_pylist()) - {""} for cells in sample(guess.name)))) >= 2


def _declared_weight(raws: Sequence[RawTable], places: Sequence[dict[str, int]]) -> str | None:
    """Return the table's name for the first column that a part declares as its rows' weights."""
    for raw, own in zip(raws, places, strict=True):
        for name, place in own.items():
            if raw.names[place] == raw.declared.weight:
                return name
    return None


def _declared(layers: Sequence[_Layer], file_column: str, gives_class: bool) -> Declared:
    kinds: dict[str, Kind] = {}
    orders: dict[str, tuple[str, ...]] = {}
    unused, target = set(), None
    present = [set(layer.places) for layer in layers]
    for layer in reversed(layers):  # so that the first file's word stands
        declared = layer.raw.declared
        table_names = {layer.raw.names[place]: name for name, place in layer.places.items()}
        kinds |= {table_names[name]: kind for name, kind in declared.kinds.items() if name in table_names}
        orders |= {table_names[name]: order for name, order in declared.orders.items() if name in table_names}
        unused |= {table_names[name] for name in declared.unused if name in table_names}
        target = table_names.get(declared.target or "", target)
    return replace(
        layers[0].raw.declared,
        kinds=kinds | {file_column: Kind.CATEGORY},
        orders=orders,
        unused=frozenset(unused),
        weight=layers[0].weight,
        target=file_column if gives_class else target,
        file_column=file_column,
        files=tuple(layer.label for layer in layers),
        in_some_files=frozenset(set.union(*present) - set.intersection(*present)),
    )


def _stacked_notice(labels: Sequence[str], file_column: str, gives_class: bool, reading: ReadOptions) -> Notice:
    if gives_class:
        fix = reading_fix("files_are_not_classes", reading, files_are_classes=False)
        return Notice("rows_by_class_file", {"classes": tuple(labels)}, fixes=(fix,))
    return Notice("rows_stacked", {"files": tuple(labels), "column": file_column})


def _column_notices(
    parts: Sequence[TablePart], places: Sequence[dict[str, int]], reading: ReadOptions, weight: str | None
) -> Iterator[Notice]:
    """Say which columns only some files have, and offer to pair those with nearly the same name."""
    lacking: dict[tuple[int, ...], list[str]] = {}
    for name in dict.fromkeys(name for own in places for name in own if name != weight):
        if without := tuple(index for index, own in enumerate(places) if name not in own):
            lacking.setdefault(without, []).append(name)
    for pair in reading.paired_columns:
        others = tuple(other for other in reading.paired_columns if other != pair)
        fix = reading_fix("unpair_columns", reading, paired_columns=others)
        yield Notice("columns_paired", {"column": pair[0], "other": pair[1]}, fixes=(fix,))
    earlier: list[tuple[tuple[int, ...], str]] = []
    for without, columns in lacking.items():
        # Two names are of one column only if no file has both.
        apart = {names.name_key(name): name for other, name in earlier if len({*other, *without}) == len(parts)}
        fixes = []
        for name in columns[:_MOST_NAMES_COMPARED]:
            for close in get_close_matches(names.name_key(name), list(apart)[:_MOST_NAMES_COMPARED], 1):
                paired, shown = (*reading.paired_columns, (name, apart[close])), {"column": name, "other": apart[close]}
                fixes.append(reading_fix("pair_columns", reading, dict(shown), paired_columns=paired))
        parameters = {"columns": tuple(columns), "files": tuple(parts[index].name for index in without)}
        yield Notice("columns_in_some_files", parameters, bool(fixes), tuple(fixes[:_MOST_PAIRS_OFFERED]))
        earlier += [(without, name) for name in columns]


def _sampled(raw: RawTable, streamed_bytes: int) -> RawTable:
    """Make a table that was read whole a sample like the others, whose stream is the rows in memory."""
    if not streamed_bytes or raw.stream is not None:
        return raw
    rows = spread_rows(raw.row_count, max(raw.row_count * limits.SAMPLE_BYTES // streamed_bytes, 1))
    whole = RawBatch(list(raw.columns), raw.positions, 1, is_last=True)
    columns = tuple(Cells(taken(cells.strings, rows)) for cells in raw.columns)
    return replace(raw, columns=columns, positions=rows, stream=lambda _: iter([whole]))


def _stream(
    layers: Sequence[_Layer], table_names: Sequence[str], row_count: int, progress: Progress
) -> Iterator[RawBatch]:
    for layer in layers:
        raw = layer.raw
        whole = [RawBatch(list(raw.columns), raw.positions, 1, is_last=True)]
        for batch in whole if raw.stream is None else raw.stream(progress):
            done = (layer.start + batch.done * raw.row_count) / row_count
            is_last = batch.is_last and layer is layers[-1]
            yield RawBatch(layer.arranged(batch.columns, table_names), batch.positions + layer.start, done, is_last)


def _repeated(text: str, count: int) -> Cells:
    return Cells(pa.DictionaryArray.from_arrays(np.zeros(count, np.int32), strings_of([text])))


def _concatenated(tables: Sequence[Sequence[Cells]]) -> tuple[Cells, ...]:
    if len(tables[0]) >= WIDE_COLUMNS:
        batches = [[in_one_piece(cells.strings.cast(pa.string())) for cells in table] for table in tables]
        return tuple(cells_of_columns(batches))
    return tuple(map(_one_column, zip(*tables, strict=True)))


def _one_column(pieces: Sequence[Cells]) -> Cells:
    """Chain the pieces without copying them, unless only some are dictionary-encoded."""
    strings = [cells.strings for cells in pieces]
    if not all(pa.types.is_dictionary(one.type) for one in strings):
        strings = [one.cast(pa.string()) for one in strings]
    return Cells(pa.chunked_array([chunk for one in strings for chunk in one.chunks]))
