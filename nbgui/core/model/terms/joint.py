"""P(cell | c) for one to three columns together, as release 1.0's search made them. Only its files hold these.

Most cells of such a table are thin, so two things happen to the counts before λ is added. Each row also counts a
little in the neighbouring bins. And every class is scaled to the same total, so that an empty cell favours none.
"""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from msgspec import field

from nbgui.core.contract.settings import Family
from nbgui.core.data.cases import Cases, Examples
from nbgui.core.data.values import Categories, positions_in
from nbgui.core.features.counts import Counts, Crosstab, crosstabs
from nbgui.core.features.features import DiscreteFeature, Feature, Unit
from nbgui.core.model.terms.base import Evidence, Likelihood, Mention, Term, Use
from nbgui.core.model.terms.points import bell_curves
from nbgui.core.model.terms.tables import FrequencyTable, Ratio, pooled_where_blank
from nbgui.core.runtime.arrays import Floats, Ints, share


class Joint(Term, frozen=True, tag="Joint"):
    family: ClassVar[Family] = Family.JOINT
    members: tuple[DiscreteFeature, ...] = field(name="members")
    spread: float = field(name="spread", default=0.0)
    """How far a row reaches along a binned number: the deviation of a bell curve, as a share of all the bins."""

    def __post_init__(self) -> None:
        if not self.members or not 0 <= self.spread <= 1:
            raise ValueError("a joint table needs columns, and a spread from 0 to 1")

    @property
    def features(self) -> tuple[Feature, ...]:
        return self.members

    def count(self, examples: Examples) -> Counts:
        values = [member.read(examples) for member in self.members]
        return Crosstab.of(examples, *values), *(Crosstab.of(examples, column) for column in values)

    def likelihood(self, counts: Counts, smoothing: float) -> "JointLikelihood":
        return JointLikelihood(self, crosstabs(counts), smoothing)

    def is_empty(self, counts: Counts) -> bool:
        return not crosstabs(counts)[0].counts.any()

    def ratio(self, counts: Floats, smoothing: float) -> tuple[Ratio, Floats]:
        """The (classes, cells) ratios of (classes, *axes) counts, and what one row of each class has become."""
        for axis, member in enumerate(self.members, 1):
            if self.spread and member.unit is Unit.BIN:
                counts = (counts.swapaxes(axis, -1) @ bell_curves(counts.shape[axis], self.spread)).swapaxes(axis, -1)
        counts = counts.reshape(len(counts), -1)
        total = counts.sum()
        counts = pooled_where_blank(counts, counts.sum(1))
        scales = share(total, counts.sum(1))
        return Ratio(counts * scales[:, None], np.full((len(counts), 1), total), counts.shape[1], smoothing), scales


class JointLikelihood(Likelihood):
    """A row with a blank or unseen value in any of the columns gets no evidence from this table."""

    def __init__(self, term: Joint, counted: list[Crosstab], smoothing: float) -> None:
        cells, *alone = counted
        self.members = term.members
        self.labels = [
            own.axes[0].filter(member.known(own.counts.sum(0))) for member, own in zip(term.members, alone, strict=True)
        ]
        self.counts = cells.counts[np.ix_(np.arange(len(cells.counts)), *map(positions_in, cells.axes, self.labels))]
        self.ratio, _ = term.ratio(self.counts, smoothing)
        self._logs = np.pad(np.log(self.ratio.value), ((0, 0), (0, 1)))  # the last cell serves -1

    def score(self, cases: Cases) -> Floats:
        return self._logs.take(cells_of(self._values(cases)), axis=1)

    def evidence(self, case: Cases) -> list[Evidence]:
        read = [member.read(case) for member in self.members]
        values = tuple(column.labels[column.codes[0]].as_py() if column.codes[0] >= 0 else "" for column in read)
        cell = cells_of(self._values(case))[0]
        if cell < 0:
            return [Evidence(self.members, Use.UNSEEN if all(values) else Use.BLANK, values, self._logs[:, cell])]
        return [Evidence(self.members, Use.COUNTED, values, self._logs[:, cell], ratio=self.ratio.at(cell))]

    def table(self, table_ref: int) -> FrequencyTable:
        places = np.indices(self.counts.shape[1:]).reshape(len(self.labels), -1)
        labels = tuple(known.take(index) for known, index in zip(self.labels, places, strict=True))
        counts = self.counts.reshape(len(self.counts), -1)
        return FrequencyTable(labels, counts, self.ratio.value, self._logs[:, :-1], self.ratio)

    def unseen(self, cases: Cases) -> list[Mention]:
        mentions = []
        for member, known in zip(self.members, self.labels, strict=True):
            if (unknown := positions_in(known, member.read(cases[:0]).labels) < 0).any():
                mentions.append(Mention(member.column, *member.read(cases).naming(unknown)))
        return mentions

    def _values(self, cases: Cases) -> list[Categories]:
        """Each column's values, coded by this table's labels."""
        read = (member.read(cases) for member in self.members)
        return [
            Categories(np.append(positions_in(known, values.labels), -1)[values.codes], known)
            for values, known in zip(read, self.labels, strict=True)
        ]


def cells_of(columns: Sequence[Categories]) -> Ints:
    """Each row's cell in the flattened table of `columns`; -1 if any of them is blank."""
    cells = np.zeros(len(columns[0].codes), np.intp)
    for column in columns:
        cells = np.where((cells < 0) | (column.codes < 0), -1, cells * len(column.labels) + column.codes)
    return cells
