"""Subgroup discovery: the groups, described by up to three conditions, in which a class is unusually common.

One half of the rows proposes a segment and the other must confirm it. The rows of a segment are then set aside before
the next is sought, so that segments do not repeat each other.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.evaluation.splits import stratified_folds
from nbgui.core.explore.conditions import Condition, meeting
from nbgui.core.explore.ranking import rank_columns
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.segment_conditions import candidate_conditions, joined_ranges
from nbgui.core.explore.segment_search import BROAD, SHARP, Bits, SegmentSearch, bits_of, quality, repeats
from nbgui.core.explore.weights import kish_weights, sample_rows
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.runtime.progress import Progress

_MOST_ROWS, _MOST_COLUMNS, _MOST_CLASSES = 60_000, 40, 30
_MOST_TRIES, _MOST_TRIES_A_CLASS = 16, 6
_FEWEST_ROWS, _LEAST_SHARE = 8, 0.002  # of the half that proposes
_FALSE_ALARMS = 0.002  # for each kind of proposal, shared among the classes
_LEAST_ODDS_RATIO = 1.5  # against the other rows
_LEAST_Z_OF_A_CONDITION = 2.0
_MOST_CHANCE_TWINS = 0.05


@dataclass(frozen=True)
class Segment:
    """Its figures are of all the rows that have a class, by their weight."""

    conditions: tuple[Condition, ...]
    class_index: int
    class_name: str
    rows: float
    observed: float
    """`rows`, but without survey weights."""
    share: float
    """Of the class among those rows."""
    overall: float
    """The class's share of all rows."""
    confirmed_share: float
    """`share` in the half of the rows that had no part in finding it."""

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(condition.column for condition in self.conditions))

    @property
    def strength(self) -> float:
        return float(quality(np.array(self.share * self.rows), np.array(self.rows), self.overall, SHARP))


def find_segments(scope: Scope, progress: Progress) -> list[Segment]:
    """Find the segments of every class, the strongest first. There are none without two classes, or in noise."""
    names = [column.name for column in scope.dataset.schema.predictors if column.name != scope.target]
    if scope.target != scope.dataset.schema.target:
        names += filter(None, [scope.dataset.schema.target])
    if not names or not scope.compares_classes:
        return []
    sample, _ = sample_rows(scope.labelled, _MOST_ROWS, scope.counts_repeats)
    sample = _merge_duplicates(scope, sample, names[:_MOST_COLUMNS])
    if len(sample) < 4 * _FEWEST_ROWS:
        return []
    folds = stratified_folds(sample.labels, 2, _related_rows(scope, sample))
    proposing, confirming = _resample(sample[np.flatnonzero(folds == 0)]), sample[np.flatnonzero(folds == 1)]
    if len(names) > _MOST_COLUMNS:
        names = rank_columns(scope, proposing, names, progress.part(0, 0.3)).names[:_MOST_COLUMNS]
    candidates = (
        candidate
        for name, subprogress in progress.part(0.3, 0.5).shared(names)
        for candidate in candidate_conditions(scope, proposing, name, subprogress)
    )
    search = SegmentSearch(candidates, max(_FEWEST_ROWS, round(_LEAST_SHARE * len(proposing))))
    sizes = proposing.class_weights
    classes = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_CLASSES)].tolist()
    finder = _Finder(scope, search, proposing, confirming, len(classes))
    found = [one for index, part in progress.part(0.5, 1).shared(classes) for one in finder.segments_of(index, part)]
    return sorted(found, key=lambda segment: -segment.strength)


