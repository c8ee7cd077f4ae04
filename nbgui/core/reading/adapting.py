"""Fits a model's reading of a column to the way that another file writes numbers and dates."""

import numpy as np
from msgspec.structs import replace

from nbgui.core.cells.numbers import NumberFormat
from nbgui.core.cells.store import Cells
from nbgui.core.choices import Kind
from nbgui.core.messages import Notice
from nbgui.core.reading.formats import DateClues, NumberClues, magnitude_of
from nbgui.core.table import ColumnReading


def adapted(reading: ColumnReading, cells: Cells, is_typed: bool = False) -> tuple[ColumnReading, list[Notice]]:
    """The kind and the spellings stay the model's. `is_typed` cells are in the model's own units."""
    if reading.kind is Kind.DATE:
        return _with_date_order(reading, cells)
    if not (reading.is_numeric or reading.range_edges):
        return reading, []
    name, clues = reading.name, NumberClues.of(cells)
    style = replace(reading.number_format, unit=reading.number_format.unit or clues.unit)
    notices = []
    if clues.decimal_mark is not None:
        style = replace(style, decimal_mark=clues.decimal_mark)
    elif clues.doubtful is not None:
        marks = [style.decimal_mark, "," if style.decimal_mark == "." else "."]
        usual = marks[0]
        style = _nearest(reading, cells, [replace(style, decimal_mark=mark) for mark in marks])
        if style.decimal_mark != usual or (usual == "." and "," in clues.doubtful):
            code = "point_guessed" if style.decimal_mark == "." else "comma_guessed"
            notices.append(Notice(code, {"columns": (name,), "example": clues.doubtful}, warning=True))
    trained_unit = reading.number_format.unit
    if clues.unit == "%" and not trained_unit:
        style = _nearest(reading, cells, [style, replace(style, scale_with_unit=0.01)])
    elif trained_unit == "%" and not clues.unit:
        scales = [1.0] if is_typed else [1.0, 100.0]
        style = _nearest(reading, cells, [replace(style, scale_without_unit=scale) for scale in scales])
    if style.scale_with_unit != 1 or style.scale_without_unit != 1:
        notices.append(Notice("fractions_as_percent", {"column": name}, warning=True))
    elif clues.unit and not trained_unit:
        notices.append(Notice("unit_dropped", {"column": name, "unit": clues.unit}, warning=True))
    return replace(reading, number_format=style), notices


def _nearest(reading: ColumnReading, cells: Cells, styles: list[NumberFormat]) -> NumberFormat:
    """The first style, unless another gives numbers much nearer in size to those that the model learned from."""
    sizes = [magnitude_of(cells.numbers(style)) for style in styles]
    if reading.magnitude is None or None in sizes:
        return styles[0]
    distances = np.abs(np.array(sizes) - reading.magnitude)
    distances[0] /= 2
    return styles[int(distances.argmin())]


def _with_date_order(reading: ColumnReading, cells: Cells) -> tuple[ColumnReading, list[Notice]]:
    clues = DateClues.of(cells)
    if clues.day_first is not None:
        return replace(reading, day_first=clues.day_first), []
    if clues.doubtful is None:
        return reading, []
    day_first = reading.day_first or clues.is_dotted
    code = "day_first_guessed" if day_first else "month_first_guessed"
    notice = Notice(code, {"columns": (reading.name,), "example": clues.doubtful}, warning=True)
    return replace(reading, day_first=day_first), [notice]
