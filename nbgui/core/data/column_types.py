"""What each kind of column is: how its values are read, compared and grouped, and what a model can make of them.

A `Kind` is the name that users choose and files keep. Its `ColumnType` does the work, so other code asks the type
and seldom names a kind.
"""

from typing import ClassVar, Literal, Protocol, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.contract.choices import Kind
from nbgui.core.contract.settings import Family
from nbgui.core.data.cells.dates import Days, iso_dates
from nbgui.core.data.cells.numbers import NumberFormat, spelled
from nbgui.core.data.cells.periods import Periods, calendar_periods
from nbgui.core.data.cells.store import Cells, Distinct
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.values import Categories
from nbgui.core.runtime.arrays import Flags, Floats, Ints, Rows, count_codes

Cycle: TypeAlias = Literal["month", "weekday"]

BAG_FAMILIES = (Family.MULTINOMIAL, Family.BERNOULLI, Family.COMPLEMENT)


class ColumnForms(Protocol):
    """The forms of a `Column` from which a type takes its values."""

    @property
    def store(self) -> Cells: ...
    @property
    def number_format(self) -> NumberFormat: ...
    @property
    def numbers(self) -> Floats: ...
    @property
    def dates(self) -> Days: ...
    @property
    def texts(self) -> pa.ChunkedArray: ...
    @property
    def categories(self) -> Categories: ...
    @property
    def blank(self) -> Flags: ...
    @property
    def missing(self) -> int: ...
    def spelled_categories(self) -> Categories: ...
    def marks_missing(self, distinct: Distinct) -> Flags: ...


class ColumnType:
    """The behaviour of one kind of column. Unless a subclass says otherwise, a value is the cell as it was typed."""

    kind: ClassVar[Kind]
    families: ClassVar[tuple[Family, ...]] = (Family.CATEGORICAL,)
    """Those that can model it, the textbook one first."""
    cycles: ClassVar[tuple[Cycle, ...]] = ()
    """The recurring parts of a value. If there are any, a model learns from them in place of the value."""
    unreadable_notice: ClassVar[str] = "not_numbers"
    """The code of the notice about its `unreadable` cells."""

    is_evidence: ClassVar[bool] = True
    """It can say something about a row's class."""
    is_verbatim: ClassVar[bool] = False
    """Any cell is a value as it stands, and chance seldom makes two alike."""
    is_quantity: ClassVar[bool] = False
    """Its values are amounts, which can be added and averaged."""
    is_time: ClassVar[bool] = False
    """Its values are points in the calendar, whose day and month a file may write in either order."""
    has_labels: ClassVar[bool] = False
    """Its values come from a list."""
    has_scale: ClassVar[bool] = False
    """Its values have an order and distances, which `magnitudes` gives."""
    has_words: ClassVar[bool] = False
    """Its values are cut into words."""

    def blank(self, column: ColumnForms) -> Flags:
        """Mark the rows that have no value."""
        return column.store.blank

    def unreadable(self, column: ColumnForms) -> Flags:
        """Mark the rows that have no value, although their cell is filled with something other than a marker."""
        return np.zeros(len(column.store), np.bool_)

    def cleaned(self, column: ColumnForms) -> pa.ChunkedArray:
        """Write each value in its plain form, and a blank as ""."""
        return pc.utf8_trim_whitespace(column.texts)

    def count_distinct(self, column: ColumnForms) -> int:
        return int(np.count_nonzero(np.bincount(column.store.distinct.codes[~column.blank])))

    def categories(self, column: ColumnForms) -> Categories:
        """Make a category of each value, in their natural order."""
        return column.spelled_categories()

    def broad_categories(self, column: ColumnForms) -> Categories:
        """Make the categories by which totals are split. A value has the same label in every table."""
        return column.categories

    def magnitudes(self, column: ColumnForms) -> Floats:
        """Give each value as a number, and NaN where it is none. Not to be written to."""
        return column.numbers

    def periods(self, magnitudes: Floats, most: int) -> Periods | None:
        """Cover some values with about `most` named ranges, if the scale has such ranges of its own."""
        return None

    def comparable(self, column: ColumnForms, rows: Rows) -> Floats:
        """Encode the rows' values as floats that are equal, bit for bit, for equal values. A blank is NaN."""
        cells = column.store if isinstance(rows, slice) else Cells(column.store.at(rows))
        return np.where(cells.blank, np.nan, cells.distinct.codes)

    def hashes(self, column: ColumnForms) -> Ints:
        """Hash each value in 64 bits. Within one process, equal values of any tables hash alike."""
        distinct = column.store.distinct
        return _label_hashes(distinct.codes, pc.utf8_trim_whitespace(distinct.values))

    def lasting_form(self, column: ColumnForms) -> Floats | Days | Categories | pa.ChunkedArray:
        """Give the values in the form that a saved model's fingerprint hashes, which must never change."""
        return column.categories

    def least_agreement(self, comparable: Floats) -> float:
        """Return the chance that two cells agree if all possible values are equally likely."""
        return 0.0


class IdType(ColumnType):
    kind = Kind.ID
    is_evidence = False
    is_verbatim = True


class TextType(ColumnType):
    kind = Kind.TEXT
    families = BAG_FAMILIES
    is_verbatim = True
    has_words = True

    def lasting_form(self, column: ColumnForms) -> pa.ChunkedArray:
        return column.texts


