"""Keeps a person's answers for a model that was opened without its data."""

from collections.abc import Mapping, Sequence

import numpy as np

from nbgui.core.contract.edits import HeldAnswer
from nbgui.core.data.positions import find_positions
from nbgui.core.data.table import Table


def with_answers_held(
    held: Sequence[HeldAnswer], table: Table, columns: Sequence[str], labels: Mapping[int, str]
) -> tuple[HeldAnswer, ...]:
    """Add answers, by position, in place of earlier ones to the same rows. "" only takes the earlier one away."""
    cells = _cells_at(table, columns, list(labels))
    kept = [answer for answer in held if cells.get(answer.position) != answer.cells]
    return (*kept, *(HeldAnswer(position, cells[position], label) for position, label in labels.items() if label))


def answers_held_for(table: Table, held: Sequence[HeldAnswer]) -> dict[int, str]:
    """Find the answers that were given to rows of this table, by position."""
    columns = list(dict.fromkeys(name for answer in held for name in answer.cells))
    cells = _cells_at(table, columns, [answer.position for answer in held])
    return {one.position: one.label for one in held if one.cells.items() <= cells.get(one.position, {}).items()}


def _cells_at(table: Table, columns: Sequence[str], positions: Sequence[int]) -> dict[int, dict[str, str]]:
    rows, _ = find_positions(table.positions, np.array(positions, np.int64))
    cells = {name: table[name].take(rows).cleaned.to_pylist() for name in columns if name in table.columns}
    return {
        position: {name: column[place] for name, column in cells.items()}
        for place, position in enumerate(table.positions[rows].tolist())
    }
