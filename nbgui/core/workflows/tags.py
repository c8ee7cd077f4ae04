"""Training, validating and extending a model of tags, one tag at a time."""

from dataclasses import dataclass

from msgspec.structs import replace

from nbgui.core.choices import ReadOptions, Source
from nbgui.core.data.cases import TrainingData
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.tagging import for_tag, tags_of
from nbgui.core.fitting.semi_supervised import learnable_classes
from nbgui.core.messages import Notice, Refusal
from nbgui.core.model.tag_model import MAX_TAGS, TagModel
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import Decision, Prior, Settings, Validation
from nbgui.core.workflows.corrected_export import open_to_add
from nbgui.core.workflows.train import Trained, train
from nbgui.core.workflows.update import add_rows
from nbgui.core.workflows.validate import Evaluation, validate


@dataclass(frozen=True)
class TrainedTags:
    by_tag: dict[str, Trained]
    notices: tuple[Notice, ...]
    """About all the tags."""

    @property
    def model(self) -> TagModel:
        return TagModel(tuple(trained.classifier for trained in self.by_tag.values()))

    @property
    def all_notices(self) -> list[Notice]:
        """With those of the single tags, each kind once."""
        own = {notice.code: notice for trained in self.by_tag.values() for notice in trained.notices}
        return [*self.notices, *own.values()]


def train_tags(dataset: Dataset, settings: Settings, progress: Progress) -> TrainedTags:
    """Raises `Refusal` if there are too many tags, or none that can be learned."""
    tags, notices = learnable_tags(dataset, settings, progress.quiet())
    by_tag = {
        tag: train(for_tag(dataset, tag), settings_for(settings, tag), subprogress)
        for tag, subprogress in progress.shared(tags)
    }
    return TrainedTags(by_tag, notices)


def validate_tags(
    dataset: Dataset, settings: Settings, validation: Validation, progress: Progress
) -> dict[str, Evaluation]:
    tags, _ = learnable_tags(dataset, settings, progress.quiet())
    return {
        tag: validate(for_tag(dataset, tag), settings_for(settings, tag), validation, subprogress)
        for tag, subprogress in progress.shared(tags)
    }


def add_source_to_tags(
    model: TagModel, source: Source, reading: ReadOptions, progress: Progress, *, again: bool = False
) -> TrainedTags:
    dataset = open_to_add(model, source, reading, progress.part(0, 0.4))
    by_tag = {
        tag: add_rows(model.classifier_of(tag), for_tag(dataset, tag), subprogress, again=again)
        for tag, subprogress in progress.part(0.4, 1).shared(model.classes)
    }
    known = {tag.casefold() for tag in model.classes}
    unknown = [tag for tag in tags_of(dataset) if tag.casefold() not in known]
    notices = [Notice("new_tags_not_learned", {"tags": unknown}, warning=True)] if unknown else []
    return TrainedTags(by_tag, (*notices, *(notice.without_fixes() for notice in dataset.notices)))


def learnable_tags(dataset: Dataset, settings: Settings, progress: Progress) -> tuple[list[str], tuple[Notice, ...]]:
    """The tags that have both a yes and a no to learn from, and what to say about them."""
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
    return learnable, tuple(notices)


def settings_for(settings: Settings, tag: str) -> Settings:
    """The settings of one tag's classifier. Priors and costs that were typed for another tag do not carry over."""
    if settings.tag == tag:
        return settings
    prior = Prior.SMOOTHED if settings.prior is Prior.TYPED else settings.prior
    decision = Decision(unsure_below=settings.decision.unsure_below)
    return replace(settings, tag=tag, prior=prior, typed_priors={}, decision=decision)
