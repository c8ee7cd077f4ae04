"""Finds the rows that need to be asked about only once."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from nbgui.core.data.hashing import Hashes, mix_into, row_hashes
from nbgui.core.data.table import ColumnReading, Table
from nbgui.core.evaluation.related import UNRELATED, bag_hashes
from nbgui.core.model.prediction import Classified
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.runtime.progress import Progress

_MOST_CHOICES = 30


@dataclass(frozen=True)
class SameRows:
    groups: Ints
    """(rows,) the same ones share a number."""
    is_mixed: Flags
    """(rows,) people have given such rows different classes, as with a shop that sells everything."""


def find_same_rows(
    classified: Classified, earlier: Table | None, least_agreement: float, progress: Progress
) -> SameRows:
    """Group the rows, and judge each group by the classes of the `earlier` rows that are like it.

    Where a text or a name tells most about the class, as a payee does, rows are the same if they have the same words
    and got the same answer. Other rows must be equal in all that the model reads.
    """
    table, target = classified.table, classified.model.schema.target or ""
    columns = [name for name in classified.model.columns if name in table.columns]
    texts = [name for name in columns if _names_things(table[name].reading)]
    leading = {name for ref in classified.classifier.table_refs[:1] for one in ref.features for name in one.columns}
    texts = texts if leading.intersection(texts) else []
    keys = _keys(table, columns, texts, progress.part(0, 0.5))
    is_mixed = np.zeros(len(table), bool)
    if earlier is not None and earlier.columns.keys() >= {*columns, target}:
        earlier_keys = _keys(earlier, columns, texts, progress.part(0.5, 1))
        is_mixed = np.isin(keys, _mixed_keys(earlier_keys, earlier[target].categories.codes, least_agreement))
    mix_into(keys, classified.answers.chosen.astype(np.uint64))
    return SameRows(np.asarray(pa.array(keys).dictionary_encode().indices), is_mixed)


def _keys(table: Table, columns: list[str], texts: list[str], progress: Progress) -> Hashes:
    """Hash the words of the texts or, for a row that has none, all the columns."""
    by_words, has_words = np.zeros(len(table), np.uint64), np.zeros(len(table), bool)
    for name, part in progress.part(0, 0.7).shared(texts):
        hashes = bag_hashes(table[name], part)
        mix_into(by_words, hashes)
        has_words |= hashes != UNRELATED
    return np.where(has_words, by_words, row_hashes(table, columns, progress.part(0.7, 1)))


def _mixed_keys(keys: Hashes, classes: Ints, least_agreement: float) -> Hashes:
    """List the keys whose commonest class has less than that share of their labelled rows."""
    is_labelled = classes >= 0
    distinct, places = np.unique(keys[is_labelled], return_inverse=True)
    class_count = int(classes.max(initial=0)) + 1
    pairs, counts = np.unique(places * class_count + classes[is_labelled], return_counts=True)
    commonest = np.zeros(len(distinct), np.intp)
    np.maximum.at(commonest, pairs // class_count, counts)
    return distinct.compress(commonest < least_agreement * np.bincount(places, minlength=len(distinct)))


def _names_things(reading: ColumnReading) -> bool:
    """Whether a column is a text, or a category of very many words. With a few, many unlike rows share each value."""
    return reading.type.has_words or (len(reading.spellings) > _MOST_CHOICES and not reading.is_numeric)
