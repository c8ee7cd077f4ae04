"""Compares a file to classify with the profile of the training rows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from nbgui.core.data.cases import Cases, Examples
from nbgui.core.data.cells.strings import first_among, flags_of, strings_of
from nbgui.core.data.ranges import equal_edges
from nbgui.core.data.table import Column, Table
from nbgui.core.data.values import Bag, positions_in
from nbgui.core.features.counts import Crosstab
from nbgui.core.features.text.sealing import find_words
from nbgui.core.features.word_features import WordsOf
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.profile import ColumnProfile, TrainingProfile
from nbgui.core.runtime.arrays import Flags, Floats, Ints, count_codes

_PROFILED_ROWS = 10_000
_COMPARED_ROWS = 50_000
_FEWEST_ROWS = 30
_MOST_COLUMNS = 100
_MOST_LABELS = 20
_MOST_NEW_LABELS = 3
_FEWEST_LABEL_ROWS = 5
# A shift must move this share of the rows (total variation), and be this far past chance in standard errors.
_SMALLEST_SHIFT = 0.1
_STANDARD_ERRORS = 4.2


@dataclass(frozen=True)
class Shift:
    """A column whose distribution differs. Both sides have the same ranges or labels."""

    training: ColumnProfile
    new: ColumnProfile

    @property
    def distance(self) -> float:
        """The share of the rows that would have to move to make the two alike."""
        return float(np.abs(np.subtract(self.training.shares, self.new.shares)).sum() / 2)


def profile_of(classifier: Classifier, training: Examples) -> TrainingProfile | None:
    """Profile the model's most useful columns on a sample. None if the rows are too few to hide any one of them."""
    if len(training) < _FEWEST_ROWS:
        return None
    sample = training.at_most(_PROFILED_ROWS)
    profiles = []
    is_singleton = np.zeros(len(sample), bool)
    for name in _leading_columns(classifier):
        column = sample.table[name]
        if column.type.is_quantity:
            profiles.append(_number_profile(name, column.numbers[sample.rows], sample.weights))
        elif column.type.has_labels and not column.reading.option_separator:
            values = column.categories[sample.rows]
            counts = count_codes(values.codes, len(values.labels))
            is_singleton |= np.append(counts == 1, False)[values.codes]
            commonest = np.sort(np.argsort(-counts, kind="stable")[:_MOST_LABELS])
            labels = tuple(values.labels.take(commonest[counts[commonest] >= _FEWEST_LABEL_ROWS]).to_pylist())
            cells = _label_cells(column, sample, labels)
            profiles.append(ColumnProfile(name, _shares(cells, len(labels), sample.weights), labels=labels))
    is_unknown = mostly_unknown_words(classifier, sample, leave_out=True)
    return TrainingProfile(len(sample), tuple(profiles), float(is_singleton.mean()), float(is_unknown.mean()))


def _leading_columns(classifier: Classifier) -> Sequence[str]:
    """Return the model's columns or, of very many, the most important."""
    if len(classifier.columns) <= _MOST_COLUMNS:
        return classifier.columns
    refs = classifier.table_refs[: 3 * _MOST_COLUMNS]  # a column may have several tables
    return list(dict.fromkeys(name for ref in refs for one in ref.features for name in one.columns))[:_MOST_COLUMNS]


def find_shifts(profile: TrainingProfile | None, table: Table) -> list[Shift]:
    """The columns of `table` that differ clearly from the training rows, the largest shift first."""
    if profile is None or len(table) < _FEWEST_ROWS:
        return []
    cases = Cases(table)
    if len(table) > _COMPARED_ROWS:
        cases = cases[np.sort(np.random.default_rng(0).choice(len(table), _COMPARED_ROWS, replace=False))]
    shifts = [_compare(training, cases) for training in profile.columns if training.name in table.columns]
    clear = [shift for shift in shifts if shift.distance >= _SMALLEST_SHIFT and _is_significant(shift, profile, cases)]
    return sorted(clear, key=lambda shift: -shift.distance)


def exceeds_chance(count: int, rows: int, share: float, profile: TrainingProfile | None) -> bool:
    """Whether so many of the `rows` are clearly more than the `share` that the profile expects."""
    if profile is None:
        return count > 0
    expected = rows * (share + 1 / profile.rows)
    return count > min(2 * expected, expected + 0.15 * rows) + 3 * math.sqrt(expected)


def mostly_unknown_words(classifier: Classifier, cases: Cases, *, leave_out: bool = False) -> Flags:
    """Mark the rows with a text in which the model knows fewer than half of the words.

    With `leave_out` the rows are training rows, and a word that no other has counts as unknown.
    """
    marked = np.zeros(len(cases), bool)
    for bag, is_known in _bags_with_known_words(classifier, cases):
        # Pairs of words are mostly unknown in any new text.
        is_word = ~flags_of(pc.match_substring(bag.labels, " "))
        if leave_out:
            holders = np.bincount(bag.cells.indices, minlength=len(is_known))
            # Where the model keeps no word of a single text, it would lose those of two as well.
            is_known = is_known & (holders > (1 if is_known[holders == 1].any() else 2))
        votes = (is_word * np.where(is_known, -1.0, 1.0))[bag.cells.indices] * bag.cells.data
        marked |= np.bincount(bag.owners, votes, len(cases)) > 0
    return marked


