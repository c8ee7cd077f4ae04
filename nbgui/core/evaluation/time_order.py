"""Orders rows by a date or number, and notices when the class drifts along that order."""

import re

import numpy as np

from nbgui.core.contract.messages import Refusal
from nbgui.core.data.dataset import Schema
from nbgui.core.data.table import ColumnReading, Table
from nbgui.core.evaluation.results import Results
from nbgui.core.runtime.arrays import Flags, Floats, Ints

_YEAR = re.compile(r"^(year|yr|年|年份|年度)$", re.IGNORECASE)
_BIRTH = re.compile(r"birth|born|\bdob\b|出生|生日", re.IGNORECASE)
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
        if column.name != schema.target and (column.type.has_scale or column.is_numeric)
    ]
    columns.sort(key=lambda column: (not _tells_time(column), not column.type.is_time))
    return [column.name for column in columns]


def ordering_column(schema: Schema, chosen: str | None) -> str:
    """The `chosen` column or, without a choice, the first that tells the time. Refuses one that gives no order."""
    if chosen is None:
        chosen = next(iter(_time_columns(schema)), None)
        if chosen is None:
            raise Refusal("no_time_column")
    if chosen not in ordering_columns(schema):
        raise Refusal("cannot_order_by", column=chosen)
    return chosen


def latest_rows(times: Floats, share: float) -> Flags:
    """The latest rows, as near to `share` of those with a time as can be without parting equal times."""
    values, counts = np.unique(times[~np.isnan(times)], return_counts=True)
    if len(values) < 2:
        return np.zeros(len(times), bool)
    later = counts.sum() - np.cumsum(counts)[:-1]
    return np.asarray(times > values[np.abs(later - share * counts.sum()).argmin()])


def drifting_column(schema: Schema, table: Table, positions: Ints, results: Results) -> str | None:
    """A time column whose latest rows have other class shares, or more mistakes, than the earlier ones.

    `positions` are those of the tested rows, of which `table` may hold only some.
    """
    columns = _time_columns(schema)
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


def _time_columns(schema: Schema) -> list[str]:
    return [column.name for column in schema.columns if column.name != schema.target and _tells_time(column)]


def _tells_time(column: ColumnReading) -> bool:
    if column.type.is_time:
        return not _BIRTH.search(column.name)
    return (column.type.is_quantity or column.is_numeric) and bool(_YEAR.match(column.name))
