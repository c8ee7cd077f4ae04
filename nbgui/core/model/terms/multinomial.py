"""P(w | c) = (n_cw + λ) / (n_c + V·λ) for each occurrence of a word."""

from typing import ClassVar

import numpy as np
import pyarrow.compute as pc
from msgspec import field

from nbgui.core.contract.settings import Denominator, Family
from nbgui.core.data.cases import Cases, Examples
from nbgui.core.data.values import Bag
from nbgui.core.features.counts import Counts, Crosstab
from nbgui.core.features.word_features import BagFeature, WordsOf
from nbgui.core.model.terms.base import Evidence, Mention, Term, Use
from nbgui.core.model.terms.lookup import LookupLikelihood
from nbgui.core.model.terms.tables import Ratio, log_of
from nbgui.core.runtime.arrays import Floats, Ints, take_rows


class Multinomial(Term, frozen=True, tag="Multinomial"):
    family: ClassVar[Family] = Family.MULTINOMIAL
    feature: BagFeature = field(name="feature")
    denominator: Denominator = field(name="denominator", default=Denominator.VOCABULARY)

    def count(self, examples: Examples) -> Counts:
        self.feature.refuse_unfit(examples)
        return Crosstab.of_bag(examples, self.feature.read(examples)), *self.feature.count_holders(examples)

    def likelihood(self, counts: Counts, smoothing: float) -> "BagLikelihood":
        return MultinomialLikelihood(self.feature, counts, smoothing, self.denominator)


class BagLikelihood(LookupLikelihood):
    """Each word adds its factor as many times as it occurs."""

    def __init__(self, feature: BagFeature, counts: Counts) -> None:
        super().__init__(feature, counts)
        self.feature = feature

    def score(self, cases: Cases) -> Floats:
        return self.score_bag(self.feature.read(cases))

    def as_written(self, cases: Cases) -> Bag:
        """TF-IDF has no amount for an unknown word, and leaves it out."""
        return self.feature.read_unweighted(cases)

    def unseen(self, cases: Cases) -> list[Mention]:
        """Name single words only. Most pairs of known words are new."""
        if not isinstance(self.feature, WordsOf) or self.feature.tokenizing.ngrams == 1:
            return super().unseen(cases)
        bag = self.as_written(cases)
        unknown = (self.places(bag.labels) < 0) & ~np.asarray(pc.match_substring(bag.labels, " "))
        return [Mention(self.feature.column, *bag.naming(unknown))] if unknown.any() else []

    def score_bag(self, bag: Bag) -> Floats:
        if self.is_sparse:
            return self.sparse_logs.sum_over_present(self.amounts_of(bag))
        return np.asarray(bag.matrix @ self.factors_of(bag.labels)[:-1]).T

    def evidence(self, case: Cases) -> list[Evidence]:
        bag, table_ref = self.feature.read(case), (self.feature,)
        if not bag.filled[0]:
            return [Evidence(table_ref, Use.BLANK, ("",), np.zeros(len(self.totals)))]
        held = self.as_written(case).matrix.indices
        amounts = bag.matrix.toarray()[0, held]
        words, places = bag.labels.take(held).to_pylist(), self.places(bag.labels)[held]
        factors = self._factors_at(places) * amounts[:, None]
        ratios = iter(self.ratios_at(places[places >= 0]))
        return [
            Evidence(table_ref, Use.COUNTED, (word,), factor, times, next(ratios))
            if index >= 0
            else Evidence(table_ref, Use.UNSEEN, (word,), factor, times)
            for word, index, factor, times in zip(words, places, factors, amounts.tolist(), strict=True)
        ]

    def _factors_at(self, places: Ints) -> Floats:
        """Return (places, classes) log factors, with zeros for a place of -1."""
        if not self.is_sparse:
            return take_rows(self.log_factors.T, places)
        factors = np.zeros((len(places), len(self.totals)))
        for row, ratio in zip(np.flatnonzero(places >= 0), self.ratios_at(places[places >= 0]), strict=True):
            factors[row] = self.logs_of(ratio)
        return factors


class MultinomialLikelihood(BagLikelihood):
    def __init__(
        self, feature: BagFeature, counts: Counts, smoothing: float, denominator: Denominator = Denominator.VOCABULARY
    ) -> None:
        super().__init__(feature, counts)
        self._size = 2 if denominator is Denominator.TWO else len(self.labels)
        self._smoothing = smoothing

    def cell_ratio(self, count: Floats, class_total: Floats, label_total: Floats) -> Ratio:
        return Ratio(count, class_total, self._size, self._smoothing)

    def logs_of(self, ratio: Ratio) -> Floats:
        return log_of(ratio.value) if self.totals.any() else np.zeros_like(ratio.value)
