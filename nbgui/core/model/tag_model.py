"""A model of several tags: one yes-or-no classifier for each."""

from dataclasses import dataclass
from typing import Self

from nbgui.core.model.classifier import Classifier

MAX_TAGS = 200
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

    def classifier_of(self, tag: str) -> Classifier:
        return self.classifiers[self.classes.index(tag)]

    def with_classifier(self, classifier: Classifier) -> Self:
        """Put a classifier in the place of the one with its tag."""
        tag = classifier.settings.tag
        return type(self)(tuple(classifier if old.settings.tag == tag else old for old in self.classifiers))


def classifiers_of(model: Classifier | TagModel) -> tuple[Classifier, ...]:
    return model.classifiers if isinstance(model, TagModel) else (model,)
