"""Which of a model's tables and values are more than chance. Sentences, reasons and bars show only those."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias, cast

import numpy as np
import pyarrow as pa

from nbgui.core.data.cases import Cases
from nbgui.core.data.values import Categories, positions_in
from nbgui.core.evaluation.confirmation import MOST_TABLES_JUDGED, confirmed_cells, confirmed_sparse_cells
from nbgui.core.explain.scorecard import Scorecard, ScorePart
from nbgui.core.features.counts import Crosstab, crosstabs
from nbgui.core.features.features import CategoryOf, DatePartOf, Unit
from nbgui.core.features.word_features import RareWords, WordsOf
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.terms.tables import DensityTable, FrequencyTable
from nbgui.core.runtime.arrays import Flags, Floats, Ints, share, take_rows

_LEAST_GAP_OF_MEANS = 3.0  # in standard errors
_UNORDERED = (Unit.VALUE, Unit.MONTH, Unit.WEEKDAY, Unit.BLANK)

LabelTest: TypeAlias = Callable[[Ints, Ints], Flags]
RowTest: TypeAlias = Callable[[Cases, Ints], Flags]
"""Says for each row whether something is confirmed to speak for the class beside it."""


def confirmed_first(card: Scorecard) -> Scorecard:
    """Mark the tables that have a confirmed value, and list them first. Only the most important are judged."""
    judged = [
        replace(table, is_confirmed=any(_beyond_chance(card.classifier, part).any() for part in card.parts(table)))
        for table in card.tables[:MOST_TABLES_JUDGED]
    ]
    tables = [*judged, *card.tables[MOST_TABLES_JUDGED:]]
    return replace(card, tables=tuple(sorted(tables, key=lambda table: (table.is_interaction, not table.is_confirmed))))


def confirmed_values(classifier: Classifier, part: ScorePart) -> Flags:
    """Mark the (classes, values) for which the rows confirm that the value speaks for the class, as its points say."""
    return np.asarray(_beyond_chance(classifier, part) & (part.points > 0))


def leading_part(classifier: Classifier, parts: Sequence[ScorePart]) -> tuple[ScorePart, Flags]:
    """Choose the part of a table whose confirmed values do most, such as a date's month. Return those values too."""
    judged = [(part, confirmed_values(classifier, part)) for part in parts]
    return max(judged, key=lambda one: (one[0].strengths @ one[1].any(0), one[0].strengths.sum()))


def confirmed_labels(classifier: Classifier, part: ScorePart, labels: pa.StringArray) -> LabelTest:
    """Make a test of whether each of some `labels`, given by its place, is confirmed for the class beside it."""
    assert isinstance(part.table, FrequencyTable)
    if part.table.left_out and (test := _test_of_all_labels(classifier, part, labels)) is not None:
        return test
    confirmed = np.pad(_beyond_chance(classifier, part), ((0, 0), (0, 1)))
    places = np.append(positions_in(part.table.labels[0], labels), -1)
    return lambda codes, classes: confirmed[classes, places[codes]]


def confirmed_rows(classifier: Classifier, part: ScorePart, cases: Cases) -> RowTest:
    """Make a test for some of the `cases`. A category is judged by the row's own value, and a number as a whole."""
    feature = part.features[0]
    if feature.unit is Unit.TEXT:  # that earlier rows had this very text is a fact, however few they are
        return lambda some, _classes: np.ones(len(some), np.bool_)
    if len(part.features) > 1 or feature.unit not in _UNORDERED:
        by_class = np.asarray(_beyond_chance(classifier, part).any(1))
        return lambda _some, classes: by_class[classes]

    def read(some: Cases) -> Categories:
        return cast("CategoryOf | DatePartOf", feature).read(some)

    is_confirmed = confirmed_labels(classifier, part, read(cases[:0]).labels)
    return lambda some, classes: is_confirmed(read(some).codes, classes)


def _beyond_chance(classifier: Classifier, part: ScorePart) -> Flags:
    table, worth, tables = part.table, _worth_of_a_weight(classifier), len(classifier.table_refs)
    if not part.points.size:
        return np.zeros(part.points.shape, np.bool_)
    if isinstance(table, DensityTable):
        counts = worth * _counts_under_curves(table)
        return confirmed_cells(counts, is_ordered=True, tables=tables) & _means_differ(table, worth)
    known, key = classifier.confirmed_cells, (part.terms[0], part.features, worth)
    if key not in known:
        known[key] = _counts_beyond_chance(classifier, part, worth)
    return known[key]


