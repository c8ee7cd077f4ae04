"""Many short columns held as one array, since Arrow spends time and memory on each array."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
import pyarrow as pa

from nbgui.core.runtime.arrays import Flags

Columns: TypeAlias = Sequence[pa.Array]


@dataclass(frozen=True)
class ColumnBlock(Columns):
    """A sequence of equally long columns of strings. Each is cut out only when it is asked for."""

    cells: pa.StringArray
    """Column after column."""
    width: int
    rows: int

    @classmethod
    def of(cls, columns: Columns) -> Self:
        return columns if isinstance(columns, cls) else cls(pa.concat_arrays(columns), len(columns), len(columns[0]))

    def __len__(self) -> int:
        return self.width

    def __getitem__(self, index: int | slice) -> Any:
        chosen = range(self.width)[index]
        if isinstance(chosen, int):
            return self.cells.slice(chosen * self.rows, self.rows)
        if chosen.step != 1:
            return [self[place] for place in chosen]
        return type(self)(self.cells.slice(chosen.start * self.rows, len(chosen) * self.rows), len(chosen), self.rows)

    def row(self, row: int) -> pa.StringArray:
        return self.cells.take(np.arange(self.width) * self.rows + row)

    def only(self, kept: Flags) -> Self:
        """Keep the marked columns."""
        return self if kept.all() else type(self)(self.cells.filter(kept.repeat(self.rows)), int(kept.sum()), self.rows)
