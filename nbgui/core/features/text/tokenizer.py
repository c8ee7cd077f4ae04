"""Tokenizes texts according to `TokenizerOptions`."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.contract.settings import Tokenizer, TokenizerOptions
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.features.text.chinese import UserWords, load_jieba, split_chinese, to_simplified
from nbgui.core.features.text.placeholders import close_up_numbers, mark_private_details, name_marks
from nbgui.core.features.text.runs import SOFT_HYPHEN, is_chinese, split_runs
from nbgui.core.features.text.tokens import Split, Tokens, as_lines, flattened, split_where, without
from nbgui.core.features.text.unspaced import split_unspaced
from nbgui.core.runtime.progress import Progress

_DICTIONARY_LINE = re.compile(r"(.+?)(?:\s+([0-9]{1,9}))?(?:\s+[a-z]+)?")
_TAGS = "n[rstzw]|nr[ft]g?|v[nd]|a[dn]|eng"
_TAGGED_LINE = re.compile(rf"(.+?)(?: ([0-9]{{1,9}}) [a-z]{{1,4}}| (?:{_TAGS}|n))?")
_SPACED_LETTER = r"[^\W\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff]"
_SPACED_LETTER_1 = r"[^\W\u2e80-\u9fff]"
GAP = "␣"

_JOINER = "\x1f"
_PLAIN_RUN = r"^([a-z0-9]+|[\x{4e00}-\x{9fff}]+)$"
_SMALL_SLICE = 1 << 16  # for steps that hold the GIL


def split_words(texts: pa.ChunkedArray, tokenizing: TokenizerOptions, progress: Progress) -> Tokens:
    """Tokenize texts into single words in reading order, without stop words."""
    if tokenizing.tokenizer is Tokenizer.JIEBA:
        load_jieba(progress)
    if tokenizing.gaps:
        if tokenizing.sites:
            texts = pa.chunked_array(map(close_up_numbers, texts.chunks), texts.type)
        texts = pc.replace_substring_regex(pc.utf8_trim_whitespace(texts), r"\s+", f" {GAP} ")
    steps = _steps(tokenizing)
    if tokenizing.placeholders:
        (split, slice_bytes), *rest = steps
        steps = [(_with_placeholders(split, tokenizing), slice_bytes), *rest]
    # Splitting at spaces first leaves few distinct pieces for the other steps. Chinese gains nothing by it.
    cuts_runs_first = tokenizing.tokenizer is not Tokenizer.SPACES and not tokenizing.user_words
    if (not cuts_runs_first or _is_spaced(texts[:100])) and not has_phrases(tokenizing):
        steps = [(pc.ascii_split_whitespace, 1 << 20), *steps]
    if tokenizing.sites and not tokenizing.gaps:
        first, first_bytes = steps[0]
        steps = [(lambda some: first(close_up_numbers(some)), first_bytes), *steps[1:]]
    tokens = _refine(texts, steps, progress)
    return Tokens(tokens.parts, name_marks(tokens.labels)) if tokenizing.placeholders else tokens


@lru_cache(maxsize=8)
def has_phrases(tokenizing: TokenizerOptions) -> bool:
    """Whether a user word has a space, so that texts must not be split at spaces before it is found."""
    uses_words = tokenizing.revision > 1 and tokenizing.tokenizer in (Tokenizer.AUTO, Tokenizer.JIEBA)
    return uses_words and any(" " in word for word, _ in _user_words(tokenizing, normalised))


def _is_spaced(texts: pa.ChunkedArray) -> bool:
    spaces, size = (
        pc.sum(each, min_count=0).as_py() for each in (pc.count_substring(texts, " "), pc.binary_length(texts))
    )
    return bool(spaces * 30 > size)


def normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace(SOFT_HYPHEN, "")


def _folded_and_simplified(text: str) -> str:
    return to_simplified(normalised(text))


def _with_placeholders(split: Split, tokenizing: TokenizerOptions) -> Split:
    return lambda texts: split(mark_private_details(texts, sites=tokenizing.sites))


def _refine(texts: pa.StringArray | pa.ChunkedArray, steps: list[tuple[Split, int]], progress: Progress) -> Tokens:
    (split, slice_bytes), *rest = steps
    tokens = Tokens.of(texts, split, progress.part(0, 1 / len(steps)), slice_bytes)
    return tokens.refined(_refine(tokens.labels, rest, progress.part(1 / len(steps), 1))) if rest else tokens


@lru_cache(maxsize=8)
def _steps(tokenizing: TokenizerOptions) -> list[tuple[Split, int]]:
    """Return the tokenizing steps, each with the number of bytes to give it at a time."""
    tokenizer = tokenizing.tokenizer
    fold = _folded_and_simplified if tokenizing.simplify else normalised
    user_words = _user_words(tokenizing, fold) if tokenizer in (Tokenizer.AUTO, Tokenizer.JIEBA) else ()
    # jieba would cut "cart" at the user's word "car", so it only gets the words that are all Chinese.
    chinese = tuple(entry for entry in user_words if all(map(is_chinese, entry[0])))
    others = sorted({word for word, _ in set(user_words) - set(chinese)}, key=len, reverse=True)
    whole = strings_of(others)
    unwanted = strings_of(["", *(fold(word).strip() for word in tokenizing.stop_words)])

    def runs(texts: pa.StringArray) -> pa.ListArray:
        marked = np.asarray(pc.is_in(texts, whole))
        return split_runs(texts, tokenizing, characters=False, whole=marked)

    def words(texts: pa.StringArray) -> pa.ListArray:
        # A run may fall apart in its normal form, as ½ does. Most are normal already.
        doubtful = pc.invert(pc.match_substring_regex(texts, _PLAIN_RUN))
        normal = split_where(texts, doubtful, lambda some: runs(_rewritten(some)))
        pieces = _rewritten(normal.values, to_simplified) if tokenizing.simplify else normal.values
        if tokenizing.revision > 1:
            normal = flattened(normal, split_unspaced(pieces, whole))
            pieces = normal.values
        return without(flattened(normal, split_chinese(pieces, tokenizer, chinese, whole)), unwanted)

    def characters(texts: pa.StringArray) -> pa.ListArray:
        none = np.zeros(len(texts), bool)
        lists = split_runs(_rewritten(texts, fold), tokenizing, characters=True, whole=none)
        return without(lists, unwanted)

    def as_spaced(texts: pa.StringArray) -> pa.ListArray:
        return without(pc.utf8_split_whitespace(_rewritten(texts, fold)), unwanted)

    def around_user_words(texts: pa.StringArray) -> pa.ListArray:
        return pc.ascii_split_whitespace(_rewritten(texts, lambda text: pattern.sub(r" \g<0> ", fold(text))))

    def around_phrases(texts: pa.StringArray) -> pa.ListArray:
        def joined(found: re.Match[str]) -> str:
            return f" {_JOINER.join(found[0].split())} "

        lines = pc.replace_substring(texts, "\n", " ")
        lists = pc.ascii_split_whitespace(_rewritten(lines, lambda text: pattern.sub(joined, fold(text))))
        return pa.ListArray.from_arrays(lists.offsets, pc.replace_substring(lists.values, _JOINER, " "))

    if tokenizer is Tokenizer.SPACES:
        return [(as_spaced, _SMALL_SLICE)]
    if tokenizer is Tokenizer.CHARACTERS:
        return [(runs, 1 << 20), (characters, _SMALL_SLICE)]
    pattern = _any_of(others, _SPACED_LETTER if tokenizing.revision > 1 else _SPACED_LETTER_1)
    around = around_phrases if has_phrases(tokenizing) else around_user_words
    first = (around, _SMALL_SLICE) if others else (runs, 1 << 20)
    return [first, (words, _SMALL_SLICE // 8 if tokenizer is Tokenizer.JIEBA else _SMALL_SLICE * 4)]


def _rewritten(texts: pa.StringArray, rewrite: Callable[[str], str] = normalised) -> pa.StringArray:
    """`rewrite` applied to all the texts in one call. They hold no line end, having been split on white space."""
    if not len(texts):
        return texts
    return pc.split_pattern(strings_of([rewrite(as_lines(texts))]), "\n").values


def _user_words(tokenizing: TokenizerOptions, fold: Callable[[str], str]) -> UserWords:
    """Parse the lines of the user's dictionary into words, each with its frequency if it has one."""
    words = (entry for line in tokenizing.user_words for entry in _entries(line.strip(), tokenizing.revision))
    return tuple((folded, int(frequency or 0) or None) for word, frequency in words if (folded := fold(word)))


