"""Recognises merchants, narrations and other short values that are also words."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa

from nbgui.core.runtime.arrays import Ints

_FEWEST_VALUES = 20
_LEAST_NEW_SHARE = 0.05
_LEAST_PIECES = 1.5
_FEWEST_SHARED_WORDS, _LEAST_SHARING = 3, 1 / 3
_CHINESE = "\u3400-\u9fff"  # slow to compile, so that waits until a pattern is used
_PIECE = rf"[{_CHINESE}]{{1,3}}|[^\s*{_CHINESE}]+"
_WORD = rf"(?=([{_CHINESE}]{{2}}))|([^\W\d_{_CHINESE}]{{3,}})"


def are_narrations(values: pa.StringArray, counts: Ints) -> bool:
    """Whether new values keep coming, and are made of words that others have too. `counts` has each value's rows.

    A closed list, such as departments, is a category. So is one word with a number, such as "Store 12".
    """
    if np.count_nonzero(counts) < _FEWEST_VALUES or np.count_nonzero(counts == 1) < _LEAST_NEW_SHARE * counts.sum():
        return False
    texts = [text.casefold() for text in values.filter(counts > 0).to_pylist()]
    if np.mean([len(re.findall(_PIECE, text)) for text in texts]) < _LEAST_PIECES:
        return False
    words_by_text = [{pair or word for pair, word in re.findall(_WORD, text)} for text in texts]
    holders = Counter(word for words in words_by_text for word in words)
    shared = {word for word, count in holders.items() if 1 < count < len(texts)}
    sharing = np.mean([not shared.isdisjoint(words) for words in words_by_text])
    return bool(len(shared) >= _FEWEST_SHARED_WORDS and sharing >= _LEAST_SHARING)
