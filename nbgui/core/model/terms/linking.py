"""The base of TAN and AODE: chooses the columns that may depend on each other."""

from typing import ClassVar

import numpy as np
from msgspec import field

from nbgui.core.data.cases import Examples, TrainingData
from nbgui.core.features.binning import entropy
from nbgui.core.features.counts import Crosstab
from nbgui.core.features.features import DiscreteFeature, Feature
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.categorical import Categorical
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress

MOST_LINKED_COLUMNS = 100
MOST_LINKED_VALUES = 100
STRUCTURE_ROWS = 100_000


class Linked(Term, frozen=True):
    most_cells: ClassVar[float] = np.inf
    """In the tables of all pairs of linked columns, for a variant that keeps them all."""
    members: tuple[DiscreteFeature, ...] = field(name="members")

    @property
    def features(self) -> tuple[Feature, ...]:
        return self.members

    @property
    def learns(self) -> set[str]:
        return super().learns | {"links"}

    def learned(self, training: TrainingData, progress: Progress) -> list[Term]:
        """Link the most informative columns. Past the limits on columns and values, the rest stay independent."""
        members = [member.learned(training, progress) for member in progress.part(0, 0.5).each(self.members)]
        sample = training.sample.at_most(STRUCTURE_ROWS)
        tables = [Crosstab.of(sample, member.read(sample)).counts for member in progress.quiet().each(members)]
        telling = np.argsort([-mutual_information(counts) for counts in tables], kind="stable")
        fitting = [index for index in telling if 1 < tables[index].any(0).sum() <= MOST_LINKED_VALUES]
        sizes = np.array([tables[index].shape[1] for index in fitting[:MOST_LINKED_COLUMNS]])
        cells = np.cumsum(sizes * (np.cumsum(sizes) - sizes)) * len(sample.classes)
        linked = fitting[: max(int((cells <= self.most_cells).sum()), 2)] if len(fitting) > 1 else []
        alone = [Categorical(members[index]) for index in sorted(set(range(len(members))) - set(linked))]
        if not linked:
            return [*alone]
        return [*self.link([members[index] for index in linked], sample, progress.part(0.5, 1)), *alone]

    def link(self, members: list[DiscreteFeature], sample: Examples, progress: Progress) -> list[Term]:
        """The terms for `members`, which come most telling first."""
        raise NotImplementedError


def mutual_information(counts: Floats) -> Floats:
    """Return the mutual information in bits between the last two axes."""
    joint = entropy(counts.reshape(*counts.shape[:-2], counts.shape[-2] * counts.shape[-1]))
    return entropy(counts.sum(-1)) + entropy(counts.sum(-2)) - joint
