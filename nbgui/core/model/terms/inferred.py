"""One table of words, from what was counted in labelled texts and what was inferred about unlabelled ones."""

from dataclasses import dataclass
from dataclasses import replace as changed
from typing import ClassVar, Self

import numpy as np
import pyarrow as pa
from msgspec import field

from nbgui.core.contract.settings import Family
from nbgui.core.data.cases import Cases, Examples
from nbgui.core.data.values import Bag, Categories, positions_in
from nbgui.core.features.counts import Counts, Crosstab, crosstabs
from nbgui.core.features.word_features import ScaledWordsOf, WordsOf
from nbgui.core.model.terms.base import Evidence, Term
from nbgui.core.model.terms.multinomial import BagLikelihood
from nbgui.core.model.terms.tables import FrequencyTable, Ratio
from nbgui.core.runtime.arrays import Floats, Ints, share, take_rows

LABELLED_WORTH = 5
"""A labelled text counts as so many texts whose class is only inferred."""
SMOOTHING_SCALE = 0.1
"""The share of λ that is added to each word. Inferred counts are never zero, so they need little."""


@dataclass(frozen=True, kw_only=True)
class InferredTable(FrequencyTable):
    """Its `counts` are of the labelled texts alone. Its probabilities come from both kinds."""

    inferred: Floats
    """(classes, labels) the unlabelled texts with the word, shared out among the classes."""


class InferredWords(Term, frozen=True, tag="InferredWords"):
    """Complement naive Bayes on counted and inferred texts, plus a correction for each word.

    The correction holds what the word has from its parts and from the words that it keeps company with. The counts
    stay apart from it, so that added rows still move the weights.
    """

    family: ClassVar[Family] = Family.INFERRED_WORDS
    needs_smoothing: ClassVar[bool] = True
    feature: ScaledWordsOf = field(name="feature")
    classes: pa.StringArray = field(name="classes")
    inferred: Crosstab = field(name="inferred")
    """A row for each of `classes`. Its labels are the whole vocabulary."""
    corrections: Floats = field(name="corrections")
    """In the shape of `inferred`."""
    scale: float = field(name="scale")
    """Multiplies the complement's logs."""

    def __post_init__(self) -> None:
        if self.corrections.shape != self.inferred.counts.shape or not self.inferred.is_sound(len(self.classes)):
            raise ValueError("inferred counts do not fit their classes")

    @classmethod
    def fit(
        cls, feature: ScaledWordsOf, examples: Examples, inferred: Crosstab, weights: Floats, smoothing: float
    ) -> tuple[Self, Counts]:
        """Count `examples`, and make the term that gives the (classes, words) `weights` from those counts."""
        classes = examples.classes
        counted = crosstabs(cls(feature, classes, inferred, weights, 0.0).count(examples))[0]
        logs = complement_logs(LABELLED_WORTH * counted.counts + inferred.counts, smoothing * SMOOTHING_SCALE)
        holders = inferred.counts.sum(0)
        scale = max(float(share((logs * weights).sum(0) @ holders, (logs**2).sum(0) @ holders)), 0.0)
        sources = Crosstab((classes,), np.eye(len(classes)))
        return cls(feature, classes, inferred, weights - scale * logs, scale), (counted, sources)

    @property
    def learns(self) -> set[str]:
        return {"inferred_words"}

    def count(self, examples: Examples) -> Counts:
        """The texts that hold each word of the vocabulary, and which of `classes` each class is."""
        bag = WordsOf(self.feature.column, self.feature.tokenizing, presence=True).read(examples)
        words = self.inferred.axes[0]
        held = np.unique(bag.matrix.indices)
        places = positions_in(words, bag.labels.take(held))
        known = Bag(bag.matrix[:, held[places >= 0]], words.take(places[places >= 0]), bag.filled)
        counts = np.zeros((len(examples.classes), len(words)))
        counts[:, places[places >= 0]] = Crosstab.of_bag(examples, known).counts
        sources = Categories(positions_in(self.classes, examples.classes)[examples.labels], self.classes)
        return Crosstab((words,), counts), Crosstab.of(examples, sources)

    def likelihood(self, counts: Counts, smoothing: float) -> "InferredLikelihood":
        counted, sources = crosstabs(counts)
        rows = np.where(sources.counts.any(1), sources.counts.argmax(1), -1)
        return InferredLikelihood(self, counted, rows, smoothing)

    def is_empty(self, counts: Counts) -> bool:
        return not len(self.inferred.axes[0])


class InferredLikelihood(BagLikelihood):
    def __init__(self, term: InferredWords, counted: Crosstab, rows: Ints, smoothing: float) -> None:
        """`rows` has each class's place among the term's classes, or -1 for one that was added since."""
        # Every word of the vocabulary is known, whether or not a labelled text holds it.
        super().__init__(term.feature, (Crosstab(counted.axes, counted.counts + term.feature.min_count),))
        self.counts = counted.counts
        self._inferred = take_rows(term.inferred.counts, rows)
        texts = LABELLED_WORTH * self.counts + self._inferred
        self.ratio = Ratio(texts, texts.sum(1, keepdims=True), len(self.labels), smoothing * SMOOTHING_SCALE)
        self.log_factors = term.scale * complement_logs(texts, smoothing * SMOOTHING_SCALE)
        self.log_factors += take_rows(term.corrections, rows)

    def evidence(self, case: Cases) -> list[Evidence]:
        return [changed(factor, ratio=None) for factor in super().evidence(case)]

    def table(self, table_ref: int) -> InferredTable:
        return InferredTable(
            (self.labels,), self.counts, self.ratio.value, self.log_factors, ratio=None, inferred=self._inferred
        )


def complement_logs(counts: Floats, smoothing: float) -> Floats:
    """(classes, labels) minus the log of each label's share in all the other classes, centred over the classes."""
    others = np.maximum(counts.sum(0) - counts, 0) + smoothing
    logs = -np.log(others / others.sum(1, keepdims=True))
    return np.asarray(logs - logs.mean(0))
