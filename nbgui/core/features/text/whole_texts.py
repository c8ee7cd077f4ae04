"""Reads each text of a column as one value."""

from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.strings import flags_of, matches, strings_of, tidied
from nbgui.core.data.table import Column
from nbgui.core.data.values import Categories
from nbgui.core.features.text.chinese import to_simplified
from nbgui.core.features.text.placeholders import close_up_numbers, mark_private_details
from nbgui.core.features.text.sealing import sealed
from nbgui.core.features.text.tokens import as_lines, slices
from nbgui.core.runtime.progress import Progress

_LONGEST_READABLE = 80  # bytes; a longer text is a message rather than a name
_SITE = r"^www\.[a-z.-]+$"
_SLICE_BYTES = 1 << 18

_read: WeakKeyDictionary[Column, Categories] = WeakKeyDictionary()
_read_lock = Lock()


def whole_texts(column: Column, progress: Progress | None = None) -> Categories:
    """Return a column's texts as values. The result is cached.

    A short text is the same value whatever its case and spacing. The label of a long one, or of one with a private
    detail, is sealed.
    """
    with _read_lock:
        values = _read.get(column)
    if values is None:
        distinct = column.store.distinct
        pieces = (progress or Progress()).each(list(slices(distinct.values, _SLICE_BYTES)))
        encoded = pa.concat_arrays([_labels(piece) for piece in pieces]).dictionary_encode()
        codes = np.asarray(encoded.indices.fill_null(-1))[distinct.codes]
        values = Categories(codes, encoded.dictionary)
        with _read_lock:
            _read[column] = values
    return values


def _labels(texts: pa.StringArray) -> pa.StringArray:
    """Return each text's label, or null for a blank."""
    labels = pc.utf8_trim_whitespace(texts)
    is_short = np.asarray(pc.binary_length(labels)) <= _LONGEST_READABLE
    is_secret = ~is_short
    if is_short.any():
        plain = _plain(labels.filter(is_short))
        labels = pc.replace_with_mask(labels, is_short, plain)
        marked = mark_private_details(close_up_numbers(plain))
        is_secret[is_short] = flags_of(pc.not_equal(marked, plain)) & ~matches(plain, _SITE)
    labels = pc.replace_with_mask(labels, is_secret, sealed(labels.filter(is_secret)))
    return pc.if_else(pc.equal(labels, ""), None, labels)


def _plain(texts: pa.StringArray) -> pa.StringArray:
    lines = as_lines(pc.utf8_lower(tidied(texts)))
    return pc.split_pattern(strings_of([to_simplified(lines)]), "\n").values
