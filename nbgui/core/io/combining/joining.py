"""Brings another table's columns to the rows that have the same ID. No row is dropped or multiplied."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace as replace_choice

from nbgui.core.contract.choices import Join
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data import limits
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.cells.strings import first_among, flags_of, in_one_piece, is_blank, strings_of
from nbgui.core.io.combining.ids import counts_the_rows, guess_ids, look_up, plain_ids
from nbgui.core.io.layout import names
from nbgui.core.io.layout.declared import CLASS
from nbgui.core.io.layout.raw import RawBatch, RawTable, TablePart
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress

_MOST_LISTED = 100_000
_EXAMPLES = 3

Value = TypeVar("Value")
Spelling = Callable[[Cells], pa.StringArray]


@dataclass(frozen=True)
class Unmatched:
    """The rows of one table whose ID the other lacks."""

    count: int
    positions: Ints
    """Of the first of them."""
    ids: pa.ChunkedArray


@dataclass(frozen=True)
class RowMatch:
    """Which row of another file belongs to each row of the table."""

    join: Join
    """With the columns that were guessed. Without columns, the rows match by position."""
    theirs: RawTable
    rows: Ints
    """For every row of the table, also if that is streamed: its row in `theirs`, or -1."""
    our_unmatched: Unmatched
    their_unmatched: Unmatched

    @property
    def matched_count(self) -> int:
        return len(self.rows) - self.our_unmatched.count

    @property
    def brought(self) -> list[str]:
        """The other file's columns that the table gets."""
        others = [name for name in self.theirs.names if name != self.join.theirs]
        if not self.join.gives_class:
            return others
        named = [name for test in (names.names_the_class, names.names_a_likely_class) for name in others if test(name)]
        return named[:1] or others[-1:]


class _Conflict(NamedTuple):
    """Two rows, counted from 1, that have one ID and differ in a column."""

    id: str
    column: str
    first: int
    second: int


def match_rows(ours: RawTable, part: TablePart, progress: Progress) -> RowMatch:
    """Match the rows of a part to the table's. Raises `Refusal` if there is no ID, or one has conflicting rows."""
    join, theirs = part.entry.join or Join(), part.raw
    if len(theirs.names) == 1:
        if not join.gives_class and guess_ids(ours, theirs, progress.quiet()):
            raise Refusal("only_ids", file=part.name)
        return _match_by_position(ours, part, join, progress)
    if theirs.stream is not None:
        raise Refusal("join_too_large", file=part.name, megabytes=limits.LARGEST_HELD_BYTES >> 20)
    if join.ours is not None:
        pair = _column(join.ours, ours, ""), _column(join.theirs or join.ours, theirs, part.name)
    elif guessed := guess_ids(ours, theirs, progress.part(0, 0.4)):
        pair = guessed
    elif _is_numbered_list(ours, theirs):
        lone = replace(theirs, names=theirs.names[1:], headings=theirs.headings[1:], columns=theirs.columns[1:])
        return _match_by_position(ours, replace(part, raw=lone), join, progress)
    else:
        raise Refusal("no_shared_id", file=part.name, columns=theirs.names)
    join = replace_choice(join, ours=pair[0], theirs=pair[1])
    our_ids = _whole_column(ours, ours.names.index(pair[0]), progress.part(0.4, 0.7))
    their_ids = theirs.columns[theirs.names.index(pair[1])]
    match, conflict = _match_by_id(join, theirs, our_ids, their_ids, plain_ids)
    progress.report(1)
    if conflict is not None and _tells_spellings_apart(our_ids):
        match, conflict = _match_by_id(join, theirs, our_ids, their_ids, _as_typed)
    if conflict is not None:
        raise Refusal("conflicting_rows", file=part.name, **conflict._asdict())
    if not match.matched_count:
        raise Refusal("no_id_matches", file=part.name, ours=pair[0], theirs=pair[1])
    return match


