"""Learns and counts a plan of terms, in one pass over the rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from nbgui.core.contract.messages import Refusal
from nbgui.core.data.cases import Examples, TrainingData
from nbgui.core.data.dataset import Dataset, in_class_order
from nbgui.core.data.limits import MAX_CLASSES
from nbgui.core.evaluation.time_column import time_column
from nbgui.core.features.counts import SufficientStatistics
from nbgui.core.model.classifier import Weighting, load_features
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.blocks import LikeTerms
from nbgui.core.runtime.parallel import each_column
from nbgui.core.runtime.progress import Progress


def training_data(dataset: Dataset, progress: Progress) -> tuple[TrainingData, Weighting]:
    """Return a dataset's labelled rows, and the totals of their weights. With a weight column this takes a pass."""
    if dataset.schema.target is None:
        raise Refusal("no_class_column")
    unscaled = TrainingData(dataset)
    refuse_many_classes(len(unscaled.sample.classes), dataset)
    time = time_column(dataset, unscaled.sample)
    if dataset.schema.weight not in dataset.table.columns:
        return replace(unscaled, time=time) if time else unscaled, Weighting()
    weighting = Weighting()
    for examples, _ in unscaled.batches(progress):
        weights = examples.row_weights
        weighting = weighting.merged(Weighting(len(weights), float(weights.sum()), not np.mod(weights, 1).any()))
    return TrainingData(dataset, weighting.scale, time=time), weighting


def learn_terms(plan: Sequence[Term], training: TrainingData, progress: Progress) -> list[Term]:
    """Learn what each term needs before counting, such as bin edges."""
    learned = {
        term: term.learned(training, subprogress)
        for term, subprogress in progress.shared([term for term in plan if term.learns])
    }
    return [new for term in plan for new in learned.get(term, (term,))] if learned else list(plan)


def count_examples(terms: Sequence[Term], examples: Examples, progress: Progress) -> SufficientStatistics:
    blocks, others = LikeTerms.for_table(terms, examples).split(len(examples))
    singles = [terms[place] for place in others]
    slow = 0.9 * any(feature.is_slow for term in singles for feature in term.features)
    load_features(singles, examples, progress.part(0, slow))
    examples = replace(examples, progress=progress)
    middle = slow + (1 - slow) * len(singles) / max(len(terms), 1)
    counted = each_column(lambda term: term.count(examples), singles, len(examples), progress.part(slow, middle))
    by_place = dict(zip(others, counted, strict=True))
    for block in progress.part(middle, 1).each(blocks):
        by_place.update(zip(block.places, block.count(examples), strict=True))
    counts = map(by_place.__getitem__, range(len(terms)))
    return SufficientStatistics(examples.classes, examples.class_weights, tuple(counts), len(examples))


def count_rows(terms: Sequence[Term], training: TrainingData, progress: Progress) -> SufficientStatistics:
    """Count every training row, batch by batch."""

    def counted(examples: Examples, subprogress: Progress) -> SufficientStatistics:
        refuse_many_classes(len(examples.classes), training.dataset)
        return count_examples(terms, examples, subprogress)

    return reduce(SufficientStatistics.merged, (counted(*batch) for batch in training.batches(progress)))


def with_met_classes(statistics: SufficientStatistics, dataset: Dataset) -> SufficientStatistics:
    """Drop the classes that have no row, and sort the rest."""
    classes = statistics.classes.filter(statistics.class_weights > 0)
    refuse_many_classes(len(classes), dataset)
    return statistics.for_classes(in_class_order(classes, dataset))


def refuse_many_classes(count: int, dataset: Dataset) -> None:
    if count > MAX_CLASSES:
        raise Refusal("class_limit", column=dataset.schema.target, count=count, limit=MAX_CLASSES)
