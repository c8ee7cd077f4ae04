"""Everything the user can decide about a data source. `None` means "guess".

The values are immutable and encode as JSON, so undo and the project just keep one.
Imports nothing heavy: the window needs these before its first paint.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from pathlib import Path, PureWindowsPath
from typing import Self

from msgspec import field
from msgspec.structs import replace

from nbgui.core.contract.edits import AddedColumn, Relabelling, UnplacedEdit
from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.contract.saved import Saved

MODEL_ENDING = ".nbmodel"
PROJECT_ENDING = ".nbproject"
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

MAX_ADDED_ROWS = 1_000_000
NO_GROUP = NO_CLASS = ""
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


NEW_TABLE = Source()
"""The source of a table that holds only what the user types into it."""
OPENED = Source(".")
"""In a list of sources, whatever the user opened."""


class Join(Saved, frozen=True):
    """How a source's rows are matched to the table's. The columns are guessed unless they are named."""

    ours: str | None = field(name="ours", default=None)
    """The table's column of IDs, as its source names it."""
    theirs: str | None = field(name="theirs", default=None)
    gives_class: bool = field(name="gives_class", default=False)
    """Only its class column is brought in, as the one to predict."""


class ReadOptions(Saved, frozen=True):
    """How the source is cut into cells."""

    encoding: str | None = field(name="encoding", default=None)
    separator: str | None = field(name="separator", default=None)
    """One character; " " for runs of white space; "\\n" for one document a line."""
    header_row: int | None = field(name="header_row", default=None)
    """Counted from 1; 0 for no header."""
    sheet: str | None = field(name="sheet", default=None)
    """A workbook's sheet, a web page's table or an archive's file."""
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
    transposed: bool | None = field(name="transposed", default=None)
    """The source's rows are the table's columns."""
    sources: tuple["TableSource", ...] = field(name="sources", default=())
    """All that the table is made of, each with its own reading options. Empty if that is only what was opened."""
    paired_columns: tuple[tuple[str, str], ...] = field(name="paired_columns", default=())
    """Pairs of a name in some stacked files, and the name of the same column in the table."""
    files_are_classes: bool | None = field(name="files_are_classes", default=None)
    """Each stacked file is named after the class of its rows."""

    def __post_init__(self) -> None:
        if self.sources and all(one.join for one in self.sources):
            raise ValueError("a table needs a source that is not joined")

    @property
    def listed(self) -> tuple["TableSource", ...]:
        return self.sources or (TableSource(OPENED, self.of_one_source()),)

    @property
    def has_class_file(self) -> bool:
        return any(one.join and one.join.gives_class for one in self.sources)

    @property
    def reads_opened(self) -> bool:
        """Whether what was opened is itself a source, as a folder whose files are listed is not."""
        return any(one.source == OPENED for one in self.listed)

    def of_one_source(self) -> Self:
        """Leave out the options that are about several sources."""
        return replace(self, sources=(), paired_columns=(), files_are_classes=None)

    def with_sources(self, sources: Sequence["TableSource"]) -> "ReadOptions":
        """Return the options of a table that is made of these sources."""
        if len(sources) == 1 and sources[0].source == OPENED:
            first = sources[0].reading
            return replace(first, paired_columns=self.paired_columns, files_are_classes=self.files_are_classes)
        return ReadOptions(
            decimal_mark=self.decimal_mark,
            day_first=self.day_first,
            sources=tuple(sources),
            paired_columns=self.paired_columns,
            files_are_classes=self.files_are_classes,
        )

    def with_source_read_as(self, index: int, reading: "ReadOptions") -> "ReadOptions":
        """Change the reading options of one of the `listed` sources."""
        sources = list(self.listed)
        sources[index] = replace(sources[index], reading=reading.of_one_source())
        return self.with_sources(sources)

    def paths(self, opened: Source) -> list[str]:
        """List the files and folders that the table is read from, and what was opened."""
        sources = (opened, *(one.located(opened) for one in self.sources))
        return list(dict.fromkeys(source.path for source in sources if source.path is not None))


