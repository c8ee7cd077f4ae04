"""A table about two columns as a map: which class each combination of their values favours, and how strongly."""

import math

import numpy as np
import pyarrow as pa

from nbgui.core.explain.scorecard import Scorecard, ScorePart
from nbgui.core.features.features import Feature
from nbgui.core.runtime.arrays import Ints, share
from nbgui.presentation.feature_names import feature_name, value_name
from nbgui.presentation.figures import Axis, Boxes, Figure, class_legend
from nbgui.presentation.language import _
from nbgui.presentation.model.score_tables import favour, labels_of

_MOST_CELLS = 1500
_TICKS_ACROSS, _TICKS_UP = 6, 7


def pair_figure(card: Scorecard, part: ScorePart) -> Figure:
    """Colour each cell by the class that it favours. Only the commonest cells that have rows are drawn."""
    names = [feature_name(feature, card.classifier.schema) for feature in part.features]
    (x, across), (y, up) = map(_axis, names, part.features, labels_of(part), (_TICKS_ACROSS, _TICKS_UP))
    cells = np.argsort(-part.rows, kind="stable")[: min(np.count_nonzero(part.rows), _MOST_CELLS)]
    strengths = favour(part.points[:, cells])
    favoured, depths = strengths.argmax(0), np.maximum(share(strengths.max(0), strengths.max(initial=0)), 0.08)
    marks = []
    for index in np.unique(favoured).tolist():
        own = cells[favoured == index]
        sides = (x[own] - 0.48, x[own] + 0.48, y[own] - 0.48, y[own] + 0.48)
        marks.append(Boxes(*sides, index, depths[favoured == index]))
    title = _("The class that each pair of values favours; deeper is stronger")
    return Figure(title, across, up, marks, class_legend(card.classifier.classes))


def _axis(title: str, feature: Feature, labels: pa.StringArray, most_ticks: int) -> tuple[Ints, Axis]:
    encoded = labels.dictionary_encode()
    names = encoded.dictionary.to_pylist()
    places = range(0, len(names), math.ceil(len(names) / most_ticks))
    ticks = [(float(index), value_name(feature, names[index])) for index in places]
    return np.asarray(encoded.indices), Axis(title, ticks, (-0.5, len(names) - 0.5), has_grid=False)
