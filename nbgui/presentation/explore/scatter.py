"""A scatter as a chart, and as a table of its points."""

from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.data.dataset import Schema
from nbgui.core.explore.scatter import NO_ANSWER, NOT_TESTED, Coordinate, Scatter
from nbgui.core.explore.scope import has_classes
from nbgui.core.model.classifier import Classifier
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.workflows.validate import Evaluation
from nbgui.presentation import formats
from nbgui.presentation.evaluate.methods import method_name
from nbgui.presentation.explore.group_charts import coloured_classes
from nbgui.presentation.figures import Axis, Colour, Dots, Figure, Mark
from nbgui.presentation.grid import Field, Grid, texts
from nbgui.presentation.kind_wording import KIND_WORDING
from nbgui.presentation.language import _, ngettext, sentences
from nbgui.presentation.predictions import row_numbers
from nbgui.presentation.short_names import short_name

_FEW_POINTS, _LABEL_HEIGHT = 400, 14


@dataclass(frozen=True)
class Look:
    by_answer: bool = False
    marks_mistakes: bool = True
    only: str | None = None
    """The class to pick out from the others."""


def scatter_figure(scatter: Scatter, answers: Ints | None, look: Look) -> Figure:
    """Chart the points, coloured by class. A point's key is its source position."""
    points, keys = scatter.points, scatter.positions
    x, y = scatter.spread
    classes = answers if answers is not None and look.by_answer else points.labels
    places, legend = coloured_classes(points)
    if look.only is not None and (place := points.classes.index(look.only).as_py()) >= 0:
        places, legend = np.array([place]), [(look.only, place), (_("other classes"), "faint")]
    if (classes < 0).any() and legend and legend[-1][1] != "faint":
        legend = [*legend, (_("no answer"), "faint")]
    size = 9 if len(points) <= _FEW_POINTS else 7
    drawn = ~np.isnan(x + y)

    def marked(chosen: Flags, colour: Colour, opacity: float = 0.7) -> Dots:
        chosen = chosen & drawn
        return Dots(x[chosen], y[chosen], colour, size=size, opacity=opacity, keys=keys[chosen])

    rest = ~np.isin(classes, places)
    largest_first = places[np.argsort(-points.class_weights[places], kind="stable")].tolist()
    layers = [marked(rest, "faint", 0.35) if legend else marked(rest, "accent")]
    layers += [marked(classes == place, place) for place in largest_first]
    if answers is not None and look.marks_mistakes:
        wrong = _mistakes(scatter, answers) & (~rest | (look.only is None))
        layers.append(replace(marked(wrong, "text", 0.85), symbol="x", size=size - 1))
    marks: list[Mark] = [layer for layer in layers if len(layer.x)]
    across, up = _axis(scatter.schema, scatter.x, 1), _axis(scatter.schema, scatter.y, 2)
    title = _("The first two principal components (PCA)")
    if scatter.x.column is not None:
        title = _("“{y}” against “{x}”").format(x=across.title, y=up.title)
    least_height = 0 if scatter.y.labels is None else _LABEL_HEIGHT * len(scatter.y.labels)
    return Figure(title, across, up, marks, legend, least_height)


def with_halo(figure: Figure, scatter: Scatter, point: int) -> Figure:
    x, y = scatter.spread[:, [point]]
    if np.isnan(x + y).any():
        return figure
    halo = [Dots(x, y, "accent", "o", size=28, opacity=0.35), Dots(x, y, "text", "o", size=8)]
    return replace(figure, marks=[*figure.marks, *halo])


def points_grid(scatter: Scatter, answers: Ints | None) -> Grid:
    """List the points, mistakes first."""
    points, fields = scatter.points, [row_numbers(scatter.positions)]
    classes = points.classes.to_pylist()
    if has_classes(points):
        fields.append(_class_field(_("True class"), classes, points.labels))
    if answers is None:
        return Grid(_("Points drawn"), fields)
    fields.append(_class_field(_("Answer"), classes, answers))
    return Grid(_("Points, mistakes first"), fields, np.argsort(~_mistakes(scatter, answers), kind="stable"))


def scatter_note(scatter: Scatter, source: Evaluation | Classifier | None, look: Look) -> str:
    """Say what is drawn, and where its answers come from."""
    said, shown = list[str](), len(scatter.points)
    if shown < scatter.rows:
        said.append(_("A random sample of {shown:,} of {rows:,} rows.").format(shown=shown, rows=scatter.rows))
    if scatter.x.column is None:
        said.append(_("Rows that are alike in the used columns lie close together."))
    if scatter.x.step or scatter.y.step:
        said.append(_("Equal values are spread a little, so that they do not hide each other."))
    if count := int(np.isnan(scatter.x.values + scatter.y.values).sum()):
        text = ngettext(
            "{count:,} row with a blank or rare value is not drawn.",
            "{count:,} rows with a blank or rare value are not drawn.",
            count,
        )
        said.append(text.format(count=count))
    if isinstance(source, Evaluation) and source.results.unseen:
        said.append(_("Answers are from testing: {method}.").format(method=method_name(source.validation)))
    elif source is not None:
        said.append(_("Answers are the model's on its own training rows, which is optimistic."))
    if source is not None and look.marks_mistakes:
        said.append(_("× marks a mistake."))
    return sentences(*said)


def _mistakes(scatter: Scatter, answers: Ints) -> Flags:
    return np.asarray((answers != scatter.points.labels) & (answers != NOT_TESTED))


def _class_field(heading: str, classes: list[str], places: Ints) -> Field:
    names = dict(enumerate(classes)) | {NO_ANSWER: _("no answer"), NOT_TESTED: _("not tested")}
    field = texts(heading, list(map(names.__getitem__, places.tolist())))
    return replace(field, swatch=lambda row: int(places[row]) if places[row] >= 0 else None)


def _axis(schema: Schema, coordinate: Coordinate, number: int) -> Axis:
    if coordinate.column is None:
        title = _("Component {number} ({share} of the variance)")
        return Axis(title.format(number=number, share=formats.percent(coordinate.explained)))
    name = short_name(schema, coordinate.column)
    if coordinate.labels is not None:
        labels = coordinate.labels.to_pylist()
        return Axis(name, list(enumerate(labels)), (-0.6, max(len(labels), 1) - 0.4), has_grid=False)
    wording = KIND_WORDING[coordinate.kind]
    return Axis(wording.measure_name(name), wording.ticks(coordinate.values))