def join_columns(ours: RawTable, match: RowMatch) -> RawTable:
    """Add the matched columns. One that the table has already, and nowhere contradicts, only fills its blanks."""
    theirs, brought = match.theirs, match.brought
    if len(ours.names) + len(brought) > limits.MAX_COLUMNS:
        raise Refusal("too_many_columns", count=len(ours.names) + len(brought), limit=limits.MAX_COLUMNS)
    sources = dict(zip(theirs.names, theirs.columns, strict=True))
    own, rows = dict(zip(ours.names, ours.columns, strict=True)), match.rows[ours.positions]
    same_names = names.matched(brought, [name for name in own if not names.is_generated(name)])
    merged = {name: twin for name, twin in same_names.items() if _agree(own[twin], _at(sources[name], rows))}
    added = [name for name in brought if name not in merged]
    headings = [CLASS if match.join.gives_class and names.is_generated(name) else name for name in added]
    all_names = names.column_names([*ours.names, *headings])
    new_names = dict(zip(added, all_names[len(ours.names) :], strict=True))

    def joined(columns: Sequence[Cells], positions: Ints) -> list[Cells]:
        rows, columns = match.rows[positions], list(columns)
        for name, our_name in merged.items():
            place = ours.names.index(our_name)
            columns[place] = _with_blanks_filled(columns[place], _at(sources[name], rows))
        return [*columns, *(_at(sources[name], rows) for name in added)]

    def of_added(stated: Mapping[str, Value]) -> dict[str, Value]:
        return {new_names[name]: value for name, value in stated.items() if name in new_names}

    declared = ours.declared
    declared = replace(
        declared,
        kinds={**declared.kinds, **of_added(theirs.declared.kinds)},
        orders={**declared.orders, **of_added(theirs.declared.orders)},
        joined_on={**declared.joined_on, **dict.fromkeys(new_names.values(), match.join.ours or "")},
        join_keys=declared.join_keys | {match.join.ours} if match.join.ours else declared.join_keys,
        target=(merged | new_names)[brought[0]] if match.join.gives_class else declared.target,
    )
    return replace(
        ours,
        names=tuple(all_names),
        headings=(*ours.headings, *new_names.values()),
        columns=tuple(joined(ours.columns, ours.positions)),
        declared=declared,
        stream=ours.stream and partial(_joined_stream, ours.stream, joined),
    )


def match_notices(match: RowMatch, file: str) -> Iterator[Notice]:
    join, ours, theirs = match.join, match.our_unmatched, match.their_unmatched
    if join.ours is None:
        yield Notice("joined_by_position", {"file": file})
        return
    counts = {"matched": match.matched_count, "count": len(match.rows)}
    code = "joined" if join.ours == join.theirs else "joined_by_two_names"
    yield Notice(code, {"file": file, "ours": join.ours, "theirs": join.theirs, **counts})
    for code, unmatched in (("rows_without_match", ours), ("joined_rows_unused", theirs)):
        if unmatched.count:
            examples = tuple(unmatched.ids[:_EXAMPLES].to_pylist())
            yield Notice(code, {"file": file, "count": unmatched.count, "ids": examples}, warning=unmatched is ours)


def _column(name: str, table: RawTable, file: str) -> str:
    if found := names.matched([name], table.names):
        return found[name]
    if file:
        raise Refusal("no_such_id_column", file=file, column=name, columns=table.names)
    raise Refusal("no_such_column", column=name, columns=table.names)


def _match_by_id(
    join: Join, theirs: RawTable, our_ids: Cells, their_ids: Cells, spell: Spelling
) -> tuple[RowMatch, _Conflict | None]:
    """Look up each of our IDs. Also describe the first that has rows which differ, if any has."""
    wanted, known = in_parallel(spell, (our_ids, their_ids))
    rows, firsts = look_up(wanted, known)
    rows[is_blank(wanted)] = -1
    is_used = np.zeros(len(known), np.bool_)
    is_used[rows[rows >= 0]] = True
    is_used = is_used[firsts]
    match = RowMatch(join, theirs, rows, _unmatched(our_ids, rows < 0), _unmatched(their_ids, ~is_used))
    repeats = np.flatnonzero(is_used & (firsts != np.arange(len(known))))
    if not len(repeats):
        return match, None
    for name in match.brought:
        distinct = theirs.columns[theirs.names.index(name)].distinct
        values = first_among(distinct.tidy, distinct.tidy)[distinct.codes]
        if len(differing := repeats[values[repeats] != values[firsts[repeats]]]):
            row = int(differing[0])
            return match, _Conflict(their_ids.strings[row].as_py(), name, int(firsts[row]) + 1, row + 1)
    return match, None


