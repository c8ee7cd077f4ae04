"""The difference between two states of the choices, which is about as small as the edit that made it."""

from collections.abc import Mapping
from typing import Self

from msgspec import field
from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.saved import Saved

_ATTRIBUTES = dict(zip(DataChoices.__struct_encode_fields__, DataChoices.__struct_fields__, strict=True))
"""Of the choices, by the names that they are saved under."""
_BY_ROW = ("edited_cells", "excluded_rows")


class ChoicesDifference(Saved, frozen=True):
    changed: tuple[str, ...] = field(name="changed")
    """The fields that are replaced whole, by their saved names."""
    values: DataChoices = field(name="values")
    """Holds those fields."""
    set_cells: dict[str, dict[int, str]] = field(name="set_cells")
    unset_cells: dict[str, tuple[int, ...]] = field(name="unset_cells")
    switched_rows: frozenset[int] = field(name="switched_rows")
    """Those that are excluded in just one of the two states."""

    def __post_init__(self) -> None:
        if not _ATTRIBUTES.keys() >= set(self.changed):
            raise ValueError("unknown field")

    @classmethod
    def between(cls, start: DataChoices, goal: DataChoices) -> Self:
        changed = tuple(
            name
            for name, attribute in _ATTRIBUTES.items()
            if name not in _BY_ROW and getattr(start, attribute) != getattr(goal, attribute)
        )
        set_cells, unset_cells = {}, {}
        for name in start.edited_cells | goal.edited_cells:
            old, new = start.edited_cells.get(name, {}), goal.edited_cells.get(name, {})
            if old is not new:
                set_cells[name] = {row: cell for row, cell in new.items() if old.get(row) != cell}
                unset_cells[name] = tuple(row for row in old if row not in new)
        switched: frozenset[int] = frozenset()
        if start.excluded_rows is not goal.excluded_rows:
            switched = start.excluded_rows ^ goal.excluded_rows
        return cls(changed, _with_fields(DataChoices(), goal, changed), set_cells, unset_cells, switched)

    def applied_to(self, start: DataChoices) -> DataChoices:
        cells = dict(start.edited_cells)
        for name, changed in self.set_cells.items():
            cells[name] = _edited(cells.get(name, {}), changed, self.unset_cells.get(name, ()))
        return replace(
            _with_fields(start, self.values, self.changed),
            edited_cells={name: column for name, column in cells.items() if column},
            excluded_rows=start.excluded_rows ^ self.switched_rows if self.switched_rows else start.excluded_rows,
        )


def _with_fields(choices: DataChoices, donor: DataChoices, saved_names: tuple[str, ...]) -> DataChoices:
    attributes = [_ATTRIBUTES[name] for name in saved_names]
    return replace(choices, **{attribute: getattr(donor, attribute) for attribute in attributes})


def _edited(column: dict[int, str], changed: Mapping[int, str], unset: tuple[int, ...]) -> dict[int, str]:
    if len(unset) == len(column):
        return dict(changed)
    edited = {**column, **changed}
    for row in unset:
        edited.pop(row, None)
    return edited
