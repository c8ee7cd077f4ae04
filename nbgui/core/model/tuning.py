"""The weights that are learned on top of the counts, and how they change for a row with blanks.

A term's weight is small when other columns repeat its evidence. In a row where those are blank, the term moves back
towards what it would say alone.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from msgspec import field
from msgspec.structs import replace

from nbgui.core.contract.saved import Saved
from nbgui.core.data.values import positions_in
from nbgui.core.runtime.arrays import Flags, Floats, Ints, share, take_rows


@dataclass(frozen=True)
class Blend:
    """How some rows mix each term's fitted points with its points alone.

    Answering, explaining and fitting all use `points` and `offsets`. The scoring workbook restates them.
    """

    fallback: "Fallback"
    fitted: Floats
    """(terms, rows) the share of a term's fitted points that applies."""
    alone: Floats
    """(terms, rows) the share of its points alone."""
    offset_shares: Floats
    """(rows,) the share of the fitted offsets."""

    def points(self, terms: int | list[int], fitted: Floats, alone: Floats) -> Floats:
        """Mix the fitted points of one term, as (classes, rows), or of several with their log factors alone."""
        weights_alone = self.alone[terms] * self.fallback.weights[terms, None]
        return scale_logs(fitted, self.fitted[terms]) + scale_logs(alone, weights_alone)

    def offsets(self, fitted: Floats) -> Floats:
        """Mix the (classes,) fitted offsets with those of the terms alone, giving (classes, rows)."""
        return np.asarray(fitted[:, None] * self.offset_shares + self.fallback.offsets.T @ self.alone)

    def __getitem__(self, rows: Ints) -> "Blend":
        return Blend(self.fallback, self.fitted[:, rows], self.alone[:, rows], self.offset_shares[rows])


class Fallback(Saved, frozen=True, eq=False):
    """What a model needs to answer a row in which some terms have no evidence."""

    overlap: Floats = field(name="overlap")
    """(terms, terms) how much of each term's evidence each other term repeats; (1, 1) if that is the same for all."""
    weights: Floats = field(name="weights")
    """(terms,) each term's weight when its column is the only one known."""
    offsets: Floats = field(name="offsets")
    """(terms, classes) and its offsets then."""
    usual: Floats = field(name="usual")
    """(terms,) how much of each term's overlap was known in nearly every training row."""

    def of_terms(self, kept: list[int]) -> Self:
        """Return the fallback of a model that has only some of the terms."""
        overlap = self.overlap[np.ix_(kept, kept)]
        usual = share(self.usual, self.overlap.sum(1))[kept] * overlap.sum(1)
        return type(self)(overlap, self.weights[kept], self.offsets[kept], usual)

    def lacks_evidence(self, known: Flags) -> Flags:
        """Mark the rows of (terms, rows) `known` that need a blend."""
        matters = self.overlap.any(0) if self.overlap.size > 1 else slice(None)
        return np.asarray(~known[matters].all(0) | ~known.any(0))

    def blend(self, known: Flags) -> Blend:
        """Blend by how much less of each term's overlap is known than usual. The evidence that is left counts once."""
        present, usual = known_overlap(self.overlap, known), self.usual[:, None]
        fitted = np.where(usual > 0, np.minimum(share(present, usual), 1.0), 1.0) * known
        alone = (1 - fitted) / (1 + present) * known
        return Blend(self, fitted, alone, share(fitted.sum(0), known.sum(0)))


def known_overlap(overlap: Floats, known: Flags) -> Floats:
    """Return (terms, rows): how much of each term's evidence the other known terms of a row repeat."""
    return np.asarray(overlap @ known if overlap.size > 1 else overlap * (known.sum(0) - known))


def scale_logs(logs: Floats, weights: Floats) -> Floats:
    """Multiply log factors by weights. A weight of 0 silences even a factor that rules a class out."""
    return np.asarray((logs if weights.all() else np.where(weights == 0, 0, logs)) * weights)


class Tuning(Saved, frozen=True, eq=False):
    """Each term is multiplied by its weight, and each class gains an offset."""

    weights: Floats = field(name="weights")
    """(terms, classes), none negative."""
    offsets: Floats = field(name="offsets")
    """(classes,)"""
    smoothing: float = field(name="smoothing")
    """The λ that they were fitted for."""
    fallback: Fallback | None = field(name="fallback")
    """Without one, the weights are the same for every row."""

    @property
    def moves_weights(self) -> bool:
        """Whether a blank in one column changes the weight of another."""
        return self.fallback is not None and bool(self.fallback.overlap.any())

    def of_terms(self, kept: list[int]) -> Self:
        return replace(self, weights=self.weights[kept], fallback=self.fallback and self.fallback.of_terms(kept))

    def for_classes(self, known: pa.StringArray, wanted: pa.StringArray) -> Self:
        """Reorder the classes from `known` to `wanted`. A new class takes the mean of the others."""
        sources = positions_in(known, wanted)

        def reorder(values: Floats) -> Floats:
            return np.asarray((take_rows(values.T, sources) + (sources < 0)[:, None] * values.mean(1)).T)

        fallback = self.fallback and replace(self.fallback, offsets=reorder(self.fallback.offsets))
        return replace(self, weights=reorder(self.weights), offsets=reorder(self.offsets[None])[0], fallback=fallback)

    def is_sound(self, terms: int, classes: int) -> bool:
        """Whether a tuning read from a file has the right shapes and no negative weight."""
        fallback, shapes = self.fallback, (self.weights.shape, self.offsets.shape)
        if shapes != ((terms, classes), (classes,)) or (self.weights < 0).any():
            return False
        return fallback is None or (
            fallback.overlap.shape in ((terms, terms), (1, 1))
            and (fallback.weights.shape, fallback.offsets.shape) == ((terms,), (terms, classes))
            and fallback.usual.shape == (terms,)
            and all((values >= 0).all() for values in (fallback.overlap, fallback.weights, fallback.usual))
        )
