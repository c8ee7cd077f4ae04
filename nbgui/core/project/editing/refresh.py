"""Carries edits over to a source that has changed, or that is read in another way."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from dataclasses import replace as replace_field
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.edits import RowKey, UnplacedEdit
from nbgui.core.contract.messages import Notice
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.project.document.project import SourceRecord
from nbgui.core.project.editing.operations import remove_columns
from nbgui.core.project.editing.released_keys import as_three_columns, is_as_keyed
from nbgui.core.project.editing.row_keys import holding, renewed_keys, text_hashes, unpacked
from nbgui.core.project.editing.row_matching import FoundRows, SoughtRows, find_rows
from nbgui.core.runtime.progress import Progress


@dataclass(frozen=True)
class CarriedOver:
    choices: DataChoices
    keys: dict[int, RowKey]
    """Of the edited rows, at their new positions."""
    is_same_data: bool
    """False if the table is no version of the old one."""
    followed: int
    """How many edited rows were found."""
    lost: int
    """How many were not."""

    @property
    def notice(self) -> Notice:
        disputed = sum(len(edit.source_cells) for edit in self.choices.unplaced)
        counts = {"followed": self.followed, "lost": self.lost, "disputed": disputed}
        if not self.is_same_data:
            return Notice("other_data_taken", warning=True)
        if disputed:
            return Notice("edits_disputed", counts, warning=True)
        if self.lost:
            return Notice("edits_partly_followed", counts, warning=True)
        return Notice("work_refreshed", counts) if self.followed else Notice("data_refreshed")


class _Row(NamedTuple):
    """A row as it was in some version of the table."""

    position: int
    key: RowKey | None
    columns: tuple[str, ...]


def carry_over(
    choices: DataChoices,
    keys: Mapping[int, RowKey],
    old: SourceRecord,
    raw: RawTable,
    progress: Progress,
    *,
    rows_stay: bool = False,
    moves: Sequence[tuple[range, int]] = (),
    left_sheet: str | None = None,
    is_same_file: bool = False,
) -> CarriedOver:
    """Fit choices that were made on the source `old` to the table `raw`.

    An edit is set aside if its row or column is gone, or if the source has since changed the same cell. One that was
    set aside is applied again if its row is back. `rows_stay` says that the rows are known to be where they were, and
    `moves` how far some are known to have moved. `left_sheet` names the old table if the new one is another sheet, to
    which none of its edits belong. With `is_same_file`, a cell that differs is only read in another way.
    """
    fitted = _fit_columns(choices, old, raw)
    keys = {**{edit.position: edit.key for edit in choices.unplaced if edit.has_row and edit.key}, **keys}
    current = [*_edits_by_row(choices), *(edit for edit in choices.unplaced if edit.has_row)]
    current = [replace(edit, key=keys.get(edit.position), columns=old.columns) for edit in current]
    waiting = [replace(edit, columns=edit.columns or old.columns) for edit in choices.unplaced if not edit.has_row]
    if left_sheet is None:
        known = [(range(old.row_count), 0)] if rows_stay else moves
        moved, main = _follow_rows(current, keys, old, raw, known, progress.part(0, 0.7))
    else:
        moved, main, fitted = {}, None, replace(fitted, added_rows=0)
    returned = _find_returned(waiting, raw, main, progress.part(0.7, 0.8))
    returned = {index: position for index, position in returned.items() if not _is_reached(position, moves)}
    added_again = [index for index, edit in enumerate(waiting) if edit.was_added and edit.sheet == raw.layout.sheet]
    returned |= {index: raw.row_count + fitted.added_rows + place for place, index in enumerate(added_again)}

    followed = [(moved[edit.position], edit) for edit in current if edit.position in moved]
    came_back = [(position, waiting[index]) for index, position in returned.items()]
    lost = [
        replace(edit, has_row=False, source_cells={}, sheet=left_sheet, was_added=edit.position >= old.row_count)
        for edit in current
        if edit.position not in moved and (edit.cells or edit.is_excluded)
    ]
    old_keys = {position: edit.key for position, edit in (*came_back, *followed) if edit.key}
    held = holding(raw, old_keys.keys(), progress.part(0.8, 1))
    new_keys = renewed_keys(held, old_keys, progress.quiet())
    if is_same_file:
        followed = [(row, replace(edit, key=new_keys.get(row), columns=raw.names)) for row, edit in followed]
    found = [*followed, *came_back]

    notes = {name: notes.with_rows_moved(moved) for name, notes in fitted.label_notes.items()}
    fitted = replace(fitted, label_notes=notes, added_rows=fitted.added_rows + len(added_again))
    still_waiting = [edit for index, edit in enumerate(waiting) if index not in returned]
    carried = _with_edits(fitted, found, _disputed(found, fitted, held), [*lost, *still_waiting], new_keys, raw)
    rows = {position for position, edit in found if (edit.cells or edit.is_excluded) and position < raw.row_count}
    is_same_data = bool(rows) or (main.is_same_data if main else _has_most_columns(old, raw))
    return CarriedOver(carried, new_keys, is_same_data, len(rows), len({edit.position for edit in lost}))


def _edits_by_row(choices: DataChoices) -> list[UnplacedEdit]:
    cells: dict[int, dict[str, str]] = {position: {} for position in sorted(choices.touched_rows)}
    for name, column in choices.edited_cells.items():
        for position, cell in column.items():
            cells[position][name] = cell
    return [UnplacedEdit(position, None, row, position in choices.excluded_rows) for position, row in cells.items()]


def _follow_rows(
    edits: Sequence[UnplacedEdit],
    keys: Mapping[int, RowKey],
    old: SourceRecord,
    raw: RawTable,
    known: Sequence[tuple[range, int]],
    progress: Progress,
) -> tuple[dict[int, int], FoundRows | None]:
    """Find the new positions by the old. Return too what was found of the table as a whole, if that is known."""
    edited = {edit.position for edit in edits}
    moved = {row: row + shift for rows, shift in known for row in edited if row in rows}
    moved |= {row: row - old.row_count + raw.row_count for row in edited if row >= old.row_count}
    unknown = {
        row: _Row(row, key, old.columns) for row, key in keys.items() if not any(row in rows for rows, _ in known)
    }
    searched, main = _search(unknown, raw, progress, row_count=old.row_count)
    moved |= {row: position for row, position in searched.items() if not _is_reached(position, known)}
    if known:
        main = replace_field(main or FoundRows(np.arange(0), is_same_data=True), is_same_data=True)
    return moved, main


def _is_reached(position: int, moves: Sequence[tuple[range, int]]) -> bool:
    """Tell whether a new row is one of those that are known to have only moved."""
    return any(position - shift in rows for rows, shift in moves)


def _find_returned(
    waiting: Sequence[UnplacedEdit], raw: RawTable, main: FoundRows | None, progress: Progress
) -> dict[int, int]:
    """Find the rows of edits that were set aside, by the edit's index."""
    rows = {
        index: _Row(edit.position, edit.key, edit.columns)
        for index, edit in enumerate(waiting)
        if edit.sheet in (None, raw.layout.sheet)
    }
    distinct = list(dict.fromkeys(rows.values()))  # a row may have several
    found = _search(dict(enumerate(distinct)), raw, progress, main=main)[0]
    positions = {distinct[index]: position for index, position in found.items()}
    return {index: positions[row] for index, row in rows.items() if row in positions}


