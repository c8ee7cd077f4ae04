"""Which words and n-grams a text column is read as, stage by stage."""

import numpy as np
import pyarrow.compute as pc
from msgspec.structs import replace

from nbgui.core.contract.settings import MAX_NGRAMS, Settings, Stage, Tokenizer, TokenizerOptions
from nbgui.core.data.cases import TrainingData
from nbgui.core.features.word_features import ScaledWordsOf, WordsOf
from nbgui.core.fitting.sampling import text_bytes_per_row
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.ngrams import NgramComplement, NgramRidge
from nbgui.core.runtime.progress import Progress

# Bytes of text times classes, in the whole source and in the sample, past which a stage costs too much time and memory.
_AFFORDABLE = {Stage.WORD_PAIRS: (400e6, 60e6), Stage.CHARACTERS: (20e6, 20e6)}
_MOST_WORD_WEIGHTS = 6_000_000


def text_terms(column: str, stage: Stage, sample: TrainingData, settings: Settings, progress: Progress) -> list[Term]:
    features = [
        ScaledWordsOf(column, tokenizing, min_count=settings.min_count, drops_singletons=True)
        for tokenizing in _tokenizings(column, stage, sample, settings.effective_tokenizing, progress)
    ]
    has_room = stage in _AFFORDABLE or all(_has_room_for_weights(one, sample, progress) for one in features)
    families = (NgramComplement, NgramRidge) if has_room else (NgramComplement,)
    return [family(feature) for feature in features for family in families]


def _has_room_for_weights(words: WordsOf, sample: TrainingData, progress: Progress) -> bool:
    """Ridge regression needs a weight for every word in every class, where the counts need only those that occur."""
    words.load(sample.sample.table, progress)
    return words.label_count(sample.sample) * len(sample.sample.classes) <= _MOST_WORD_WEIGHTS


def _tokenizings(
    column: str, stage: Stage, sample: TrainingData, given: TokenizerOptions, progress: Progress
) -> list[TokenizerOptions]:
    """One for each length of n-gram, so that each length gets its own weights."""
    words = replace(given, ngrams=1, shortest=1, punctuation=True, ends=False)
    if stage is Stage.COLUMNS:
        return [words]
    if stage not in _AFFORDABLE or not is_affordable(stage, sample):
        return []
    if stage is Stage.WORD_PAIRS:
        return [replace(words, ngrams=size, shortest=size, ends=True) for size in range(2, max(given.ngrams, 2) + 1)]
    if given.stop_words or given.tokenizer is Tokenizer.CHARACTERS:  # characters would bring the stop words back
        return []
    # From a little under the length of a word to a little over it: 1 to 4 in Chinese, 2 to 5 in English.
    longest = int(np.clip(_word_length(WordsOf(column, words), sample, progress) + 2, 4, MAX_NGRAMS))
    characters = replace(words, tokenizer=Tokenizer.CHARACTERS, user_words=(), gaps=True)
    return [replace(characters, ngrams=size, shortest=size, ends=size > 1) for size in range(longest - 3, longest + 1)]


def is_affordable(stage: Stage, sample: TrainingData) -> bool:
    cost, (in_source, in_sample) = text_bytes_per_row(sample) * len(sample.sample.classes), _AFFORDABLE[stage]
    return cost * sample.dataset.row_count <= in_source and cost * len(sample.dataset.table) <= in_sample


def _word_length(words: WordsOf, sample: TrainingData, progress: Progress) -> float:
    words.load(sample.sample.table, progress)
    bag = words.read(sample.sample)
    return float(np.asarray(pc.utf8_length(bag.labels))[bag.matrix.indices].sum() / max(bag.matrix.nnz, 1))
