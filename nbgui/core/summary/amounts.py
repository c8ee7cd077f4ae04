"""Finds the columns of numbers that can be added up, and guesses which of them is the amount."""

import numpy as np

from nbgui.core.contract.choices import Kind
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import Column, ColumnReading
from nbgui.core.io.adapting import adapt_reading
from nbgui.core.runtime.arrays import Floats

_ROWS_JUDGED = 2000
_MOST_COLUMNS_JUDGED = 200
_READABLE_SHARE = 0.9
_LONG_TAIL = 1.5  # the mean over the median; ages, scores and serial numbers stay near 1


def summable_columns(dataset: Dataset) -> dict[str, ColumnReading]:
    """Give each column of numbers with the reading by which to add it up, also one that the model does not know."""
    schema = dataset.schema
    columns = [column for name, column in dataset.table.columns.items() if name != schema.target]
    readings = (_as_numbers(column, dataset) for column in columns[:_MOST_COLUMNS_JUDGED])
    return {reading.name: reading for reading in readings if reading is not None}


def usual_total(dataset: Dataset) -> str | None:
    """Guess the column worth adding up: amounts of money have cents, and many small values beside a few large ones."""
    for name, reading in summable_columns(dataset).items():
        numbers = _some_rows(dataset.table[name], reading).numbers
        if name != dataset.schema.weight and _are_amounts(np.abs(numbers[numbers != 0]), reading):
            return name
    return None


def _as_numbers(column: Column, dataset: Dataset) -> ColumnReading | None:
    reading = column.reading
    if reading.kind is Kind.ID:
        reading = ColumnReading(reading.name, Kind.NUMBER, is_numeric=True)
    if not (reading.type.is_quantity or reading.is_numeric):
        return None
    # Opening a file for a model settles the decimal mark only of the columns that the model uses.
    cells = _some_rows(column, reading).store
    reading = adapt_reading(reading, cells, dataset.choices.reading)[0]
    if column.reading.kind is not Kind.ID:
        return reading
    read = np.count_nonzero(~Column(reading, cells).blank)
    return reading if read > _READABLE_SHARE * np.count_nonzero(~cells.blank) else None


def _some_rows(column: Column, reading: ColumnReading) -> Column:
    size = len(column.store)
    return Column(reading, column.store.at(np.arange(0, size, max(size // _ROWS_JUDGED, 1))))


def _are_amounts(sizes: Floats, reading: ColumnReading) -> bool:
    sizes = sizes[~np.isnan(sizes)]
    if not len(sizes) or reading.number_format.unit == "%":
        return False
    has_cents = _are_whole(100 * sizes) and not _are_whole(10 * sizes)
    return has_cents and bool(sizes.mean() > _LONG_TAIL * np.median(sizes))


def _are_whole(numbers: Floats) -> bool:
    return bool(np.allclose(numbers, numbers.round(), rtol=0, atol=1e-4))
