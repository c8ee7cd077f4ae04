"""Opens rows to learn from, which may be the product's own export after a person has corrected its answers."""

import re
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace as replace_fields

from nbgui.core.contract.choices import Kind, ReadOptions, Source
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data.cells.strings import flags_of, is_among, is_blank
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import Column, ColumnReading, Table
from nbgui.core.data.tag_lists import split_tags
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.io.open_for_model import open_for_model
from nbgui.core.model.model import Model
from nbgui.core.runtime.arrays import Flags, Floats
from nbgui.core.runtime.progress import Progress


class ExportWords(NamedTuple):
    """The headings that an export adds, and the cells that say who answered."""

    answer: str
    answered_by: str
    predicted: str
    note: str
    person: str
    model: str


ENGLISH = ExportWords("answer", "answered by", "predicted", "note", "person", "model")
EXPORT_WORDS = {"en": ENGLISH, "zh_CN": ExportWords("最终类别", "来源", "预测类别", "备注", "人工", "模型")}
CORRECTION_CODES = ("corrected_export_added", "export_corrections_added")


class _Added(NamedTuple):
    """The names of an export's added columns, where it has them."""

    answer: str | None
    answered_by: str | None
    predicted: str | None
    has_probabilities: bool


def open_to_add(
    model: Model, source: Source, reading: ReadOptions, progress: Progress, cells: RawTable | None = None
) -> Dataset:
    """Open a source with the model's columns and a class for its rows. Raises `Refusal` if it has no classes.

    In an export, a row's class is its corrected answer, or else the one that a person gave. The answers that were
    left as they were count as confirmed only if it does not say who answered, and has no class cells.
    """
    schema = model.schema
    labelled_schema = replace_fields(schema, columns=tuple(replace_fields(c, tag=None) for c in schema.columns))
    read = partial(open_for_model, source, labelled_schema, reading, progress, needed=model.columns, cells=cells)
    try:
        dataset = read(labelled=True)
    except Refusal as refusal:
        if refusal.notice.code != "class_column_missing":
            raise
        dataset = read()
        if _added_columns(dataset, model) is None:
            raise
    added = _added_columns(dataset, model)
    target = next(column for column in labelled_schema.columns if column.name == schema.target)
    return dataset if added is None else _with_corrections(dataset, model, added, target)


def _added_columns(dataset: Dataset, model: Model) -> _Added | None:
    """Find the columns of the answers, if this is an export that can be held whole."""
    columns = dataset.table.columns
    extra = [name for name in columns if name not in (*model.columns, model.schema.target)]

    def last(heading: str) -> str | None:
        """An added heading gets a number if the user's file has it too."""
        return next((name for name in reversed(extra) if re.fullmatch(rf"{heading}( \d+)?", name)), None)

    has_probabilities = all(f"P({name})" in columns for name in model.classes)
    for words in () if dataset.is_sample else EXPORT_WORDS.values():
        answer, answered_by, predicted = last(words.answer), last(words.answered_by), last(words.predicted)
        if answer and answered_by and (predicted or has_probabilities):
            return _Added(answer, answered_by, predicted, has_probabilities)
        if has_probabilities and (predicted or answer):
            return _Added(None if predicted else answer, None, predicted, has_probabilities)
    return None


def _with_corrections(dataset: Dataset, model: Model, added: _Added, target: ColumnReading) -> Dataset:
    """Put a person's answers in the class column, and leave out the columns that the export added."""
    table = dataset.table
    names = [name for name in (added.predicted, added.answer) if name]
    answered = {name: Column(target, table[name].store) for name in names}
    said = _decided_again(table, model) if added.has_probabilities else answered[names[0]].cleaned
    labels = table[target.name].texts if target.name in table.columns else pa.repeat("", len(table))
    is_whole_review = added.answer is None and bool(is_blank(labels).all())
    if is_whole_review:
        labels = answered[names[-1]].texts
    is_by_person = np.zeros(len(table), bool)
    if added.answered_by is not None:
        is_by_person = is_among(table[added.answered_by].texts, [words.person for words in EXPORT_WORDS.values()])
        labels = pc.if_else(is_by_person & is_blank(labels), answered[names[-1]].texts, labels)
    is_corrected = np.zeros(len(table), bool)
    for column in answered.values():
        differs = _differs(column.cleaned, said, has_tags=bool(model.tags)) & ~column.blank
        labels, is_corrected = pc.if_else(differs, column.texts, labels), is_corrected | differs
    is_corrected &= ~is_by_person
    classes = Column(target, labels)
    if not is_corrected.any() and (is_whole_review or classes.blank.all()):
        raise Refusal("export_not_corrected", answers=names[-1], column=target.name)

    counts = {
        "answers": names[-1],
        "corrected": int(is_corrected.sum()),
        "confirmed": int((~classes.blank & ~is_corrected).sum()) if is_whole_review else 0,
    }
    code = "corrected_export_added" if is_whole_review else "export_corrections_added"
    notices = [Notice(code, counts, warning=is_whole_review)] if is_corrected.any() else []
    known = {column.name for column in model.schema.columns}
    columns = {name: column for name, column in table.columns.items() if name in known} | {target.name: classes}
    readings = tuple(column.reading for column in columns.values())
    schema = replace_fields(dataset.schema, columns=readings, target=target.name)
    return replace(dataset, schema=schema, table=replace(table, columns=columns), notices=(*notices, *dataset.notices))


def _probabilities(table: Table, name: str) -> Floats:
    cells = pc.replace_substring(table[f"P({name})"].texts, ",", ".")  # as a spreadsheet may have saved them
    return np.nan_to_num(Column(ColumnReading(name, Kind.NUMBER), cells).numbers)


def _decided_again(table: Table, model: Model) -> pa.StringArray:
    """Work out the model's answers from the probabilities; "" for a row that has none."""
    answers = model.decide(np.array([_probabilities(table, name) for name in model.classes]))
    return pc.if_else(answers.probabilities.any(0), answers.cells.cast(pa.string()), "")


def _differs(new: pa.ChunkedArray, said: pa.StringArray, *, has_tags: bool) -> Flags:
    """Mark the rows that had an answer from the model, and have another now."""
    if has_tags:
        pairs = zip(said.to_pylist(), new.to_pylist(), strict=True)
        differs = np.array([set(split_tags(one)) != set(split_tags(other)) for one, other in pairs], bool)
    else:
        differs = flags_of(pc.not_equal(said, new))
    return np.asarray(differs & ~is_blank(said))
