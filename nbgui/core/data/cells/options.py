"""Cells that list the options ticked in a form, such as "Bus;Car"."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.spellings import categories_of
from nbgui.core.data.values import Bag, Categories
from nbgui.core.runtime.arrays import Ints


def split_options(tidy: pa.Array, separator: str) -> tuple[Ints, Categories]:
    """Split tidied values into options. Returns the index of each option's value, and the options."""
    lists = pc.split_pattern(tidy, separator or "\n")  # a column that a file lacks has no separator
    parts = pc.utf8_trim_whitespace(lists.flatten())
    options = categories_of(np.arange(len(parts)), parts)
    is_filled = np.flatnonzero(options.codes >= 0)
    return pc.list_parent_indices(lists).to_numpy()[is_filled], options[is_filled]


def option_bag(tidy: pa.Array, separator: str) -> Bag:
    """Return a row for each tidied value, with 1 for each option that it lists."""
    from scipy.sparse import csr_array

    owners, options = split_options(tidy, separator)
    matrix = csr_array((np.ones(len(owners)), (owners, options.codes)), shape=(len(tidy), len(options.labels)))
    return Bag(matrix, options.labels, np.diff(matrix.indptr) > 0).presence()
