"""A model of several tags: one yes-or-no classifier for each."""

from dataclasses import dataclass
from typing import Self, TypeAlias

from msgspec.structs import replace

from nbgui.core.model.classifier import Classifier

YES = 1
"""The place of "yes" among the classes of a tag's classifier."""


@dataclass(frozen=True, eq=False)
class TagModel:
    classifiers: tuple[Classifier, ...]
    """Each names its tag in its settings."""

    @property
    def classes(self) -> tuple[str, ...]:
        """The tags."""
        return tuple(classifier.settings.tag or "" for classifier in self.classifiers)

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that any of the classifiers reads."""
        return tuple(dict.fromkeys(column for classifier in self.classifiers for column in classifier.columns))

    def with_classifier(self, classifier: Classifier) -> Self:
        """Put a classifier in the place of the one with its tag. If its λ has moved, the others take that too."""
        tag, smoothing = classifier.settings.tag, classifier.settings.smoothing
        has_moved = classifier_for(self, tag).settings.smoothing != smoothing

        def updated(old: Classifier) -> Classifier:
            if old.settings.tag == tag:
                return classifier
            return old.with_settings(replace(old.settings, smoothing=smoothing)) if has_moved else old

        return type(self)(tuple(map(updated, self.classifiers)))


AnyModel: TypeAlias = Classifier | TagModel
"""What a model file holds."""


def classifiers_of(model: AnyModel) -> tuple[Classifier, ...]:
    return model.classifiers if isinstance(model, TagModel) else (model,)


def classifier_for(model: AnyModel, tag: str | None = None) -> Classifier:
    """The classifier of that tag, or else the model's first or only one."""
    classifiers = classifiers_of(model)
    return next((classifier for classifier in classifiers if classifier.settings.tag == tag), classifiers[0])


def as_tags(model: AnyModel) -> TagModel | None:
    return model if isinstance(model, TagModel) else None
