"""Adding, renaming, merging and deleting classes, and giving them keywords."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.contract.messages import Refusal
from nbgui.core.data.cells.numbers import PLAIN, NumberFormat, means_no_number
from nbgui.core.data.cells.spellings import keys_of
from nbgui.core.data.cells.strings import matches, single_spaced, strings_of, tidied
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import marks_missing
from nbgui.core.data.tag_lists import join_tags, split_tags
from nbgui.core.data.tagging import has_tags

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
    as_tags = has_tags(dataset)

    def changed(cell: str) -> str | None:
        names = split_tags(cell) if as_tags else [cell]
        if old.casefold() not in map(str.casefold, names) or (not as_tags and cell != old):
            return None
        kept = dict.fromkeys(filter(None, (new if name.casefold() == old.casefold() else name for name in names)))
        return join_tags(kept) if as_tags else new or ""

    values = dataset.table[dataset.schema.target].categories
    by_code = [changed(cell) for cell in values.labels.to_pylist()]
    rows = np.flatnonzero(np.array([cell is not None for cell in by_code] + [False])[values.codes])
    labels = dict(
        zip(dataset.table.positions[rows].tolist(), (by_code[code] for code in values.codes[rows]), strict=True)
    )
    if dataset.is_sample and labels.keys() - given.keys():
        raise Refusal("class_is_in_streamed_file", name=old)
    labels |= {position: changed(cell) for position, cell in given.items()}
    return {position: cell for position, cell in labels.items() if cell is not None}


def with_class_renamed(notes: LabelNotes, old: str, new: str | None) -> LabelNotes:
    """Rename a class, merge it into `new` if that exists, or delete it if `new` is None."""
    is_merged = new in notes.classes and new != old
    classes = (new if name == old else name for name in notes.classes if name != old or not is_merged)

    def moved(words: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        kept = {name: own for name, own in words.items() if name != old}
        if new is not None and old in words:
            kept[new] = tuple(dict.fromkeys((*kept.get(new, ()), *words[old])))
        return kept

    return replace(
        notes,
        classes=tuple(name for name in classes if name is not None),
        keywords=moved(notes.keywords),
        rejected_words=moved(notes.rejected_words),
    )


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
    return replace(notes, asked=(*notes.asked, position), checked=(*notes.checked, *[position] * is_check))