@dataclass(frozen=True)
class _Finder:
    scope: Scope
    search: SegmentSearch
    proposing: Examples
    confirming: Examples
    class_count: int

    def segments_of(self, index: int, progress: Progress) -> Iterator[Segment]:
        """Yield one class's segments: sharp ones while those are confirmed, and then broad ones likewise."""
        in_class, unclaimed = self.confirming.labels == index, np.ones(len(self.confirming), bool)
        proposed, size_powers = list[Bits](), [SHARP, BROAD]
        for _try in progress.each(range(int(np.clip(_MOST_TRIES // self.class_count, 2, _MOST_TRIES_A_CLASS)))):
            conditions = self.search.best(self.proposing.labels == index, proposed, size_powers[0])
            conditions = self._prune(conditions, in_class, proposed)
            met = self._meeting(conditions)
            if conditions and self._is_confirmed(met & unclaimed, in_class):
                unclaimed &= ~met
                proposed.append(self._proposing_bits(conditions))
                yield from filter(None, [self._measure(conditions, index, self._rate(met, in_class)[0])])
            elif not (size_powers := size_powers[1:]):
                return

    def _proposing_bits(self, conditions: tuple[Condition, ...]) -> Bits:
        return bits_of(meeting(self.scope, self.proposing, conditions))

    def _meeting(self, conditions: tuple[Condition, ...]) -> Flags:
        return meeting(self.scope, self.confirming, conditions)

    def _rate(self, met: Flags, in_class: Flags) -> tuple[float, float]:
        """Return the class's share of some confirming rows, and their effective number."""
        weights = kish_weights(self.confirming.row_weights[met])
        return (
            (float(weights[in_class[met]].sum() / weights.sum()), float(weights.sum())) if len(weights) else (0.0, 0.0)
        )

    def _is_confirmed(self, met: Flags, in_class: Flags) -> bool:
        """Test, by the binomial tail, whether the class is commoner in these confirming rows than in all."""
        from scipy.special import betainc

        rate, rows = self._rate(met, in_class)
        overall = self._rate(np.ones(len(met), bool), in_class)[0]
        if rate <= overall:
            return False
        return bool(betainc(rate * rows, rows - rate * rows + 1, overall) < _FALSE_ALARMS / self.class_count)

    def _prune(self, conditions: tuple[Condition, ...], in_class: Flags, earlier: list[Bits]) -> tuple[Condition, ...]:
        """Drop, one by one, the conditions that make no clear difference among the confirming rows.

        One that keeps the segment from repeating an `earlier` one stays.
        """
        rests = [conditions[:index] + conditions[index + 1 :] for index in range(len(conditions))]
        rests = [rest for rest in rests if rest and not repeats(self._proposing_bits(rest), earlier)]
        if not rests:
            return conditions
        met = self._meeting(conditions)
        rate, rows = self._rate(met, in_class)

        def loss(rest: tuple[Condition, ...]) -> float:
            """Return the two-proportion z of the segment against the rows that only `rest` lets in."""
            other_rate, others = self._rate(self._meeting(rest) & ~met, in_class)
            if not rows or not others:
                return 0
            pooled = (rate * rows + other_rate * others) / (rows + others)
            variance = pooled * (1 - pooled) * (1 / rows + 1 / others)
            return (rate - other_rate) / math.sqrt(variance) if variance > 0 else 0

        shorter = min(rests, key=loss)
        return conditions if loss(shorter) >= _LEAST_Z_OF_A_CONDITION else self._prune(shorter, in_class, earlier)

    def _measure(self, conditions: tuple[Condition, ...], index: int, confirmed_share: float) -> Segment | None:
        """Count a segment in all the rows. None if the difference is too small to matter, however certain it is."""
        rows, conditions = self.scope.labelled, joined_ranges(conditions)
        members = rows[np.flatnonzero(meeting(self.scope, rows, conditions))]
        counts = members.class_weights
        rate, overall = (float(totals[index] / totals.sum()) for totals in (counts, rows.class_weights))
        others = rows.class_weights - counts
        if rate * (others.sum() - others[index]) < _LEAST_ODDS_RATIO * others[index] * (1 - rate):
            return None
        name = rows.classes[index].as_py()
        observed = self.scope.observed(members)
        return Segment(conditions, index, name, float(counts.sum()), observed, rate, overall, confirmed_share)


def _merge_duplicates(scope: Scope, rows: Examples, names: list[str]) -> Examples:
    """Make identical rows one heavier row, or a copy would confirm its original.

    They stay apart if the columns have so few values that rows are often alike by chance.
    """
    keys, twins = rows.labels.astype(np.int64), float(len(rows))
    for name in names:
        codes = _value_codes(scope, rows, name)
        twins *= float(((np.bincount(codes) / len(rows)) ** 2).sum())
        keys = keys * 1_000_003 + codes  # a hash, which may wrap round
    _keys, firsts, copies = np.unique(keys, return_index=True, return_inverse=True)
    has_text = any(scope.type(name).has_words for name in names)
    if len(firsts) == len(rows) or (twins > _MOST_CHANCE_TWINS and not has_text):
        return rows
    return replace(rows[firsts], weights=np.bincount(copies, rows.row_weights).astype(float))


def _related_rows(scope: Scope, rows: Examples) -> Ints | None:
    """Number the groups of rows that must fall in one half, if the user has named a column of them."""
    if (name := scope.dataset.schema.group) is None:
        return None
    codes = np.where(rows.table[name].blank[rows.rows], -1 - np.arange(len(rows)), _value_codes(scope, rows, name))
    return np.unique(codes, return_inverse=True)[1]


def _value_codes(scope: Scope, rows: Examples, name: str) -> Ints:
    column = rows.table[name]
    if column.type.has_labels:
        return column.categories.codes[rows.rows] + 1
    if column.type.has_scale:
        return np.unique(scope.numbers(rows, name), return_inverse=True)[1]
    return np.asarray(column.store.distinct.codes[rows.rows])


def _resample(rows: Examples) -> Examples:
    """Replace weighted rows by as many unweighted ones as they are worth, drawn systematically."""
    if rows.weights is None:
        return rows
    ends = np.cumsum(kish_weights(rows.weights))
    return replace(rows[np.searchsorted(ends, np.arange(0.5, ends[-1]))], weights=None)
