"""Training a classifier on a dataset."""

from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.data.cases import Examples, TrainingData
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.values import positions_in
from nbgui.core.fitting.count import training_data
from nbgui.core.fitting.fit import fit_classifier
from nbgui.core.fitting.sampling import sample_limit
from nbgui.core.messages import Notice, Refusal
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.decisions import posterior
from nbgui.core.model.terms.tables import log_of
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.parallel import abandonable
from nbgui.core.runtime.progress import Progress
from nbgui.core.search.finding import find_best
from nbgui.core.search.leaderboard import Leaderboard
from nbgui.core.settings import Settings

_USEFULNESS_ROWS = 2000


@dataclass(frozen=True)
class Trained:
    classifier: Classifier
    notices: tuple[Notice, ...] = ()
    leaderboard: Leaderboard | None = None
    """If a search ran. The classifier then has the chosen settings, and a record from rows that it did not use."""


@abandonable
def train(dataset: Dataset, settings: Settings, progress: Progress) -> Trained:
    """Train a classifier on the labelled rows of a dataset, searching first if the settings ask for it.

    Raises `Refusal` if there are fewer than two classes or nothing to learn from.
    """
    training, weighting = training_data(dataset, progress.part(0, 0.05))
    if not dataset.is_sample:
        refuse_few_classes(training.sample.classes.filter(training.sample.class_weights > 0).to_pylist(), dataset)
    trained = fit(training, settings, progress.part(0.05, 0.95))
    classifier = trained.classifier
    refuse_few_classes(list(classifier.classes), dataset)
    usefulness = _usefulness(classifier, training.sample.at_most(_USEFULNESS_ROWS), progress.part(0.95, 1))
    classifier = replace(classifier, weighting=weighting, usefulness=usefulness)
    notices = [*training.found, *_notices(classifier, dataset), *trained.notices]
    if settings.is_tuned and (rows := min(sample_limit(training), len(training.sample))) < classifier.statistics.rows:
        notices.append(Notice("tuned_on_sample", {"rows": rows}))
    return Trained(classifier, tuple(notices), trained.leaderboard)


def fit(training: TrainingData, settings: Settings, progress: Progress) -> Trained:
    """Fit a classifier on these rows alone. Validation calls it on each fold's training rows."""
    if not settings.searches:
        return Trained(fit_classifier(training, settings, progress))
    outcome = find_best(training, settings, progress.part(0, 0.8))
    classifier = fit_classifier(training, outcome.settings, progress.part(0.8, 1))
    return Trained(replace(classifier, record=outcome.record), outcome.notices, outcome.leaderboard)


def refuse_few_classes(classes: list[str], dataset: Dataset) -> None:
    if not classes:
        raise Refusal("no_labelled_rows", column=dataset.schema.target)
    if len(classes) == 1:
        raise Refusal("one_class", column=dataset.schema.target, value=classes[0])


def check_named_classes(settings: Settings, classes: tuple[str, ...]) -> None:
    """Refuse priors or costs that name a class which does not exist."""
    costs = settings.decision.costs
    named = {*settings.typed_priors, *costs, *(answer for answers in costs.values() for answer in answers)}
    if unknown := sorted(named - set(classes)):
        raise Refusal("unknown_classes", classes=unknown, known=classes)


def _usefulness(classifier: Classifier, sample: Examples, progress: Progress) -> tuple[float, ...]:
    """Each term's Brier skill: unlike log loss, it is comparable between an overconfident text and a category."""
    truth = positions_in(classifier.statistics.classes, sample.classes)[sample.labels]
    actual = np.arange(len(classifier.classes))[:, None] == truth
    start = log_of(classifier.statistics.class_weights)

    def error(scores: Floats) -> float:
        return float(((posterior(scores) - actual) ** 2).sum(0) @ sample.row_weights)

    guessing = error(start[:, None]) or 1.0
    terms = progress.each(range(len(classifier.terms)))
    return tuple(max(0.0, 1 - error(classifier.score_terms(sample, [term], start)) / guessing) for term in terms)


def _notices(classifier: Classifier, dataset: Dataset) -> list[Notice]:
    notices, read = [], set(classifier.columns)
    counted = zip(classifier.terms, classifier.statistics.terms, strict=True)
    empty = [term for term, counts in counted if term.is_empty(counts)]
    if len(empty) == len(classifier.terms):
        raise Refusal("nothing_to_count", columns=classifier.columns)
    if empty:
        notices.append(Notice("columns_without_counts", {"columns": [c for term in empty for c in term.columns]}))
    if unused := [column.name for column in dataset.schema.predictors if column.name not in read]:
        notices.append(Notice("columns_without_weight", {"columns": unused}))
    if dataset.is_sample and any(term.learns - {"idf"} for term in classifier.terms):
        notices.append(Notice("learned_from_sample", {"rows": len(dataset.table)}))
    if dataset.is_sample or dataset.schema.weight:
        notices.append(Notice("trained_on_rows", {"rows": classifier.statistics.rows}))
    return notices
