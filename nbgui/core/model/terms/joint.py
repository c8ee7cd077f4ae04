"""P(cell | c) for one to three columns together, as release 1.0's search made them. Only its files hold these.

They count rows, but score none: `joint_tables` turns them into tables of points as the file opens.

Most cells of such a table are thin, so two things happen to the counts before λ is added. Each row also counts a
little in the neighbouring bins. And every class is scaled to the same total, so that an empty cell favours none.
"""

from typing import ClassVar

import numpy as np
from msgspec import field

from nbgui.core.contract.settings import Family
from nbgui.core.data.cases import Examples
from nbgui.core.data.values import positions_in
from nbgui.core.features.counts import Counts, Crosstab, crosstabs
from nbgui.core.features.features import DiscreteFeature, Feature, Unit
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.points import bell_curves
from nbgui.core.model.terms.tables import Ratio, pooled_where_blank
from nbgui.core.runtime.arrays import Floats, share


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

    def is_empty(self, counts: Counts) -> bool:
        return not crosstabs(counts)[0].counts.any()

    def known_cells(self, counts: Counts) -> Crosstab:
        """Return the counts of the values that the model keeps."""
        cells, *alone = crosstabs(counts)
        labels = tuple(
            own.axes[0].filter(member.known(own.counts.sum(0))) for member, own in zip(self.members, alone, strict=True)
        )
        every_class = np.arange(len(cells.counts))
        return Crosstab(labels, cells.counts[np.ix_(every_class, *map(positions_in, cells.axes, labels))])

    def log_likelihoods(self, counts: Floats, smoothing: float) -> Floats:
        """Return log P(cell | c) for (classes, *axes) counts, in their shape."""
        for axis, member in enumerate(self.members, 1):
            if self.spread and member.unit is Unit.BIN:
                counts = (counts.swapaxes(axis, -1) @ bell_curves(counts.shape[axis], self.spread)).swapaxes(axis, -1)
        cells = counts.reshape(len(counts), -1)
        total = cells.sum()
        cells = pooled_where_blank(cells, cells.sum(1))
        scaled = cells * share(total, cells.sum(1))[:, None]
        ratio = Ratio(scaled, np.full((len(cells), 1), total), cells.shape[1], smoothing)
        return np.asarray(np.log(ratio.value).reshape(counts.shape))
