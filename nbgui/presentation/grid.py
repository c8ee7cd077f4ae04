"""A table ready to show. The window, the command line, the report and the exports all draw from this one form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.arrays import Flags, Floats, Ints
from nbgui.core.export import Sheet
from nbgui.core.parallel import in_parallel
from nbgui.core.progress import Progress
from nbgui.core.values import strings
from nbgui.presentation import formats

Values: TypeAlias = "Floats | Ints | pa.Array | pa.ChunkedArray"


@dataclass(frozen=True)
class Field:
    """A column: NumPy for figures, Arrow for text."""

    heading: str
    values: Values
    format: Callable[[float], str] = formats.number
    sort_key: Callable[[], "np.typing.NDArray[Any]"] | None = None
    is_numeric: bool = False
    """For text: it holds numbers as typed."""
    tint: Callable[[int], tuple[int | None, float] | None] | None = None
    """For a row: a class's place, or None for the accent colour, and a strength from 0 to 1."""
    bar: bool = False
    """The tint is drawn as a bar of that length."""
    swatch: Callable[[int], int | None] | None = None
    """For a row: the class whose colour marks the cell."""
    tip: Callable[[int], str] | None = None
    about: str = ""
    muted: bool = False

    @property
    def is_figure(self) -> bool:
        return isinstance(self.values, np.ndarray)

    def text(self, row: int) -> str:
        cell = self.values[row]
        return self.format(float(cell)) if self.is_figure else cell.as_py() or ""

    def arrow(self) -> pa.Array | pa.ChunkedArray:
        if not isinstance(self.values, np.ndarray):
            return self.values
        return pa.array(self.values, mask=np.isnan(self.values))


@dataclass(frozen=True)
class Grid:
    title: str
    fields: Sequence[Field]
    order: Ints | None = None
    """The rows to show and their order, until the user sorts. None for all, as they come."""
    struck: frozenset[int] = field(default_factory=frozenset)
    note: str = ""

    def __len__(self) -> int:
        return len(self.order) if self.order is not None else len(self.fields[0].values) if self.fields else 0

    def rows(self) -> Ints:
        return np.arange(len(self)) if self.order is None else self.order

    def lines(self, most: int | None = None) -> list[list[str]]:
        return [[column.text(row) for column in self.fields] for row in self.rows()[:most].tolist()]

    def arranged(self, sort: tuple[int, bool] | None, search: str, progress: Progress) -> Ints:
        """The rows that hold the `search` text, sorted by a field, descending or not. Blanks go last."""
        rows = self.rows()
        if search:
            texts = [column.values for column in self.fields if not column.is_figure]
            found = np.zeros(len(self.fields[0].values), bool)
            for holding in in_parallel(lambda cells: _holding(cells, search), progress.each(texts)):
                found |= holding
            rows = rows[found[rows]]
        if sort is None:
            return rows
        column = self.fields[sort[0]]
        keys = pa.array(column.sort_key(), from_pandas=True) if column.sort_key else _plain(column.arrow())
        order = pc.array_sort_indices(keys.take(rows), "descending" if sort[1] else "ascending")
        return rows.take(np.asarray(order, np.intp))

    def sheet(self, progress: Progress, rows: Ints | None = None, places: Sequence[int] | None = None) -> Sheet:
        fields = self.fields if places is None else [self.fields[place] for place in places]
        rows = self.rows() if rows is None else rows
        headings = [column.heading for column in fields]
        columns = [column.arrow().take(rows) for column in progress.part(0, 0.2).each(fields)]
        numeric = frozenset(column.heading for column in fields if column.is_numeric)
        return Sheet(self.title, [(pa.table(columns, headings), progress.part(0.2, 1))], numeric)


def figures(heading: str, values: Sequence[float | None], format: Callable[[float], str], about: str = "") -> Field:
    return Field(heading, np.array(values, float), format, about=about)


def texts(heading: str, values: Sequence[str]) -> Field:
    return Field(heading, strings(list(values)))


def class_names(heading: str, classes: Sequence[str]) -> Field:
    """One row a class, each with its colour."""
    return Field(heading, strings(list(classes)), sort_key=lambda: np.arange(len(classes)), swatch=lambda row: row)


def _plain(cells: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    return cells.cast(pa.string()) if pa.types.is_dictionary(cells.type) else cells


def _holding(cells: pa.Array | pa.ChunkedArray, search: str) -> Flags:
    def matches(chunk: pa.Array) -> pa.Array:
        if pa.types.is_dictionary(chunk.type) and len(chunk.dictionary) < len(chunk):
            return matches(chunk.dictionary).take(chunk.indices)
        return pc.match_substring(_plain(chunk), search, ignore_case=search.lower() != search.upper())

    chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
    return np.asarray(pa.chunked_array(map(matches, chunks), pa.bool_()).fill_null(False))
