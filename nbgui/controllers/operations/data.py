"""The edits of the open data, by name. Each is one undo step."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from nbgui.controllers.operations.revisions import Revisions, Then
from nbgui.core.contract.choices import DataChoices, ReadOptions, TableSource
from nbgui.core.contract.edits import Derivation
from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.contract.messages import Refusal
from nbgui.core.project.editing import operations, source_list


class DataOperations(Revisions):
    def revise_columns(self, names: Collection[str], **changes: object) -> None:
        self.edit(lambda choices: choices.with_columns(names, **changes))

    def predict(self, target: str) -> None:
        """Choose the class column. The labels given to the old one stay with it."""
        self.edit(lambda choices: _with_target(choices, target))

    def exclude(self, positions: Collection[int], *, excluded: bool = True) -> None:
        choices = self.choices
        rows = choices.excluded_rows.union(positions) if excluded else choices.excluded_rows.difference(positions)
        self.revise(replace(choices, excluded_rows=rows))

    def edit_cells(self, cells: operations.CellEdits, *, added_rows: int = 0) -> bool:
        """Set cells by column and source position, some of them perhaps in that many new rows."""
        return self.edit(lambda choices: operations.edit_cells(operations.add_blank_rows(choices, added_rows), cells))

    def label(self, labels: Mapping[int, str], notes: LabelNotes | None = None, then: Then = None) -> None:
        """Give rows their class, by source position; "" makes it blank. `notes` replace those of the class column."""
        self.edit(lambda choices: self._labelled(choices, labels, notes), then)

    def answer(self, labels: Mapping[int, str], model_said: Mapping[int, str], *, joins_step: bool = False) -> None:
        """Label rows that the model had answered, and note what it said."""
        model = self.workspace.state.model

        def change(choices: DataChoices) -> DataChoices:
            notes = choices.label_notes.get(choices.target or "", LabelNotes())
            said = {**notes.model_said, **model_said}
            for position in (position for position, label in labels.items() if not label):
                said.pop(position, None)
            # Tags are no longer a guess, which further answers could overturn.
            has_tags = True if model is not None and model.whole.tags else notes.has_tags
            return self._labelled(choices, labels, replace(notes, model_said=said, has_tags=has_tags))

        self.edit(change, joins_step=joins_step)

    def _labelled(self, choices: DataChoices, labels: Mapping[int, str], notes: LabelNotes | None) -> DataChoices:
        dataset, target = self.workspace.state.dataset, choices.target
        if dataset is None or not target:
            return choices
        if labels and target in dataset.table.columns:
            choices = operations.with_ranges_fixed(choices, dataset.table[target].reading)
        if notes is not None:
            choices = replace(choices, label_notes=choices.label_notes | {target: notes})
        return operations.edit_cells(choices, {target: labels})

    def correct(self, labels: Mapping[int, str], then: Then = None) -> None:
        """Give rows the classes that the model knows. For a tag, that changes only its own part of each list."""
        state = self.workspace.state
        dataset, tag = state.dataset, state.settings.tag
        if tag is not None and dataset is not None and dataset.schema.target is not None:
            from nbgui.core.data.tagging import lists_with_answers

            try:
                labels = lists_with_answers(dataset, self.choices.corrected_labels, tag, labels)
            except Refusal as refusal:
                self.workspace.report(refusal.notice)
                return
        self.label(labels, then=then)

    def add_rows(self, cells: Mapping[str, Sequence[str]], then: Then = None) -> None:
        """Append rows, given as the cells of each column. Columns that the table lacks are passed over."""

        def change(choices: DataChoices) -> DataChoices:
            names = choices.column_names(self._source_names)
            return operations.add_rows(
                choices, self._source_rows, {name: cells[name] for name in names if name in cells}
            )

        self.edit(change, then)

    def add_column(self, name: str, derivation: Derivation | None = None, then: Then = None) -> None:
        self.edit(lambda choices: operations.add_column(choices, self._source_names, name, derivation), then)

    def add_class_column(self, name: str, then: Then = None) -> None:
        """Add an empty column, and make it the one to predict."""

        def change(choices: DataChoices) -> DataChoices:
            choices = operations.add_column(choices, self._source_names, name)
            return _with_target(choices, choices.added_columns[-1].name)

        self.edit(change, then)

    def remove_column(self, name: str) -> None:
        self.edit(lambda choices: operations.remove_columns(choices, [name]))

    def rename_column(self, old: str, new: str) -> None:
        def change(choices: DataChoices) -> DataChoices:
            dataset = self.workspace.state.dataset
            if dataset is None or old == new.strip() or old not in dataset.table.columns:
                return choices
            return operations.rename_column(choices, self._source_names, old, new)

        self.edit(change)

    def rename_class(self, notes: LabelNotes, old: str, new: str | None) -> bool:
        """Rename, merge or delete a class or tag, given notes that list them all. Return whether it was accepted."""
        from nbgui.core.project.editing.classes import rename_class

        dataset = self.workspace.state.dataset
        return dataset is not None and self.edit(lambda choices: rename_class(choices, dataset, notes, old, new))

    def name_values(self, column: str, names: Mapping[str, str]) -> None:
        """Rename, merge and order a category's values: `names` has each value's new name, in the new order."""

        def change(choices: DataChoices) -> DataChoices:
            dataset = self.workspace.state.dataset
            if dataset is not None:
                choices = operations.with_ranges_fixed(choices, dataset.table[column].reading)
            return operations.name_values(choices, column, names)

        self.edit(change)

    def cut_columns(self, names: Collection[str], count: int | None, points: Sequence[float] = ()) -> None:
        """Cut numbers into `count` equally full ranges, or at `points`; with neither, leave them uncut."""

        def change(choices: DataChoices) -> DataChoices:
            dataset = self.workspace.state.dataset
            assert dataset is not None
            for name in names:
                column = dataset.table[name]
                old_names = column.categories.labels.to_pylist() if column.reading.range_edges else ()
                choices = operations.cut_column(choices, name, old_names, count, points)
            return choices

        self.edit(change)

    def place_by_position(self) -> None:
        self.edit(lambda choices: operations.place_by_position(choices, self._source_names, self._source_rows))

    def discard_unplaced(self) -> None:
        self.revise(replace(self.choices, unplaced=()))

    def read_as(self, reading: ReadOptions, then: Then = None) -> None:
        self.revise(replace(self.choices, reading=reading), then)

    def add_sources(self, added: Sequence[TableSource], then: Then = None) -> None:
        """Stack or join more files. Stacking does not change a class that was chosen, or that a model predicts."""
        state = self.workspace.state
        if state.dataset is None or self.is_reading:
            return
        choices = self.choices
        if state.model is not None and not any(entry.join for entry in added):
            choices = self.with_class_fixed(choices)
        reading = source_list.with_sources_added(state.dataset, added, keeps_class=choices.target is not None)
        self.revise(replace(choices, reading=reading), then)

    def change_source(self, index: int, entry: TableSource | None) -> None:
        """Put `entry` in the place of one of the table's sources, or with None remove that."""
        if (dataset := self.workspace.state.dataset) is not None and not self.is_reading:
            self.read_as(source_list.with_source_changed(dataset, index, entry))

    def transpose(self) -> None:
        reading = self.choices.reading
        self.revise(DataChoices(replace(reading, transposed=not reading.transposed, header_row=None, last_row=None)))

    @property
    def _source_names(self) -> tuple[str, ...]:
        dataset = self.workspace.state.dataset
        return () if dataset is None else dataset.raw.names

    @property
    def _source_rows(self) -> int:
        dataset = self.workspace.state.dataset
        return 0 if dataset is None else dataset.raw.row_count


def _with_target(choices: DataChoices, target: str) -> DataChoices:
    weight = None if choices.weight == target else choices.weight
    group = None if choices.group == target else choices.group
    return replace(choices, target=target, weight=weight, group=group)
