"""A text column's words: which tell of a class, and how often each row holds them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cases import Examples
from nbgui.core.data.values import Bag
from nbgui.core.evaluation.confirmation import confirmed_cells
from nbgui.core.explore.weights import worth_of_a_weight
from nbgui.core.features.counts import Crosstab
from nbgui.core.features.telling import telling_strengths
from nbgui.core.features.text.tokenizer import normalised
from nbgui.core.runtime.arrays import Floats, Ints
from nbgui.core.runtime.progress import Progress

MOST_TELLING = 200
_CANDIDATES = 10_000
_CELLS_IN_A_PAGE, _FEWEST_WORDS, _MOST_WORDS = 4_000_000, 10, 200


@dataclass(frozen=True)
class RankedWords:
    """The words that point to one class, the most informative first."""

    words: pa.StringArray
    inside: Floats
    """The share of the class's texts that hold the word."""
    outside: Floats
    strength: Floats
    """The share of the uncertainty about being in the class that the word's presence removes."""
    confirmed: int
    """How many of the words are more than chance. They come first."""


@dataclass(frozen=True)
class WordPage:
    """A few columns of the document-by-word table, which as a whole stays sparse."""

    words: list[str]
    counts: Ints
    """(words, rows)"""
    start: int
    found: int
    """How many words there are to page through."""
    size: int


def telling_words(examples: Examples, bag: Bag, progress: Progress, are_repeats: bool = False) -> list[RankedWords]:
    """Rank, for each class, the words that are commoner in its texts, the most telling first."""
    common = _commonest_first(bag)[:_CANDIDATES]
    candidates = Bag(bag.matrix[:, common], bag.labels.take(common), bag.filled).presence()
    holding = Crosstab.of_bag(examples, candidates).counts
    texts = np.bincount(examples.labels, examples.row_weights * bag.filled, len(holding)).astype(float)
    holders, strengths = holding.sum(0), telling_strengths(holding, texts)
    worth = worth_of_a_weight(examples, are_repeats)
    confirmed = confirmed_cells(worth * holding, worth * texts)
    found = []
    for index, strength in enumerate(progress.each(list(strengths))):
        best = np.lexsort((-strength, ~confirmed[index]))[: min(MOST_TELLING, np.count_nonzero(strength))]
        inside = holding[index, best] / texts[index]
        outside = (holders[best] - holding[index, best]) / (texts.sum() - texts[index])
        sure = int(confirmed[index, best].sum())
        found.append(RankedWords(candidates.labels.take(best), inside, outside, strength[best], sure))
    return found


def word_page(bag: Bag, search: str, page: int) -> WordPage:
    """Return one page of the words that contain any term of `search`, the commonest first."""
    order = _commonest_first(bag)
    if parts := normalised(search).split():
        matching = np.any([np.asarray(pc.match_substring(bag.labels, part)) for part in parts], axis=0)
        order = order[matching[order]]
    size = int(np.clip(_CELLS_IN_A_PAGE // max(len(bag.filled), 1), _FEWEST_WORDS, _MOST_WORDS))
    shown = order[page * size :][:size]
    counts = bag.matrix[:, shown].astype(np.int32).T.toarray(order="C")
    return WordPage(bag.labels.take(shown).to_pylist(), counts, page * size, len(order), size)


def _commonest_first(bag: Bag) -> Ints:
    totals: Floats = bag.matrix.sum(0)
    return np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
