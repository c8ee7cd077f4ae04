"""Charts of a validation."""

import math
from collections.abc import Mapping

import numpy as np

from nbgui.core.evaluation.curves import ClassCurves, class_curves
from nbgui.core.evaluation.results import Results
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.figures import MOST_LEGEND_ENTRIES, Axis, Dots, Figure, Labels, Line, Mark
from nbgui.presentation.formats import percent
from nbgui.presentation.language import _

_WHOLE = (-0.02, 1.02)
_PERCENT_TICKS = [(0.0, "0%"), (0.5, "50%"), (1.0, "100%")]
MOST_NAMED_CURVES = 8


def curve_figures(results: Results, only: int | None, progress: Progress) -> list[Figure]:
    """ROC, precision-recall and calibration, of one class or of all; none if they are undefined."""
    places = range(min(len(results.classes), MOST_LEGEND_ENTRIES)) if only is None else [only]
    found = {index: class_curves(results, index) for index in progress.each(places)}
    curves: dict[int, ClassCurves] = {index: one for index, one in found.items() if one is not None}
    if not curves:
        return []
    legend = [(results.classes[index], index) for index in curves] if len(curves) <= MOST_NAMED_CURVES else []
    chance = Line(np.array([0.0, 1]), np.array([0.0, 1]), "faint", dashed=True)

    def figure(title: str, x: str, y: str, marks: list[Mark]) -> Figure:
        return Figure(title, Axis(x, _PERCENT_TICKS, _WHOLE), Axis(y, span=_WHOLE, is_percent=True), marks, legend)

    def lines(name: str) -> list[Mark]:
        return [Line(getattr(one, name).x, getattr(one, name).y, index) for index, one in curves.items()]

    dots = [Dots(one.calibration.x, one.calibration.y, index) for index, one in curves.items()]
    found_rows = _("Rows found (recall)")
    return [
        figure(_("ROC curve"), _("False alarms among other rows"), found_rows, [chance, *lines("roc")]),
        figure(_("Precision and recall"), found_rows, _("Answers right (precision)"), lines("precision_recall")),
        figure(
            _("Calibration"), _("Stated probability"), _("How often it was so"), [chance, *lines("calibration"), *dots]
        ),
    ]


def smoothing_figure(accuracies: Mapping[float, float], current: float) -> Figure:
    """Accuracy against λ. A point's key is its index in `accuracies`."""
    x, y = np.log10(list(accuracies)), np.array(list(accuracies.values()))
    marks: list[Mark] = [
        Line(x, y, "accent"),
        Dots(x, y, "accent", size=10, keys=np.arange(len(x))),
        Labels(x, y, [percent(value) + " " for value in y.tolist()], "below"),
    ]
    margin = max(0.25 * np.ptp(y), 0.005)
    span = (y.min() - margin, min(y.max() + margin, 1 + margin / 4))
    if current in accuracies:
        at = np.array([math.log10(current)])
        marks += [
            Line(np.repeat(at, 2), np.array(span), "muted", dashed=True),
            Labels(at, np.array(span[:1]), [_("now")], "above"),
        ]
    return Figure(
        _("Accuracy against λ: click a point to use its λ"),
        Axis(_("Smoothing λ"), [(math.log10(value), f"{value:g}") for value in accuracies], has_grid=False),
        Axis(_("Accuracy"), span=span, is_percent=True),
        marks,
    )