class CategoryType(ColumnType):
    kind = Kind.CATEGORY
    has_labels = True

    def blank(self, column: ColumnForms) -> Flags:
        return column.categories.codes < 0

    def cleaned(self, column: ColumnForms) -> pa.ChunkedArray:
        codes = pa.array(column.categories.codes, mask=column.blank)
        return pa.chunked_array([column.categories.labels.take(codes).fill_null("")])

    def count_distinct(self, column: ColumnForms) -> int:
        return _count_labels_met(column.categories)

    def comparable(self, column: ColumnForms, rows: Rows) -> Floats:
        codes = column.categories.codes[rows]
        return np.where(codes < 0, np.nan, codes)

    def hashes(self, column: ColumnForms) -> Ints:
        return _label_hashes(column.categories.codes, column.categories.labels)

    def least_agreement(self, comparable: Floats) -> float:
        return 1 / max(len(_levels(comparable)), 1)


class ScaleType(ColumnType):
    """A kind whose values are points on a scale. A subclass gives their `magnitudes`, and can `write` those."""

    has_scale = True

    def write(self, magnitudes: Floats) -> pa.StringArray:
        """Write values in their plain form, and NaN as ""."""
        raise NotImplementedError

    def blank(self, column: ColumnForms) -> Flags:
        return np.asarray(np.isnan(self.magnitudes(column)))

    def unreadable(self, column: ColumnForms) -> Flags:
        distinct = column.store.distinct
        return np.asarray(column.blank & ~column.marks_missing(distinct)[distinct.codes])

    def cleaned(self, column: ColumnForms) -> pa.ChunkedArray:
        return pa.chunked_array([self.write(self.magnitudes(column))])

    def count_distinct(self, column: ColumnForms) -> int:
        return len(np.unique(self.magnitudes(column)[~column.blank]))

    def categories(self, column: ColumnForms) -> Categories:
        magnitudes = self.magnitudes(column) + 0  # Adding 0 makes -0.0 the same as 0.0.
        encoded = pa.array(magnitudes, mask=np.isnan(magnitudes)).dictionary_encode()
        distinct = encoded.dictionary.to_numpy(zero_copy_only=False)
        order = np.argsort(distinct)
        codes = np.append(np.argsort(order), -1)[encoded.indices.fill_null(-1).to_numpy()]
        return Categories(codes, self.write(distinct[order]))

    def comparable(self, column: ColumnForms, rows: Rows) -> Floats:
        magnitudes = self.magnitudes(column)[rows]
        return np.where(np.isnan(magnitudes), np.nan, magnitudes + 0)  # one NaN and one zero

    def hashes(self, column: ColumnForms) -> Ints:
        return self.comparable(column, slice(None)).view(np.int64)

    def lasting_form(self, column: ColumnForms) -> Floats | Days:
        return self.magnitudes(column)

    def least_agreement(self, comparable: Floats) -> float:
        levels = _levels(comparable)
        if len(levels) < 2:
            return 1.0
        step = np.diff(levels).min()
        low, high = np.quantile(levels, [0.25, 0.75])
        return float(step / (2 * (high - low) + step))


class NumberType(ScaleType):
    kind = Kind.NUMBER
    families = (Family.GAUSSIAN, Family.KERNEL, Family.BINNED, Family.CATEGORICAL, *BAG_FAMILIES)
    is_quantity = True

    def write(self, magnitudes: Floats) -> pa.StringArray:
        return spelled(magnitudes)

    def unreadable(self, column: ColumnForms) -> Flags:
        unreadable = np.zeros(len(column.store), np.bool_)
        if column.store.is_parsed and not column.missing:  # spares a wide table the making of its strings
            return unreadable
        if len(rows := column.store.plain.other_rows):
            others = column.store.plain.others
            is_word = np.isnan(others.numbers(column.number_format)) & ~column.marks_missing(others)
            unreadable[rows] = is_word[others.codes] & column.blank[rows]
        return unreadable

    def cleaned(self, column: ColumnForms) -> pa.ChunkedArray:
        if column.number_format.time_unit:
            return pc.if_else(pa.chunked_array([column.blank]), "", pc.utf8_trim_whitespace(column.texts))
        return super().cleaned(column)


class DateType(ScaleType):
    kind = Kind.DATE
    cycles = ("month", "weekday")
    unreadable_notice = "not_dates"
    is_time = True

    def magnitudes(self, column: ColumnForms) -> Floats:
        """Count days from 1970."""
        return np.where(np.isnat(column.dates), np.nan, column.dates.view(np.int64))

    def write(self, magnitudes: Floats) -> pa.StringArray:
        return iso_dates(magnitudes.astype("datetime64[D]"))

    def count_distinct(self, column: ColumnForms) -> int:
        return _count_labels_met(column.categories)

    def broad_categories(self, column: ColumnForms) -> Categories:
        """Make a category of each month of each year."""
        months, codes = np.unique(column.dates.astype("datetime64[M]"), return_inverse=True)
        labels = strings_of(months[~np.isnat(months)].astype(str).tolist())
        return Categories(np.where(column.blank, -1, codes), labels)

    def periods(self, magnitudes: Floats, most: int) -> Periods:
        return calendar_periods(int(np.nanmin(magnitudes)), int(np.nanmax(magnitudes)), most)

    def lasting_form(self, column: ColumnForms) -> Days:
        return column.dates


COLUMN_TYPES = {one.kind: one for one in (CategoryType(), NumberType(), TextType(), DateType(), IdType())}


def _label_hashes(codes: Ints, labels: pa.StringArray) -> Ints:
    return np.fromiter(map(hash, [*labels.to_pylist(), ""]), np.int64)[codes]


def _count_labels_met(categories: Categories) -> int:
    return int(np.count_nonzero(count_codes(categories.codes, len(categories.labels))))


def _levels(comparable: Floats) -> Floats:
    return np.unique(comparable[~np.isnan(comparable)])
