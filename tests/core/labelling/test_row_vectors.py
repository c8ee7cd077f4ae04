"""Rows as vectors."""

import numpy as np
import pyarrow as pa

from nbgui.core.contract.choices import Kind
from nbgui.core.data.table import Column, ColumnReading
from nbgui.core.labelling.row_vectors import row_vectors


def test_blank_dates_do_not_move_the_filled_ones():
    def vectors(cells):
        column = Column(ColumnReading("day", Kind.DATE), pa.chunked_array([cells]))
        return row_vectors(None, [column], len(cells))

    days = ["2024-01-01", "2024-02-01", "2024-06-01"]
    np.testing.assert_allclose(vectors([*days, "", ""])[:3], vectors(days), atol=1e-6)