def _bags_with_known_words(classifier: Classifier, cases: Cases) -> Iterator[tuple[Bag, Flags]]:
    """For each text column, the first term's bag of single words, and which of its labels the model knows."""
    done: set[str] = set()
    for term, counts in zip(classifier.terms, classifier.statistics.terms, strict=True):
        feature = term.features[0]
        if not isinstance(feature, WordsOf) or not isinstance(counts[0], Crosstab):
            continue
        if feature.column in done or feature.tokenizing.shortest > 1 or feature.column not in cases.table.columns:
            continue
        done.add(feature.column)
        bag = feature.read_unweighted(cases)
        is_known = np.append(feature.vocabulary(counts), False)
        yield bag, is_known[find_words(counts[0].axes[0], bag.labels)]


def _number_profile(name: str, numbers: Floats, weights: Floats | None) -> ColumnProfile:
    filled = np.sort(numbers[~np.isnan(numbers)])
    if len(filled) < _FEWEST_ROWS:  # only whether it is filled
        return ColumnProfile(name, _shares(np.where(np.isnan(numbers), 1, 0), 0, weights))
    tenth = len(filled) // 10
    spread = (filled[-1 - tenth] - filled[tenth]) or abs(filled[tenth]) or 1.0
    median = round(float(filled[len(filled) // 2]), 1 - math.floor(math.log10(spread)))
    # A few extreme rows get no range of their own. These ranges end at their edges, so the mirror image is cut.
    mirrored = -filled.clip(filled[_FEWEST_LABEL_ROWS - 1], filled[-_FEWEST_LABEL_ROWS])
    edges = tuple(0 - edge for edge in reversed(equal_edges(mirrored, min(tenth, 10)))) or (median,)
    return ColumnProfile(name, _shares(_range_cells(numbers, edges), len(edges) + 1, weights), edges, median)


def _compare(training: ColumnProfile, cases: Cases) -> Shift:
    column = cases.table[training.name]
    if training.is_number:
        numbers = column.numbers[cases.rows]
        filled = numbers[~np.isnan(numbers)]
        shares = _shares(_range_cells(numbers, training.edges), len(training.edges) + 1)
        median = float(np.median(filled)) if len(filled) else math.nan
        return Shift(training, ColumnProfile(training.name, shares, training.edges, median))
    new_labels = _new_labels(column, cases)
    labels = (*training.labels, *new_labels)
    widened = (*training.shares[:-2], *[0.0] * len(new_labels), *training.shares[-2:])
    new = ColumnProfile(training.name, _shares(_label_cells(column, cases, labels), len(labels)), labels=labels)
    return Shift(ColumnProfile(training.name, widened, labels=labels), new)


def _new_labels(column: Column, cases: Cases) -> list[str]:
    """The commonest labels that training never saw."""
    if not column.type.has_labels or column.reading.range_edges:
        return []
    values = column.categories[cases.rows]
    counts = count_codes(values.codes, len(values.labels))
    counts[first_among(values.labels, strings_of(column.reading.spellings)) >= 0] = 0
    commonest = np.argsort(-counts, kind="stable")[:_MOST_NEW_LABELS]
    return list(values.labels.take(commonest[counts[commonest] >= _FEWEST_LABEL_ROWS]).to_pylist())


def _range_cells(numbers: Floats, edges: tuple[float, ...]) -> Ints:
    return np.where(np.isnan(numbers), len(edges) + 2, np.searchsorted(edges, numbers))


def _label_cells(column: Column, cases: Cases, labels: tuple[str, ...]) -> Ints:
    values = column.categories[cases.rows]
    cells = positions_in(strings_of(labels), values.labels)
    return np.append(np.where(cells < 0, len(labels), cells), len(labels) + 1)[values.codes]


def _shares(cells: Ints, size: int, weights: Floats | None = None) -> tuple[float, ...]:
    counts = np.bincount(cells, weights, size + 2)
    return tuple((counts / counts.sum()).round(4).tolist())


def _is_significant(shift: Shift, profile: TrainingProfile, cases: Cases) -> bool:
    """Pearson's two-sample chi-square test, through the Wilson-Hilferty normal approximation."""
    before, after = np.array(shift.training.shares), np.array(shift.new.shares)
    pooled = (before * profile.rows + after * len(cases)) / (profile.rows + len(cases))
    is_met = pooled > 0
    # A cell that expects under one row would make a single row look like a shift.
    variances = np.maximum(pooled[is_met], 1 / min(profile.rows, len(cases))) * (1 / profile.rows + 1 / len(cases))
    statistic = ((before - after)[is_met] ** 2 / variances).sum()
    freedom = max(int(is_met.sum()) - 1, 1)
    spread = 2 / (9 * freedom)
    return bool((statistic / freedom) ** (1 / 3) > 1 - spread + _STANDARD_ERRORS * math.sqrt(spread))
