"""Estimates the memory that a model's counts will take, so that what cannot fit is refused before any work."""

import math

from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.settings import Family, Settings
from nbgui.core.data.cases import TrainingData
from nbgui.core.data.table import ColumnReading
from nbgui.core.features.sparse_counts import suits_sparse
from nbgui.core.fitting.plan import family_of

MOST_COUNT_BYTES = 2 << 30

_FEW_CLASSES = 8  # with fewer, the counts are never much larger than the table
_CELLS_PER_CLASS = {Family.GAUSSIAN: 3, Family.KERNEL: 256}
_USUAL_BINS = 20


def refuse_oversized_counts(training: TrainingData, settings: Settings, copies: int = 1) -> None:
    """Refuse if so many `copies` of the counts, as for the folds of a validation, would pass the limit."""
    classes = len(training.sample.classes)
    if classes < _FEW_CLASSES:
        return
    columns = training.dataset.schema.predictors
    size = 8 * copies * classes * sum(_cells_per_class(column, classes, settings) for column in columns)
    if size > MOST_COUNT_BYTES:
        raise Refusal("too_many_counts", columns=len(columns), classes=classes, gigabytes=math.ceil(size / 2**30))


def _cells_per_class(column: ColumnReading, classes: int, settings: Settings) -> int:
    """Sparse counts, and those of texts, are left out: they are no larger than the cells that they come from."""
    if column.type.has_words or suits_sparse((classes, len(column.spellings))):
        return 0
    return _CELLS_PER_CLASS.get(family_of(column, settings), len(column.spellings) or _USUAL_BINS)
