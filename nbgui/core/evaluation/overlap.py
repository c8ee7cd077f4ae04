"""Finds the test rows that a model has in effect trained on, where the splitter could not keep them apart."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from nbgui.core.contract.messages import Notice
from nbgui.core.data.cases import Examples, TrainingData
from nbgui.core.data.hashing import row_hashes
from nbgui.core.data.repeats import beyond_chance, repeated_rows
from nbgui.core.data.table import Table
from nbgui.core.evaluation.related import UNRELATED, Keys, group_keys, text_columns, without_stock, word_keys
from nbgui.core.evaluation.splits import Split
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.runtime.progress import Progress


def overlap_by_fold(training: TrainingData, split: Split, progress: Progress) -> tuple[Flags | None, list[Notice]]:
    """Mark the tested shares that repeat a row of their own fold's training, and warn of groups on both sides."""
    seen, sides = np.zeros(len(split.folds), bool), []
    for fold in range(split.fold_count):
        trained, shares = split.train_and_test(training, fold)
        tested = replace(training, selection=split.selection(shares))
        sides.append((trained, tested))
        if (repeats := seen_rows(trained, tested, progress)) is not None:
            seen[shares] = repeats
    return seen[split.tested] if seen.any() else None, shared_group_notices(sides, progress)


def seen_rows(trained: TrainingData, tested: TrainingData, progress: Progress) -> Flags | None:
    """Mark the tested examples that repeat a training row. None if none does, or no more than chance explains."""
    schema = trained.dataset.schema
    names = [column.name for column in schema.predictors if column.name in tested.dataset.table.columns]
    texts = [name for name in text_columns(schema) if name in names]
    others = [name for name in names if name not in texts]

    def keys_of(examples: Examples, subprogress: Progress) -> Keys:
        values = row_hashes(examples.table, others, subprogress.quiet())[examples.rows]
        if not texts:
            return values | np.uint64(1)  # never UNRELATED, even if every number is 0
        words = word_keys(examples, texts, subprogress)
        return np.where(words == UNRELATED, UNRELATED, words ^ values)

    known = _all_keys(trained, keys_of, progress.part(0, 0.7))
    new = _all_keys(tested, keys_of, progress.part(0.7, 1))
    known = np.sort(without_stock(known) if others else known)
    matches = (np.searchsorted(known, new, "right") - np.searchsorted(known, new)) * (new != UNRELATED)
    if not matches.any():
        return None
    if texts or _are_repeats(trained.sample.own_table, others, known, matches, progress.quiet()):
        return np.asarray(matches > 0)
    return None


def _are_repeats(training: Table, names: list[str], known: Keys, matches: Ints, progress: Progress) -> bool:
    """Whether chance fails to explain each tested row's number of `matches` among the `known` training rows."""
    if not beyond_chance(training, names, float(matches.mean()) / len(known)):
        return False
    # If the training rows match each other as often, and that is chance, then so is this.
    copies = np.unique(known[known != UNRELATED], return_counts=True)[1]
    expected = len(matches) * float(copies @ (copies - 1)) / len(known)
    is_as_usual = matches.sum() <= 2 * expected + 3 * np.sqrt(expected)
    return not is_as_usual or repeated_rows(training, names, progress) is not None


def shared_group_notices(sides: Sequence[tuple[TrainingData, TrainingData]], progress: Progress) -> list[Notice]:
    """Warn if some tested rows belong to a group that has training rows. `sides` pairs the trained with the tested."""
    group = sides[0][0].dataset.schema.group
    if group is None or group not in sides[0][1].dataset.table.columns:
        return []
    keys_of = partial(group_keys, name=group)
    count = rows = 0
    for trained, tested in sides:
        known, new = _all_keys(trained, keys_of, progress), _all_keys(tested, keys_of, progress)
        count += int(np.count_nonzero(np.isin(new, known) & (new != UNRELATED)))
        rows += len(new)
    parameters = {"column": group, "count": count, "rows": rows}
    return [Notice("groups_on_both_sides", parameters, warning=True)] if count else []


def _all_keys(data: TrainingData, keys_of: Callable[[Examples, Progress], Keys], progress: Progress) -> Keys:
    return np.concatenate([keys_of(*batch) for batch in data.batches(progress)])
