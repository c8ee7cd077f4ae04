"""Training and extending a model that may be of tags, which are then taken one at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from msgspec.structs import replace as replace_fields

from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.contract.settings import Decision, Prior, Settings
from nbgui.core.data.cases import TrainingData
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.limits import MAX_TAGS
from nbgui.core.data.tagging import for_tag, has_tags, tags_of
from nbgui.core.fitting.semi_supervised import learnable_classes
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.tag_model import AnyModel, TagModel, classifiers_of
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.train import Trained, follow_smoothing, train
from nbgui.core.workflows.update import add_rows


@dataclass(frozen=True, kw_only=True)
class TrainedTags(Trained):
    """Its `classifier` is that of one tag."""

    tags: TagModel


def whole_of(trained: Trained) -> AnyModel:
    """All that was trained, as a model file holds it."""
    return trained.tags if isinstance(trained, TrainedTags) else trained.classifier


def train_any(dataset: Dataset, settings: Settings, progress: Progress) -> Trained:
    """Train one classifier or, if the class cells list tags, one for each.

    The result's `classifier` is that of the tag in `settings`, or else of the first.
    """
    if not has_tags(dataset):
        return train(dataset, replace_fields(settings, tag=None), progress)
    tags, notices = learnable_tags(dataset, settings, progress.quiet())
    by_tag = {
        tag: train(for_tag(dataset, tag), settings_for(settings, tag), subprogress)
        for tag, subprogress in progress.shared(tags)
    }
    return _joined(by_tag, settings.tag, notices)


def add_rows_to_any(
    model: AnyModel, dataset: Dataset, progress: Progress, *, again: bool = False, picked_tag: str | None = None
) -> Trained:
    """Count more rows into every classifier of a model. The notices include those of `dataset`."""
    notices = [notice.without_fixes() for notice in dataset.notices]
    if isinstance(model, Classifier):
        trained = add_rows(model, dataset, progress, again=again)
        return replace(trained, notices=(*trained.notices, *notices))
    by_tag = {
        tag: add_rows(classifier, for_tag(dataset, tag), subprogress, again=again)
        for (tag, classifier), subprogress in progress.shared(list(zip(model.classes, model.classifiers, strict=True)))
    }
    known = {tag.casefold() for tag in model.classes}
    if unknown := [tag for tag in tags_of(dataset) if tag.casefold() not in known]:
        notices.append(Notice("new_tags_not_learned", {"tags": unknown}, warning=True))
    return _joined(by_tag, picked_tag, notices)


def follow_smoothing_in_any(model: AnyModel, dataset: Dataset, progress: Progress) -> AnyModel:
    """Fit the weights of every classifier again after λ has moved."""
    refitted = tuple(
        follow_smoothing(classifier, for_tag(dataset, classifier.settings.tag), subprogress)
        if classifier.has_stale_weights
        else classifier
        for classifier, subprogress in progress.shared(classifiers_of(model))
    )
    return TagModel(refitted) if isinstance(model, TagModel) else refitted[0]


def settings_for(settings: Settings, tag: str) -> Settings:
    """The settings of one tag's classifier. Priors and costs that were typed for another tag do not carry over."""
    if settings.tag == tag:
        return settings
    prior = Prior.SMOOTHED if settings.prior is Prior.TYPED else settings.prior
    decision = Decision(unsure_below=settings.decision.unsure_below)
    return replace_fields(settings, tag=tag, prior=prior, typed_priors={}, decision=decision)


def learnable_tags(dataset: Dataset, settings: Settings, progress: Progress) -> tuple[list[str], list[Notice]]:
    """The tags that have both a yes and a no to learn from, and what to say about them.

    Raises `Refusal` if there are too many tags, or none that can be learned.
    """
    column, tags = dataset.schema.target, list(tags_of(dataset))
    if len(tags) > MAX_TAGS:
        raise Refusal("tag_limit", column=column, count=len(tags), limit=MAX_TAGS)
    learnable = [
        tag for tag in tags if len(learnable_classes(TrainingData(for_tag(dataset, tag)), settings, progress)) > 1
    ]
    if not learnable:
        raise Refusal("no_tag_to_learn", column=column)
    notices = [Notice("class_has_tags", {"column": column, "tags": learnable})]
    if left_out := [tag for tag in tags if tag not in learnable]:
        notices.append(Notice("tags_left_out", {"tags": left_out}, warning=True))
    return learnable, notices


def _joined(by_tag: Mapping[str, Trained], picked_tag: str | None, notices: Sequence[Notice]) -> Trained:
    """Of the single tags' notices, only those that hold for them all are kept."""
    picked = by_tag.get(picked_tag or "", next(iter(by_tag.values())))
    shared = [notice for notice in picked.notices if all(notice in other.notices for other in by_tag.values())]
    tags = TagModel(tuple(trained.classifier for trained in by_tag.values()))
    return TrainedTags(picked.classifier, (*notices, *shared), picked.leaderboard, tags=tags)
