"""An opened source: its table, what was guessed about it, and what the user should know."""

import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from msgspec import field

from nbgui.core.cells.once import once
from nbgui.core.choices import DataChoices, ReadOptions, Source
from nbgui.core.messages import Notice
from nbgui.core.progress import Progress
from nbgui.core.saved import Saved
from nbgui.core.table import ColumnReading, Table


class Schema(Saved, frozen=True):
    """Every column of the training data, in order, and their roles. It is saved in the model."""

    columns: tuple[ColumnReading, ...] = field(name="columns")
    target: str | None = field(name="target")
    weight: str | None = field(name="weight", default=None)

    @property
    def predictors(self) -> list[ColumnReading]:
        return [column for column in self.columns if column.used and column.name not in (self.target, self.weight)]


@dataclass(frozen=True)
class Dataset:
    source: Source
    choices: DataChoices
    layout: ReadOptions
    """How the source was read, guesses filled in. What does not apply to it is None."""
    sheets: tuple[str, ...]
    schema: Schema
    table: Table
    """What the window shows: every row, or a sample spread over a file too large to hold. Excluded rows are in it."""
    is_sample: bool
    row_count: int
    """Of the whole source, excluded rows too. Only for the first rows shown while a file loads is it an estimate."""
    notices: tuple[Notice, ...]
    stream: Callable[[Progress], Iterator[tuple[Table, Progress]]] | None = dataclasses.field(default=None, repr=False)
    """Reads every row again, if `is_sample`."""
    version: str = ""
    """Of the source, when it was read."""
    groundwork: object = dataclasses.field(default=None, repr=False, compare=False)
    """What the reader keeps so that a changed choice needs no second reading."""

    @once
    def included(self) -> Table:
        """`table` without the excluded rows. The same object at each call."""
        return self._without_excluded(self.table)

    def batches(self, progress: Progress) -> Iterator[tuple[Table, Progress]]:
        """Every included row of the source in order, each batch with its stretch of `progress`.

        That is `included` itself, once, unless `is_sample`: then the file is streamed in bounded memory,
        and the last batch's `notices` say what was found on the way.
        """
        if self.stream is None:
            yield self.included, progress
            return
        for table, stretch in self.stream(progress):
            yield self._without_excluded(table), stretch

    def _without_excluded(self, table: Table) -> Table:
        excluded = self.choices.excluded_rows
        if not excluded:
            return table
        return table.take(np.flatnonzero(~np.isin(table.positions, np.fromiter(excluded, np.int64, len(excluded)))))
