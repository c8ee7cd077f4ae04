"""The forms for naming a category's values and for calculating a column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QLineEdit, QTableWidget, QTableWidgetItem, QWidget

from nbgui.core.contract.edits import AddedColumn, Derivation, Operation
from nbgui.presentation.language import N_, _
from nbgui.views.widgets.basics import STRETCH, Button, Text, column, row
from nbgui.views.widgets.fields import Choice, Form

_OPERATIONS = {
    Operation.SUM: N_("Sum"),
    Operation.DIFFERENCE: N_("Difference"),
    Operation.PRODUCT: N_("Product"),
    Operation.RATIO: N_("Ratio"),
    Operation.DAYS_BETWEEN: N_("Days between two dates"),
    Operation.LENGTH: N_("Length of a text"),
}
_DEFAULT_NAMES = {
    Operation.SUM: "{0} + {1}",
    Operation.DIFFERENCE: "{0} − {1}",
    Operation.PRODUCT: "{0} × {1}",
    Operation.RATIO: "{0} ÷ {1}",
}
_VALUE, _ROWS, _NAME = range(3)


@dataclass(frozen=True)
class NamedValue:
    value: str
    """As it is in the data."""
    name: str
    rows: int


class ValuesForm(QWidget):
    def __init__(self, values: Sequence[NamedValue]) -> None:
        super().__init__()
        self.table = table = QTableWidget(len(values), 3)
        table.setAccessibleName(_("Values"))
        table.setHorizontalHeaderLabels([_("In the data"), _("Rows"), _("Shown as")])
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setSectionResizeMode(_ROWS, QHeaderView.ResizeMode.ResizeToContents)
        table.verticalHeader().hide()
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setEditTriggers(QAbstractItemView.EditTrigger.AllEditTriggers)
        for index, value in enumerate(values):
            for field, text in enumerate((value.value, f"{value.rows:,}", value.name)):
                table.setItem(index, field, item := QTableWidgetItem(text))
                if field != _NAME:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
        table.setCurrentCell(0, _VALUE)
        self.up, self.down = Button(_("Move up"), "chevron-up"), Button(_("Move down"), "chevron-down")
        self.up.clicked.connect(lambda: self._move(-1))
        self.down.clicked.connect(lambda: self._move(1))
        advice = _(
            "Type a new name beside a value. Values with the same name are merged. Tables and charts use this order."
        )
        self.setLayout(column(Text(advice, "muted", wrap=True), (table, 1), row(self.up, self.down, STRETCH)))

    def names(self) -> dict[str, str]:
        """Return each value's name, in the order on screen."""
        self.table.setCurrentCell(-1, -1)  # takes in a name that is still being typed
        return {self._text(index, _VALUE): self._text(index, _NAME) for index in range(self.table.rowCount())}

    def _text(self, index: int, field: int) -> str:
        return str(self.table.model().index(index, field).data())

    def _move(self, step: int) -> None:
        table, index = self.table, self.table.currentRow()
        if index < 0 or not 0 <= index + step < table.rowCount():
            return
        table.setCurrentCell(index + step, _VALUE)
        for field in range(table.columnCount()):
            moved, displaced = table.takeItem(index, field), table.takeItem(index + step, field)
            table.setItem(index + step, field, moved)
            table.setItem(index, field, displaced)


class DerivationForm(QWidget):
    def __init__(self, operands: Mapping[Operation, Sequence[str]]) -> None:
        """`operands` has the columns that each operation on offer can take."""
        super().__init__()
        self._operands = operands
        self.operation = Choice(_("Calculate"), {operation: _OPERATIONS[operation] for operation in operands})
        self.first, self.second = Choice(_("First column")), Choice(_("Second column"))
        self.name = QLineEdit()
        self.name.setAccessibleName(_("Name"))
        fields = (self.operation, self.first, self.second, self.name)
        self._form = Form(*((field.accessibleName(), field) for field in fields))
        advice = _("The model remembers the calculation, and does it for every case that it classifies.")
        self.setLayout(column(self._form, Text(advice, "small", wrap=True)))
        self.operation.chosen.connect(self._offer_operands)
        self.first.chosen.connect(self._suggest_name)
        self.second.chosen.connect(self._suggest_name)
        self._offer_operands()

    def column(self) -> AddedColumn:
        return AddedColumn(self.name.text().strip() or self.name.placeholderText(), self._derivation())

    def _derivation(self) -> Derivation:
        operation: Operation = self.operation.value
        return Derivation(operation, (self.first.value, self.second.value)[: operation.operand_count])

    def _offer_operands(self) -> None:
        operation: Operation = self.operation.value
        names = self._operands[operation]
        for index, choice in enumerate((self.first, self.second)):
            choice.offer_names(names)
            choice.show_value(names[min(index, len(names) - 1)])
        self._form.setRowVisible(self.second, operation.operand_count == 2)
        self._suggest_name()

    def _suggest_name(self) -> None:
        derivation = self._derivation()
        worded = {Operation.DAYS_BETWEEN: _("Days from {0} to {1}"), Operation.LENGTH: _("Length of {0}")}
        self.name.setPlaceholderText((_DEFAULT_NAMES | worded)[derivation.operation].format(*derivation.operands))
