"""Finds related rows, which must not be on both sides of a split.

Rows are related if they share a group, if their texts are copies, or if they are identical beyond chance.
Each relation gives a row a key: rows with equal keys are related, and `UNRELATED` relates a row to no other.
"""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nbgui.core.contract.settings import TokenizerOptions
from nbgui.core.data.cases import Examples, TrainingData
from nbgui.core.data.dataset import Schema
from nbgui.core.data.hashing import row_hashes
from nbgui.core.data.repeats import repeated_rows
from nbgui.core.data.table import Column
from nbgui.core.features.text.bags import bag_of
from nbgui.core.runtime.arrays import Flags, Ints, blocks
from nbgui.core.runtime.progress import Progress

Keys = NDArray[np.uint64]

UNRELATED = np.uint64(0)
_STOCK_SHARE = 0.02
_FEWEST_STOCK_ROWS = 10
_LARGEST_CHAIN_SHARE = 0.2
_LEAST_RECURRING_SHARE = 0.05
_MOST_COPIES, _MOST_EVEN_COPIES = 5, 20
_REFERENCE = r"^[0-9]+$|^[a-z0-9]*[0-9][a-z]+[0-9][a-z0-9]*$|[0-9]{4,}"
_WORDS_A_ROW = 16  # only sets the size of a block


class RelatedRows:
    """Collects the keys of a source's examples, batch by batch, and joins them into groups."""

    def __init__(self, training: TrainingData, progress: Progress) -> None:
        schema = training.dataset.schema
        self._group = schema.group
        self._names = [column.name for column in schema.predictors]
        self._texts = text_columns(schema)
        self._has_values = len(self._texts) < len(self._names)
        self._is_streamed = training.dataset.is_sample
        self._by_group: list[Keys] = []
        self._by_words: list[Keys] = []
        self._by_values: list[Keys] = []
        # For a streamed file, the sample settles whether identical rows are repeats.
        self._originals: Ints | None = None
        if self._has_values:
            self._originals = repeated_rows(training.sample.own_table, self._names, progress.quiet())

    def add(self, examples: Examples, progress: Progress) -> None:
        if self._group is not None:
            self._by_group.append(group_keys(examples, progress.quiet(), self._group))
        if self._texts:
            self._by_words.append(word_keys(examples, self._texts, progress))
        if self._originals is not None and self._is_streamed:
            self._by_values.append(row_hashes(examples.table, self._names, progress.quiet())[examples.rows])
        elif self._originals is not None:
            self._by_values.append(self._originals.astype(np.uint64) + np.uint64(1))

    @cached_property
    def texts(self) -> Ints | None:
        """A number for each row's text, which equal texts share. None if few texts recur."""
        if not self._by_words:
            return None
        texts = _partition(np.concatenate(self._by_words))
        return texts if texts.max(initial=-1) + 1 < (1 - _LEAST_RECURRING_SHARE) * len(texts) else None

    def groups(self, *, in_time_order: bool = False) -> Ints | None:
        """Each row's group, numbered from 0 in order of appearance. None if no two rows are related.

        A text that comes again later will come again in the next file too, so in time order it relates no rows.
        """
        relations = []
        if self._by_group:
            relations.append(np.concatenate(self._by_group))
        if self._by_words and not in_time_order and not (self.texts is not None and _keep_coming(self.texts)):
            keys = np.concatenate(self._by_words)
            relations.append(without_stock(keys) if self._has_values else keys)
        if self._by_values:
            relations.append(without_stock(np.concatenate(self._by_values)))
        partitions = [groups for groups in map(_partition, relations) if groups.max(initial=-1) + 1 < len(groups)]
        if len(partitions) > 1:
            return _join(partitions)
        return partitions[0] if partitions else None


def text_columns(schema: Schema) -> list[str]:
    return [column.name for column in schema.predictors if column.type.has_words]


def group_keys(examples: Examples, progress: Progress, name: str) -> Keys:
    """Keys by the value of the group column. A blank is in no group."""
    keys = row_hashes(examples.table, [name], progress) | np.uint64(1)  # the number 0 hashes to UNRELATED
    return np.where(examples.table[name].blank, UNRELATED, keys)[examples.rows]


def word_keys(examples: Examples, names: list[str], progress: Progress) -> Keys:
    """Keys by the bag of words in each text column, whatever their order, case, punctuation and numbers."""
    keys = np.zeros(len(examples), np.uint64)
    for name, subprogress in progress.shared(names):
        # An odd factor keeps the columns apart, and keeps zero for a row without any word.
        keys = keys * np.uint64(1_000_003) + bag_hashes(examples.table[name], subprogress)[examples.rows]
    return keys


def without_stock(keys: Keys) -> Keys:
    """Unrelate the rows of a key that very many share, such as the remark "no comment". It is no duplicate."""
    groups = _partition(keys)
    is_stock: Flags = np.bincount(groups)[groups] > max(_STOCK_SHARE * len(keys), _FEWEST_STOCK_ROWS)
    return np.where(is_stock, UNRELATED, keys)


def _keep_coming(texts: Ints) -> bool:
    """Whether the texts recur as payees or stock answers do, and are not just a few copies of each message.

    Those that keep coming have many rows, some far more than others. Copies are few, or equally many of each.
    """
    sizes = np.bincount(texts)
    typical = np.median(sizes[texts])
    is_uneven = sizes.var() > sizes.mean() / 2
    return bool(typical > (_MOST_COPIES if is_uneven else _MOST_EVEN_COPIES))


def bag_hashes(column: Column, progress: Progress) -> Keys:
    # The default tokenizer, not the model's, so that all settings are compared on the same folds.
    bag = bag_of(column, TokenizerOptions(), progress)
    words = pc.replace_substring_regex(bag.labels, _REFERENCE, "#")
    word_hashes = np.fromiter(map(hash, words.to_pylist()), np.int64, len(words)).view(np.uint64)
    ends = bag.matrix.indptr
    hashes = np.empty(len(ends) - 1, np.uint64)
    for rows in blocks(len(hashes), _WORDS_A_ROW):
        offsets = ends[rows.start : rows.stop + 1]
        sums = np.zeros(offsets[-1] - offsets[0] + 1, np.uint64)
        cells = slice(offsets[0], offsets[-1])
        np.cumsum(word_hashes[bag.matrix.indices[cells]] * bag.matrix.data[cells].astype(np.uint64), out=sums[1:])
        hashes[rows] = np.diff(sums[offsets - offsets[0]])
    return hashes


def _partition(keys: Keys) -> Ints:
    """Number the keys in order of appearance, giving each unrelated row a number of its own."""
    own = ~np.arange(len(keys), dtype=np.uint64)
    return np.asarray(pa.array(np.where(keys == UNRELATED, own, keys)).dictionary_encode().indices)


def _join(partitions: list[Ints]) -> Ints:
    """The connected components of all the partitions, or the first alone if chains would swallow the table.

    Chains form when, say, many customers have each written one of a few hundred common sentences.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = len(partitions[0])
    rows = np.tile(np.arange(size), len(partitions))
    firsts = np.concatenate([np.unique(groups, return_index=True)[1][groups] for groups in partitions])
    links = coo_array((np.ones(len(rows), bool), (rows, firsts)), shape=(size, size))
    joined: Ints = connected_components(links, directed=False)[1]
    largest_before = max(np.bincount(groups).max() for groups in partitions)
    is_chain = np.bincount(joined).max() > max(_LARGEST_CHAIN_SHARE * size, 2 * largest_before)
    return partitions[0] if is_chain else joined