class TableSource(Saved, frozen=True):
    """One source of a table. Its rows go under the others', unless it is joined."""

    source: Source = field(name="source")
    """`OPENED`, a path within an opened folder, an absolute path, or text."""
    reading: ReadOptions = field(name="reading", default_factory=ReadOptions)
    join: Join | None = field(name="join", default=None)
    fingerprint: str = field(name="fingerprint", default="")
    """Of the file's content when a project last read it."""
    has_own_classes: bool = field(name="has_own_classes", default=False)
    """The other files' names are the class, but this one's is not: it has a column for that, or blanks."""

    def located(self, opened: Source) -> Source:
        if self.source == OPENED:
            return opened
        path = self.source.path
        if path is None or opened.path is None or PureWindowsPath(path).anchor:
            return self.source
        return Source(str(Path(opened.path, path)))

    def member(self, name: str) -> Self:
        """Return a file of this folder, read with the same options."""
        return replace(self, source=Source(Path(self.source.path or "", name).as_posix()))

    def name(self, opened: Source) -> str:
        """Name its file, and its sheet if it has one. Empty for text."""
        file = printable_path(self.located(opened).path or "").name
        return f"{file} [{self.reading.sheet}]" if self.reading.sheet else file


def printable_path(path: str) -> PureWindowsPath:
    """Split a path at either kind of slash, and replace the bytes in it that are not Unicode."""
    return PureWindowsPath(path.encode(errors="replace").decode())


class ColumnChoice(Saved, frozen=True, cache_hash=True):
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
    cut_points: tuple[float, ...] = field(name="cut_points", default=())
    """Where the `ranges` meet, rising. Without these, the ranges are about equally full."""
    renamed_values: tuple[tuple[str, str], ...] = field(name="renamed_values", default=())
    """Pairs of a category's value and the name that it is shown by. Values with one name are merged."""
    order: tuple[str, ...] = field(name="order", default=())
    """Of a category's values, by the names that they are shown by."""
    relabellings: tuple[Relabelling, ...] = field(name="relabellings", default=())
    """Oldest first. They are already made in the edited cells, and tell what an earlier name of a class is now."""


class DataChoices(Saved, frozen=True):
    reading: ReadOptions = field(name="reading", default=ReadOptions())
    target: str | None = field(name="target", default=None)
    """The class column, or `NO_CLASS`."""
    weight: str | None = field(name="weight", default=None)
    columns: dict[str, ColumnChoice] = field(name="columns", default_factory=dict)
    missing_markers: tuple[str, ...] | None = field(name="missing_markers", default=None)
    excluded_rows: frozenset[int] = field(name="excluded_rows", default=frozenset())
    """Positions among the data rows, from 0."""
    edited_cells: dict[str, dict[int, str]] = field(name="edited_cells", default_factory=dict)
    """What the user typed, by column and then by position. Labels are the edited cells of a class column."""
    group: str | None = field(name="group", default=None)
    """The column that says which rows belong together, such as a patient's visits; or `NO_GROUP`."""
    added_rows: int = field(name="added_rows", default=0)
    """How many rows follow the source's. Their cells are among the `edited_cells`."""
    added_columns: tuple[AddedColumn, ...] = field(name="added_columns", default=())
    renamed_columns: dict[str, str] = field(name="renamed_columns", default_factory=dict)
    """New names, by the source's. Every other choice uses the new names."""
    label_notes: dict[str, LabelNotes] = field(name="label_notes", default_factory=dict)
    """By class column."""
    unplaced: tuple[UnplacedEdit, ...] = field(name="unplaced", default=())

    def __post_init__(self) -> None:
        if not 0 <= self.added_rows <= MAX_ADDED_ROWS:
            raise ValueError("added rows are out of range")

    @property
    def corrected_labels(self) -> Mapping[int, str]:
        """The classes that the user gave to rows of the chosen class column, by position."""
        return self.edited_cells.get(self.target or "", {})

    @property
    def edited_cell_count(self) -> int:
        return sum(map(len, self.edited_cells.values()))

    @property
    def touched_rows(self) -> frozenset[int]:
        """The positions that any edit or note refers to."""
        return self.excluded_rows.union(*self.edited_cells.values(), *(one.rows for one in self.label_notes.values()))

    @property
    def has_row_edits(self) -> bool:
        return bool(self.excluded_rows or self.edited_cells or self.added_rows)

    @property
    def has_edits(self) -> bool:
        """Whether the user has put anything of their own into the table."""
        return bool(self.has_row_edits or self.added_columns or self.label_notes or self.unplaced)

    def column_names(self, source_names: Iterable[str]) -> list[str]:
        """Name every column of the table, given the source's."""
        renamed = [self.renamed_columns.get(name, name) for name in source_names]
        return [*renamed, *(column.name for column in self.added_columns)]

    def without_row_edits(self) -> Self:
        return replace(self, excluded_rows=frozenset(), edited_cells={}, added_rows=0, unplaced=())

    def with_columns(self, names: Iterable[str], **changes: object) -> Self:
        changed = {name: replace(self.columns.get(name, ColumnChoice()), **changes) for name in names}
        return replace(self, columns=self.columns | changed)
