"""Orders rows by a date or number, and notices when the class drifts along that order."""

import numpy as np

from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.settings import Method, Validation
from nbgui.core.data.cases import TrainingData
from nbgui.core.data.dataset import Schema
from nbgui.core.data.table import Table
from nbgui.core.evaluation.periods import latest_rows
from nbgui.core.evaluation.results import Results
from nbgui.core.evaluation.time_column import file_order, time_columns
from nbgui.core.runtime.arrays import Floats, Ints

_LATEST_SHARE = 0.2
_MOST_ROWS = 50_000
_FEWEST_ROWS = 30
# Drift must be past this many standard errors, and must move a share by this much of an arcsine (Cohen's h).
_STANDARD_ERRORS = 4.0
_SMALLEST_EFFECT = 0.15


def ordering_columns(schema: Schema) -> list[str]:
    """The columns that can order the rows, those that tell when a row arose first."""
    columns = [
        column
        for column in schema.columns
        if column.name != schema.target and (column.type.has_scale or column.is_numeric or column.names_the_file)
    ]
    times = time_columns(schema)
    columns.sort(key=lambda column: (column.name not in times, not column.type.is_time, not column.names_the_file))
    return [column.name for column in columns]


def order_of(training: TrainingData, validation: Validation) -> str | None:
    """The column by which a validation tests later rows, or None if it does not. Refuses one that gives no order."""
    schema, by = training.dataset.schema, validation.by
    if validation.method is Method.AUTO:
        return training.time
    if validation.method in (Method.TIME_ORDER, Method.LATEST):
        by = by or training.time or next(iter(time_columns(schema)), file_order(schema))
        if by is None:
            raise Refusal("no_time_column")
    elif validation.method is not Method.SET_ASIDE:
        return None
    if by is not None and by not in ordering_columns(schema):
        raise Refusal("cannot_order_by", column=by)
    return by


def drifting_column(schema: Schema, table: Table, positions: Ints, results: Results) -> str | None:
    """A time column whose latest rows have other class shares, or more mistakes, than the earlier ones.

    `positions` are those of the tested rows, of which `table` may hold only some.
    """
    columns = time_columns(schema)
    if not columns:
        return None
    tested = np.arange(0, len(positions), -(-len(positions) // max(min(len(table), _MOST_ROWS), 1)))
    if len(table) < len(positions):  # a streamed file's sample
        tested = np.minimum(np.searchsorted(positions, table.positions), len(positions) - 1)
    rows = np.minimum(np.searchsorted(table.positions, positions[tested]), len(table) - 1)
    is_held = table.positions[rows] == positions[tested]
    rows, tested = rows[is_held], tested[is_held]
    independent = min(results.record.sample_size / max(len(rows), 1), 1.0)
    for name in columns:
        times = table[name].magnitudes[rows]
        is_late = latest_rows(times, _LATEST_SHARE)
        late, early = tested[is_late], tested[~is_late & ~np.isnan(times)]
        if min(len(late), len(early)) < _FEWEST_ROWS:
            continue
        effects = _arcsine_shares(results, late) - _arcsine_shares(results, early)
        standard_error = np.sqrt((1 / len(late) + 1 / len(early)) / independent)
        if max(np.abs(effects[:-1]).max(), effects[-1]) > max(_STANDARD_ERRORS * standard_error, _SMALLEST_EFFECT):
            return name
    return None


def _arcsine_shares(results: Results, rows: Ints) -> Floats:
    """The share of each class and then of mistakes, transformed so that each has variance 1 / rows."""
    counts = np.bincount(results.truth[rows], minlength=len(results.classes))
    counts = np.append(counts, np.count_nonzero(~results.right[rows]))
    return np.asarray(2 * np.arcsin(np.sqrt(counts / len(rows))))
