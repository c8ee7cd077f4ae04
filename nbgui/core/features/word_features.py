"""The features that read a text column as a bag of words, or as whole texts."""

import dataclasses
from collections.abc import Callable
from enum import StrEnum
from typing import ClassVar, Self, TypeAlias

import numpy as np
import pyarrow as pa
from msgspec import field
from msgspec.structs import replace

from nbgui.core.contract.settings import Tokenizer, TokenizerOptions
from nbgui.core.data.cases import Cases, Examples, TrainingData
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.table import Table
from nbgui.core.data.values import Bag, Categories
from nbgui.core.features.counts import Counts, Crosstab, crosstabs
from nbgui.core.features.features import ColumnFeature, CountsOf, OptionsOf, Unit, column_of
from nbgui.core.features.text.bags import bag_of
from nbgui.core.features.text.sealing import are_sealed, find_words
from nbgui.core.features.text.tf_idf import inverse_frequency, weighted_amounts
from nbgui.core.features.text.whole_texts import whole_texts
from nbgui.core.runtime.arrays import Flags, Floats, take_rows
from nbgui.core.runtime.progress import Progress


class RareWords(StrEnum):
    """What becomes of a word that only one text holds. It is often a name."""

    READABLE = "readable"
    SEALED = "sealed"
    """It counts, but no table lists it, and a model file holds only its digest."""
    DROPPED = "dropped"


class TextFeature(ColumnFeature, frozen=True, kw_only=True):
    """A way of reading a text column. Unless rare words are readable, a term's last crosstab counts their holders."""

    is_slow: ClassVar[bool] = True
    rare_words: RareWords = field(name="rare_words", default=RareWords.READABLE)

    def vocabulary(self, counts: Counts) -> Flags:
        known = super().vocabulary(counts)
        return known & ~_are_rare(counts) if self.rare_words is RareWords.DROPPED else known

    def secrets(self, counts: Counts) -> Flags | None:
        if self.rare_words is RareWords.READABLE:
            return None
        return _are_rare(counts) | are_sealed(crosstabs(counts)[0].axes[0])


def _are_rare(counts: Counts) -> Flags:
    return crosstabs(counts)[-1].totals < 1.5


class WholeTextOf(TextFeature, frozen=True, tag="WholeTextOf"):
    """A text column read as categories, each text being one value."""

    unit: ClassVar[Unit] = Unit.TEXT

    def load(self, table: Table, progress: Progress) -> None:
        whole_texts(column_of(table, self.column), progress)

    def read(self, cases: Cases) -> Categories:
        return whole_texts(column_of(cases.table, self.column))[cases.rows]

    def label_count(self, cases: Cases) -> int:
        return len(self.read(cases[:0]).labels)


class WordsOf(TextFeature, frozen=True, tag="WordsOf"):
    """A text column read as a bag of words."""

    unit: ClassVar[Unit] = Unit.WORD
    tokenizing: TokenizerOptions = field(name="splitting")
    presence: bool = field(name="presence", default=False)
    min_count: int = field(name="min_count", default=1)

    @property
    def is_of_characters(self) -> bool:
        return self.tokenizing.tokenizer is Tokenizer.CHARACTERS

    def count_holders(self, examples: Examples, presence: Crosstab | None = None) -> Counts:
        """Count the texts that hold each word, whatever their weights."""
        if self.rare_words is RareWords.READABLE:
            return ()
        if presence is not None and examples.weights is None:
            return (presence,)
        bag = bag_of(column_of(examples.table, self.column), self.tokenizing)[examples.rows]
        return (Crosstab.of_bag(dataclasses.replace(examples, weights=None), bag.presence()),)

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
        for examples, subprogress in training.batches(progress):
            self.load(examples.table, subprogress)
            bag, weights = super().read(examples), examples.row_weights
            texts += float(weights @ bag.filled)
            held = bag.presence()
            counts = np.stack([bag.totals(weights), held.totals(weights), held.totals(np.ones(len(weights)))])
            found = found.merged(Crosstab((bag.labels,), counts))
        totals, holders, unweighted_holders = found.counts
        idf = inverse_frequency(texts, holders) * super().known(totals)
        if self.rare_words is RareWords.DROPPED:
            idf *= unweighted_holders > 1
        if self.idf is None:
            return replace(self, idf=Crosstab(found.axes, idf[None]), texts=texts)
        is_new = self._idf_of(found.axes[0]) == 0
        new = Crosstab((found.axes[0].filter(is_new),), idf[None, is_new])
        return replace(self, idf=self.idf.merged(new), texts=texts)

    def read(self, cases: Cases) -> Bag:
        bag = super().read(cases)
        if self.idf is None:
            return bag
        return bag.with_amounts(weighted_amounts(bag, self._idf_of(bag.labels)[bag.cells.indices]))

    def known(self, totals: Floats) -> Flags:
        return totals > 0

    def with_word_tables(self, change: Callable[[Crosstab], Crosstab]) -> Self:
        return self if self.idf is None else replace(self, idf=change(self.idf))

    def _idf_of(self, words: pa.StringArray) -> Floats:
        assert self.idf is not None
        return take_rows(self.idf.counts[0], find_words(self.idf.axes[0], words))


BagFeature: TypeAlias = CountsOf | OptionsOf | WordsOf | TfIdfOf
