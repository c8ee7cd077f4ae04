"""Finds a text's words in the text as it was typed."""

import unicodedata
from dataclasses import dataclass

import pyarrow as pa

from nbgui.core.features.text.tokenizer import normalised, split_words
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import TokenizerOptions


@dataclass(frozen=True)
class Span:
    word: str
    start: int
    end: int


def word_spans(text: str, tokenizing: TokenizerOptions) -> list[Span]:
    # Decomposed, a text is the sum of its characters, so each place in it leads back to one that was typed.
    forms = {character: _decomposed(character) for character in set(text)}
    plain = "".join(forms[character] for character in text)
    origins = [index for index, character in enumerate(text) for _ in forms[character]]
    spans, at = [], 0
    for word in split_words(pa.chunked_array([[text]], pa.string()), tokenizing, Progress()).words(0):
        wanted = _decomposed(word)
        found = plain.find(wanted, at)
        if found >= 0:
            at = found + len(wanted)
            spans.append(Span(word, origins[found], origins[at - 1] + 1))
    return spans


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFKD", normalised(text))
