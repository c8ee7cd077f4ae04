"""What a table's texts say about its words, before any label: their parts, rarity and latent dimensions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nbgui.core.data.cases import Cases
from nbgui.core.data.cells.strings import HAN, is_among, matches, strings_of
from nbgui.core.data.limits import TEXTBOOK_ROWS
from nbgui.core.data.table import Column, Table
from nbgui.core.data.values import Bag
from nbgui.core.features.text.tf_idf import inverse_frequency
from nbgui.core.features.text.tokenizer import normalised
from nbgui.core.features.text.tokens import END_MARKS
from nbgui.core.features.word_features import ScaledWordsOf
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.runtime.progress import Progress

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Sparse: TypeAlias = "csr_array[np.float32, tuple[int, int]]"
Dense: TypeAlias = NDArray[np.float32]

MOST_TEXTS = 20_000
_MOST_CELLS = 1_500_000
_FEWEST_TEXTS = 2000
_FEWEST_TEXTS_OF_A_PAIR = 3
_STEM_LETTERS = 5
_DIMENSIONS = 100
_SPARE_DIMENSIONS = 10
_POWER_STEPS = 3


@dataclass(frozen=True, eq=False)
class WordSpace:
    """Texts as TF-IDF vectors of word parts, and those vectors' leading singular directions.

    A word's parts are the word itself and its Chinese characters or its first letters. Every step from words to
    vectors is linear, so whatever is learned here folds back into one weight for each word.
    """

    features: tuple[ScaledWordsOf, ...]
    vocabularies: tuple[Ints, ...]
    """For each feature, the places in its bag of the words that are kept."""
    words: pa.StringArray
    """The kept words of each feature in turn."""
    parts: Sparse
    """(words, parts) scaled so that a text's vector is about 1 long."""
    axes: Dense
    """(parts, dimensions) scaled likewise."""
    rows: Ints
    """Ascending: the rows of the table that it was learned from. Each has some text."""
    texts: Sparse
    """(rows, words)"""
    cells: tuple[pa.ChunkedArray, ...]
    """For each feature, the texts of `rows` as typed."""
    _holders: dict[str, Flags] = field(default_factory=dict)

    def read(self, cases: Cases) -> Sparse:
        """(cases, words) for any rows of the table that it was learned from."""
        bags = [feature.read(cases) for feature in self.features]
        return _side_by_side(bags, self.vocabularies)

    def latent(self, texts: Sparse) -> Dense:
        """(texts, dimensions)"""
        return np.asarray(texts @ self.parts @ self.axes)

    def holders(self, keyword: str) -> Flags:
        """Which of `rows` hold a keyword."""
        if keyword not in self._holders:
            self._holders[keyword] = np.any([matches(cells, keyword_pattern(keyword)) for cells in self.cells], axis=0)
        return self._holders[keyword]


_Key: TypeAlias = tuple[object, ...]
_spaces: WeakKeyDictionary[Column, tuple[_Key, WordSpace]] = WeakKeyDictionary()
_spaces_lock = Lock()


def word_space(table: Table, features: Sequence[ScaledWordsOf], progress: Progress) -> WordSpace:
    """Learn the space of these text columns. The latest is kept, as labels and folds do not change it."""
    first, *others = (table[feature.column] for feature in features)
    key = (*others, *((feature.column, feature.tokenizing, feature.min_count) for feature in features))
    with _spaces_lock:
        kept = _spaces.get(first)
    if kept is None or kept[0] != key:
        kept = key, _learn_space(table, tuple(features), progress)
        with _spaces_lock:
            _spaces[first] = kept
    return kept[1]


