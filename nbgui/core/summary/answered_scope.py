"""Lets Explore and the report compare all rows by their final class. What is trained on never changes."""

from collections.abc import Callable
from dataclasses import replace
from threading import Lock

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import Column
from nbgui.core.data.tag_lists import TagLists
from nbgui.core.data.values import Categories, positions_in, unite_labels
from nbgui.core.explore.scope import Scope
from nbgui.core.model.final_classes import FinalClasses
from nbgui.core.runtime.arrays import Floats, Ints
from nbgui.core.runtime.caching import locked_cached_property
from nbgui.core.runtime.progress import Progress

FindFinal = Callable[[Progress], FinalClasses | None]


def rows_without_class(dataset: Dataset) -> int:
    target = dataset.schema.target
    return 0 if target is None else dataset.included[target].missing


def needs_answers(dataset: Dataset) -> bool:
    """Whether most rows have no class, so that those which have one cannot stand for the table."""
    return 2 * rows_without_class(dataset) > len(dataset.included)


def with_answers(scope: Scope, find_final: FindFinal) -> Scope:
    """Fill the blanks of the class column with the model's answers.

    `find_final` gives the final class of every held row, if any model can. Unless it is cancelled, it is called once.
    """
    dataset = scope.dataset
    assert dataset.schema.target is not None
    column = _FinalColumn(dataset.table[dataset.schema.target], find_final)
    table = replace(dataset.table, columns=dataset.table.columns | {dataset.schema.target: column})

    def answered_positions() -> Ints:
        return table.positions[:0] if column.final is None else table.positions[column.final.by_model]

    def expected(examples: Examples) -> Floats:
        rows = np.searchsorted(table.positions, examples.table.positions[examples.rows])
        return examples.class_weights if column.final is None else _expected(column.final, rows, examples)

    answered = replace(dataset, table=table, stream=None)
    return replace(
        scope, dataset=answered, find_answered=answered_positions, find_expected=expected, prepare=column.find
    )


def _expected(final: FinalClasses, rows: Ints, examples: Examples) -> Floats:
    """Add up the probabilities of the rows that the model answered. A class that it does not know keeps its count."""
    is_given, weights = final.by_person[rows], examples.row_weights
    given = np.bincount(examples.labels, weights * is_given, len(examples.classes))
    sums = final.answers.probabilities[:, rows] @ (weights * ~is_given)
    places = positions_in(strings_of(final.answers.classes), examples.classes)
    return np.where(places >= 0, given + sums[places], examples.class_weights)


class _FinalColumn(Column):
    def __init__(self, given: Column, find_final: FindFinal) -> None:
        self.reading, self.heading = given.reading, given.heading
        self._by_people, self._find_final = given, find_final
        self._found: list[FinalClasses | None] = []
        self._finding = Lock()

    def find(self, progress: Progress) -> FinalClasses | None:
        with self._finding:
            if not self._found:
                self._found.append(self._find_final(progress))
        return self._found[0]

    @property
    def final(self) -> FinalClasses | None:
        return self.find(Progress())

    @locked_cached_property
    def store(self) -> Cells:
        return self._by_people.store if self.final is None else Cells(self.final.cells)

    @locked_cached_property
    def categories(self) -> Categories:
        """The classes keep their order, and with it their colours."""
        if self.final is None:
            return self._by_people.categories
        cells = Categories(self.final.codes - 1, strings_of(self.final.labels[1:]))
        if self.reading.tag is not None:
            return TagLists(cells).categories(self.reading.tag)
        labels, places = unite_labels(self._by_people.categories.labels, cells.labels)
        return Categories(np.append(places, -1)[cells.codes], labels)
