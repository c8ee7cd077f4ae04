"""The Auto variant's choice of a term for each column. See docs/auto.md."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from nbgui.core.contract.settings import Binning, Denominator, Settings, Words
from nbgui.core.data.cases import Examples, TrainingData
from nbgui.core.data.table import ColumnReading
from nbgui.core.features.features import BinsOf, CategoryOf, NumberOf
from nbgui.core.features.limits import Limits
from nbgui.core.fitting.by_shape import are_bell_shaped, bin_count, limits_of, terms_by_shape
from nbgui.core.fitting.count import learn_terms
from nbgui.core.fitting.log_loss import row_losses
from nbgui.core.fitting.out_of_fold import OutOfFold
from nbgui.core.fitting.rare_values import with_rarities_settled
from nbgui.core.fitting.term_weights import MOST_WEIGHTED_TERMS
from nbgui.core.fitting.text_choice import choose_text_terms
from nbgui.core.fitting.trials import CHOOSING_SMOOTHING, is_clearly_lower
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.categorical import Categorical
from nbgui.core.model.terms.gaussian import Gaussian
from nbgui.core.model.terms.kernel import KernelDensity
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress

FEWEST_ROWS = 100
"""On a smaller table Auto is the textbook model, with limits on its numbers."""

_ROWS_PER_CODE, _MOST_ZERO_SHARE, _CODE_GAIN_FACTOR = 4, 0.3, 2
_KERNEL_ROWS_PER_CLASS = 2000  # with more, bins are fine enough
_STANDARD_ERRORS = 1.0
_STANDARD_ERRORS_AGAINST_A_BELL = 2.5  # bins are flattered, as they were cut on the rows that test them too


def is_small(training: TrainingData) -> bool:
    """Whether the whole dataset is too small to choose from. A fold follows its dataset, so it tests the same model."""
    dataset = training.dataset
    if dataset.is_sample or len(training.sample) >= FEWEST_ROWS:
        return False
    return len(replace(training, selection=None).sample) < FEWEST_ROWS


def with_limits(plan: Sequence[Term], examples: Examples, settings: Settings, progress: Progress) -> list[Term]:
    """Make the textbook terms of a small table ignore wild values."""
    curves = [term for term in plan if isinstance(term, Gaussian) and term.feature.column not in settings.families]
    limits = limits_of([term.feature.column for term in curves], examples, progress)
    limited: dict[Term, Term] = {
        term: Gaussian(NumberOf(term.feature.column, own), term.variance)
        for term, own in zip(curves, limits, strict=True)
    }
    return [limited.get(term, term) for term in plan]


def choose_terms(
    plan: Sequence[Term], whole: TrainingData, out_of_fold: OutOfFold, settings: Settings, progress: Progress
) -> list[Term]:
    """Replace the textbook `plan`'s term for each number and text by the one that suits it, unless the user chose."""
    readings = {column.name: column for column in whole.dataset.schema.predictors}
    compares = len(plan) <= MOST_WEIGHTED_TERMS
    chosen: dict[Term, Term] = {}
    if not compares and settings.binning.supervised:
        names = {name for name, one in readings.items() if one.type.is_quantity and name not in settings.families}
        numbers = [term for term in plan if term.columns[0] in names]
        columns, rows = [term.columns[0] for term in numbers], out_of_fold.sample.sample
        chosen.update(zip(numbers, terms_by_shape(columns, rows, settings.variance, progress.quiet()), strict=True))
    learned: dict[Term, list[Term]] = {}
    for term, subprogress in progress.shared([term for term in plan if term not in chosen]):
        column = readings[term.columns[0]]
        if column.type.has_words and _may_choose_words(column, settings):
            learned[term] = choose_text_terms(column.name, whole, out_of_fold, settings, subprogress)
        elif column.type.is_quantity and column.name not in settings.families:
            number = _choose_number(column, out_of_fold, settings, subprogress)
            chosen[term] = with_rarities_settled(number, whole, out_of_fold, subprogress)
        else:
            settled = with_rarities_settled(term, whole, out_of_fold, subprogress)
            learned[term] = learn_terms([settled], whole, subprogress)
    return [new for term in plan for new in ([chosen[term]] if term in chosen else learned[term])]


