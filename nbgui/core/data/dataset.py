"""An opened source: its table, what was guessed about it, and what the user should know."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from msgspec import field

from nbgui.core.contract.choices import DataChoices, ReadOptions, Source
from nbgui.core.contract.messages import Notice
from nbgui.core.contract.saved import Saved
from nbgui.core.data.cells.spellings import natural_order
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.table import ColumnReading, Table, range_labels
from nbgui.core.data.values import positions_in
from nbgui.core.runtime.caching import locked_cached_property
from nbgui.core.runtime.progress import Progress


class Schema(Saved, frozen=True):
    """Every column of the training data, in order, and their roles. It is saved in the model."""

    columns: tuple[ColumnReading, ...] = field(name="columns")
    target: str | None = field(name="target")
    weight: str | None = field(name="weight", default=None)
    group: str | None = field(name="group", default=None)
    """Rows that share this column's value are validated together. It is never a predictor."""

    @property
    def predictors(self) -> list[ColumnReading]:
        roles = (self.target, self.weight, self.group)
        return [column for column in self.columns if column.used and column.name not in roles]

    @property
    def file_column(self) -> str | None:
        """The column that names each row's file, in a table of stacked files."""
        return next((column.name for column in self.columns if column.names_the_file), None)

    @property
    def round_column(self) -> str | None:
        """The column of files, unless their names are the classes."""
        return None if self.file_column == self.target else self.file_column

    def joined_among(self, names: Iterable[str]) -> dict[str, tuple[str, ...]]:
        """List those of the columns that came from another file, by the column of IDs that matched them."""
        wanted, joined = set(names), dict[str, tuple[str, ...]]()
        for column in self.columns:
            if column.joined_on and column.name in wanted:
                joined[column.joined_on] = (*joined.get(column.joined_on, ()), column.name)
        return joined

    def inputs_of(self, names: Iterable[str]) -> tuple[str, ...]:
        """List the columns that a case must give: these, with each derived one replaced by its operands."""
        needed = set(names)
        for column in reversed(self.columns):
            if column.derivation is not None and column.name in needed:
                needed = (needed - {column.name}).union(column.derivation.operands)
        return tuple(column.name for column in self.columns if column.name in needed)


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
    empty_rows: int = 0
    """Records between data rows that have separators and no values. They are not in `table`."""
    version: str = ""
    """Identifies the content of the source, if the dataset belongs to a project."""

    @property
    def paths(self) -> list[str]:
        """The files and folders that it was read from."""
        return self.choices.reading.paths(self.source)

    @locked_cached_property
    def included(self) -> Table:
        """`table` without the excluded rows. The same object at each call."""
        return self._without_excluded(self.table)

    def batches(self, progress: Progress) -> Iterator[tuple[Table, Progress]]:
        """Every included row of the source in order, each batch with its part of `progress`.

        That is `included` itself, once, unless `is_sample`: then the file is streamed in bounded memory,
        and the last batch's `notices` say what was found on the way.
        """
        if self.stream is None:
            yield self.included, progress
            return
        for table, subprogress in self.stream(progress):
            yield self._without_excluded(table), subprogress

    def _without_excluded(self, table: Table) -> Table:
        excluded = self.choices.excluded_rows
        if not excluded:
            return table
        return table.take(np.flatnonzero(~np.isin(table.positions, np.fromiter(excluded, np.int64, len(excluded)))))


def in_class_order(classes: pa.StringArray, dataset: Dataset) -> pa.StringArray:
    """Sort classes as the class column says: in its own order, ranges from low to high, or else naturally."""
    reading = next((column for column in dataset.schema.columns if column.name == dataset.schema.target), None)
    if reading is not None and reading.range_edges:
        classes = classes.take(np.argsort(positions_in(range_labels(reading.range_edges), classes)))
    else:
        classes = classes.take(natural_order(classes))
    return strings_of(reading.in_order(classes.to_pylist())) if reading is not None and reading.order else classes
