"""Features: ways of reading columns as something to count.

A feature is immutable, and holds whatever it learned from the training rows, such as bin edges.
"""

import math
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from typing import ClassVar, Literal, Self, TypeAlias

import numpy as np
import pyarrow as pa
from msgspec import field
from msgspec.structs import replace

from nbgui.core.contract.choices import Kind
from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.saved import Saved
from nbgui.core.contract.settings import Binning
from nbgui.core.data.cases import Cases, Examples, TrainingData
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.ranges import equal_edges
from nbgui.core.data.table import Column, ColumnReading, Table
from nbgui.core.data.values import Bag, Categories
from nbgui.core.features.binning import bins_of, supervised_edges
from nbgui.core.features.counts import Counts, Crosstab, crosstabs
from nbgui.core.features.limits import Limits, apply_limits
from nbgui.core.runtime.arrays import Flags, Floats, index_type
from nbgui.core.runtime.progress import Progress


class Unit(StrEnum):
    """What the rows of a feature's table stand for."""

    VALUE = "value"
    NUMBER = "number"
    BIN = "bin"
    MONTH = "month"
    WEEKDAY = "weekday"
    COLUMN = "column"
    OPTION = "option"
    WORD = "word"
    TEXT = "text"
    BLANK = "blank"


class Feature(Saved, frozen=True, eq=False):
    """A way of reading one or more columns as categories, numbers or a bag of words."""

    unit: ClassVar[Unit] = Unit.VALUE
    is_scaled: ClassVar[bool] = False
    """Each word counts 1 / √(distinct words in the text)."""
    learns: ClassVar[str | None] = None
    """What it learns before counting can start, if anything. Such a feature is recounted in each fold."""
    is_slow: ClassVar[bool] = False
    """Reading it is worth a call of `load` first."""

    @property
    def columns(self) -> tuple[str, ...]:
        raise NotImplementedError

    @property
    def is_text(self) -> bool:
        return self.unit is Unit.WORD

    @property
    def is_bag(self) -> bool:
        """Whether one row holds many of its labels."""
        return self.unit in (Unit.WORD, Unit.COLUMN, Unit.OPTION)

    @property
    def is_date(self) -> bool:
        return self.unit in (Unit.MONTH, Unit.WEEKDAY)

    @property
    def reads_numbers(self) -> bool:
        return self.unit in (Unit.NUMBER, Unit.BIN, Unit.COLUMN)

    def label_count(self, cases: Cases) -> int:
        """How many labels its table would have, where that number depends on the data; otherwise 0."""
        return 0

    def count_holders(self, examples: Examples, presence: Crosstab | None = None) -> Counts:
        """Count what `vocabulary` needs beyond a term's first crosstab. The term appends it to its own counts.

        `presence` is the weighted count of the rows that hold each label, if the term has made it.
        """
        return ()

    def vocabulary(self, counts: Counts) -> Flags:
        """Mark the labels of a term's first crosstab that the model keeps."""
        return self.known(crosstabs(counts)[0].totals.ravel())

    def secrets(self, counts: Counts) -> Flags | None:
        """Mark the labels of that crosstab that no table lists and no file spells out, if there can be any."""
        return None

    def distrusted(self, cases: Cases) -> Flags | None:
        """Mark the rows whose number is outside the feature's limits, if it has any."""
        return None

    def with_word_tables(self, change: Callable[[Crosstab], Crosstab]) -> Self:
        """Return the feature with each table that it has learned about words changed."""
        return self

    def refuse_unfit(self, cases: Cases) -> None:
        """Raise `Refusal` if these training rows hold a value that it cannot count."""

    def learned(self, training: TrainingData, progress: Progress) -> Self:
        """Return the feature with its parameters learned from the training rows."""
        return self

    def extended(self, training: TrainingData, progress: Progress) -> Self:
        """Return the feature ready to count added rows, without changing what it has learned."""
        return self

    def load(self, table: Table, progress: Progress) -> None:
        """Do the slow part of reading now, where it can show progress and be cancelled."""

    def known(self, totals: Floats) -> Flags:
        """Mark the labels that the model keeps, given each label's count over all classes."""
        return totals > 0


class ColumnFeature(Feature, frozen=True):
    column: str = field(name="column")

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)