def keyword_pattern(keyword: str) -> str:
    """The regular expression that finds a keyword. A Latin one must begin a word, so "late" is not in "plate"."""
    spellings = dict.fromkeys([keyword, normalised(keyword)])
    escaped = (re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", spelling) for spelling in spellings)
    boundary = r"\b" if re.match("[a-zA-Z0-9]", keyword) else ""
    return f"(?i){boundary}({'|'.join(escaped)})"


def unit_rows(vectors: Dense) -> Dense:
    """Scale each row to length 1; a row of zeros stays so."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))


def unit_texts(vectors: Sparse) -> Sparse:
    """`unit_rows` for sparse vectors."""
    lengths = np.sqrt(vectors.power(2).sum(1))
    scaled = vectors.copy()
    scaled.data /= np.repeat(lengths, np.diff(vectors.indptr))
    return scaled


def _learn_space(table: Table, features: tuple[ScaledWordsOf, ...], progress: Progress) -> WordSpace:
    from scipy.sparse import block_diag, diags_array

    for feature, subprogress in progress.part(0, 0.5).shared(features):
        feature.load(table, subprogress)
    rows, text_count = _sample_texts(table, features)
    bags = [feature.read(Cases(table, rows)) for feature in features]
    vocabularies = tuple(
        _common_words(bag, feature.min_count, text_count) for bag, feature in zip(bags, features, strict=True)
    )
    words = [bag.labels.take(kept) for bag, kept in zip(bags, vocabularies, strict=True)]
    texts = _side_by_side(bags, vocabularies)

    parts: Any = block_diag([_word_parts(some) for some in words], format="csr")
    holders = np.bincount((texts @ parts).indices, minlength=parts.shape[1])
    parts = parts @ diags_array(inverse_frequency(len(rows), holders).astype(np.float32))
    vectors = texts @ parts
    axes = _leading_axes(unit_texts(vectors), progress.part(0.6, 1))
    length = _root_mean_square(np.sqrt(vectors.power(2).sum(1)))
    axes *= length / _root_mean_square(np.linalg.norm(vectors @ axes, axis=1))
    cells = tuple(table[feature.column].texts.take(rows) for feature in features)
    return WordSpace(features, vocabularies, pa.concat_arrays(words), parts / length, axes, rows, texts, cells)


def _sample_texts(table: Table, features: Sequence[ScaledWordsOf]) -> tuple[Ints, int]:
    """A repeatable sample of the rows that have words, and how many such rows there are."""
    sizes = sum(feature.read_unweighted(Cases(table)).lengths for feature in features)
    rows = np.flatnonzero(sizes)
    room = int(np.clip(_MOST_CELLS * len(rows) / max(np.sum(sizes), 1), _FEWEST_TEXTS, MOST_TEXTS))
    return np.sort(np.random.default_rng(0).permutation(rows)[:room]), len(rows)


def _common_words(bag: Bag, min_count: int, text_count: int) -> Ints:
    """The places of the words that enough texts hold. A word of one text alone could give its writer away."""
    holders = np.bincount(bag.matrix.indices, minlength=len(bag.labels))
    fewest = max(min_count, 2 if text_count >= TEXTBOOK_ROWS else 1)
    places = np.flatnonzero(holders >= fewest)
    words = bag.labels.take(places)
    is_rare_pair = matches(words, " ") & (holders[places] < _FEWEST_TEXTS_OF_A_PAIR)
    return places[~is_rare_pair]


def _side_by_side(bags: Sequence[Bag], vocabularies: Sequence[Ints]) -> Sparse:
    from scipy.sparse import hstack

    blocks = [bag.matrix[:, kept].astype(np.float32) for bag, kept in zip(bags, vocabularies, strict=True)]
    return hstack(blocks, format="csr")


def _word_parts(words: pa.StringArray) -> Sparse:
    """(words, parts): 1 for the word itself, and for each of its Chinese characters or else its stem."""
    from scipy.sparse import csr_array

    is_chinese = matches(words, f"^[{HAN}]")
    is_mark = is_among(words, END_MARKS)  # every text has them, so they get no part and no weight
    owners, pieces = [], list[str]()
    for place in np.flatnonzero(~matches(words, " ") & ~is_mark).tolist():
        word = words[place].as_py()
        own_pieces = dict.fromkeys(word) if is_chinese[place] else [word[:_STEM_LETTERS]]
        owners += [place] * len(own_pieces)
        pieces += own_pieces
    shared = pc.dictionary_encode(strings_of(pieces))
    own = np.flatnonzero(~is_mark)
    rows = np.append(own, np.array(owners, np.intp))
    columns = np.append(own, len(words) + np.asarray(shared.indices))
    shape = (len(words), len(words) + len(shared.dictionary))
    return csr_array((np.ones(len(rows), np.float32), (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def _leading_axes(vectors: Sparse, progress: Progress) -> Dense:
    """(parts, dimensions) the leading right singular vectors, by randomised subspace iteration."""
    width = min(_DIMENSIONS + _SPARE_DIMENSIONS, *vectors.shape)
    basis = np.random.default_rng(0).standard_normal((vectors.shape[0], width), np.float32)
    for _ in progress.each(range(_POWER_STEPS)):
        basis = _singular_basis(vectors @ (vectors.T @ basis))
    return np.ascontiguousarray(_singular_basis(vectors.T @ basis)[:, :_DIMENSIONS])


def _singular_basis(columns: Dense) -> Dense:
    """The left singular vectors of a tall matrix, the strongest first, less those that are only rounding."""
    precise = columns.astype(float)
    squares, directions = np.linalg.eigh(precise.T @ precise)
    real = np.flatnonzero(squares > 1e-10 * squares.max(initial=0))[::-1]
    return np.asarray(columns @ (directions[:, real] / np.sqrt(squares[real])).astype(np.float32))


def _root_mean_square(values: Dense) -> float:
    return float(np.sqrt(np.square(values).sum() / max(len(values), 1))) or 1.0
