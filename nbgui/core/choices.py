"""Everything the user can decide about a data source. `None` means "guess".

The values are immutable and encode as JSON, so undo, crash recovery and per-file memory all just keep one.
Imports nothing heavy: the window needs these before its first paint.
"""

from enum import StrEnum

from msgspec import Struct


class Kind(StrEnum):
    CATEGORY = "category"
    NUMBER = "number"
    TEXT = "text"
    DATE = "date"
    ID = "id"


class Source(Struct, frozen=True):
    """A file or folder by its path, or text that was pasted or typed."""

    path: str | None = None
    text: str | None = None


class ReadOptions(Struct, frozen=True):
    """How the source is cut into cells."""

    encoding: str | None = None
    separator: str | None = None
    """One character; " " for runs of white space; "\\n" for one document a line."""
    header_row: int | None = None
    """Counted from 1; 0 for no header."""
    sheet: str | None = None
    class_file: str | None = None
    """A second file that holds the class of each row."""


class ColumnChoice(Struct, frozen=True):
    kind: Kind | None = None
    used: bool | None = None
    decimal_mark: str | None = None
    day_first: bool | None = None
    join_spellings: bool | None = None
    ranges: int | None = None
    """Cut the numbers into this many ranges, which become categories."""


class DataChoices(Struct, frozen=True):
    reading: ReadOptions = ReadOptions()
    target: str | None = None
    weight: str | None = None
    columns: dict[str, ColumnChoice] = {}
    missing_markers: tuple[str, ...] | None = None
    excluded_rows: frozenset[int] = frozenset()
    """Positions among the data rows, from 0."""
    corrected_labels: dict[int, str] = {}
    """The class that the user gave a row, by its position."""
