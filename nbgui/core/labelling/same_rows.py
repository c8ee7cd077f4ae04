"""Finds the rows that need to be asked about only once."""

import numpy as np
import pyarrow as pa

from nbgui.core.data.hashing import mix_into, row_hashes
from nbgui.core.data.table import ColumnReading
from nbgui.core.evaluation.related import UNRELATED, bag_hashes
from nbgui.core.model.prediction import Classified
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress

_MOST_CHOICES = 30


def same_row_groups(classified: Classified, progress: Progress) -> Ints:
    """Number the rows so that the same ones share a number.

    Where a text or a name tells most about the class, as a payee does,
    rows are the same if they have the same words and got the same answer. Other rows must be equal in all that the
    model reads.
    """
    table = classified.table
    columns = [name for name in classified.model.columns if name in table.columns]
    texts = [name for name in columns if _names_things(table[name].reading)]
    keys = row_hashes(table, columns, progress.part(0, 0.3))
    leading = classified.classifier.table_refs[:1]
    if any(name in texts for ref in leading for feature in ref.features for name in feature.columns):
        by_words, has_words = classified.answers.chosen.astype(np.uint64), np.zeros(len(table), bool)
        for name, part in progress.part(0.3, 1).shared(texts):
            hashes = bag_hashes(table[name], part)
            mix_into(by_words, hashes)
            has_words |= hashes != UNRELATED
        keys = np.where(has_words, by_words, keys)
    return np.asarray(pa.array(keys).dictionary_encode().indices)


def _names_things(reading: ColumnReading) -> bool:
    """A category of very many words names things. One of a few sorts them, and many unlike rows share each value."""
    return reading.type.has_words or (len(reading.spellings) > _MOST_CHOICES and not reading.is_numeric)
