"""Computes a derived column's cells from the values of other columns."""

from collections.abc import Iterable, Mapping

import numpy as np
import pyarrow.compute as pc

from nbgui.core.contract.edits import Derivation, Operation
from nbgui.core.data.cells.numbers import LARGEST, spelled
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.table import Column, ColumnReading
from nbgui.core.runtime.arrays import Floats

_ARITHMETIC = {
    Operation.SUM: np.add,
    Operation.DIFFERENCE: np.subtract,
    Operation.PRODUCT: np.multiply,
    Operation.RATIO: np.divide,
}
_DIGITS = 14
_MOST_DECIMALS = 22  # larger powers of ten are not exact as floats


def with_derived_columns(columns: Mapping[str, Column], readings: Iterable[ColumnReading]) -> dict[str, Column]:
    """Add each derived column among `readings` whose operands are there."""
    columns = dict(columns)
    for reading in readings:
        if reading.derivation is not None and all(name in columns for name in reading.derivation.operands):
            columns[reading.name] = Column(reading, derive_cells(reading.derivation, columns))
    return columns


def derive_cells(derivation: Derivation, columns: Mapping[str, Column]) -> Cells:
    """Compute the cells. A row is blank where an operand is blank, or the result is undefined, like 1 / 0."""
    with np.errstate(all="ignore"):
        numbers = _compute(derivation.operation, [columns[name] for name in derivation.operands])
        numbers = np.where(np.abs(numbers) <= LARGEST, numbers, np.nan)
        return Cells(spelled(_without_float_noise(numbers)))


def _compute(operation: Operation, operands: list[Column]) -> Floats:
    if operation is Operation.LENGTH:
        lengths = pc.utf8_length(pc.utf8_trim_whitespace(operands[0].texts)).to_numpy()
        return np.where(lengths > 0, lengths, np.nan)
    first, second = operands
    if operation is Operation.DAYS_BETWEEN:
        return np.asarray((second.dates - first.dates) / np.timedelta64(1, "D"), np.float64)
    return np.asarray(_ARITHMETIC[operation](first.numbers, second.numbers))


def _without_float_noise(numbers: Floats) -> Floats:
    """Round fractions to 14 significant digits, so that 0.1 + 0.2 is 0.3."""
    decimals = np.nan_to_num(_DIGITS - 1 - np.floor(np.log10(np.abs(numbers))), posinf=0)
    scale = 10.0 ** np.clip(decimals, 0, _MOST_DECIMALS)
    return np.where(decimals > _MOST_DECIMALS, numbers, np.round(numbers * scale) / scale)
