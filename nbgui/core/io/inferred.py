"""The third stage of opening: how each column of an edited table is read, and which has which role."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from msgspec.structs import replace

from nbgui.core.contract.choices import DEFAULT_MISSING_MARKERS, ColumnChoice, DataChoices, Kind
from nbgui.core.contract.edits import Relabelling, relabelled_names
from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.data.cells.number_block import WIDE_COLUMNS
from nbgui.core.data.cells.store import Cells, taken
from nbgui.core.data.cells.strings import strings_of, tidied
from nbgui.core.data.derived import derive_cells
from nbgui.core.data.ratings import rating_order
from nbgui.core.data.table import Column, ColumnReading
from nbgui.core.io.checks.roles import refuse_plainly_too_many_classes
from nbgui.core.io.edited import EditedTable
from nbgui.core.io.inference.alike import AlikeColumns
from nbgui.core.io.inference.columns import FileConventions, InferredColumn, conventions_of, infer_column
from nbgui.core.io.inference.group import guess_group
from nbgui.core.io.inference.kinds import KindEvidence
from nbgui.core.io.inference.target import TargetGuess, guess_target
from nbgui.core.io.layout.declared import Declared
from nbgui.core.io.streaming import read_values
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.parallel import each_column
from nbgui.core.runtime.progress import Progress

_NO_CHOICE = ColumnChoice()


@dataclass(frozen=True)
class _Derived:
    operands: tuple[object, ...]
    """All that the cells were computed from."""
    evidence: KindEvidence


class Inference:
    """The columns of an edited table, inferred from the rows in use. Unchanged ones are reused from `earlier`."""

    def __init__(self, edited: EditedTable, progress: Progress, earlier: "Inference | None" = None) -> None:
        self.edited, self.choices = edited, edited.choices
        self.columns: dict[str, InferredColumn] = {}
        """Each holds every row, excluded ones too."""
        self.group = self.choices.group or None
        self.weight = self.choices.weight or self._declared_weight()
        self.target = self.choices.target or None
        if self.choices.target is None:
            self.target = self._declared_target()
        self.target_guess: TargetGuess | None = None
        self.rows_in_use = _rows_in_use(edited.positions, self.choices.excluded_rows)
        """None if that is every row, or none at all."""

        conventions = earlier._conventions if earlier else conventions_of(edited.originals, edited.raw, ())
        self._conventions: FileConventions = replace(conventions, markers=_markers(self.choices))
        self._derivations = {one.name: one.derivation for one in self.choices.added_columns if one.derivation}
        self._headings = dict(zip(edited.raw.names, edited.raw.headings, strict=True))
        self._derived: dict[str, _Derived] = {}
        self._by_inputs: dict[tuple[object, ...], InferredColumn] = {}
        self._alike = AlikeColumns(self._conventions.markers) if len(edited.columns) >= WIDE_COLUMNS else None
        self._infer_all(earlier or self, progress)

    def in_use(self, name: str) -> InferredColumn:
        """Return a column without the excluded rows."""
        inferred, rows = self.columns[name], self.rows_in_use
        return inferred if rows is None else replace(inferred, column=inferred.column.take(rows))

    def _declared_target(self) -> str | None:
        declared = self.edited.raw.declared.target
        name = declared and self.choices.renamed_columns.get(declared, declared)
        return None if name in (self.weight, self.group) else name

    def _declared_weight(self) -> str | None:
        """Return the column that the file gives as its rows' weights, unless the user has given it another role."""
        declared = self.edited.raw.declared.weight or ""
        name = self.choices.renamed_columns.get(declared, declared)
        if name not in self.edited.columns or name in (self.choices.target, self.group):
            return None
        return name if self.choices.columns.get(name, _NO_CHOICE).used is None else None

    def _infer_all(self, earlier: "Inference", progress: Progress) -> None:
        weight, names, rows = self.weight, list(self.edited.columns), len(self.edited.positions)
        if self.target in self.edited.columns:
            refuse_plainly_too_many_classes(self.edited.columns[self.target], self.choices)
        roles = {weight: Kind.NUMBER, self.target: Kind.CATEGORY}
        found = each_column(lambda name: self._infer(name, roles.get(name), earlier), names, rows, progress)
        self.columns = dict(zip(names, found, strict=True))
        if self.choices.group is None:
            self._guess_group(earlier)
        if self.target is None and self.choices.target is None:
            free = [self.in_use(name).column for name in self.columns if name not in (weight, self.group)]
            self.target_guess = guess_target(free, rows if self.rows_in_use is None else len(self.rows_in_use))
            if self.target_guess is not None and self.target_guess.name is not None:
                self.target = self.target_guess.name
                self.columns[self.target] = self._infer(self.target, Kind.CATEGORY, earlier)
        for name in self._derivations:
            self._derive(name, earlier)
            self.columns[name] = self._infer(name, roles.get(name), earlier)
        if self._derivations:
            self.columns = {name: self.columns[name] for name in self.choices.column_names(self.edited.raw.names)}

    def _guess_group(self, earlier: "Inference") -> None:
        choices = self.choices.columns
        chosen = {name for name, one in choices.items() if one.used or one.kind not in (None, Kind.ID)}
        chosen -= {name for name, one in choices.items() if one.used is False}
        chosen |= {name for name in (self.weight, self.target) if name}
        columns = [one.column for one in self.columns.values() if not one.column.reading.names_the_file]
        self.group = guess_group(columns, barred=chosen)
        if self.group is not None:
            self.columns[self.group] = self._infer(self.group, None, earlier)

    def _derive(self, name: str, earlier: "Inference") -> None:
        derivation = self._derivations[name]
        columns = {operand: self.columns[operand].column for operand in derivation.operands}
        operands, derived = (derivation, *columns.values()), earlier._derived.get(name)
        if derived is None or derived.operands != operands:
            derived = _Derived(operands, KindEvidence(name, derive_cells(derivation, columns)))
        self._derived[name] = derived

    def _infer(self, name: str, role: Kind | None, earlier: "Inference") -> InferredColumn:
        evidence = self.edited.columns.get(name) or self._derived[name].evidence
        choice = self._choice_for(name)
        inputs = (evidence, choice, self._conventions, role, self.choices.excluded_rows)
        inferred = earlier._by_inputs.get(inputs)
        if inferred is None:
            inferred = self._infer_afresh(evidence, choice, role)
            # A new role or choice often comes to the same reading, and the old column has its values parsed.
            old = earlier.columns.get(name)
            if old is not None and (old.column.store, old.column.reading) == (evidence.cells, inferred.column.reading):
                inferred = replace(inferred, column=old.column)
            read_values(inferred.column)
        self._by_inputs[inputs] = inferred
        return inferred

    def _infer_afresh(self, evidence: KindEvidence, choice: ColumnChoice, role: Kind | None) -> InferredColumn:
        name, rows = evidence.name, self.rows_in_use
        source_name = self.edited.source_names.get(name)
        heading = self._headings[name] if source_name == name and self.edited.raw.layout.header_row != 0 else None
        judged = evidence if rows is None else evidence.with_cells(Cells(taken(evidence.cells.strings, rows)))
        arguments = (judged, heading, choice, self._conventions, role)
        is_open = not judged.cells.is_parsed and role is None and choice is _NO_CHOICE and judged.declared is None
        if self._alike and is_open and judged.before_edits is judged and (heading or "").strip():
            inferred = self._alike.infer(judged, heading, partial(infer_column, *arguments))
        else:
            inferred = infer_column(*arguments)
        stated_order = self.edited.raw.declared.orders.get(source_name or "", ())
        reading = _with_values_arranged(inferred.column.reading, choice, stated_order)
        if choice.relabellings:
            reading = replace(reading, relabellings=choice.relabellings)
        reading = _with_origin(reading, source_name, self.edited.raw.declared)
        if source_name != name:
            reading = replace(reading, source_name=source_name, derivation=self._derivations.get(name))
        if judged is evidence and reading is inferred.column.reading:
            return inferred
        return replace(inferred, column=Column(reading, evidence.cells, heading))

    def _choice_for(self, name: str) -> ColumnChoice:
        """Complete the user's choice about a column with what holds for the whole file."""
        choice, reading = self.choices.columns.get(name, _NO_CHOICE), self.choices.reading
        declared, source_name = self.edited.raw.declared, self.edited.source_names.get(name)
        is_file_column = source_name is not None and source_name == declared.file_column
        is_declared_unused = choice.used is None and (is_file_column or source_name in declared.unused)
        if name == self.group or is_declared_unused or self._is_derived_from_class(name):
            choice = replace(choice, used=False)
        if choice.relabellings:
            classes = self.choices.label_notes.get(name, LabelNotes()).classes
            choice = replace(choice, relabellings=_still_meant(choice.relabellings, classes))
        if name in self._derivations:
            return replace(choice, decimal_mark=".")
        if reading.decimal_mark is None and reading.day_first is None:
            return choice
        day_first = reading.day_first if choice.day_first is None else choice.day_first
        return replace(choice, decimal_mark=choice.decimal_mark or reading.decimal_mark, day_first=day_first)

    def _is_derived_from_class(self, name: str) -> bool:
        """Such a column would give the answer away, and a new case could not have it."""
        if name not in self._derivations:
            return False
        operands = self._derivations[name].operands
        return any(operand == self.target or self._is_derived_from_class(operand) for operand in operands)


