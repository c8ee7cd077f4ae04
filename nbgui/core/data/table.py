"""A table of cells as typed, and how each column's cells are read as values."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import field

from nbgui.core.contract.choices import DEFAULT_MISSING_MARKERS, Kind
from nbgui.core.contract.edits import Derivation, Relabelling
from nbgui.core.contract.messages import Notice
from nbgui.core.contract.saved import Saved
from nbgui.core.data.cells.dates import NO_DAY, Days
from nbgui.core.data.cells.numbers import LARGEST, NumberFormat, means_no_number, spelled
from nbgui.core.data.cells.options import option_bag
from nbgui.core.data.cells.spellings import categories_of, labels_for
from nbgui.core.data.cells.store import Cells, Distinct, taken
from nbgui.core.data.cells.strings import Strings, first_among, is_among, strings_of, tidied
from nbgui.core.data.cells.ticks import NEITHER, NO, YES, tick_answers
from nbgui.core.data.column_types import COLUMN_TYPES, ColumnType
from nbgui.core.data.tag_lists import TagLists, with_present_names
from nbgui.core.data.values import Bag, Categories
from nbgui.core.runtime.arrays import Flags, Floats, Ints, Rows
from nbgui.core.runtime.caching import locked_cached_property


class ColumnReading(Saved, frozen=True):
    """All that is needed to read more cells of this column in the same way. It is saved in the model."""

    name: str = field(name="name")
    kind: Kind = field(name="kind")
    kind_is_chosen: bool = field(name="kind_is_chosen", default=False)
    """The user set the kind, so no variant changes it."""
    is_numeric: bool = field(name="is_numeric", default=False)
    """Every filled cell is a number, whatever the kind: so `numbers` works on a category of small integers."""
    used: bool = field(name="used", default=True)
    """False for IDs and for what the user left out."""
    number_format: NumberFormat = field(name="number_format", default=NumberFormat())
    magnitude: float | None = field(name="magnitude", default=None)
    """Roughly the power of ten of the numbers. It settles whether 3.750 in another file is 3.75 or 3750."""
    day_first: bool = field(name="day_first", default=False)
    spellings: tuple[str, ...] = field(name="spellings", default=())
    """The labels of a category that is used, in natural order."""
    join_spellings: bool = field(name="join_spellings", default=True)
    """A value that is no label joins the one label that differs from it only by case or a final full stop."""
    missing_markers: tuple[str, ...] = field(name="missing_markers", default=DEFAULT_MISSING_MARKERS)
    range_edges: tuple[float, ...] = field(name="range_edges", default=())
    """Where numbers are cut into ranges, which are the categories. An edge belongs to the range above it."""
    ticks: tuple[str, ...] = field(name="ticks", default=())
    """The lower-case marks that mean yes, where a blank means no. `spellings` are then the words for no and yes."""
    option_separator: str = field(name="option_separator", default="")
    """What stands between the ticked options in a category's cells. See `Column.options`."""
    tag: str | None = field(name="tag", default=None)
    """For class cells that list tags: read each as whether it has this one."""
    renamed_values: tuple[tuple[str, str], ...] = field(name="renamed_values", default=())
    """Pairs of a label, as it is read, and the label that takes its place."""
    order: tuple[str, ...] = field(name="order", default=())
    """The labels that come first, in this order: the user's, or that of a rating scale."""
    source_name: str | None = field(name="source_name", default=None)
    """What the training file called the column, if the user renamed it."""
    derivation: Derivation | None = field(name="derivation", default=None)
    """How its cells are computed from other columns, if they are."""
    joined_on: str | None = field(name="joined_on", default=None)
    """The column of IDs by which it was brought in from another file, if it was."""
    names_the_file: bool = field(name="names_the_file", default=False)
    """It says which of the stacked files each row is from. Their `order` is that of the stack."""
    relabellings: tuple[Relabelling, ...] = field(name="relabellings", default=())
    """The earlier names of classes or tags, which a test file or next month's rows may still use."""

    def __post_init__(self) -> None:
        # A model file may be damaged.
        style = self.number_format
        if self.range_edges and not all(
            low < high for low, high in pairwise((-LARGEST * 2, *self.range_edges, LARGEST * 2))
        ):
            raise ValueError("range edges must be finite and rise")
        if not (0.01 <= style.scale_with_unit <= 100 and 0.01 <= style.scale_without_unit <= 100):
            raise ValueError("a scale is out of range")
        if self.spellings and ("" in self.spellings or len(set(self.spellings)) < len(self.spellings)):
            raise ValueError("labels must be filled and distinct")
        if self.ticks and len(self.spellings) != 2:
            raise ValueError("ticks need a label for no and one for yes")
        if self.renamed_values and not all(name for _, name in self.renamed_values):
            raise ValueError("a value needs a name")

    @property
    def type(self) -> ColumnType:
        return COLUMN_TYPES[self.kind]

    @property
    def labels(self) -> list[str]:
        """The known values of a category, renamed and in order."""
        return self.in_order(self.rename(self.spellings))

    def rename(self, labels: Iterable[str]) -> list[str]:
        names = dict(self.renamed_values)
        renamed = [names.get(label, label) for label in labels]
        return with_present_names(strings_of(renamed), self.relabellings) if self.relabellings else renamed

    def in_order(self, labels: Iterable[str]) -> list[str]:
        """Sort the distinct labels by `order`. Those that it lacks follow, as they came."""
        ranks = {label: rank for rank, label in enumerate(self.order)}
        return sorted(dict.fromkeys(labels), key=lambda label: ranks.get(label, len(ranks)))


