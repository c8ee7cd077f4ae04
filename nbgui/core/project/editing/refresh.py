"""Carries edits over to a source that has changed, or that is read in another way."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.edits import RowKey, UnplacedEdit
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.project.document.project import SourceRecord
from nbgui.core.project.editing.operations import remove_columns
from nbgui.core.project.editing.row_keys import find_rows
from nbgui.core.runtime.progress import Progress


def carry_over(
    choices: DataChoices,
    keys: Mapping[int, RowKey],
    old: SourceRecord,
    raw: RawTable,
    progress: Progress,
    *,
    rows_stay: bool = False,
    moves: Sequence[tuple[range, int]] = (),
) -> tuple[DataChoices, dict[int, RowKey]]:
    """Fit choices that were made on the source `old` to the table `raw`, and return them with their rows' new keys.

    An edit whose row or column is gone becomes unplaced, and an unplaced one whose row is back is applied again.
    `rows_stay` says that the rows are known to be where they were, and `moves` how far some are known to have moved.
    """
    edits = [*_edits_by_row(choices, keys), *choices.unplaced]
    placed_count = len(edits) - len(choices.unplaced)
    targets = _new_positions(edits, placed_count, old, raw, progress, rows_stay, moves)
    fitted = _fit_columns(choices, old, raw)
    names = set(fitted.column_names(raw.names)) - {column.name for column in fitted.added_columns if column.derivation}

    cells: dict[str, dict[int, str]] = {}
    excluded, unplaced, new_keys = set(), [], {}
    for index, edit in enumerate(edits):
        if (position := targets.get(index)) is not None:
            fitting = [name for name in edit.cells if name in names and position not in cells.get(name, ())]
            for name in fitting:
                cells.setdefault(name, {})[position] = edit.cells[name]
            if edit.is_excluded:
                excluded.add(position)
            if edit.key is not None:
                new_keys[position] = edit.key
            left = {name: cell for name, cell in edit.cells.items() if name not in fitting}
            edit = UnplacedEdit(position, edit.key, left)
        if edit.cells or edit.is_excluded:
            unplaced.append(edit)

    moved = {edits[index].position: position for index, position in targets.items() if index < placed_count}
    notes = {name: notes.with_rows_moved(moved) for name, notes in fitted.label_notes.items()}
    carried = replace(
        fitted, edited_cells=cells, excluded_rows=frozenset(excluded), unplaced=tuple(unplaced), label_notes=notes
    )
    return carried, new_keys


def _edits_by_row(choices: DataChoices, keys: Mapping[int, RowKey]) -> list[UnplacedEdit]:
    cells: dict[int, dict[str, str]] = {position: {} for position in sorted(choices.touched_rows)}
    for name, column in choices.edited_cells.items():
        for position, cell in column.items():
            cells[position][name] = cell
    excluded = choices.excluded_rows
    return [UnplacedEdit(position, keys.get(position), row, position in excluded) for position, row in cells.items()]


def _new_positions(
    edits: list[UnplacedEdit],
    placed_count: int,
    old: SourceRecord,
    raw: RawTable,
    progress: Progress,
    rows_stay: bool,
    moves: Sequence[tuple[range, int]],
) -> dict[int, int]:
    """Find where the row of each edit now is, by the edit's index. The first `placed_count` were in force."""
    targets, keyed = {}, {}
    for index, edit in enumerate(edits):
        if index < placed_count and (rows_stay or edit.position >= old.row_count):
            targets[index] = edit.position - old.row_count + raw.row_count  # added rows stay after the source's
        elif index < placed_count and (shifts := [shift for rows, shift in moves if edit.position in rows]):
            targets[index] = edit.position + shifts[0]
        elif edit.key is not None:
            keyed[index] = (edit.position, edit.key)
    # An unplaced edit may belong to a row that has other edits, so the two kinds are looked for apart.
    for indices in ([i for i in keyed if i < placed_count], [i for i in keyed if i >= placed_count]):
        found = find_rows([keyed[index] for index in indices], raw, old.columns, progress)
        targets |= {indices[place]: position for place, position in found.items()}
    return targets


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
