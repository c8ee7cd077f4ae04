"""A model of tags as tables: the summary of all its tags."""

from collections.abc import Mapping

import numpy as np

from nbgui.core.data.tag_lists import YES, tag_classes
from nbgui.core.evaluation.metrics import Metrics
from nbgui.core.model.model import Model
from nbgui.presentation import formats
from nbgui.presentation.grid import Field, Grid, figures, texts
from nbgui.presentation.language import _


def tags_grid(model: Model, metrics: Mapping[str, Metrics] | None = None) -> Grid:
    """One row for each tag: how many of the training rows have it and, with `metrics`, how well it is told."""
    rows = np.array([classifier.statistics.class_weights for classifier in model.classifiers])
    shares = rows[:, YES] / rows.sum(1)
    fields = [
        texts(_("Tag"), model.classes),
        Field(_("Rows"), rows[:, YES], formats.count),
        Field(_("Share"), shares, formats.percent, tint=lambda row: (None, shares[row]), bar=True),
        *(_tested_fields(metrics) if metrics else ()),
    ]
    return Grid(_("All tags"), fields, note=_("A row can have several tags, so the shares need not add up to 100%."))


def tested_tags_grid(metrics: Mapping[str, Metrics]) -> Grid:
    return Grid(_("All tags"), [texts(_("Tag"), list(metrics)), *_tested_fields(metrics)])


def _tested_fields(metrics: Mapping[str, Metrics]) -> list[Field]:
    of_yes = [tested.per_class[tag_classes(tag)[YES]] for tag, tested in metrics.items()]
    about_precision = _("How often a row that is given the tag really has it (precision).")
    about_recall = _("How many of the rows that have the tag are given it (recall).")
    return [
        figures(_("Tested"), [one.support for one in of_yes], formats.count, _("The tested rows that have the tag.")),
        figures(_("Accuracy"), [tested.accuracy for tested in metrics.values()], formats.percent),
        figures(_("Right when given"), [one.precision for one in of_yes], formats.percent, about_precision),
        figures(_("Found"), [one.recall for one in of_yes], formats.percent, about_recall),
        figures("F1", [one.f1 for one in of_yes], formats.fixed),
    ]
