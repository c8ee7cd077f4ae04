"""The features that read a text column as a bag of words."""

import dataclasses
from typing import ClassVar, Self, TypeAlias

import numpy as np
import pyarrow as pa
from msgspec import field
from msgspec.structs import replace

from nbgui.core.contract.settings import TokenizerOptions
from nbgui.core.data.cases import Cases, Examples, TrainingData
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.table import Table
from nbgui.core.data.values import Bag, positions_in
from nbgui.core.features.counts import Counts, Crosstab, crosstabs
from nbgui.core.features.features import ColumnFeature, CountsOf, OptionsOf, Unit, column_of
from nbgui.core.features.text.bags import bag_of
from nbgui.core.features.text.tf_idf import inverse_frequency, weighted_amounts
from nbgui.core.runtime.arrays import Flags, Floats, take_rows
from nbgui.core.runtime.progress import Progress

MANY_TEXTS = 1000


class WordsOf(ColumnFeature, frozen=True, tag="WordsOf"):
    """A text column read as a bag of words."""

    unit: ClassVar[Unit] = Unit.WORD
    is_slow: ClassVar[bool] = True
    tokenizing: TokenizerOptions = field(name="splitting")
    presence: bool = field(name="presence", default=False)
    min_count: int = field(name="min_count", default=1)
    drops_singletons: bool = field(name="drops_singletons", default=False)
    """From `MANY_TEXTS` up, a word that only one text holds is not kept: it is often a name."""

    def count_holders(self, examples: Examples, presence: Crosstab | None = None) -> Counts:
        """Count the texts that hold each word, and all filled texts, whatever their weights."""
        if not self.drops_singletons:
            return ()
        unweighted = dataclasses.replace(examples, weights=None)
        bag = bag_of(column_of(examples.table, self.column), self.tokenizing)[examples.rows]
        if presence is None or examples.weights is not None:
            presence = Crosstab.of_bag(unweighted, bag.presence())
        return presence, Crosstab.of(unweighted[np.flatnonzero(bag.filled)])

    def vocabulary(self, counts: Counts) -> Flags:
        tables, known = crosstabs(counts), super().vocabulary(counts)
        if self.drops_singletons and tables[-1].counts.sum() >= MANY_TEXTS:
            known &= tables[-2].totals > 1.5
        return known

    def load(self, table: Table, progress: Progress) -> None:
        bag_of(column_of(table, self.column), self.tokenizing, progress)

    def read(self, cases: Cases) -> Bag:
        bag = bag_of(column_of(cases.table, self.column), self.tokenizing)[cases.rows]
        return bag.presence() if self.presence else bag

    def read_unweighted(self, cases: Cases) -> Bag:
        """Every word of each text, including those that a weighting such as TF-IDF leaves out."""
        return WordsOf.read(self, cases)

    def label_count(self, cases: Cases) -> int:
        return len(self.read(cases[:0]).labels)

    def known(self, totals: Floats) -> Flags:
        return totals >= self.min_count if self.min_count > 1 else totals > 0


class ScaledWordsOf(WordsOf, frozen=True, tag="ScaledWordsOf"):
    """A bag of words normalised by length: each distinct word counts 1 / √(distinct words in the text)."""

    is_scaled: ClassVar[bool] = True

    def read(self, cases: Cases) -> Bag:
        bag = super().read(cases)
        lengths = bag.lengths
        return bag.with_amounts(np.repeat(np.maximum(lengths, 1) ** -0.5, lengths))


class TfIdfOf(WordsOf, frozen=True, tag="TfIdfOf"):
    """A bag of words weighted by TF-IDF, with each text scaled to length 1."""

    learns: ClassVar[str | None] = "idf"
    idf: Crosstab | None = field(name="idf", default=None)
    """One row; 0 for a word below the minimum count."""
    texts: float = field(name="texts", default=0.0)

    def learned(self, training: TrainingData, progress: Progress) -> Self:
        return replace(self, idf=None, texts=0.0).extended(training, progress)

    def extended(self, training: TrainingData, progress: Progress) -> Self:
        texts, found = self.texts, Crosstab((strings_of([]),), np.zeros((3, 0)))
        text_count = 0
        for examples, subprogress in training.batches(progress):
            self.load(examples.table, subprogress)
            bag, weights = super().read(examples), examples.row_weights
            texts += float(weights @ bag.filled)
            text_count += int(np.count_nonzero(bag.filled))
            held = bag.presence()
            counts = np.stack([bag.totals(weights), held.totals(weights), held.totals(np.ones(len(weights)))])
            found = found.merged(Crosstab((bag.labels,), counts))
        totals, holders, unweighted_holders = found.counts
        idf = inverse_frequency(texts, holders) * super().known(totals)
        if self.drops_singletons and text_count >= MANY_TEXTS:
            idf *= unweighted_holders > 1
        if self.idf is None:
            return replace(self, idf=Crosstab(found.axes, idf[None]), texts=texts)
        new = Crosstab(found.axes, (idf * (self._idf_of(found.axes[0]) == 0))[None])
        return replace(self, idf=self.idf.merged(new), texts=texts)

    def read(self, cases: Cases) -> Bag:
        bag = super().read(cases)
        if self.idf is None:
            return bag
        return bag.with_amounts(weighted_amounts(bag, self._idf_of(bag.labels)[bag.cells.indices]))

    def known(self, totals: Floats) -> Flags:
        return totals > 0

    def restricted_to(self, labels: pa.StringArray) -> Self:
        return self if self.idf is None else replace(self, idf=self.idf.restricted_to(labels, [0]))

    def _idf_of(self, words: pa.StringArray) -> Floats:
        assert self.idf is not None
        return take_rows(self.idf.counts[0], positions_in(self.idf.axes[0], words))


BagFeature: TypeAlias = CountsOf | OptionsOf | WordsOf | TfIdfOf
