"""Fits a classifier with given settings: chooses and learns its terms, fits their weights, and counts the rows."""

from dataclasses import replace

import numpy as np

from nbgui.core.contract.settings import Settings, Variant
from nbgui.core.data.cases import Selection, TrainingData
from nbgui.core.fitting import auto
from nbgui.core.fitting.count import learn_terms
from nbgui.core.fitting.earning import earning_terms
from nbgui.core.fitting.footprint import refuse_oversized_counts
from nbgui.core.fitting.out_of_fold import OutOfFold
from nbgui.core.fitting.plan import plan_terms
from nbgui.core.fitting.rare_values import with_rare_words_settled
from nbgui.core.fitting.recipe import Recipe
from nbgui.core.fitting.sampling import sampled, text_bytes_per_row
from nbgui.core.fitting.term_weights import MOST_WEIGHTED_TERMS, fit_tuning
from nbgui.core.model.classifier import Classifier, check_smoothing, load_features
from nbgui.core.model.terms.base import Term
from nbgui.core.runtime.progress import Progress

_WEIGHTING_CELLS, _BYTES_PER_CELL = 200_000, 10
_WEIGHTING_ROWS = (2000, 20_000)


def fit_classifier(training: TrainingData, settings: Settings, progress: Progress) -> Classifier:
    """Fit any variant but the search on these rows alone."""
    learning = 0.8 if settings.variant is Variant.ADDITIVE else 0.4 * settings.is_tuned
    recipe = fit_recipe(training, settings, progress.part(0, learning))
    return recipe.counted(training, settings, progress.part(learning, 1))


def fit_recipe(training: TrainingData, settings: Settings, progress: Progress) -> Recipe:
    """Learn all that a model needs apart from its counts."""
    plan = plan_terms(training.dataset, settings)
    check_smoothing(plan, settings)
    refuse_oversized_counts(training, settings)
    if settings.variant is Variant.ADDITIVE:
        from nbgui.core.fitting.additive.fitter import fit_additive

        return fit_additive(training, settings, progress)
    chooses = settings.variant is Variant.AUTO and not auto.is_small(training)
    if settings.variant is Variant.AUTO and not chooses:
        plan = auto.with_limits(plan, training.sample, settings, progress.quiet())
    guards_words = not chooses and settles_rare_words(training, settings)
    weighs = chooses or settings.learn_weights or settings.calibrate
    if not (weighs or guards_words):
        return Recipe(tuple(learn_terms(plan, training, progress)))
    out_of_fold = _out_of_fold(training, len(plan), progress)
    if guards_words:
        plan = [with_rare_words_settled(term, out_of_fold, progress) for term in plan]
    if chooses:
        terms = auto.choose_terms(plan, training, out_of_fold, settings, progress.part(0, 0.6))
    else:
        terms = learn_terms(plan, training, progress.part(0, 0.6))
    return _weighted(terms, out_of_fold, settings, progress.part(0.6, 1)) if weighs else Recipe(tuple(terms))


def settles_rare_words(training: TrainingData, settings: Settings) -> bool:
    """Whether held-out rows decide what becomes of the words that only one text holds."""
    has_text = settings.cleans_text and any(column.type.has_words for column in training.dataset.schema.predictors)
    return has_text and not auto.is_small(training)


def weighting_limit(training: TrainingData) -> int:
    """Return the number of rows that is enough to choose families and fit weights on."""
    width = len(training.dataset.schema.predictors) + text_bytes_per_row(training) / _BYTES_PER_CELL
    return int(np.clip(_WEIGHTING_CELLS / width, *_WEIGHTING_ROWS))


def weighting_rows(training: TrainingData) -> TrainingData:
    examples = training.sample.at_most(weighting_limit(training))
    return replace(training, selection=Selection(examples.table.positions[examples.rows], examples.weights))


def _out_of_fold(training: TrainingData, terms: int, progress: Progress) -> OutOfFold:
    sample = sampled(weighting_rows(training))
    return OutOfFold(sample, terms if terms <= MOST_WEIGHTED_TERMS else 1, progress)


def _weighted(terms: list[Term], out_of_fold: OutOfFold, settings: Settings, progress: Progress) -> Recipe:
    load_features(terms, out_of_fold.rows, progress.part(0, 0.3))
    shared = settings.calibrate and not settings.learn_weights
    # Auto's bins are cut once, by a rule that is strict enough not to flatter them.
    relearn = settings.variant is not Variant.AUTO
    tuning = fit_tuning(terms, out_of_fold, settings.smoothing, progress.part(0.3, 1), shared=shared, relearn=relearn)
    if settings.variant is Variant.AUTO and len(terms) <= MOST_WEIGHTED_TERMS:
        is_users = np.array([term.columns[0] in settings.families for term in terms])
        kept = earning_terms(terms, (tuning.weights[:, 0] > 0) | is_users, out_of_fold, progress) or [0]
        if len(kept) < len(terms):
            terms, tuning = [terms[place] for place in kept], tuning.of_terms(kept)
    return Recipe(tuple(terms), tuning, out_of_fold.rows.classes)
