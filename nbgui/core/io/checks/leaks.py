"""Finds columns that give the class away: alone, for one class only, or two together."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.messages import Notice
from nbgui.core.data.fixes import column_fix
from nbgui.core.data.table import Column
from nbgui.core.runtime.arrays import Floats, Ints
from nbgui.core.runtime.progress import Progress

_GIVEAWAY = 0.995
_FEWEST_CLASS_ROWS = 8
_FEWEST_ROWS_A_VALUE = 8
_MOST_COLUMNS_PAIRED = 30


def leak_notices(
    samples: Mapping[Column, Floats], classes: Ints, labels: list[str], choices: DataChoices, progress: Progress
) -> Iterator[Notice]:
    """`samples` holds some rows of each predictor as `comparable` values, and `classes` the codes of those rows."""

    def leak_notice(code: str, columns: list[Column], **more: object) -> Notice:
        names = tuple(column.reading.name for column in columns)
        return Notice(code, {"columns": names, **more}, True, (column_fix("leave_out", choices, names, used=False),))

    alone = [column for column in progress.each(list(samples)) if _gives_away(column, samples[column], classes)]
    if alone:
        yield leak_notice("gives_answer_away", alone)
    labelled = classes >= 0
    classes = classes[labelled]
    coded = {column: _levels(column, sample[labelled]) for column, sample in samples.items() if column not in alone}
    levels = {column: codes for column, codes in coded.items() if codes is not None}
    revealed = {column: _revealed_classes(codes, classes) for column, codes in levels.items()}
    if partly := [column for column, found in revealed.items() if len(found)]:
        found = np.unique(np.concatenate([revealed[column] for column in partly]))
        yield leak_notice("gives_class_away", partly, classes=tuple(labels[code] for code in found))
    paired = [column for column in levels if column not in partly][:_MOST_COLUMNS_PAIRED]
    for first, second in combinations(paired, 2):
        if _decides(levels[first] * (levels[second].max() + 1) + levels[second], classes):
            yield leak_notice("give_answer_away_together", [first, second])
            return


def _levels(column: Column, sample: Floats) -> Ints | None:
    """Code a category's values with blank as one more, and any other column as filled or blank. None if constant."""
    is_blank = np.isnan(sample)
    if column.type.has_labels:
        values, codes = np.unique(np.where(is_blank, -1, sample), return_inverse=True)
        if 1 < len(values) <= len(sample) / _FEWEST_ROWS_A_VALUE:
            return codes
    return is_blank.astype(np.int64) if is_blank.any() and not is_blank.all() else None


def _cross_table(codes: Ints, classes: Ints) -> Ints:
    width = classes.max() + 1
    return np.bincount(codes * width + classes, minlength=(codes.max() + 1) * width).reshape(-1, width)


def _revealed_classes(codes: Ints, classes: Ints) -> Ints:
    """Return the classes that have some of the values all to themselves, and no others."""
    table = _cross_table(codes, classes)
    sizes = table.sum(0)
    is_own = 2 * table > table.sum(1, keepdims=True)
    mistakes = np.where(is_own, table.sum(1, keepdims=True) - table, table).sum(0)
    smaller = np.minimum(sizes, len(classes) - sizes)
    return np.flatnonzero((smaller >= _FEWEST_CLASS_ROWS) & (mistakes <= 2 * (1 - _GIVEAWAY) * smaller))


def _decides(codes: Ints, classes: Ints) -> bool:
    """Whether the codes fix the class, although each is shared by several rows."""
    if codes.max() > len(codes):
        return False
    table = _cross_table(codes, classes)
    outside_largest = len(classes) - table.sum(0).max()
    mistakes = len(classes) - table.max(1).sum()
    values = np.count_nonzero(table.any(1))
    is_well_filled = values <= len(classes) / _FEWEST_ROWS_A_VALUE and outside_largest >= _FEWEST_CLASS_ROWS + values
    return bool(is_well_filled and mistakes <= 2 * (1 - _GIVEAWAY) * outside_largest)


def _gives_away(column: Column, sample: Floats, classes: Ints) -> bool:
    """Whether the class can be read from this column alone."""
    known = ~np.isnan(sample) & (classes >= 0)
    if 2 * known.sum() < len(sample):
        return False
    values, classes = sample[known], classes[known]
    sizes = np.bincount(classes)
    outside_largest = len(classes) - sizes.max()
    if outside_largest < 5:
        return False
    # Ties are ordered by a shuffle, so that the order of the rows cannot separate the classes.
    order = np.lexsort((np.arange(len(values)) * 0.6180339887 % 1, values))
    changes, same_value = np.diff(classes[order]) != 0, np.diff(values[order]) == 0
    allowed = 2 * (1 - _GIVEAWAY) * outside_largest
    if column.type.has_scale:
        kinds = np.count_nonzero(sizes)
        return bool(
            changes.sum() <= kinds - 1 + allowed and len(values) >= 5 * kinds and not (changes & same_value).any()
        )
    return bool(same_value.mean() >= 0.75 and (changes & same_value).sum() <= allowed and column.type.has_labels)
