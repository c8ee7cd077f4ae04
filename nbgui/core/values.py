"""A column's cells in the forms that likelihoods count."""

from dataclasses import dataclass
from typing import Self

import pyarrow as pa

from nbgui.core.arrays import Ints, Rows


@dataclass(frozen=True)
class Categories:
    codes: Ints
    """(rows,) positions in `labels`; -1 for a blank."""
    labels: pa.StringArray
    """Distinct. Some may be in no row."""

    def __getitem__(self, rows: Rows) -> Self:
        return type(self)(self.codes[rows], self.labels)
