"""What is known about a trained model, apart from its counts. Imports nothing heavy."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING, Any, Self
from uuid import uuid4

from msgspec import field

from nbgui.core.contract.messages import Notice
from nbgui.core.contract.saved import Saved
from nbgui.core.contract.settings import Settings
from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.core.project.document.provenance import TrainedOn
from nbgui.core.project.document.saved_notices import SavedNotice
from nbgui.core.search.leaderboard import Leaderboard

if TYPE_CHECKING:
    from nbgui.core.model.classifier import Classifier
    from nbgui.core.model.model import Model


class Lineage(Saved, frozen=True):
    """How a model came to be. A stored model and the one in the window both have these fields."""

    id: str = field(name="id")
    """New whenever the counts or weights are. Live settings and a new accuracy leave it as it is."""
    trained_on: TrainedOn | None = field(name="trained_on", default=None)
    """None if it came from a model file."""
    saved_notices: tuple[SavedNotice, ...] = field(name="notices", default=())
    leaderboard: Leaderboard | None = field(name="leaderboard", default=None)
    searched_from: Settings | None = field(name="searched_from", default=None)
    """If a search chose it: the user's own settings, from which another search starts."""
    was_searched: bool = field(name="was_searched", default=False)
    """A search on this data chose its settings, or those of a model before it."""
    is_guest: bool = field(name="is_guest", default=False)
    """It was opened from a file beside the data, to be tested on it."""
    added_files: tuple[str, ...] = field(name="added_files", default=())
    is_extended: bool = field(name="is_extended", default=False)
    """Rows were added that the data does not hold, so training again would lose them."""

    @property
    def notices(self) -> tuple[Notice, ...]:
        return tuple(saved.notice() for saved in self.saved_notices)

    @property
    def lineage(self) -> dict[str, Any]:
        """The fields above, by name."""
        return {name: getattr(self, name) for name in Lineage.__struct_fields__}

    def learned_from(self, data: TrainedOn | None) -> bool:
        """Whether it was trained on exactly this data. Rows may have been added since."""
        return self.trained_on is not None and data is not None and self.trained_on.digest == data.digest


class TagRecord(Saved, frozen=True):
    """The live settings and the accuracy of one tag's classifier."""

    settings: Settings = field(name="settings")
    summary: ValidationSummary | None = field(name="summary", default=None)


class ModelRecord(Lineage, frozen=True, kw_only=True):
    """A model as a project stores it. Its counts are a model file, stored under its `id`."""

    settings: Settings = field(name="settings")
    """λ, priors and costs may have changed since the counts were stored."""
    summary: ValidationSummary | None = field(name="summary", default=None)
    other_tags: tuple[TagRecord, ...] = field(name="other_tags", default=())
    """The two fields above are those of the picked tag."""

    @classmethod
    def of(cls, model: Model, notices: tuple[Notice, ...] = ()) -> Self:
        """Start the record of a model that is new to the project."""
        return cls.describing(model, Lineage(uuid4().hex, saved_notices=tuple(map(SavedNotice.of, notices))))

    @classmethod
    def describing(cls, model: Model, origin: Lineage) -> Self:
        picked = model.classifier
        others = tuple(TagRecord(one.settings, one.record) for one in model.classifiers if one is not picked)
        return cls(**origin.lineage, settings=picked.settings, summary=picked.record, other_tags=others)

    def applied_to(self, model: Model) -> Model:
        """Give the stored counts the settings and the accuracies of this record."""
        by_tag = {own.settings.tag: own for own in (*self.other_tags, TagRecord(self.settings, self.summary))}

        def restored(classifier: Classifier) -> Classifier:
            own = by_tag.get(classifier.settings.tag)
            if own is None:
                return classifier
            return dataclasses.replace(classifier.with_settings(own.settings), record=own.summary)

        model = model.pick(self.settings.tag)
        if not self.other_tags:  # format 1 has none, so they take the picked tag's λ
            model = model.with_settings(self.settings)
        return dataclasses.replace(model, classifiers=tuple(map(restored, model.classifiers)))
