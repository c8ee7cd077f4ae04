"""The second stage of opening: a raw table with the user's cells, rows, columns and column names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.contract.choices import DataChoices
from nbgui.core.data.cells.patching import blank_cells, patch_cells
from nbgui.core.io.inference.formats import number_clues
from nbgui.core.io.inference.kinds import KindEvidence
from nbgui.core.io.layout.raw import RawBatch, RawTable
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.parallel import each_column
from nbgui.core.runtime.progress import Progress


@dataclass(frozen=True)
class EditedTable:
    raw: RawTable
    choices: DataChoices
    originals: Sequence[KindEvidence]
    """Of the source's columns, as they were read."""
    positions: Ints
    columns: dict[str, KindEvidence]
    """By present name: the source's columns, then the added ones that are not derived."""
    source_names: dict[str, str]
    """By present name."""

    def stream(self, progress: Progress) -> Iterator[RawBatch]:
        """Read every row of a source too large to hold, with the edits. Added rows join the last batch."""
        assert self.raw.stream is not None
        for batch in self.raw.stream(progress):
            positions = _with_added_rows(batch.positions, self.raw, self.choices) if batch.is_last else batch.positions
            unedited = [*batch.columns, *[blank_cells(0)] * (len(self.columns) - len(batch.columns))]
            columns = [
                patch_cells(cells, positions, self.choices.edited_cells.get(name, {}))
                for name, cells in zip(self.columns, unedited, strict=True)
            ]
            yield replace(batch, columns=columns, positions=positions)


def edit_table(raw: RawTable, choices: DataChoices, progress: Progress, earlier: EditedTable | None) -> EditedTable:
    """Apply the edits. A column whose edits are those of `earlier`, made from the same raw table, is reused."""
    originals = earlier.originals if earlier else _measure_columns(raw, progress)
    has_same_rows = earlier is not None and earlier.choices.added_rows == choices.added_rows
    positions = earlier.positions if earlier and has_same_rows else _with_added_rows(raw.positions, raw, choices)
    source_names = {choices.renamed_columns.get(name, name): name for name in raw.names}

    def edit(name: str, original: KindEvidence | None) -> KindEvidence:
        edits = choices.edited_cells.get(name, {})
        if earlier and has_same_rows and name in earlier.columns:
            was = (earlier.source_names.get(name), earlier.choices.edited_cells.get(name, {}))
            if was == (source_names.get(name), edits):
                return earlier.columns[name]
        if original is None:
            original = KindEvidence(name, blank_cells(len(positions)))
        elif original.name != name:
            original = KindEvidence(name, original.cells, declared=original.declared, is_join_key=original.is_join_key)
        cells = patch_cells(original.cells, positions, edits)
        return original if cells is original.cells else original.with_cells(cells)

    columns = {name: edit(name, original) for name, original in zip(source_names, originals, strict=True)}
    columns |= {column.name: edit(column.name, None) for column in choices.added_columns if not column.derivation}
    return EditedTable(raw, choices, originals, positions, columns, source_names)


def _with_added_rows(positions: Ints, raw: RawTable, choices: DataChoices) -> Ints:
    return np.append(positions, raw.row_count + np.arange(choices.added_rows)) if choices.added_rows else positions


def _measure_columns(raw: RawTable, progress: Progress) -> list[KindEvidence]:
    def measure(index: int) -> KindEvidence:
        is_unnamed_first = index == 0 and bool(raw.layout.header_row) and not raw.headings[0].strip()
        name, declared = raw.names[index], raw.declared
        is_join_key = name in declared.join_keys
        evidence = KindEvidence(name, raw.columns[index], is_unnamed_first, declared.kinds.get(name), is_join_key)
        if evidence.may_be_numbers:
            number_clues(evidence.cells)
        return evidence

    return each_column(measure, range(len(raw.names)), len(raw.positions), progress)
