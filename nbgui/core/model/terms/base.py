"""The interface of a likelihood family: count a batch, turn counts and λ into parameters, score and explain."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, Self

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from nbgui.core.contract.saved import Saved
from nbgui.core.contract.settings import Family
from nbgui.core.data.cases import Cases, Examples, TrainingData
from nbgui.core.features.counts import Counts, Crosstab, Moments
from nbgui.core.features.features import Feature
from nbgui.core.model.terms.tables import LikelihoodTable, Ratio
from nbgui.core.runtime.arrays import Floats, Ints
from nbgui.core.runtime.progress import Progress


class Term(Saved, frozen=True, eq=False):
    """One summand of the score: a family applied to some features. It holds no counts."""

    family: ClassVar[Family]
    uses_prior: ClassVar[bool] = True
    needs_smoothing: ClassVar[bool] = False
    is_conditional: ClassVar[bool] = False
    """A subject of two features means the first given the second, not both together."""
    is_additive: ClassVar[bool] = True
    """Its tables add up to its score, so it can stand in a nomogram."""

    @property
    def scores_by_ratio(self) -> bool:
        """Whether its score is the log of its likelihoods, rather than points that were fitted."""
        return self.family not in (Family.POINTS, Family.NGRAM_RIDGE, Family.INFERRED_WORDS)

    @property
    def features(self) -> tuple[Feature, ...]:
        return tuple(value for name in self.__struct_fields__ if isinstance(value := getattr(self, name), Feature))

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(column for feature in self.features for column in feature.columns))

    @property
    def table_refs(self) -> list[tuple[Feature, ...]]:
        """What each of its likelihood tables is about."""
        return [self.features]

    @property
    def learns(self) -> set[str]:
        """What must be learned from the training rows before counting."""
        return {feature.learns for feature in self.features if feature.learns}

    def learned(self, training: TrainingData, progress: Progress) -> "list[Term]":
        """Learn what must precede counting, and return the terms to count in place of this one."""
        return [self._with_features({id(old): old.learned(training, progress) for old in self.features})]

    def extended(self, training: TrainingData, progress: Progress) -> Self:
        return self._with_features({id(old): old.extended(training, progress) for old in self.features})

    def with_feature(self, feature: Feature) -> Self:
        """Return a term of one feature with another in its place."""
        return self._with_features({id(self.features[0]): feature})

    def with_word_tables(self, change: Callable[[Crosstab], Crosstab]) -> Self:
        """Return the term with each table that it has learned about words changed."""
        return self._with_features({id(old): old.with_word_tables(change) for old in self.features})

    def count(self, examples: Examples) -> Counts:
        """Return the sufficient statistics of these rows."""
        raise NotImplementedError

    def likelihood(self, counts: Counts, smoothing: float) -> "Likelihood":
        """Return the parameters that these counts give at one λ."""
        raise NotImplementedError

    def is_empty(self, counts: Counts) -> bool:
        """Whether nothing was counted: every cell was blank, or no word reached the minimum count."""
        first = counts[0]
        if isinstance(first, Moments):
            return not np.count_nonzero(first.count)
        return not self.features[0].vocabulary(counts).any()

    def _with_features(self, new: dict[int, Feature]) -> Self:
        fields = {name: id(getattr(self, name)) for name in self.__struct_fields__}
        return replace(self, **{name: new[old] for name, old in fields.items() if old in new})


class Use(StrEnum):
    """What became of a value when a case was scored."""

    COUNTED = "counted"
    ABSENT = "absent"
    """All the words that a text does not hold, together."""
    BLANK = "blank"
    UNSEEN = "unseen"
    CONSTANT = "constant"
    WILD = "wild"
    """A number far outside those of training."""


@dataclass(frozen=True)
class Evidence:
    """One factor of a case's score."""

    features: tuple[Feature, ...]
    use: Use
    values: tuple[str, ...]
    """The label of each feature; the word, for a text."""
    log_factor: Floats
    """(classes,) what it adds to the score, `times` included."""
    times: float = 1.0
    ratio: Ratio | None = None
    normal: tuple[Floats, Floats] | None = None
    """Each class's mean and deviation."""
    parts: "tuple[tuple[Evidence, ...], ...]" = ()
    """For an average of products, the factors of each product."""


@dataclass(frozen=True)
class Mention:
    """Values of one column that a row's note should name."""

    column: str
    rows: Ints
    values: pa.StringArray
    absent: bool = False
    """The rows lack these words."""


class Likelihood(ABC):
    """A term's parameters at one λ. Safe to use from several threads."""

    @abstractmethod
    def score(self, cases: Cases) -> Floats:
        """Return log P(x | c) as (classes, rows): 0 for no evidence, -inf where a class is ruled out."""

    def score_alone(self, cases: Cases, scores: Floats) -> Floats:
        """Return what the term would add if it were the only evidence. That is usually its own `scores`."""
        return scores

    @abstractmethod
    def evidence(self, case: Cases) -> list[Evidence]:
        """Return the factors of one row's score."""

    @abstractmethod
    def table(self, table_ref: int) -> LikelihoodTable: ...

    def unseen(self, cases: Cases) -> list[Mention]:
        """Return the values that did not occur in training."""
        return []

    def vetoes(self, cases: Cases) -> list[Mention]:
        """Return the values that rule out a class."""
        return []
