"""How often the model was right in each file, on the rows that a person checked."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from nbgui.core.data.dataset import Dataset
from nbgui.core.data.tag_lists import split_tags
from nbgui.core.data.tagging import class_cells, has_tags, notes_of
from nbgui.core.runtime.arrays import count_codes


@dataclass(frozen=True)
class Round:
    file: str | None
    """None in a table of one file, or whose files are its classes."""
    rows: int
    checked: int
    """The rows that the model had answered, and that a person then confirmed or corrected."""
    right: int


def rounds_of(dataset: Dataset) -> list[Round]:
    """List the files in which a person has checked any answer, in their order."""
    said, table = notes_of(dataset).model_said, dataset.table
    if not said or dataset.schema.target is None:
        return []
    rows = np.flatnonzero(np.isin(table.positions, list(said.keys() - dataset.choices.excluded_rows)))
    given, are_tags = class_cells(dataset), has_tags(dataset)
    rows = rows[given.codes[rows] >= 0]
    names: list[str | None] = [None]
    files, sizes = np.zeros(len(rows), np.intp), [len(dataset.included)]
    if (column := dataset.schema.round_column) is not None:
        of_rows = table[column].categories
        names, files = of_rows.labels.to_pylist(), of_rows.codes[rows]
        sizes = count_codes(dataset.included[column].categories.codes, len(names)).tolist()
    cells = given.labels.take(given.codes[rows]).to_pylist()
    checked, right = Counter(files.tolist()), Counter[int]()
    for position, file, cell in zip(table.positions[rows].tolist(), files.tolist(), cells, strict=True):
        right[file] += _are_same_tags(said[position], cell) if are_tags else said[position] == cell
    return [Round(name, sizes[file], checked[file], right[file]) for file, name in enumerate(names) if checked[file]]


def _are_same_tags(said: str, given: str) -> bool:
    return bool(said) and set(split_tags(said.casefold())) == set(split_tags(given.casefold()))
