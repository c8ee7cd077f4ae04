"""Penalised logistic regression whose coefficients are the cells of tables."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.fitting.additive.axes import ColumnAxis
from nbgui.core.runtime.arrays import Floats, Ints, Singles, index_type
from nbgui.core.runtime.progress import Progress

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_STEPS = 25
_STEPS_REMEMBERED = 6
_STEPS_THAT_PRECONDITION = (0, 2, 6, 14)
_TOLERANCE = 5e-4  # of the loss, over three steps
_INTERCEPT_L2 = 0.01
_VARIANCES_TRIED = (0.01, 0.04, 0.15, 0.6, 2.4)


@dataclass(frozen=True, eq=False)
class CellTable:
    """A table's points, as coefficients on the products of its axes' bases, with a normal prior."""

    columns: tuple[int, ...]
    """Which of the model's single columns it is about."""
    axes: tuple[ColumnAxis, ...]
    variance: float
    coefficients: Singles | None = None
    """(products of shapes, classes); None before the first fit."""
    row_shares: Floats | None = None
    """(rows,) how much of its points each row gets, if not all."""

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes))

    @cached_property
    def size(self) -> int:
        return math.prod(self.shape)

    @cached_property
    def _shapes(self) -> tuple[int, ...]:
        return tuple(len(axis) if axis.basis is None else axis.basis.shape[1] for axis in self.axes)

    @cached_property
    def cells(self) -> Ints:
        """(rows,) each row's cell, or `size` if any of its values is blank."""
        cells, is_blank = self.axes[0].codes, self.axes[0].codes < 0
        for axis in self.axes[1:]:
            cells = cells * len(axis) + axis.codes
            is_blank = is_blank | (axis.codes < 0)
        return np.where(is_blank, self.size, cells)

    def points(self, coefficients: Singles) -> Singles:
        """Turn coefficients into (cells, classes) points."""
        return _multiply_axes(coefficients.reshape(*self._shapes, -1), [axis.basis for axis in self.axes])

    def project(self, by_cell: Singles, power: int = 1) -> Singles:
        """Turn (cells, classes) derivatives into those of the coefficients: first ones, or with `power` 2 second."""
        bases = [axis.transposed_bases[power] for axis in self.axes]
        return _multiply_axes(by_cell.reshape(*self.shape, -1), bases)


@dataclass(frozen=True, eq=False)
class Fit:
    tables: tuple[CellTable, ...]
    intercepts: Singles
    """(classes,)"""
    residuals: Singles
    curvatures: Singles
    """(rows, classes) the first and second derivatives of the log loss in each score."""

    @cached_property
    def _derivatives(self) -> Singles:
        return np.hstack([self.residuals, self.curvatures])

    def evidence_for(self, table: CellTable) -> tuple[float, float]:
        """Estimate the log Bayes factor for adding a table, and return it with the prior variance that gives it."""
        from scipy.sparse import csc_array

        rows, classes = self.residuals.shape
        membership = (np.ones(rows, np.float32), table.cells.astype(np.int32), np.arange(rows + 1, dtype=np.int32))
        by_cell = (csc_array(membership, shape=(table.size + 1, rows)) @ self._derivatives)[:-1]
        slopes = table.project(by_cell[:, :classes]).ravel()
        curvatures = table.project(by_cell[:, classes:], 2).ravel()
        variances = np.array(_VARIANCES_TRIED, np.float32)[:, None]
        evidence = (slopes**2 / (curvatures + 1 / variances) - np.log1p(curvatures * variances)).sum(1) / 2
        return float(evidence.max()), _VARIANCES_TRIED[evidence.argmax()]


def fit_tables(
    tables: Sequence[CellTable],
    intercepts: Singles,
    rows: Examples,
    start: Singles,
    intercept_shares: Floats,
    progress: Progress,
) -> Fit:
    """Fit the tables and intercepts on top of the (rows, classes) scores `start`, from their present values.

    The method is L-BFGS, preconditioned with the diagonal of the Hessian. Scores are linear in the coefficients, so
    the line search needs no pass over the tables.
    """
    model = _Model(tables, len(intercepts), intercept_shares)
    importance = (rows.row_weights / rows.row_weights.mean()).astype(np.float32)[:, None]
    truth = (np.arange(len(rows)), rows.labels)
    point = np.concatenate([*(block.ravel() for block in model.first), intercepts])
    scores = start + model.scores(point)
    losses: list[float] = []
    history: list[tuple[Singles, Singles]] = []
    move = previous_gradient = diagonal = point

    def residuals_of(probabilities: Singles) -> Singles:
        residuals = probabilities * importance
        residuals[truth] -= importance[:, 0]
        return np.asarray(residuals)

    for step in progress.each(range(_MOST_STEPS + 1)):
        probabilities = _softmax(scores)
        residuals = residuals_of(probabilities)
        losses.append(float(-np.log(probabilities[truth] + 1e-30) @ importance[:, 0] + model.l2 * point @ point / 2))
        if step == _MOST_STEPS or (step >= 3 and losses[-4] - losses[-1] < _TOLERANCE * losses[-1]):
            break
        gradient = model.derivatives(residuals) + model.l2 * point
        if step in _STEPS_THAT_PRECONDITION:
            diagonal = model.derivatives(probabilities * (1 - probabilities) * importance, 2) + model.l2
        if step and move @ (gradient - previous_gradient) > 0:
            history = [*history, (move, gradient - previous_gradient)][-_STEPS_REMEMBERED:]
        direction = _direction(gradient, diagonal, history)
        change, l2_slope, l2_curvature = (
            model.scores(direction),
            model.l2 * direction @ point,
            model.l2 * direction @ direction,
        )
        if not l2_curvature > 0:
            break
        length, tried = 0.0, probabilities
        for is_second in (False, True):  # Newton's method along the line
            tried = _softmax(scores + np.float32(length) * change) if is_second else tried
            centred = change - np.einsum("rc,rc->r", tried, change)[:, None]
            slope = np.vdot(residuals_of(tried), change) + l2_slope + length * l2_curvature
            proposal = length - slope / (np.vdot(tried * importance * centred, centred) + l2_curvature)
            length = float(max(proposal, length / 4))
        move, previous_gradient = np.float32(length) * direction, gradient
        point = point + move
        scores += np.float32(length) * change
    fitted = (replace(table, coefficients=block) for table, block in zip(tables, model.blocks(point), strict=True))
    return Fit(tuple(fitted), point[-len(intercepts) :], residuals, probabilities * (1 - probabilities) * importance)


