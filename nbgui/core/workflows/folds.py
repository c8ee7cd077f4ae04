"""The classifier of each fold, from merged counts."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial, reduce
from itertools import accumulate
from typing import TypeVar

import numpy as np

from nbgui.core.contract.settings import MAX_FOLDS, Settings, Variant
from nbgui.core.data.cases import Examples, TrainingData, locate
from nbgui.core.data.cells.number_block import WIDE_COLUMNS
from nbgui.core.evaluation.splits import ALWAYS_TRAINS, Split
from nbgui.core.features.counts import SufficientStatistics
from nbgui.core.features.features import ordinals
from nbgui.core.fitting.count import count_examples, count_rows, learn_terms
from nbgui.core.fitting.fit import fit_recipe, settles_rare_words, weighting_limit
from nbgui.core.fitting.plan import plan_terms
from nbgui.core.fitting.recipe import Recipe
from nbgui.core.fitting.sampling import is_worth_threads
from nbgui.core.fitting.semi_supervised import can_use_unlabelled
from nbgui.core.model.classifier import Classifier, check_smoothing, load_features
from nbgui.core.model.terms.base import Term
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.train import fit

MOST_CELLS_KEPT = 20_000_000
_LEAVE_ONE_OUT_RECIPES = 10
_MOST_SLOW_RECIPES = 5  # each still learns from four fifths of the rows
_MOST_RECOUNTED_ROWS = 4000
_FOLDS_AT_A_TIME = 2  # each holds the scores of its terms
Fitted = TypeVar("Fitted")
CountFolds = Callable[[int, int], SufficientStatistics]


def fold_classifiers(
    training: TrainingData, split: Split, settings: Settings, progress: Progress, *, at_once: bool
) -> Iterator[Classifier]:
    """Fit each fold's classifier, in order. Only what is learned before counting, such as bins, is redone in each."""
    if settings.is_tuned or settles_rare_words(training, settings):
        yield from _tuned_classifiers(training, split, settings, progress, at_once=at_once)
        return
    plan = plan_terms(training.dataset, settings)
    check_smoothing(plan, settings)
    if _is_wide_and_short(training):
        for fold, subprogress in progress.shared(range(split.fold_count)):
            rest = outside(training, split, fold)
            recipe = Recipe(tuple(learn_terms(plan, rest, subprogress.part(0, 0.5))))
            statistics = count_rows(recipe.terms, rest, subprogress.part(0.5, 1))
            yield recipe.with_counts(statistics, training.dataset.schema, settings)
        return
    fixed = [term for term in plan if not term.learns]
    learning = [term for term in plan if term.learns]
    rests = _counts_outside_each(fixed, training, split, progress.part(0, 0.4), at_once=at_once)
    for (fold, subprogress), statistics in zip(
        progress.part(0.4, 1).shared(range(split.fold_count)), rests, strict=True
    ):
        terms = list(fixed)
        if learning:
            rest = outside(training, split, fold)
            learned = learn_terms(learning, rest, subprogress.part(0, 0.5))
            terms += learned
            recounted = count_rows(learned, rest, subprogress.part(0.5, 1)).for_classes(split.classes)
            statistics = SufficientStatistics(
                statistics.classes, statistics.class_weights, statistics.terms + recounted.terms, statistics.rows
            )
        yield Classifier(training.dataset.schema, settings, tuple(terms), statistics)


def _tuned_classifiers(
    training: TrainingData, split: Split, settings: Settings, progress: Progress, *, at_once: bool
) -> Iterator[Classifier]:
    """Fit each fold from its own training rows or, where that would be slow, let several folds share one recipe.

    A shared recipe is learned from rows that none of its folds tests, and each fold still has its own counts.
    """
    count = _recipe_count(training, split, settings)
    fit_each = partial(_fit_each, training=training, settings=settings, at_once=at_once)

    def own_classifier(fold: int, progress: Progress) -> Classifier:
        return fit(outside(training, split, fold), settings, progress).classifier

    if count == split.fold_count:
        yield from fit_each(own_classifier, count, progress)
        return
    parts = [_sharing_folds(split, count, number) for number in range(count)]

    def shared_recipe(number: int, progress: Progress) -> Recipe:
        part, untested = parts[number]
        return fit_recipe(replace(training, selection=part.selection(untested)), settings, progress)

    def sharing(recipe: Recipe, part: Split) -> Iterator[Classifier]:
        for statistics in _counts_outside_each(list(recipe.terms), training, part, progress.quiet(), at_once=at_once):
            yield recipe.with_counts(statistics, training.dataset.schema, settings)

    recipes = fit_each(shared_recipe, count, progress.part(0, 0.6))
    sources = [sharing(recipe, part) for recipe, (part, _) in zip(recipes, parts, strict=True)]
    for number in progress.part(0.6, 1).each(_recipe_of_each_fold(split, count).tolist()):
        yield next(sources[number])


def _fit_each(
    work: Callable[[int, Progress], Fitted],
    count: int,
    progress: Progress,
    *,
    training: TrainingData,
    settings: Settings,
    at_once: bool,
) -> Iterator[Fitted]:
    """Do `count` fits in order, side by side where that is quicker and there is room."""
    if not (at_once and _may_fit_side_by_side(training, settings)):
        return (work(number, subprogress) for number, subprogress in progress.shared(range(count)))
    # Or else each thread would split the same texts into words.
    load_features(plan_terms(training.dataset, settings), training.sample, progress.quiet())
    return in_parallel(lambda number: work(number, progress.quiet()), progress.each(range(count)), _FOLDS_AT_A_TIME)


def _may_fit_side_by_side(training: TrainingData, settings: Settings) -> bool:
    takes_much_memory = training.dataset.is_sample or _is_fitted_whole(training, settings)
    return not takes_much_memory and is_worth_threads(training)


