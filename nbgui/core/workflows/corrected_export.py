"""Opens rows to learn from, which may be the product's own export after a person has corrected its answers."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace as replace_fields

from nbgui.core.contract.choices import Kind, ReadOptions, Source
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data.cells.strings import flags_of, is_blank
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import Column, ColumnReading, Table
from nbgui.core.data.tag_lists import split_tags
from nbgui.core.io.open_for_model import open_for_model
from nbgui.core.model.model import Model
from nbgui.core.runtime.arrays import Flags, Floats
from nbgui.core.runtime.progress import Progress

PREDICTED, FILLED_ANSWER = "predicted", "answer"
"""The headings of the answers in the export of Many rows, and in that of Fill in the rest."""
SOURCE, FROM_PERSON, FROM_MODEL = "answered by", "person", "model"


def open_to_add(model: Model, source: Source, reading: ReadOptions, progress: Progress) -> Dataset:
    """Open a source with the model's columns and a class for its rows. Raises `Refusal` if it has no classes.

    In an export, a row's class is its corrected answer, or else its class cell. The answers that were left as they
    were count as confirmed only in a file of Many rows that has no class cells.
    """
    schema = model.schema
    labelled_schema = replace_fields(schema, columns=tuple(replace_fields(c, tag=None) for c in schema.columns))
    try:
        dataset = open_for_model(source, labelled_schema, reading, progress, needed=model.columns, labelled=True)
    except Refusal as refusal:
        if refusal.notice.code != "class_column_missing":
            raise
        dataset = open_for_model(source, labelled_schema, reading, progress, needed=model.columns)
        if _answer_column(dataset, model) is None:
            raise
    answers = _answer_column(dataset, model)
    target = next(column for column in labelled_schema.columns if column.name == schema.target)
    return dataset if answers is None else _with_corrections(dataset, model, answers, target)


def _answer_column(dataset: Dataset, model: Model) -> str | None:
    """The column of the model's answers, if this is an export that can be held whole."""
    names = dataset.table.columns.keys()
    if dataset.is_sample or not all(f"P({name})" in names for name in model.classes):
        return None
    return next((name for name in (PREDICTED, FILLED_ANSWER) if name in names and name not in model.columns), None)


def _with_corrections(dataset: Dataset, model: Model, answers: str, target: ColumnReading) -> Dataset:
    table = dataset.table
    answered = Column(target, table[answers].store)
    given = table[target.name].texts if target.name in table.columns else pa.repeat("", len(table))
    is_corrected = _differs(answered, table, model) & ~answered.blank
    has_given = ~is_blank(given)
    is_whole_review = answers == PREDICTED and not has_given.any()
    if not is_corrected.any() and not has_given.any():
        raise Refusal("export_not_corrected", answers=answers, column=target.name)
    is_taken = ~answered.blank if is_whole_review else is_corrected
    labels = Column(target, pc.if_else(is_taken, answered.texts, given))

    others = (column for column in dataset.schema.columns if column.name != target.name)
    schema = replace_fields(dataset.schema, columns=(*others, target), target=target.name)
    counts = {
        "answers": answers,
        "corrected": int(is_corrected.sum()),
        "confirmed": int((is_taken & ~is_corrected).sum()),
    }
    code = "corrected_export_added" if is_whole_review else "export_corrections_added"
    notices = [Notice(code, counts, warning=is_whole_review)] if is_corrected.any() else []
    table = replace(table, columns=table.columns | {target.name: labels})
    return replace(dataset, schema=schema, table=table, notices=(*notices, *dataset.notices))


def _probabilities(table: Table, name: str) -> Floats:
    cells = pc.replace_substring(table[f"P({name})"].texts, ",", ".")  # as a spreadsheet may have saved them
    return np.nan_to_num(Column(ColumnReading(name, Kind.NUMBER), cells).numbers)


def _differs(answered: Column, table: Table, model: Model) -> Flags:
    """Which rows had an answer from the model, worked out again from the probabilities, and have another now."""
    answers = model.decide(np.array([_probabilities(table, name) for name in model.classes]))
    old, new = answers.cells.cast(pa.string()), answered.cleaned
    if model.tags:
        pairs = zip(old.to_pylist(), new.to_pylist(), strict=True)
        differs = np.array([set(split_tags(one)) != set(split_tags(other)) for one, other in pairs], bool)
    else:
        differs = flags_of(pc.not_equal(old, new))
    return np.asarray(differs & answers.probabilities.any(0))
