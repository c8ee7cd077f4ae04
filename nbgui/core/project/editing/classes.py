"""Renames, merges or deletes one class or tag of the class column."""

from msgspec.structs import replace

from nbgui.core.contract.choices import ColumnChoice, DataChoices
from nbgui.core.contract.edits import Relabelling
from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.contract.messages import Refusal
from nbgui.core.data.dataset import Dataset, in_class_order
from nbgui.core.data.tag_lists import relabelled_cell, renamed_tags
from nbgui.core.data.tagging import has_tags
from nbgui.core.labelling.class_edits import relabel
from nbgui.core.project.editing.operations import edit_cells, name_values, with_ranges_fixed, with_unplaced_cells


def rename_class(choices: DataChoices, dataset: Dataset, notes: LabelNotes, old: str, new: str | None) -> DataChoices:
    """Rename a class, merge it into `new` if that exists, or delete it if `new` is None.

    `notes` list every class. They and `choices` may be ahead of the dataset.
    """
    target = dataset.schema.target
    assert target is not None
    column, as_tags = dataset.table[target], has_tags(dataset)
    choices = replace(choices, label_notes=choices.label_notes | {target: notes})
    choices = with_ranges_fixed(choices, column.reading)
    choice = choices.columns.get(target, ColumnChoice())
    shown = dict(choice.renamed_values)
    if new is not None and (column.reading.range_edges or column.reading.ticks):  # such cells can hold no other name
        names = {value: shown.get(value, value) for value in column.categories_as_read().labels.to_pylist()}
        if old in names.values():
            return name_values(choices, target, {value: new if name == old else name for value, name in names.items()})
    if shown.get(new or "", old) != old:
        raise Refusal("value_name_taken", value=new)

    choices = edit_cells(choices, {target: relabel(dataset, choices.corrected_labels, old, new)})
    choices = with_unplaced_cells(choices, target, lambda cell: relabelled_cell(cell, old, new, as_tags=as_tags))
    relabelling = Relabelling(old, new, is_merge=new in notes.classes, is_tag=as_tags)
    choice = replace(choice, relabellings=(*choice.relabellings, relabelling))
    if new is not None:
        pairs = ((value, new if name == old else name) for value, name in choice.renamed_values)
        choice = replace(choice, renamed_values=tuple((value, name) for value, name in pairs if value != name))
    if new is not None and not (relabelling.is_merge or as_tags):
        # The class keeps its place, on which its colour and the breaking of ties depend.
        order = choice.order or in_class_order(column.categories.labels, dataset).to_pylist()
        choice = replace(choice, order=tuple(dict.fromkeys(new if name == old else name for name in order)))
    renamed = notes.with_classes_renamed({old: new})
    if as_tags:
        said = {row: renamed_tags(cell, {old: new}) for row, cell in notes.model_said.items()}
        renamed = replace(renamed, model_said=said)
    return replace(
        choices, columns=choices.columns | {target: choice}, label_notes=choices.label_notes | {target: renamed}
    )
