"""Deals the labelled rows into training and test rows."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.choices import Kind
from nbgui.core.data.cases import Examples, Selection, TrainingData
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import in_class_order
from nbgui.core.data.values import positions_in, unite_labels
from nbgui.core.features.text.tokens import slices
from nbgui.core.messages import Notice, Refusal
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import Method, Validation

MAX_LEFT_OUT_ROWS = 50_000
ALWAYS_TRAINS = -1
_STOCK_SHARE, _FEWEST_STOCK_ROWS = 0.02, 10
_BYTES_AT_A_TIME = 1 << 18


@dataclass(frozen=True)
class Split:
    """Arrays have one entry a share. A share is a row, or those of its repeats that fell in one fold."""

    classes: pa.StringArray
    positions: Ints
    labels: Ints
    weights: Floats | None
    groups: Ints | None
    """Numbered from 0; rows with identical documents have the same. None without text."""
    folds: Ints
    fold_count: int = 0
    tested_weights: Floats | None = None
    """What a share counts for in the results, where that is not its weight."""
    notices: tuple[Notice, ...] = ()

    def selection(self, shares: Flags | Ints) -> Selection:
        return Selection(self.positions[shares], None if self.weights is None else self.weights[shares])

    def _only(self, shares: Flags | Ints) -> "Split":
        groups = None if self.groups is None else self.groups[shares]
        chosen = self.selection(shares)
        return replace(
            self, positions=chosen.positions, weights=chosen.weights, labels=self.labels[shares], groups=groups
        )

    @property
    def _repeats(self) -> Ints | None:
        """Whole weights are repeats, which may part ways unless they are one document."""
        if self.weights is None or self.groups is not None or np.mod(self.weights, 1).any():
            return None
        return self.weights.astype(np.int64)


def labelled_rows(training: TrainingData, progress: Progress, *, documents: bool = True) -> Split:
    """Every labelled row, in no fold yet. Identical `documents` are looked for unless there is no need."""
    columns = training.dataset.schema.predictors
    texts = [column.name for column in columns if column.kind is Kind.TEXT]
    classes, positions, labels, weights, keys = strings_of([]), [], [], [], []
    for examples, subprogress in training.batches(progress):
        classes, places = unite_labels(classes, examples.classes)
        positions.append(examples.table.positions[examples.rows])
        labels.append(places.astype(np.int16)[examples.labels])
        if examples.weights is not None:
            weights.append(examples.weights)
        if texts and documents:
            keys.append(_document_keys(examples, texts, subprogress))
    all_labels = np.concatenate(labels)
    met = classes.filter(np.bincount(all_labels, minlength=len(classes)) > 0)
    met = in_class_order(met, training.dataset)
    return Split(
        classes=met,
        positions=np.concatenate(positions),
        labels=positions_in(met, classes).astype(np.int16)[all_labels],
        weights=np.concatenate(weights) if weights else None,
        groups=_groups(np.concatenate(keys), len(texts) < len(columns)) if keys else None,
        folds=np.full(len(all_labels), ALWAYS_TRAINS, np.int8),
    )


def split_rows(rows: Split, validation: Validation) -> Split:
    if validation.method is Method.FOLDS:
        return _into_folds(rows, validation)
    if validation.method is Method.LEAVE_ONE_OUT:
        return _one_by_one(rows)
    split = _first_rows(rows, validation) if validation.method is Method.FIRST_ROWS else _at_random(rows, validation)
    trained = np.unique(split.labels[split.folds == ALWAYS_TRAINS])
    if not (split.folds == 0).any() or not len(trained):
        raise Refusal("nothing_to_test", rows=len(rows.positions))
    if len(trained) < len(rows.classes):
        untrained = np.setdiff1d(np.arange(len(rows.classes)), trained)
        notice = Notice("classes_not_trained", {"classes": rows.classes.take(untrained).to_pylist()}, warning=True)
        return replace(split, notices=(*split.notices, notice))
    return split


def _into_folds(rows: Split, validation: Validation) -> Split:
    """Each class is shuffled and dealt round the folds like cards."""
    starts, sizes = _shuffled_by_class(rows, validation.seed)
    count = int(min(validation.folds, sizes.sum()))
    if count < 2:
        raise Refusal("nothing_to_test", rows=len(rows.positions))
    notices = []
    if count < validation.folds:
        notices.append(Notice("fewer_folds", {"folds": count}))
    if (small := sizes < count).any():
        notices.append(Notice("small_classes", {"classes": rows.classes.filter(small).to_pylist(), "folds": count}))
    dealt = replace(rows, fold_count=count, notices=tuple(notices))
    if (repeats := rows._repeats) is None:
        return replace(dealt, folds=(starts % count).astype(np.int8))
    spread = np.minimum(repeats, count)
    owners = np.repeat(np.arange(len(repeats)), spread)
    turns = np.arange(len(owners)) - np.repeat(np.cumsum(spread) - spread, spread)
    weights = (repeats[owners] - turns + count - 1) // count
    return replace(dealt._only(owners), folds=(starts[owners] + turns) % count, weights=weights.astype(float))


def _at_random(rows: Split, validation: Validation) -> Split:
    starts, _ = _shuffled_by_class(rows, validation.seed)
    repeats = rows._repeats
    ends = starts + (1 if repeats is None else repeats)
    tested = np.floor(ends * validation.test_share + 0.5) - np.floor(starts * validation.test_share + 0.5)
    if repeats is None:
        return replace(rows, folds=np.where(tested > 0, 0, ALWAYS_TRAINS), fold_count=1)
    return replace(_parted(rows, tested, np.zeros(len(tested), np.intp)), fold_count=1)


def _first_rows(rows: Split, validation: Validation) -> Split:
    trains = rows.positions < validation.training_rows
    folds = np.where(trains, ALWAYS_TRAINS, 0)
    if rows.groups is None or not (repeated := ~trains & np.isin(rows.groups, rows.groups[trains])).any():
        return replace(rows, folds=folds, fold_count=1)
    notice = Notice("repeats_not_tested", {"rows": int(repeated.sum())})
    return replace(rows._only(~repeated), folds=folds[~repeated], fold_count=1, notices=(notice,))


def _one_by_one(rows: Split) -> Split:
    if len(rows.positions) > MAX_LEFT_OUT_ROWS:
        raise Refusal("too_many_to_leave_out", rows=len(rows.positions), limit=MAX_LEFT_OUT_ROWS)
    folds = np.arange(len(rows.positions)) if rows.groups is None else rows.groups
    if not folds.any():
        raise Refusal("nothing_to_test", rows=len(rows.positions))
    split = replace(rows, folds=folds, fold_count=int(folds.max()) + 1)
    if (repeats := rows._repeats) is None:
        return split
    # Leaving out any one of a row's repeats gives the same answer, so one is tested for them all.
    split = _parted(split, np.ones(len(folds)), folds)
    return replace(split, tested_weights=repeats[split.folds].astype(float))


def _parted(rows: Split, tested: Floats, folds: Ints) -> Split:
    """Of each row's repeats, `tested` go to its fold and the rest always train."""
    assert rows.weights is not None
    weights = np.column_stack([tested, rows.weights - tested]).ravel()
    held = np.flatnonzero(weights)
    shares = np.column_stack([folds, np.full(len(folds), ALWAYS_TRAINS)]).ravel()
    return replace(rows._only(held // 2), weights=weights[held], folds=shares[held])


def _shuffled_by_class(rows: Split, seed: int) -> tuple[Ints, Ints]:
    """Each row's place in a deck that is shuffled within each class, and the number of cards of each class."""
    labels, repeats = rows.labels, rows._repeats
    if rows.groups is not None:
        labels = np.zeros(rows.groups.max(initial=-1) + 1, rows.labels.dtype)
        labels[rows.groups] = rows.labels
    order = np.random.default_rng(seed).permutation(len(labels))
    order = order[np.argsort(labels[order], kind="stable")]
    starts = np.empty(len(order), np.int64)
    starts[order] = np.arange(len(order)) if repeats is None else np.cumsum(repeats[order]) - repeats[order]
    sizes = np.bincount(labels, repeats, len(rows.classes)).astype(np.int64)
    return starts if rows.groups is None else starts[rows.groups], sizes


def _groups(keys: Ints, has_other_columns: bool) -> Ints:
    """Beside other columns, a text that very many rows share is a stock remark, and does not tie them together."""
    groups = np.asarray(pa.array(keys).dictionary_encode().indices)
    stock = np.bincount(groups)[groups] > max(_STOCK_SHARE * len(groups), _FEWEST_STOCK_ROWS)
    if has_other_columns and stock.any():
        return _groups(np.where(stock, -1 - np.arange(len(groups)), groups), False)
    return groups


def _document_keys(examples: Examples, columns: list[str], progress: Progress) -> Ints:
    """The same for rows whose texts differ only in case or outer spaces. A row without text is like no other."""
    table, hashes = examples.table, []
    joined = pc.binary_join_element_wise(*(pc.utf8_trim_whitespace(table[name].texts) for name in columns), "\n")
    for texts in progress.each(list(slices(joined, _BYTES_AT_A_TIME))):
        hashes.append(np.fromiter(map(hash, pc.utf8_lower(texts).cast(pa.binary()).to_pylist()), np.int64))
    textless = np.asarray(pc.binary_length(joined)) < len(columns)
    return np.where(textless, table.positions, np.concatenate(hashes))[examples.rows]
