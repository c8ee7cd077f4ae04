"""Averaged one-dependence estimators: the mean over parents i of P(x_i | c) ∏ P(x_j | x_i, c)."""

from itertools import combinations, permutations
from typing import ClassVar

import numpy as np

from nbgui.core.contract.settings import Family
from nbgui.core.data.cases import Cases, Examples
from nbgui.core.features.counts import Counts, Crosstab, crosstabs
from nbgui.core.features.features import DiscreteFeature, Feature
from nbgui.core.model.terms.base import Evidence, Likelihood, Mention, Term, Use
from nbgui.core.model.terms.categorical import CategoricalLikelihood
from nbgui.core.model.terms.conditional import ConditionalLikelihood
from nbgui.core.model.terms.linking import Linked
from nbgui.core.model.terms.tables import FrequencyTable, log_of
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress


class AODE(Linked, frozen=True, tag="Averaged"):
    """One term for all its columns. The prior is common to every parent, so it stays outside."""

    family: ClassVar[Family] = Family.AODE
    is_conditional: ClassVar[bool] = True
    is_additive: ClassVar[bool] = False
    most_cells: ClassVar[float] = 2_000_000

    @property
    def table_refs(self) -> list[tuple[Feature, ...]]:
        pairs = [(child, parent) for parent, child in permutations(self.members, 2)]
        return [*((member,) for member in self.members), *pairs]

    def link(self, members: list[DiscreteFeature], sample: Examples, progress: Progress) -> list[Term]:
        return [AODE(tuple(members))]

    def count(self, examples: Examples) -> Counts:
        values = [member.read(examples) for member in self.members]
        singles = [Crosstab.of(examples, column) for column in values]
        pairs = examples.progress.quiet().each(list(combinations(values, 2)))
        return (*singles, *(Crosstab.of(examples, *pair) for pair in pairs))

    def likelihood(self, counts: Counts, smoothing: float) -> "AODELikelihood":
        return AODELikelihood(self.members, crosstabs(counts), smoothing)


class AODELikelihood(Likelihood):
    def __init__(self, members: tuple[DiscreteFeature, ...], tables: list[Crosstab], smoothing: float) -> None:
        self.members, count = members, len(members)
        self.singles = [
            CategoricalLikelihood(member, (table,), smoothing) for member, table in zip(members, tables, strict=False)
        ]
        self._pairs = dict(zip(combinations(range(count), 2), tables[count:], strict=True))
        self._fitted: dict[tuple[int, int], ConditionalLikelihood] = {}

    def score(self, cases: Cases) -> Floats:
        """A blank or unseen cell is no parent."""
        places = [single.places_of(cases) for single in self.singles]
        parents = np.sum([column >= 0 for column in places], 0)
        total = np.full((len(self.singles[0].counts), len(cases)), -np.inf)
        for parent, single in enumerate(self.singles):
            logs = single.score(cases)
            for child in cases.progress.quiet().each(self._children(parent)):
                logs += self._given(parent, child).score_places(places[parent], places[child])
            np.logaddexp(total, logs, out=total, where=places[parent] >= 0)
        return np.where(parents > 0, total - log_of(np.maximum(parents, 1.0)), 0)

    def evidence(self, case: Cases) -> list[Evidence]:
        alone = [single.evidence(case)[0] for single in self.singles]
        counted = [index for index, evidence in enumerate(alone) if evidence.use is Use.COUNTED]
        skipped = [evidence for evidence in alone if evidence.use is not Use.COUNTED]
        parts = tuple(
            (alone[parent], *(self._given(parent, child).evidence(case)[0] for child in counted if child != parent))
            for parent in counted
        )
        average = Evidence(self.members, Use.COUNTED, (), self.score(case)[:, 0], parts=parts)
        return [average, *skipped] if parts else skipped

    def table(self, table_ref: int) -> FrequencyTable:
        if table_ref < len(self.singles):
            return self.singles[table_ref].table(0)
        parent, child = divmod(table_ref - len(self.singles), len(self.singles) - 1)
        return self._given(parent, self._children(parent)[child]).table(0)

    def unseen(self, cases: Cases) -> list[Mention]:
        return [mention for single in self.singles for mention in single.unseen(cases)]

    def vetoes(self, cases: Cases) -> list[Mention]:
        """A value is named if it rules out a class alone, or given any parent."""
        places, mentions = [single.places_of(cases) for single in self.singles], []
        for child, single in enumerate(self.singles):
            logs = single.score(cases)
            for parent in cases.progress.quiet().each(self._children(child)):
                logs += self._given(parent, child).score_places(places[parent], places[child])
            mentions.append(single.ruling_out(cases, logs))
        return mentions

    def _children(self, parent: int) -> list[int]:
        return [child for child in range(len(self.singles)) if child != parent]

    def _given(self, parent: int, child: int) -> ConditionalLikelihood:
        """Fitted on first use: showing one table at a new λ should not cost all the pairs."""
        if (parent, child) not in self._fitted:
            pairs = self._pairs[min(parent, child), max(parent, child)]
            if parent > child:
                pairs = Crosstab(pairs.axes[::-1], pairs.counts.swapaxes(1, 2))
            self._fitted[parent, child] = ConditionalLikelihood(self.singles[child], self.singles[parent], pairs)
        return self._fitted[parent, child]
