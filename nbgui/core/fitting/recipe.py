"""A model before counting: its learned terms and their weights."""

from dataclasses import dataclass

import pyarrow as pa

from nbgui.core.contract.settings import Settings
from nbgui.core.data.cases import TrainingData
from nbgui.core.data.dataset import Schema
from nbgui.core.features.counts import SufficientStatistics
from nbgui.core.fitting.count import count_rows, with_met_classes
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.terms.base import Term
from nbgui.core.model.tuning import Tuning
from nbgui.core.runtime.progress import Progress


@dataclass(frozen=True)
class Recipe:
    terms: tuple[Term, ...]
    tuning: Tuning | None = None
    classes: pa.StringArray | None = None
    """The order of the classes in `tuning`."""

    def counted(self, training: TrainingData, settings: Settings, progress: Progress) -> Classifier:
        """Count every training row, and return the classifier."""
        statistics = with_met_classes(count_rows(self.terms, training, progress), training.dataset)
        return self.with_counts(statistics, training.dataset.schema, settings)

    def with_counts(self, statistics: SufficientStatistics, schema: Schema, settings: Settings) -> Classifier:
        return Classifier(schema, settings, self.terms, statistics, self.tuning_for(statistics.classes))

    def tuning_for(self, classes: pa.StringArray) -> Tuning | None:
        return self.tuning and self.tuning.for_classes(self.classes, classes)
