"""Numbers the classes as a model would, so that each keeps its colour on every page."""

import numpy as np

from nbgui.core.data.dataset import Dataset
from nbgui.core.runtime.arrays import Ints, count_codes


def class_places(dataset: Dataset, target: str | None = None) -> Ints:
    """Map each label of the class column, or of `target`, to its index among those that occur; -1 if it does not."""
    target = target or dataset.schema.target
    assert target is not None
    classes = dataset.included[target].categories
    met = count_codes(classes.codes, len(classes.labels)) > 0
    return np.where(met, np.cumsum(met) - 1, -1)
