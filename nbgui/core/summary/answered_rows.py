"""The rows of a table, or of one of its files, each with its final class."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from nbgui.core.data.cases import Cases
from nbgui.core.data.cells.strings import is_among, strings_of
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import Table
from nbgui.core.data.values import Categories
from nbgui.core.evaluation.class_counts import Memberships
from nbgui.core.model.final_classes import FinalClasses
from nbgui.core.model.model import Model
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.finishing import NO_CHANGES, NameChanges, as_the_model_reads, given_classes


@dataclass(frozen=True, eq=False)
class AnsweredPiece:
    """Rows that are in memory together."""

    table: Table
    final: FinalClasses
    members: Memberships
    probabilities: Floats
    """(classes, rows) for the first of the classes of `members`."""


@dataclass(frozen=True, eq=False)
class AnsweredRows:
    """Making one costs nothing: the model answers when the rows are first asked for."""

    name: str
    model: Model
    dataset: Dataset
    renamed: NameChanges = NO_CHANGES
    file: str | None = None
    """Only the rows from this one of the stacked files."""
    _held: dict[bool, AnsweredPiece] = field(default_factory=dict, init=False)

    def files(self) -> list[Self]:
        """Give the rows of each stacked file, the earliest first. None unless there are several."""
        schema = self.dataset.schema
        if schema.round_column is None:
            return []
        reading = next(column for column in schema.columns if column.names_the_file)
        return [replace(self, name=name, file=name) for name in dict.fromkeys(reading.rename(reading.order))]

    def held(self, progress: Progress, *, model_only: bool = False) -> AnsweredPiece:
        """Answer the included rows that are in memory: all of them, unless the file is streamed."""
        if model_only not in self._held:
            self._held[model_only] = self._answered(self.dataset.included, model_only, progress)
        return self._held[model_only]

    def pieces(self, progress: Progress, *, model_only: bool = False) -> Iterator[AnsweredPiece]:
        if not self.dataset.is_sample:
            yield self.held(progress, model_only=model_only)
            return
        for table, part in self.dataset.batches(progress):
            yield self._answered(table, model_only, part)

    def all_given(self) -> tuple[Table, Memberships] | None:
        """Give the rows and their classes without asking the model, if a person gave every one."""
        table = self._own_rows(self.dataset.included)
        if self.dataset.is_sample or (given := self._given(table)) is None or (given.codes < 0).any():
            return None
        return table, Memberships.of(given, self._classes, has_tags=bool(self.model.tags))

    @property
    def _present_names(self) -> list[str | None]:
        return [self.renamed.classes.get(name, name) for name in self.model.classes]

    @property
    def _classes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, self._present_names)))

    def _own_rows(self, table: Table) -> Table:
        if self.file is None:
            return table
        files = table[self.dataset.schema.file_column or ""].categories
        return table.take(files.naming(is_among(files.labels, (self.file,)))[0])

    def _answered(self, table: Table, model_only: bool, progress: Progress) -> AnsweredPiece:
        table, present, classes = self._own_rows(table), self._present_names, self._classes
        answers = self.model.classify(Cases(as_the_model_reads(table, self.model, self.renamed)), progress)
        final = FinalClasses.of(None if model_only else self._given(table), answers, self.renamed.classes)
        probabilities = answers.probabilities
        if len(classes) < len(present):  # some were merged or deleted
            probabilities = np.array([[old == new for old in present] for new in classes], float) @ probabilities
        cells = Categories(final.codes - 1, strings_of(final.labels[1:]))
        members = Memberships.of(cells, classes, has_tags=bool(self.model.tags))
        return AnsweredPiece(table, final, members, probabilities)

    def _given(self, table: Table) -> Categories | None:
        target = self.dataset.schema.target
        return None if target is None else given_classes(table[target], self.model)