def _as_typed(cells: Cells) -> pa.StringArray:
    return pc.utf8_trim_whitespace(in_one_piece(cells.strings.cast(pa.string())))


def _tells_spellings_apart(ids: Cells) -> bool:
    """Whether the table itself has IDs like aB1 and Ab1, which are then different ones."""
    return len(plain_ids(ids).unique()) < len(_as_typed(ids).unique())


def _unmatched(ids: Cells, flags: Flags) -> Unmatched:
    positions = np.flatnonzero(flags)
    return Unmatched(len(positions), positions[:_MOST_LISTED], ids.at(positions[:_MOST_LISTED]))


def _is_numbered_list(ours: RawTable, theirs: RawTable) -> bool:
    """Whether the other file is a lone column but for its row numbers, where those cannot be meant as IDs."""
    is_no_id = not theirs.headings[0].strip() or len(ours.names) == 1
    return len(theirs.names) == 2 and is_no_id and counts_the_rows(theirs.columns[0])


def _match_by_position(ours: RawTable, part: TablePart, join: Join, progress: Progress) -> RowMatch:
    theirs = part.raw
    cells, name = _whole_column(theirs, 0, progress), theirs.names[0]
    if theirs.layout.header_row == 0 and part.entry.reading.header_row is None:
        first = cells.strings[0].as_py().strip()
        is_only_one = cells.distinct.counts[cells.distinct.codes[0]] == 1
        if is_only_one and (len(cells) == ours.row_count + 1 or names.names_the_class(first)):
            cells, name = Cells(cells.strings[1:]), first or name
    if len(cells) != ours.row_count:
        raise Refusal("class_file_length", file=part.name, count=len(cells), expected=ours.row_count)
    none = _unmatched(cells, np.zeros(0, np.bool_))
    theirs = replace(theirs, names=(name,), columns=(cells,))
    return RowMatch(Join(gives_class=join.gives_class), theirs, np.arange(len(cells)), none, none)


def _whole_column(table: RawTable, place: int, progress: Progress) -> Cells:
    if table.stream is None:
        return table.columns[place]
    chunks = []
    for batch in table.stream(progress):
        progress.report(batch.done)
        chunks += batch.columns[place].strings.cast(pa.string()).chunks
    return Cells(pa.chunked_array(chunks))


def _at(cells: Cells, rows: Ints) -> Cells:
    """Take cells by row, with a blank for -1. A value that many rows get is held once."""
    distinct = cells.distinct
    values, codes = distinct.values, distinct.codes[rows].astype(np.int32, copy=False)
    if (is_unmatched := rows < 0).any():
        blank = pc.index(values, "").as_py()
        if blank < 0:
            values, blank = pa.concat_arrays([values, strings_of([""])]), len(values)
        codes[is_unmatched] = blank
    return Cells(pa.DictionaryArray.from_arrays(codes, values))


def _agree(ours: Cells, theirs: Cells) -> bool:
    return bool((flags_of(pc.equal(plain_ids(ours), plain_ids(theirs))) | ours.blank | theirs.blank).all())


def _with_blanks_filled(ours: Cells, theirs: Cells) -> Cells:
    if not ours.blank.any():
        return ours
    return Cells(pc.if_else(ours.blank, theirs.strings.cast(pa.string()), ours.strings.cast(pa.string())))


def _joined_stream(
    stream: Callable[[Progress], Iterator[RawBatch]],
    joined: Callable[[Sequence[Cells], Ints], list[Cells]],
    progress: Progress,
) -> Iterator[RawBatch]:
    for batch in stream(progress):
        yield replace(batch, columns=joined(batch.columns, batch.positions))
