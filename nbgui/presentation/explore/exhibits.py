"""A table and its chart, whose cells and bars lead to the rows that they count."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.explore.conditions import Condition, Equals, meeting
from nbgui.core.explore.scope import Scope
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.data.data_tables import data_grid
from nbgui.presentation.explore.conditions import conditions_text
from nbgui.presentation.figures import Figure
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.presentation.language import _, ngettext

_FIELDS_A_ROW = 10_000


@dataclass(frozen=True)
class Pick:
    """The rows behind a bar or a cell."""

    conditions: tuple[Condition, ...]
    by_class: bool = False
    """Only rows with a class were counted."""
    title: str = ""
    """By default, the conditions in words."""


def _no_pick(_row: int, _field: int) -> None:
    return None


@dataclass(frozen=True)
class Exhibit:
    grid: Grid = NO_GRID
    pick: Callable[[int, int], Pick | None] = _no_pick
    """Gives the rows behind a row and field of the grid."""
    figure: Figure | None = None
    """Its keys come from `cell_keys`."""
    excuse: str = ""
    """Why there is no figure."""

    def pick_key(self, key: int) -> Pick | None:
        return self.pick(*divmod(key, _FIELDS_A_ROW))


def cell_keys(rows: Ints, field: int = 0) -> Ints:
    """Make the keys of marks that stand for these cells of an exhibit's grid."""
    return rows * _FIELDS_A_ROW + field


def in_class(scope: Scope, index: int | None) -> tuple[Condition, ...]:
    """Return the condition of being in a class; for None, no condition."""
    if index is None or scope.target is None:
        return ()
    return (Equals(scope.target, scope.labelled.classes[index].as_py()),)


def rows_grid(scope: Scope, pick: Pick, _progress: Progress) -> Grid:
    """Show the picked rows as the Data page does. The grid's row numbers are those of the dataset's table."""
    rows = scope.labelled if pick.by_class else scope.everyone
    met = meeting(scope, rows, pick.conditions)
    positions = rows.table.positions[rows.rows][met]
    size = ngettext("{count:,} row", "{count:,} rows", len(positions)).format(count=len(positions))
    if rows.weights is not None:
        size = _("{rows}, weighing {weight}").format(rows=size, weight=formats.count(rows.weights[met].sum()))
    title = " · ".join(filter(None, (size, pick.title or conditions_text(scope, pick.conditions))))
    grid = data_grid(scope.dataset)
    # The columns that the pick is about come first, where they can be seen.
    named = set() if pick.title else {scope.target, *(condition.column for condition in pick.conditions)}
    fields = sorted(grid.fields[1:], key=lambda field: (field.heading not in named, field.heading != scope.target))
    order = np.searchsorted(scope.dataset.table.positions, positions)
    return replace(
        grid, title=title, fields=[grid.fields[0], *(replace(one, caption="") for one in fields)], order=order
    )