def _search(
    rows: Mapping[int, _Row],
    raw: RawTable,
    progress: Progress,
    *,
    row_count: int | None = None,
    main: FoundRows | None = None,
) -> tuple[dict[int, int], FoundRows | None]:
    """Find rows by their keys, like keys together. Return too the result of the search that found most."""
    groups: dict[object, list[tuple[int, int, RowKey]]] = defaultdict(list)
    columns = {}
    for index, (position, key, names) in rows.items():
        if key is not None and len(key.cells) in (0, 8 * len(names)):
            kind = (names, None) if key.cells else (names, "format 1", key.id_column)
            groups[kind].append((position, index, key))
            columns[index] = names
    positions: dict[int, int] = {}
    best = None
    for group, subprogress in progress.shared(list(groups.values())):
        old_positions, indices, keys = zip(*sorted(group), strict=True)
        sought = SoughtRows(np.array(old_positions), keys, columns[indices[0]], row_count)
        found = _find_under_any_headings(sought, raw, subprogress, main)
        positions |= {index: new for index, new in zip(indices, found.positions.tolist(), strict=True) if new >= 0}
        best = found if best is None or found.count > best.count else best
    return positions, best


def _find_under_any_headings(
    sought: SoughtRows, raw: RawTable, progress: Progress, main: FoundRows | None
) -> FoundRows:
    """Match the columns by name and, if as many names are new as have gone, also by taking those as renamed."""

    def find(table: RawTable) -> FoundRows:
        pair = (sought, table) if sought.keys[0].cells else as_three_columns(sought, table, progress)
        return find_rows(*pair, progress, main)

    found = find(raw)
    old_names, new_names = set(sought.names), set(raw.names)
    gone = [name for name in sought.names if name not in new_names]
    new = [name for name in raw.names if name not in old_names]
    if not gone or len(gone) != len(new) or found.count == len(sought.keys):
        return found
    renamed = dict(zip(new, gone, strict=True))
    again = find(replace_field(raw, names=tuple(renamed.get(name, name) for name in raw.names)))
    return again if again.count > found.count else found