def _may_choose_words(column: ColumnReading, settings: Settings) -> bool:
    """Otherwise a text keeps its textbook term: the user asked for it, or λ is 0, which the complement cannot take."""
    is_users = settings.words in (Words.COUNT, Words.TFIDF) or settings.denominator is Denominator.TWO
    return not is_users and column.name not in settings.families and settings.smoothing > 0


def holds_codes(column: ColumnReading, out_of_fold: OutOfFold) -> bool:
    """Whether a column's numbers are only names, as those of shops or postcodes are."""
    numbers = NumberOf(column.name).read(out_of_fold.rows)
    if not _may_be_codes(column, numbers):
        return False
    return isinstance(_choose_number(column, out_of_fold, Settings(), Progress()).features[0], CategoryOf)


def _may_be_codes(column: ColumnReading, numbers: Floats) -> bool:
    """Whole numbers that each recur. Where very many are 0 they are amounts."""
    values, rows = np.unique(numbers[~np.isnan(numbers)]), len(numbers)
    is_whole = not column.kind_is_chosen and not np.mod(values, 1).any()
    has_few_zeros = np.count_nonzero(numbers == 0) <= _MOST_ZERO_SHARE * rows
    return bool(is_whole and has_few_zeros and bin_count(rows) < len(values) <= rows / _ROWS_PER_CODE)


def _choose_number(column: ColumnReading, out_of_fold: OutOfFold, settings: Settings, progress: Progress) -> Term:
    """Take the simplest candidate that no later one clearly beats, by the log loss of the column alone."""
    start, rows = out_of_fold.start(), out_of_fold.rows

    def losses(term: Term) -> Floats:
        return row_losses(start + out_of_fold.scores(term, CHOOSING_SMOOTHING, progress.quiet()), rows)

    best, *others = _number_candidates(column, out_of_fold.sample, settings)
    numbers = NumberOf(column.name).read(out_of_fold.sample.sample)
    may_be_codes = settings.binning.supervised and _may_be_codes(column, numbers)
    if not others and not may_be_codes:
        return best
    least = latest = losses(best)
    for term in others:
        margin = _STANDARD_ERRORS_AGAINST_A_BELL if isinstance(best, Gaussian) else _STANDARD_ERRORS
        if is_clearly_lower(latest := losses(term), least, rows, margin):
            best, least = term, latest
    if may_be_codes:
        codes, by_prior = Categorical(CategoryOf(column.name)), row_losses(start.repeat(len(rows), 1), rows)
        as_codes = losses(codes)
        # The latest candidate is the quantile bins, which gain little if neighbouring numbers are unrelated.
        gain, gain_of_ranges = ((by_prior - found) @ rows.row_weights for found in (as_codes, latest))
        is_unordered = is_clearly_lower(as_codes, by_prior, rows) and gain > _CODE_GAIN_FACTOR * gain_of_ranges
        if is_unordered and not is_clearly_lower(least, as_codes, rows):
            return codes
    if isinstance(best, Categorical) and isinstance(bins := best.feature, BinsOf) and _may_suit_a_kernel(bins, rows):
        (kernel,) = KernelDensity(bins.numbers).learned(out_of_fold.sample, progress)
        if settings.binning.supervised and is_clearly_lower(losses(kernel), least, rows):
            return kernel
    return best


def _number_candidates(column: ColumnReading, sample: TrainingData, settings: Settings) -> Iterator[Term]:
    """Yield the ordered terms worth comparing for a number column, simplest first."""
    examples = sample.sample
    raw = NumberOf(column.name).read(examples)
    feature = NumberOf(column.name, Limits.of(raw))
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


def _may_suit_a_kernel(bins: BinsOf, rows: Examples) -> bool:
    """A kernel pays where the classes are many and small, and the column has no code to keep apart."""
    is_thin = len(rows.classes) > 2 and len(rows) < _KERNEL_ROWS_PER_CLASS * len(rows.classes)
    return is_thin and bins.limits is not None and not bins.limits.codes
