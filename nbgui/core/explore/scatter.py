"""A bounded number of rows as points on a plane."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from nbgui.core.contract.choices import Kind
from nbgui.core.data.cases import Examples
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import Dataset, Schema
from nbgui.core.data.values import positions_in
from nbgui.core.explore.components import principal_components
from nbgui.core.explore.grouping import commonest
from nbgui.core.explore.scope import Scope
from nbgui.core.features.features import CategoryOf
from nbgui.core.model.classifier import Classifier
from nbgui.core.runtime.arrays import Floats, Ints
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.validate import Evaluation

MOST_POINTS = 2000
NO_ANSWER, NOT_TESTED = -1, -2
_MOST_CELLS, _FEWEST_POINTS = 4_000_000, 500
_MOST_VALUES, _MOST_SPREAD_NUMBERS, _SPREAD = 30, 30, 0.3


@dataclass(frozen=True)
class Coordinate:
    values: Floats
    """(points,) NaN where there is none. Dates are days from 1970, and categories places in `labels`."""
    column: str | None = None
    """None for a principal component."""
    kind: Kind = Kind.NUMBER
    labels: pa.StringArray | None = None
    explained: float = 0.0
    step: float = 0.0
    """The least gap between its values, if those are so few that points would hide each other."""


@dataclass(frozen=True)
class Scatter:
    points: Examples
    x: Coordinate
    y: Coordinate
    rows: int
    """How many rows the points were sampled from."""
    schema: Schema

    @property
    def positions(self) -> Ints:
        return self.points.table.positions[self.points.rows]

    @property
    def spread(self) -> Floats:
        """(2, points) coordinates, jittered where equal values would hide each other."""
        shifts = np.random.default_rng(0).uniform(-_SPREAD, _SPREAD, (2, len(self.points)))
        return np.stack([self.x.values, self.y.values]) + shifts * [[self.x.step], [self.y.step]]


def plottable_columns(dataset: Dataset) -> list[str]:
    """List the columns that can be an axis, numbers first and the class last."""
    schema = dataset.schema
    columns = [column for column in schema.columns if column.type.is_evidence]
    columns.sort(key=lambda column: (column.name == schema.target, not column.used, not column.type.is_quantity))
    return [column.name for column in columns]


def column_scatter(scope: Scope, x: str, y: str, progress: Progress) -> Scatter:
    points = scope.labelled.at_most(MOST_POINTS)
    across, up = (_coordinate(scope, points, name, subprogress) for name, subprogress in progress.shared([x, y]))
    return Scatter(points, across, up, _source_rows(scope), scope.dataset.schema)


def component_scatter(scope: Scope, progress: Progress, most: int = MOST_POINTS) -> Scatter | None:
    """Plot the rows on the principal components of the predictors."""
    names = [column.name for column in scope.dataset.schema.predictors if column.name != scope.target]
    points = scope.labelled.at_most(int(np.clip(_MOST_CELLS // max(len(names), 1), _FEWEST_POINTS, most)))
    if (found := principal_components(scope, points, names, progress)) is None:
        return None
    x, y = (Coordinate(found.scores[index], explained=float(found.explained[index])) for index in range(2))
    return Scatter(points, x, y, _source_rows(scope), scope.dataset.schema)


def answers_for(scatter: Scatter, source: Evaluation | Classifier, progress: Progress) -> Ints:
    """Give each point's predicted class index, NO_ANSWER or NOT_TESTED. A validation must be of these rows."""
    if isinstance(source, Classifier):
        answers, tested = source.classify(scatter.points, progress), np.ones(len(scatter.points), bool)
    else:
        places = np.minimum(np.searchsorted(source.positions, scatter.positions), len(source.positions) - 1)
        answers, tested = source.results.answers[places], source.positions[places] == scatter.positions
    classes = np.append(positions_in(scatter.points.classes, strings_of(answers.classes)), NO_ANSWER)
    return np.where(tested, classes[answers.chosen], NOT_TESTED)


def _source_rows(scope: Scope) -> int:
    is_whole_file = scope.dataset.is_sample and scope.find_positions is None
    return scope.dataset.row_count if is_whole_file else len(scope.labelled)


def _coordinate(scope: Scope, points: Examples, name: str, progress: Progress) -> Coordinate:
    kind = scope.kind(name)
    if scope.type(name).has_labels:
        common = commonest(CategoryOf(name).read(points), _MOST_VALUES)
        return Coordinate(np.where(common.codes < 0, np.nan, common.codes), name, kind, common.labels, step=1)
    values = scope.numbers(points, name, progress)
    filled = values[~np.isnan(values)]
    distinct = np.unique(filled)
    is_crowded = 1 < len(distinct) <= min(_MOST_SPREAD_NUMBERS, len(filled) // 2)
    return Coordinate(values, name, kind, step=float(np.diff(distinct).min()) if is_crowded else 0.0)
