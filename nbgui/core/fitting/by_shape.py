"""Auto's choice of a term for number columns by their shape alone, made for many columns at once."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from nbgui.core.contract.settings import Binning, Variance
from nbgui.core.data.cases import Examples
from nbgui.core.data.ranges import equal_edges_of_columns
from nbgui.core.features.counts import Moments
from nbgui.core.features.features import BinsOf, NumberOf, read_number_columns
from nbgui.core.features.limits import Limits, apply_limits
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.categorical import Categorical
from nbgui.core.model.terms.gaussian import Gaussian
from nbgui.core.runtime.arrays import Flags, Floats, share
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress

_MOST_SKEW, _MOST_DEVIATIONS, _FEWEST_BELL_VALUES = 0.75, 5.0, 8
_CELLS_AT_A_TIME = 1 << 17
_ROWS_FOR_A_SPREAD, _BORROWED_ROWS = 30, 4.0


def bin_count(rows: int) -> int:
    return int(np.clip(round(rows ** (1 / 3)), 4, 20))


def has_small_class(examples: Examples) -> bool:
    """Whether some class has so few rows that its own variance is a poor guide."""
    sizes = examples.by_class[2]
    return bool(sizes.min() < _ROWS_FOR_A_SPREAD)


def limits_of(names: Sequence[str], examples: Examples, progress: Progress) -> list[Limits | None]:
    """Learn the limits of each of a small table's number columns."""
    chunks = _chunks(names, examples, progress)
    return [
        one for _, numbers in chunks for one in Limits.of_columns(numbers, np.sort(numbers), examples, is_small=True)
    ]


def terms_by_shape(names: Sequence[str], examples: Examples, variance: Variance, progress: Progress) -> Iterator[Term]:
    """Yield a normal curve for each bell-shaped column, and equally full bins for any other."""
    chunks = _chunks(names, examples, progress)
    return chain.from_iterable(in_parallel(lambda chunk: _terms_of(*chunk, examples, variance), chunks))


def _terms_of(names: Sequence[str], numbers: Floats, examples: Examples, variance: Variance) -> list[Term]:
    binning = Binning(supervised=False, count=bin_count(len(examples)))
    borrowed_rows = _BORROWED_ROWS if has_small_class(examples) else 0.0
    ordered = np.sort(numbers)
    limits = Limits.of_columns(numbers, ordered, examples)
    for column in apply_limits(limits, numbers):
        if (own := limits[column]) and own.codes:
            numbers[column, np.isin(numbers[column], own.codes)] = np.nan
        ordered[column] = np.sort(numbers[column])
    has_codes = np.array([bool(own and own.codes) for own in limits])
    is_bell = are_bell_shaped(numbers, ordered, examples) & ~has_codes
    all_edges = iter(equal_edges_of_columns(ordered[~is_bell], binning.count))
    terms: list[Term] = []
    for name, own, suits_normal in zip(names, limits, is_bell.tolist(), strict=True):
        if suits_normal:
            terms.append(Gaussian(NumberOf(name, own), variance, borrowed_rows))
        else:
            terms.append(Categorical(BinsOf(name, binning, limits=own).cut_at(next(all_edges), start_at_edges=True)))
    return terms


def are_bell_shaped(numbers: Floats, ordered: Floats, examples: Examples) -> Flags:
    """Mark the columns in which every class varies, with little skew and no far value, so normal curves cannot mislead.

    `numbers` is (columns, rows), and `ordered` the same with each column sorted.
    """
    moments = Moments.of_columns(examples, numbers)
    deviations = np.sqrt(share(moments.squares, moments.count))
    all_vary = (np.isfinite(deviations) & ((deviations > 0) | (moments.count == 0))).all(0)
    with np.errstate(all="ignore"):
        standard = numbers - moments.mean.T.take(examples.labels, 1)
        standard /= deviations.T.take(examples.labels, 1)
        is_blank = np.isnan(standard)
        np.copyto(standard, 0, where=is_blank)
        squares = np.square(standard)
        skews = np.einsum("ij,ij->i", squares, standard) / (numbers.shape[1] - np.count_nonzero(is_blank, axis=1))
    has_many_values = np.count_nonzero(ordered[:, 1:] > ordered[:, :-1], axis=1) + 1 >= _FEWEST_BELL_VALUES
    is_compact = squares.max(1) < _MOST_DEVIATIONS**2
    return np.asarray(all_vary & has_many_values & is_compact & (np.abs(skews) < _MOST_SKEW))


def _chunks(names: Sequence[str], examples: Examples, progress: Progress) -> Iterator[tuple[Sequence[str], Floats]]:
    size = max(_CELLS_AT_A_TIME // max(len(examples), 1), 1)
    for start in progress.each(range(0, len(names), size)):
        some = names[start : start + size]
        yield some, read_number_columns(list(map(NumberOf, some)), examples)
