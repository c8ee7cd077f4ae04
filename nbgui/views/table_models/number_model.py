"""A small table of numbers that the user types: priors, or the costs of mistakes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal

from nbgui.core.contract.settings import MAX_SMOOTHING
from nbgui.core.runtime.arrays import Floats
from nbgui.presentation.formats import as_tooltip, numbered_if_long, read_number, shortened
from nbgui.views.table_models.grid_model import ROOT, Index

_LONGEST_HEADING, _LONGEST_NARROW_NAME = 12, 16  # letters


class NumberTableModel(QAbstractTableModel):
    edited = Signal()
    refused = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.row_names: Sequence[str] = ()
        self.column_names: Sequence[str] = ()
        self.numbers: Floats = np.zeros((0, 0))
        self._row_labels: Sequence[str] = ()
        self._column_labels: Sequence[str] = ()

    def show(self, row_names: Sequence[str], column_names: Sequence[str], numbers: Floats) -> None:
        if (row_names, column_names) != (self.row_names, self.column_names) or (numbers != self.numbers).any():
            self.beginResetModel()
            self.row_names, self.column_names, self.numbers = row_names, column_names, numbers.copy()
            if row_names == column_names:
                rows, self._column_labels = numbered_if_long(row_names, _LONGEST_HEADING)
                self._row_labels = list(map(shortened, rows))
            else:
                self._row_labels = [shortened(name, _LONGEST_NARROW_NAME) for name in row_names]
                self._column_labels = column_names
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.row_names)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.column_names)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if index.isValid() else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if index.isValid() and role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            digits = 4 if role == Qt.ItemDataRole.DisplayRole else 12
            return f"{self.numbers[index.row(), index.column()]:.{digits}g}"
        if index.isValid() and role == Qt.ItemDataRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        typed = str(value).strip()
        if (number := read_number(typed.rstrip("%％"))) is not None and typed.endswith(("%", "％")):
            number /= 100
        if not index.isValid() or number is None or not 0 <= number <= MAX_SMOOTHING:
            self.refused.emit()
            return False
        self.numbers[index.row(), index.column()] = number
        self.dataChanged.emit(index, index)
        self.edited.emit()
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        names = self.column_names if orientation is Qt.Orientation.Horizontal else self.row_names
        if not 0 <= section < len(names):
            return None
        if role == Qt.ItemDataRole.ToolTipRole:
            return as_tooltip(names[section])
        labels = self._column_labels if orientation is Qt.Orientation.Horizontal else self._row_labels
        return labels[section] if role == Qt.ItemDataRole.DisplayRole else None
