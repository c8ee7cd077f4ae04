"""Fits a model's reading of a column to the way that another file writes numbers and dates."""

import numpy as np
from msgspec.structs import replace

from nbgui.core.contract.choices import ReadOptions
from nbgui.core.contract.messages import Notice
from nbgui.core.data.cells.numbers import NumberFormat
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.fixes import reading_fix
from nbgui.core.data.table import ColumnReading
from nbgui.core.io.checks.value_notices import MARK_DOUBTS, ORDER_DOUBTS
from nbgui.core.io.inference.formats import DateClues, is_sign, magnitude_of, number_clues

_PLAIN, _GUESS = NumberFormat(), ReadOptions()


def adapt_reading(
    reading: ColumnReading, cells: Cells, options: ReadOptions = _GUESS, file_mark: str | None = None
) -> tuple[ColumnReading, list[Notice]]:
    """Adapt a model's column reading to this file's decimal mark, unit and date order.

    The kind and the spellings stay the model's. `file_mark` is the decimal mark that other columns prove.
    """
    if reading.type.is_time:
        return _with_date_order(reading, cells, options)
    if not (reading.is_numeric or reading.range_edges) or reading.ticks or reading.number_format.time_unit:
        return reading, []
    name, clues, trained = reading.name, number_clues(cells), reading.number_format
    certain_mark = options.decimal_mark or clues.decimal_mark
    style = replace(trained, unit=trained.unit or clues.unit, decimal_mark=certain_mark or trained.decimal_mark)
    notices = []
    if certain_mark is None and clues.doubtful is not None:
        marks = [file_mark] if file_mark else [trained.decimal_mark, *({".", ","} - {trained.decimal_mark})]
        style = _nearest(reading, cells, [replace(style, decimal_mark=mark) for mark in marks])
        if not file_mark and (style.decimal_mark == "," or "," in clues.doubtful):
            code, fix_code, other = MARK_DOUBTS[style.decimal_mark]
            fix = reading_fix(fix_code, options, decimal_mark=other)
            notices.append(Notice(code, {"columns": (name,), "example": clues.doubtful}, True, (fix,)))
    if clues.unit == "%" and not trained.unit:
        style = _nearest(reading, cells, [style, replace(style, scale_with_unit=0.01)])
    elif trained.unit == "%" and not clues.unit:
        style = _nearest(reading, cells, [replace(style, scale_without_unit=scale) for scale in (1.0, 100.0)])
    if style.scale_with_unit != 1 or style.scale_without_unit != 1:
        notices.append(Notice("fractions_as_percent", {"column": name}, warning=True))
    elif clues.unit and not trained.unit:
        notices.append(Notice("unit_dropped", {"column": name, "unit": clues.unit}, warning=True))
    return replace(reading, number_format=style), notices


def adapt_to_typed_cells(reading: ColumnReading, cells: Cells) -> ColumnReading:
    """Adapt a reading to typed cells. A plain number is taken as it stands, in the model's units."""
    if reading.ticks:  # A field that was not filled in is unknown, unlike a blank in a file.
        return replace(reading, missing_markers=("", *reading.missing_markers))
    if reading.type.is_quantity and not len(cells.plain.other_rows):
        return reading if reading.number_format == _PLAIN else replace(reading, number_format=_PLAIN)
    if reading.type.has_labels and set(cells.strings.to_pylist()) <= {"", *reading.spellings}:
        return reading
    fitted = adapt_reading(reading, cells)[0]
    # Nothing would tell the user that a unit, perhaps "M" or "lb", had been dropped.
    unit = fitted.number_format.unit
    return reading if unit != reading.number_format.unit and not is_sign(unit) else fitted


def _nearest(reading: ColumnReading, cells: Cells, styles: list[NumberFormat]) -> NumberFormat:
    """Choose the first number format, unless another gives numbers much nearer in size to the training data."""
    if len(styles) == 1:
        return styles[0]
    sizes = [magnitude_of(cells.numbers(style)) for style in styles]
    if reading.magnitude is None or None in sizes:
        return styles[0]
    distances = np.abs(np.array(sizes) - reading.magnitude)
    distances[0] /= 2
    return styles[int(distances.argmin())]


def _with_date_order(reading: ColumnReading, cells: Cells, options: ReadOptions) -> tuple[ColumnReading, list[Notice]]:
    if options.day_first is not None:
        return replace(reading, day_first=options.day_first), []
    clues = DateClues.of(cells)
    if clues.day_first is not None:
        return replace(reading, day_first=clues.day_first), []
    if clues.doubtful is None:
        return reading, []
    day_first = reading.day_first or clues.is_dotted
    code, fix_code = ORDER_DOUBTS[day_first]
    fix = reading_fix(fix_code, options, day_first=not day_first)
    notice = Notice(code, {"columns": (reading.name,), "example": clues.doubtful}, True, (fix,))
    return replace(reading, day_first=day_first), [notice]
