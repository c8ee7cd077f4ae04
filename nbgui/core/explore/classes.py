"""The rows to explore, by class."""

from dataclasses import replace

import numpy as np

from nbgui.core.data.cases import Examples, TrainingData
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import Dataset
from nbgui.core.runtime.arrays import Ints


def class_places(dataset: Dataset) -> Ints:
    """Map each label of the class column to its index among the classes that occur; -1 for one that does not."""
    assert dataset.schema.target is not None
    classes = dataset.included[dataset.schema.target].categories
    met = np.bincount(classes.codes + 1, minlength=len(classes.labels) + 1)[1:] > 0
    return np.where(met, np.cumsum(met) - 1, -1)


def explored_rows(dataset: Dataset) -> Examples:
    """Return the rows that a model would learn from or, without classes, all rows in one class named ""."""
    table = dataset.included
    if dataset.schema.target is not None:
        examples, places = TrainingData(dataset).sample, class_places(dataset)
        if len(examples):
            return replace(examples, classes=examples.classes.filter(places >= 0), labels=places[examples.labels])
    return Examples(table, classes=strings_of([""]), labels=np.zeros(len(table), np.intp))


def has_classes(examples: Examples) -> bool:
    return bool(examples.classes[0].as_py())