def _entries(line: str, revision: int) -> list[tuple[str, str | None]]:
    """A Chinese word may be followed by a frequency and any tag. After another word, the rest is mostly more of it."""
    entry = _DICTIONARY_LINE.fullmatch(line)
    if entry is None:
        return []
    if revision == 1 or is_chinese(entry[1][-1]):
        return [(entry[1], entry[2])]
    line = " ".join(line.split())
    tagged = _TAGGED_LINE.fullmatch(line)
    if tagged is not None and tagged[1] != line:
        return [(tagged[1], tagged[2])]
    # The 15 of "iPhone 15" could also be a frequency, so both are words.
    return [(line, None), (entry[1], entry[2])] if line[-1].isdigit() and entry[2] else [(line, None)]


def _any_of(words: list[str], letter: str) -> re.Pattern[str]:
    """Compile a pattern for any of the words, grouped by first character so that a long list stays quick."""
    groups: dict[str, list[str]] = {}
    for word in words:
        groups.setdefault(re.escape(word[0]), []).append(_whole_word(word, letter))
    return re.compile("|".join(f"(?={first})(?:{'|'.join(group)})" for first, group in groups.items()))


def _whole_word(word: str, letter: str) -> str:
    """Return a pattern for the word where no `letter`, of a script that has spaces, continues it."""
    before = f"(?<!{letter})" if re.match(letter, word[0]) else ""
    after = f"(?!{letter})" if re.match(letter, word[-1]) else ""
    return before + r"[^\S\n]+".join(map(re.escape, word.split(" "))) + after
