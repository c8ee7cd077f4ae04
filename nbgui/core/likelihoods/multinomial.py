"""P(w | c) = (n_cw + λ) / (n_c + V·λ) for each occurrence of a word."""

from typing import ClassVar

import numpy as np
from msgspec import field

from nbgui.core.arrays import Floats
from nbgui.core.cases import Cases, Examples
from nbgui.core.counts import Counts, Crosstab
from nbgui.core.features import BagFeature, CountsOf, WordsOf
from nbgui.core.likelihoods.base import Evidence, Term, Use
from nbgui.core.likelihoods.lookup import LookupLikelihood, crosstabs
from nbgui.core.likelihoods.tables import Ratio, log_of, pooled_where_blank
from nbgui.core.values import Bag


class Multinomial(Term, frozen=True, tag="Multinomial"):
    family: ClassVar[str] = "multinomial"
    feature: BagFeature = field(name="feature")

    def count(self, examples: Examples) -> Counts:
        if isinstance(self.feature, CountsOf):
            self.feature.refuse_negatives(examples)
        return (Crosstab.of_bag(examples, self.feature.read(examples)),)

    def likelihood(self, counts: Counts, smoothing: float) -> "BagLikelihood":
        return MultinomialLikelihood(self.feature, crosstabs(counts)[0], smoothing)


class BagLikelihood(LookupLikelihood):
    """Each word adds its factor as many times as it occurs."""

    def __init__(self, feature: BagFeature, crosstab: Crosstab) -> None:
        super().__init__(feature, crosstab)
        self.feature = feature

    def score(self, cases: Cases) -> Floats:
        return self.score_bag(self.feature.read(cases))

    def as_written(self, cases: Cases) -> Bag:
        """TF-IDF has no amount for an unknown word, and leaves it out."""
        return WordsOf.read(self.feature, cases) if isinstance(self.feature, WordsOf) else self.feature.read(cases)

    def score_bag(self, bag: Bag) -> Floats:
        return np.asarray(bag.matrix @ self.factors_of(bag.labels)[:-1]).T

    def evidence(self, case: Cases) -> list[Evidence]:
        bag, subject = self.feature.read(case), (self.feature,)
        if not bag.filled[0]:
            return [Evidence(subject, Use.BLANK, ("",), np.zeros(len(self.counts)))]
        held = self.as_written(case).matrix.indices
        amounts = bag.matrix.toarray()[0, held]
        words, places = bag.labels.take(held).to_pylist(), self.places(bag.labels)[held]
        factors = self.factors_of(bag.labels)[held] * amounts[:, None]
        return [
            Evidence(subject, Use.COUNTED, (word,), factor, times, self.ratio.at(place))
            if place >= 0
            else Evidence(subject, Use.UNSEEN, (word,), factor, times)
            for word, place, factor, times in zip(words, places, factors, amounts.tolist(), strict=True)
        ]


class MultinomialLikelihood(BagLikelihood):
    def __init__(self, feature: BagFeature, crosstab: Crosstab, smoothing: float) -> None:
        super().__init__(feature, crosstab)
        counts = pooled_where_blank(self.counts, self.counts.sum(1))
        self.ratio = Ratio(counts, counts.sum(1, keepdims=True), len(self.labels), smoothing)
        self.log_factors = log_of(self.ratio.value) if counts.any() else np.zeros_like(counts)
