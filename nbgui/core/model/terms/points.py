"""A table of points for the values of one to three columns, as Find best model fits them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import field

from nbgui.core.contract.settings import Family
from nbgui.core.data.cases import Cases, Examples
from nbgui.core.data.values import positions_in, unite_labels
from nbgui.core.features.counts import ClassRows, Counts, Crosstab
from nbgui.core.features.features import DiscreteFeature, Feature, Unit
from nbgui.core.model.terms.base import Evidence, Likelihood, Mention, Term, Use
from nbgui.core.model.terms.tables import FrequencyTable, Ratio, pooled_where_blank
from nbgui.core.runtime.arrays import Floats, Ints, share, take_rows
from nbgui.core.runtime.caching import locked_cached_property

UNKNOWN = ""
"""The label under which a table may hold points for a blank or unseen value."""

_SPREAD_ALONE = 0.04


class Points(Term, frozen=True, tag="Points"):
    """Points are weighted log likelihood ratios, which follow added rows, plus fitted corrections, which stay."""

    family: ClassVar[Family] = Family.POINTS
    members: tuple[DiscreteFeature, ...] = field(name="members")
    classes: pa.StringArray = field(name="classes")
    corrections: Crosstab = field(name="corrections")
    """A row for each of `classes`, and an axis for each member."""
    ratio_weights: tuple[tuple[float, float], ...] = field(name="ratio_weights", default=())
    """For a single column: each spread over neighbouring bins, with the weight of the ratios that it gives."""
    pseudo_count: float = field(name="pseudo_count", default=1.0)

    def __post_init__(self) -> None:
        if len(self.corrections.axes) != len(self.members) or len(self.corrections.counts) != len(self.classes):
            raise ValueError("corrections do not fit their columns and classes")
        if not self.members or self.pseudo_count <= 0 or any(spread < 0 for spread, _ in self.ratio_weights):
            raise ValueError("a table needs columns, a pseudo-count and spreads")

    @property
    def features(self) -> tuple[Feature, ...]:
        return self.members

    @property
    def learns(self) -> set[str]:
        return super().learns | {"points"}

    def count(self, examples: Examples) -> Counts:
        cells = Crosstab.of(examples, *(member.read(examples) for member in self.members))
        return cells, ClassRows(positions_in(self.classes, examples.classes).astype(float))

    def likelihood(self, counts: Counts, smoothing: float) -> "PointsLikelihood":
        cells, classes = counts
        assert isinstance(cells, Crosstab)
        assert isinstance(classes, ClassRows)
        return PointsLikelihood(self, cells, np.rint(classes.rows).astype(np.intp))

    def is_empty(self, counts: Counts) -> bool:
        return False


class PointsLikelihood(Likelihood):
    """Each axis of `points` has one more entry than its labels, at the end, for a blank or unseen value."""

    def __init__(self, term: Points, cells: Crosstab, class_rows: Ints) -> None:
        self.members, self._pseudo_count = term.members, term.pseudo_count
        fitted_axes = term.corrections.axes
        self.labels = [known_labels(term, cells, axis) for axis in range(len(fitted_axes))]
        self.counts = realign(cells.counts, list(map(positions_in, cells.axes, self.labels)))
        sources = [
            np.append(positions_in(fitted, labels), -1 if fitted is labels else _unknown_index(fitted))
            for fitted, labels in zip(fitted_axes, self.labels, strict=True)
        ]
        self.points = realign(take_rows(term.corrections.counts, class_rows), sources)
        for spread, weight in term.ratio_weights if len(self.members) == 1 else ():
            self.points[:, :-1] += weight * log_ratios(self.counts, spread, term.pseudo_count)

    @locked_cached_property
    def alone(self) -> Floats:
        """What the table says as the only evidence: for a single column, its log likelihoods. Shaped like `points`."""
        if len(self.members) > 1:
            return self.points
        counts = self.counts
        if self.members[0].unit is Unit.BIN:
            bells = bell_curves(counts.shape[1], _SPREAD_ALONE)
            counts = counts @ (bells / bells.sum(1, keepdims=True))
        logs = np.log(self._ratio(counts).value)
        return np.pad(logs - logs.mean(0), ((0, 0), (0, 1)))

    def score(self, cases: Cases) -> Floats:
        return self.points.reshape(len(self.points), -1).take(self._cells(cases), axis=1)

    def score_alone(self, cases: Cases, scores: Floats) -> Floats:
        return scores if self.alone is self.points else self.alone.take(self._cells(cases), axis=1)

    def evidence(self, case: Cases) -> list[Evidence]:
        read, points = [member.read(case) for member in self.members], self.score(case)[:, 0]
        values = tuple(column.labels[column.codes[0]].as_py() if column.codes[0] >= 0 else "" for column in read)
        is_known = all(indices[0] >= 0 for indices in self._indices(case))
        if is_known or points.any():
            use = Use.COUNTED
        elif all(values):
            use = Use.UNSEEN
        else:
            use = Use.BLANK
        return [Evidence(self.members, use, values, points)]

    def table(self, table_ref: int) -> FrequencyTable:
        """Rows for a blank or unseen value are listed only where they hold points."""
        classes = len(self.points)
        indices = np.indices(self.points.shape[1:]).reshape(len(self.labels), -1)
        is_known = (indices < np.array([[len(labels)] for labels in self.labels])).all(0)
        points = self.points.reshape(classes, -1)
        shown = np.flatnonzero(is_known | points.any(0))
        counts = np.zeros(points.shape)
        counts[:, is_known] = self.counts.reshape(classes, -1)
        labels = tuple(
            pa.concat_arrays([known, pa.array([UNKNOWN])]).take(index[shown])
            for known, index in zip(self.labels, indices, strict=True)
        )
        ratio = self._ratio(counts[:, shown])
        return FrequencyTable(labels, counts[:, shown], ratio.value, points[:, shown], ratio)

    def unseen(self, cases: Cases) -> list[Mention]:
        """Only a column's own table names its unseen values."""
        if len(self.members) > 1:
            return []
        values = self.members[0].read(cases)
        return [Mention(self.members[0].column, *values.naming(positions_in(self.labels[0], values.labels) < 0))]

    def _ratio(self, counts: Floats) -> Ratio:
        counts = pooled_where_blank(counts, counts.sum(1))
        return Ratio(counts, counts.sum(1, keepdims=True), counts.shape[1], self._pseudo_count)

    def _indices(self, cases: Cases) -> list[Ints]:
        read = (member.read(cases) for member in self.members)
        return [
            np.append(positions_in(known, values.labels), -1)[values.codes]
            for values, known in zip(read, self.labels, strict=True)
        ]

    def _cells(self, cases: Cases) -> Ints:
        return np.asarray(np.ravel_multi_index(tuple(self._indices(cases)), self.points.shape[1:], mode="wrap"))


