"""What is trained, saved and asked: one classifier, or a yes-or-no classifier for each tag."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from msgspec.structs import replace as replace_fields

from nbgui.core.contract.settings import Settings, Variant
from nbgui.core.data.cases import Cases
from nbgui.core.data.dataset import Schema
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.decisions import Answers, TagAnswers
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress


@dataclass(frozen=True, eq=False)
class Model:
    classifiers: tuple[Classifier, ...]
    tags: tuple[str, ...] = ()
    """The tag of each classifier. Without any, there is one classifier, which chooses one class."""
    picked: int = 0
    """The place of the classifier that tables, tests and explanations are about. It changes no answer."""

    @classmethod
    def of(cls, *classifiers: Classifier) -> Self:
        """Join classifiers into a model, of the tags that their settings name."""
        return cls(classifiers, tuple(one.settings.tag for one in classifiers if one.settings.tag is not None))

    @property
    def classifier(self) -> Classifier:
        """The picked classifier, or the only one."""
        return self.classifiers[self.picked]

    @property
    def classes(self) -> tuple[str, ...]:
        """What it gives a probability for: its tags, or else its classes."""
        return self.tags or self.classifier.classes

    @property
    def schema(self) -> Schema:
        return self.classifier.schema

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The columns that any of the classifiers reads."""
        return tuple(dict.fromkeys(column for classifier in self.classifiers for column in classifier.columns))

    def pick(self, tag: str | None) -> Self:
        """Pick the classifier of a tag, if there is one."""
        return replace(self, picked=self.tags.index(tag)) if tag is not None and tag in self.tags else self

    def narrowed(self) -> Self:
        """Return the picked classifier as a model of its own. A tag's then has the two classes no and yes."""
        return type(self)((self.classifier,))

    def with_classifier(self, new: Classifier) -> Self:
        """Replace the picked classifier. If its λ has moved, the others take that too."""
        smoothing, classifiers = new.settings.smoothing, list(self.classifiers)
        if smoothing != self.classifier.settings.smoothing:
            classifiers = [old.with_settings(replace_fields(old.settings, smoothing=smoothing)) for old in classifiers]
        classifiers[self.picked] = new
        return replace(self, classifiers=tuple(classifiers))

    def with_settings(self, settings: Settings) -> Self:
        """Apply λ to every classifier, and priors and costs to the picked one."""
        changed = self.classifier.with_settings(settings)
        return self if changed is self.classifier else self.with_classifier(changed)

    def lags_behind(self, settings: Settings) -> bool:
        """Whether it must be trained again to become the model that the λ of `settings` gives."""
        return self.awaits_smoothing_of(settings) or any(classifier.is_stale for classifier in self.classifiers)

    def awaits_smoothing_of(self, settings: Settings) -> bool:
        """Whether `settings` differ by a λ that only training can apply.

        Points are learned for one λ, and Auto needs other terms for texts at λ = 0.
        """
        own = self.classifier.settings
        moved = replace_fields(own.with_live_part_of(settings), smoothing=settings.smoothing)
        chooses = any(one.settings.variant in (Variant.AUTO, Variant.ADDITIVE) for one in self.classifiers)
        return chooses and moved == settings and own.smoothing != settings.smoothing

    def classify(self, cases: Cases, progress: Progress) -> Answers:
        return self.joined([one.classify(cases, part) for one, part in progress.shared(self.classifiers)])

    def joined(self, answers: list[Answers]) -> Answers:
        """Make the model's answers from those of each of its classifiers."""
        return TagAnswers.joining(self.tags, answers) if self.tags else answers[0]

    def decide(self, probabilities: Floats) -> Answers:
        """Give the answers that follow from (classes, rows) probabilities."""
        each = [np.array([1 - yes, yes]) for yes in probabilities] if self.tags else [probabilities]
        pairs = zip(self.classifiers, each, strict=True)
        return self.joined([Answers.of(one.classes, own, one.settings.decision) for one, own in pairs])
