"""An opened source: its table, what was guessed about it, and what the user should know."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import Struct

from nbgui.core.choices import DataChoices, ReadOptions, Source
from nbgui.core.messages import Notice
from nbgui.core.progress import Progress
from nbgui.core.table import ColumnReading, Table


class Schema(Struct, frozen=True):
    """Every column of the training data, in order, and their roles. It is saved in the model."""

    columns: tuple[ColumnReading, ...]
    target: str | None
    weight: str | None = None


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
    """Of the whole source; an estimate if `is_sample`."""
    notices: tuple[Notice, ...]

    @property
    def included(self) -> Table:
        """`table` without the excluded rows. The same object at each call."""
        raise NotImplementedError

    def batches(self, progress: Progress) -> Iterator[tuple[Table, Progress]]:
        """Every included row of the source in order, each batch with its stretch of `progress`.

        That is `included` itself, once, unless `is_sample`: then the file is streamed in bounded memory.
        """
        raise NotImplementedError
