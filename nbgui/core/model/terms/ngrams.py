"""Terms for the n-grams that a text holds: complement and multinomial naive Bayes, and ridge regression."""

from collections.abc import Callable
from dataclasses import replace as changed
from typing import ClassVar, Self

import numpy as np
import pyarrow as pa
from msgspec import field
from msgspec.structs import replace

from nbgui.core.contract.settings import Family
from nbgui.core.data.cases import Cases, Examples, TrainingData
from nbgui.core.data.values import Bag, Categories, positions_in
from nbgui.core.features.counts import Counts, Crosstab, crosstabs
from nbgui.core.features.word_features import ScaledWordsOf, WordsOf
from nbgui.core.model.terms.base import Evidence, Term
from nbgui.core.model.terms.complement import Complement
from nbgui.core.model.terms.multinomial import MultinomialLikelihood
from nbgui.core.model.terms.tables import FrequencyTable
from nbgui.core.model.terms.word_weights import fit_word_weights
from nbgui.core.runtime.arrays import take_rows
from nbgui.core.runtime.progress import Progress


class NgramComplement(Complement, frozen=True, tag="Phrases"):
    """Complement naive Bayes on the number of texts that hold each word."""

    family: ClassVar[Family] = Family.NGRAM_COMPLEMENT
    uses_prior: ClassVar[bool] = True
    feature: ScaledWordsOf = field(name="feature")

    def count(self, examples: Examples) -> Counts:
        unscaled = WordsOf(self.feature.column, self.feature.tokenizing, presence=True)
        words = Crosstab.of_bag(examples, unscaled.read(examples), sparse_early=True)
        return words, *self.feature.count_holders(examples, words)


class NgramMultinomial(Term, frozen=True, tag="SharpPhrases"):
    """Multinomial naive Bayes on the number of texts that hold each word, with a tenth of λ.

    Where the classes are many and small, the whole of λ would drown their counts.
    """

    family: ClassVar[Family] = Family.NGRAM_MULTINOMIAL
    feature: ScaledWordsOf = field(name="feature")

    def count(self, examples: Examples) -> Counts:
        return NgramComplement(self.feature).count(examples)

    def likelihood(self, counts: Counts, smoothing: float) -> MultinomialLikelihood:
        return MultinomialLikelihood(self.feature, counts, smoothing / 10)


class NgramRidge(Term, frozen=True, tag="LearnedWords"):
    """One learned weight for each word and class."""

    family: ClassVar[Family] = Family.NGRAM_RIDGE
    feature: ScaledWordsOf = field(name="feature")
    classes: pa.StringArray | None = field(name="classes", default=None)
    weights: Crosstab | None = field(name="weights", default=None)
    """A row for each of `classes`."""

    def __post_init__(self) -> None:
        if self.weights is not None and len(self.weights.counts) != len(self.classes or ()):
            raise ValueError("weights do not fit their classes")

    @property
    def learns(self) -> set[str]:
        return {"word_weights"}

    def learned(self, training: TrainingData, progress: Progress) -> list[Term]:
        examples = training.sample
        bag = self.feature.read(examples)
        met = np.flatnonzero(self.feature.vocabulary(NgramComplement(self.feature).count(examples)))
        bag = Bag(bag.matrix[:, met], bag.labels.take(met), bag.filled)
        has_rows = examples.class_weights > 0  # a class of excluded rows must not be named in the model
        weights = Crosstab((bag.labels,), fit_word_weights(examples, bag, progress)[has_rows])
        return [replace(self, classes=examples.classes.filter(has_rows), weights=weights)]

    def count(self, examples: Examples) -> Counts:
        """The second table keeps track of which class is which row of the weights, as classes are sorted or added."""
        assert self.classes is not None
        rows = Categories(positions_in(self.classes, examples.classes)[examples.labels], self.classes)
        words, *holders = NgramComplement(self.feature).count(examples)
        return words, Crosstab.of(examples, rows), *holders

    def with_word_tables(self, change: Callable[[Crosstab], Crosstab]) -> Self:
        return self if self.weights is None else replace(self, weights=change(self.weights))

    def likelihood(self, counts: Counts, smoothing: float) -> "NgramRidgeLikelihood":
        assert self.weights is not None
        words, rows = crosstabs(counts)[:2]
        dense = (Crosstab(words.axes, words.counts), *counts[1:])  # as the weights are
        likelihood = NgramRidgeLikelihood(self.feature, dense, smoothing)
        by_word = take_rows(self.weights.counts.T, positions_in(self.weights.axes[0], likelihood.labels))
        likelihood.log_factors = take_rows(by_word.T, np.where(rows.counts.any(1), rows.counts.argmax(1), -1))
        return likelihood


class NgramRidgeLikelihood(MultinomialLikelihood):
    """Scores by the learned weights. The counts are only shown beside them."""

    def evidence(self, case: Cases) -> list[Evidence]:
        return [changed(factor, ratio=None) for factor in super().evidence(case)]

    def table(self, table_ref: int) -> FrequencyTable:
        return changed(super().table(table_ref), ratio=None)