class _Model:
    """The linear map from all coefficients, followed by the intercepts, to the (rows, classes) scores."""

    def __init__(self, tables: Sequence[CellTable], classes: int, intercept_shares: Floats) -> None:
        self._tables, self._classes = tables, classes
        self._design = _design(tables)
        self._transposed = self._design.T
        self._intercept_shares = intercept_shares.astype(np.float32)
        self._cell_starts = np.cumsum([0, *(table.size + 1 for table in tables)]).tolist()
        self.first = [
            table.project(np.zeros((table.size, classes), np.float32))
            if table.coefficients is None
            else table.coefficients
            for table in tables
        ]
        sizes = [block.size for block in self.first]
        self._ends = np.cumsum(sizes)
        strengths = [*(1 / table.variance for table in tables), _INTERCEPT_L2]
        self.l2 = np.repeat(np.array(strengths, np.float32), [*sizes, classes])

    def blocks(self, point: Singles) -> list[Singles]:
        return [part.reshape(block.shape) for part, block in zip(np.split(point, self._ends), self.first, strict=False)]

    def scores(self, point: Singles) -> Singles:
        points = np.zeros((self._cell_starts[-1], self._classes), np.float32)
        for table, block, start in zip(self._tables, self.blocks(point), self._cell_starts, strict=False):
            points[start : start + table.size] = table.points(block)
        return np.asarray(self._design @ points + self._intercept_shares[:, None] * point[-self._classes :])

    def derivatives(self, by_row: Singles, power: int = 1) -> Singles:
        by_cell = self._transposed @ by_row
        blocks = [
            table.project(by_cell[start : start + table.size], power).ravel()
            for table, start in zip(self._tables, self._cell_starts, strict=False)
        ]
        return np.concatenate([*blocks, self._intercept_shares @ by_row])


def _design(tables: Sequence[CellTable]) -> "csr_array[np.float32, tuple[int, int]]":
    """Return the (rows, cells) indicator matrix. Each table has a spare last cell for blanks."""
    from scipy.sparse import csr_array

    rows, starts = len(tables[0].cells), np.cumsum([0, *(table.size + 1 for table in tables)])
    index = index_type(max(rows * len(tables), starts[-1]))
    cells, shares = np.empty((rows, len(tables)), index), np.ones((rows, len(tables)), np.float32)
    for column, table in enumerate(tables):
        cells[:, column] = table.cells + starts[column]
        if table.row_shares is not None:
            shares[:, column] = table.row_shares
    ends = np.arange(0, cells.size + 1, len(tables), dtype=index)
    return csr_array((shares.ravel(), cells.ravel(), ends), shape=(rows, int(starts[-1])))


def _direction(gradient: Singles, diagonal: Singles, history: list[tuple[Singles, Singles]]) -> Singles:
    """Run the two-loop recursion of L-BFGS over pairs of a move and the change in the gradient."""
    direction, weights = -gradient, []
    for move, change in reversed(history):
        weights.append(move @ direction / (move @ change))
        direction -= weights[-1] * change
    direction /= diagonal
    if history:
        move, change = history[-1]
        direction *= move @ change / (change @ (change / diagonal))
    for (move, change), weight in zip(history, reversed(weights), strict=True):
        direction += (weight - change @ direction / (move @ change)) * move
    return direction


def _multiply_axes(values: Singles, matrices: Sequence[Singles | None]) -> Singles:
    """Multiply each leading axis of `values` by its matrix, and return the result as (entries, last axis)."""
    before, last = 1, values.shape[-1]
    for matrix, size in zip(matrices, values.shape, strict=False):
        if matrix is not None:
            values = matrix @ values.reshape(before, size, -1)
        before *= size if matrix is None else len(matrix)
    return values.reshape(before, last)


def _softmax(scores: Singles) -> Singles:
    # With few classes, reducing along short rows is many times slower than down long ones.
    odds = np.ascontiguousarray(scores.T)
    odds -= odds.max(0)
    np.exp(odds, out=odds)
    odds /= odds.sum(0)
    return np.ascontiguousarray(odds.T)
