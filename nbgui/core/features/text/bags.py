"""Turns tokenized texts into a sparse document-term matrix."""

from collections.abc import Iterable, Sequence
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.contract.settings import TokenizerOptions
from nbgui.core.data.table import Column
from nbgui.core.data.values import Bag, CompressedRows
from nbgui.core.features.text.tokenizer import has_phrases, split_words
from nbgui.core.features.text.tokens import Tokens
from nbgui.core.runtime.arrays import Ints, index_type
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress

_BAGS_KEPT = 10  # the search reads one column in that many ways
_bags: WeakKeyDictionary[Column, dict[TokenizerOptions, Bag]] = WeakKeyDictionary()
_bags_lock = Lock()


def bag_of(column: Column, tokenizing: TokenizerOptions, progress: Progress | None = None) -> Bag:
    """Return a column's bag of words. It is cached, so training, validation and exploring tokenize the texts once."""
    with _bags_lock:
        bag = _bags.setdefault(column, {}).get(tokenizing)
    if bag is None:
        bag = count_words(column.texts, tokenizing, progress or Progress())
        with _bags_lock:
            bag = _bags[column].get(tokenizing, bag)  # another thread may have been quicker
            _bags[column] = dict([*_bags[column].items(), (tokenizing, bag)][-_BAGS_KEPT:])
    return bag


def count_words(texts: pa.ChunkedArray, tokenizing: TokenizerOptions, progress: Progress) -> Bag:
    """Count each text's n-grams. The label of an n-gram is its words joined by spaces."""
    # Arrow keeps freed memory for itself, where NumPy and jieba cannot use it.
    pa.default_memory_pool().release_unused()
    words = split_words(texts, tokenizing, progress.part(0, 0.8))
    pa.default_memory_pool().release_unused()
    words = words.with_ends() if tokenizing.ends else words
    grams = [words]
    for length in range(2, tokenizing.ngrams + 1):
        grams.append(_extended(grams[-1], words, length, progress.quiet()))
    grams = grams[tokenizing.shortest - 1 :]
    labels = pa.concat_arrays([tokens.labels for tokens in grams])
    columns = np.arange(len(labels), dtype=np.int32)
    if tokenizing.ngrams > 1 and has_phrases(tokenizing):
        # The user's word "ice cream" has the same label as the pair of "ice" and "cream".
        merged = labels.dictionary_encode()
        labels, columns = merged.dictionary, np.asarray(merged.indices)
    columns_by_gram = np.split(columns, np.cumsum([len(tokens.labels) for tokens in grams[:-1]]))

    def counted(part: int) -> CompressedRows:
        return _counted([tokens.parts[part] for tokens in grams], columns_by_gram, len(labels))

    blocks = in_parallel(counted, progress.part(0.8, 1).each(range(len(words.parts))))
    cells = _stacked(blocks, sum(len(lists.values) for tokens in grams for lists in tokens.parts))
    filled = np.diff(cells.indptr) > 0
    wordless = np.flatnonzero(~filled)
    if len(wordless):
        filled[wordless] = np.asarray(pc.not_equal(pc.utf8_trim_whitespace(texts.take(wordless)), ""))
    return Bag(cells, labels, filled)


def _counted(grams: Sequence[pa.ListArray], columns_by_gram: Sequence[Ints], width: int) -> CompressedRows:
    """Count the tokens of some texts, by sorting keys that have the text in their high bits and the column below."""
    bits, rows = width.bit_length(), len(grams[0])
    row_keys = np.arange(rows + 1, dtype=index_type((rows + 1) << bits)) << bits
    keys = np.concatenate(
        [
            np.repeat(row_keys[:-1], np.diff(lists.offsets)) | columns.take(np.asarray(lists.values))
            for lists, columns in zip(grams, columns_by_gram, strict=True)
        ]
    )
    keys.sort()
    is_edge = np.ones(len(keys) + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=is_edge[1:-1])
    edges = np.flatnonzero(is_edge)
    keys = keys.take(edges[:-1])
    return CompressedRows(np.diff(edges).astype(float), keys & ((1 << bits) - 1), np.searchsorted(keys, row_keys))


def _stacked(blocks: Iterable[CompressedRows], most: int) -> CompressedRows:
    """Stack blocks of rows, copying each as it comes so that none is held twice."""
    index = index_type(most)
    amounts, columns, ends, filled = np.empty(most), np.empty(most, index), [np.zeros(1, index)], 0
    for block in blocks:
        cells = slice(filled, filled + len(block.data))
        amounts[cells], columns[cells] = block.data, block.indices
        ends.append((block.indptr[1:] + filled).astype(index))
        filled = cells.stop
    return CompressedRows(amounts[:filled], columns[:filled], np.concatenate(ends))


def _extended(shorter: Tokens, words: Tokens, length: int, progress: Progress) -> Tokens:
    """Return the n-grams of `length`, made from the `shorter` ones and the word that follows each."""
    vocabulary = max(len(words.labels), 1)

    def numbered(part: int) -> tuple[Ints, pa.DictionaryArray]:
        heads, tails = shorter.parts[part], words.parts[part]
        counts = np.maximum(np.diff(tails.offsets) - length + 1, 0)
        offsets = np.append(0, np.cumsum(counts)).astype(np.int32)
        place = np.arange(offsets[-1]) - np.repeat(offsets[:-1], counts)
        head = np.asarray(heads.values)[np.repeat(np.asarray(heads.offsets)[:-1], counts) + place]
        tail = np.asarray(tails.values)[np.repeat(np.asarray(tails.offsets)[:-1], counts) + place + length - 1]
        return offsets, pa.array(head.astype(np.int64) * vocabulary + tail).dictionary_encode()

    parts, keys = Tokens.unified(in_parallel(numbered, progress.each(range(len(words.parts)))))
    head, tail = np.divmod(np.asarray(keys), vocabulary)
    return Tokens(parts, pc.binary_join_element_wise(shorter.labels.take(head), words.labels.take(tail), " "))