class Column:
    """Cells and their reading. Each form of the values is worked out once, when first asked for, on any thread."""

    def __init__(self, reading: ColumnReading, cells: Strings | Cells, heading: str | None = None) -> None:
        self.reading = reading
        self.heading = reading.name if heading is None else heading
        """As typed in the source; the name where the source has no header."""
        self._given = cells
        if isinstance(cells, Cells):  # nothing to work out, so a wide table is spared two locks for each column
            self.store = cells
            if cells.is_parsed and not reading.ticks and reading.missing_markers == DEFAULT_MISSING_MARKERS:
                self.numbers = cells.numbers(reading.number_format)

    @locked_cached_property
    def store(self) -> Cells:
        return self._given if isinstance(self._given, Cells) else Cells(self._given)

    @property
    def type(self) -> ColumnType:
        return self.reading.type

    @property
    def number_format(self) -> NumberFormat:
        return self.reading.number_format

    @property
    def cells(self) -> pa.ChunkedArray:
        """As typed; a blank is "". Plain or dictionary-encoded strings."""
        return self.store.strings

    @locked_cached_property
    def numbers(self) -> Floats:
        """Finite, or NaN for a blank. Not to be written to."""
        if self.reading.ticks:
            codes = self._tick_categories().codes
            return np.where((codes == NO) | (codes == YES), codes, np.nan)
        numbers = self.store.numbers(self.reading.number_format)
        if self.reading.missing_markers != DEFAULT_MISSING_MARKERS:
            markers = Cells(strings_of(self.reading.missing_markers)).numbers(self.reading.number_format)
            numbers = np.where(np.isin(numbers, markers), np.nan, numbers)
        return numbers

    @locked_cached_property
    def categories(self) -> Categories:
        """Spellings joined, values renamed, and labels in order (2 before 10). Works for every kind."""
        if self.reading.tag is not None:
            return self.tag_lists.categories(self.reading.tag)
        return self._arrange(self.categories_as_read())

    @locked_cached_property
    def tag_lists(self) -> TagLists:
        return TagLists(self._arrange(self.spelled_categories()))

    def categories_as_read(self) -> Categories:
        """Read the categories without the user's names and order."""
        if self.reading.range_edges:
            return self._range_categories()
        if self.reading.ticks:
            return self._tick_categories()
        return self.type.categories(self)

    @locked_cached_property
    def options(self) -> Bag:
        """Which options each row lists, if the reading has an `option_separator`. A blank row is not `filled`."""
        distinct = self.store.distinct
        listed = pc.if_else(self.marks_missing(distinct) | (distinct.counts == 0), "", distinct.tidy)
        return option_bag(listed, self.reading.option_separator)[distinct.codes]

    @locked_cached_property
    def texts(self) -> pa.ChunkedArray:
        """Plain strings, a blank as ""."""
        texts = self.cells.cast(pa.string())
        return pc.if_else(pa.chunked_array([self.store.blank]), "", texts) if self.store.blank.any() else texts

    @locked_cached_property
    def dates(self) -> Days:
        """Days; NaT for a blank."""
        distinct = self.store.distinct
        days = np.where(self.marks_missing(distinct), NO_DAY, distinct.datings.read(self.reading.day_first))
        return np.asarray(days[distinct.codes])

    @locked_cached_property
    def blank(self) -> Flags:
        """Which rows have no value of the column's kind."""
        return self.type.blank(self)

    @locked_cached_property
    def unreadable(self) -> Flags:
        """Which rows are filled, and not with a missing marker, but cannot be read as the column's kind."""
        read_as = COLUMN_TYPES[Kind.NUMBER] if self.reading.range_edges else self.type
        return read_as.unreadable(self)

    @locked_cached_property
    def missing(self) -> int:
        return int(np.count_nonzero(self.blank))

    @locked_cached_property
    def distinct(self) -> int:
        """How many different values the rows hold, a blank not counted."""
        return self.type.count_distinct(self)

    @locked_cached_property
    def cleaned(self) -> pa.ChunkedArray:
        """The values as strings: joined spellings, blanks for erased cells, plain numbers, ISO dates."""
        return self.type.cleaned(self)

    @property
    def magnitudes(self) -> Floats:
        """Numbers, or a date's days from 1970, or a stacked file's place; NaN for a blank. Not to be written to."""
        if self.reading.names_the_file:
            places = first_among(self.categories.labels, strings_of(self.reading.order))
            return np.append(np.where(places < 0, np.nan, places), np.nan)[self.categories.codes]
        return self.type.magnitudes(self)

    def comparable(self, rows: Rows) -> Floats:
        """Encode the rows' values as floats that are equal for equal values, with NaN for a blank."""
        return self.type.comparable(self, rows)

    def take(self, rows: Rows) -> "Column":
        return _SomeRows(self, rows)

    def read_as(self, reading: ColumnReading) -> "Column":
        return self if reading == self.reading else Column(reading, self.store, self.heading)

    def _arrange(self, categories: Categories) -> Categories:
        if not (self.reading.renamed_values or self.reading.order or self.reading.relabellings):
            return categories
        names = self.reading.rename(categories.labels.to_pylist())
        labels = strings_of(self.reading.in_order(names))
        return Categories(np.append(first_among(strings_of(names), labels), -1)[categories.codes], labels)

    def _range_categories(self) -> Categories:
        labels, plain = range_labels(self.reading.range_edges), self.store.plain
        codes = np.where(np.isnan(self.numbers), -1, np.searchsorted(self.reading.range_edges, self.numbers, "right"))
        # A corrected label, or a cell of the cleaned table, names its range.
        names = strings_of([*labels.to_pylist(), *self.reading.rename(labels.to_pylist())])
        named = first_among(plain.others.tidy, tidied(names))[plain.others.codes]
        codes[plain.other_rows[named >= 0]] = named[named >= 0] % len(labels)
        return Categories(codes, labels)

    def _tick_categories(self) -> Categories:
        """No, yes, and then any other values that a later file has."""
        distinct = self.store.distinct
        answers = tick_answers(distinct.tidy, self.reading.ticks)
        is_unknown = is_among(distinct.tidy, self.reading.missing_markers)
        others = categories_of(
            np.arange(len(answers)), pc.if_else((answers == NEITHER) & ~is_unknown, distinct.tidy, "")
        )
        codes = np.where(is_unknown, -1, answers + np.maximum(others.codes, 0))
        return Categories(codes[distinct.codes], pa.concat_arrays([strings_of(self.reading.spellings), others.labels]))

    def spelled_categories(self) -> Categories:
        reading, distinct = self.reading, self.store.distinct
        known = strings_of(reading.spellings)
        found = pc.index_in(distinct.values, known)
        if not found.null_count:
            return Categories(found.take(distinct.codes).to_numpy(), known)
        style = reading.number_format if reading.is_numeric else None
        labels = labels_for(distinct.values, known, style, reading.join_spellings)
        is_marker = self.marks_missing(distinct) & ~is_among(labels, reading.spellings)
        return categories_of(distinct.codes, pc.if_else(is_marker | (distinct.counts == 0), "", labels))

    def marks_missing(self, distinct: Distinct) -> Flags:
        return marks_missing(self.reading, distinct.tidy)


