"""A table ready to show. The window, the command line, the report and the exports all draw from this one form."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.strings import strings_of
from nbgui.core.io.export import Sheet
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats

Values: TypeAlias = "Floats | Ints | pa.Array | pa.ChunkedArray"

_MOST_ROWS_SEARCHED = 5000
_COMPARISONS = {">=": "greater_equal", "<=": "less_equal", ">": "greater", "<": "less", "=": "equal"}
_CONDITION = re.compile(f"({'|'.join(_COMPARISONS)})?\\s*(.*)", re.DOTALL)


@dataclass(frozen=True)
class Field:
    """A column: NumPy for figures, Arrow for text."""

    heading: str
    values: Values
    format: Callable[[float], str] = formats.number
    sort_key: Callable[[], "np.typing.NDArray[Any]"] | None = None
    is_numeric: bool = False
    has_decimal_point: bool = False
    """For text: it holds numbers as typed, and whether they are written as a program would read them."""
    tint: Callable[[int], tuple[int | None, float] | None] | None = None
    """For a row: a class's place, or None for the accent colour, and a strength from 0 to 1."""
    bar: bool = False
    """The tint is drawn as a bar of that length."""
    swatch: Callable[[int], int | None] | None = None
    """For a row: the class whose colour marks the cell."""
    tip: Callable[[int], str] | None = None
    about: str = ""
    caption: str = ""
    """A second line under the heading."""
    name: str = ""
    """Its heading where there is no second line, as in a file."""
    muted: bool = False
    is_prose: bool = False
    """Its cells are documents, not names."""
    sparkline: Callable[[int], Floats] | None = None
    """For a row: the heights, from 0 to 1, of small bars that are drawn in place of the text."""

    @property
    def full_heading(self) -> str:
        return self.name or self.heading

    @property
    def is_figure(self) -> bool:
        return isinstance(self.values, np.ndarray)

    @property
    def extreme_rows(self) -> tuple[int, ...]:
        """The rows of its lowest and highest figure, if those are quick to find."""
        if not self.is_figure or not 0 < len(self.values) <= _MOST_ROWS_SEARCHED:
            return ()
        figures = np.nan_to_num(self.values)
        return int(figures.argmin()), int(figures.argmax())

    def text(self, row: int) -> str:
        cell = self.values[row]
        return self.format(float(cell)) if self.is_figure else cell.as_py() or ""

    def keys(self) -> pa.Array | pa.ChunkedArray:
        """What it sorts by; null for a blank."""
        if self.sort_key:
            return pa.array(self.sort_key(), from_pandas=True)
        cells = _plain(self.arrow())
        return cells if self.is_figure else pc.if_else(pc.equal(cells, ""), None, cells)

    def arrow(self) -> pa.Array | pa.ChunkedArray:
        if not isinstance(self.values, np.ndarray):
            return self.values
        return pa.array(self.values, mask=np.isnan(self.values))


@dataclass(frozen=True)
class Query:
    """How the user has arranged a table. False if not at all."""

    search: str = ""
    scope: int | None = None
    """The field to search. There, "=text" asks for exactly that, and ">5" or "<=5" compares numbers."""
    sort: tuple[int, bool] | None = None
    """A field, and whether descending."""

    def __bool__(self) -> bool:
        return bool(self.search or self.sort)


@dataclass(frozen=True)
class Grid:
    title: str
    fields: Sequence[Field]
    order: Ints | None = None
    """The rows to show and their order, until the user sorts. None for all, as they come."""
    struck: frozenset[int] = field(default_factory=frozenset)
    note: str = ""
    footnotes: Sequence[str] = ()
    """Lines that a workbook has under the table."""

    def __len__(self) -> int:
        return self.size if self.order is None else len(self.order)

    @property
    def size(self) -> int:
        return len(self.fields[0].values) if self.fields else 0

    def rows(self) -> Ints:
        return np.arange(len(self)) if self.order is None else self.order

    def lines(self, most: int | None = None) -> list[list[str]]:
        return [[column.text(row) for column in self.fields] for row in self.rows()[:most].tolist()]

    def arranged(self, query: Query, progress: Progress) -> Ints:
        """The rows that the query finds, in its order. Blanks sort last."""
        rows = self.rows()
        if query.search:
            rows = rows[self._found(query, progress)[rows]]
        if query.sort is None:
            return rows
        index, descending = query.sort
        order = pc.array_sort_indices(self.fields[index].keys().take(rows), "descending" if descending else "ascending")
        return rows.take(np.asarray(order, np.intp))

    def _found(self, query: Query, progress: Progress) -> Flags:
        if query.scope is not None:
            return _meeting(self.fields[query.scope], query.search)
        found = np.zeros(self.size, bool)
        texts = [column.values for column in self.fields if not column.is_figure]
        for holding in in_parallel(lambda cells: _holding(cells, query.search), progress.each(texts)):
            found |= holding
        return found

    def sheet(self, progress: Progress, rows: Ints | None = None, places: Sequence[int] | None = None) -> Sheet:
        fields = self.fields if places is None else [self.fields[index] for index in places]
        rows = self.rows() if rows is None else rows
        headings = [column.full_heading for column in fields]
        columns = [column.arrow().take(rows) for column in progress.part(0, 0.2).each(fields)]
        numeric = frozenset(column.full_heading for column in fields if column.has_decimal_point)
        return Sheet(self.title, [(pa.table(columns, headings), progress.part(0.2, 1))], numeric, notes=self.footnotes)


NO_GRID = Grid("", [])


def figures(heading: str, values: Sequence[float | None], format: Callable[[float], str], about: str = "") -> Field:
    return Field(heading, np.array(values, float), format, about=about)


def texts(heading: str, values: Sequence[str]) -> Field:
    return Field(heading, strings_of(list(values)))


def class_names(heading: str, classes: Sequence[str]) -> Field:
    """One row a class, each with its colour."""
    return Field(heading, strings_of(list(classes)), sort_key=lambda: np.arange(len(classes)), swatch=lambda row: row)


def _plain(cells: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    return cells.cast(pa.string()) if pa.types.is_dictionary(cells.type) else cells


def _meeting(column: Field, condition: str) -> Flags:
    sign, operand = _CONDITION.fullmatch(condition).groups()  # type: ignore[union-attr]
    if (column.is_figure or column.is_numeric) and (number := formats.read_number(operand)) is not None:
        met = pc.call_function(_COMPARISONS[sign or "="], [column.keys(), number])
    elif sign == "=":
        met = pc.equal(pc.utf8_lower(pc.utf8_trim_whitespace(column.arrow().cast(pa.string()))), operand.lower())
    else:
        return _holding(column.arrow().cast(pa.string()), condition)
    return np.asarray(met.fill_null(False))


def _holding(cells: pa.Array | pa.ChunkedArray, search: str) -> Flags:
    def matches(chunk: pa.Array) -> pa.Array:
        if pa.types.is_dictionary(chunk.type) and len(chunk.dictionary) < len(chunk):
            return matches(chunk.dictionary).take(chunk.indices)
        return pc.match_substring(_plain(chunk), search, ignore_case=search.lower() != search.upper())

    chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
    return np.asarray(pa.chunked_array(map(matches, chunks), pa.bool_()).fill_null(False))
