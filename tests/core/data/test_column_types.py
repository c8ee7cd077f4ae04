"""What every kind of column must do, and what is particular to dates."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from nbgui.core.contract.choices import Kind
from nbgui.core.data.cells.periods import calendar_periods
from nbgui.core.data.column_types import COLUMN_TYPES
from nbgui.core.data.table import Column, ColumnReading

# A later value, a blank, an earlier value, and the first again.
CELLS = {
    Kind.CATEGORY: ["red", "", "blue", "red"],
    Kind.NUMBER: ["10", "", "-2.5", "10.0"],
    Kind.TEXT: ["see you soon", " ", "call me", "see you soon"],
    Kind.DATE: ["2024-03-31", "", "1969-12-30", "2024/3/31"],
    Kind.ID: ["B7", "", "A1", "B7"],
}
every_kind = pytest.mark.parametrize("kind", Kind)


def column_of(kind, cells):
    return Column(ColumnReading("x", kind), pa.chunked_array([cells], pa.string()))


@every_kind
def test_a_reading_has_the_type_of_its_kind(kind):
    assert ColumnReading("x", kind).type.kind is kind


@every_kind
def test_every_form_agrees_on_what_is_blank_and_what_is_equal(kind):
    column = column_of(kind, CELLS[kind])
    assert column.blank.tolist() == np.isnan(column.comparable(slice(None))).tolist() == [False, True, False, False]
    assert (column.distinct, column.unreadable.any()) == (2, False)
    assert column.categories.codes.tolist() == column.type.broad_categories(column).codes.tolist() == [1, -1, 0, 1]
    for values in (column.comparable(slice(None)), column.type.hashes(column), column.cleaned.to_pylist()):
        assert values[0] == values[3] != values[2]


@every_kind
def test_cleaned_cells_are_read_back_as_the_same_values(kind):
    column = column_of(kind, CELLS[kind])
    again = column_of(kind, column.cleaned.to_pylist())
    assert again.cleaned == column.cleaned
    assert (again.type.hashes(again) == column.type.hashes(column)).all()


@every_kind
def test_some_rows_are_read_as_they_are_in_the_whole(kind):
    column, rows = column_of(kind, CELLS[kind]), np.array([2, 1])
    assert column.take(rows).cleaned == column.cleaned.take(rows)
    assert column.take(rows).distinct == 1


@pytest.mark.parametrize("kind", [kind for kind in Kind if COLUMN_TYPES[kind].has_scale])
def test_a_scale_orders_its_values_and_tells_a_word_from_a_blank(kind):
    column = column_of(kind, [*CELLS[kind], "soon", "n/a"])
    assert column.magnitudes[2] < column.magnitudes[0]
    assert np.flatnonzero(np.isnan(column.magnitudes)).tolist() == [1, 4, 5]
    assert np.flatnonzero(column.unreadable).tolist() == [4]


def test_a_date_is_its_days_from_1970_and_is_totalled_by_month():
    column = column_of(Kind.DATE, ["1970-01-31", "1969-12-30", "1970-01-02"])
    assert column.magnitudes.tolist() == [30, -2, 1]
    assert column.type.broad_categories(column).labels.to_pylist() == ["1969-12", "1970-01"]


@pytest.mark.parametrize(("unit", "days"), [("D", 0), ("D", 9), ("W", 60), ("M", 290), ("Q", 800), ("Y", 5000)])
def test_calendar_periods_are_those_of_pandas(unit, days):
    for first in np.random.default_rng(0).integers(-20_000, 25_000, 30).tolist():
        start, end = (pd.Period(ordinal=day, freq="D").asfreq(unit) for day in (first, first + days))
        expected = pd.period_range(start, end + 1)
        first_days = expected.asfreq("D", "start")
        edges, names = calendar_periods(first, first + days, 10)
        assert edges.tolist() == first_days.asi8.tolist()
        assert names == [str(period) for period in (first_days if unit == "W" else expected)[:-1]]
