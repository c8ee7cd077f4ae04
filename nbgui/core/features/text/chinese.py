"""Cuts runs of Chinese characters into words, with jieba or its Rust port."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from threading import Lock
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.contract.settings import Tokenizer
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.features.text.tokens import as_lines, kept, split_where
from nbgui.core.runtime.progress import Progress

UserWords = tuple[tuple[str, int | None], ...]

_loading = Lock()


def split_chinese(runs: pa.StringArray, tokenizer: Tokenizer, user_words: UserWords, whole: pa.Array) -> pa.ListArray:
    """The words of each run of Chinese; any other run, or one that is among `whole`, is a word already."""

    def split(chinese: pa.StringArray) -> pa.ListArray:
        with _loading:
            cut = _cutter(tokenizer, user_words)
        # One call for all the runs; both libraries return the line ends between them as words.
        words = strings_of(list(cut(as_lines(chinese) + "\n")))
        ends = np.asarray(pc.equal(words, "\n"))
        return kept(np.append(0, np.flatnonzero(ends) + 1), words, ~ends)

    return split_where(runs, pc.and_not(pc.match_substring_regex(runs, r"^\p{Han}{2}"), pc.is_in(runs, whole)), split)


@lru_cache(maxsize=2)
def _cutter(tokenizer: Tokenizer, user_words: UserWords) -> Callable[[str], Any]:
    if tokenizer is Tokenizer.JIEBA:
        library = _jieba()
    else:
        import rjieba

        if not user_words:
            return rjieba.cut
        library = rjieba.Jieba()
    for word, frequency in user_words:
        library.add_word(word, frequency, None)
    return library.cut  # type: ignore[no-any-return]


def load_jieba(progress: Progress) -> None:
    """Reads the jieba package's dictionary. Its own start-up would use a cache in the shared temporary folder."""
    import jieba

    def lines(dictionary: IO[bytes]) -> Iterator[bytes]:
        while some := dictionary.readlines(1 << 16):
            progress.check()
            yield from some

    with _loading:
        if not jieba.dt.initialized:
            with jieba.dt.get_dict_file() as dictionary:
                jieba.dt.FREQ, jieba.dt.total = jieba.dt.gen_pfdict(lines(dictionary))
            jieba.dt.initialized = True


def _jieba() -> Any:
    """A copy of what `load_jieba` read, to add words to."""
    import jieba

    library = jieba.Tokenizer()
    library.FREQ, library.total, library.initialized = jieba.dt.FREQ.copy(), jieba.dt.total, True
    return library


def to_simplified(text: str) -> str:
    """Convert traditional Chinese characters to simplified ones."""
    if text.isascii():
        return text
    return "\0".join(map(_simplifier().convert, text.split("\0")))  # OpenCC stops at a NUL


@lru_cache(maxsize=1)
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")
