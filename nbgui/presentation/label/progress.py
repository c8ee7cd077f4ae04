"""How far a labelling has come, in a line and a chart."""

import numpy as np

from nbgui.core.labelling.accuracy import LearningCurve
from nbgui.core.model.validation_summary import wilson_interval
from nbgui.presentation import formats
from nbgui.presentation.figures import Axis, Dots, Figure, Line
from nbgui.presentation.language import _, sentences


def status(labelled: int, rows: int, curve: LearningCurve | None, *, has_tags: bool) -> str:
    counted = _("{labelled:,} of {rows:,} labelled").format(labelled=labelled, rows=rows)
    if curve is None or not curve.points:
        return counted
    measured = (
        _("every tag right in about {share} of {rows:,} checked rows")
        if has_tags
        else _("about {share} right on {rows:,} checked rows")
    )
    return f"{counted} · {measured.format(share=formats.percent(curve.points[-1].accuracy, 0), rows=curve.checked)}"


def advice(curve: LearningCurve | None) -> str:
    """Say how sure the accuracy is, and whether more labels are paying."""
    if curve is None or not curve.points:
        return ""
    low, high = (formats.percent(end, 0) for end in wilson_interval(curve.points[-1].accuracy, curve.checked))
    sureness = _("The true figure is likely between {low} and {high}.").format(low=low, high=high)
    halfway = curve.halfway
    if halfway is None or not curve.has_levelled_off:
        return sureness
    levelled = _("More labelling has stopped paying: it did as well with {labels:,} labels.")
    return sentences(sureness, levelled.format(labels=halfway.labels))


def curve_figure(curve: LearningCurve) -> Figure:
    """The accuracy against the labels, with a 95% interval at each point."""
    labels = np.array([point.labels for point in curve.points], float)
    accuracies = np.array([point.accuracy for point in curve.points])
    intervals = np.array([wilson_interval(point.accuracy, curve.checked) for point in curve.points])
    marks = [
        Line(np.repeat(labels, 2), intervals.ravel(), "faint", in_pairs=True),
        Line(labels, accuracies, "accent"),
        Dots(labels, accuracies, "accent", symbol="o"),
    ]
    return Figure(
        _("Accuracy as labels are added"),
        Axis(_("Labels"), span=(0, labels[-1] * 1.06)),
        Axis(_("Accuracy"), span=(max(intervals.min() - 0.05, 0), 1.02), is_percent=True),
        marks,  # type: ignore[arg-type]
    )