def _disputed(
    found: Sequence[tuple[int, UnplacedEdit]], choices: DataChoices, raw: RawTable
) -> dict[int, dict[str, str]]:
    """Find, by index in `found`, the cells that the source has changed to something else than their edit."""
    disputed: dict[int, dict[str, str]] = defaultdict(dict)
    edited = {name for _, edit in found for name in edit.cells}
    for column, (source_name, name) in enumerate(zip(raw.names, choices.column_names(raw.names), strict=False)):
        if name not in edited:
            continue
        indices = [index for index, (_, edit) in enumerate(found) if name in edit.cells and edit.key]
        rows = np.searchsorted(raw.positions, [found[index][0] for index in indices])
        cells = raw.columns[column].at(rows).combine_chunks()
        now, typed = text_hashes(cells), text_hashes(strings_of(found[index][1].cells[name] for index in indices))
        for index, cell, new_hash, typed_hash in zip(indices, cells.to_pylist(), now, typed, strict=True):
            position, edit = found[index]
            assert edit.key is not None
            if source_name not in edit.columns:
                has_changed = bool(cell.strip())
            elif edit.key.cells:
                has_changed = unpacked([edit.key])[0, edit.columns.index(source_name)] != new_hash
            else:
                has_changed = not is_as_keyed(edit.key, edit.columns, raw, position)
            if new_hash != typed_hash and (has_changed or name in edit.source_cells):
                disputed[index][name] = cell
    return disputed


def _with_edits(
    choices: DataChoices,
    found: Sequence[tuple[int, UnplacedEdit]],
    disputed: Mapping[int, dict[str, str]],
    unplaced: list[UnplacedEdit],
    keys: Mapping[int, RowKey],
    raw: RawTable,
) -> DataChoices:
    """Give the choices the edits that found their rows, as far as they fit, and set the rest aside."""
    names = set(choices.column_names(raw.names)) - {one.name for one in choices.added_columns if one.derivation}
    cells: dict[str, dict[int, str]] = defaultdict(dict)
    beside_rows = []
    for index, (position, edit) in enumerate(found):
        source_cells, left = disputed.get(index, {}), {}
        for name, cell in edit.cells.items():
            if name in names and name not in source_cells and position not in cells[name]:
                cells[name][position] = cell
            else:
                left[name] = cell
        if left:
            key = keys.get(position)
            beside_rows.append(
                UnplacedEdit(position, key, left, columns=raw.names, has_row=True, source_cells=source_cells)
            )
    return replace(
        choices,
        edited_cells={name: column for name, column in cells.items() if column},
        excluded_rows=frozenset(position for position, edit in found if edit.is_excluded),
        unplaced=(*beside_rows, *unplaced),
    )


def _has_most_columns(old: SourceRecord, raw: RawTable) -> bool:
    return 2 * len(set(old.columns).intersection(raw.names)) > len(old.columns)


def _fit_columns(choices: DataChoices, old: SourceRecord, raw: RawTable) -> DataChoices:
    """Drop what was said about columns that are gone. A source column takes the place of an added one of its name."""
    present = set(raw.names)
    renamed = {
        source: name
        for source, name in choices.renamed_columns.items()
        if source in present and (name not in present or name in choices.renamed_columns)
    }
    taken = {renamed.get(name, name) for name in raw.names}
    added = tuple(column for column in choices.added_columns if column.name not in taken)
    fitted = replace(choices, renamed_columns=renamed, added_columns=added)
    mentioned = {*choices.column_names(old.columns), *choices.columns, choices.target, choices.weight, choices.group}
    gone = {name for name in mentioned if name} - set(fitted.column_names(raw.names))
    return remove_columns(fitted, gone)
