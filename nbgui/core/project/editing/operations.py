"""The edits that a user can make to a table. Each returns new choices, so undo only has to keep the old ones."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from nbgui.core.contract.choices import MAX_ADDED_ROWS, ColumnChoice, DataChoices, Kind
from nbgui.core.contract.edits import AddedColumn, Derivation, UnplacedEdit
from nbgui.core.contract.messages import Refusal

if TYPE_CHECKING:
    from nbgui.core.data.table import ColumnReading

Value = TypeVar("Value")

CellEdits = Mapping[str, Mapping[int, str]]
"""By column name, then by source position."""

MAX_CELLS_IN_AN_EDIT = 500_000


def edit_cells(choices: DataChoices, edits: CellEdits) -> DataChoices:
    if sum(map(len, edits.values())) > MAX_CELLS_IN_AN_EDIT:
        raise Refusal("too_many_cells_to_edit", limit=MAX_CELLS_IN_AN_EDIT)
    derived = [column.name for column in choices.added_columns if column.derivation and edits.get(column.name)]
    if derived:
        raise Refusal("derived_cell_edited", column=derived[0])
    edited = dict(choices.edited_cells)
    for name, cells in edits.items():
        if cells:
            edited[name] = edited.get(name, {}) | {int(row): _storable(cell) for row, cell in cells.items()}
    return replace(choices, edited_cells=edited)


def add_rows(choices: DataChoices, source_rows: int, cells: Mapping[str, Sequence[str]]) -> DataChoices:
    """Append rows, given as the cells of each column, after the source's rows and those added before."""
    first = source_rows + choices.added_rows
    count = max(map(len, cells.values()), default=0)
    derived = {column.name for column in choices.added_columns if column.derivation}
    edits = {
        name: {first + offset: cell for offset, cell in enumerate(column) if cell}
        for name, column in cells.items()
        if name not in derived
    }
    return edit_cells(add_blank_rows(choices, count), edits)


def add_blank_rows(choices: DataChoices, count: int) -> DataChoices:
    if choices.added_rows + count > MAX_ADDED_ROWS:
        raise Refusal("too_many_rows_added", limit=MAX_ADDED_ROWS)
    return replace(choices, added_rows=choices.added_rows + count)


def add_column(
    choices: DataChoices, source_names: Sequence[str], name: str, derivation: Derivation | None = None
) -> DataChoices:
    name = _new_name(name, choices.column_names(source_names))
    choices = replace(choices, added_columns=(*choices.added_columns, AddedColumn(name, derivation)))
    return choices if derivation is None else choices.with_columns([name], kind=Kind.NUMBER)


def remove_columns(choices: DataChoices, names: Collection[str]) -> DataChoices:
    """Remove added columns and all that was said about these columns. Columns derived from them go too."""
    gone, kept = set(names), []
    for column in choices.added_columns:
        operands = column.derivation.operands if column.derivation else ()
        if column.name in gone or gone.intersection(operands):
            gone.add(column.name)
        else:
            kept.append(column)
    return replace(
        choices,
        added_columns=tuple(kept),
        renamed_columns={source: name for source, name in choices.renamed_columns.items() if name not in gone},
        columns=_without(choices.columns, gone),
        edited_cells=_without(choices.edited_cells, gone),
        label_notes=_without(choices.label_notes, gone),
        target=None if choices.target in gone else choices.target,
        weight=None if choices.weight in gone else choices.weight,
        group=None if choices.group in gone else choices.group,
    )


def rename_column(choices: DataChoices, source_names: Sequence[str], old: str, new: str) -> DataChoices:
    others = [name for name in choices.column_names(source_names) if name != old]
    return rename_columns(choices, source_names, {old: _new_name(new, others)})


def rename_columns(choices: DataChoices, source_names: Sequence[str], new_names: Mapping[str, str]) -> DataChoices:
    """Rename columns wherever the choices mention them. The new names are not checked."""

    def renamed(name: str) -> str:
        return new_names.get(name, name)

    def rekeyed(by_name: Mapping[str, Value]) -> dict[str, Value]:
        return {renamed(name): value for name, value in by_name.items()}

    def renamed_column(column: AddedColumn) -> AddedColumn:
        derivation = column.derivation
        if derivation is not None:
            derivation = replace(derivation, operands=tuple(map(renamed, derivation.operands)))
        return AddedColumn(renamed(column.name), derivation)

    names = {source: renamed(choices.renamed_columns.get(source, source)) for source in source_names}
    return replace(
        choices,
        renamed_columns={source: name for source, name in names.items() if name != source},
        added_columns=tuple(map(renamed_column, choices.added_columns)),
        columns=rekeyed(choices.columns),
        edited_cells=rekeyed(choices.edited_cells),
        label_notes=rekeyed(choices.label_notes),
        unplaced=tuple(
            replace(edit, cells=rekeyed(edit.cells), source_cells=rekeyed(edit.source_cells))
            for edit in choices.unplaced
        ),
        target=choices.target and renamed(choices.target),
        weight=choices.weight and renamed(choices.weight),
        group=choices.group and renamed(choices.group),
    )


