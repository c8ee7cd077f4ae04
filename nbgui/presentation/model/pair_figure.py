"""A table about two columns as a map: which class each combination of their values favours, and how strongly."""

import math

import numpy as np
import pyarrow as pa

from nbgui.core.features.features import Feature
from nbgui.core.model.classifier import Classifier, TableRef
from nbgui.core.model.terms.tables import FrequencyTable
from nbgui.core.runtime.arrays import Ints
from nbgui.presentation.feature_names import feature_name, value_name
from nbgui.presentation.figures import Axis, Boxes, Figure, Mark, class_legend
from nbgui.presentation.formats import shortened
from nbgui.presentation.language import _
from nbgui.presentation.model.model_tables import favour

_SHADES = 5
_MOST_CELLS = 1500
_TICKS_ACROSS, _TICKS_UP, _LONGEST_TICK = 4, 6, 19


def pair_figure(classifier: Classifier, table_ref: TableRef, table: FrequencyTable) -> Figure:
    """Cells that training never met are left empty; of very many, the commonest are drawn."""
    (x, across), (y, up) = map(_axis, table_ref.features, table.labels, (_TICKS_ACROSS, _TICKS_UP))
    totals = table.counts.sum(0)
    cells = np.argsort(-totals, kind="stable")[: min(np.count_nonzero(totals), _MOST_CELLS)]
    strengths = favour(table.log_factors[:, cells])
    favoured, shades = strengths.argmax(0), np.ceil(strengths.max(0) * _SHADES)
    marks: list[Mark] = []
    for index, shade in sorted(set(zip(favoured.tolist(), shades.tolist(), strict=True))):
        own = cells[(favoured == index) & (shades == shade)]
        opacity = max(shade / _SHADES, 0.08)
        marks.append(Boxes(x[own] - 0.48, x[own] + 0.48, y[own] - 0.48, y[own] + 0.48, index, opacity))
    title = _("The class that each pair of values favours; deeper is stronger")
    return Figure(title, across, up, marks, class_legend(classifier.classes))


def _axis(feature: Feature, labels: pa.StringArray, most_ticks: int) -> tuple[Ints, Axis]:
    encoded = labels.dictionary_encode()
    names = encoded.dictionary.to_pylist()
    places = range(0, len(names), math.ceil(len(names) / most_ticks))
    ticks = [(float(index), shortened(value_name(feature, names[index]), _LONGEST_TICK)) for index in places]
    return np.asarray(encoded.indices), Axis(feature_name(feature), ticks, (-0.5, len(names) - 0.5), has_grid=False)
