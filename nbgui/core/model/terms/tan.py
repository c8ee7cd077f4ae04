"""Tree-augmented naive Bayes: every column but the root gets one parent."""

from itertools import combinations
from typing import ClassVar

import numpy as np

from nbgui.core.contract.settings import Family
from nbgui.core.data.cases import Examples
from nbgui.core.features.counts import Crosstab
from nbgui.core.features.features import DiscreteFeature
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.categorical import Categorical
from nbgui.core.model.terms.conditional import Conditional
from nbgui.core.model.terms.linking import Linked, mutual_information
from nbgui.core.runtime.progress import Progress


class TAN(Linked, frozen=True):
    """The plan of a TAN model. Learning replaces it with one term for each column."""

    family: ClassVar[Family] = Family.TAN

    def link(self, members: list[DiscreteFeature], sample: Examples, progress: Progress) -> list[Term]:
        """The maximum spanning tree of conditional mutual information, grown from the most telling column."""
        values = [member.read(sample) for member in members]
        strength = np.zeros((len(members), len(members)))
        for first, second in progress.each(list(combinations(range(len(members)), 2))):
            counts = Crosstab.of(sample, values[first], values[second]).counts
            strength[first, second] = strength[second, first] = counts.sum((1, 2)) @ mutual_information(counts)
        terms: list[Term] = [Categorical(members[0])]
        joined = np.arange(len(members)) == 0
        while not joined.all():
            open_links = np.where(joined[:, None] & ~joined, strength, -np.inf)
            parent, child = np.unravel_index(open_links.argmax(), strength.shape)
            terms.append(Conditional(members[child], members[parent]))
            joined[child] = True
        return terms
