"""Seals a word as its digest, so that a model can recognise the word without holding it."""

from binascii import b2a_base64
from hashlib import blake2b

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.strings import flags_of, strings_of
from nbgui.core.data.values import positions_in
from nbgui.core.runtime.arrays import Flags, Ints

_MARK = "\ufde0"  # a Unicode noncharacter, which no tokenizer keeps
_DIGEST_BYTES = 9


def sealed(words: pa.StringArray) -> pa.StringArray:
    """Return each word's digest. Saved models hold these, so the result must never change."""
    digests = b"".join([blake2b(word, digest_size=_DIGEST_BYTES).digest() for word in words.cast("binary").to_pylist()])
    letters = b2a_base64(digests, newline=False)
    offsets = np.arange(len(words) + 1, dtype=np.int32) * (_DIGEST_BYTES * 4 // 3)
    spelled = pa.StringArray.from_buffers(len(words), pa.py_buffer(offsets), pa.py_buffer(letters))
    return pc.binary_join_element_wise(_MARK, spelled, "") if len(words) else strings_of([])


def are_sealed(labels: pa.StringArray) -> Flags:
    return flags_of(pc.starts_with(labels, _MARK))


def find_words(known: pa.StringArray, words: pa.StringArray) -> Ints:
    """Return where each of `words` is in `known`, readable or sealed, or -1."""
    places = positions_in(known, words)
    missing = np.flatnonzero(places < 0)
    if not len(missing) or not are_sealed(known).any():
        return places
    places = places.copy()
    places[missing] = positions_in(known, sealed(words.take(missing)))
    return places
