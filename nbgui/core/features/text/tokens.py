"""Texts as sequences of numbered tokens."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.values import unite_labels
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress

END_MARKS = ("|←", "→|")
Split = Callable[[pa.StringArray], pa.ListArray]


@dataclass(frozen=True)
class Tokens:
    """Texts as lists of token numbers. Later steps work on the distinct `labels`, however often each occurs."""

    parts: Sequence[pa.ListArray]
    """Consecutive runs of texts; each text is a list of positions in `labels`."""
    labels: pa.StringArray

    @classmethod
    def of(cls, texts: pa.StringArray, split: Split, progress: Progress, slice_bytes: int = 1 << 20) -> Self:
        def numbered(piece: pa.StringArray) -> tuple[pa.Array, pa.DictionaryArray]:
            lists = split(piece)
            return lists.offsets, lists.values.dictionary_encode()

        return cls(*cls.unified(in_parallel(numbered, progress.each(list(slices(texts, slice_bytes))))))

    @staticmethod
    def unified(numbered: Iterable[tuple[Any, pa.DictionaryArray]]) -> tuple[list[pa.ListArray], pa.Array]:
        """Renumber parts that were dictionary-encoded separately, so that they share one dictionary."""
        offsets, encoded = zip(*numbered, strict=True)
        shared = pa.chunked_array(encoded).unify_dictionaries().chunks
        parts = [pa.ListArray.from_arrays(ends, part.indices) for ends, part in zip(offsets, shared, strict=True)]
        return parts, shared[0].dictionary

    def refined(self, finer: "Tokens") -> "Tokens":
        """Replace every token by its own tokens, which `finer` gives for each of `labels`."""
        replacements = pa.concat_arrays(finer.parts)
        parts = in_parallel(lambda part: flattened(part, replacements.take(part.values)), self.parts)
        return Tokens(list(parts), finer.labels)

    def with_ends(self) -> "Tokens":
        """Put a start mark and an end mark around each text that has a token."""
        labels, marks = unite_labels(self.labels, strings_of(END_MARKS))

        def marked(part: pa.ListArray) -> pa.ListArray:
            offsets = np.asarray(part.offsets)
            filled = np.diff(offsets) > 0
            places = np.column_stack([offsets[:-1], offsets[1:]])[filled].ravel()
            values = np.insert(np.asarray(part.values), places, np.tile(marks, filled.sum()))
            return pa.ListArray.from_arrays(offsets + np.append(0, 2 * np.cumsum(filled)).astype(np.int32), values)

        return Tokens([marked(part) for part in self.parts], labels)

    def words(self, text: int) -> list[str]:
        return list(self.labels.take(pa.chunked_array(self.parts)[text].values).to_pylist())


def split_where(texts: pa.StringArray, chosen: pa.BooleanArray, split: Split) -> pa.ListArray:
    """Split the `chosen` texts, and keep each of the others as one token."""
    if len(texts) and not chosen.false_count:
        return split(texts)
    alone = pa.ListArray.from_arrays(np.arange(len(texts) + 1, dtype=np.int32), texts)
    if not chosen.true_count:
        return alone
    order = np.arange(len(texts))
    order[np.asarray(chosen)] = len(texts) + np.arange(chosen.true_count)
    return pa.concat_arrays([alone, split(texts.filter(chosen))]).take(order)


def flattened(outer: pa.ListArray, inner: pa.ListArray) -> pa.ListArray:
    """Replace each value of `outer` by that value's list in `inner`."""
    return pa.ListArray.from_arrays(inner.offsets.take(outer.offsets), inner.values)


def as_lines(texts: pa.StringArray) -> str:
    return str(pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), "\n")[0].as_py())


def kept(offsets: Ints, pieces: pa.StringArray, keep: "np.typing.ArrayLike") -> pa.ListArray:
    """Build lists of `pieces` that start at `offsets`, dropping the pieces where `keep` is false."""
    keep = np.asarray(keep, bool)
    if keep.all():
        return pa.ListArray.from_arrays(offsets.astype(np.int32), pieces)
    before = np.zeros(len(keep) + 1, np.int32)
    np.cumsum(keep, out=before[1:])
    return pa.ListArray.from_arrays(before[offsets], pieces.filter(keep))


def without(lists: pa.ListArray, unwanted: pa.StringArray) -> pa.ListArray:
    return kept(np.asarray(lists.offsets), lists.values, pc.invert(pc.is_in(lists.values, unwanted)))


def slices(texts: pa.StringArray | pa.ChunkedArray, size: int) -> Iterator[pa.StringArray]:
    """Yield runs of texts of about `size` bytes, small enough to cancel between and to stay in cache."""
    ends = np.cumsum(np.asarray(pc.binary_length(texts)) + 1) // size
    for start, stop in pairwise([0, *(np.flatnonzero(np.diff(ends)) + 1), len(texts)]):
        piece = texts[start:stop]
        yield piece.combine_chunks() if isinstance(piece, pa.ChunkedArray) else piece
