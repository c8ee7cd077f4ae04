"""Joins the work that two windows did on the same data, so that neither overwrites the other."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.edits import UnplacedEdit
from nbgui.core.project.document.project import Project
from nbgui.core.project.editing.operations import with_source_names_as

Key = TypeVar("Key")
Value = TypeVar("Value")


def merge_projects(base: DataChoices, newer: Project, older: Project) -> Project:
    """Merge two projects on one table that began with the same choices, `base`.

    Both histories are kept. Where both changed a cell, the newer value is used and the older is kept as unplaced.
    """
    assert newer.source is not None
    choices = _merge_choices(base, newer.choices, older.choices, newer.source.columns, newer.source.row_count)
    known = {run.id for run in older.runs}
    runs = list(older.runs)
    for run in reversed(newer.runs):
        if run.id not in known:
            runs.insert(0, replace(run, number=runs[0].number + 1 if runs else 1))
    # A window that trained nothing has only the default settings to offer.
    trained = newer if newer.model is not None or older.model is None else older
    return replace(trained, choices=choices, runs=tuple(runs), row_keys=older.row_keys | newer.row_keys)


def _merge_choices(
    base: DataChoices, newer: DataChoices, older: DataChoices, source_names: tuple[str, ...], source_rows: int
) -> DataChoices:
    names = _merge_maps(base.renamed_columns, newer.renamed_columns, older.renamed_columns)
    final = [
        *(names.get(name, name) for name in source_names),
        *{c.name for c in newer.added_columns + older.added_columns},
    ]
    if len(set(final)) < len(final):
        names = {}
    base, newer, older = (with_source_names_as(choices, source_names, names) for choices in (base, newer, older))
    shared_rows = min(base.added_rows, newer.added_rows, older.added_rows)
    older = _with_rows_shifted(older, source_rows + shared_rows, newer.added_rows - shared_rows)

    cells, displaced = {}, []
    for name in newer.edited_cells | older.edited_cells:
        began, ours, theirs = (choices.edited_cells.get(name, {}) for choices in (base, newer, older))
        cells[name] = _merge_maps(began, ours, theirs)
        lost = {row: cell for row, cell in theirs.items() if cell not in (began.get(row), cells[name].get(row))}
        displaced += [UnplacedEdit(row, None, {name: cell}) for row, cell in lost.items()]

    added = {column.name: column for column in (*newer.added_columns, *older.added_columns)}
    included_again = base.excluded_rows - (newer.excluded_rows & older.excluded_rows)
    roles = newer if (newer.target, newer.weight, newer.group) != (base.target, base.weight, base.group) else older
    markers = newer if newer.missing_markers != base.missing_markers else older
    unplaced = {repr(edit): edit for edit in (*newer.unplaced, *older.unplaced, *displaced)}
    return replace(
        roles,
        missing_markers=markers.missing_markers,
        columns=_merge_maps(base.columns, newer.columns, older.columns),
        label_notes=_merge_maps(base.label_notes, newer.label_notes, older.label_notes),
        added_columns=tuple(added.values()),
        added_rows=newer.added_rows + older.added_rows - shared_rows,
        edited_cells={name: column for name, column in cells.items() if column},
        excluded_rows=(newer.excluded_rows | older.excluded_rows) - included_again,
        unplaced=tuple(unplaced.values()),
    )


def _merge_maps(base: Mapping[Key, Value], newer: Mapping[Key, Value], older: Mapping[Key, Value]) -> dict[Key, Value]:
    """Take the newer side's entry where that side changed it, and otherwise the older side's."""
    merged = {}
    for key in {**older, **newer}:
        side = newer if newer.get(key) != base.get(key) else older
        if key in side:
            merged[key] = side[key]
    return merged


def _with_rows_shifted(choices: DataChoices, first: int, distance: int) -> DataChoices:
    """Move the rows from position `first` on, to make room for those that the other side added."""
    moves = {row: row + distance if row >= first else row for row in choices.touched_rows}
    return replace(
        choices,
        edited_cells={
            name: {moves[row]: cell for row, cell in cells.items()} for name, cells in choices.edited_cells.items()
        },
        excluded_rows=frozenset(moves[row] for row in choices.excluded_rows),
        label_notes={name: notes.with_rows_moved(moves) for name, notes in choices.label_notes.items()},
    )
