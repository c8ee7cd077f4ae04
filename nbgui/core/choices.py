"""Everything the user can decide about a data source. `None` means "guess".

The values are immutable and encode as JSON, so undo, crash recovery and per-file memory all just keep one.
Imports nothing heavy: the window needs these before its first paint.
"""

from collections.abc import Iterable
from enum import StrEnum
from typing import Self

from msgspec import field
from msgspec.structs import replace

from nbgui.core.saved import Saved

MODEL_ENDING = ".nbmodel"
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "gb18030": "GB18030 (GBK)",
    "cp950": "Big5",
    "big5hkscs": "Big5-HKSCS",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp1253": "Windows-1253",
    "cp1254": "Windows-1254",
    "cp1255": "Windows-1255",
    "cp1256": "Windows-1256",
    "cp932": "Shift JIS",
    "cp949": "EUC-KR",
    "mac-roman": "Mac Roman",
}
"""The encodings on offer: Python's name for each, and the name that users know."""

NO_GROUP = ""
SPACES = " "
LINES = "\n"
SPREADSHEET_ERRORS = (
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#FIELD!", "#ERROR!"),
    *("#BLOCKED!", "#CONNECT!", "#BUSY!", "#UNKNOWN!", "#EXTERNAL!", "#PYTHON!", "#TIMEOUT!", "#GETTING_DATA"),
)
DEFAULT_MISSING_MARKERS = ("?", "NaN", "nan", "NULL", "\\N", *SPREADSHEET_ERRORS)
"""Blank in every column but one of text. Among numbers and dates, so are "NA", "n/a", "-" and the like."""


class UnevenRows(StrEnum):
    """What to do with a line that has too few or too many cells."""

    SKIP = "skip"
    KEEP = "keep"
    """Missing cells are blank; extra cells stay together in the last column."""


class Kind(StrEnum):
    CATEGORY = "category"
    NUMBER = "number"
    TEXT = "text"
    DATE = "date"
    ID = "id"


class Source(Saved, frozen=True):
    """A file or folder by its path, or text that was pasted or typed."""

    path: str | None = field(name="path", default=None)
    text: str | None = field(name="text", default=None)


class ReadOptions(Saved, frozen=True):
    """How the source is cut into cells."""

    encoding: str | None = field(name="encoding", default=None)
    separator: str | None = field(name="separator", default=None)
    """One character; " " for runs of white space; "\\n" for one document a line."""
    header_row: int | None = field(name="header_row", default=None)
    """Counted from 1; 0 for no header."""
    sheet: str | None = field(name="sheet", default=None)
    """A workbook's sheet, a web page's table or an archive's file."""
    class_file: str | None = field(name="class_file", default=None)
    """A second file that holds the class of each row."""
    quotes: bool | None = field(name="quotes", default=None)
    """Whether quotation marks wrap cells. If not, they are ordinary characters."""
    uneven_rows: UnevenRows | None = field(name="uneven_rows", default=None)
    """None refuses the file and names the lines."""
    keep_all_rows: bool = field(name="keep_all_rows", default=False)
    """Units, totals and notes under the header are read as data."""
    last_row: int | None = field(name="last_row", default=None)
    """Only so many data rows are read, as when another table follows."""
    replace_bad_bytes: bool = field(name="replace_bad_bytes", default=False)
    decimal_mark: str | None = field(name="decimal_mark", default=None)
    """For every column that has no choice of its own, as in a file to classify."""
    day_first: bool | None = field(name="day_first", default=None)


class ColumnChoice(Saved, frozen=True):
    kind: Kind | None = field(name="kind", default=None)
    used: bool | None = field(name="used", default=None)
    decimal_mark: str | None = field(name="decimal_mark", default=None)
    day_first: bool | None = field(name="day_first", default=None)
    join_spellings: bool | None = field(name="join_spellings", default=None)
    ranges: int | None = field(name="ranges", default=None)
    """Cut the numbers into this many ranges, which become categories."""
    reads_bounds: bool | None = field(name="reads_bounds", default=None)
    """Among numbers, "<5" and "5+" are read as 5. If not, they are blank."""
    missing_codes: tuple[str, ...] = field(name="missing_codes", default=())
    """Cells that are blank in this column alone, such as 999."""
    reads_ticks: bool = field(name="reads_ticks", default=True)
    """A column of ticks and blanks is yes or no. If not, its blanks are unknown."""
    splits_options: bool = field(name="splits_options", default=True)
    """Cells like "Bus;Car" are lists of options. If not, each is one value."""


class DataChoices(Saved, frozen=True):
    reading: ReadOptions = field(name="reading", default=ReadOptions())
    target: str | None = field(name="target", default=None)
    weight: str | None = field(name="weight", default=None)
    columns: dict[str, ColumnChoice] = field(name="columns", default_factory=dict)
    missing_markers: tuple[str, ...] | None = field(name="missing_markers", default=None)
    excluded_rows: frozenset[int] = field(name="excluded_rows", default=frozenset())
    """Positions among the data rows, from 0."""
    corrected_labels: dict[int, str] = field(name="corrected_labels", default_factory=dict)
    """The class that the user gave a row, by its position."""
    group: str | None = field(name="group", default=None)
    """The column that says which rows belong together, such as a patient's visits; or `NO_GROUP`."""

    @property
    def has_row_edits(self) -> bool:
        return bool(self.excluded_rows or self.corrected_labels)

    def without_row_edits(self) -> Self:
        return replace(self, excluded_rows=frozenset(), corrected_labels={})

    def with_columns(self, names: Iterable[str], **changes: object) -> Self:
        changed = {name: replace(self.columns.get(name, ColumnChoice()), **changes) for name in names}
        return replace(self, columns=self.columns | changed)
