"""Training a model on a dataset."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from msgspec.structs import replace as replace_fields

from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.contract.settings import Settings, Variant
from nbgui.core.data.cases import TrainingData
from nbgui.core.data.dataset import Dataset
from nbgui.core.evaluation.drift import profile_of
from nbgui.core.fitting.count import training_data
from nbgui.core.fitting.sampling import sample_limit
from nbgui.core.fitting.semi_supervised import fit_settings, inference_notices, learnable_classes
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.fingerprint import Fingerprint
from nbgui.core.model.idle_settings import idle_settings
from nbgui.core.model.lone_values import with_lone_values_rounded
from nbgui.core.model.model import Model
from nbgui.core.runtime.parallel import abandonable
from nbgui.core.runtime.progress import Progress
from nbgui.core.search.incumbent import Incumbent
from nbgui.core.search.leaderboard import Leaderboard
from nbgui.core.workflows.tasks import Task, tasks_of


@dataclass(frozen=True)
class Trained:
    model: Model
    notices: tuple[Notice, ...] = ()
    leaderboard: Leaderboard | None = None
    """If a search ran. The classifier then has the chosen settings, and a record from rows that it did not use."""

    @classmethod
    def joining(cls, parts: Sequence[Self], picked_tag: str | None) -> Self:
        """Make one model of classifiers that were trained apart. Only the notices that hold for them all are kept."""
        model = Model.of(*(part.classifier for part in parts)).pick(picked_tag)
        picked = parts[model.picked]
        notices = tuple(notice for notice in picked.notices if all(notice in part.notices for part in parts))
        return cls(model, notices, picked.leaderboard)

    @property
    def classifier(self) -> Classifier:
        return self.model.classifier


@abandonable
def train(dataset: Dataset, settings: Settings, progress: Progress, incumbent: Incumbent | None = None) -> Trained:
    """Train a model on the labelled rows of a dataset, searching first if the settings ask for it.

    A search is measured against the `incumbent`.
    If the class cells list tags, each gets a classifier, and that of the tag in `settings` is picked.
    Raises `Refusal` if there are fewer than two classes or nothing to learn from.
    """

    def trained(task: Task, progress: Progress) -> Trained:
        return _train_classifier(task.dataset, task.settings, progress, _incumbent_for(task, incumbent))

    return _for_each_task(dataset, settings, trained, progress)


def _for_each_task(
    dataset: Dataset, settings: Settings, train_one: Callable[[Task, Progress], Trained], progress: Progress
) -> Trained:
    """Make a model of the one classifier, or that of each tag, that the data calls for."""
    tasks, notices = tasks_of(dataset, settings, progress.quiet())
    trained = Trained.joining([train_one(task, part) for task, part in progress.shared(tasks)], settings.tag)
    return replace(trained, notices=(*notices, *trained.notices))


def _incumbent_for(task: Task, incumbent: Incumbent | None) -> Incumbent | None:
    if incumbent is None or incumbent.settings is None:
        return incumbent
    return replace(incumbent, settings=replace_fields(incumbent.settings, tag=task.settings.tag))


def _train_classifier(
    dataset: Dataset, settings: Settings, progress: Progress, incumbent: Incumbent | None = None
) -> Trained:
    training, weighting = training_data(dataset, progress.part(0, 0.05))
    if not dataset.is_sample:
        refuse_few_classes(_learnable_classes(training, settings, progress.quiet()), dataset)
    trained = fit(training, settings, progress.part(0.05, 0.95), incumbent)
    classifier = with_lone_values_rounded(trained.classifier)
    refuse_few_classes(list(classifier.classes), dataset)
    fingerprint = Fingerprint.of(training.sample, classifier.columns) if len(training.sample) else None
    notices = [*training.found, *_notices(classifier, dataset), *trained.notices]
    profile = profile_of(classifier, training.sample)
    notices += idle_settings(classifier)
    classifier = replace(classifier, weighting=weighting, fingerprint=fingerprint, profile=profile)
    if settings.variant is Variant.AUTO:
        notices += inference_notices(classifier, dataset)
    is_searched = settings.variant in (Variant.BEST, Variant.ADDITIVE)
    if is_searched and (rows := min(sample_limit(training), len(training.sample))) < classifier.statistics.rows:
        notices.append(Notice("tuned_on_sample", {"rows": rows}))
    return Trained(Model.of(classifier), tuple(notices), trained.leaderboard)


def fit(training: TrainingData, settings: Settings, progress: Progress, incumbent: Incumbent | None = None) -> Trained:
    """Fit a classifier on these rows alone. Validation calls it on each fold's training rows."""
    if not settings.searches:
        return Trained(Model.of(fit_settings(training, settings, progress)))
    from nbgui.core.search.finding import find_best

    outcome = find_best(training, settings, incumbent or Incumbent(), progress)
    return Trained(Model.of(outcome.classifier), outcome.notices, outcome.leaderboard)


@abandonable
def follow_smoothing(model: Model, dataset: Dataset, settings: Settings, progress: Progress) -> Trained:
    """Train a model that lags behind `settings` again on its data, so that nothing chosen for another λ remains.

    Each tag keeps its own variant, priors and costs.
    """
    is_awaited = model.awaits_smoothing_of(settings)
    asked = settings if is_awaited else model.classifier.settings
    by_tag = {classifier.settings.tag: classifier for classifier in model.classifiers}

    def followed(task: Task, progress: Progress) -> Trained:
        old = by_tag.get(task.settings.tag)
        if old is None:  # a tag that has only keywords is not learned at λ = 0
            return _train_classifier(task.dataset, task.settings, progress)
        if is_awaited:
            return _train_classifier(task.dataset, replace_fields(old.settings, smoothing=asked.smoothing), progress)
        return _train_classifier(task.dataset, old.settings, progress) if old.is_stale else Trained(Model.of(old))

    return _for_each_task(dataset, asked, followed, progress)


def _learnable_classes(training: TrainingData, settings: Settings, progress: Progress) -> list[str]:
    if settings.variant is Variant.AUTO:
        return learnable_classes(training, settings, progress)
    return list(training.sample.classes.filter(training.sample.class_weights > 0).to_pylist())


def refuse_few_classes(classes: list[str], dataset: Dataset) -> None:
    if not classes:
        raise Refusal("no_labelled_rows", column=dataset.schema.target)
    if len(classes) == 1:
        raise Refusal("one_class", column=dataset.schema.target, value=classes[0])


def _notices(classifier: Classifier, dataset: Dataset) -> list[Notice]:
    notices, read = [], set(classifier.columns)
    counted = zip(classifier.terms, classifier.statistics.terms, strict=True)
    filled = {column for term, counts in counted if not term.is_empty(counts) for column in term.columns}
    if not filled:
        raise Refusal("nothing_to_count", columns=classifier.columns)
    if empty := [column for column in classifier.columns if column not in filled]:
        notices.append(Notice("columns_without_counts", {"columns": empty}))
    if unused := [column.name for column in dataset.schema.predictors if column.name not in read]:
        notices.append(Notice("columns_without_weight", {"columns": unused}))
    if dataset.is_sample and any(term.learns - {"idf"} for term in classifier.terms):
        notices.append(Notice("learned_from_sample", {"rows": len(dataset.table)}))
    if dataset.is_sample or dataset.schema.weight:
        notices.append(Notice("trained_on_rows", {"rows": classifier.statistics.rows}))
    return notices
