"""Rennie et al. 2003: a word counts for a class by how rare it is in all the other classes."""

from typing import ClassVar

import numpy as np

from nbgui.core.features.counts import Counts
from nbgui.core.features.features import BagFeature
from nbgui.core.model.terms.multinomial import BagLikelihood, Multinomial
from nbgui.core.model.terms.tables import Ratio, log_of
from nbgui.core.settings import Family


class Complement(Multinomial, frozen=True, tag="Complement"):
    family: ClassVar[Family] = Family.COMPLEMENT
    uses_prior: ClassVar[bool] = False
    needs_smoothing: ClassVar[bool] = True

    def likelihood(self, counts: Counts, smoothing: float) -> "ComplementLikelihood":
        return ComplementLikelihood(self.feature, counts, smoothing)


class ComplementLikelihood(BagLikelihood):
    def __init__(self, feature: BagFeature, counts: Counts, smoothing: float) -> None:
        super().__init__(feature, counts)
        others = np.maximum(self.counts.sum(0) - self.counts, 0)
        self.ratio = Ratio(others, others.sum(1, keepdims=True), len(self.labels), smoothing, inverted=True)
        self.log_factors = -log_of(np.maximum(self.ratio.value, np.finfo(float).tiny))
