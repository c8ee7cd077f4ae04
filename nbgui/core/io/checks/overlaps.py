"""Finds the rows that stacked files have in common, as exports of overlapping periods do."""

from collections import Counter
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from nbgui.core.contract.messages import Fix, Notice
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.repeats import repeated_rows
from nbgui.core.io.combining.ids import counts_the_rows
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress

_REPEATS = "repeated_rows"


def with_overlaps_named(notices: list[Notice], dataset: Dataset, raw: RawTable, progress: Progress) -> list[Notice]:
    """Put a notice of overlapping files first, in place of the one about repeated rows."""
    table, choices = dataset.included, dataset.choices
    stacked = [part for part in raw.parts if part.entry.join is None]
    starts = np.cumsum([0, *(part.raw.row_count for part in stacked)])
    compared = [choices.renamed_columns.get(name, name) for name in _exported_columns(raw, starts)]
    schema = dataset.schema
    is_file_unused = not table[schema.file_column or ""].reading.used
    has_same_columns = is_file_unused and len(compared) == len(table.columns) - 1
    was_searched = has_same_columns and schema.weight is None and schema.predictors
    if was_searched and all(notice.code != _REPEATS for notice in notices):
        return notices  # the check of health has compared the same columns
    originals = repeated_rows(table, compared, progress) if len(table) and stacked else None
    if originals is None:
        return notices
    files = np.searchsorted(starts, table.positions, "right") - 1
    surplus = _surplus_rows(originals, files, len(stacked))
    if not len(surplus):
        return notices
    overlapping = np.union1d(files[surplus], files[originals[surplus]])
    parameters = {"count": len(surplus), "files": tuple(stacked[file].name for file in overlapping)}
    excluded = choices.excluded_rows.union(table.positions[surplus].tolist())
    fix = Fix("keep_each_row_once", replace(choices, excluded_rows=excluded))
    overlap = Notice("files_overlap", parameters, warning=True, fixes=(fix,))
    return [overlap, *(notice for notice in notices if notice.code != _REPEATS)]


def _exported_columns(raw: RawTable, starts: Ints) -> list[str]:
    """List the columns that every file has, but for one that only numbers the rows of each."""
    declared = raw.declared
    others = {declared.file_column, *declared.in_some_files, *declared.joined_on}

    def numbers_each_file(cells: Cells) -> bool:
        return all(counts_the_rows(Cells(cells.strings[start:end])) for start, end in pairwise(starts))

    columns = zip(raw.names, raw.columns, strict=True)
    return [name for name, cells in columns if name not in others and (cells.is_parsed or not numbers_each_file(cells))]


def _surplus_rows(originals: Ints, files: Ints, file_count: int) -> Ints:
    """Find the rows that an earlier file has too. A row that one file has twice stays twice."""
    repeated = np.flatnonzero(np.bincount(originals)[originals] > 1)
    seen: Counter[tuple[int, int]] = Counter()
    kept: Counter[int] = Counter()
    surplus = []
    for row, original, file in zip(
        repeated.tolist(), originals[repeated].tolist(), files[repeated].tolist(), strict=True
    ):
        seen[original, file] += 1
        if seen[original, file] > kept[original]:
            kept[original] += 1
        elif file < file_count:  # a typed row is in no file
            surplus.append(row)
    return np.array(surplus, np.int64)
