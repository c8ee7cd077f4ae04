"""Cuts texts where the kind of character changes: into words of spaced scripts, runs of Chinese, and signs."""

import unicodedata

import numpy as np
import pyarrow as pa

from nbgui.core.contract.settings import TokenizerOptions
from nbgui.core.features.text.placeholders import MARKS
from nbgui.core.features.text.tokens import kept
from nbgui.core.runtime.arrays import Flags

SOFT_HYPHEN = "\u00ad"
# Apostrophes and points join the letters or digits around them; alone they are signs.
_UNKNOWN, _SPACE, _SIGN, _APOSTROPHE, _POINT, _EMOJI, _PLACEHOLDER, _HAN, _LETTER, _DIGIT = range(10)
_EMOJI_BLOCKS = (range(0x2600, 0x27C0), range(0x2B00, 0x2C00), range(0x1F000, 0x1FB00))
_KINDS = np.zeros(0x110000, np.uint8)  # by code point, filled as characters are met
_KINDS[0x4E00:0xA000] = _HAN  # thousands of them in any Chinese data


def split_runs(texts: pa.StringArray, options: TokenizerOptions, *, characters: bool, whole: Flags) -> pa.ListArray:
    """The runs of each text, or its single `characters`. A text marked in `whole` stays in one piece."""
    offsets = np.frombuffer(texts.buffers()[1], np.int32)[texts.offset : texts.offset + len(texts) + 1]
    data = texts.buffers()[2][offsets[0] : offsets[-1]]
    byte_starts = np.flatnonzero(np.frombuffer(data, np.int8) >= -64)
    text_starts = np.searchsorted(byte_starts, offsets - offsets[0])
    kinds = _kinds(np.frombuffer(data.to_pybytes().decode().encode("utf-32-le"), np.uint32))
    if whole.any():
        kinds[np.repeat(whole, np.diff(text_starts))] = _LETTER

    starts = np.zeros(len(kinds) + 1, bool)
    starts[text_starts] = True
    if characters:
        starts[:] = True
    else:
        _join_within_words(kinds, starts)
        kinds = np.minimum(kinds, _LETTER)
        starts[1:-1] |= (kinds[1:] != kinds[:-1]) | (kinds[1:] < _HAN)
    cuts = np.flatnonzero(starts)
    byte_cuts = np.append(byte_starts[cuts[:-1]], len(data)).astype(np.int32)
    runs = pa.StringArray.from_buffers(len(cuts) - 1, pa.py_buffer(byte_cuts), data)
    lowest_kept = _PLACEHOLDER
    if options.punctuation:
        lowest_kept = _SIGN
    elif options.emoji:
        lowest_kept = _EMOJI
    return kept(np.searchsorted(cuts, text_starts), runs, kinds[cuts[:-1]] >= lowest_kept)


def is_chinese(character: str) -> bool:
    return _kind(character) == _HAN


def _join_within_words(kinds: "np.typing.NDArray[np.uint8]", starts: Flags) -> None:
    """Keeps don't and 3.5 in one piece."""
    for joiner, neighbour in ((_APOSTROPHE, _LETTER), (_POINT, _DIGIT)):
        at = np.flatnonzero(kinds == joiner)
        at = at[~starts[at] & ~starts[at + 1]]
        kinds[at[(kinds[at - 1] == neighbour) & (kinds[at + 1] == neighbour)]] = _LETTER


def _kinds(points: "np.typing.NDArray[np.uint32]") -> "np.typing.NDArray[np.uint8]":
    kinds = _KINDS.take(points)
    if kinds.all():
        return kinds
    for point in np.flatnonzero(np.bincount(points[kinds == _UNKNOWN])).tolist():
        _KINDS[point] = _kind(chr(point))
    return _KINDS.take(points)


def _kind(character: str) -> int:
    # Judged by its normal form, so that texts can be cut first and only their distinct runs normalised.
    normal = unicodedata.normalize("NFKC", character)
    first = next((part for part in normal if part.isalnum()), normal[0])
    category, name = unicodedata.category(first), unicodedata.name(first, "")
    if name.startswith(("CJK UNIFIED", "CJK COMPATIBILITY IDEOGRAPH")) or first == "〇":
        return _HAN
    if first in MARKS:
        return _PLACEHOLDER
    if category == "So" and any(ord(first) in block for block in _EMOJI_BLOCKS):
        return _EMOJI
    if category == "Nd":
        return _DIGIT
    if first == SOFT_HYPHEN:
        return _LETTER
    if category[0] in "ZC" or name.startswith("VARIATION SELECTOR"):
        return _SPACE
    if category[0] in "LMN":
        return _LETTER
    if first in "'’":
        return _APOSTROPHE
    return _POINT if first == "." else _SIGN