def _recipe_of_each_fold(split: Split, recipes: int) -> Ints:
    """Shuffled folds take turns. In time order, neighbours share, so that the recipe is as recent as it can be."""
    folds = np.arange(split.fold_count)
    return folds % recipes if split.periods is None else folds * recipes // split.fold_count


def _sharing_folds(split: Split, recipes: int, number: int) -> tuple[Split, Flags]:
    """The split into only the folds that share one recipe, and the shares that the recipe may learn from."""
    own = np.flatnonzero(_recipe_of_each_fold(split, recipes) == number)
    is_tested = np.isin(split.folds, own)
    folds = np.where(is_tested, np.searchsorted(own, split.folds), ALWAYS_TRAINS)
    part = replace(split, folds=folds, fold_count=len(own))
    if split.periods is None:
        return part, ~is_tested
    periods = np.clip(split.periods - own[0], 0, len(own))
    return replace(part, periods=periods), periods == 0


def _is_wide_and_short(training: TrainingData) -> bool:
    """Whether counting a fold's rows afresh, in blocks, is quicker than merging each column's counts."""
    is_wide = len(training.dataset.schema.predictors) > WIDE_COLUMNS
    return is_wide and training.dataset.row_count <= _MOST_RECOUNTED_ROWS


def _is_fitted_whole(training: TrainingData, settings: Settings) -> bool:
    """Whether the fit is more than a recipe and its counts."""
    return settings.searches or settings.variant is Variant.ADDITIVE or can_use_unlabelled(training.dataset, settings)


def _recipe_count(training: TrainingData, split: Split, settings: Settings) -> int:
    if _is_fitted_whole(training, settings):
        return split.fold_count
    if len(split.positions) >= 2 * weighting_limit(training):  # half of the rows already fill the sample
        return min(split.fold_count, 2)
    if is_worth_threads(training):
        return min(split.fold_count, _MOST_SLOW_RECIPES)
    return split.fold_count if split.fold_count <= MAX_FOLDS else _LEAVE_ONE_OUT_RECIPES


def _counts_outside_each(
    terms: list[Term], training: TrainingData, split: Split, progress: Progress, *, at_once: bool
) -> Iterator[SufficientStatistics]:
    if split.periods is not None:
        split = replace(split, folds=split.periods - 1)  # the rows of a period that are not tested train later too
    count = (_counted_at_once if at_once else _counted_on_demand)(terms, training, split, progress)
    if split.periods is None:
        return _all_but_each(count, count(ALWAYS_TRAINS, 0), 0, split.fold_count)
    by_period = (count(fold - 1, fold) for fold in range(split.fold_count))
    return accumulate(by_period, SufficientStatistics.merged)


def fit_in_memory(training: TrainingData, split: Split, settings: Settings, progress: Progress) -> bool:
    """Whether to hold the counts of all the folds together. Else each is made when needed, which takes more passes."""
    if split.fold_count > MAX_FOLDS:
        return False
    if settings.is_tuned or training.dataset.is_sample:
        return True
    plan = plan_terms(training.dataset, settings)
    load_features(plan, training.sample, progress)
    features = [feature for term in plan for feature in term.features]
    labels = sum(feature.label_count(training.sample) for feature in progress.quiet().each(features))
    return labels * len(split.classes) * split.fold_count <= MOST_CELLS_KEPT


def outside(training: TrainingData, split: Split, fold: int) -> TrainingData:
    return split.train_and_test(training, fold)[0]


def _all_but_each(
    count: CountFolds, others: SufficientStatistics, first: int, end: int
) -> Iterator[SufficientStatistics]:
    """For each fold from `first` to `end`, the counts of all the rest. Nothing is subtracted, so zero is exact."""
    if end - first == 1:
        yield others
        return
    middle = (first + end) // 2
    yield from _all_but_each(count, others.merged(count(middle, end)), first, middle)
    yield from _all_but_each(count, others.merged(count(first, middle)), middle, end)


def _counted_at_once(terms: list[Term], training: TrainingData, split: Split, progress: Progress) -> CountFolds:
    """One pass counts every fold, by treating each class of each fold as a class of its own."""
    size = len(split.classes)
    group_names = ordinals((split.fold_count + 1) * size)

    def batches() -> Iterator[SufficientStatistics]:
        for table, subprogress in training.dataset.batches(progress):
            rows, shares = locate(split.positions, table)
            weights = None if split.weights is None else split.weights[shares]
            groups = (split.folds[shares].astype(np.intp) + 1) * size + split.labels[shares]
            examples = Examples(table, rows, classes=group_names, labels=groups, weights=weights)
            yield count_examples(terms, examples, subprogress)

    whole = reduce(SufficientStatistics.merged, batches())

    @cache
    def counted_in(fold: int) -> SufficientStatistics:
        return whole.take_rows(split.classes, np.arange(size) + (fold + 1) * size)

    def count(first: int, end: int) -> SufficientStatistics:
        return reduce(SufficientStatistics.merged, map(counted_in, progress.quiet().each(range(first, end))))

    return count


def _counted_on_demand(terms: list[Term], training: TrainingData, split: Split, progress: Progress) -> CountFolds:
    """Count folds only when asked: for leave-one-out, and for many classes with a large vocabulary."""
    load_features(terms, training.sample, progress)
    order = np.argsort(split.folds, kind="stable")
    starts = np.searchsorted(split.folds[order], np.arange(ALWAYS_TRAINS, split.fold_count + 1))

    def count(first: int, end: int) -> SufficientStatistics:
        selection = split.selection(np.sort(order[starts[first + 1] : starts[end + 1]]))
        return count_rows(terms, replace(training, selection=selection), progress.quiet()).for_classes(split.classes)

    return count
