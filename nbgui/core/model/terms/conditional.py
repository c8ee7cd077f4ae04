"""P(v | u, c) = (N_cuv + λ) / (N_cu + S·λ): a column given a parent column as well as the class."""

from typing import ClassVar

import numpy as np
from msgspec import field

from nbgui.core.contract.settings import Family
from nbgui.core.data.cases import Cases, Examples
from nbgui.core.data.values import positions_in
from nbgui.core.features.counts import Counts, Crosstab, crosstabs
from nbgui.core.features.features import DiscreteFeature
from nbgui.core.model.terms.base import Evidence, Likelihood, Mention, Term, Use
from nbgui.core.model.terms.categorical import CategoricalLikelihood
from nbgui.core.model.terms.tables import FrequencyTable, Ratio, log_of
from nbgui.core.runtime.arrays import Floats, Ints


class Conditional(Term, frozen=True, tag="Conditional"):
    family: ClassVar[Family] = Family.TAN
    is_conditional: ClassVar[bool] = True
    feature: DiscreteFeature = field(name="feature")
    parent: DiscreteFeature = field(name="parent")

    @property
    def learns(self) -> set[str]:
        return super().learns | {"links"}

    def count(self, examples: Examples) -> Counts:
        own, parents = self.feature.read(examples), self.parent.read(examples)
        return Crosstab.of(examples, own), Crosstab.of(examples, parents), Crosstab.of(examples, parents, own)

    def likelihood(self, counts: Counts, smoothing: float) -> "ConditionalLikelihood":
        own, parents, pairs = crosstabs(counts)
        alone = CategoricalLikelihood(self.feature, (own,), smoothing)
        return ConditionalLikelihood(alone, CategoricalLikelihood(self.parent, (parents,), smoothing), pairs)


class ConditionalLikelihood(Likelihood):
    """Where the parent is blank or unseen, or the class never had both cells, the column is scored alone."""

    def __init__(self, alone: CategoricalLikelihood, parent: CategoricalLikelihood, pairs: Crosstab) -> None:
        self.alone, self.parent = alone, parent
        classes, size, smoothing = len(pairs.counts), len(alone.labels), alone.ratio.smoothing
        rows, columns = positions_in(pairs.axes[0], parent.labels), positions_in(pairs.axes[1], alone.labels)
        self.counts = pairs.counts[:, rows][:, :, columns]
        totals = self.counts.sum(2, keepdims=True)
        undefined = (totals + smoothing == 0) | (totals.sum(1, keepdims=True) == 0)
        counts = np.where(undefined, alone.ratio.count[:, None], self.counts)
        totals = np.broadcast_to(counts.sum(2, keepdims=True), counts.shape)
        self.ratio = Ratio(counts.reshape(classes, -1), totals.reshape(classes, -1), size, smoothing)
        # The last row serves a parent at -1, and the last column a value at -1.
        self._logs = np.zeros((classes, len(parent.labels) + 1, size + 1))
        self._logs[:, :-1, :-1] = log_of(self.ratio.value).reshape(counts.shape)
        self._logs[:, -1, :-1] = alone.log_factors

    def score(self, cases: Cases) -> Floats:
        return self.score_places(self.parent.places_of(cases), self.alone.places_of(cases))

    def score_places(self, parents: Ints, places: Ints) -> Floats:
        _, height, width = self._logs.shape
        return self._logs.reshape(-1, height * width).take(parents % height * width + places % width, axis=1)

    def evidence(self, case: Cases) -> list[Evidence]:
        parent, index = self.parent.places_of(case)[0], self.alone.places_of(case)[0]
        if parent < 0 or index < 0:
            return self.alone.evidence(case)
        values = (self.alone.labels[index].as_py(), self.parent.labels[parent].as_py())
        ratio = self.ratio.at(parent * len(self.alone.labels) + index)
        features = (self.alone.feature, self.parent.feature)
        return [Evidence(features, Use.COUNTED, values, self.score(case)[:, 0], ratio=ratio)]

    def table(self, table_ref: int) -> FrequencyTable:
        parents, places = np.indices(self.counts.shape[1:]).reshape(2, -1)
        labels = (self.alone.labels.take(places), self.parent.labels.take(parents))
        counts = self.counts.reshape(len(self.counts), -1)
        return FrequencyTable(labels, counts, self.ratio.value, log_of(self.ratio.value), self.ratio)

    def unseen(self, cases: Cases) -> list[Mention]:
        return self.alone.unseen(cases)

    def vetoes(self, cases: Cases) -> list[Mention]:
        return [self.alone.ruling_out(cases, self.score(cases))]
