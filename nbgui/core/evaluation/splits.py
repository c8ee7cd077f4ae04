"""The one splitter: divides labelled rows into training and test rows, keeping related rows together."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.contract.settings import Method, Validation
from nbgui.core.data.cases import Selection, TrainingData
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import in_class_order
from nbgui.core.data.values import positions_in, unite_labels
from nbgui.core.evaluation.periods import latest_rows, periods_of
from nbgui.core.evaluation.related import RelatedRows
from nbgui.core.runtime.arrays import Flags, Floats, Ints, Rows
from nbgui.core.runtime.progress import Progress

MAX_LEFT_OUT_ROWS = 50_000
ALWAYS_TRAINS = -1
_FOLDS_TO_SET_ONE_ASIDE = 5


@dataclass(frozen=True)
class Split:
    """Labelled rows and the fold that tests each. A fold trains on all the rows outside it, or on all before it.

    Arrays have one entry a share. A share is a row or, where weights are repeats, those that fell in one fold.
    """

    classes: pa.StringArray
    positions: Ints
    labels: Ints
    weights: Floats | None
    groups: Ints | None
    """Numbered from 0; related rows have the same. None if no two rows are related."""
    folds: Ints
    fold_count: int = 0
    group_column: str | None = None
    time_column: str | None = None
    times: Floats | None = None
    """Only for a test on later rows."""
    periods: Ints | None = None
    """In time order, fold 0 trains on period 0 and tests period 1, fold 1 trains on both and tests period 2, …"""
    texts: Ints | None = None
    """Equal texts have the same number. None if few recur."""
    weights_are_repeats: bool = False
    tested_weights: Floats | None = None
    """What a share counts for in the results, where that is not its weight."""
    notices: tuple[Notice, ...] = ()
    overlaps: bool = False
    """Some test rows are related to training rows, because too few others were left."""

    def train_and_test(self, training: TrainingData, fold: int) -> tuple[TrainingData, Ints]:
        """The rows that a fold trains on, and the shares that test it."""
        is_tested = self.folds == fold
        is_trained = ~is_tested if self.periods is None else self.periods <= fold
        return replace(training, selection=self.selection(is_trained)), np.flatnonzero(is_tested)

    def selection(self, shares: Flags | Rows) -> Selection:
        return Selection(self.positions[shares], None if self.weights is None else self.weights[shares])

    @cached_property
    def tested(self) -> Rows:
        """The shares that some fold tests."""
        return slice(None) if self.folds.min() >= 0 else np.flatnonzero(self.folds >= 0)

    @property
    def effective_rows(self) -> float | None:
        """How many independent rows the tested ones are worth (Kish's effective size). None for all of them."""
        if self.weights_are_repeats or (self.weights is None and self.groups is None):
            return None
        weights = np.ones(len(self.labels))[self.tested] if self.weights is None else self.weights[self.tested]
        if self.groups is not None:
            sizes = np.bincount(self.groups[self.tested])
            weights = np.bincount(self.groups[self.tested], weights).astype(float)
            if self.group_column is None:  # copies of a row count once
                weights /= np.maximum(sizes, 1)
        return float(weights.sum() ** 2 / (weights @ weights))

    def regrouped(self, shares: Flags) -> "Split":
        """Keep some rows that are in no fold yet, and number their groups anew."""
        kept = self._only(shares)
        return kept if kept.groups is None else replace(kept, groups=np.unique(kept.groups, return_inverse=True)[1])

    def _only(self, shares: Flags | Ints) -> "Split":
        chosen = self.selection(shares)
        return replace(
            self,
            positions=chosen.positions,
            weights=chosen.weights,
            labels=self.labels[shares],
            groups=None if self.groups is None else self.groups[shares],
            times=None if self.times is None else self.times[shares],
            texts=None if self.texts is None else self.texts[shares],
        )

    @property
    def _repeats(self) -> Ints | None:
        """The weights as numbers of rows that may fall in different folds, if the user said that they are."""
        return self.weights.astype(np.int64) if self.weights_are_repeats and self.weights is not None else None


def labelled_rows(training: TrainingData, progress: Progress, *, related: bool = True, by: str | None = None) -> Split:
    """Collect every labelled row, in no fold yet, with its group if `related` and its time in the column `by`."""
    relations = RelatedRows(training, progress) if related else None
    classes = strings_of([])
    positions, labels, weights, times = [], [], [], []
    for examples, subprogress in training.batches(progress):
        classes, places = unite_labels(classes, examples.classes)
        positions.append(examples.table.positions[examples.rows])
        labels.append(places.astype(np.int16)[examples.labels])
        if examples.weights is not None:
            weights.append(examples.weights)
        if by is not None:
            times.append(examples.table[by].magnitudes[examples.rows])
        if relations is not None:
            relations.add(examples, subprogress)
    all_labels = np.concatenate(labels)
    met = classes.filter(np.bincount(all_labels, minlength=len(classes)) > 0)
    met = in_class_order(met, training.dataset)
    return Split(
        classes=met,
        positions=np.concatenate(positions),
        labels=positions_in(met, classes).astype(np.int16)[all_labels],
        weights=np.concatenate(weights) if weights else None,
        groups=None if relations is None else relations.groups(in_time_order=by is not None),
        folds=np.full(len(all_labels), ALWAYS_TRAINS, np.int8),
        group_column=training.dataset.schema.group,
        time_column=by,
        times=np.concatenate(times) if times else None,
        texts=None if relations is None else relations.texts,
    )


def split_rows(rows: Split, validation: Validation) -> Split:
    """Assign `rows` to folds. Refuses if that leaves nothing to train on or nothing to test."""
    if validation.weights_are_repeats and validation.method is not Method.SET_ASIDE:
        rows = replace(rows, weights_are_repeats=has_whole_weights(rows) and rows.groups is None)
    match validation.method:
        case Method.AUTO | Method.FOLDS:
            return _into_folds(rows, validation)
        case Method.LEAVE_ONE_OUT:
            return _one_by_one(rows)
        case Method.TIME_ORDER:
            split = _in_time_order(rows)
        case Method.SET_ASIDE if rows.times is not None:
            split = _hold_out_later(rows, latest_rows(rows.times, 1 / _FOLDS_TO_SET_ONE_ASIDE))
        case Method.SET_ASIDE:
            folds = stratified_folds(rows.labels, _FOLDS_TO_SET_ONE_ASIDE, rows.groups)
            split = replace(rows, folds=np.where(folds == 0, 0, ALWAYS_TRAINS), fold_count=1)
        case Method.FIRST_ROWS:
            split = _hold_out_later(rows, rows.positions >= validation.training_rows)
        case Method.LATEST:
            assert rows.times is not None
            split = _hold_out_later(rows, latest_rows(rows.times, validation.test_share))
        case _:
            split = _at_random(rows, validation)
    is_trained = split.folds == ALWAYS_TRAINS if split.periods is None else split.periods < split.fold_count
    trained = np.unique(split.labels[is_trained])
    if not (split.folds >= 0).any() or not len(trained):
        raise _nothing_to_test(rows)
    if len(trained) < len(rows.classes):
        untrained = np.setdiff1d(np.arange(len(rows.classes)), trained)
        names = {"classes": rows.classes.take(untrained).to_pylist()}
        if rows.times is None:
            notice = Notice("classes_not_trained", names, warning=True)
        else:
            notice = Notice("classes_came_later", names)
        return replace(split, notices=(*split.notices, notice))
    return split


def stratified_folds(labels: Ints, count: int, groups: Ints | None = None, seed: int = 0) -> Ints:
    """Each row's fold. A class is shuffled and dealt round the folds like cards, a whole group at a time."""
    return (_ranks(labels, groups, None, seed) % count).astype(np.int8)


def folds_of_time(rows: Split, count: int) -> Split:
    """Make a fold of each of `count` equally full blocks of time. A group goes whole to the block of its first row."""
    assert rows.times is not None and rows.groups is not None
    starts = np.full(group_count(rows), np.inf)
    np.fmin.at(starts, rows.groups, rows.times)
    shuffled = np.random.default_rng(0).permutation(len(starts))  # so that equal times are parted at random
    order = shuffled[np.argsort(starts[shuffled], kind="stable")]
    sizes = np.bincount(rows.groups)[order]
    blocks = np.empty(len(order), np.intp)
    blocks[order] = (np.cumsum(sizes) - sizes / 2) * count // len(rows.groups)
    filled, folds = np.unique(blocks[rows.groups], return_inverse=True)
    return replace(rows, folds=folds, fold_count=len(filled))


def has_whole_weights(rows: Split) -> bool:
    return rows.weights is not None and not np.mod(rows.weights, 1).any()


def group_count(rows: Split) -> int:
    """How many unrelated rows or groups there are, before any is left out."""
    return len(rows.labels) if rows.groups is None else int(rows.groups.max(initial=-1)) + 1


def _nothing_to_test(rows: Split) -> Refusal:
    if rows.group_column is not None and group_count(rows) < 2:
        return Refusal("one_group", column=rows.group_column)
    return Refusal("nothing_to_test", rows=group_count(rows))


def _into_folds(rows: Split, validation: Validation) -> Split:
    repeats = rows._repeats
    count = int(min(validation.folds, group_count(rows) if repeats is None else repeats.sum()))
    if count < 2:
        raise _nothing_to_test(rows)
    notices = []
    if count < validation.folds:
        notices.append(Notice("fewer_folds", {"folds": count}))
    if (small := np.bincount(rows.labels, repeats, len(rows.classes)) < count).any():
        notices.append(Notice("small_classes", {"classes": rows.classes.filter(small).to_pylist(), "folds": count}))
    dealt = replace(rows, fold_count=count, notices=tuple(notices))
    if repeats is None:
        return replace(dealt, folds=stratified_folds(rows.labels, count, rows.groups, validation.seed))
    starts = _ranks(rows.labels, None, repeats, validation.seed)
    spread = np.minimum(repeats, count)
    owners = np.repeat(np.arange(len(repeats)), spread)
    turns = np.arange(len(owners)) - np.repeat(np.cumsum(spread) - spread, spread)
    weights = (repeats[owners] - turns + count - 1) // count
    return replace(dealt._only(owners), folds=(starts[owners] + turns) % count, weights=weights.astype(float))


def _at_random(rows: Split, validation: Validation) -> Split:
    """A stratified hold-out."""
    repeats = rows._repeats
    starts = _ranks(rows.labels, rows.groups, repeats, validation.seed)
    ends = starts + (1 if repeats is None else repeats)
    tested = np.floor(ends * validation.test_share + 0.5) - np.floor(starts * validation.test_share + 0.5)
    if repeats is None:
        return replace(rows, folds=np.where(tested > 0, 0, ALWAYS_TRAINS), fold_count=1)
    return replace(_split_repeats(rows, tested, np.zeros(len(tested), np.intp)), fold_count=1)


def _in_time_order(rows: Split) -> Split:
    """Test each later period, without its rows that are related to an earlier one unless they are the majority."""
    assert rows.times is not None
    periods = periods_of(rows.times)
    split = replace(rows, periods=periods, folds=periods - 1, fold_count=int(periods.max()))
    if rows.groups is None:
        return split
    firsts = np.full(group_count(rows), split.fold_count, periods.dtype)
    np.minimum.at(firsts, rows.groups, periods)
    is_related = firsts[rows.groups] < periods
    related = int(is_related.sum())
    if not related or 2 * related > np.count_nonzero(periods):
        return replace(split, overlaps=related > 0)
    notice = Notice("related_not_tested", {"rows": related})
    return replace(split, folds=np.where(is_related, ALWAYS_TRAINS, split.folds), notices=(notice,))


def _hold_out_later(rows: Split, is_later: Flags) -> Split:
    """Test the later rows, without those related to an earlier one unless they are the majority."""
    split = replace(rows, folds=np.where(is_later, 0, ALWAYS_TRAINS), fold_count=1)
    if rows.groups is None:
        return split
    is_related = is_later & np.isin(rows.groups, rows.groups[~is_later])
    related = int(is_related.sum())
    if not related or 2 * related > is_later.sum():
        return replace(split, overlaps=related > 0)
    notice = Notice("related_not_tested", {"rows": related})
    return replace(split._only(~is_related), folds=split.folds[~is_related], notices=(notice,))


def _one_by_one(rows: Split) -> Split:
    if len(rows.positions) > MAX_LEFT_OUT_ROWS:
        raise Refusal("too_many_to_leave_out", rows=len(rows.positions), limit=MAX_LEFT_OUT_ROWS)
    folds = np.arange(len(rows.positions)) if rows.groups is None else rows.groups
    if not folds.any():
        raise _nothing_to_test(rows)
    split = replace(rows, folds=folds, fold_count=int(folds.max()) + 1)
    if (repeats := rows._repeats) is None:
        return split
    # Leaving out any one of a row's repeats gives the same answer, so one is tested for them all.
    split = _split_repeats(split, np.ones(len(folds)), folds)
    return replace(split, tested_weights=repeats[split.folds].astype(float))


def _split_repeats(rows: Split, tested: Floats, folds: Ints) -> Split:
    """Split each row's repeats in two shares: `tested` of them go to its fold, and the rest always train."""
    assert rows.weights is not None
    weights = np.column_stack([tested, rows.weights - tested]).ravel()
    held = np.flatnonzero(weights)
    shares = np.column_stack([folds, np.full(len(folds), ALWAYS_TRAINS)]).ravel()
    return replace(rows._only(held // 2), weights=weights[held], folds=shares[held])


def _ranks(labels: Ints, groups: Ints | None, repeats: Ints | None, seed: int) -> Ints:
    """Shuffle the rows or groups within each class, and return each row's rank. A repeat takes a rank of its own."""
    order = np.random.default_rng(seed).permutation(len(labels) if groups is None else groups.max(initial=-1) + 1)
    if groups is not None:
        by_row, labels = labels, np.zeros(len(order), labels.dtype)
        labels[groups] = by_row
        # Dealing the largest groups first keeps the folds about equal.
        order = order[np.argsort(-np.bincount(groups)[order], kind="stable")]
    order = order[np.argsort(labels[order], kind="stable")]
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) if repeats is None else np.cumsum(repeats[order]) - repeats[order]
    return ranks if groups is None else ranks[groups]
