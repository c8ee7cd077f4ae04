"""Splits learning a model into one task for each of its classifiers: one in all, or one for each tag."""

from dataclasses import dataclass

from msgspec.structs import replace as replace_fields

from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.contract.settings import Decision, Prior, Settings
from nbgui.core.data.cases import TrainingData
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.limits import MAX_TAGS
from nbgui.core.data.tagging import for_tag, has_tags, tag_of, tags_of
from nbgui.core.fitting.semi_supervised import learnable_classes
from nbgui.core.runtime.progress import Progress


@dataclass(frozen=True, eq=False)
class Task:
    """What one classifier learns from."""

    dataset: Dataset
    settings: Settings


def tasks_of(dataset: Dataset, settings: Settings, progress: Progress) -> tuple[list[Task], list[Notice]]:
    """Return the task of each classifier that the data calls for, and what to say about its tags."""
    if not has_tags(dataset):
        return [Task(dataset, replace_fields(settings, tag=tag_of(dataset)))], []
    tags, notices = _learnable_tags(dataset, settings, progress)
    return [Task(for_tag(dataset, tag), settings_for(settings, tag)) for tag in tags], notices


def settings_for(settings: Settings, tag: str) -> Settings:
    """The settings of one tag's classifier. Priors and costs that were typed for another tag do not carry over."""
    if settings.tag == tag:
        return settings
    prior = Prior.SMOOTHED if settings.prior is Prior.TYPED else settings.prior
    decision = Decision(unsure_below=settings.decision.unsure_below)
    return replace_fields(settings, tag=tag, prior=prior, typed_priors={}, decision=decision)


def _learnable_tags(dataset: Dataset, settings: Settings, progress: Progress) -> tuple[list[str], list[Notice]]:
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
