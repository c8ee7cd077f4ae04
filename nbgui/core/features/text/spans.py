"""Finds a text's words in the text as it was typed."""

import re
import unicodedata
from dataclasses import dataclass

import pyarrow as pa

from nbgui.core.contract.settings import TokenizerOptions
from nbgui.core.features.text.chinese import to_simplified
from nbgui.core.features.text.placeholders import NAMES, mark_in_place
from nbgui.core.features.text.tokenizer import GAP, normalised, split_words
from nbgui.core.features.text.unspaced import may_overlap
from nbgui.core.runtime.progress import Progress


@dataclass(frozen=True)
class Span:
    word: str
    start: int
    end: int


def word_spans(text: str, tokenizing: TokenizerOptions) -> list[Span]:
    """Tokenize one text, and return each word with its position among the characters typed."""
    read = mark_in_place(text, sites=tokenizing.sites) if tokenizing.placeholders else text
    if tokenizing.simplify and len(simplified := to_simplified(read)) == len(read):
        read = simplified
    # Decomposed, a text is the sum of its characters, so each index in it leads back to one that was typed.
    forms = {character: _decomposed(character) for character in set(read)}
    plain = "".join(forms[character] for character in read)
    origins = [index for index, character in enumerate(read) for _ in forms[character]]
    marks = {name: f"{mark}+" for mark, name in NAMES.items()} if tokenizing.placeholders else {}
    spans: list[Span] = []
    at = 0
    for word in split_words(pa.chunked_array([[text]], pa.string()), tokenizing, Progress()).words(0):
        if word == GAP and tokenizing.gaps:
            spans.append(Span(word, 0, 0))
            continue
        wanted = _decomposed(word)
        if word in marks and (run := re.compile(marks[word]).search(plain, at)):
            wanted = run[0]
        elif " " in word and (phrase := re.compile(r"\s+".join(map(re.escape, wanted.split()))).search(plain, at)):
            wanted = phrase[0]
        found = plain.find(wanted, at)
        if found >= 0:
            at = found + (1 if tokenizing.revision > 1 and may_overlap(word) else len(wanted))
            start = origins[found]
            # Of overlapping pairs, each keeps the characters before the next.
            if spans and spans[-1].start < start < spans[-1].end and may_overlap(spans[-1].word):
                spans[-1] = Span(spans[-1].word, spans[-1].start, start)
            spans.append(Span(word, start, origins[found + len(wanted) - 1] + 1))
    return spans


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFKD", normalised(text))
