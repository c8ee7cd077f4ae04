"""Adding rows to a trained model, without its old data."""

from dataclasses import replace

import numpy as np
from msgspec.structs import replace as replace_fields

from nbgui.core.cases import TrainingData
from nbgui.core.classifier import Classifier, Tuning
from nbgui.core.counts import Tally, rearranged
from nbgui.core.dataset import Dataset
from nbgui.core.fitting import count_rows, training_data, with_met_classes
from nbgui.core.messages import Notice, Refusal
from nbgui.core.progress import Progress
from nbgui.core.settings import Prior
from nbgui.core.training import Trained
from nbgui.core.values import positions_in


def add_rows(classifier: Classifier, dataset: Dataset, progress: Progress) -> Trained:
    """Equal to training once on everything, but for what was learned before counting, which is kept and named."""
    _, added_weighting = training_data(dataset, progress.part(0, 0.05))
    weighting = classifier.weighting.merged(added_weighting)
    weighted = added_weighting.rows > 0
    training = TrainingData(dataset, weighting.scale)
    terms = [term.extended(training, stretch) for term, stretch in progress.part(0.05, 0.4).shared(classifier.terms)]
    added = count_rows(terms, training, progress.part(0.4, 1))
    if not added.rows:
        raise Refusal("no_labelled_rows", column=dataset.schema.target)
    old = classifier.tally.for_classes(classifier.tally.classes, weighting.scale / classifier.weighting.scale)
    tally = with_met_classes(old.merged(added), dataset)

    notices = [*training.found, Notice("rows_added", {"rows": added.rows, "total": tally.rows})]
    if classifier.schema.weight and not weighted:
        notices.append(Notice("added_without_weights", {"column": classifier.schema.weight}))
    settings, new_classes = classifier.settings, sorted(set(tally.classes.to_pylist()) - set(classifier.classes))
    if new_classes:
        notices.append(Notice("classes_added", {"classes": new_classes}))
    if new_classes and settings.prior is Prior.TYPED:
        settings = replace_fields(settings, prior=Prior.SMOOTHED, typed_priors={})
        notices.append(Notice("typed_priors_dropped", warning=True))
    kept = {what for term in terms for what in term.learns} | ({"weights"} if classifier.tuning else set())
    notices += [Notice(f"kept_{what}") for what in sorted(kept)]
    changes = {"terms": tuple(terms), "tally": tally, "tuning": _widened(classifier, tally), "weighting": weighting}
    return Trained(replace(classifier, settings=settings, record=None, **changes), tuple(notices))  # type: ignore[arg-type]


def _widened(classifier: Classifier, tally: Tally) -> Tuning | None:
    """A new class takes the mean of the others' weights and offsets."""
    if classifier.tuning is None:
        return None
    sources = positions_in(classifier.tally.classes, tally.classes)
    learned = np.vstack([classifier.tuning.weights, classifier.tuning.offsets]).T
    widened = (rearranged(learned, sources) + (sources < 0)[:, None] * learned.mean(0)).T
    return Tuning(widened[:-1], widened[-1])
