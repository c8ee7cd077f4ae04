"""Which classified rows are listed, and in what order."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbgui.core.contract.messages import Refusal
from nbgui.core.data.tag_lists import YES
from nbgui.core.model.decisions import Answers
from nbgui.core.model.model import Model
from nbgui.core.runtime.arrays import Floats, Ints

MOST_REASONS = 10


@dataclass(frozen=True)
class Listing:
    rank: str | None = None
    """Order the rows by this class's probability, the highest first. None keeps the file's order."""
    top: int | None = None
    """Keep only so many rows."""
    reasons: int = 0
    """How many reasons each row gets: for the ranked class, or else for its own answer."""
    skips_known: bool = False
    """Leave out the rows that have the ranked class already, such as customers who have left."""

    def check(self, model: Model) -> None:
        if self.rank is not None and self.rank not in model.classes:
            raise Refusal("unknown_classes", classes=[self.rank], known=model.classes)
        if self.top is not None and self.rank is None:
            raise Refusal("top_needs_rank")
        if self.top is not None and self.top < 1:
            raise Refusal("setting_out_of_range", setting="top", value=self.top, least=1, most=10**12)
        if not 0 <= self.reasons <= MOST_REASONS:
            raise Refusal("setting_out_of_range", setting="reasons", value=self.reasons, least=0, most=MOST_REASONS)
        if model.tags and self.reasons and self.rank is None:
            raise Refusal("reasons_need_a_tag")

    def applied_to(self, model: Model) -> tuple[Model, Self]:
        """Return the model that makes this list, and the list in its terms. A ranked list is about one tag."""
        self.check(model)
        if not model.tags or self.rank is None:
            return model, self
        narrowed = model.pick(self.rank).narrowed()
        return narrowed, replace(self, rank=narrowed.classes[YES])

    def sort_keys(self, answers: Answers) -> Floats:
        """(2, rows): minus the class's probability, and that of the others, which parts rows that round to 1."""
        assert self.rank is not None
        is_ranked = np.arange(len(answers.classes)) == answers.classes.index(self.rank)
        return np.array([-answers.probabilities[is_ranked][0], answers.probabilities[~is_ranked].sum(0)])

    def first_rows(self, keys: Floats) -> Ints:
        """The top rows by their `sort_keys`, in order. Ties keep the file's order."""
        rows = np.arange(keys.shape[1])
        if self.top is not None and self.top < len(rows):
            rows = np.flatnonzero(keys[0] <= np.partition(keys[0], self.top - 1)[self.top - 1])
        return rows[np.lexsort(keys[::-1, rows])][: self.top]
