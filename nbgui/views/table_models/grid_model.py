"""Qt's view of a `Grid`. Sorting and searching go through an index array."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from nbgui.core.runtime.arrays import Ints
from nbgui.presentation.formats import as_tooltip
from nbgui.presentation.grid import Grid

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()

_DISPLAY, _TOOLTIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
_EDIT = Qt.ItemDataRole.EditRole
_LONG_CELL = 12
_LONGEST_EDITED = 16_000  # characters; a line editor would cut a much longer cell short


class GridTableModel(QAbstractTableModel):
    cell_edited = Signal(int, int, str)
    """The grid's row and field, and what was typed. The grid itself does not change."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.grid = Grid("", [])
        self.rows: Ints = np.zeros(0, np.intp)
        """The grid's row at each place in the view."""
        self.editable: frozenset[int] = frozenset()
        """The fields whose cells can be typed in."""

    def show(self, grid: Grid, rows: Ints) -> None:
        """Show a grid. With the same rows and columns as before, the selection and scroll position stay."""
        if len(grid.fields) != len(self.grid.fields) or not np.array_equal(rows, self.rows):
            self.beginResetModel()
            self.grid, self.rows = grid, rows
            self.endResetModel()
            return
        self.grid = grid
        if len(rows) and grid.fields:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(grid.fields) - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(grid.fields) - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.grid.fields)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _EDIT, _TOOLTIP) or not index.isValid():
            return None
        field, row = self.grid.fields[index.column()], int(self.rows[index.row()])
        text = field.text(row)
        if role != _TOOLTIP:
            return text
        if field.tip:
            return as_tooltip(field.tip(row))
        return as_tooltip(text if len(text) > _LONG_CELL else "")

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        if index.column() in self.editable and len(self.data(index)) <= _LONGEST_EDITED:
            return flags | Qt.ItemFlag.ItemIsEditable
        return flags

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        if value != self.data(index):
            self.cell_edited.emit(int(self.rows[index.row()]), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation is not Qt.Orientation.Horizontal or not 0 <= section < len(self.grid.fields):
            return None
        field = self.grid.fields[section]
        if role == _TOOLTIP:
            return as_tooltip(f"{field.full_heading}\n{field.about}".strip())
        return field.heading if role == _DISPLAY else None
