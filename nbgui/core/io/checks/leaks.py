"""Finds columns that give a class away, by one test: how well the column alone tells that class in held-out rows.

The rows are sorted by the column, and each is answered with the class of the row before it.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.messages import Notice
from nbgui.core.data.fixes import column_fix
from nbgui.core.data.table import Column
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.progress import Progress

_MOST_MISTAKES = 0.15  # as a share of those that a shuffled column would make
_MOST_MISTAKES_OF_A_RANGE = 0.05  # among several classes, a fair measurement often sets one well apart
_FEWEST_CLASS_ROWS = 8
_ENDS_OF_A_RANGE = 2


def leak_notices(
    samples: Mapping[Column, Floats], classes: Ints, labels: list[str], choices: DataChoices, progress: Progress
) -> Iterator[Notice]:
    """`samples` holds some rows of each predictor as `comparable` values, and `classes` their codes, or -1 to skip."""

    def leak_notice(code: str, columns: list[Column], **more: object) -> Notice:
        names = tuple(column.reading.name for column in columns)
        return Notice(code, {"columns": names, **more}, True, (column_fix("leave_out", choices, names, used=False),))

    # Shuffled, so that the order of the file cannot separate the classes among equal values.
    rows = np.random.default_rng(0).permutation(np.flatnonzero(classes >= 0))
    classes = classes[rows]
    is_judged = np.bincount(classes, minlength=len(labels)) >= _FEWEST_CLASS_ROWS
    if not is_judged.any():
        return
    told = {
        column: _classes_told(column, samples[column][rows], classes, len(labels))
        for column in progress.each(list(samples))
    }
    wholly = [column for column, found in told.items() if found[is_judged].all()]
    if wholly:
        yield leak_notice("gives_answer_away", wholly)
    if partly := [column for column, found in told.items() if found.any() and column not in wholly]:
        found = np.flatnonzero(np.any([told[column] for column in partly], axis=0))
        yield leak_notice("gives_class_away", partly, classes=tuple(labels[code] for code in found))


def _classes_told(column: Column, values: Floats, classes: Ints, class_count: int) -> Flags:
    """Mark the classes that the column tells, by its values or just by being filled. A text counts only as filled."""
    is_blank = np.isnan(values)
    readings = [] if column.type.has_words else [np.where(is_blank, np.inf, values)]
    if is_blank.any():
        readings.append(is_blank.astype(float))
    # A third of a class must have a code that recurs. In a sample, fewer of those rows meet.
    fewest_pairs = np.bincount(classes, minlength=class_count) / 3 * len(values) / len(column.store)
    told = np.zeros(class_count, np.bool_)
    for reading in readings:
        order = np.argsort(reading)
        ordered, before, after = reading[order], classes[order[:-1]], classes[order[1:]]
        # A number is near the next number, but a code says nothing of the next code.
        is_near = np.ones(len(before), np.bool_) if column.type.has_scale else ordered[:-1] == ordered[1:]
        is_range = column.type.has_scale and class_count > 2
        allowed = _MOST_MISTAKES_OF_A_RANGE if is_range else _MOST_MISTAKES
        told |= _hardly_mixed(before[is_near], after[is_near], fewest_pairs, allowed)
    return told


def _hardly_mixed(before: Ints, after: Ints, fewest_pairs: Floats, allowed: float) -> Flags:
    """Mark the classes whose rows are seldom paired with another class's, and are in enough of the pairs."""
    class_count, differ = len(fewest_pairs), before != after
    paired = (np.bincount(before, minlength=class_count) + np.bincount(after, minlength=class_count)) / 2
    others = len(before) - paired
    mistakes = np.bincount(before[differ], minlength=class_count) + np.bincount(after[differ], minlength=class_count)
    by_chance = 2 * paired * others / max(len(before), 1)
    has_enough = (np.minimum(paired, others) >= _FEWEST_CLASS_ROWS - 1) & (paired >= fewest_pairs)
    return np.asarray(has_enough & (mistakes <= np.maximum(allowed * by_chance, _ENDS_OF_A_RANGE)))
