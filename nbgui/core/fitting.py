"""Learning and counting a plan of terms, in one pass over the rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import pyarrow as pa

from nbgui.core.cases import Examples, TrainingData
from nbgui.core.cells.spellings import natural_order
from nbgui.core.classifier import Weighting, load_features
from nbgui.core.counts import Tally
from nbgui.core.dataset import Dataset
from nbgui.core.likelihoods.base import Term
from nbgui.core.messages import Refusal
from nbgui.core.parallel import each_column
from nbgui.core.progress import Progress
from nbgui.core.reading.limits import MAX_CLASSES
from nbgui.core.table import range_labels
from nbgui.core.values import positions_in


def training_data(dataset: Dataset, progress: Progress) -> tuple[TrainingData, Weighting]:
    """With a weight column this takes a pass, as the weights' scale depends on them all."""
    if dataset.schema.target is None:
        raise Refusal("no_class_column")
    unscaled = TrainingData(dataset)
    refuse_many_classes(len(unscaled.sample.classes), dataset)
    if dataset.schema.weight not in dataset.table.columns:
        return unscaled, Weighting()
    weighting = Weighting()
    for examples, _ in unscaled.batches(progress):
        weights = examples.row_weights
        weighting = weighting.merged(Weighting(len(weights), float(weights.sum()), not np.mod(weights, 1).any()))
    return TrainingData(dataset, weighting.scale), weighting


def learn_terms(plan: Sequence[Term], training: TrainingData, progress: Progress) -> list[Term]:
    return [
        learned
        for term, stretch in progress.shared(plan)
        for learned in (term.learned(training, stretch) if term.learns else [term])
    ]


def count_examples(terms: Sequence[Term], examples: Examples, progress: Progress) -> Tally:
    slow = 0.9 * any(feature.is_slow for term in terms for feature in term.features)
    load_features(terms, examples, progress.part(0, slow))
    examples = replace(examples, progress=progress)
    counts = each_column(lambda term: term.count(examples), terms, len(examples), progress.part(slow, 1))
    return Tally(examples.classes, examples.class_weights, tuple(counts), len(examples))


def count_rows(terms: Sequence[Term], training: TrainingData, progress: Progress) -> Tally:
    def counted(examples: Examples, stretch: Progress) -> Tally:
        refuse_many_classes(len(examples.classes), training.dataset)
        return count_examples(terms, examples, stretch)

    return reduce(Tally.merged, (counted(*batch) for batch in training.batches(progress)))


def with_met_classes(tally: Tally, dataset: Dataset) -> Tally:
    """Without the classes that have no row, in natural order."""
    classes = tally.classes.filter(tally.class_weights > 0)
    refuse_many_classes(len(classes), dataset)
    return tally.for_classes(in_class_order(classes, dataset))


def in_class_order(classes: pa.StringArray, dataset: Dataset) -> pa.StringArray:
    """Ranges from low to high; anything else in natural order."""
    edges = next((column.range_edges for column in dataset.schema.columns if column.name == dataset.schema.target), ())
    return classes.take(np.argsort(positions_in(range_labels(edges), classes)) if edges else natural_order(classes))


def refuse_many_classes(count: int, dataset: Dataset) -> None:
    if count > MAX_CLASSES:
        raise Refusal("class_limit", column=dataset.schema.target, count=count, limit=MAX_CLASSES)