class _SomeRows(Column):
    """A view of some rows of a column, which shares its parsed values."""

    def __init__(self, whole: Column, rows: Rows) -> None:
        self.reading, self.heading = whole.reading, whole.heading
        self._whole, self._rows = whole, rows

    @locked_cached_property
    def store(self) -> Cells:
        cells, rows = self._whole.cells, self._rows
        if isinstance(rows, slice):
            return Cells(cells[rows])
        return Cells(taken(cells, rows))

    @locked_cached_property
    def numbers(self) -> Floats:
        return self._whole.numbers[self._rows]

    @locked_cached_property
    def categories(self) -> Categories:
        return self._whole.categories[self._rows]

    @locked_cached_property
    def options(self) -> Bag:
        return self._whole.options[self._rows]

    @locked_cached_property
    def dates(self) -> Days:
        return self._whole.dates[self._rows]

    @locked_cached_property
    def unreadable(self) -> Flags:
        return self._whole.unreadable[self._rows]


@dataclass(frozen=True)
class Table:
    columns: dict[str, Column]
    """By name, in the source's order."""
    positions: Ints
    """(rows,) where each row is among the source's data rows, from 0."""
    notices: tuple[Notice, ...] = ()
    """Only on the last batch of a streamed file: what reading every row found."""

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def take(self, rows: Rows) -> Self:
        """Those rows, keeping any values that have been read already. Nothing is copied until it is asked for."""
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(self, columns=columns, positions=self.positions[rows])


def marks_missing(reading: ColumnReading, tidy: pa.Array) -> Flags:
    """Which tidied values stand for a blank in such a column."""
    marked = is_among(tidy, ("", *reading.missing_markers))
    if reading.is_numeric or reading.type.has_scale:
        return marked | means_no_number(tidy)
    return marked


def range_labels(edges: tuple[float, ...]) -> pa.StringArray:
    written = spelled(np.array(edges)).to_pylist()
    return strings_of([f"< {written[0]}", *(f"{low} – {high}" for low, high in pairwise(written)), f"≥ {written[-1]}"])
