"""A table of numbers to type over."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QTableView

from nbgui.models.number_model import NumberTableModel


class NumberTable(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.numbers = NumberTableModel(self)
        self.setModel(self.numbers)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        trigger = QAbstractItemView.EditTrigger
        self.setEditTriggers(
            trigger.AnyKeyPressed | trigger.EditKeyPressed | trigger.DoubleClicked | trigger.SelectedClicked
        )
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.clicked.connect(self.edit)

    def fit_rows(self, most: int) -> None:
        """As high as its rows, up to `most` of them."""
        heading = 0 if self.horizontalHeader().isHidden() else self.horizontalHeader().sizeHint().height() + 12
        self.setFixedHeight(
            heading + min(self.numbers.rowCount(), most) * self.verticalHeader().defaultSectionSize() + 2
        )
