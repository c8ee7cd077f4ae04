"""p = (N_cw + λ) / (N_c + 2λ) for each word that a text holds, and 1 - p for each that it does not."""

from typing import ClassVar

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.cases import Cases, Examples
from nbgui.core.counts import Counts, Crosstab
from nbgui.core.features import WordsOf
from nbgui.core.likelihoods.base import Evidence, Term, Use
from nbgui.core.likelihoods.lookup import crosstabs
from nbgui.core.likelihoods.multinomial import BagLikelihood
from nbgui.core.likelihoods.tables import Ratio, log_of, pooled_where_blank
from nbgui.core.values import Bag


class Bernoulli(Term, frozen=True):
    """For text. A number that is present above a threshold is a category of two bins, with the same formula."""

    family: ClassVar[str] = "bernoulli"
    feature: WordsOf

    def count(self, examples: Examples) -> Counts:
        bag = self.feature.read(examples)
        return Crosstab.of_bag(examples, bag), Crosstab.of(examples[np.flatnonzero(bag.filled)])

    def likelihood(self, counts: Counts, smoothing: float) -> "BernoulliLikelihood":
        words, texts = crosstabs(counts)
        return BernoulliLikelihood(self.feature, words, texts.counts, smoothing)


class BernoulliLikelihood(BagLikelihood):
    def __init__(self, feature: WordsOf, crosstab: Crosstab, texts: Floats, smoothing: float) -> None:
        super().__init__(feature, crosstab)
        holders, totals = pooled_where_blank(self.counts, texts), pooled_where_blank(texts, texts)[:, None]
        self.ratio = Ratio(holders, totals, 2, smoothing)
        self.log_factors = log_of(self.ratio.value)
        lackers = np.where(totals - holders > 1e-12 * totals, totals - holders, 0)
        log_absent = log_of(Ratio(lackers, totals, 2, smoothing).value)
        # At λ = 0 a class may require a word. Those are counted apart, as inf - inf would be NaN.
        self._required = np.isneginf(log_absent).astype(float)
        self._log_absent = np.where(self._required, 0, log_absent)

    def score_bag(self, bag: Bag) -> Floats:
        return super().score_bag(bag) + self._score_absent(bag)

    def evidence(self, case: Cases) -> list[Evidence]:
        present, bag = super().evidence(case), self.feature.read(case)
        if not bag.filled[0]:
            return present
        absent = len(self.labels) - sum(word.use is Use.COUNTED for word in present)
        return [*present, Evidence((self.feature,), Use.ABSENT, (str(absent),), self._score_absent(bag)[:, 0])]

    def _score_absent(self, bag: Bag) -> Floats:
        places = self.places(bag.labels)

        def sum_over_absent(values: Floats) -> Floats:
            held = np.zeros((len(places), len(values)))
            held[places >= 0] = values.T[places[places >= 0]]
            return np.asarray(values.sum(1, keepdims=True) - (bag.matrix @ held).T)

        logs = sum_over_absent(self._log_absent)
        if self._required.any():
            logs[sum_over_absent(self._required) > 0] = -np.inf
        return np.where(bag.filled, logs, 0)
