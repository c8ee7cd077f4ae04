"""Auto's choice of a curve, bins or categories for a number column, on rows that were not counted."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from nbgui.core.contract.settings import Binning, Settings
from nbgui.core.data.cases import TrainingData
from nbgui.core.data.table import ColumnReading
from nbgui.core.features.features import BinsOf, CategoryOf, NumberOf
from nbgui.core.features.limits import Limits
from nbgui.core.fitting.by_shape import are_bell_shaped, bin_count, has_small_class
from nbgui.core.fitting.out_of_fold import OutOfFold
from nbgui.core.fitting.trials import is_clearly_lower, losses_alone
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.categorical import Categorical
from nbgui.core.model.terms.gaussian import Gaussian
from nbgui.core.model.terms.kernel import KernelDensity
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress

_ROWS_PER_CODE, _MOST_ZERO_SHARE, _CODE_GAIN_FACTOR = 2, 0.3, 2
_KERNEL_ROWS_PER_CLASS = 2000  # with more, bins are fine enough
_STANDARD_ERRORS = 1.0
_STANDARD_ERRORS_AGAINST_A_BELL = 2.5  # bins are flattered, as they were cut on the rows that test them too
_BORROWED_ROWS = (1.0, 20.0)


def holds_codes(column: ColumnReading, out_of_fold: OutOfFold) -> bool:
    """Whether a column's numbers are only names, as those of shops or postcodes are."""
    numbers = NumberOf(column.name).read(out_of_fold.rows)
    if not _may_be_codes(column, numbers):
        return False
    return isinstance(choose_number(column, out_of_fold, Settings(), Progress()).features[0], CategoryOf)


def _may_be_codes(column: ColumnReading, numbers: Floats) -> bool:
    """Whole numbers that each recur. Where very many are 0 they are amounts."""
    values, rows = np.unique(numbers[~np.isnan(numbers)]), len(numbers)
    is_whole = not column.kind_is_chosen and not np.mod(values, 1).any()
    has_few_zeros = np.count_nonzero(numbers == 0) <= _MOST_ZERO_SHARE * rows
    return bool(is_whole and has_few_zeros and bin_count(rows) < len(values) <= rows / _ROWS_PER_CODE)


def choose_number(column: ColumnReading, out_of_fold: OutOfFold, settings: Settings, progress: Progress) -> Term:
    """Take the simplest candidate that no later one clearly beats, by the log loss of the column alone."""
    rows, losses = out_of_fold.rows, partial(losses_alone, out_of_fold=out_of_fold, progress=progress)
    best, *others = _number_candidates(column, out_of_fold.sample, settings)
    if not settings.binning.supervised:
        return best
    least = latest = losses(best)
    for term in others:
        margin = _STANDARD_ERRORS_AGAINST_A_BELL if isinstance(best, Gaussian) else _STANDARD_ERRORS
        if is_clearly_lower(latest := losses(term), least, rows, margin):
            best, least = term, latest
    if _may_be_codes(column, NumberOf(column.name).read(out_of_fold.sample.sample)):
        codes = Categorical(CategoryOf(column.name))
        as_codes, by_prior = losses(codes), losses(None)
        # The latest candidate is the quantile bins, which gain little if neighbouring numbers are unrelated.
        gain, gain_of_ranges = ((by_prior - found) @ rows.row_weights for found in (as_codes, latest))
        is_unordered = is_clearly_lower(as_codes, by_prior, rows) and gain > _CODE_GAIN_FACTOR * gain_of_ranges
        if is_unordered and not is_clearly_lower(least, as_codes, rows):
            return codes
    for term in _smooth_candidates(best, out_of_fold.sample, settings, progress):
        margin = 0.0 if isinstance(best, Gaussian) else _STANDARD_ERRORS
        if is_clearly_lower(found := losses(term), least, rows, margin):
            best, least = term, found
    return best


def _smooth_candidates(best: Term, sample: TrainingData, settings: Settings, progress: Progress) -> Iterator[Term]:
    """Yield what may beat the `best` plain term where classes have too few rows to fill bins or to fix a spread."""
    feature, examples = best.features[0], sample.sample
    numbers = feature.numbers if isinstance(feature, BinsOf) else feature
    assert isinstance(numbers, NumberOf)
    if numbers.limits is None or numbers.limits.codes:
        return
    if has_small_class(examples):
        yield from (Gaussian(numbers, settings.variance, rows) for rows in _BORROWED_ROWS)
    classes = len(examples.classes)
    if isinstance(feature, BinsOf) and classes > 2 and len(examples) < _KERNEL_ROWS_PER_CLASS * classes:
        yield from KernelDensity(numbers).learned(sample, progress)


def _number_candidates(column: ColumnReading, sample: TrainingData, settings: Settings) -> Iterator[Term]:
    """Yield the ordered terms worth comparing for a number column, simplest first."""
    examples = sample.sample
    raw = NumberOf(column.name).read(examples)
    feature = NumberOf(column.name, Limits.of(raw, examples))
    numbers = feature.read(examples)
    values = np.unique(numbers[~np.isnan(numbers)])

    def binned(binning: Binning) -> BinsOf:
        return BinsOf(column.name, binning, limits=feature.limits).learned(sample, Progress())

    if not settings.binning.supervised:
        yield Categorical(binned(settings.binning))
        return
    has_codes = feature.limits is not None and bool(feature.limits.codes)
    if not has_codes and are_bell_shaped(numbers[None], values[None], examples)[0]:
        yield Gaussian(feature, settings.variance)
    if len((supervised := binned(Binning())).edges) > (len(feature.limits.codes) if feature.limits else 0):
        yield Categorical(supervised)
    yield Categorical(binned(Binning(supervised=False, count=bin_count(len(examples)))))
