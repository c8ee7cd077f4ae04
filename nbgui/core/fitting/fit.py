"""Fits given settings, with the weights or calibration that they ask for."""

from dataclasses import replace

import numpy as np

from nbgui.core.data.cases import TrainingData
from nbgui.core.fitting.additive.forward_selection import ForwardSelection
from nbgui.core.fitting.count import count_rows, learn_terms, with_met_classes
from nbgui.core.fitting.held_out import HeldOut
from nbgui.core.fitting.plan import plan_terms
from nbgui.core.fitting.sampling import sampled
from nbgui.core.fitting.weights import Coefficients, LogLoss
from nbgui.core.model.classifier import Classifier, check_smoothing, load_features
from nbgui.core.model.terms.base import Term
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import Settings, Stage, Variant

# Draws weights towards 1, the textbook model, so that a few rows cannot move them far.
_L2 = 3.0


def fit_classifier(training: TrainingData, settings: Settings, progress: Progress) -> Classifier:
    plan = plan_terms(training.dataset, settings)
    check_smoothing(plan, settings)
    if settings.variant is Variant.BEST and settings.stage is not None:
        selection = ForwardSelection(sampled(training), settings, progress)
        for stage, subprogress in progress.part(0, 0.7).shared([stage for stage in Stage if stage <= settings.stage]):
            selection.grow(stage, subprogress)
        return additive_classifier(selection, training, settings, progress.part(0.7, 1))
    counted = 0.4 if settings.is_tuned else 1.0
    learning = counted / 2 * any(term.learns for term in plan)
    terms = learn_terms(plan, training, progress.part(0, learning))
    classifier = _counted(terms, training, settings, progress.part(learning, counted))
    return _weighed(classifier, sampled(training), progress.part(counted, 1)) if settings.is_tuned else classifier


def additive_classifier(
    selection: ForwardSelection, training: TrainingData, settings: Settings, progress: Progress
) -> Classifier:
    classifier = _counted(selection.terms(progress.part(0, 0.3)), training, settings, progress.part(0.3, 1))
    return _with_coefficients(classifier, selection.coefficients, selection.sample)


def _counted(terms: list[Term], training: TrainingData, settings: Settings, progress: Progress) -> Classifier:
    statistics = with_met_classes(count_rows(terms, training, progress), training.dataset)
    return Classifier(training.dataset.schema, settings, tuple(terms), statistics)


def _weighed(classifier: Classifier, sample: TrainingData, progress: Progress) -> Classifier:
    """With a weight for each term or, to calibrate only, with one weight for them all."""
    terms, settings = classifier.terms, classifier.settings
    count = len(terms) if settings.learn_weights else 1
    held_out = HeldOut(sample, settings.smoothing, count, progress)
    load_features(terms, held_out.rows, progress.part(0, 0.2))
    scores = np.zeros((count, len(held_out.rows.classes), len(held_out.rows)), np.float32)
    for index, (term, subprogress) in enumerate(progress.part(0.2, 0.9).shared(terms)):
        scores[index % count] += held_out.scores(term, subprogress)
    first = Coefficients(np.ones(count), np.zeros(scores.shape[1]))
    coefficients = LogLoss(held_out.rows, held_out.start(classifier.uses_prior)).fit(
        scores, first, 1.0, np.full(count, _L2), progress
    )
    return _with_coefficients(
        classifier, Coefficients(np.resize(coefficients.weights, len(terms)), coefficients.offsets), sample
    )


def _with_coefficients(classifier: Classifier, coefficients: Coefficients, sample: TrainingData) -> Classifier:
    return replace(
        classifier, tuning=coefficients.tuning.for_classes(sample.sample.classes, classifier.statistics.classes)
    )
