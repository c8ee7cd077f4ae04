"""Turns tokenized texts into a sparse document-term matrix."""

from collections.abc import Iterable
from threading import Lock
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.table import Column
from nbgui.core.data.values import Bag
from nbgui.core.features.text.tokenizer import has_phrases, split_words
from nbgui.core.features.text.tokens import Tokens
from nbgui.core.runtime.arrays import Floats, Ints, index_type
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import TokenizerOptions

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_BAGS_KEPT = 8  # the search reads one column in that many ways
_bags: WeakKeyDictionary[Column, dict[TokenizerOptions, Bag]] = WeakKeyDictionary()
_bags_lock = Lock()


def bag_of(column: Column, tokenizing: TokenizerOptions, progress: Progress | None = None) -> Bag:
    """Return a column's bag of words. It is cached, so training, validation and exploring tokenize the texts once."""
    with _bags_lock:
        bag = _bags.setdefault(column, {}).get(tokenizing)
    if bag is None:
        bag = count_words(column.texts, tokenizing, progress or Progress())
        with _bags_lock:
            _bags[column] = dict([*_bags[column].items(), (tokenizing, bag)][-_BAGS_KEPT:])
    return bag


def count_words(texts: pa.ChunkedArray, tokenizing: TokenizerOptions, progress: Progress) -> Bag:
    """Count each text's n-grams. The label of an n-gram is its words joined by spaces."""
    from scipy.sparse import csr_array

    # Arrow keeps freed memory for itself, where NumPy and jieba cannot use it.
    pa.default_memory_pool().release_unused()
    words = split_words(texts, tokenizing, progress.part(0, 0.8))
    pa.default_memory_pool().release_unused()
    words = words.with_ends() if tokenizing.ends else words
    grams = [words]
    for length in range(2, tokenizing.ngrams + 1):
        grams.append(_extended(grams[-1], words, length, progress.quiet()))
    grams = grams[tokenizing.shortest - 1 :]
    firsts = np.cumsum([0, *(len(tokens.labels) for tokens in grams)]).tolist()

    def counted(part: int) -> "csr_array[np.float64, tuple[int, int]]":
        blocks = []
        for tokens, first in zip(grams, firsts, strict=False):
            lists = tokens.parts[part]
            cells = (np.ones(len(lists.values)), np.asarray(lists.values) + first, np.array(lists.offsets))
            blocks.append(csr_array(cells, shape=(len(lists), firsts[-1])))
            blocks[-1].sum_duplicates()
        return sum(blocks[1:], blocks[0])

    blocks = in_parallel(counted, progress.part(0.8, 1).each(range(len(words.parts))))
    most = sum(len(lists.values) for tokens in grams for lists in tokens.parts)
    matrix = csr_array(_stacked(blocks, most), shape=(len(texts), firsts[-1]))
    filled = np.diff(matrix.indptr) > 0
    wordless = np.flatnonzero(~filled)
    if len(wordless):
        filled[wordless] = np.asarray(pc.not_equal(pc.utf8_trim_whitespace(texts.take(wordless)), ""))
    labels = pa.concat_arrays([tokens.labels for tokens in grams])
    if tokenizing.ngrams > 1 and has_phrases(tokenizing):
        # The user's word "ice cream" has the same label as the pair of "ice" and "cream".
        merged = labels.dictionary_encode()
        labels, columns = merged.dictionary, np.asarray(merged.indices)[matrix.indices]
        matrix = csr_array((matrix.data, columns, matrix.indptr), shape=(len(texts), len(labels)))
        matrix.sum_duplicates()
    return Bag(matrix, labels, filled)


def _stacked(blocks: Iterable["csr_array[np.float64, tuple[int, int]]"], most: int) -> tuple[Floats, Ints, Ints]:
    """Stack CSR blocks into the arrays of one matrix, copying each as it comes so that none is held twice."""
    index = index_type(most)
    amounts, columns, ends, filled = np.empty(most), np.empty(most, index), [np.zeros(1, index)], 0
    for block in blocks:
        amounts[filled : filled + block.nnz], columns[filled : filled + block.nnz] = block.data, block.indices
        ends.append(np.add(block.indptr[1:], filled, dtype=index))
        filled += block.nnz
    return amounts[:filled], columns[:filled], np.concatenate(ends)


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
