"""The TF-IDF weighting that models and the scatter share."""

import numpy as np

from nbgui.core.data.values import Bag
from nbgui.core.runtime.arrays import Floats, Ints, share


def inverse_frequency(texts: float, holders: Floats | Ints) -> Floats:
    """For each word, from the number of texts that hold it."""
    return np.asarray(np.log((1 + texts) / (1 + holders)) + 1)


def weighted_amounts(bag: Bag, idf: Floats) -> Floats:
    """Each stored count times its entry of `idf`, with every text scaled to length 1."""
    amounts = bag.cells.data * idf
    owners = bag.owners
    return share(amounts, np.sqrt(np.bincount(owners, amounts**2))[owners])
