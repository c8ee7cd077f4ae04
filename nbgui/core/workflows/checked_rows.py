"""Tests a model of rows that the Label page chose. They are no fair sample, so only its random rows may test."""

from dataclasses import replace

import numpy as np

from nbgui.core.contract.messages import Notice
from nbgui.core.data.dataset import Dataset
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
