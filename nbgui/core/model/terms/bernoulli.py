"""p = (N_cw + λ) / (N_c + 2λ) for each word that a text holds, and 1 - p for each that it does not."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
import pyarrow as pa
from msgspec import field

from nbgui.core.data.cases import Cases, Examples
from nbgui.core.data.values import Bag, positions_in
from nbgui.core.features.counts import Counts, Crosstab, crosstabs
from nbgui.core.features.features import OptionsOf, WordsOf
from nbgui.core.model.terms.base import Evidence, Mention, Term, Use
from nbgui.core.model.terms.multinomial import BagLikelihood
from nbgui.core.model.terms.tables import FrequencyTable, Ratio, log_of, pooled_where_blank
from nbgui.core.runtime.arrays import Floats, take_rows
from nbgui.core.settings import Family


class Bernoulli(Term, frozen=True, tag="Bernoulli"):
    """For text and for ticked options. A number above a threshold is a category of two bins instead."""

    family: ClassVar[Family] = Family.BERNOULLI
    feature: WordsOf | OptionsOf = field(name="feature")

    def count(self, examples: Examples) -> Counts:
        bag = self.feature.read(examples)
        texts = Crosstab.of(examples[np.flatnonzero(bag.filled)])
        return Crosstab.of_bag(examples, bag), texts, *self.feature.count_holders(examples)

    def likelihood(self, counts: Counts, smoothing: float) -> "BernoulliLikelihood":
        return BernoulliLikelihood(self.feature, counts, smoothing)


class BernoulliLikelihood(BagLikelihood):
    def __init__(self, feature: WordsOf | OptionsOf, counts: Counts, smoothing: float) -> None:
        super().__init__(feature, counts)
        texts = crosstabs(counts)[1].counts
        holders, totals = pooled_where_blank(self.counts, texts), pooled_where_blank(texts, texts)[:, None]
        self.ratio = Ratio(holders, totals, 2, smoothing)
        self.log_factors = log_of(self.ratio.value)
        lackers = np.where(totals - holders > 1e-12 * totals, totals - holders, 0)
        log_absent = log_of(Ratio(lackers, totals, 2, smoothing).value)
        # At λ = 0 a class may require a word. Those are counted apart, as inf - inf would be NaN.
        required = np.isneginf(log_absent)
        self._required = _WordValues(required.astype(float), self.labels) if required.any() else None
        self._log_absent = _WordValues(np.where(required, 0, log_absent), self.labels)

    def score_bag(self, bag: Bag) -> Floats:
        return super().score_bag(bag) + self._score_absent(bag)

    def evidence(self, case: Cases) -> list[Evidence]:
        present, bag = super().evidence(case), self.feature.read(case)
        if not bag.filled[0]:
            return present
        absent = len(self.labels) - sum(word.use is Use.COUNTED for word in present)
        return [*present, Evidence((self.feature,), Use.ABSENT, (str(absent),), self._score_absent(bag)[:, 0])]

    def table(self, table_ref: int) -> FrequencyTable:
        return replace(super().table(table_ref), log_absent=self._log_absent.by_class)

    def vetoes(self, cases: Cases) -> list[Mention]:
        if self._required is None:
            return super().vetoes(cases)
        bag, required = self.feature.read(cases), self.labels.filter(self._required.by_class.max(0) > 0)
        places = positions_in(bag.labels, required)
        lacking = np.repeat(bag.filled[:, None], len(required), 1)
        lacking[:, places >= 0] &= bag.matrix[:, places[places >= 0]].toarray() == 0
        absent = Bag(type(bag.matrix)(lacking.astype(float)), required, bag.filled)
        return [
            *super().vetoes(cases),
            Mention(self.feature.columns[0], *absent.naming(np.ones(len(required), bool)), True),
        ]

    def _score_absent(self, bag: Bag) -> Floats:
        logs = self._log_absent.sum_over_absent(bag)
        if self._required is not None:
            logs[self._required.sum_over_absent(bag) > 0] = -np.inf
        return np.where(bag.filled, logs, 0)


class _WordValues:
    """A value for each class and word of a table."""

    def __init__(self, by_class: Floats, words: pa.StringArray) -> None:
        self.by_class, self._words, self._totals = by_class, words, by_class.sum(1, keepdims=True)
        self._by_label: tuple[pa.StringArray, Floats] | None = None

    def sum_over_absent(self, bag: Bag) -> Floats:
        """(classes, rows). Every slice of a batch has the same labels, so their values are remembered."""
        remembered = self._by_label
        if remembered is None or remembered[0] is not bag.labels:
            places = positions_in(self._words, bag.labels)
            remembered = self._by_label = (bag.labels, take_rows(self.by_class.T, places))
        return np.asarray(self._totals - (bag.matrix @ remembered[1]).T)
