"""The base of the likelihoods that look each label up in a table."""

import numpy as np
import pyarrow as pa

from nbgui.core.data.cases import Cases
from nbgui.core.data.values import Bag, Categories, positions_in
from nbgui.core.features.counts import Crosstab
from nbgui.core.features.features import BagFeature, DiscreteFeature
from nbgui.core.model.terms.base import Likelihood, Mention
from nbgui.core.model.terms.tables import FrequencyTable, Ratio
from nbgui.core.runtime.arrays import Flags, Floats, Ints, take_rows


class LookupLikelihood(Likelihood):
    """Subclasses set `ratio` and `log_factors`, each (classes, labels)."""

    ratio: Ratio
    log_factors: Floats

    def __init__(self, feature: DiscreteFeature | BagFeature, crosstab: Crosstab, known: Flags) -> None:
        self._source = feature
        counted = crosstab.axes[0]
        self.labels = counted if known.all() else counted.filter(known)
        self.counts = crosstab.counts if known.all() else crosstab.counts[:, known]
        self._places = (counted, np.where(known, np.cumsum(known) - 1, -1))
        self._factors: tuple[pa.StringArray, Floats] | None = None

    def places(self, labels: pa.StringArray) -> Ints:
        """Return each label's index in this table, or -1. Cached, as every slice of a batch has the same labels."""
        remembered = self._places
        if remembered[0] is not labels:
            remembered = self._places = (labels, positions_in(self.labels, labels))
        return remembered[1]

    def factors_of(self, labels: pa.StringArray) -> Floats:
        """(labels + 1, classes): zeros for an unknown label, and in the last row for a blank."""
        remembered = self._factors
        if remembered is None or remembered[0] is not labels:
            remembered = self._factors = (labels, take_rows(self.log_factors.T, np.append(self.places(labels), -1)))
        return remembered[1]

    def table(self, table_ref: int) -> FrequencyTable:
        return FrequencyTable((self.labels,), self.counts, self.ratio.value, self.log_factors, self.ratio)

    def as_written(self, cases: Cases) -> Categories | Bag:
        """Read the cases, including values that the model does not know."""
        return self._source.read(cases)

    def unseen(self, cases: Cases) -> list[Mention]:
        values = self.as_written(cases)
        unknown = self.places(values.labels) < 0
        return [Mention(self._source.columns[0], *values.naming(unknown))] if unknown.any() else []

    def vetoes(self, cases: Cases) -> list[Mention]:
        values = self._source.read(cases)
        zero = np.isneginf(self.factors_of(values.labels)[:-1].min(1))
        return [Mention(", ".join(self._source.columns), *values.naming(zero))]
