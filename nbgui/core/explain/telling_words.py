"""Ranks a text table's words by how much they tell, and finds rows that hold one."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cases import Examples
from nbgui.core.data.cells.strings import flags_of, matches, strings_of
from nbgui.core.explain.scorecard import ScorePart
from nbgui.core.features.telling import telling_strengths
from nbgui.core.features.text.word_lists import bundled_stop_words
from nbgui.core.features.word_features import WholeTextOf, WordsOf
from nbgui.core.model.terms.inferred import InferredTable
from nbgui.core.model.terms.tables import FrequencyTable
from nbgui.core.runtime.arrays import Flags, Floats, Ints, highest_first
from nbgui.core.runtime.progress import Progress

_CANDIDATES = 3000
# Words of letters only: no sign, bare number, placeholder or mark for the end of a text.
_WORDS = r"^[\pL\p{So}][\pL\pM\pN\p{So}']*( [\pL\p{So}][\pL\pM\pN\p{So}']*)*$"
_PLAIN_SHARE = 0.01


def telling_scores(part: ScorePart) -> Floats:
    """Score each word by how much it tells of the class that it tells most of.

    It goes by the counts, so the order stays while λ moves. Plain words score very little.
    """
    table = part.table
    assert isinstance(table, FrequencyTable)
    counts = table.counts + table.inferred if isinstance(table, InferredTable) else table.counts
    scores = telling_strengths(counts, counts.sum(1)).max(0)
    best = highest_first(scores)[:_CANDIDATES]
    scores[best[are_plain(table.labels[0].take(best))]] *= _PLAIN_SHARE
    return np.asarray(scores)


def telling_by_class(part: ScorePart, each: int, among: Flags | None = None) -> list[Ints]:
    """For each class, return the most telling of the words whose points favour it.

    `among` marks the (classes, words) to choose from. Plain words are then passed over, too.
    """
    best = highest_first(telling_scores(part))[:_CANDIDATES]
    favoured = part.points[:, best].argmax(0)
    if among is not None:
        assert isinstance(part.table, FrequencyTable)
        favoured[~among[favoured, best] | are_plain(part.table.labels[0].take(best))] = -1
    return [best[favoured == index][:each] for index in range(len(part.points))]


def rows_with(part: ScorePart, word: int, examples: Examples, progress: Progress) -> Ints:
    """Return the examples that hold one of the part's words, or are one of its whole texts."""
    feature, table = part.features[0], part.table
    assert isinstance(feature, WordsOf | WholeTextOf)
    assert isinstance(table, FrequencyTable)
    feature.load(examples.table, progress)
    if isinstance(feature, WholeTextOf):
        texts = feature.read(examples)
        return texts.naming(flags_of(pc.equal(texts.labels, table.labels[0][word])))[0]
    bag = feature.read_unweighted(examples)
    cells = np.flatnonzero(bag.matrix.indices == bag.labels.index(table.labels[0][word]).as_py())
    return np.searchsorted(bag.matrix.indptr, cells, "right") - 1


def are_plain(words: pa.StringArray) -> Flags:
    """Mark what tells a reader nothing: signs, numbers, stop words and a letter on its own."""
    is_word, is_letter = matches(words, _WORDS), matches(words, r"^\p{Latin}$")
    return np.asarray(~is_word | is_letter | flags_of(pc.is_in(words, _stop_words())))


@cache
def _stop_words() -> pa.StringArray:
    return strings_of(bundled_stop_words())
