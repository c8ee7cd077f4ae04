"""The sample that the search and the fitting of weights work on, and its folds."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc
from msgspec.structs import replace as replace_fields

from nbgui.core.contract.settings import Validation
from nbgui.core.data.cases import Selection, TrainingData
from nbgui.core.evaluation.splits import Split, folds_of_time, labelled_rows, split_rows
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress

_MOST_ROWS = 40_000
_FEWEST_ROWS = 2000
_MOST_CELLS = 4_000_000
_MOST_TEXT_BYTES = 3_000_000
_MOST_PROBABILITIES = 12_000_000  # the search keeps those of its tested rows for every candidate
_WORK_WORTH_THREADS = 100_000


def sampled(training: TrainingData) -> TrainingData:
    """A bounded, repeatable sample that is held in memory. A weighted row stays one row."""
    dataset = training.dataset
    limit = sample_limit(training)
    examples = training.sample.at_most(limit)
    table = examples.table
    selection = Selection(table.positions[examples.rows], examples.weights)
    if len(table) > 1.2 * limit:  # a table of its own, so that only these rows' texts are split
        table = table.take(np.arange(len(table))[examples.rows])
    choices = replace_fields(dataset.choices, excluded_rows=frozenset())
    held = replace(dataset, table=table, choices=choices, is_sample=False, stream=None)
    return TrainingData(held, selection=selection, time=training.time)


def sample_limit(training: TrainingData) -> int:
    by_width = _MOST_CELLS / len(training.dataset.schema.predictors)
    by_text = _MOST_TEXT_BYTES / max(text_bytes_per_row(training), 1)
    by_classes = _MOST_PROBABILITIES / max(len(training.sample.classes), 1)
    return int(np.clip(min(by_width, by_text, by_classes), _FEWEST_ROWS, _MOST_ROWS))


def text_bytes_per_row(training: TrainingData) -> float:
    table = training.sample.table
    texts = [table[column.name].texts for column in training.dataset.schema.predictors if column.type.has_words]
    return float(sum(pc.mean(pc.binary_length(column)).as_py() or 0 for column in texts))


def is_worth_threads(training: TrainingData) -> bool:
    """Whether several fits on these rows gain from threads. On short arrays they would queue for the interpreter."""
    examples = training.sample
    return len(examples) * (len(examples.classes) + text_bytes_per_row(training)) > _WORK_WORTH_THREADS


def distinct_rows(sample: TrainingData, progress: Progress) -> Split:
    """The rows of a sample, ready to be split. Every row has a group: related rows share one."""
    rows = labelled_rows(sample, progress.quiet(), by=sample.time)
    return replace(rows, groups=np.arange(len(rows.labels))) if rows.groups is None else rows


def folds_of(sample: TrainingData, rows: Split, count: int) -> list[tuple[TrainingData, Ints]]:
    """For each fold, the rows that it trains on and the indices in the sample of those that test it.

    The folds are blocks of time if the rows have a time, and are otherwise stratified.
    """
    split = split_rows(rows, Validation(folds=count)) if rows.times is None else folds_of_time(rows, count)
    return [split.train_and_test(sample, fold) for fold in range(split.fold_count)]
