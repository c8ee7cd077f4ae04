"""A table of numbers to type over."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QToolTip

from nbgui.presentation.language import _
from nbgui.views.table_models.number_model import NumberTableModel

_NARROWEST = 48  # pixels


class NumberTable(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.numbers = NumberTableModel(self)
        self.setModel(self.numbers)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        trigger = QAbstractItemView.EditTrigger
        self.setEditTriggers(trigger.AnyKeyPressed | trigger.EditKeyPressed)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.horizontalHeader().setMinimumSectionSize(_NARROWEST)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setResizeContentsPrecision(0)
        self.clicked.connect(self._edit)
        self.numbers.refused.connect(self._explain)

    def _edit(self, index: QModelIndex) -> None:
        if self.state() is not QAbstractItemView.State.EditingState:
            self.edit(index)

    def _explain(self) -> None:
        below = self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).bottomLeft())
        QToolTip.showText(below, _("Type a number or a percentage that is not below 0."), self)

    def fit_rows(self, most: int) -> None:
        """Fix the height to that of the rows, up to `most` of them."""
        heading = 0 if self.horizontalHeader().isHidden() else self.horizontalHeader().sizeHint().height() + 12
        self.setFixedHeight(
            heading + min(self.numbers.rowCount(), most) * self.verticalHeader().defaultSectionSize() + 2
        )