class NumberOf(ColumnFeature, frozen=True, tag="NumberOf"):
    """A column read as numbers, with NaN for a blank."""

    unit: ClassVar[Unit] = Unit.NUMBER
    limits: Limits | None = field(name="limits", default=None)

    def read(self, cases: Cases) -> Floats:
        numbers = column_of(cases.table, self.column).magnitudes[cases.rows]
        return numbers if self.limits is None else self.limits.apply(numbers)

    def distrusted(self, cases: Cases) -> Flags | None:
        if self.limits is None:
            return None
        return np.asarray(np.isnan(self.read(cases)) & ~np.isnan(NumberOf(self.column).read(cases)))


class CategoryOf(ColumnFeature, frozen=True, tag="CategoryOf"):
    """A column read as categories."""

    rare_up_to: float = field(name="rare_up_to", default=0.0)
    """A value whose rows weigh no more than this is not kept."""

    def read(self, cases: Cases) -> Categories:
        return column_of(cases.table, self.column).categories[cases.rows]

    def label_count(self, cases: Cases) -> int:
        return len(column_of(cases.table, self.column).categories.labels)

    def known(self, totals: Floats) -> Flags:
        return totals > self.rare_up_to


class BlankOf(ColumnFeature, frozen=True, tag="BlankOf"):
    """Whether a column's cell is filled or blank. Neither is known if the table lacks the column or cannot read it."""

    unit: ClassVar[Unit] = Unit.BLANK
    FILLED: ClassVar[str] = "1"

    def read(self, cases: Cases) -> Categories:
        """The first label stands for filled, and the second for blank."""
        if self.column not in cases.table.columns:
            return Categories(np.full(len(cases), -1), ordinals(2))
        column = cases.table[self.column]
        return Categories(np.where(column.unreadable[cases.rows], -1, column.blank[cases.rows]), ordinals(2))

    def known(self, totals: Floats) -> Flags:
        return np.ones(len(totals), bool)


class DatePartOf(ColumnFeature, frozen=True, tag="DatePartOf"):
    """The month or the weekday of a date column, as categories."""

    part: Literal["month", "weekday"] = field(name="part")

    @property
    def unit(self) -> Unit:  # type: ignore[override]
        return Unit(self.part)

    def read(self, cases: Cases) -> Categories:
        """Labels count from 1, which is January or Monday."""
        dates = column_of(cases.table, self.column).dates[cases.rows]
        unit, period, epoch = ("M", 12, 0) if self.part == "month" else ("D", 7, 3)
        codes = (dates.astype(f"datetime64[{unit}]").astype(np.int64) + epoch) % period
        return Categories(np.where(np.isnat(dates), -1, codes), ordinals(period))


class BinsOf(ColumnFeature, frozen=True, tag="BinsOf"):
    """A number column cut into bins. Without a `binning` the edges are fixed, as for the Bernoulli threshold."""

    unit: ClassVar[Unit] = Unit.BIN
    binning: Binning | None = field(name="binning")
    edges: tuple[float, ...] = field(name="edges", default=())
    limits: Limits | None = field(name="limits", default=None)
    start_at_edges: bool = field(name="start_at_edges", default=False)
    """An edge belongs to the bin above it, as with equally full ranges everywhere. If not, to the bin below."""

    def __post_init__(self) -> None:
        if any(low >= high for low, high in pairwise(self.edges)):
            raise ValueError("edges must rise")

    @property
    def learns(self) -> str | None:  # type: ignore[override]
        return "bins" if self.binning else None

    @property
    def numbers(self) -> NumberOf:
        return NumberOf(self.column, self.limits)

    def distrusted(self, cases: Cases) -> Flags | None:
        return self.numbers.distrusted(cases)

    def learned(self, training: TrainingData, progress: Progress) -> Self:
        if self.binning is None:
            return self
        sample = training.sample
        numbers = self.numbers.read(sample)
        if self.limits is not None and self.limits.codes:
            numbers = np.where(np.isin(numbers, self.limits.codes), np.nan, numbers)
        if self.binning.supervised:
            return self.cut_at(supervised_edges(numbers, sample), start_at_edges=False)
        return self.cut_at(equal_edges(numbers, self.binning.count, sample.weights), start_at_edges=True)

    def cut_at(self, edges: tuple[float, ...], *, start_at_edges: bool) -> Self:
        """Take these edges, and those that give each of the limits' codes a bin of its own."""
        if self.limits is not None and self.limits.codes:
            edges = tuple(sorted({*edges, *self.limits.code_edges(start_at_edges=start_at_edges)}))
        return replace(self, edges=edges, start_at_edges=start_at_edges)

    @property
    def tops(self) -> tuple[float, ...]:
        """The highest number that each bin but the last can hold."""
        return tuple([math.nextafter(edge, -math.inf) for edge in self.edges]) if self.start_at_edges else self.edges

    @property
    def labels(self) -> pa.StringArray:
        return _bin_labels(self.edges, self.start_at_edges)

    def read(self, cases: Cases) -> Categories:
        tops = self.tops
        if (cut := (self.column, tops)) not in cases.binned:
            cases.binned[cut] = bins_of(self.numbers.read(cases), tops)
        return Categories(cases.binned[cut].astype(np.intp), self.labels)

    def known(self, totals: Floats) -> Flags:
        return np.full(len(totals), totals.any())


