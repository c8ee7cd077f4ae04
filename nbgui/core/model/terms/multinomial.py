"""P(w | c) = (n_cw + λ) / (n_c + V·λ) for each occurrence of a word."""

from typing import ClassVar

import numpy as np
from msgspec import field

from nbgui.core.data.cases import Cases, Examples
from nbgui.core.data.values import Bag
from nbgui.core.features.counts import Counts, Crosstab, crosstabs
from nbgui.core.features.features import BagFeature
from nbgui.core.model.terms.base import Evidence, Term, Use
from nbgui.core.model.terms.lookup import LookupLikelihood
from nbgui.core.model.terms.tables import Ratio, log_of, pooled_where_blank
from nbgui.core.runtime.arrays import Floats
from nbgui.core.settings import Denominator, Family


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
        super().__init__(feature, crosstabs(counts)[0], feature.vocabulary(counts))
        self.feature = feature

    def score(self, cases: Cases) -> Floats:
        return self.score_bag(self.feature.read(cases))

    def as_written(self, cases: Cases) -> Bag:
        """TF-IDF has no amount for an unknown word, and leaves it out."""
        return self.feature.read_unweighted(cases)

    def score_bag(self, bag: Bag) -> Floats:
        return np.asarray(bag.matrix @ self.factors_of(bag.labels)[:-1]).T

    def evidence(self, case: Cases) -> list[Evidence]:
        bag, table_ref = self.feature.read(case), (self.feature,)
        if not bag.filled[0]:
            return [Evidence(table_ref, Use.BLANK, ("",), np.zeros(len(self.counts)))]
        held = self.as_written(case).matrix.indices
        amounts = bag.matrix.toarray()[0, held]
        words, places = bag.labels.take(held).to_pylist(), self.places(bag.labels)[held]
        factors = self.factors_of(bag.labels)[held] * amounts[:, None]
        return [
            Evidence(table_ref, Use.COUNTED, (word,), factor, times, self.ratio.at(index))
            if index >= 0
            else Evidence(table_ref, Use.UNSEEN, (word,), factor, times)
            for word, index, factor, times in zip(words, places, factors, amounts.tolist(), strict=True)
        ]


class MultinomialLikelihood(BagLikelihood):
    def __init__(
        self, feature: BagFeature, counts: Counts, smoothing: float, denominator: Denominator = Denominator.VOCABULARY
    ) -> None:
        super().__init__(feature, counts)
        words = pooled_where_blank(self.counts, self.counts.sum(1))
        size = 2 if denominator is Denominator.TWO else len(self.labels)
        self.ratio = Ratio(words, words.sum(1, keepdims=True), size, smoothing)
        self.log_factors = log_of(self.ratio.value) if words.any() else np.zeros_like(words)