def _with_values_arranged(reading: ColumnReading, choice: ColumnChoice, stated_order: tuple[str, ...]) -> ColumnReading:
    """Apply the user's value names and order. Failing that, ratings take their natural order, and others the file's."""
    if not reading.type.has_labels or reading.option_separator:
        return reading
    if choice.renamed_values:
        names = () if reading.ticks or reading.range_edges else (name for _, name in choice.renamed_values)
        spellings = tuple(dict.fromkeys((*reading.spellings, *names)))
        reading = replace(reading, renamed_values=choice.renamed_values, spellings=spellings, is_numeric=False)
    order = choice.order or (() if reading.is_numeric else rating_order(reading.spellings) or stated_order)
    return replace(reading, order=order) if order else reading


def _still_meant(relabellings: tuple[Relabelling, ...], classes: tuple[str, ...]) -> tuple[Relabelling, ...]:
    """Lead each earlier name straight to the present one, unless a class has taken that name since."""
    names, is_tag = relabelled_names((), relabellings), relabellings[-1].is_tag
    return tuple(Relabelling(old, new, is_tag=is_tag) for old, new in names.items() if new and old not in classes)


def _with_origin(reading: ColumnReading, source_name: str | None, declared: Declared) -> ColumnReading:
    """Mark a column that was joined, or that names the stacked files."""
    if source_name is not None and source_name == declared.file_column:
        order = reading.order or (() if source_name == declared.target else declared.files)
        return replace(reading, names_the_file=True, order=order)
    joined_on = declared.joined_on.get(source_name or "")
    return replace(reading, joined_on=joined_on) if joined_on else reading


def _rows_in_use(positions: Ints, excluded: frozenset[int]) -> Ints | None:
    if not excluded:
        return None
    rows = np.flatnonzero(~np.isin(positions, np.fromiter(excluded, np.int64, len(excluded))))
    return rows if 0 < len(rows) < len(positions) else None


def _markers(choices: DataChoices) -> tuple[str, ...]:
    if choices.missing_markers is None:
        return DEFAULT_MISSING_MARKERS
    return tuple(tidied(strings_of(choices.missing_markers)).to_pylist())
