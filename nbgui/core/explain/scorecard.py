"""A model as a person reads it: a start for each class, and one table of points for each set of columns.

A case's score is the start plus the points of its values. The Model page, the nomogram, the explanations and the report
all read the model in this form.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.data.values import positions_in
from nbgui.core.features.features import Feature, Unit
from nbgui.core.features.word_features import WordsOf
from nbgui.core.model.classifier import Classifier, TableRef
from nbgui.core.model.importance import centre_points, log_odds_of, rows_by_value
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.tables import FrequencyTable, LikelihoodTable
from nbgui.core.runtime.arrays import Floats, take_rows

_RARE_SHARE = 0.4
_LARGEST_POINTS = 10.0


@dataclass(frozen=True, eq=False)
class ScorePart:
    """One way in which a table reads its columns. A date has two, and a text one for each kind of n-gram."""

    terms: tuple[Term, ...]
    features: tuple[Feature, ...]
    table: LikelihoodTable
    """The counts and likelihoods."""
    points: Floats
    """(classes, values) what each value adds, weights included. Each value's points average zero."""
    weight: float | None
    """The learned weight, if the points are just that times the log likelihoods."""
    points_if_absent: Floats | None = None
    """(classes,) for Bernoulli: what a row with none of the words adds. `points` replace a word's part of it."""

    @property
    def rows(self) -> Floats:
        """(values,) how many training rows have each value."""
        return rows_by_value(self.table)

    @property
    def strengths(self) -> Floats:
        """(values,) how much each value stands out: the spread of its points, counting for less if few rows have it."""
        return np.asarray(np.ptp(np.clip(self.points, -_LARGEST_POINTS, _LARGEST_POINTS), axis=0) * np.sqrt(self.rows))

    @property
    def is_of_characters(self) -> bool:
        feature = self.features[0]
        return isinstance(feature, WordsOf) and feature.is_of_characters


@dataclass(frozen=True)
class ScoreTable:
    columns: tuple[str, ...]
    refs: tuple[TableRef, ...]
    importance: float
    """Its share of all that the tables move the scores by."""
    is_interaction: bool
    is_confirmed: bool = False
    """`confirmed_first` has found it to be more than chance."""

    @property
    def is_text(self) -> bool:
        return any(ref.features[0].is_text for ref in self.refs)


@dataclass(frozen=True, eq=False)
class Scorecard:
    classifier: Classifier
    tables: tuple[ScoreTable, ...]
    """Single columns and then interactions, each by importance."""

    @property
    def is_additive(self) -> bool:
        """Whether the tables add up to the score. Those of AODE are averaged instead."""
        return all(term.is_additive for term in self.classifier.terms)

    @property
    def focus(self) -> int:
        return focus_class(self.classifier)

    def parts(self, table: ScoreTable) -> list[ScorePart]:
        """Work out a table's points. Terms that read a text in the same way become one part."""
        by_reading: dict[Hashable, list[ScorePart]] = defaultdict(list)
        for ref in sorted(table.refs, key=_reading_order):
            feature = ref.features[0]
            reading = (feature.tokenizing, type(feature)) if isinstance(feature, WordsOf) else (ref.term, ref.part)
            by_reading[reading].append(self._part(ref))
        return list(map(_added, by_reading.values()))

    def _part(self, ref: TableRef) -> ScorePart:
        classifier, table = self.classifier, self.classifier.table(ref)
        term, weights = classifier.terms[ref.term], classifier.weights_of(ref.term)
        points = centre_points(classifier.weighted(ref.term, log_odds_of(table)))
        weight = float(weights.mean()) if weights is not None and term.scores_by_ratio else None
        if not isinstance(table, FrequencyTable) or table.log_absent is None:
            return ScorePart((term,), ref.features, table, points, weight)
        return ScorePart(
            (term,), ref.features, table, points, weight, classifier.weighted(ref.term, table.log_absent.sum(1))
        )


def scorecard(classifier: Classifier) -> Scorecard:
    """Group a model's likelihood tables by their columns."""
    groups: dict[Hashable, list[TableRef]] = defaultdict(list)
    for ref in classifier.table_refs:
        groups[_subject(classifier, ref)].append(ref)
    total = sum(ref.importance for ref in classifier.table_refs) or 1.0
    tables = [
        ScoreTable(
            _columns(refs[0]),
            tuple(refs),
            sum(ref.importance for ref in refs) / total,
            len(_columns(refs[0])) > 1
            and len(refs[0].features) > 1
            and not classifier.terms[refs[0].term].is_conditional,
        )
        for refs in groups.values()
    ]
    return Scorecard(classifier, tuple(sorted(tables, key=lambda table: (table.is_interaction, -table.importance))))


def focus_class(classifier: Classifier) -> int:
    """Of two classes, return the one that points are given for: a clearly rarer one, or else the second."""
    rows = classifier.statistics.class_weights
    return int(rows[0] >= _RARE_SHARE * rows.sum())


def _subject(classifier: Classifier, ref: TableRef) -> Hashable:
    """Return the key by which tables are shown as one. A column's blanks are a subject of their own."""
    if ref.features[0].unit is Unit.BLANK:
        return ref.features[0]
    # A column given another is not the other given the first.
    return _columns(ref) if classifier.terms[ref.term].is_conditional else frozenset(_columns(ref))


def _columns(ref: TableRef) -> tuple[str, ...]:
    return tuple(dict.fromkeys(column for feature in ref.features for column in feature.columns))


def _reading_order(ref: TableRef) -> tuple[int, ...]:
    """Words come before phrases, those before runs of characters, and whole texts last."""
    feature = ref.features[0]
    if not isinstance(feature, WordsOf):
        return 1 + len(ref.features), ref.term
    return feature.is_of_characters, feature.tokenizing.shortest, ref.term


def _added(parts: list[ScorePart]) -> ScorePart:
    """Add up terms over the same words. They counted the same texts, so the first has every word."""
    first, *others = parts
    points = first.points
    for other in others:
        assert isinstance(first.table, FrequencyTable)
        assert isinstance(other.table, FrequencyTable)
        points = points + take_rows(other.points.T, positions_in(other.table.labels[0], first.table.labels[0])).T
    terms = tuple(term for part in parts for term in part.terms)
    return replace(first, terms=terms, points=points, weight=None if others else first.weight)
