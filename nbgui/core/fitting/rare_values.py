"""Keeps the words and values that only one row has where they clearly help, and nowhere else. They are often names."""

import numpy as np
from msgspec.structs import replace

from nbgui.core.data.cases import TrainingData
from nbgui.core.features.features import CategoryOf
from nbgui.core.features.word_features import RareWords, ScaledWordsOf, WordsOf
from nbgui.core.fitting.out_of_fold import OutOfFold
from nbgui.core.fitting.term_weights import MOST_WEIGHTED_TERMS
from nbgui.core.fitting.text_choice import with_rare_words
from nbgui.core.fitting.trials import Trial
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.categorical import Categorical
from nbgui.core.model.terms.ngrams import NgramComplement
from nbgui.core.runtime.arrays import count_codes
from nbgui.core.runtime.progress import Progress


def with_rare_words_settled(term: Term, out_of_fold: OutOfFold, progress: Progress) -> Term:
    """Decide whether a text's term, which has not yet learned, seals or drops its rare words. Others stay the same."""
    words = term.features[0]
    if not isinstance(words, WordsOf):
        return term
    scaled = ScaledWordsOf(words.column, words.tokenizing, min_count=words.min_count, rare_words=RareWords.DROPPED)
    without = NgramComplement(scaled)
    trial = Trial([without], out_of_fold, progress)
    trial.take_if_clearly_better([with_rare_words(without, RareWords.SEALED)])
    return with_rare_words(term, RareWords.DROPPED if trial.best[0] is without else RareWords.SEALED)


def with_rarities_settled(term: Term, training: TrainingData, out_of_fold: OutOfFold, progress: Progress) -> Term:
    """Decide whether the term of a category or of a text keeps what only one row has."""
    feature = term.features[0]
    if not (isinstance(term, Categorical) and isinstance(feature, CategoryOf)):
        return with_rare_words_settled(term, out_of_fold, progress)
    settled = settled_category(feature, training, out_of_fold, progress)
    return term if settled is feature else term.with_feature(settled)


def settled_category(
    feature: CategoryOf, training: TrainingData, out_of_fold: OutOfFold, progress: Progress
) -> CategoryOf:
    """Return the category without its rare values, unless they clearly help. Very many columns are not tested."""
    examples = training.sample
    values = feature.read(examples)
    is_rare = count_codes(values.codes, len(values.labels)) == 1
    if not is_rare.any():
        return feature
    heaviest = examples.row_weights[np.append(is_rare, False)[values.codes]].max()
    without = replace(feature, rare_up_to=float(heaviest))
    if len(training.dataset.schema.predictors) > MOST_WEIGHTED_TERMS:
        return without
    trial = Trial([Categorical(without)], out_of_fold, progress)
    trial.take_if_clearly_better([Categorical(feature)])
    return without if trial.best[0].features[0] is without else feature
