"""What is being explored: which rows of a dataset, with which weights, split by which column."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from nbgui.core.contract.choices import Kind
from nbgui.core.contract.settings import TokenizerOptions
from nbgui.core.data.cases import Cases, Examples
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.column_types import ColumnType
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.values import Bag
from nbgui.core.explore.classes import class_places
from nbgui.core.explore.weights import effective_size
from nbgui.core.features.word_features import WordsOf
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.caching import locked_cached_property
from nbgui.core.runtime.progress import Progress

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Scope:
    """Making one costs nothing: its rows are found when first asked for, on any thread."""

    dataset: Dataset
    target: str | None
    """The column whose values are the classes, if any. It need not be the one that a model predicts."""
    tokenizing: TokenizerOptions = field(default_factory=TokenizerOptions)
    find_positions: Callable[[], Ints] | None = None
    """Gives the source positions of the rows that a filter lets through."""
    weights_are_repeats: bool = False
    """The user has said that each weight counts identical cases. Otherwise they are survey weights."""
    find_answered: Callable[[], Ints] | None = None
    """Gives the source positions of the rows whose class is the model's answer, if the dataset holds any."""
    find_expected: Callable[[Examples], Floats] | None = None
    """Gives, for such a dataset, how many of some rows are expected in each of their classes."""
    prepare: Callable[[Progress], object] | None = None
    """Finds those answers beforehand, in a way that can be cancelled."""
    _results: dict[Hashable, Any] = field(default_factory=dict, init=False)
    _locks: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @locked_cached_property
    def everyone(self) -> Examples:
        """The included rows that pass the filter and have a weight, in one class named ""."""
        table, weight = self.dataset.included, self.dataset.schema.weight
        weights = None if weight is None else table[weight].numbers
        rows = Examples(table, classes=strings_of([""]), labels=np.zeros(len(table), np.intp), weights=weights)
        kept = np.ones(len(table), bool) if weights is None else weights > 0
        if self.find_positions is not None:
            kept &= np.isin(table.positions, self.find_positions(), kind="table")
        return _only(rows, kept)

    @locked_cached_property
    def labelled(self) -> Examples:
        """Those of `everyone` that have a class; if none has, all of them."""
        rows = self.everyone
        if self.target is None:
            return rows
        column, indices = rows.table[self.target].categories, class_places(self.dataset, self.target)
        labels = np.append(indices, -1)[column.codes[rows.rows]]
        if not (labels >= 0).any():
            return rows
        return _only(replace(rows, classes=column.labels.filter(indices >= 0), labels=labels), labels >= 0)

    @locked_cached_property
    def answered(self) -> int:
        """Count the rows of `everyone` whose class the model answered."""
        if self.find_answered is None:
            return 0
        rows = self.everyone
        return int(np.isin(rows.table.positions[rows.rows], self.find_answered(), kind="table").sum())

    @locked_cached_property
    def counts_repeats(self) -> bool:
        """Whether a row stands for as many observations as its weight."""
        weights = self.everyone.weights
        return self.weights_are_repeats and weights is not None and not np.mod(weights, 1).any()

    @property
    def is_survey(self) -> bool:
        """Whether rows have weights that say nothing of how many were observed."""
        return self.everyone.weights is not None and not self.counts_repeats

    def observed(self, rows: Examples) -> float:
        """Count the observations among some rows: the unweighted n of a survey."""
        return float(rows.row_weights.sum() if self.counts_repeats else len(rows))

    def effective_size(self, rows: Examples) -> float:
        return effective_size(rows, self.counts_repeats)

    @property
    def compares_classes(self) -> bool:
        """Whether the rows are of at least two classes."""
        return bool(np.count_nonzero(self.labelled.class_weights) >= 2)

    @property
    def empty_rows(self) -> int:
        """How many wholly empty records the reader dropped. They pass no filter and have no weight."""
        return self.dataset.empty_rows if self.find_positions is None and self.dataset.schema.weight is None else 0

    def kind(self, name: str) -> Kind:
        return self.dataset.table[name].reading.kind

    def type(self, name: str) -> ColumnType:
        return self.dataset.table[name].type

    def lists_options(self, name: str) -> bool:
        """Whether a column's cells list ticked options. Those of the class column are taken whole."""
        reading = self.dataset.table[name].reading
        return reading.type.has_labels and bool(reading.option_separator) and name != self.target

    @property
    def columns(self) -> list[str]:
        """Every column but the row weight."""
        schema = self.dataset.schema
        return [column.name for column in schema.columns if column.name != schema.weight]

    @property
    def evidence_columns(self) -> list[str]:
        """Those of `columns` that can say something about a class."""
        return [name for name in self.columns if self.type(name).is_evidence]

    def numbers(self, rows: Cases, name: str, progress: Progress | None = None) -> Floats:
        """Read a column as numbers, NaN for a blank: a date as days from 1970, and a text as its length in words."""
        if self.type(name).has_words:
            bag = self.words(rows, name, progress)
            return np.where(bag.filled, bag.matrix.sum(1), np.nan)
        return rows.table[name].magnitudes[rows.rows]

    def words(self, rows: Cases, name: str, progress: Progress | None = None) -> Bag:
        feature = WordsOf(name, self.tokenizing)
        feature.load(rows.table, progress or Progress())
        return feature.read(rows)

    def remembered(self, work: Callable[["Scope", Progress], Result], progress: Progress) -> Result:
        """Run `work` once for this scope, however many views need its result."""
        with self._locks.setdefault(work, Lock()):
            if work not in self._results:
                self._results[work] = work(self, progress)
        result: Result = self._results[work]
        return result


def whole_scope(
    dataset: Dataset, tokenizing: TokenizerOptions | None = None, *, weights_are_repeats: bool = False
) -> Scope:
    """Return the scope of every included row, split by the column to predict."""
    return Scope(dataset, dataset.schema.target, tokenizing or TokenizerOptions(), None, weights_are_repeats)


def has_classes(examples: Examples) -> bool:
    return bool(examples.classes[0].as_py())


def _only(rows: Examples, kept: Flags) -> Examples:
    return rows if kept.all() else rows[np.flatnonzero(kept)]
