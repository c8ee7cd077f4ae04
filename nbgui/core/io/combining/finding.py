"""Finds the like tables that a folder, an archive or a workbook holds."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from nbgui.core.io.combining import file_names
from nbgui.core.io.layout.names import matched, name_key
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.io.readers import folder
from nbgui.core.io.readers.members import folder_members
from nbgui.core.runtime.progress import Progress

_MOST_ROWS_TRIED = 20_000
"""Beside a longer sheet, others are read only if their names say that they are periods."""
_LONGEST_HEADINGS = 2**16
_ROWS_COMPARED = 50


def tables_in_folder(path: Path, progress: Progress) -> list[str]:
    """List a folder's table files in time order. Empty for a folder of documents."""
    if not any(_is_table(file.name) for file in path.rglob("*")):
        return file_names.in_time_order(_tables_under_other_endings(path))
    members = [one for one in folder_members(path, progress) if not folder.is_description(one)]
    tables = [str(one.path) for one in members if _is_table(one.path.name)]
    documents = folder.documents_among(members)
    in_subfolders = sum(len(one.path.parts) > 1 for one in documents)
    if in_subfolders > len(tables) or (len(tables) == 1 and len(documents) > 1):
        return []
    return file_names.in_time_order(tables)


def sheets_to_try(first: RawTable) -> list[str]:
    """List the sheets or archived files that may continue the one that was opened, with it and in their order."""
    opened = first.layout.sheet
    guess = next((one for one in first.notices if one.code in ("sheet_guessed", "member_guessed")), None)
    if opened is None or guess is None or file_names.is_for_training_or_testing(opened):
        return []
    others, is_archive = guess.parameters["others"], guess.code == "member_guessed"
    assert isinstance(others, tuple)
    names = [name for name in first.sheets if name == opened or name in others]
    if periods := [name for name in names if name != opened and file_names.are_periods([opened, name])]:
        return file_names.in_time_order([opened, *periods])
    if file_names.may_be_a_version(opened) or (first.row_count > _MOST_ROWS_TRIED and not is_archive):
        return []
    names = [name for name in names if name == opened or _is_table(name) or not is_archive]
    names = [name for name in names if not file_names.may_be_a_part_or_version(name)]
    return file_names.in_time_order(names) if is_archive else names


def are_alike(first: RawTable, other: RawTable) -> bool:
    """Whether two tables have most of their columns in common."""
    if 0 in (first.layout.header_row, other.layout.header_row):
        return len(first.names) == len(other.names)
    return 2 * len(matched(first.names, other.names)) > max(len(first.names), len(other.names))


def continues(first: RawTable, other: RawTable) -> bool:
    """Whether a sheet has the same headings as the first and other rows, and so is no copy or extract of it."""
    if first.names != other.names or first.layout.header_row == 0:
        return False
    ours, theirs = _first_rows(first), _first_rows(other)
    return 2 * len(ours & theirs) <= min(len(ours), len(theirs))


def most_usual(tables: Sequence[RawTable]) -> RawTable:
    """Return the first table with the commonest set of columns; of equally common ones, with the widest."""
    shapes = [frozenset(map(name_key, table.names)) for table in tables]
    counts = Counter(shapes)
    return tables[shapes.index(max(counts, key=lambda shape: (counts[shape], len(shape))))]


def _tables_under_other_endings(path: Path) -> list[str]:
    """List a flat folder's JSON files, or its text files if they all start with the same line of headings."""
    files = [file for file in path.iterdir() if not file.name.startswith(".")]
    if len(files) < 2 or not all(file.is_file() and file.suffix == files[0].suffix for file in files):
        return []
    if files[0].suffix.lower() != ".json":
        headings = _first_line(files[0])
        if not re.search(rb"[\t;,|]\S", headings) or any(_first_line(file) != headings for file in files):
            return []
    return [file.name for file in files]


def _first_line(file: Path) -> bytes:
    with suppress(OSError), file.open("rb") as stream:  # reading the folder will say what is wrong
        return stream.readline(_LONGEST_HEADINGS)
    return b""


def _is_table(name: str) -> bool:
    plain = name.lower().removesuffix(".gz").removesuffix(".bz2").removesuffix(".xz")
    return PurePosixPath(plain).suffix in folder.TABLE_ENDINGS


def _first_rows(table: RawTable) -> set[tuple[str, ...]]:
    return set(zip(*(cells.strings[:_ROWS_COMPARED].to_pylist() for cells in table.columns), strict=True))
