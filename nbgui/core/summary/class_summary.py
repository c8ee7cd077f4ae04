"""The summary of some rows by class: sizes, totals, what is typical, and the change since the file before."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nbgui.core.evaluation.class_counts import ClassCounts, Subgroup, leads_clearly
from nbgui.core.evaluation.confirmation import confirmed_cells
from nbgui.core.model.model import Model
from nbgui.core.runtime.arrays import Floats, Ints, share
from nbgui.core.summary.typical import Typical


@dataclass(frozen=True, eq=False)
class ClassSummary:
    model: Model
    counts: ClassCounts
    name: str = ""
    """Of the file or table."""
    total_of: str | None = None
    """The column that was added up."""
    typical: Mapping[str, Typical] = field(default_factory=dict)
    """By class."""
    earlier: Subgroup | None = None
    """The file before, under its name and with the same classes."""
    weighted: Subgroup | None = None
    """If the rows have weights: under that column's name, and with the weights as its totals."""

    @property
    def classes(self) -> tuple[str, ...]:
        return self.counts.classes

    @property
    def whole(self) -> Subgroup:
        return self.counts.whole

    @property
    def parts(self) -> list[Subgroup]:
        return self.counts.parts

    @property
    def weighted_shares(self) -> Floats | None:
        """The shares that Explore gives. Every other figure counts each row once."""
        return None if self.weighted is None else share(self.weighted.totals, self.weighted.total)

    @cached_property
    def largest_first(self) -> Ints:
        """Order the classes by size, and those of one size by the rows expected."""
        return np.lexsort((-self.whole.expected[:-1], -self.whole.sizes[:-1]))

    @property
    def has_clear_largest(self) -> bool:
        """Whether the first class leads by more than the model may be wrong by."""
        whole, learned = self.whole, self.model.classifier.statistics.rows
        leader = int(self.largest_first[0])
        return leads_clearly(whole.expected_shares[:-1], leader, whole.by_model / max(whole.rows, 1), learned)

    @property
    def class_of_interest(self) -> int | None:
        """The class of the cut-off, or else the rarer of two in training."""
        classifier = self.model.classifier
        cut_off = classifier.settings.decision.cut_off
        if self.model.tags:
            return None
        if cut_off is not None and cut_off.name in self.classes:
            return self.classes.index(cut_off.name)
        has_two = len(self.classes) == len(classifier.classes) == 2
        return int(classifier.statistics.class_weights.argmin()) if has_two else None

    @cached_property
    def changed(self) -> Ints:
        """List the classes whose expected share has moved by more than chance, the largest move first.

        A model answers a large class too often, so its answers would show a change where there is none.
        """
        if self.earlier is None:
            return np.zeros(0, np.intp)
        both = (self.whole, self.earlier)
        rows = np.array([one.rows for one in both], float)
        moved = np.flatnonzero(confirmed_cells(np.array([one.expected[:-1] for one in both]), rows).any(0))
        change = self.whole.expected_shares - self.earlier.expected_shares
        return moved[np.argsort(-np.abs(change[moved]), kind="stable")]

    @property
    def is_change_estimated(self) -> bool:
        """Whether the model answered any row of this file or of the one before."""
        return bool(self.whole.by_model or (self.earlier and self.earlier.by_model))
