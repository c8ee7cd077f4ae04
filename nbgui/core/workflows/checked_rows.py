"""Keeps out of a test the rows that were picked for being hard, by the Label page or by Check."""

from dataclasses import replace

import numpy as np

from nbgui.core.contract.messages import Notice
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.positions import rows_at
from nbgui.core.data.tagging import notes_of
from nbgui.core.evaluation.splits import ALWAYS_TRAINS, Split
from nbgui.core.runtime.arrays import Ints

FEWEST_CHECKED = 5
"""On fewer rows no accuracy is given."""
CHECK_FOLDS = 3
"""The checked rows take turns among so many folds, in the order in which they were asked."""


def are_mostly_asked(positions: Ints, dataset: Dataset) -> bool:
    """Whether the Label page asked for most of the labels at these positions."""
    return bool(2 * np.isin(positions, notes_of(dataset).asked).sum() > len(positions))


def doubtful_positions(dataset: Dataset) -> Ints:
    """List the rows that a person checked in files whose other rows were left to the model."""
    table, schema = dataset.included, dataset.schema
    rows = rows_at(table.positions, notes_of(dataset).model_said)
    if not len(rows) or schema.target is None:
        return rows
    files = np.zeros(len(table), int) if schema.round_column is None else table[schema.round_column].categories.codes
    partly_answered = np.unique(files[table[schema.target].blank])
    return table.positions.take(rows[np.isin(files[rows], partly_answered)])


def on_checked_rows(split: Split, dataset: Dataset) -> Split:
    """Where most labels were asked for by the Label page, make its checked rows the only test rows."""
    if not are_mostly_asked(split.positions, dataset):
        return split
    checked = np.array(notes_of(dataset).checked, np.intp)
    checked = checked[np.isin(checked, split.positions)]
    if len(checked) < FEWEST_CHECKED:
        return replace(split, notices=(*split.notices, Notice("tested_on_chosen_rows", warning=True)))
    folds = np.full(len(split.positions), ALWAYS_TRAINS, np.int8)
    for fold in range(CHECK_FOLDS):
        folds[np.isin(split.positions, checked[fold::CHECK_FOLDS])] = fold
    notice = Notice("tested_on_checked_rows", {"rows": len(checked)})
    return replace(split, folds=folds, fold_count=CHECK_FOLDS, notices=(notice,))