def realign(values: Floats, sources: Sequence[Ints]) -> Floats:
    """Take from each axis of (classes, *axes) `values` the entries at its `sources`, and zeros for -1."""
    padded = np.zeros((len(values), *(size + 1 for size in values.shape[1:])))
    padded[tuple(map(slice, values.shape))] = values
    for axis, source in enumerate(sources, 1):
        padded = padded.take(source, axis)
    return padded


def log_ratios(counts: Floats, spread: float, pseudo_count: float) -> Floats:
    """Return the log likelihood ratios of (..., classes, values) counts, centred over the classes.

    Each row also counts a little in the neighbouring bins. Every class is scaled to the same total, so that an empty
    bin favours none.
    """
    if spread:
        counts = counts @ bell_curves(counts.shape[-1], spread)
    totals = counts.sum(-1, keepdims=True)
    counts = np.where(totals > 0, counts, counts.sum(-2, keepdims=True))
    totals = counts.sum(-1, keepdims=True)
    logs = np.log1p(counts * share(totals.sum(-2, keepdims=True), totals) / pseudo_count)
    return np.asarray(logs - logs.mean(-2, keepdims=True))


@lru_cache(maxsize=256)
def bell_curves(size: int, spread: float) -> Floats:
    """Return (bins, bins) how much a row in one bin counts in another. `spread` is a share of all the bins."""
    positions = np.linspace(0, 1, size, endpoint=False)
    return np.exp(-0.5 * np.minimum(((positions[:, None] - positions) / spread) ** 2, 100))


def known_labels(term: Points, cells: Crosstab, axis: int) -> pa.StringArray:
    """Return the labels that have corrections, followed by those that only later rows brought."""
    fitted, counted = term.corrections.axes[axis], cells.axes[axis]
    if counted is fitted:
        return fitted
    totals = cells.counts.sum(tuple(other for other in range(cells.counts.ndim) if other != axis + 1))
    is_filled = (totals > 0) & term.members[axis].known(totals)
    return unite_labels(fitted.filter(pc.not_equal(fitted, UNKNOWN)), counted.filter(is_filled))[0]


def _unknown_index(labels: pa.StringArray) -> int:
    return int(labels.index(UNKNOWN).as_py())