def name_values(choices: DataChoices, column: str, names: Mapping[str, str]) -> DataChoices:
    """Give a category's values the names that they are shown by. Values that share a name are merged.

    The order of `names` becomes that of the values.
    """
    names = {value: _storable(" ".join(name.split())) or value for value, name in names.items()}
    before = choices.columns.get(column, ColumnChoice())
    # A value that was merged into another stays with it.
    names |= {value: names[name] for value, name in before.renamed_values if names.get(value) == name and name in names}
    renamed = {value: name for value, name in names.items() if name != value}
    # A cell that held such a name could mean either value.
    if ambiguous := [name for name in renamed.values() if name in renamed]:
        raise Refusal("value_name_taken", value=ambiguous[0])
    order = tuple(dict.fromkeys(names.values()))
    changed = choices.with_columns([column], renamed_values=tuple(renamed.items()), order=order)
    if not before.ranges:
        changed = changed.with_columns([column], kind=Kind.CATEGORY)
    # Typed cells hold the names that were shown at the time.
    shown_now = {name: names.get(value, value) for value, name in reversed(before.renamed_values) if name not in names}
    typed = choices.edited_cells.get(column, {})
    changed = edit_cells(changed, {column: {row: shown_now[cell] for row, cell in typed.items() if cell in shown_now}})
    changed = with_unplaced_cells(changed, column, shown_now.get)
    if (notes := choices.label_notes.get(column)) is None:
        return changed
    return replace(changed, label_notes=choices.label_notes | {column: notes.with_classes_renamed(shown_now | renamed)})


def with_unplaced_cells(choices: DataChoices, column: str, rewrite: Callable[[str], str | None]) -> DataChoices:
    """Rewrite one column's cells in the edits that are set aside. `rewrite` gives None for a cell that stays."""

    def rewritten(edit: UnplacedEdit) -> UnplacedEdit:
        cell = rewrite(edit.cells[column]) if column in edit.cells else None
        return edit if cell is None else replace(edit, cells=edit.cells | {column: cell})

    return replace(choices, unplaced=tuple(map(rewritten, choices.unplaced)))


def with_ranges_fixed(choices: DataChoices, reading: "ColumnReading") -> DataChoices:
    """Stop a column's ranges from moving with its rows, as they must once a cell or a name stands for one."""
    return choices.with_columns([reading.name], cut_points=reading.range_edges) if reading.range_edges else choices


def cut_column(
    choices: DataChoices, column: str, range_names: Collection[str], count: int | None, points: Sequence[float] = ()
) -> DataChoices:
    """Cut a number into `count` equally full ranges, or at `points`; with neither, leave it uncut.

    Cells that hold one of the old `range_names` mean nothing in the new ranges, so they are set aside.
    """
    cut_points = tuple(sorted(set(points)))
    changed = choices.with_columns(
        [column], ranges=len(cut_points) + 1 if cut_points else count, cut_points=cut_points, kind=None
    )
    if not choices.columns.get(column, ColumnChoice()).ranges or changed == choices:
        return changed
    changed = changed.with_columns([column], renamed_values=(), order=())
    typed = choices.edited_cells.get(column, {})
    kept = {row: cell for row, cell in typed.items() if cell not in range_names}
    set_aside = [UnplacedEdit(row, None, {column: cell}) for row, cell in typed.items() if row not in kept]
    edited = _without(choices.edited_cells, {column}) | ({column: kept} if kept else {})
    return replace(changed, edited_cells=edited, unplaced=(*choices.unplaced, *set_aside))


def place_by_position(choices: DataChoices, source_names: Sequence[str], source_rows: int) -> DataChoices:
    """Apply each unplaced edit to the row that now has its old number, where there is such a row and column."""
    names = set(choices.column_names(source_names))
    edits: dict[str, dict[int, str]] = {}
    excluded, remaining = set(choices.excluded_rows), []
    for edit in choices.unplaced:
        if edit.source_cells or edit.position >= source_rows + choices.added_rows or not names.issuperset(edit.cells):
            remaining.append(edit)
            continue
        for name, cell in edit.cells.items():
            edits.setdefault(name, {})[edit.position] = cell
        if edit.is_excluded:
            excluded.add(edit.position)
    return replace(edit_cells(choices, edits), excluded_rows=frozenset(excluded), unplaced=tuple(remaining))


