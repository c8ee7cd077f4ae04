"""Rennie et al. 2003: a word counts for a class by how rare it is in all the other classes."""

from typing import ClassVar

import numpy as np

from nbgui.core.contract.settings import Family
from nbgui.core.features.counts import Counts
from nbgui.core.features.word_features import BagFeature
from nbgui.core.model.terms.multinomial import BagLikelihood, Multinomial
from nbgui.core.model.terms.tables import Ratio, log_of
from nbgui.core.runtime.arrays import Floats


class Complement(Multinomial, frozen=True, tag="Complement"):
    family: ClassVar[Family] = Family.COMPLEMENT
    uses_prior: ClassVar[bool] = False
    needs_smoothing: ClassVar[bool] = True

    def likelihood(self, counts: Counts, smoothing: float) -> "ComplementLikelihood":
        return ComplementLikelihood(self.feature, counts, smoothing)


class ComplementLikelihood(BagLikelihood):
    pools: ClassVar[bool] = False

    def __init__(self, feature: BagFeature, counts: Counts, smoothing: float) -> None:
        super().__init__(feature, counts)
        self._smoothing = smoothing

    def cell_ratio(self, count: Floats, class_total: Floats, label_total: Floats) -> Ratio:
        others, total = np.maximum(label_total - count, 0), np.maximum(self.totals.sum() - class_total, 0)
        return Ratio(others, total, len(self.labels), self._smoothing, inverted=True)

    def logs_of(self, ratio: Ratio) -> Floats:
        return -log_of(np.maximum(ratio.value, np.finfo(float).tiny))
