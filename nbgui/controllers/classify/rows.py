"""The classified rows as the state has them now, with every answer that a person has given."""

import numpy as np

from nbgui.core.data.dataset import Dataset
from nbgui.core.data.positions import find_positions
from nbgui.core.data.tagging import class_cells
from nbgui.core.data.values import Categories
from nbgui.core.model.final_classes import FinalClasses
from nbgui.core.project.editing.places import Place, rows_in
from nbgui.core.runtime.arrays import Ints
from nbgui.core.workflows.finishing import NO_CHANGES, given_classes, with_classes_given
from nbgui.models.model_names import name_changes
from nbgui.models.state import Batch, State


def place_in(state: State, batch: Batch) -> Place | None:
    """Where the batch's rows are in the open table, if that holds them and their classes."""
    place = batch.place
    if place is None or state.dataset is None or place.raw is not state.dataset.raw:
        return None
    return None if name_changes(state) is None else place


def final_of(state: State, batch: Batch) -> FinalClasses:
    """Give each row its final class. Answers that are still on their way into the table count already."""
    table, model = batch.dataset.table, batch.whole
    place, names = place_in(state, batch), (name_changes(state) or NO_CHANGES).classes
    if place is None or state.dataset is None:
        column = table.columns.get(model.schema.target or "")
        given = None if column is None else given_classes(column, model)
        waiting = dict(batch.given)
    else:
        given = _classes_at(state.dataset, table.positions + place.start)
        waiting = {position - place.start: cell for position, cell in _pending_labels(state).items()}
    positions = np.fromiter(waiting, np.int64, len(waiting))
    rows, is_held = find_positions(table.positions, positions)
    by_row = {row: waiting[position] for row, position in zip(rows.tolist(), positions[is_held].tolist(), strict=True)}
    return FinalClasses.of(given, batch.answers, names).with_given(by_row)


def finished_rows(state: State, batch: Batch) -> Dataset:
    """The batch's rows with a class column that holds every answer which a person has given."""
    place, changes = place_in(state, batch), name_changes(state)
    if place is None or changes is None or state.dataset is None:
        return with_classes_given(batch.dataset, batch.whole, batch.given)
    return rows_in(state.dataset, place, batch.whole, changes, with_class=True)


def _classes_at(dataset: Dataset, positions: Ints) -> Categories:
    classes = class_cells(dataset)
    rows = np.searchsorted(dataset.table.positions, positions) if dataset.is_sample else positions
    # An added row may just have been taken back.
    return Categories(np.append(classes.codes, -1).take(rows, mode="clip"), classes.labels)


def _pending_labels(state: State) -> dict[int, str]:
    if state.pending_choices is None or state.dataset is None:
        return {}
    target = state.dataset.schema.target or ""
    applied = state.dataset.choices.edited_cells.get(target, {})
    return dict(state.pending_choices.edited_cells.get(target, {}).items() - applied.items())
