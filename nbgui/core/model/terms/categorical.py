"""P(v | c) = (N_cv + λ) / (N_c + S·λ), for categories, bins and parts of dates."""

from typing import ClassVar

import numpy as np
from msgspec import field

from nbgui.core.contract.settings import Family
from nbgui.core.data.cases import Cases, Examples
from nbgui.core.features.counts import Counts, Crosstab
from nbgui.core.features.features import DiscreteFeature
from nbgui.core.features.word_features import WholeTextOf
from nbgui.core.model.terms.base import Evidence, Mention, Term, Use
from nbgui.core.model.terms.lookup import LookupLikelihood
from nbgui.core.model.terms.tables import Ratio
from nbgui.core.runtime.arrays import Floats, Ints


class Categorical(Term, frozen=True, tag="Categorical"):
    family: ClassVar[Family] = Family.CATEGORICAL
    feature: DiscreteFeature = field(name="feature")

    @property
    def features(self) -> tuple[DiscreteFeature]:
        return (self.feature,)

    @property
    def columns(self) -> tuple[str]:
        return (self.feature.column,)

    def count(self, examples: Examples) -> Counts:
        return (Crosstab.of(examples, self.feature.read(examples)),)

    def likelihood(self, counts: Counts, smoothing: float) -> "CategoricalLikelihood":
        return CategoricalLikelihood(self.feature, counts, smoothing)


class ValueLikelihood(LookupLikelihood):
    """Each row has one value, and gets that value's factor."""

    def __init__(self, feature: DiscreteFeature | WholeTextOf, counts: Counts, smoothing: float) -> None:
        super().__init__(feature, counts)
        self.feature, self._smoothing = feature, smoothing

    def places_of(self, cases: Cases) -> Ints:
        """Each row's place in the table; -1 if blank or unseen."""
        values = self.feature.read(cases)
        return np.append(self.places(values.labels), -1)[values.codes]

    def score(self, cases: Cases) -> Floats:
        values = self.feature.read(cases)
        if self.is_sparse:
            return self.sparse_logs.sum_over_present(self.amounts_of(values))
        return self.factors_of(values.labels).T.take(values.codes, axis=1)

    def ruling_out(self, cases: Cases, logs: Floats) -> Mention:
        """This column's values in the rows where (classes, rows) `logs` rule out a class."""
        values, rows = self.feature.read(cases), np.flatnonzero(np.isneginf(logs).any(0))
        return Mention(self.feature.column, rows, values.labels.take(values.codes[rows]))

    def evidence(self, case: Cases) -> list[Evidence]:
        values, factor = self.feature.read(case), self.score(case)[:, 0]
        if values.codes[0] < 0:
            return [Evidence((self.feature,), Use.BLANK, ("",), factor)]
        label, places = values.labels[values.codes[0]].as_py(), self.places_of(case)
        if places[0] < 0:
            return [Evidence((self.feature,), Use.UNSEEN, (label,), factor)]
        return [Evidence((self.feature,), Use.COUNTED, (label,), factor, ratio=self.ratios_at(places)[0])]


class CategoricalLikelihood(ValueLikelihood):
    feature: DiscreteFeature

    def cell_ratio(self, count: Floats, class_total: Floats, label_total: Floats) -> Ratio:
        return Ratio(count, class_total, len(self.labels), self._smoothing)
