"""Tells the tested texts that a model had seen from the new ones, so that both get a figure."""

from dataclasses import replace

import numpy as np

from nbgui.core.evaluation.results import FEWEST_OF_A_KIND
from nbgui.core.evaluation.splits import ALWAYS_TRAINS, Split
from nbgui.core.runtime.arrays import Flags

_ONE_TEXT_IN = 4


def has_seen_text(split: Split) -> Flags | None:
    """Mark the tested shares whose text their fold trains on. None if few texts recur."""
    if split.texts is None:
        return None
    turns = split.folds if split.periods is None else split.periods
    first, last = np.full(split.texts.max() + 1, turns.max()), np.full(split.texts.max() + 1, turns.min())
    np.minimum.at(first, split.texts, turns)
    is_seen = first[split.texts] < turns
    if split.periods is None:
        np.maximum.at(last, split.texts, turns)
        is_seen |= last[split.texts] > turns
    return np.asarray(is_seen[split.tested])


def split_for_other_texts(split: Split) -> Split | None:
    """One more fold, if `split` tests too few seen texts or too few new ones: it tests only that kind."""
    is_seen = has_seen_text(split)
    if is_seen is None or split.group_column is not None:  # this fold would part a group's rows
        return None
    assert split.texts is not None
    seen_rows = np.count_nonzero(is_seen)
    if min(seen_rows, len(is_seen) - seen_rows) >= FEWEST_OF_A_KIND:
        return None
    random, sizes = np.random.default_rng(0), np.bincount(split.texts)
    if 2 * seen_rows > len(is_seen):
        is_tested = (random.permutation(len(sizes)) % _ONE_TEXT_IN == 0)[split.texts]
    else:
        lasts = np.zeros(len(sizes), np.intp)
        lasts[split.texts] = np.arange(len(split.texts))
        is_tested = np.zeros(len(split.texts), bool)
        is_tested[lasts[sizes > 1]] = True
    if is_tested.sum() < FEWEST_OF_A_KIND or len(np.unique(split.labels[~is_tested])) < 2:
        return None
    return replace(split, folds=np.where(is_tested, 0, ALWAYS_TRAINS), fold_count=1, periods=None)
