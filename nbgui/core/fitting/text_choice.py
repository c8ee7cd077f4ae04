"""Chooses how a text column is read: as whole texts, words, pairs of words and runs of characters. See docs/auto.md."""

import numpy as np
import pyarrow.compute as pc
from msgspec.structs import replace

from nbgui.core.contract.settings import Settings, Tokenizer, TokenizerOptions
from nbgui.core.data.cases import Examples, TrainingData
from nbgui.core.data.hashing import sampled_text_hashes
from nbgui.core.features.word_features import RareWords, ScaledWordsOf, WholeTextOf, WordsOf
from nbgui.core.fitting.out_of_fold import OutOfFold
from nbgui.core.fitting.sampling import text_bytes_per_row
from nbgui.core.fitting.trials import Trial
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.ngrams import NgramComplement, NgramMultinomial
from nbgui.core.model.terms.whole_text import WholeText
from nbgui.core.runtime.arrays import count_codes
from nbgui.core.runtime.progress import Progress

_TOLERATED_LOSS = 0.015  # in log loss: what it may cost that a text gets the class that people gave it
_HASHED_BYTES = 16
_LONG_WORD = 3  # characters; Chinese words are shorter
# Past these sizes a reading costs too much time and memory.
_MOST_BYTES, _MOST_BYTES_TIMES_CLASSES = 8e6, 60e6
_MOST_BYTES_A_TEXT_FOR_RUNS = 200
_MOST_WHOLE_TEXTS = 2_000_000


def choose_text_terms(
    name: str, training: TrainingData, out_of_fold: OutOfFold, settings: Settings, progress: Progress
) -> list[Term]:
    """Return the terms of a text column, its words first. Each step is judged beside those taken before it."""
    words = ScaledWordsOf(
        name, settings.effective_tokenizing, min_count=settings.min_count, rare_words=RareWords.SEALED
    )
    whole = [WholeText(WholeTextOf(name, rare_words=RareWords.DROPPED))] if _may_look_up(name, training) else []
    words.load(out_of_fold.rows.table, progress.part(0, 0.3))
    trial = Trial([NgramComplement(words), *whole], out_of_fold, progress)
    is_free = settings.chooses_ngrams and words.tokenizing.ngrams == 1
    if is_free and _can_afford_pairs(training):
        pairs = replace(words, tokenizing=replace(words.tokenizing, ngrams=2))
        trial.take_if_better([NgramComplement(pairs), *whole])
    progress.report(0.5)
    if is_free and _can_afford_runs(words, training):
        trial.take_if_clearly_better([*trial.best, _runs_term(words, out_of_fold.rows)])
    elif len(out_of_fold.rows.classes) > 2:  # with two, it says what the complement does
        trial.take_if_clearly_better([NgramMultinomial(words).with_feature(trial.best[0].features[0]), *whole])
    progress.report(0.8)
    of_words, *others = trial.best
    trial.take_unless_clearly_worse([with_rare_words(of_words, RareWords.DROPPED), *others])
    if whole:
        _settle_whole_texts(trial, name)
    return trial.best


def with_rare_words(term: Term, rare_words: RareWords) -> Term:
    """Return a text's term with this rule for the words that only one text holds."""
    return term.with_feature(replace(term.features[0], rare_words=rare_words))


def _settle_whole_texts(trial: Trial, name: str) -> None:
    """Choose the texts to look up: recurring ones unless that clearly harms, and the others if it clearly helps."""
    others = [term for term in trial.best if not isinstance(term, WholeText)]
    trial.take_if_clearly_better([*others, WholeText(WholeTextOf(name, rare_words=RareWords.SEALED))])
    trial.take_if_clearly_better(others, _TOLERATED_LOSS)


def _runs_term(words: WordsOf, rows: Examples) -> Term:
    """Make the term for runs of characters. It drops those of one text alone, which would spell that text out."""
    shortest = 3 if mean_word_length(words, rows) >= _LONG_WORD else 1
    runs = replace(character_tokenizing(words.tokenizing), shortest=shortest, ngrams=shortest + 1, ends=shortest > 1)
    feature = ScaledWordsOf(words.column, runs, min_count=words.min_count, rare_words=RareWords.DROPPED)
    return NgramMultinomial(feature)


def character_tokenizing(given: TokenizerOptions) -> TokenizerOptions:
    """Return the options that read a text character by character, with its signs and spaces."""
    return replace(given, tokenizer=Tokenizer.CHARACTERS, user_words=(), punctuation=True, gaps=True)


def mean_word_length(words: WordsOf, rows: Examples) -> float:
    bag = words.read(rows)
    return float(np.asarray(pc.utf8_length(bag.labels))[bag.cells.indices].sum() / max(len(bag.cells.indices), 1))


def _may_look_up(name: str, training: TrainingData) -> bool:
    """Whether some text recurs, and the different texts of the whole source are few enough to hold."""
    examples = training.sample
    column = examples.table[name]
    # Hashing a few bytes of each text shows at little cost that long texts never recur.
    hashes = np.concatenate([sampled_text_hashes(piece, _HASHED_BYTES) for piece in column.texts.chunks])
    hashes = np.sort(hashes[examples.rows][~column.blank[examples.rows]])
    if np.diff(hashes).all():
        return False
    distinct = column.store.distinct
    holders = count_codes(distinct.codes[examples.rows][~column.blank[examples.rows]], len(distinct.values))
    new_share = np.count_nonzero(holders == 1) / max(len(examples), 1)
    expected = np.count_nonzero(holders) + new_share * (training.dataset.row_count - len(examples.table))
    return bool(holders.max(initial=0) > 1 and expected <= _MOST_WHOLE_TEXTS)


def _can_afford_pairs(training: TrainingData) -> bool:
    size = text_bytes_per_row(training) * training.dataset.row_count
    return size <= _MOST_BYTES and size * len(training.sample.classes) <= _MOST_BYTES_TIMES_CLASSES


def _can_afford_runs(words: WordsOf, training: TrainingData) -> bool:
    """Whether to try runs: the texts are short and few, with no stop words or chosen tokenizer for runs to undo."""
    if words.tokenizing.stop_words or words.tokenizing.tokenizer is not Tokenizer.AUTO:
        return False
    mean_bytes = pc.mean(pc.binary_length(training.sample.table[words.column].texts)).as_py() or 0
    return mean_bytes <= _MOST_BYTES_A_TEXT_FOR_RUNS and mean_bytes * training.dataset.row_count <= _MOST_BYTES
