"""Splits the rows of a classified file by a column: by value, by range of a number, or by month of a date."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from msgspec.structs import replace

from nbgui.core.contract.choices import Kind
from nbgui.core.contract.messages import Refusal
from nbgui.core.data.dataset import Dataset, Schema
from nbgui.core.data.ranges import equal_edges
from nbgui.core.data.table import Column, ColumnReading, Table
from nbgui.core.data.values import Categories

_RANGES = 5
_MOST_VALUES_UNCUT = 12
_READABLE_SHARE = 0.9
_ROWS_JUDGED = 2000


@dataclass(frozen=True)
class Breakdown:
    reading: ColumnReading
    """A date is split by month, and anything else by its categories."""

    @classmethod
    def of(cls, dataset: Dataset, name: str) -> Self:
        """Settle the ranges on the rows in memory, so that every batch of a streamed file is split alike."""
        columns = dataset.table.columns
        column = columns.get(name) or next((one for one in columns.values() if one.heading == name), None)
        if column is None:
            raise Refusal("no_column_to_split_by", column=name, columns=list(columns))
        if column.reading.kind is Kind.ID:  # the model does not know it, so nothing was guessed about it
            column = column.read_as(_guess_reading(column, dataset.choices.reading.day_first))
        if not column.type.is_quantity or column.distinct <= _MOST_VALUES_UNCUT:
            return cls(column.reading)
        return cls(replace(column.reading, range_edges=equal_edges(column.numbers, _RANGES)))

    @property
    def is_by_month(self) -> bool:
        return self.reading.type.is_time

    def parts_of(self, table: Table) -> Categories:
        column = table[self.reading.name].read_as(self.reading)
        return column.type.broad_categories(column)


def splittable_columns(table: Table, model: Schema) -> list[str]:
    """Every column of a file but those that the model knows as texts or IDs."""
    unfit = {column.name for column in model.columns if column.type.is_verbatim} - {model.group}
    return [name for name in table.columns if name not in unfit]


def _guess_reading(column: Column, day_first: bool | None) -> ColumnReading:
    name = column.reading.name
    orders = (False, True) if day_first is None else (day_first,)
    readings = [ColumnReading(name, Kind.NUMBER, is_numeric=True)]
    readings += [ColumnReading(name, Kind.DATE, day_first=order) for order in orders]
    cells = column.store.at(np.arange(0, len(column.store), max(len(column.store) // _ROWS_JUDGED, 1)))
    tried = [Column(reading, cells) for reading in readings]
    best = min(tried, key=lambda one: one.missing)
    filled = np.count_nonzero(~best.store.blank)
    return best.reading if len(cells) - best.missing > _READABLE_SHARE * filled else ColumnReading(name, Kind.CATEGORY)
