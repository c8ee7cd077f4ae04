"""One column's cells, and what can be known about them before any choice is made."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.dates import Datings
from nbgui.core.data.cells.numbers import LARGEST, PLAIN, POINT_IN_DOUBT, NumberFormat, Numerals, floats_where
from nbgui.core.data.cells.strings import Strings, flag_cells, in_one_piece, is_blank, matches, tidied
from nbgui.core.data.cells.times import Times
from nbgui.core.runtime.arrays import Flags, Floats, Ints, blocks, count_codes
from nbgui.core.runtime.caching import locked_cached_property

_PROBE = 16


@dataclass(frozen=True)
class Distinct:
    """Dictionary-encoded cells. The slower parsing steps run on the distinct values only."""

    codes: Ints
    values: pa.StringArray

    @locked_cached_property
    def counts(self) -> Ints:
        return count_codes(self.codes, len(self.values))

    @locked_cached_property
    def tidy(self) -> pa.StringArray:
        return tidied(self.values)

    @locked_cached_property
    def numerals(self) -> Numerals:
        return Numerals.of(self.tidy)

    @locked_cached_property
    def datings(self) -> Datings:
        return Datings.of(self.tidy)

    @locked_cached_property
    def times(self) -> Times:
        return Times.of(self.tidy)

    def numbers(self, style: NumberFormat) -> Floats:
        """Read each distinct value as a number, or NaN."""
        numbers = self.numerals.read(style)
        if style.time_unit is None:
            return numbers
        return np.where(np.isnan(self.times.seconds), numbers, self.times.read(style.time_unit))


@dataclass(frozen=True)
class PlainNumbers:
    """A column split into plain numbers such as -1.5e3, which parse quickly, and all other filled cells."""

    numbers: Floats
    """(rows,) NaN for a blank and for the rest."""
    other_rows: Ints
    others: Distinct


_NO_ROWS = np.zeros(0, np.int32)
_NOTHING = Distinct(_NO_ROWS, pa.nulls(0, pa.string()))


class Cells:
    is_parsed = False
    """Whether the cells were parsed as numbers together with many other columns."""

    def __init__(self, strings: Strings) -> None:
        self.strings = strings if isinstance(strings, pa.ChunkedArray) else pa.chunked_array([strings])

    def __len__(self) -> int:
        return len(self.strings)

    @locked_cached_property
    def distinct(self) -> Distinct:
        return _distinct(self.strings)

    @locked_cached_property
    def blank(self) -> Flags:
        return flag_cells(self.strings, is_blank)

    @locked_cached_property
    def plain(self) -> PlainNumbers:
        if pa.types.is_dictionary(self.strings.type):
            codes = self.distinct.codes
            numbers, is_other = _plain_numbers(self.distinct.values)
            numbers, other_rows = numbers[codes], np.flatnonzero(is_other[codes]) if is_other.any() else _NO_ROWS
        else:
            # Arrow's pool has the memory that parsing gave back; NumPy would ask the system for more.
            numbers, is_other = np.frombuffer(pa.allocate_buffer(8 * len(self))), np.empty(len(self), np.bool_)
            for rows in blocks(len(self)):
                numbers[rows], is_other[rows] = _plain_numbers(self.strings[rows])
            other_rows = np.flatnonzero(is_other)
        others = _distinct(self.at(other_rows)) if len(other_rows) else _NOTHING
        return PlainNumbers(numbers, other_rows, others)

    @locked_cached_property
    def point_in_doubt(self) -> Flags:
        """Mark cells like 1.234, which is over a thousand where the decimal mark is a comma."""
        return flag_cells(self.strings, lambda values: matches(values, POINT_IN_DOUBT))

    def numbers(self, style: NumberFormat) -> Floats:
        numbers = self.plain.numbers
        if style.decimal_mark == ",":
            numbers = np.where(self.point_in_doubt, np.round(numbers * 1000), numbers)
        if style.scale_without_unit != 1:
            numbers = numbers * style.scale_without_unit
        if len(self.plain.other_rows):
            numbers = numbers.copy()
            numbers[self.plain.other_rows] = self.plain.others.numbers(style)[self.plain.others.codes]
        return numbers

    def at(self, rows: Ints) -> pa.ChunkedArray:
        """The cells of those rows, as plain strings."""
        return taken(self.strings, rows).cast(pa.string())


def spread_rows(count: int, most: int) -> Ints:
    """Up to `most` rows from all over a table, at uneven steps so that no pattern in the rows can hide."""
    if count <= most:
        return np.arange(count)
    steps = np.arange(most)
    return np.asarray(steps * count // most + steps * steps * 0.6180339887 % 1 * (count // most), np.int64)


def taken(strings: pa.ChunkedArray, rows: Ints) -> pa.ChunkedArray:
    """Take rows from chunked strings without first copying all the chunks into one, as Arrow's `take` does."""
    if strings.num_chunks <= 1 or not len(rows):
        return strings.take(rows) if len(rows) else strings.slice(0, 0)
    if (rows[1:] < rows[:-1]).any():
        order = np.argsort(rows, kind="stable")
        return taken(strings, rows[order]).take(np.argsort(order))
    starts = np.cumsum([0, *map(len, strings.chunks)])
    cuts = np.searchsorted(rows, starts)
    return pa.chunked_array(
        strings.chunk(chunk).take(rows[cuts[chunk] : cuts[chunk + 1]] - starts[chunk])
        for chunk in np.flatnonzero(np.diff(cuts))
    )


def _distinct(strings: pa.ChunkedArray) -> Distinct:
    if not len(strings):
        return _NOTHING
    encoded = strings if pa.types.is_dictionary(strings.type) else strings.dictionary_encode()
    whole = in_one_piece(encoded)
    return Distinct(whole.indices.to_numpy(), whole.dictionary)


def _plain_numbers(values: Strings) -> tuple[Floats, Flags]:
    """Each value as a number or NaN, and which are filled but not plain numbers."""
    try:
        # A cast that fails is slow to say so; a few cells usually tell.
        values.slice(0, _PROBE).cast(pa.float64())
        numbers = values.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        values = pc.ascii_trim(values, " ")
        numbers = floats_where(values, matches(values, PLAIN))
        return numbers, np.isnan(numbers) & ~is_blank(values)
    is_other = ~(np.abs(numbers) <= LARGEST)
    return (np.where(is_other, np.nan, numbers) if is_other.any() else numbers), is_other