class CountsOf(Feature, frozen=True, tag="CountsOf"):
    """Number columns read together, each as the count of one word."""

    unit: ClassVar[Unit] = Unit.COLUMN
    names: tuple[str, ...] = field(name="names")

    @property
    def columns(self) -> tuple[str, ...]:
        return self.names

    def read(self, cases: Cases) -> Bag:
        """A negative count is refused in training, and skipped like a blank later."""
        from scipy.sparse import csc_array

        numbers = [NumberOf(name).read(cases) for name in self.names]
        index = index_type(len(cases) * len(numbers))
        rows = [np.flatnonzero(column > 0).astype(index) for column in numbers]
        amounts = np.concatenate([column[present] for column, present in zip(numbers, rows, strict=True)])
        cells = (amounts, np.concatenate(rows), np.cumsum([0, *map(len, rows)], dtype=index))
        matrix = csc_array(cells, shape=(len(cases), len(numbers))).tocsr()
        return Bag(matrix, strings_of(self.names), np.ones(len(cases), bool))

    def read_unweighted(self, cases: Cases) -> Bag:
        return self.read(cases)

    def refuse_unfit(self, cases: Cases) -> None:
        for name in self.names:
            negative = np.flatnonzero(NumberOf(name).read(cases) < 0)
            if len(negative):
                row = int(cases.table.positions[cases.rows][negative[0]]) + 1
                raise Refusal("negative_counts", column=name, row=row)

    def known(self, totals: Floats) -> Flags:
        return np.ones(len(totals), bool)


class OptionsOf(ColumnFeature, frozen=True, tag="OptionsOf"):
    """A column that lists ticked options, such as "Bus;Car", read as a bag of them."""

    unit: ClassVar[Unit] = Unit.OPTION

    def read(self, cases: Cases) -> Bag:
        return column_of(cases.table, self.column).options[cases.rows]

    def read_unweighted(self, cases: Cases) -> Bag:
        return self.read(cases)


DiscreteFeature: TypeAlias = CategoryOf | BlankOf | DatePartOf | BinsOf


def read_number_columns(features: Sequence[NumberOf | BinsOf], cases: Cases) -> Floats:
    """Return the (features, rows) numbers that these features read, each within its limits."""
    table, rows = cases.table, cases.rows
    columns = [column_of(table, feature.column).magnitudes for feature in features]
    if len(table) <= 4 * len(cases):  # one copy of a short table costs less than picking rows from each column
        numbers = np.concatenate(columns).reshape(len(columns), -1)
        numbers = numbers[:, rows] if isinstance(rows, slice) else numbers.take(rows, 1)
    else:
        numbers = np.array([column[rows] for column in columns])
    apply_limits([feature.limits for feature in features], numbers)
    return numbers


def column_of(table: Table, name: str) -> Column:
    """Return a column of the table, or a blank one if a file to classify lacks it."""
    return table[name] if name in table.columns else _blank_column(len(table))


@lru_cache(maxsize=2)
def _blank_column(rows: int) -> Column:
    return Column(ColumnReading("", Kind.CATEGORY), pa.repeat("", rows))


@lru_cache
def ordinals(count: int) -> pa.StringArray:
    return strings_of([str(number + 1) for number in range(count)])


@lru_cache(maxsize=4096)
def _bin_labels(edges: tuple[float, ...], start_at_edges: bool) -> pa.StringArray:
    if not edges:
        return strings_of(["−∞ – ∞"])
    ends = [repr(edge).removesuffix(".0") for edge in edges]
    below, above = ("<", "≥") if start_at_edges else ("≤", ">")
    inner = (f"{low} – {high}" for low, high in pairwise(ends))
    return strings_of([f"{below} {ends[0]}", *inner, f"{above} {ends[-1]}"])
