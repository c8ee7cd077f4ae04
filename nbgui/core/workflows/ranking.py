"""Picks the rows of a ranked list."""

import numpy as np

from nbgui.core.model.final_classes import ClassNames
from nbgui.core.model.listing import Listing
from nbgui.core.model.prediction import Classified
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.workflows.finishing import given_classes


def ranked_rows(classified: Classified, listing: Listing, new_names: ClassNames) -> tuple[Ints, Floats]:
    """Return the rows that the list keeps, in order, and their sort keys."""
    assert listing.rank is not None
    keys = listing.sort_keys(classified.answers)
    if listing.skips_known:
        others = np.flatnonzero(~has_class(classified, new_names.get(listing.rank, listing.rank)))
        rows = others[listing.first_rows(keys[:, others])]
    else:
        rows = listing.first_rows(keys)
    return rows, keys[:, rows]


def has_class(classified: Classified, name: str | None) -> Flags:
    """Mark the rows whose own class column gives them that class."""
    column = classified.table.columns.get(classified.model.schema.target or "")
    if column is None:
        return np.zeros(len(classified.table), bool)
    given = given_classes(column, classified.model)
    return np.asarray(np.array([*(label == name for label in given.labels.to_pylist()), False])[given.codes])
