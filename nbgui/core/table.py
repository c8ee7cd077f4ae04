"""A table of cells as typed, and how each column's cells are read as values."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
from msgspec import Struct

from nbgui.core.arrays import Floats, Ints, Rows
from nbgui.core.choices import Kind
from nbgui.core.values import Categories


class ColumnReading(Struct, frozen=True):
    """All that is needed to read more cells of this column in the same way. It is saved in the model."""

    name: str
    kind: Kind
    kind_is_chosen: bool = False
    """The user set the kind, so no variant changes it."""
    is_numeric: bool = False
    """Every filled cell is a number, whatever the kind: so `numbers` works on a category of small integers."""
    used: bool = True
    """False for IDs and for what the user left out."""


@dataclass(frozen=True)
class Column:
    reading: ColumnReading
    cells: pa.ChunkedArray
    """As typed; a blank is "". Plain or dictionary-encoded strings."""

    @cached_property
    def numbers(self) -> Floats:
        """Finite, or NaN for a blank."""
        raise NotImplementedError

    @cached_property
    def categories(self) -> Categories:
        """Spellings joined; labels in natural order (2 before 10). Works for every kind."""
        raise NotImplementedError

    @cached_property
    def texts(self) -> pa.ChunkedArray:
        """Plain strings, a blank as ""."""
        raise NotImplementedError

    @cached_property
    def dates(self) -> "np.typing.NDArray[np.datetime64]":
        """Days; NaT for a blank."""
        raise NotImplementedError


@dataclass(frozen=True)
class Table:
    columns: dict[str, Column]
    """By name, in the source's order."""
    positions: Ints
    """(rows,) where each row is among the source's data rows, from 0."""

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def take(self, rows: Rows) -> Self:
        """Those rows, keeping any values that have been read already."""
        raise NotImplementedError
