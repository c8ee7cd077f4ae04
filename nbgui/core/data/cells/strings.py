"""Steps on Arrow strings that every kind of cell needs."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.runtime.arrays import Flags, Ints

Strings: TypeAlias = pa.Array | pa.ChunkedArray

# Patterns are compiled at each call, and Unicode classes such as \pL take milliseconds. These ranges do not.
HAN = r"\x{3400}-\x{9fff}"
LETTERS = r"A-Za-z\x{b5}\x{c0}-\x{1fff}\x{3040}-\x{d7ff}"

_INVISIBLE = r"[\x00-\x08\x0e-\x1f\x7f\x{ad}\x{200b}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2060}\x{feff}]"
_LOOKALIKES = ((r"[\x{2010}-\x{2015}\x{2212}]", "-"), ("[‘’]", "'"), ("[“”]", '"'))


def strings_of(values: Iterable[str]) -> pa.StringArray:
    return pa.array(values, pa.string())


def in_one_piece(chunked: pa.ChunkedArray) -> pa.Array:
    """Join the chunks. Arrow would copy even a single one."""
    return chunked.chunk(0) if chunked.num_chunks == 1 else chunked.combine_chunks()


def flags_of(booleans: Strings) -> Flags:
    return np.asarray(booleans.to_numpy(zero_copy_only=False), np.bool_)


def matches(values: Strings, pattern: str) -> Flags:
    return flags_of(pc.match_substring_regex(values, pattern))


def is_among(values: Strings, wanted: Iterable[str]) -> Flags:
    return flags_of(pc.is_in(values, strings_of(wanted)))


def first_among(values: Strings, known: pa.Array) -> Ints:
    """Where each value first is among `known`; -1 if nowhere."""
    return np.array(pc.index_in(values, known).fill_null(-1).to_numpy())


def flag_cells(cells: Strings, test: Callable[[Strings], Flags]) -> Flags:
    """Apply `test` to cells, and only once to each distinct value if they are dictionary-encoded."""
    if not pa.types.is_dictionary(cells.type):
        return test(cells)
    chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
    flags = [test(chunk.dictionary)[chunk.indices.to_numpy()] for chunk in chunks]
    return np.concatenate(flags) if flags else np.zeros(0, np.bool_)


def is_blank(values: Strings) -> Flags:
    return flags_of(pc.or_(pc.utf8_is_space(values), pc.equal(values, "")))


def single_spaced(values: pa.Array) -> pa.Array:
    """Remove invisible characters and outer spaces, and collapse inner runs of spaces."""
    if _are_tidy(values):
        return values
    visible = pc.replace_substring_regex(values, _INVISIBLE, "")
    return pc.utf8_trim(pc.replace_substring_regex(visible, r"[\s\v\p{Z}]+", " "), " ")


def tidied(values: pa.Array) -> pa.Array:
    """Normalise widths, accents, dashes, quotation marks and spaces."""
    if _are_tidy(values):
        return values
    values = pc.utf8_normalize(values, "NFKC")
    for pattern, plain in _LOOKALIKES:
        values = pc.replace_substring_regex(values, pattern, plain)
    return single_spaced(values)


def _are_tidy(values: pa.Array) -> bool:
    # The first test needs no pattern, and passes most columns of a wide table.
    return bool(flags_of(pc.ascii_is_alnum(values)).all() or not matches(values, f"[^ -~{HAN}]|^ | $|  ").any())
