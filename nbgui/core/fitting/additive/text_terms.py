"""Which words and n-grams a text column is read as, stage by stage."""

import numpy as np
from msgspec.structs import replace

from nbgui.core.contract.settings import MAX_NGRAMS, Settings, Stage, Tokenizer, TokenizerOptions
from nbgui.core.data.cases import TrainingData
from nbgui.core.features.word_features import RareWords, ScaledWordsOf, WordsOf
from nbgui.core.fitting.auto import is_small
from nbgui.core.fitting.out_of_fold import OutOfFold
from nbgui.core.fitting.sampling import text_bytes_per_row
from nbgui.core.fitting.text_choice import character_tokenizing, choose_text_terms, mean_word_length
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.ngrams import NgramComplement, NgramMultinomial, NgramRidge
from nbgui.core.model.terms.whole_text import WholeText
from nbgui.core.runtime.progress import Progress

# Bytes of text times classes, in the whole source and in the sample, past which a stage costs too much time and memory.
_AFFORDABLE = {Stage.WORD_PAIRS: (400e6, 60e6), Stage.CHARACTERS: (20e6, 20e6)}
_MOST_WORD_WEIGHTS = 6_000_000


class TextStages:
    """The terms that each stage adds for one text column.

    Auto's choices for it say whether to look whole texts up, what becomes of rare words, and whether counted runs of
    characters help.
    """

    def __init__(self, column: str, out_of_fold: OutOfFold, settings: Settings, progress: Progress) -> None:
        self._column, self._sample, self._settings = column, out_of_fold.sample, settings
        self._of_auto: list[Term] = []
        self._rare_words = self._rare_runs = RareWords.READABLE
        if not is_small(self._sample):
            words, *self._of_auto = choose_text_terms(column, self._sample, out_of_fold, settings, progress)
            assert isinstance(words, NgramComplement | NgramMultinomial)
            self._rare_words, self._rare_runs = words.feature.rare_words, RareWords.DROPPED

    def terms(self, stage: Stage, progress: Progress) -> list[Term]:
        column, sample, settings = self._column, self._sample, self._settings
        rare_words = self._rare_runs if stage is Stage.CHARACTERS else self._rare_words
        features = [
            ScaledWordsOf(column, tokenizing, min_count=settings.min_count, rare_words=rare_words)
            for tokenizing in _tokenizings(column, stage, sample, settings.effective_tokenizing, progress)
        ]
        has_room = stage in _AFFORDABLE or all(_has_room_for_weights(one, sample, progress) for one in features)
        families = (NgramComplement, NgramRidge) if has_room else (NgramComplement,)
        own = [family(feature) for feature in features for family in families]
        return [*own, *(term for term in self._of_auto if _stage_of(term) is stage)]


def _stage_of(term: Term) -> Stage:
    return Stage.COLUMNS if isinstance(term, WholeText) else Stage.CHARACTERS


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
    WordsOf(column, words).load(sample.sample.table, progress)
    longest = int(np.clip(mean_word_length(WordsOf(column, words), sample.sample) + 2, 4, MAX_NGRAMS))
    characters = character_tokenizing(words)
    return [replace(characters, ngrams=size, shortest=size, ends=size > 1) for size in range(longest - 3, longest + 1)]


def is_affordable(stage: Stage, sample: TrainingData) -> bool:
    cost, (in_source, in_sample) = text_bytes_per_row(sample) * len(sample.sample.classes), _AFFORDABLE[stage]
    return cost * sample.dataset.row_count <= in_source and cost * len(sample.dataset.table) <= in_sample
