"""A dataset's class column as it was labelled: its notes, its tags, and its view for one tag."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np
from msgspec.structs import replace as replace_fields

from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.contract.messages import Refusal
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import Dataset, Schema
from nbgui.core.data.table import Column, ColumnReading, Table
from nbgui.core.data.tag_lists import (
    TagLists,
    count_tags,
    look_like_tags,
    plain_lists,
    renamed_tags,
    tag_classes,
    with_answer,
)
from nbgui.core.data.values import Categories
from nbgui.core.runtime.caching import locked_cached_property
from nbgui.core.runtime.progress import Progress


def notes_of(dataset: Dataset) -> LabelNotes:
    return dataset.choices.label_notes.get(dataset.schema.target or "", LabelNotes())


def keywords_of(dataset: Dataset) -> dict[str, tuple[str, ...]]:
    """The keywords of each class that has any. In the view for one tag, they are those of its "yes"."""
    keywords = {name: words for name, words in notes_of(dataset).keywords.items() if words}
    tag = tag_of(dataset)
    if tag is None:
        return keywords
    return {tag_classes(tag)[1]: keywords[tag]} if tag in keywords else {}


def tag_of(dataset: Dataset) -> str | None:
    """The tag that this is the view for, if any."""
    target = dataset.schema.target
    return None if target is None else dataset.table[target].reading.tag


def has_tags(dataset: Dataset) -> bool:
    """Whether the class cells list tags, as the user has said or else as they look."""
    target = dataset.schema.target
    if target is None or tag_of(dataset) is not None:
        return False
    if (chosen := notes_of(dataset).has_tags) is not None:
        return chosen
    column = dataset.included[target]
    return not column.reading.is_numeric and not column.reading.range_edges and look_like_tags(column.categories)


def class_cells(dataset: Dataset) -> Categories:
    """Each row's class or, with tags, its list as `split_tags` reads it."""
    assert dataset.schema.target is not None
    column = dataset.table[dataset.schema.target]
    return column.tag_lists.plain if has_tags(dataset) else column.categories


def with_tags_decided(dataset: Dataset, *, has_tags: bool) -> Dataset:
    """Say whether the class cells list tags, in place of the guess."""
    notes = {dataset.schema.target or "": replace_fields(notes_of(dataset), has_tags=has_tags)}
    return replace(dataset, choices=replace_fields(dataset.choices, label_notes=dataset.choices.label_notes | notes))


def tags_of(dataset: Dataset) -> dict[str, int]:
    """How many rows have each tag, in the order of the user's list and then the commonest first."""
    assert dataset.schema.target is not None
    counts = count_tags(dataset.included[dataset.schema.target].categories)
    commonest_first = sorted(counts, key=lambda tag: -counts[tag])
    return {tag: counts.get(tag, 0) for tag in (*notes_of(dataset).classes, *commonest_first)}


def lists_with_answers(
    dataset: Dataset, given: Mapping[int, str], tag: str, labels: Mapping[int, str]
) -> dict[int, str]:
    """Turn each label that is a tag's yes or no into the row's whole list. `given` may be ahead of the dataset."""
    assert dataset.schema.target is not None
    present, positions = dataset.table[dataset.schema.target].tag_lists, dataset.table.positions
    lists = dict(labels)
    for position, label in labels.items():
        if label in tag_classes(tag):
            row = int(np.searchsorted(positions, position))
            if row == len(positions) or positions[row] != position:
                raise Refusal("row_not_held", row=position + 1)
            lists[position] = with_answer(given.get(position, present.cell(row)), tag, label)
    return lists


def as_modelled(dataset: Dataset, tag: str | None) -> Dataset:
    """The dataset as a model sees it: if it has tags, the view for that one or else for its first."""
    tags = tags_of(dataset) if has_tags(dataset) else {}
    return for_tag(dataset, tag if tag in tags else next(iter(tags), None))


def for_tag(dataset: Dataset, tag: str | None) -> Dataset:
    """The dataset with its class read as yes or no to one tag. Without a tag, the dataset itself."""
    target = dataset.schema.target
    if tag is None or target is None or tag == tag_of(dataset):
        return dataset
    reading = replace_fields(dataset.table[target].reading, tag=tag, spellings=tag_classes(tag))
    columns = tuple(reading if column.name == target else column for column in dataset.schema.columns)
    schema = replace_fields(dataset.schema, columns=columns)
    return _with_class_column(dataset, schema, lambda column: _TagColumn(reading, column))


class _TagColumn(Column):
    """A column of lists, read for one tag. The columns of all its tags share the work of splitting it."""

    def __init__(self, reading: ColumnReading, lists: Column) -> None:
        super().__init__(reading, lists.store, lists.heading)
        self._lists = lists

    @locked_cached_property
    def tag_lists(self) -> TagLists:
        return self._lists.tag_lists


def with_tags_renamed(dataset: Dataset, new_names: Mapping[str, str]) -> Dataset:
    """Return the dataset with other names for some of the tags that its class cells list."""

    def rewrite(column: Column) -> Column:
        distinct = column.store.distinct
        lists = strings_of(renamed_tags(cell, new_names) for cell in plain_lists(distinct.values).to_pylist())
        return Column(column.reading, lists.take(distinct.codes), column.heading)

    return _with_class_column(dataset, dataset.schema, rewrite)


def _with_class_column(dataset: Dataset, schema: Schema, change: Callable[[Column], Column]) -> Dataset:
    """Change the class column in the held rows and in the streamed ones."""
    target = schema.target
    assert target is not None

    def changed(table: Table) -> Table:
        return replace(table, columns=table.columns | {target: change(table[target])})

    def stream(progress: Progress) -> Iterator[tuple[Table, Progress]]:
        assert dataset.stream is not None
        return ((changed(table), subprogress) for table, subprogress in dataset.stream(progress))

    view = replace(dataset, schema=schema, table=changed(dataset.table), stream=dataset.stream and stream)
    # Every tag then shares the other columns of the included rows, and with them the words that were split.
    vars(view)["included"] = changed(dataset.included)
    return view