def _counts_beyond_chance(classifier: Classifier, part: ScorePart, worth: float) -> Flags:
    table, feature = part.table, part.features[0]
    assert isinstance(table, FrequencyTable)
    statistics, tables = classifier.statistics, len(classifier.table_refs)
    sizes = worth * statistics.class_weights
    if (holders := _holders(classifier, part)) is not None:
        listed = holders.restricted_to(table.labels[0], [0])
        counts = take_rows(listed.counts.T, positions_in(listed.axes[0], table.labels[0])).T
        return confirmed_cells(counts * sizes.sum() / max(statistics.rows, 1), sizes, tables=tables)
    is_ordered = len(part.features) == 1 and feature.unit is Unit.BIN
    return confirmed_cells(
        worth * table.counts, sizes if _counts_rows(part) else None, is_ordered=is_ordered, tables=tables
    )


def _test_of_all_labels(classifier: Classifier, part: ScorePart, labels: pa.StringArray) -> LabelTest | None:
    """Judge by the counts themselves if they are sparse, as their table then lists only the commonest labels."""
    statistics, worth = classifier.statistics, _worth_of_a_weight(classifier)
    holders = _holders(classifier, part)
    counted = holders or next(iter(_crosstabs_of(classifier, part)), None)
    if counted is None or isinstance(counted.cells, np.ndarray):
        return None
    sizes = worth * statistics.class_weights
    scale = worth if holders is None else sizes.sum() / max(statistics.rows, 1)
    known_sizes = sizes if holders is not None or _counts_rows(part) else None
    confirmed = confirmed_sparse_cells(counted.cells * scale, known_sizes, tables=len(classifier.table_refs))
    classes, values = confirmed.nonzero()
    width = confirmed.shape[1] + 1  # one more for a label that was not counted
    places = np.append(positions_in(counted.axes[0], labels), -1) % width
    keys = classes.astype(np.int64) * width + values
    return lambda codes, asked: np.isin(asked.astype(np.int64) * width + places[codes], keys)


def _counts_rows(part: ScorePart) -> bool:
    """Whether the table counts the rows that have each label, of which one row may have several."""
    assert isinstance(part.table, FrequencyTable)
    return part.table.log_absent is not None or part.features[0].unit in (Unit.OPTION, Unit.TEXT)


def _worth_of_a_weight(classifier: Classifier) -> float:
    """Return how many independent rows one counted row is worth. The test knows of weights and related rows."""
    record, statistics = classifier.record, classifier.statistics
    if record is not None:
        return record.sample_size / record.rows
    return statistics.rows / float(statistics.class_weights.sum())


def _holders(classifier: Classifier, part: ScorePart) -> Crosstab | None:
    """Return how many texts of each class hold each word, if the model counted that. A repeated word counts once."""
    feature, table = part.features[0], part.table
    if not isinstance(feature, WordsOf) or feature.rare_words is RareWords.READABLE:
        return None
    assert isinstance(table, FrequencyTable)
    holders = _crosstabs_of(classifier, part)[-1]
    return holders if len(holders.axes) == 1 and holders.cells.shape[0] == len(table.counts) else None


def _crosstabs_of(classifier: Classifier, part: ScorePart) -> list[Crosstab]:
    return crosstabs(classifier.statistics.terms[classifier.terms.index(part.terms[0])])


def _counts_under_curves(table: DensityTable) -> Floats:
    """Spread each class's rows over the grid, as its curve does."""
    densities = np.exp(table.log_factors) * (np.gradient(table.grid) if len(table.grid) > 1 else 1)
    return table.counts[:, None] * share(densities, densities.sum(1, keepdims=True))


def _means_differ(table: DensityTable, worth: float) -> bool:
    """Whether some class has a mean of its own. In a skewed column, a few far rows part the curves by chance."""
    rows, means = worth * table.counts, np.nan_to_num(table.means)
    total = rows.sum()
    gaps = means - rows @ means / total
    variance = rows @ (np.nan_to_num(table.deviations) ** 2 + gaps**2) / total
    return bool((gaps**2 * rows > _LEAST_GAP_OF_MEANS**2 * variance * (1 - rows / total)).any())
