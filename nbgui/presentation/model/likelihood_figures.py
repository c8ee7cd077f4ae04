"""Charts of a textbook model's likelihoods."""

import numpy as np
import pyarrow.compute as pc

from nbgui.core.data.cases import Examples, TrainingData
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.values import positions_in
from nbgui.core.explain.scorecard import Scorecard, ScorePart
from nbgui.core.explore.histograms import histogram_edges
from nbgui.core.features.features import NumberOf
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.terms.tables import DensityTable, FrequencyTable
from nbgui.core.runtime.arrays import share
from nbgui.presentation.feature_names import feature_name, value_name
from nbgui.presentation.figures import (
    MOST_LEGEND_ENTRIES,
    MOST_UPRIGHT_LABELS,
    Axis,
    Boxes,
    Figure,
    Line,
    Mark,
    class_legend,
    labelled_bars,
)
from nbgui.presentation.language import _
from nbgui.presentation.model.score_tables import value_order

_MOST_VALUES, _SHORT_LABEL = 24, 4
_HISTOGRAM_ROWS, _MOST_HISTOGRAMS = 50_000, 6


def likelihood_figure(card: Scorecard, part: ScorePart, name: str, dataset: Dataset | None) -> Figure:
    """Chart one column's likelihoods. With the training data, a number's curves lie over its histograms."""
    if isinstance(part.table, FrequencyTable):
        return _frequencies(card, part, part.table, name)
    sample = None if dataset is None else TrainingData(dataset).sample.at_most(_HISTOGRAM_ROWS)
    return _densities(card.classifier, part, part.table, sample)


def _frequencies(card: Scorecard, part: ScorePart, table: FrequencyTable, name: str) -> Figure:
    (labels,) = table.labels
    most = _MOST_VALUES if pc.max(pc.binary_length(labels)).as_py() <= _SHORT_LABEL else MOST_UPRIGHT_LABELS
    order = value_order(card, part)
    shown = order[np.isin(order, np.argsort(-part.rows, kind="stable")[:most])]
    title = _("Likelihood of each value") if len(shown) == len(labels) else _("Likelihood of the commonest values")
    names = [value_name(part.features[0], label) for label in labels.take(shown).to_pylist()]
    measure = Axis(_("Likelihood"), is_percent=True)
    return labelled_bars(title, name, names, measure, table.probabilities[:, shown], card.classifier.classes)


def _densities(classifier: Classifier, part: ScorePart, table: DensityTable, sample: Examples | None) -> Figure:
    densities, (feature,) = np.exp(table.log_factors[:MOST_LEGEND_ENTRIES]), part.features
    low, high = table.grid[[0, -1]]
    marks: list[Mark] = []
    if sample is not None and isinstance(feature, NumberOf) and len(densities) <= _MOST_HISTOGRAMS:
        numbers = feature.read(sample)
        places = positions_in(classifier.statistics.classes, sample.classes)[sample.labels]
        edges = histogram_edges(numbers[(numbers >= low) & (numbers <= high)])
        for index in range(len(densities) if len(edges) else 0):
            own = (places == index) & ~np.isnan(numbers)
            counts = np.histogram(numbers[own], edges, weights=sample.row_weights[own])[0]
            heights = share(counts / np.diff(edges), sample.row_weights[own].sum())
            marks.append(Boxes(edges[:-1], edges[1:], np.zeros(len(heights)), heights, index, 0.25))
    title = _("Fitted curves over the training rows") if marks else _("Fitted curves")
    curves = [
        Line(table.grid, density, index, filled=not marks and len(densities) <= _MOST_HISTOGRAMS)
        for index, density in enumerate(densities)
    ]
    across = Axis(feature_name(feature, classifier.schema))
    return Figure(title, across, Axis(_("Density")), [*marks, *curves], class_legend(classifier.classes))
