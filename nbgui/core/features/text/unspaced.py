"""Cuts Thai, Lao, Khmer, Burmese and Japanese kana, which are written without spaces, with no dictionary.

Overlapping pairs of characters stand in for words, as in search engines. A run of katakana is usually one word.
"""

import re
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.features.text.tokens import split_where

_PAIRED = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u309f"
_KATAKANA = "\u30a1-\u30ff"
_MARKS = "\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb4-\u0ebc\u0ec8-\u0ece\u102b-\u103e\u17b4-\u17d3\u3099\u309a"
_SCRIPT_RUN = re.compile(f"([{_PAIRED}][{_PAIRED}ー]*)|[{_KATAKANA}]+|[^{_PAIRED}{_KATAKANA}]+")
_CHARACTER = re.compile(f".[{_MARKS}]*")


def split_unspaced(runs: pa.StringArray, whole: pa.Array) -> pa.ListArray:
    """Split the runs that hold such a script. Any other run, or one that is among `whole`, is a word already."""
    chosen = pc.and_not(pc.match_substring_regex(runs, f"[{_PAIRED}{_KATAKANA}]"), pc.is_in(runs, whole))
    return split_where(runs, chosen, lambda some: pa.array(map(_pieces, some.to_pylist()), pa.list_(pa.string())))


def may_overlap(word: str) -> bool:
    """Whether the next word may start within this one."""
    return re.match(f"[{_PAIRED}ー]", word) is not None


def _pieces(run: str) -> list[str]:
    pieces = []
    for part in _SCRIPT_RUN.finditer(run):
        characters = _CHARACTER.findall(part[0]) if part[1] else ()
        pieces += [first + second for first, second in pairwise(characters)] or [part[0]]
    return pieces
