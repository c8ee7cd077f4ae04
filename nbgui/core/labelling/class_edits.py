"""Naming classes, rewriting their labels, and giving them keywords."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.contract.messages import Refusal
from nbgui.core.data.cells.numbers import PLAIN, NumberFormat, means_no_number
from nbgui.core.data.cells.spellings import keys_of
from nbgui.core.data.cells.strings import matches, single_spaced, strings_of, tidied
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import marks_missing
from nbgui.core.data.tag_lists import relabelled_cell, split_tags
from nbgui.core.data.tagging import class_cells, has_tags

_LONGEST_NAME = 200


def class_name(typed: str, classes: Sequence[str], dataset: Dataset) -> str:
    """The class that a typed name means: one of `classes` that it spells, or else the name tidied.

    Raises `Refusal` for a name that could not be read back from the class column.
    """
    assert dataset.schema.target is not None
    name = str(single_spaced(strings_of([typed.encode(errors="replace").decode()]))[0].as_py())
    is_blank = marks_missing(dataset.table[dataset.schema.target].reading, tidied(strings_of([name])))[0]
    if is_blank or not split_tags(name) or len(name) > _LONGEST_NAME:
        raise Refusal("unfit_class_name", name=name[:_LONGEST_NAME])
    if has_tags(dataset) and split_tags(name) != [name]:
        raise Refusal("tag_name_is_list", name=name)
    names = tidied(strings_of([name, *classes]))
    is_number, is_no_number = matches(names, PLAIN), means_no_number(names)
    if (is_number | is_no_number).all() and is_number.any() and is_no_number.any():  # "NA" among numbers is a blank
        raise Refusal("unfit_class_name", name=name)
    if is_number[0]:  # as a column of numbers would spell it
        name = str(keys_of(names[:1], NumberFormat())[0].as_py())
    wanted, *keys = (key.casefold().rstrip(".。") for key in tidied(strings_of([name, *classes])).to_pylist())
    return classes[keys.index(wanted)] if wanted in keys else name


def relabel(dataset: Dataset, given: Mapping[int, str], old: str, new: str | None) -> dict[int, str]:
    """The labels, by position, that turn the class or tag `old` into `new`, or take it away.

    `given` are the user's latest labels, which may be ahead of the dataset.
    """
    assert dataset.schema.target is not None
    changed = partial(relabelled_cell, old=old, new=new, as_tags=has_tags(dataset))
    values = class_cells(dataset)
    by_code = [changed(cell) for cell in values.labels.to_pylist()]
    rows = np.flatnonzero(np.array([cell is not None for cell in by_code] + [False])[values.codes])
    labels = dict(
        zip(dataset.table.positions[rows].tolist(), (by_code[code] for code in values.codes[rows]), strict=True)
    )
    if dataset.is_sample and labels.keys() - given.keys():
        raise Refusal("class_is_in_streamed_file", name=old)
    labels |= {position: changed(cell) for position, cell in given.items()}
    return {position: cell for position, cell in labels.items() if cell is not None}


def with_keywords(notes: LabelNotes, name: str, words: Sequence[str]) -> LabelNotes:
    """Give a class exactly these keywords."""
    return replace(notes, keywords=notes.keywords | {name: tuple(dict.fromkeys(words))})


def with_word_rejected(notes: LabelNotes, name: str, word: str) -> LabelNotes:
    rejected = (*notes.rejected_words.get(name, ()), word)
    return replace(notes, rejected_words=notes.rejected_words | {name: rejected})


def with_row_answered(notes: LabelNotes, position: int, *, is_check: bool) -> LabelNotes:
    """Note that an offered row was labelled. One that is labelled again keeps its place."""
    if position in notes.asked:
        return notes
    checked = (*notes.checked, position) if is_check else notes.checked
    return replace(notes, asked=(*notes.asked, position), checked=checked)
