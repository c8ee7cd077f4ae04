"""Two terms for the n-grams of one length: complement naive Bayes, and ridge regression."""

from dataclasses import replace as changed
from typing import ClassVar, Self

import numpy as np
import pyarrow as pa
from msgspec import field
from msgspec.structs import replace

from nbgui.core.data.cases import Cases, Examples, TrainingData
from nbgui.core.data.values import Bag, Categories, positions_in
from nbgui.core.features.counts import Counts, Crosstab, crosstabs
from nbgui.core.features.features import ScaledWordsOf, WordsOf
from nbgui.core.model.terms.base import Evidence, Term
from nbgui.core.model.terms.complement import Complement
from nbgui.core.model.terms.multinomial import MultinomialLikelihood
from nbgui.core.model.terms.tables import FrequencyTable
from nbgui.core.runtime.arrays import Floats, take_rows
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import Family

_RIDGE = 0.7
_MOST_STEPS = 50
_LOG_ODDS_PER_UNIT = 4  # the slope of log odds against probability at one half


class NgramComplement(Complement, frozen=True, tag="Phrases"):
    """Complement naive Bayes on the number of texts that hold each word."""

    family: ClassVar[Family] = Family.NGRAM_COMPLEMENT
    uses_prior: ClassVar[bool] = True
    feature: ScaledWordsOf = field(name="feature")

    def count(self, examples: Examples) -> Counts:
        unscaled = WordsOf(self.feature.column, self.feature.tokenizing, presence=True)
        words = Crosstab.of_bag(examples, unscaled.read(examples))
        return words, *self.feature.count_holders(examples, words)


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
        weights = Crosstab((bag.labels,), _word_weights(examples, bag, progress)[has_rows])
        return [replace(self, classes=examples.classes.filter(has_rows), weights=weights)]

    def count(self, examples: Examples) -> Counts:
        """The second table keeps track of which class is which row of the weights, as classes are sorted or added."""
        assert self.classes is not None
        rows = Categories(positions_in(self.classes, examples.classes)[examples.labels], self.classes)
        words, *holders = NgramComplement(self.feature).count(examples)
        return words, Crosstab.of(examples, rows), *holders

    def restricted_to(self, labels: pa.StringArray) -> Self:
        return self if self.weights is None else replace(self, weights=self.weights.restricted_to(labels, [0]))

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


def _word_weights(examples: Examples, bag: Bag, progress: Progress) -> Floats:
    """Fit (classes, words) weights by ridge regression, solved in the dual by conjugate gradients.

    A word's prior variance is the spread of its log frequency across classes, as in Wang and Manning's NBSVM.
    """
    from scipy.sparse.linalg import LinearOperator, cg

    shares = examples.row_weights / examples.row_weights.mean()
    present = examples.class_weights > 0
    if not bag.matrix.nnz or present.sum() < 2:
        return np.zeros((len(present), len(bag.labels)))
    counts = Crosstab.of_bag(examples, bag.presence()).counts[present] / examples.row_weights.mean() + 0.5
    prior_variance = np.log(counts / counts.sum(1, keepdims=True)).std(0) + 1e-6
    prior_variance /= (bag.matrix.power(2) @ prior_variance)[bag.filled].mean()
    texts, prior_variance = bag.matrix.astype(np.float32), prior_variance.astype(np.float32)[:, None]
    targets = (examples.labels[:, None] == np.arange(len(present))).astype(np.float32)
    targets = (targets - np.average(targets, 0, shares).astype(np.float32)) * bag.filled[:, None]
    slack = (_RIDGE / shares).astype(np.float32)[:, None]

    def fitted(flat: Floats) -> Floats:
        progress.check()
        pulls = flat.reshape(targets.shape)
        return np.ravel(texts @ (texts.T @ pulls * prior_variance) + slack * pulls + 0.1 * pulls.sum(0))

    system = LinearOperator((targets.size, targets.size), fitted, dtype=np.float32)
    pulls, _ = cg(system, targets.ravel(), rtol=0.005, maxiter=_MOST_STEPS)
    return np.asarray((texts.T @ pulls.reshape(targets.shape) * prior_variance).T * _LOG_ODDS_PER_UNIT, float)
