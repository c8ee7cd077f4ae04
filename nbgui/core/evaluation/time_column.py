"""Finds the column that tells when each row arose, as a date of birth or of joining does not."""

import re

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.data.dataset import Dataset, Schema
from nbgui.core.data.table import ColumnReading
from nbgui.core.evaluation.periods import periods_of
from nbgui.core.runtime.arrays import Floats, Ints

FEWEST_ROWS = 200
"""A test in time order leaves half of the rows untested, which a smaller table cannot spare."""

_YEAR = re.compile(r"(?<![a-z])(year|yr)(?![a-z])|年份|年度|^年$", re.IGNORECASE)
_OTHER_DATE = re.compile(
    r"birth|born|(?<![a-z])(dob|doj|hired?|due|built)(?![a-z])|hiredate|join|since|sign.?up|regist|enrol|member|expir"
    r"|founded|出生|生日|入职|入職|入会|入會|入学|入學|加入|注册|註冊|开户|開戶|到期|成立",
    re.IGNORECASE,
)
_MOST_ROWS = 5000
_LEAST_DATED_SHARE = 0.9
_LEAST_TESTED_SHARE = 0.1
_MOST_SHARE_IN_PASSING_CLASSES = 0.1
_GENERATION_DAYS = 30 * 365
_AS_ONE = 0.98  # a correlation


def time_columns(schema: Schema) -> list[str]:
    """The dates and years whose headings do not say that they are about something other than the row."""
    return [column.name for column in schema.columns if column.name != schema.target and _may_tell_time(column)]


def file_order(schema: Schema) -> str | None:
    """The column that names each row's file, unless that is the class or the group."""
    return None if schema.round_column == schema.group else schema.round_column


def time_column(dataset: Dataset, examples: Examples) -> str | None:
    """The column by which these rows can be tested in time order. Of several, the one that the file follows.

    Without a date or a year, stacked files are taken to be in time order.
    """
    names = [name for name in time_columns(dataset.schema) if name in examples.table.columns]
    files = file_order(dataset.schema)
    if not (names or files) or len(examples) < FEWEST_ROWS:
        return None
    some = examples.at_most(_MOST_ROWS)
    usable = [name for name in names if _is_time_of_row(name, some, dataset.schema)]
    if not usable and files is not None:
        return files if _can_test(periods_of(_values(some, files)), some.labels) else None
    return max(usable, key=lambda name: _orderliness(_values(some, name)), default=None)


def _may_tell_time(column: ColumnReading) -> bool:
    heading = column.source_name or column.name  # so that renaming changes no test
    is_year = (column.type.is_quantity or column.is_numeric) and bool(_YEAR.search(heading))
    return (column.type.is_time or is_year) and not _OTHER_DATE.search(heading)


def _is_time_of_row(name: str, examples: Examples, schema: Schema) -> bool:
    times = _values(examples, name)
    dated = times[~np.isnan(times)]
    if len(dated) < _LEAST_DATED_SHARE * len(times) or not _can_test(periods_of(times), examples.labels):
        return False
    is_in_order = _orderliness(times) > 0
    if not examples.table[name].type.is_time:  # the year of a car or a film is no time of its row
        return is_in_order and dated.min() >= 1000 and dated.max() < 3000 and not np.mod(dated, 1).any()
    if not is_in_order and np.ptp(np.quantile(dated, [0.02, 0.98])) > _GENERATION_DAYS:
        return False
    return not _has_an_age(times, examples, schema)


def _can_test(periods: Ints, labels: Ints) -> bool:
    """Whether enough rows come later, and the classes were not collected one after another."""
    is_later = periods > 0
    if is_later.mean() < _LEAST_TESTED_SHARE:
        return False
    lasting = np.intersect1d(labels[is_later], labels[~is_later])
    return len(lasting) > 1 and np.isin(labels, lasting, invert=True).mean() <= _MOST_SHARE_IN_PASSING_CLASSES


def _has_an_age(times: Floats, examples: Examples, schema: Schema) -> bool:
    """Whether a number counts the time since this date, as an age or a length of service does."""
    for column in schema.columns:
        if column.type.is_quantity and column.name in examples.table.columns:
            numbers = _values(examples, column.name)
            is_known = ~np.isnan(times + numbers)
            if 2 * is_known.sum() < len(times) or not (np.ptp(numbers[is_known]) and np.ptp(times[is_known])):
                continue
            if np.corrcoef(times[is_known], numbers[is_known])[0, 1] < -_AS_ONE:
                return True
    return False


def _orderliness(times: Floats) -> float:
    """How far the file runs one way in time: 0 as if shuffled, up to 1. It may start again for each shop or person."""
    steps = np.sign(np.diff(times[~np.isnan(times)]))
    against = min(np.count_nonzero(steps > 0), np.count_nonzero(steps < 0))
    shares = np.unique(times[~np.isnan(times)], return_counts=True)[1] / (len(steps) + 1)
    if_shuffled = len(steps) * (1 - shares @ shares) / 2
    return max(float(1 - against / (0.8 * if_shuffled)), 0.0)


def _values(examples: Examples, name: str) -> Floats:
    return examples.table[name].magnitudes[examples.rows]