def settle_disputes(choices: DataChoices, indices: Collection[int], *, use_edits: bool) -> DataChoices:
    """Choose between the edit and the source's newer cell, for those of the unplaced edits."""
    edits: dict[str, dict[int, str]] = {}
    remaining = []
    for index, edit in enumerate(choices.unplaced):
        if index in indices:
            for name in edit.source_cells:
                edits.setdefault(name, {})[edit.position] = edit.cells[name]
            edit = replace(edit, cells=_without(edit.cells, edit.source_cells), source_cells={})
        if edit.cells or edit.is_excluded:
            remaining.append(edit)
    return replace(edit_cells(choices, edits) if use_edits else choices, unplaced=tuple(remaining))


def within_table(choices: DataChoices, source_names: Sequence[str], source_rows: int) -> DataChoices:
    """Drop the edits of rows and columns that do not exist, such as those still on screen just after an undo."""
    names, count = set(choices.column_names(source_names)), source_rows + choices.added_rows
    if names.issuperset(choices.edited_cells) and max(choices.touched_rows, default=-1) < count:
        return choices
    kept = {row: row for row in choices.touched_rows if row < count}
    cells = {
        name: {row: cell for row, cell in typed.items() if row in kept} for name, typed in choices.edited_cells.items()
    }
    return replace(
        choices,
        edited_cells={name: typed for name, typed in cells.items() if typed and name in names},
        excluded_rows=choices.excluded_rows.intersection(kept),
        label_notes={name: notes.with_rows_moved(kept) for name, notes in choices.label_notes.items()},
    )


def rebase_fix(fixed: DataChoices, base: DataChoices, latest: DataChoices) -> DataChoices:
    """Make in `latest` the change that a notice's button makes in the earlier choices `base`."""
    names = (name for name in DataChoices.__struct_fields__ if getattr(fixed, name) != getattr(base, name))
    changes = {name: getattr(fixed, name) for name in names}
    if "columns" in changes:
        changed = {name: choice for name, choice in fixed.columns.items() if choice != base.columns.get(name)}
        changes["columns"] = latest.columns | changed
    if "excluded_rows" in changes:
        changes["excluded_rows"] = latest.excluded_rows | (fixed.excluded_rows - base.excluded_rows)
    return replace(latest, **changes)


def with_choices_of_run(present: DataChoices, run: DataChoices, source_names: Sequence[str]) -> DataChoices:
    """Go back to the roles and kinds that a run's columns had. The table keeps its edits, rows and names."""
    run = with_source_names_as(run, source_names, present.renamed_columns)
    mentioned = {name for name in (*run.columns, run.target, run.weight, run.group) if name}
    run = remove_columns(run, mentioned - set(present.column_names(source_names)))
    run = run.with_columns(run.columns, relabellings=())  # they belong with the edited cells
    # Typed cells may hold the present names of values and ranges.
    typed = {name: choice for name, choice in present.columns.items() if name in present.edited_cells}
    named = {name: choice for name, choice in typed.items() if choice.renamed_values or choice.ranges}
    named |= {name: choice for name, choice in present.columns.items() if choice.relabellings}
    return replace(
        present,
        target=run.target,
        weight=run.weight,
        group=run.group,
        columns=run.columns | named,
        missing_markers=run.missing_markers,
    )


def with_source_names_as(choices: DataChoices, source_names: Sequence[str], renamed: Mapping[str, str]) -> DataChoices:
    """Rename the source's columns as `renamed` says, in place of the choices' own renaming."""
    new_names = {choices.renamed_columns.get(source, source): renamed.get(source, source) for source in source_names}
    return rename_columns(choices, source_names, new_names)


def _new_name(name: str, taken: Collection[str]) -> str:
    name = _storable(" ".join(name.split()))
    if not name:
        raise Refusal("column_name_empty")
    if name.casefold() in map(str.casefold, taken):
        raise Refusal("column_name_taken", column=name)
    return name


def _storable(text: str) -> str:
    """Replace the lone surrogates that a clipboard can hold."""
    return text.encode(errors="replace").decode()


def _without(by_name: Mapping[str, Value], names: Collection[str]) -> dict[str, Value]:
    return {name: value for name, value in by_name.items() if name not in names}
